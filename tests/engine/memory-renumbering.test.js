// DSH renumbers a log's events when it migrates it: it drops stream chunks, and adds system messages.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { inside } from '../support/handoff.js'
import { createSandbox } from '../support/index.js'
import { startMemory } from '../support/memory.js'

const CHUNK = { type: 'assistant/chunk', data: {} }
const SYSTEM = { type: 'system/message', data: {} }
const numbered = events => events.map((event, seq) => ({ ...event, seq }))
const MIGRATIONS = {
  'is shorter': events => numbered(events.filter(({ type }) => type !== CHUNK.type)),
  'is longer': events => numbered([SYSTEM, SYSTEM, ...events]),
  'is as it was': events => events,
}

/** A session whose first exchange has been collected, in an engine that has since ended. */
async function afterFirstExchange(t, reply) {
  const sandbox = createSandbox(t)
  const memory = await startMemory(sandbox)
  const session = await memory.open()
  session.say('Yes.')
  memory.logs.set('one', numbered([...memory.logs.get('one'), CHUNK, CHUNK, CHUNK]))
  session.answer('Planted.')
  memory.script(reply)
  await session.update()
  await memory.engine.close()
  return { sandbox, logs: memory.logs }
}

/** The conversation that a pass is shown after a second exchange. */
async function shownNext(sandbox, logs, time) {
  const memory = await startMemory(sandbox, {}, logs)
  const session = await memory.open('one', { resume: true })
  session.say('Yes.')
  session.answer('Watered.')
  if (time) for (const event of logs.get('one').slice(-2)) event.time = time
  await session.update()
  const shown = inside('conversation', memory.calls().at(-1).prompt)[0]
  assert.match((await session.update()).text, /Nothing new/)
  assert.equal(memory.calls().length, 1)
  return shown.match(/^[A-Z].*/gm)
}

for (const [change, migrate] of Object.entries(MIGRATIONS)) {
  test(`a pass reads just the new conversation of a log that ${change}`, async t => {
    const { sandbox, logs } = await afterFirstExchange(t, {})
    logs.set('one', migrate(logs.get('one')))
    assert.deepEqual(await shownNext(sandbox, logs), ['Yes.', 'Watered.'])
  })

  test(`what was pending stays so in a log that ${change}`, async t => {
    const { sandbox, logs } = await afterFirstExchange(t, { finish: 'error' })
    logs.set('one', migrate(logs.get('one')))
    assert.deepEqual(await shownNext(sandbox, logs), ['Yes.', 'Planted.', 'Yes.', 'Watered.'])
  })

  test(`a position that 1.0.0 stored is found in a log that ${change}`, async t => {
    const { sandbox, logs } = await afterFirstExchange(t, {})
    const [name] = fs.globSync('**/finished/*.json', { cwd: sandbox.stateDir })
    const file = path.join(sandbox.stateDir, name)
    sandbox.write(file, JSON.stringify({ session: 'one', next: 5, failures: 0, messages: [] }))
    const storedAt = logs.get('one').at(-1).time + 1000
    fs.utimesSync(file, storedAt / 1000, storedAt / 1000)
    logs.set('one', migrate(logs.get('one')))
    assert.deepEqual(await shownNext(sandbox, logs, storedAt + 1000), ['Yes.', 'Watered.'])
  })
}

test('new conversation is read though the clock was set back', async t => {
  const { sandbox, logs } = await afterFirstExchange(t, {})
  logs.set('one', MIGRATIONS['is shorter'](logs.get('one')))
  assert.deepEqual(await shownNext(sandbox, logs, 1), ['Yes.', 'Watered.'])
})

test("new conversation is read where a crash cut off the log's end", async t => {
  const { sandbox, logs } = await afterFirstExchange(t, {})
  logs.set('one', logs.get('one').slice(0, 1))
  assert.deepEqual(await shownNext(sandbox, logs), ['Yes.', 'Watered.'])
})
