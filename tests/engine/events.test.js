// A host that only forwards events, and keeps no state of its own, gets all that the features do.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { startEngine } from '../../rig/engine.js'
import { header, LOGS, numbered, readIndex, said, titled } from '../support/session-logs.js'
import { createSandbox, until } from '../support/index.js'
import { adding, documentOf, factsOf, MEMORY, memory } from '../support/memory.js'
import { listedIn } from '../support/notices.js'
import { NO_SKILL, saying } from '../support/skills.js'

const files = { [MEMORY]: documentOf(['First fact.']), 'a.txt': 'one\n' }
const isMemoryCall = call => call.system.startsWith('You keep the memory')

async function forwardTo(sandbox, settings, logs = new Map()) {
  const pageOf = ({ session, from }) => {
    const log = numbered(logs.get(session))
    const events = log.slice(from).map(event => JSON.stringify(event))
    return { header: header(session), events, total: log.length }
  }
  const engine = await startEngine(sandbox, {
    initialize: { oneLog: true },
    settings: { handoffEnabled: false, maxWaitMs: 60_000, ...settings },
    handlers: {
      'host/events': pageOf,
      'memory/conversation': pageOf,
      'model/route': () => ({ latest: { provider: 'scripted', model: 'small' } }),
      'model/info': () => ({}),
      'model/complete': call => saying(isMemoryCall(call) ? adding('Upload last.') : NO_SKILL),
    },
  })
  async function open(session, more) {
    logs.set(session, logs.get(session) ?? [])
    await engine.call('session/open', { session, cwd: sandbox.project, ...more })
    const raise = (event, details) => engine.call('session/event', { session, event, ...details })
    return {
      raise,
      log: event => logs.get(session).push(event),
      async turn(text) {
        await raise('turn_began')
        const seq = logs.get(session).push(said(text))
        return raise('turn_ended', { seq, reason: 'completed' })
      },
      async request(details) {
        const offers = await raise('before_request', details)
        for (const { receipt } of Object.values(offers)) await raise('delivered', { receipt })
        return offers
      },
    }
  }
  return { engine, logs, open }
}

test('before a request', async t => {
  const sandbox = createSandbox(t, { files })
  let host = await forwardTo(sandbox)
  let a = await host.open('a')
  async function restart() {
    await host.engine.kill()
    host = await forwardTo(sandbox)
    a = await host.open('a', { resume: true })
  }

  await t.test('the briefing is offered until it is delivered', async () => {
    const { memory: first } = await a.raise('before_request')
    assert.match(first.text, /^## Project Memory[^]*First fact/)
    assert.deepEqual(first.sections, { memory: first.text, context: '' })
    assert.equal((await a.request()).memory.text, first.text)
    assert.deepEqual(await a.request(), {})
  })

  await t.test('nothing is written while nothing changes', async () => {
    const names = fs.readdirSync(sandbox.stateDir, { recursive: true })
    const folder = path.join(
      sandbox.stateDir,
      names.find(name => path.basename(name) === 'briefings'),
    )
    fs.renameSync(folder, `${folder}.aside`)
    assert.deepEqual(await a.request(), {})
    assert.equal(fs.existsSync(folder), false)
    fs.renameSync(`${folder}.aside`, folder)
  })

  await t.test('one answer gathers the notice and the changes, and each is told once', async () => {
    await memory(sandbox, 'add', 'Second fact.')
    sandbox.write('new.txt')
    const offers = await a.request()
    assert.deepEqual(listedIn(offers.workspace.text), ['- created: "new.txt"'])
    assert.match(offers.memory.text, /Second fact/)
    assert.doesNotMatch(offers.memory.text, /First fact/)
    assert.deepEqual(await a.request(), {})
  })

  await t.test('a new engine goes on from what was told, and takes the last receipt', async () => {
    await memory(sandbox, 'add', 'Third fact.')
    const { memory: offer } = await a.raise('before_request')
    await restart()
    await a.raise('delivered', { receipt: offer.receipt })
    assert.equal((await a.request()).memory, undefined)
    await restart()
    await memory(sandbox, 'add', 'Fourth fact.')
    assert.deepEqual((await a.request()).memory.text.match(/\w+ fact/g), ['Fourth fact'])
  })

  await t.test('a compaction renews the briefing, as does a request that holds none', async () => {
    await a.raise('compacted')
    const offers = await a.request()
    assert.match(offers.memory.text, /First fact[^]*Fourth fact/)
    assert.match(offers.workspace.text, /compacted/)
    assert.equal((await a.request({ afresh: true })).memory.text, offers.memory.text)
  })

  await t.test('an offer that a compaction overtakes does not stand in for it', async () => {
    await memory(sandbox, 'add', 'Fifth fact.')
    const forward = event =>
      JSON.stringify({ id: event, method: 'session/event', params: { session: 'a', event } })
    // In one write, so that the second arrives while the first is being worded.
    await host.engine.raw(`${forward('before_request')}\n${forward('compacted')}`)
    await host.engine.raw('')
    assert.match((await a.request()).memory.text, /First fact[^]*Fifth fact/)
  })

  await t.test('sessions that have ended do not push out what a living one was told', async () => {
    for (let n = 0; n < 102; n++) {
      const subagent = await host.open(`sub-${n}`, { subagent: true, watch: false })
      await subagent.raise('before_request', { feature: 'memory' })
      await subagent.raise(n % 2 ? 'ending' : 'leaving')
    }
    await restart()
    assert.equal((await a.request()).memory, undefined)
  })

  await t.test('a feature that fails says so, and stops no other', async () => {
    sandbox.write('later.txt')
    const offers = await a.raise('before_request', { afresh: true, window: 0 })
    assert.match(offers.memory.problem, /window must be a positive number/)
    assert.deepEqual(listedIn(offers.workspace.text), ['- created: "later.txt"'])
  })
})

test('shell calls are told apart by their ids', async t => {
  const sandbox = createSandbox(t, { files })
  const { engine, open } = await forwardTo(sandbox)
  const a = await open('a')
  await engine.call('workspace/observe', { session: 'a', path: sandbox.path('a.txt') })
  const shell = (event, call) => a.raise(event, { kind: 'shell', call })
  const LABEL = /changed while your shell command ran/

  await shell('before_tool', 'one')
  await shell('after_tool', 'never begun')
  sandbox.write('a.txt', 'two!\n')
  await shell('after_tool', 'one')
  assert.match((await a.request()).workspace.text, LABEL)

  await shell('before_tool', 'two')
  await shell('before_tool', 'two')
  await shell('after_tool', 'two')
  await a.raise('before_tool', { kind: 'read', call: 'three' })
  sandbox.write('a.txt', 'three\n')
  await a.raise('after_tool', { kind: 'read', call: 'three' })
  assert.doesNotMatch((await a.raise('turn_stopping')).workspace.text, LABEL)
})

test('at the last idle a skills pass learns from the archive and the memory pass', async t => {
  const sandbox = createSandbox(t)
  const { engine, open } = await forwardTo(sandbox)
  const a = await open('a')
  assert.deepEqual((await a.turn('Ship 1.1.')).workspace, { saved: true })
  assert.deepEqual(Object.keys(sandbox.snapshot(`${LOGS}/a`)), ['session.jsonl'])

  assert.equal((await a.raise('idle', { exiting: true })).skills.outcome, 'nothing')
  const calls = engine.of('model/complete')
  assert.deepEqual(calls.map(isMemoryCall), [true, false])
  assert.match(calls[1].prompt, /Upload last/)
  assert.match(calls[1].prompt, /^- a — /m)

  a.log(titled('Shipping'))
  await a.raise('retitled')
  assert.equal(readIndex(sandbox)[0].title, 'Shipping')
})

test('a session that never ran leaves nothing, and a subagent only its archive', async t => {
  const sandbox = createSandbox(t, { files })
  const { engine, open } = await forwardTo(sandbox)
  const [unused, child] = [await open('unused'), await open('child', { subagent: true })]
  unused.log(said('From an earlier run.'))
  await child.turn('Count the plants.')
  for (const event of ['leaving', 'ending']) await unused.raise(event)
  for (const event of ['idle', 'leaving', 'ending']) await child.raise(event)
  assert.deepEqual(
    readIndex(sandbox).map(({ id }) => id),
    ['child'],
  )
  assert.deepEqual(engine.of('model/complete'), [])
})

test('a feature that is off hears only what is raised for it alone', async t => {
  const sandbox = createSandbox(t, { files })
  const { engine, open } = await forwardTo(sandbox)
  await engine.call('host/features', { on: ['workspace'] })
  const a = await open('a')
  await a.turn('Ship 1.1.')
  assert.deepEqual(await a.request(), {})
  await a.raise('ending')
  assert.deepEqual(engine.received, [])

  await a.raise('leaving', { feature: 'archive' })
  assert.match(sandbox.read(`${LOGS}/a/session.md`), /Ship 1\.1/)
})

test('what a host leaves behind is taken up when the next session starts', async t => {
  const sandbox = createSandbox(t)
  const first = await forwardTo(sandbox)
  const a = await first.open('a')
  await a.turn('Ship 1.1.')
  await a.raise('leaving')
  await first.engine.close()
  assert.deepEqual(first.engine.of('model/complete'), [])

  const b = await (await forwardTo(sandbox)).open('b')
  await b.raise('started')
  assert.deepEqual(await factsOf(sandbox), ['Upload last.'])
})

test('a new engine archives what is behind, and waits again for an idle pass', async t => {
  const sandbox = createSandbox(t)
  const logs = new Map([
    ['behind', [said('Ship 1.1.')]],
    ['settled', []],
  ])
  const { open } = await forwardTo(sandbox, { consolidateIntervalMs: 1000 }, logs)
  await (await open('settled')).raise('reconnected', { idle: true, unchanged: true })
  await (await open('behind')).raise('reconnected', { idle: true })
  assert.deepEqual(
    readIndex(sandbox).map(({ id }) => id),
    ['behind'],
  )
  await until(async () => (await factsOf(sandbox)).length === 1, 'the idle pass')
})

test('a wrong event, detail or feature is refused with what would do', async t => {
  const { engine, open } = await forwardTo(createSandbox(t))
  const { raise } = await open('a')
  const refused = (call, message) => assert.rejects(call, { code: -32602, message })
  await refused(raise('closed'), /unknown event "closed"; use one of after_tool, /)
  await refused(raise('turn_ended', { reason: 'completed' }), /seq must be a whole number/)
  await refused(raise('idle', { feature: 'place' }), /unknown feature "place"; use one of /)
  await refused(engine.call('host/features', { on: [7] }), /unknown feature 7/)
})
