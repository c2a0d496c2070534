// The conversation cursor, fed by the bridge's own handlers from a log that the test writes.
import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { offerConversation } from '../../bridge/conversation.js'
import { LOGS, said, toLines } from '../support/session-logs.js'
import { inside } from '../support/handoff.js'
import { createSandbox, startEngine } from '../support/index.js'

const CHUNK = { type: 'assistant/chunk', data: {} }
const answered = (...content) => ({ type: 'assistant/message', data: { message: { content } } })
const turn = (words, reply = 'Done.') => [
  said(words),
  CHUNK,
  answered({ type: 'text', text: reply }),
]

/** A host process that holds one session. `past` was logged before it began. */
function createHost(sandbox, { past = [], header = {} } = {}) {
  const events = past.map((event, seq) => ({ time: 1000 + seq, ...event, seq }))
  const session = { header: { createdAt: 0, ...header }, events, seq: events.length }
  const listeners = []
  const host = {
    events,
    /** The position of each event that has gone to an engine, by method. */
    sent: {},
    log(...more) {
      for (const event of more) {
        events.push({ ...event, seq: session.seq++, time: 5000 + events.length })
        for (const listener of listeners) listener(session, events.at(-1))
      }
    },
    async startEngine(settings) {
      host.engine = await startEngine(sandbox, {
        settings: { forceDedupeMs: 0, autoLearn: false, ...settings },
        initialize: { oneLog: true },
        handlers,
      })
      await host.call('session/open', { cwd: sandbox.project, watch: false })
    },
    call: (method, params) => host.engine.call(method, { session: 'one', ...params }),
    /** What follows a turn. */
    async rest() {
      host.sent = {}
      await host.call('archive/write')
      await host.call('archive/write', { full: true })
      await host.call('memory/collect')
      await host.call('skills/idle')
    },
    /** What a memory pass is shown. */
    async learnt() {
      await host.call('command/run', { name: 'context-update' })
      const { prompt } = host.engine.of('model/complete').at(-1)
      return inside('conversation', prompt)[0].match(/^[A-Z].*/gm)
    },
    counted: async () => (await sandbox.json(['status'])).skills.turns,
    pending: async () => (await sandbox.json(['memory'])).pending,
    archived: () => sandbox.read(`${LOGS}/one/session.jsonl`).replace(/.*\n/, ''),
  }
  const handlers = {
    'model/route': () => ({ latest: { provider: 'scripted', model: 'latest' } }),
    'model/complete': () => ({ finish: 'stop', text: '{}' }),
  }
  offerConversation({
    on: (_, listener) => listeners.push(listener),
    handleForSession(method, handler) {
      handlers[method] = params => {
        const page = handler(session, params)
        for (const line of page.events) (host.sent[method] ??= []).push(JSON.parse(line).seq)
        return page
      }
    },
  })
  return host
}

async function start(t, options, settings) {
  const host = createHost(createSandbox(t), options)
  await host.startEngine(settings)
  return host
}

test('one fetch of a turn feeds the archive, the memory and the count for skills', async t => {
  const host = await start(t)
  host.log(...turn('Sow.'))
  await host.rest()
  assert.deepEqual(host.sent, { 'host/events': [0, 1, 2] })
  host.log(...turn('Water.'), said('Injected.', 'plugin'), CHUNK)
  await host.rest()
  assert.deepEqual(host.sent, { 'host/events': [3, 4, 5, 6, 7] })
  host.log(...turn('Weed.'))
  await host.rest()
  assert.deepEqual(host.sent, { 'host/events': [8, 9, 10] })

  assert.equal(host.archived(), toLines(host.events))
  assert.equal(await host.counted(), 3)
  assert.deepEqual(await host.learnt(), ['Sow.', 'Done.', 'Water.', 'Done.', 'Weed.', 'Done.'])
})

test('with no archive, only the messages leave the host, and once', async t => {
  const host = await start(t, {}, { archiveEnabled: false })
  host.log(...turn('Sow.'))
  await host.rest()
  assert.deepEqual(host.sent, { 'memory/conversation': [0, 2] })
  assert.equal(await host.counted(), 1)
})

test('a new engine takes in what the last one missed, and nothing twice', async t => {
  const host = await start(t)
  host.log(...turn('Sow.'))
  await host.rest()
  host.log(...turn('Water.'))
  await host.call('archive/write')
  await host.engine.kill()

  await host.startEngine()
  host.log(...turn('Weed.'))
  await host.rest()
  assert.ok(host.engine.of('memory/conversation').every(({ from }) => from >= 2))
  assert.equal(host.archived(), toLines(host.events))
  assert.equal(await host.counted(), 3)
  assert.deepEqual(await host.learnt(), ['Sow.', 'Done.', 'Water.', 'Done.', 'Weed.', 'Done.'])
})

test('a log that was renumbered between two hosts is read on from the same message', async t => {
  const sandbox = createSandbox(t)
  const first = createHost(sandbox)
  await first.startEngine()
  first.log(...Array(10).fill(CHUNK), ...turn('Sow.'))
  await first.rest()
  await first.engine.close()

  const second = createHost(sandbox, { past: first.events.filter(e => e.type !== CHUNK.type) })
  await second.startEngine()
  second.log(...turn('Water.'))
  await second.rest()
  assert.equal(await second.counted(), 2)
  assert.deepEqual(await second.learnt(), ['Sow.', 'Done.', 'Water.', 'Done.'])
})

test("a bookmark with release 1.1.0's digest is read on from the same message", async t => {
  const sandbox = createSandbox(t)
  const host = createHost(sandbox)
  await host.startEngine()
  host.log(...turn('Sow.'))
  await host.rest()
  await host.engine.close()
  const [name] = fs.globSync('**/pending/*.json', { cwd: sandbox.stateDir })
  const file = path.join(sandbox.stateDir, name)
  const [line] = host.engine.handlers['memory/conversation']({ from: 2 }).events
  const mark = createHash('sha256').update(line).digest('hex')
  sandbox.write(file, JSON.stringify({ ...JSON.parse(sandbox.read(file)), mark }))

  await host.startEngine()
  host.log(...turn('Water.'))
  await host.rest()
  assert.deepEqual(await host.learnt(), ['Sow.', 'Done.', 'Water.', 'Done.'])
})

test("a fork's seed is archived but not learnt from, and a session's past is not counted", async t => {
  const past = [...turn('Inherited.'), ...turn('Earlier.')]
  const host = await start(t, { past, header: { seedLength: 3 } })
  host.log(...turn('Sow.'))
  await host.rest()
  assert.deepEqual(Object.keys(host.sent), ['host/events'])
  assert.equal(host.archived(), toLines(host.events))
  assert.equal(await host.counted(), 1)
  assert.deepEqual(await host.learnt(), ['Earlier.', 'Done.', 'Sow.', 'Done.'])
})

test('what is too much to keep for a feature is replayed to it, without stream chunks', async t => {
  const host = await start(t)
  for (let n = 0; n < 6; n++) host.log(...turn(`Bed ${n}.`, 'x '.repeat(150_000)))
  await host.rest()
  const replayed = host.sent['memory/conversation'].map(seq => host.events[seq].type)
  assert.deepEqual(new Set(replayed), new Set(['user/message', 'assistant/message']))
  assert.equal(await host.counted(), 6)
  assert.equal(await host.pending(), 12)
})

test('a call whose arguments are nested deeply is taken in like any other', async t => {
  const host = await start(t)
  const nested = `${'{"a":'.repeat(100)}1${'}'.repeat(100)}`
  host.log(said('Sow.'), answered({ type: 'tool-call', name: 'plan', arguments: nested }))
  await host.rest()
  assert.equal(await host.pending(), 2)
})

test('a turn that could not be stored for the memory is read again, once', async t => {
  const sandbox = createSandbox(t)
  const host = createHost(sandbox)
  await host.startEngine()
  host.log(...turn('Sow.'))
  await host.rest()
  const [memory] = fs.globSync(`${sandbox.stateDir}/v1/projects/*/memory`)
  fs.renameSync(memory, `${memory}.away`)
  sandbox.write(memory, 'not a folder')
  host.log(...turn('Water.'))
  await host.rest()
  fs.rmSync(memory)
  fs.renameSync(`${memory}.away`, memory)
  assert.equal(await host.pending(), 2)

  host.log(...turn('Weed.'))
  await host.rest()
  assert.equal(await host.counted(), 3)
  assert.deepEqual(await host.learnt(), ['Sow.', 'Done.', 'Water.', 'Done.', 'Weed.', 'Done.'])
})
