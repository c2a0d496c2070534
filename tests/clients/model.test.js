// What a user says in the real clients reaches the memory, through an endpoint or `claude -p`.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { createClients } from '../../rig/clients/index.js'
import { succeeded, until } from '../../rig/index.js'
import {
  KEY,
  LEARNED,
  RULE,
  memoryStatus,
  setLimits,
  startEndpoint,
  use,
} from '../support/endpoint.js'
import { factsOf } from '../support/memory.js'
import { userScript } from '../support/policies.js'

const firstPass = box => until(async () => (await memoryStatus(box)).passes[0], 'a pass')

/** Only memory passes call the model: a skills pass would follow each at a time of its own. */
async function borrow(box, claude, ...options) {
  await claude.addWatchkeep()
  box.write(userScript(box, 'settings'), 'return { autoLearn = false }')
  succeeded(await box.run(['model', 'use', 'claude', ...options]))
}

test('a rule said in Codex reaches MEMORY.md through an endpoint', async t => {
  const { sandbox, codex } = await createClients(t, { env: { MY_API_KEY: KEY } })
  const endpoint = await startEndpoint(t)
  await codex.addWatchkeep()
  await use(sandbox, endpoint.url, '--key-variable', 'MY_API_KEY')
  succeeded(await codex.prompt(RULE))
  assert.equal((await firstPass(sandbox)).outcome, 'updated')
  assert.equal(endpoint.requests[0].headers.authorization, `Bearer ${KEY}`)
  assert.ok(endpoint.requests[0].raw.includes(RULE))
  assert.ok(sandbox.read('.agents/memory/MEMORY.md').includes(RULE))
})

test('claude -p gets the prompt as text and nothing else, and leaves no session', async t => {
  const files = { 'CLAUDE.md': 'MARK-project', '../mentioned.txt': 'MARK-mentioned' }
  const { sandbox, claude } = await createClients(t, { files })
  await borrow(sandbox, claude, '--model', 'claude-sonnet-4-5')
  sandbox.write(`${claude.dir}/CLAUDE.md`, 'MARK-user')
  claude.model.script(`See @${sandbox.root}/mentioned.txt for more.`)
  claude.model.scriptFor('aux', { text: LEARNED, promptTokens: 54321 })
  const { id } = succeeded(await claude.prompt(RULE))
  assert.equal((await firstPass(sandbox)).outcome, 'updated')
  assert.deepEqual(await factsOf(sandbox), [RULE])

  const [asked, ...more] = claude.model.of('aux')
  assert.deepEqual(more, [])
  assert.ok(asked.text.includes(RULE) && asked.text.includes('mentioned.txt'))
  // The pass's own prompt quotes the project's CLAUDE.md, and the client adds no second copy.
  assert.deepEqual(JSON.stringify(asked.body).match(/MARK-\w+/g), ['MARK-project'])
  assert.deepEqual([asked.body.model, asked.body.max_tokens], ['claude-sonnet-4-5', 8192])
  assert.notEqual(asked.body.thinking?.type, 'enabled')
  assert.notEqual(asked.sessionId, id)
  assert.equal(claude.logs().length, 1)
  succeeded(await sandbox.run(['stop']))
  assert.ok(
    !JSON.stringify(Object.values(sandbox.snapshot(sandbox.stateDir))).includes(asked.sessionId),
  )
  assert.ok((await sandbox.json(['status'])).model.tokens >= 54321)
})

test('claude -p runs no slash command, and a reply that it cut off is asked for again', async t => {
  const { sandbox, claude } = await createClients(t)
  await borrow(sandbox, claude)
  sandbox.write(
    userScript(sandbox, 'prompts/memory'),
    'return function() return { system = "--help", prompt = "/cost", reason = "a test" } end',
  )
  claude.model.scriptFor('aux', { text: '{"add": [', finish: 'length' }, ']}', LEARNED)
  succeeded(await claude.prompt(RULE))
  assert.equal((await firstPass(sandbox)).outcome, 'updated')
  const { text, body } = claude.model.of('aux').at(-1)
  assert.match(text, /\/cost/)
  assert.equal(body.max_tokens, 32768)
})

/** The processes that run in the command's own folder. */
const borrowed = box =>
  fs.readdirSync('/proc').filter(pid => {
    try {
      return fs.readlinkSync(`/proc/${pid}/cwd`).startsWith(box.stateDir + '/v1/model-command')
    } catch {
      return false // no process, or one that has just ended
    }
  })

test('claude -p is killed at the deadline, and when the engine stops', async t => {
  const { sandbox, claude } = await createClients(t)
  await borrow(sandbox, claude)
  claude.model.route = ({ kind }) => (kind === 'aux' ? new Promise(() => {}) : undefined)
  succeeded(await claude.prompt(RULE))
  await until(() => claude.model.of('aux')[0])
  assert.notDeepEqual(borrowed(sandbox), [])
  assert.ok(!(await sandbox.json(['stop'])).killed)
  assert.deepEqual(borrowed(sandbox), [])
  assert.match((await firstPass(sandbox)).detail, /claude: the engine was stopped/)

  setLimits(sandbox, 'memory', 'deadline_ms = 1000')
  succeeded(await claude.prompt('Hello.'))
  await until(async () => /did not answer within 1 s/.test((await firstPass(sandbox)).detail))
  await until(() => borrowed(sandbox).length === 0)
})
