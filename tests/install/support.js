// What the tests of the different ways to install have in common.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { compatFolder, createHost, repository, succeeded } from '../support/index.js'

export const BUILD_TIMEOUT_MS = 900_000

const SESSION = 'session-aaaaaaaa-aaaa-4aaa-8aaa-aaaaaaaaaaaa'
const LOG = path.join(
  compatFolder,
  'v0.1.0/dot-agents/memory/session-logs',
  SESSION,
  'session.jsonl',
)

/** A host with no plugin yet, and no hint of where an engine is. */
export const createBareHost = t =>
  createHost(t, { profiles: [], git: true, env: { WATCHKEEP_BIN: undefined } })

/** Runs a build tool with the real user's environment. */
export const runTool = async (sandbox, program, args, cwd) =>
  succeeded(
    await sandbox.exec(program, args, { cwd, env: process.env, timeoutMs: BUILD_TIMEOUT_MS }),
  )

/** The working tree as a fresh git repository, with nothing built. */
export function copySource(sandbox) {
  const source = path.join(sandbox.root, 'source')
  const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard']
  const names = execFileSync('git', args, { cwd: repository, encoding: 'utf8' }).split('\0')
  for (const name of names.filter(name => name && fs.existsSync(path.join(repository, name)))) {
    fs.cpSync(path.join(repository, name), path.join(source, name))
  }
  for (const step of [['init'], ['add', '--all'], ['commit', '--message', 'Copy']]) {
    sandbox.git('-C', source, ...step)
  }
  return source
}

/** Has a session read a file, edits it from outside, and returns the model's next request. */
export async function editBehindItsBack({ sandbox, model }, web, session) {
  sandbox.write('notes.txt', 'before\n')
  model.script({ tools: [['read', { file_path: 'notes.txt' }]] }, 'Read.')
  await web.prompt(session, 'Read the notes.')
  sandbox.write('notes.txt', 'after\n')
  await web.prompt(session, 'Go on.')
  return model.of('agent').at(-1)
}

/** Boots the web profile and checks that a notice and an import both work. */
export async function assertPluginWorks(host) {
  const web = await host.home.web()
  const session = await web.createSession()
  const { body } = await editBehindItsBack(host, web, session)
  assert.match(body.messages.at(-1).content, /- modified: "notes\.txt"[^]*-before\n\s*\+after/)

  const log = fs.readFileSync(LOG, 'utf8')
  host.sandbox.write('old.jsonl', log)
  const result = await web.command(session, '/session-log import old.jsonl')
  assert.equal(result?.kind, 'success', result?.text)
  assert.equal(host.sandbox.read(`.agents/memory/session-logs/${SESSION}/session.jsonl`), log)
  await web.stop()
}
