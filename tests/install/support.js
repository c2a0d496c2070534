// What the tests of the different ways to install have in common.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { binary, compatFolder, createHost, repository, succeeded } from '../support/index.js'

export const BUILD_TIMEOUT_MS = 900_000

export const INSTALLED = 'profiles/web/node_modules/dsh-watchkeep'
export const TARGETS = ['linux-x64', 'linux-arm64', 'win32-x64', 'darwin-arm64', 'darwin-x64']
export const OWN_TARGET = `${process.platform}-${process.arch}`
// With a sandbox's HOME a script would otherwise install all its tools again.
export const TOOLS = path.join(
  fs.readlinkSync(path.join(repository, 'node_modules/@deepseek-ai/dsh')),
  '../../../..',
)

/** Where scripts/release leaves a target's engine. */
export const engineIn = target =>
  `dist/${target}/${target === 'win32-x64' ? 'watchkeep.exe' : 'watchkeep'}`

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

/** Puts the engine under test in the place of each target's, with no mode, as an artifact comes. */
export function fillDist(sandbox, source, targets) {
  for (const target of targets) {
    sandbox.write(path.join(source, engineIn(target)), fs.readFileSync(binary))
    sandbox.write(path.join(source, 'dist', target, 'LICENSES.txt'), `Licences for ${target}\n`)
  }
}

/** Runs `npm pack` or `pnpm pack` in `source`, and returns the tarball's path. */
export async function pack(sandbox, source, program = 'npm') {
  const args = ['pack', '--pack-destination', sandbox.root]
  const { stdout } = await runTool(sandbox, program, args, source)
  return path.resolve(sandbox.root, stdout.trim().split('\n').at(-1))
}

/** The mode of each file under dist/ in a tarball, as `tar` shows it. */
export async function packedEngines(sandbox, tarball) {
  const { stdout } = succeeded(await sandbox.exec('tar', ['-tvf', tarball]))
  const entries = [...stdout.matchAll(/^(\S+) .* package\/(dist\/.*)$/gm)]
  return Object.fromEntries(entries.map(([, mode, name]) => [name, mode]))
}

/** What `packedEngines` should give. */
export const enginesOf = targets =>
  Object.fromEntries(
    targets.flatMap(target => [
      [engineIn(target), '-rwxr-xr-x'],
      [`dist/${target}/LICENSES.txt`, '-rw-r--r--'],
    ]),
  )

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
  const result = await web.outcome(session, '/session-log import old.jsonl')
  assert.equal(result?.kind, 'success', result?.text)
  assert.equal(host.sandbox.read(`.agents/memory/session-logs/${SESSION}/session.jsonl`), log)
  await web.stop()
}

/** The earlier plugins' rows: ids, and the subpaths that they name. */
export const EARLIER = {
  'dsh-workspace-change-awareness': { 'workspace-change-awareness': '' },
  'dsh-project-context': {
    'project-context': '',
    'project-memory': '/memory',
    'project-autolearn': '/autolearn',
    'project-handoff': '/handoff',
  },
}

/** A package that has an earlier plugin's name and rows, and does nothing. */
export function writeStandIn(sandbox, name) {
  const folder = path.join(sandbox.root, name)
  const rows = Object.entries(EARLIER[name])
  const exports = Object.fromEntries(rows.map(([, subpath]) => [`.${subpath}`, './index.js']))
  const dsh = { bundle: { patch: './patch.yml' } }
  const insert = rows.map(([id, subpath]) => ({ id, name: name + subpath }))
  sandbox.write({
    [`${folder}/package.json`]: JSON.stringify({ name, type: 'module', exports, dsh }),
    [`${folder}/patch.yml`]: JSON.stringify([{ insert }]),
    [`${folder}/index.js`]: 'export function apply() {}\n',
  })
  return folder
}
