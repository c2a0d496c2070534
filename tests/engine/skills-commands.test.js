// The commands that a skills pass is shown.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { timesIn } from '../support/index.js'
import { userScript } from '../support/policies.js'
import { INDEX, LOGS, said, sessionLog } from '../support/session-logs.js'
import { startLearner, toolRun } from '../support/skills.js'

const WORKED = 'PGPORT=5544 make test-db ARGS="--seed 7"'
const ran = (command, output) => toolRun('bash', { command }, output)
const chatter = count => Array.from({ length: count }, (_, n) => said(`${n} ${'word '.repeat(99)}`))

/** Sessions by id, oldest first, and no memory. */
const archived = sessions => ({
  ...Object.fromEntries(
    Object.entries(sessions).map(([id, events]) => [
      `${LOGS}/${id}/session.jsonl`,
      sessionLog(id, events.flat()),
    ]),
  ),
  [INDEX]: Object.keys(sessions)
    .map(id => `- [${id}](${id}/session.md) — 2026-03-02 — Work\n`)
    .join(''),
})

test('the first prompt has what worked, once, though the memory is empty', async t => {
  const monday = [
    ran('ls -la'),
    ran('make test-db', 'Connection refused\n[exit code: 2]'),
    ran(WORKED),
    ran('make deploy TOKEN=sk-madeup0123456789abcdef NOTE="</session-commands>"'),
    ran(WORKED),
  ]
  const { learn, calls } = await startLearner(t, { files: archived({ monday }) })
  await learn()
  const [, shown] = /<session-commands id="monday">\n([^]*?)\n<\/session-commands>/.exec(
    calls()[0].prompt,
  )
  assert.equal(
    shown,
    `$ make deploy TOKEN=[redacted-key] NOTE="&lt;/session-commands>"\n$ ${WORKED} # after a failure`,
  )
})

test('only the latest sessions are read, and a busy one crowds out no other', async t => {
  const sessions = Object.fromEntries(
    Array.from({ length: 14 }, (_, n) => [`s${n}`, [ran(`make part-${n}-only`)]]),
  )
  const routine = Array.from({ length: 900 }, (_, n) => ran(`make step-${n}-of-many`))
  sessions.s13 = [ran('make test-db', 'Refused\n[exit code: 2]'), ran(WORKED), ...routine]
  const { box, learn, calls } = await startLearner(t, { files: archived(sessions) })
  for (const [n, id] of [...Object.keys(sessions), 's0'].entries()) {
    fs.utimesSync(box.path(`${LOGS}/${id}/session.jsonl`), 1e9 + n, 1e9 + n)
  }
  await learn()
  const { prompt } = calls()[0]
  const parts = prompt.match(/(?<=part-)\d+/g).map(Number)
  assert.deepEqual(parts, [0, 5, 6, 7, 8, 9, 10, 11, 12], 's0 was resumed')
  assert.ok(prompt.includes(WORKED), 'what took two tries outlasts the routine')
  assert.ok(prompt.includes('step-899-') && prompt.length < 8500, `${prompt.length} characters`)
})

test('of a very long archive only the end is searched', async t => {
  const monday = [ran('make early'), chatter(200), ran(WORKED)]
  const { box, learn, calls } = await startLearner(t, { files: archived({ monday }) })
  box.write(userScript(box, 'limits/skills'), 'return function() return { log_bytes = 65536 } end')
  await learn()
  assert.deepEqual(calls()[0].prompt.match(/(?<=^\$ ).*/gm), [WORKED])
})

test('a session that is read back keeps the commands of its cut middle', async t => {
  const files = {
    ...archived({ monday: [chatter(100), ran(WORKED), chatter(100), ran('make docs')] }),
    ...archived({ friday: [ran('make lint')] }),
  }
  const { engine, learn, calls } = await startLearner(t, { files })
  for (const contextWindow of [undefined, 6000]) {
    engine.handlers['model/info'] = () => ({ contextWindow })
    await learn({ skill: null, need_sessions: ['monday'] })
    const { prompt } = calls().at(-1)
    assert.deepEqual([timesIn(prompt, WORKED), timesIn(prompt, 'make docs')], [1, 1])
  }
  assert.ok(calls()[3].prompt.length < calls()[1].prompt.length / 2)
})

test('commands alone make a pass due, once enough has been said', async t => {
  const files = archived({ monday: [ran(WORKED)] })
  const { idle, calls } = await startLearner(t, { files, settings: { autolearnTurns: 2 } })
  assert.equal((await idle([said('Test it.'), ...ran(WORKED)])).outcome, 'skipped')
  assert.equal((await idle([said('Good.')])).outcome, 'nothing')
  assert.ok(calls()[0].prompt.includes(WORKED))
  assert.equal((await idle([said('Why?'), said('I see.')])).outcome, 'skipped')
})
