// What is known of a session that has handed off, and what its successor is called.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { toEngine } from '../../rig/target.js'
import { said, startHandoffs, work } from '../support/handoff.js'
import { startEngine, until } from '../support/index.js'
import { sessionLog } from '../support/session-logs.js'
import { entered, HANDOFF, inFrames } from '../support/spoilt-logs.js'

test('the title keeps the topic', async t => {
  const { engine, open, once } = await startHandoffs(t)
  for (const [parentTitle, expected] of [
    ['Fix 100% of %s bugs', '↪ handoff · Fix 100% of %s bugs'],
    ['↪ handoff · Plan the beds', '↪ handoff · Plan the beds · 2'],
    ['↪ handoff · Plan the beds · 9', '↪ handoff · Plan the beds · 10'],
    ['Season · 2', '↪ handoff · Season · 2'],
    // DSH keeps 80 bytes of a title.
    [`↪ handoff · ${'迁'.repeat(21)}`, `↪ handoff · ${'迁'.repeat(19)}… · 2`],
    // Release 1.0.0 put the start of an id in the topic's place.
    ['↪ handoff · 5f9c7d35', '↪ handoff · Water the mint. · 2'],
  ]) {
    once('handoff/create', () => ({ child: 'child', parentTitle }))
    await (await open([said('Water\nthe mint.'), ...work()])).endTurn()
    assert.equal(engine.of('handoff/rename').at(-1).title, expected)
  }
})

/** A second engine for the same host, which has forgotten every handoff. */
async function restart({ sandbox, engine: first }) {
  await first.close()
  const handlers = { ...first.handlers, 'person/tell': () => {} }
  const engine = await startEngine(sandbox, { handlers })
  return {
    engine,
    async resume({ id: session }) {
      await engine.call('session/open', {
        session,
        cwd: sandbox.project,
        watch: false,
        resume: true,
      })
      return {
        status: async () =>
          (await engine.call('command/run', { session, name: 'handoff', input: 'status' })).text,
        async turn() {
          await engine.call('session/event', { session, event: 'turn_began' })
          return engine.call('handoff/consider', { session, seq: 2, reason: 'completed' })
        },
      }
    },
  }
}

test('after a restart a session names its successors, and gets no other by itself', async t => {
  const host = await startHandoffs(t)
  const parent = await host.open()
  await parent.command()
  await parent.command()
  const { engine, resume } = await restart(host)
  const resumed = await resume(parent)
  assert.match(await resumed.status(), /has handed off to child-1, then child-2/)
  assert.equal((await resumed.turn()).outcome, 'idle')
  assert.equal((await resumed.turn()).outcome, 'idle')
  await until(() => engine.of('person/tell').length > 0)
  assert.equal(engine.of('person/tell').length, 1)
  assert.match(engine.of('person/tell')[0].text, /goes on in child-1, then child-2/)
})

test("a handoff by release 1.0.0 is found in DSH's logs", async t => {
  const host = await startHandoffs(t)
  const { sandbox, open } = host
  const [parent, undone] = [
    await open(undefined, { id: 'session-5f9c7d35-0001' }),
    await open(undefined, { id: 'session-ec5a62cd-0002' }),
  ]
  const group = `--${toEngine(sandbox.project)
    .replace(/[/\\:]+/g, '-')
    .replace(/^-/, '')}--`
  const fileOf = id => sandbox.path(sandbox.home, '.dsh/sessions', group, id, 'session.jsonl.zstd')
  function storeLog(id, titles, header) {
    const titled = titles.map(title => ({ type: 'session/title', data: { title } }))
    const events = [entered('Handoff from session.', HANDOFF), ...titled]
    sandbox.write(fileOf(id), inFrames(sessionLog(id, events, header)))
  }
  storeLog('renamed', ['↪ handoff · 5f9c7d35', 'My own title'], { createdAt: 1 })
  storeLog('again', ['↪ handoff · 5f9c7d35'], { createdAt: 2 })
  storeLog('fork', ['↪ handoff · 5f9c7d35'], { parentSession: 'renamed' })
  storeLog('deferred', ['handoff deferred · ec5a62cd'])
  sandbox.write(fileOf('damaged'), 'not zstd')

  const { resume } = await restart(host)
  const resumed = await resume(parent)
  assert.match(await resumed.status(), /has handed off to renamed, then again, and/)
  assert.equal((await resumed.turn()).outcome, 'idle')
  assert.equal((await (await resume(undone)).turn()).outcome, 'done')
})
