import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { copyCompat, createSandbox, until } from '../support/index.js'
import { userScript } from '../support/policies.js'
import { ERRORS, LOGS, numbered, said } from '../support/session-logs.js'
import { LEARNABLE, MEMORY, NO_SKILL, proposing, saying, startLearner } from '../support/skills.js'

const MARKS = '.agents/memory/autolearn-state.json'
const CONTEXT = '.agents/memory/CONTEXT.md'
const failing = () => ({ finish: 'error', failure: 'overloaded (SERVER)' })

let tick = 0
function renew(box, file = MEMORY) {
  box.write(file, `- Fact ${++tick}.\n`)
  const later = Date.now() / 1000 + tick + 0.0005
  fs.utimesSync(box.path(file), later, later)
  return fs.statSync(box.path(file)).mtimeMs
}

test('new material gets one pass, and a restart does not repeat it', async t => {
  const { box, idle, calls } = await startLearner(t)
  const [materialTime, before] = [renew(box, CONTEXT), Date.now()]
  assert.equal((await idle()).outcome, 'nothing')
  assert.match(box.read(MARKS), /^\{"autolearnAt":\d+\.\d+,"lastAttemptAt":\d+\}\n$/)
  const marks = JSON.parse(box.read(MARKS))
  assert.equal(marks.autolearnAt, materialTime)
  assert.ok(marks.lastAttemptAt >= before && marks.lastAttemptAt <= Date.now())
  assert.equal(calls().length, 1)

  const restarted = await startLearner(t, { box, settings: { autolearnTurns: 1 } })
  assert.match((await restarted.idle([said('Again.')])).reason, /have not changed/)
  assert.equal(restarted.calls().length, 0)
})

test('messages from people add up across sessions and processes', async t => {
  const settings = { autolearnTurns: 3 }
  const first = await startLearner(t, { settings })
  const { box } = first
  await first.idle([said('Counted before the first pass.')])
  renew(box)
  await first.open('helper', { subagent: true })
  assert.match((await first.idle([said('A task.')], 'helper')).reason, /subagent/)
  const injected = [said('Memory.', 'plugin'), said('Handoff.', 'project-handoff')]
  assert.match((await first.idle([said('One.'), ...injected])).reason, /1 of 3/)
  await first.open('other')
  assert.match((await first.idle([said('Two.')], 'other')).reason, /2 of 3/)

  const second = await startLearner(t, { box, settings })
  assert.equal((await second.idle([said('Three.')])).outcome, 'nothing')
  renew(box)
  assert.match((await second.idle()).reason, /0 of 3/)
})

test('time alone makes a pass due, and a bad state file counts as none', async t => {
  const halfHourAgo = Date.now() - 1_800_001
  for (const [marks, outcome] of [
    [`{"autolearnAt":1,"lastAttemptAt":${halfHourAgo}}`, 'nothing'],
    [`\uFEFF{"autolearnAt":1,"lastAttemptAt":${Date.now()}}\r\n`, 'skipped'],
    ['{"autolearnAt":"soon","lastAttemptAt":null}', 'nothing'],
    ['{"autolearnAt":1e999}', 'nothing'],
    ['[9e15]', 'nothing'],
    ['{"autolearn', 'nothing'],
  ]) {
    const { idle } = await startLearner(t, { files: { ...LEARNABLE, [MARKS]: marks } })
    assert.equal((await idle()).outcome, outcome, marks)
  }
})

test('memory written during the call is left for the next pass', async t => {
  const { box, idle, replies } = await startLearner(t, { settings: { autolearnTurns: 1 } })
  replies.push(() => renew(box) && saying(NO_SKILL))
  await idle()
  assert.equal((await idle([said('Go on.')])).outcome, 'nothing')
  assert.equal((await idle([said('Go on.')])).outcome, 'skipped')
})

test('a pass sees the archive that is being written at the same idle', async t => {
  const { engine, idle, calls } = await startLearner(t, { files: { [MEMORY]: LEARNABLE[MEMORY] } })
  const events = numbered([said('Ship 1.3.')]).map(event => JSON.stringify(event))
  engine.handlers['host/events'] = ({ from }) => ({
    header: { createdAt: 0 },
    events: events.slice(from),
    total: 1,
  })
  engine.notify('archive/write', { session: 'now', full: true })
  await idle()
  assert.match(calls()[0].prompt, /- now — 1970-01-01 — Ship 1\.3\./)
})

test('a failed call leaves the state alone, is logged and backs off', async t => {
  const settings = { autolearnTurns: 1 }
  const { box, idle, replies, calls, learn } = await startLearner(t, { settings })
  replies.push(failing)
  assert.equal((await idle([said('One.')])).outcome, 'failed')
  assert.ok(!box.exists(MARKS))
  assert.match(box.read(ERRORS), /\[autolearn\] .*overloaded/)
  assert.match((await box.run(['status'])).stdout, /pass failed: .*overloaded/)
  assert.match((await idle([said('Two.')])).reason, /pausing after 1 failed attempt/)
  assert.equal(calls().length, 1)

  const answer = await learn(failing)
  assert.equal(answer.kind, 'error')
  assert.match(answer.text, /overloaded.*\n.*errors\.log/)
  await learn(NO_SKILL)
  renew(box)
  assert.equal((await idle([said('Three.')])).outcome, 'nothing')
})

test('a state file that cannot be written neither fails the pass nor repeats it', async t => {
  const files = { ...LEARNABLE, [`${MARKS}/in-the-way`]: '' }
  const { idle, replies } = await startLearner(t, { files, settings: { autolearnTurns: 1 } })
  replies.push(proposing())
  assert.equal((await idle()).outcome, 'created')
  assert.equal((await idle([said('More.')])).outcome, 'skipped')
})

test('one pass runs at a time, and the engine answers meanwhile', async t => {
  const learner = await startLearner(t, { settings: { forceDedupeMs: 600_000 } })
  const held = Promise.withResolvers()
  learner.replies.push(() => held.promise)
  await learner.open('other')
  const answers = Promise.all([learner.idle(), learner.idle([], 'other'), learner.command('')])
  await until(() => learner.calls().length > 0)
  assert.match((await learner.command('list')).text, /No candidates/)
  held.resolve(saying(proposing()))
  const [first, second, forced] = await answers
  assert.deepEqual([first.outcome, second.outcome], ['created', 'skipped'])
  assert.match(forced.text, /^No call made: a pass has only just run/)
  assert.equal(learner.calls().length, 1)
})

test('processes do not run passes side by side, and a killed one blocks no other', async t => {
  const first = await startLearner(t)
  first.replies.push(() => new Promise(() => {}))
  const unanswered = assert.rejects(first.idle())
  await until(() => first.calls().length > 0)
  const second = await startLearner(t, { box: first.box })
  assert.match((await second.idle()).reason, /another process/)
  assert.match((await second.learn()).text, /^No call made: another process/)

  await first.engine.kill()
  await unanswered
  assert.equal((await second.idle()).outcome, 'nothing')
})

test('/autolearn needs neither the switch nor an archive, but something to learn from', async t => {
  const off = await startLearner(t, { settings: { autoLearn: false } })
  assert.match((await off.idle()).reason, /autoLearn is off/)
  assert.match((await off.learn()).text, /^Nothing proposed/)

  const files = { [MEMORY]: LEARNABLE[MEMORY], [`${LOGS}/monday/session.md`]: 'No log.' }
  const unarchived = await startLearner(t, { files })
  assert.match((await unarchived.idle()).reason, /no archived session/)
  assert.match((await unarchived.learn()).text, /^Nothing proposed/)

  const empty = await startLearner(t, { files: { ...LEARNABLE, [MEMORY]: '# Project Memory\n' } })
  assert.equal((await empty.idle()).outcome, 'skipped')
  assert.match((await empty.learn()).text, /^No call made: .*no memory or context/)
  assert.equal(empty.calls().length, 0)
})

test('automatic passes stop at the daily cap, across restarts', async t => {
  const settings = { autolearnTurns: 1, maxDailyTokens: 5000 }
  const first = await startLearner(t, { settings })
  first.replies.push(() => ({ ...saying({ need_sessions: ['monday'] }), tokens: 5000 }))
  assert.match((await first.idle()).reason, /asked to read sessions, but .*maxDailyTokens/)
  assert.equal(first.calls().length, 1)
  assert.match((await first.box.run(['status'])).stdout, /5000 of 5000 tokens today/)

  const second = await startLearner(t, { box: first.box, settings })
  renew(first.box)
  assert.match((await second.idle([said('More.')])).reason, /maxDailyTokens/)
  assert.match((await second.learn()).text, /^Nothing proposed/)
})

test('automatic passes wait while the team’s secret patterns are broken', async t => {
  const { box, idle, calls } = await startLearner(t)
  const patterns = userScript(box, 'redact')
  box.write(patterns, 'return {')
  assert.match((await idle()).reason, /redact\.lua/)
  assert.equal(calls().length, 0)
  box.write(patterns, 'return { "make d%a+" }')
  assert.equal((await idle()).outcome, 'nothing')
  assert.doesNotMatch(calls()[0].prompt, /make dist/)
})

test('a pass on request says that the team’s patterns were not applied', async t => {
  const { box, learn } = await startLearner(t)
  box.write(userScript(box, 'redact'), 'return {')
  assert.match((await learn()).text, /\nYour own redaction patterns .*redact\.lua/)
})

test('no pass is due in a project that an earlier plugin left up to date', async t => {
  for (const version of ['v0.1.0', 'v0.5.0']) {
    const box = createSandbox(t)
    copyCompat(box, version)
    const before = box.snapshot()
    const { idle } = await startLearner(t, { box, settings: { autolearnTurns: 1 } })
    assert.match((await idle([said('Hello.')])).reason, /have not changed/)
    assert.deepEqual(box.snapshot(), before)
  }
})
