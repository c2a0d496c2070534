// When a handoff happens, and what an attempt leaves behind.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import {
  answered,
  DOCUMENT,
  inside,
  ROUTE,
  said,
  startHandoffs,
  SUMMARY,
  toolSaid,
  work,
} from '../support/handoff.js'
import { until } from '../support/index.js'
import { userScript } from '../support/policies.js'
import { ERRORS } from '../support/session-logs.js'

const PREPARED = ['create', 'permissions', 'model']
const refuse = () => Promise.reject(new Error('refused by the host'))

test('a session over its threshold hands off, once', async t => {
  const { sandbox, engine, open, effects, once } = await startHandoffs(t)
  const parent = await open()
  once('handoff/deliver', () => assert.equal(sandbox.exists(DOCUMENT), false))
  once('handoff/rename', () => void sandbox.write('seen', sandbox.read(DOCUMENT)))
  assert.deepEqual(await parent.endTurn(), { outcome: 'done', child: 'child-1' })
  assert.deepEqual(effects(), [...PREPARED, 'deliver', '↪ handoff · 1abcdefg'])
  assert.partialDeepStrictEqual(engine.of('handoff/model'), [ROUTE])
  assert.equal(
    sandbox.read('seen').replace(/\d{4}-[\d-]+T[\d:]+\.\d{3}Z/, 'ISO'),
    `# Handoff from DSH session ${parent.id}

- Created: ISO
- Project: ${sandbox.project}
- Session log: .agents/memory/session-logs/${parent.id}/session.md
- Session index: .agents/memory/session-logs/INDEX.md

${SUMMARY}
`,
  )
  assert.match(sandbox.read(`.agents/memory/session-logs/${parent.id}/session.md`), /step 29/)

  parent.startTurn()
  assert.equal((await parent.endTurn()).outcome, 'idle')
  assert.match(await parent.status(), /has handed off to child-1/)
  assert.match(
    (await sandbox.run(['status'])).stdout,
    /Handoff +Automatic.*\n +Latest: .*HANDOFF\.md/,
  )
  assert.equal(sandbox.exists(ERRORS), false)
})

test('nothing happens by itself unless everything is known and due', async t => {
  const { engine, open, configure, once, effects } = await startHandoffs(t)
  for (const more of [
    { tokens: 89_999, surfaceTokens: 83_999 },
    { subagent: true },
    { tokens: undefined },
    { window: undefined },
    { window: 32_768 },
    { lacks: 'a session API' },
    { successor: 'known-to-the-host' },
  ]) {
    assert.equal(
      (await (await open(undefined, more)).endTurn()).outcome,
      'idle',
      JSON.stringify(more),
    )
  }
  const parent = await open(undefined, { tokens: 90_000, surfaceTokens: 84_000 })
  for (const reason of ['aborted', 'error', 'interrupted']) {
    assert.equal((await parent.endTurn(reason)).outcome, 'idle')
  }
  await configure({ handoffEnabled: false })
  assert.equal((await parent.endTurn()).outcome, 'idle')
  assert.deepEqual([engine.of('model/complete'), effects()], [[], []])

  await configure({ handoffEnabled: true })
  once('model/complete', () => configure({ handoffEnabled: false }).then(() => {}))
  assert.equal((await parent.endTurn()).outcome, 'abandoned')
  await configure({ handoffEnabled: true })
  assert.equal((await parent.endTurn('max-tokens')).outcome, 'done')
})

test("the host's undercount of dense text does not raise the threshold", async t => {
  const { open } = await startHandoffs(t)
  const parent = await open(undefined, { tokens: 100_000, surfaceTokens: 24_000, window: 128_000 })
  assert.match(await parent.status(), /^Threshold: 68808 tokens$/m)
  parent.measured.injected = '记'.repeat(2000)
  assert.match(await parent.status(), /^Threshold: 69808 tokens$/m)
})

test('too little to summarise is skipped, and the status says since when', async t => {
  const { engine, open } = await startHandoffs(t)
  const parent = await open([said('Start.'), ...work(18)])
  const since = async () =>
    /^Skipped since (\S+): too little to summarise/m.exec(await parent.status())?.[1]
  assert.equal((await parent.endTurn()).outcome, 'held')
  const first = await since()
  await until(() => Date.now() > Date.parse(first))
  parent.events.push(...work(1))
  await parent.endTurn()
  assert.equal(await since(), first)
  parent.events.push(...work(5))
  assert.equal((await parent.endTurn()).outcome, 'done')
  assert.equal(await since(), undefined)
  assert.equal((await engine.close()).stderr.match(/too little to summarise/g).length, 1)
})

test('a pending question defers, or is carried whole', async t => {
  const { open, configure, delivered } = await startHandoffs(t)
  const question = `${'Consider this. '.repeat(400)}Which shelf?`
  const asking = () =>
    open([...work(), answered(question), answered('', ['read', {}]), toolSaid('x')])
  const parent = await asking()
  assert.match((await parent.endTurn()).reason, /awaits your answer/)
  parent.events.push(said('The top one.'))
  assert.equal((await parent.endTurn()).outcome, 'done')
  assert.doesNotMatch(delivered().text, /Pending question/)

  const assertCarried = () => {
    const { text } = delivered()
    assert.deepEqual(inside('pending-question', text), [question])
    assert.match(text, /<\/recent-conversation>\n\n## Pending question \(waiting for the user\)\n/)
    assert.match(text, /wait for the user before starting new work\.$/)
    assert.doesNotMatch(text, /take the next step/)
  }
  assert.equal((await (await asking()).command()).kind, 'success')
  assertCarried()
  await configure({ handoffPendingQuestion: 'wait' })
  assert.equal((await (await asking()).endTurn()).outcome, 'done')
  assertCarried()
})

test('a background subagent defers it, and so does not knowing', async t => {
  const { open, once } = await startHandoffs(t)
  const parent = await open()
  for (const answer of [
    () => ({ running: true }),
    () => ({ unsettledMs: 3_599_000 }),
    () => ({}),
    refuse,
  ]) {
    once('handoff/subagents', answer)
    assert.match((await parent.endTurn()).reason, /background subagent/)
  }
  once('handoff/subagents', () => ({ unsettledMs: 3_600_000 }))
  assert.equal((await parent.endTurn()).outcome, 'done')
})

test("a team's redaction that cannot be applied holds back all but a request", async t => {
  const { open } = await startHandoffs(t, { files: { '.agents/policies/redact.lua': 'return {}' } })
  const parent = await open()
  assert.match((await parent.endTurn()).reason, /awaits approval/)
  assert.match((await parent.command()).text, /^Handed off.*patterns were not all applied/s)
})

for (const [during, left, summaries] of [
  ['handoff/subagents', [], 0],
  ['model/complete', [], 1],
  ['handoff/model', [...PREPARED, 'handoff deferred · 1abcdefg', 'hide'], 1],
  ['handoff/deliver', [...PREPARED, 'deliver', 'cancel', 'handoff deferred · 1abcdefg', 'hide'], 1],
]) {
  test(`a turn that starts during ${during} ends the attempt, and its end tries again`, async t => {
    const { sandbox, engine, open, once, effects } = await startHandoffs(t)
    const parent = await open()
    once(during, () => void parent.startTurn())
    assert.equal((await parent.endTurn()).outcome, 'abandoned')
    assert.deepEqual([effects(), engine.of('model/complete').length], [left, summaries])
    assert.deepEqual([sandbox.exists(DOCUMENT), sandbox.exists(ERRORS)], [false, false])
    assert.equal((await parent.endTurn()).outcome, 'done')
  })
}

test('of the turns that end during an attempt, the newest is judged afterwards', async t => {
  const { engine, open, once } = await startHandoffs(t)
  const parent = await open()
  const later = []
  const twoTurnsPass = () => {
    for (const reason of ['completed', 'completed']) {
      parent.startTurn()
      later.push(parent.endTurn(reason))
    }
  }
  once('model/complete', twoTurnsPass)
  assert.equal((await parent.endTurn()).outcome, 'abandoned')
  assert.deepEqual(
    (await Promise.all(later)).map(result => result.outcome),
    ['idle', 'done'],
  )
  assert.equal(engine.of('model/complete').length, 2)

  const failing = await open()
  let kept
  once('model/complete', () => {
    failing.startTurn()
    kept = failing.endTurn()
    return { finish: 'error' }
  })
  assert.equal((await failing.endTurn()).outcome, 'failed')
  assert.match((await kept).reason, /failed less than 5 minutes ago/)

  const closing = await open()
  once('model/complete', async () => {
    kept = closing.endTurn()
    await engine.call('session/close', { session: closing.id })
  })
  assert.equal((await closing.endTurn()).outcome, 'abandoned')
  assert.equal((await kept).outcome, 'idle')
  assert.equal(engine.of('handoff/create').length, 1)
})

test('a failure is logged and backs off, but a request still goes through', async t => {
  const { sandbox, open, once, effects } = await startHandoffs(t)
  const parent = await open()
  once('model/complete', () => ({ text: ' \n', finish: 'stop' }))
  assert.equal((await parent.endTurn()).outcome, 'failed')
  assert.match(
    sandbox.read(ERRORS),
    /Z \[handoff\] session-1abcdefghij: the model's reply was empty\n$/,
  )
  assert.equal((await parent.endTurn()).outcome, 'held')
  assert.match(await parent.status(), /^Last attempt: the model's reply was empty$/m)
  assert.deepEqual(effects(), [])
  assert.equal((await parent.command()).kind, 'success')
})

test('once the back-off has passed, the next turn hands off', async t => {
  const { sandbox, open, once } = await startHandoffs(t)
  sandbox.write(
    userScript(sandbox, 'handoff'),
    `return function(facts)
      local waits = (facts.since_failure_ms or 200) < 200
      return { threshold = 90000, action = waits and "defer" or "go", reason = "a short back-off" }
    end`,
  )
  const parent = await open()
  once('model/complete', () => ({ text: '', finish: 'stop' }))
  const began = performance.now()
  assert.equal((await parent.endTurn()).outcome, 'failed')
  await until(async () => (await parent.endTurn()).outcome === 'done', 'the back-off to pass')
  assert.ok(performance.now() - began >= 200)
  assert.doesNotMatch(await parent.status(), /Last attempt|Skipped/)
})

test('the status does not name a session that was undone while the host answered', async t => {
  const { open, once } = await startHandoffs(t)
  const parent = await open()
  const [asked, undone] = [Promise.withResolvers(), Promise.withResolvers()]
  let status
  once('handoff/deliver', async () => {
    parent.startTurn()
    once('handoff/measure', () => (asked.resolve(), undone.promise))
    status = parent.status()
    await asked.promise
  })
  const { outcome, child } = await parent.endTurn()
  assert.equal(outcome, 'abandoned')
  undone.resolve({ successor: child })
  assert.match(await status, /has not handed off$/)
})

test('a failure after the session exists leaves it stopped and in sight', async t => {
  const { sandbox, open, once, effects } = await startHandoffs(t)
  const parent = await open()
  const failed = [...PREPARED, 'deliver', 'cancel', 'handoff failed · 1abcdefg']
  once('handoff/deliver', refuse)
  assert.match((await parent.command()).text, /failed: .*refused by the host.*errors\.log/)
  fs.mkdirSync(sandbox.path(DOCUMENT))
  assert.equal((await parent.endTurn()).outcome, 'failed')
  assert.deepEqual(effects(), [...failed, ...failed])
  assert.match(await parent.status(), /has not handed off/)
})

test('a HANDOFF.md that links out of the project is refused before the model is asked', async t => {
  const { sandbox, open, asked } = await startHandoffs(t, { files: { '../outside': 'mine' } })
  fs.mkdirSync(path.dirname(sandbox.path(DOCUMENT)), { recursive: true })
  fs.symlinkSync(sandbox.path('../outside'), sandbox.path(DOCUMENT))
  assert.match((await (await open()).command()).text, /HANDOFF\.md is a link/)
  assert.deepEqual([sandbox.read('../outside'), asked()], ['mine', undefined])
})

test('failing to copy or rename is only a warning, but without its permissions the child waits', async t => {
  const { sandbox, open, once, delivered } = await startHandoffs(t)
  for (const method of ['permissions', 'model', 'rename']) once(`handoff/${method}`, refuse)
  assert.equal((await (await open()).endTurn()).outcome, 'done')
  assert.match(delivered().text, /permissions could not be copied.*\n.*wait for the user[^\n]*$/)
  assert.equal(sandbox.exists(ERRORS), false)
})

test('no more than three automatic handoffs follow one another without the user', async t => {
  const { open, follow } = await startHandoffs(t)
  let session = await open()
  for (let count = 0; count < 3; count++) {
    assert.equal((await session.endTurn()).outcome, 'done')
    session = await follow()
  }
  assert.equal((await session.endTurn()).outcome, 'held')
  assert.match(await session.status(), /3 handoffs in a row/)
  session.events.push(said('Go on.'), answered('Done.'))
  assert.equal((await session.endTurn()).outcome, 'done')
})

test('a request ignores the automatic gates, but invents no summary', async t => {
  const { sandbox, engine, open, once, asked } = await startHandoffs(t, {
    settings: { handoffEnabled: false },
  })
  const parent = await open([said('Add basil.'), answered('Added.')], { tokens: undefined })
  assert.match((await parent.command()).text, /nothing to summarise.*\/handoff keep 0/)
  await parent.command('keep 0')
  engine.handlers['handoff/subagents'] = () => ({ running: true })
  const bare = await open(undefined, { lacks: 'a session API' })
  assert.deepEqual(await bare.command(), {
    kind: 'error',
    text: 'No handoff: this host lacks a session API',
  })
  const usual = engine.handlers['model/route']
  engine.handlers['model/route'] = () => ({ default: ROUTE })
  assert.match((await parent.command()).text, /not used a model/)
  engine.handlers['model/route'] = usual
  assert.equal(asked(), undefined)

  let second
  once(
    'model/complete',
    async () => void (second = [await parent.command(), await parent.status()]),
  )
  for (const [index, input] of ['', 'now', ' FORCE '].entries()) {
    assert.deepEqual(await parent.command(input), {
      kind: 'success',
      text: `Handed off to child-${index + 1}\nSummary: ${sandbox.path(DOCUMENT)}`,
    })
  }
  assert.deepEqual(
    [second[0].kind, /under way/.test(second[0].text), /under way/.test(second[1])],
    ['error', true, true],
  )
})

test('a request while a turn is being judged is not taken for a second attempt', async t => {
  const { open } = await startHandoffs(t)
  const parent = await open(undefined, { tokens: 50_000, surfaceTokens: 44_000 })
  const [judged, requested] = await Promise.all([parent.endTurn(), parent.command()])
  assert.deepEqual([judged.outcome, requested.kind], ['idle', 'success'])
})

test('a request during a turn waits for the last queued turn, and Stop drops it', async t => {
  const { open, once, delivered, effects } = await startHandoffs(t, {
    settings: { handoffEnabled: false },
  })
  const parent = await open()
  parent.startTurn()
  assert.match((await parent.command()).text, /when it ends/)
  assert.equal((await parent.endTurn('aborted')).outcome, 'idle')
  parent.startTurn()
  assert.equal((await parent.endTurn()).outcome, 'idle')

  once('model/complete', () => void parent.startTurn())
  assert.match((await parent.command()).text, /when it ends/)
  assert.match(await parent.status(), /hands off when this turn ends/)
  once('handoff/turns', () => void parent.startTurn())
  assert.equal((await parent.endTurn()).outcome, 'queued')
  assert.deepEqual(effects(), [])
  parent.events.push(said('One more thing.'))
  assert.equal((await parent.endTurn('error')).outcome, 'done')
  assert.match(delivered().text, /One more thing/)
})
