// The engine goes on while a script runs, and nothing is lost or taken out of turn for that.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createSandbox, place, succeeded, until } from '../support/index.js'
import { startAgent } from '../support/notices.js'
import { declining, DUE, projectScript, startAsking, userScript } from '../support/policies.js'
import { workersOf } from '../support/workers.js'

const SPINNING = 'return function()\n  while true do end\nend\n'
const SLOW_PATTERN = `return { "${'a*'.repeat(30)}b" }`
const PROMPT = { settings: { debounceMs: 0 } }
const MAX_WORKERS = 4

/** The names of the calls, in the order of their answers. */
async function orderOf(calls) {
  const order = []
  await Promise.all(Object.entries(calls).map(([name, call]) => call.then(() => order.push(name))))
  return order
}

async function approve(sandbox, cwd, name, source) {
  sandbox.write(`${cwd}/${projectScript(name)}`, source)
  succeeded(await sandbox.run(['policy', 'trust', '--yes', '--project', cwd]))
}

test("a runaway script holds up neither a ping nor another project's scripted check", async t => {
  const sandbox = createSandbox(t)
  const other = `${sandbox.root}/other`
  await approve(sandbox, sandbox.project, 'consolidate', SPINNING)
  await approve(
    sandbox,
    other,
    'notice',
    'return function() return { text = "mine", reason = "" } end',
  )
  const { engine, ask } = await startAsking(sandbox, PROMPT)
  await engine.call('session/open', { session: 'other', cwd: other })
  sandbox.write(`${other}/new.txt`)

  const calls = {
    decision: ask(),
    ping: engine.call('ping'),
    check: engine.call('workspace/check', { session: 'other' }),
  }
  assert.deepEqual(await orderOf(calls), ['ping', 'check', 'decision'])
  assert.equal((await calls.check).notice, 'mine')
  assert.match((await calls.decision).faults[0], /:2: ran for more than 250 ms/)
})

test('decisions queued behind a runaway script see its suspension', async t => {
  const sandbox = createSandbox(t)
  sandbox.write(userScript(sandbox, 'consolidate'), SPINNING)
  const { ask } = await startAsking(sandbox)
  const outcomes = await Promise.all(Array.from({ length: 300 }, () => ask()))
  assert.deepEqual(
    outcomes.flatMap(({ faults }, index) => faults.map(() => index)),
    [0, 1, 2],
  )
})

test('the workers are bounded, and every project gets its turn', async t => {
  const sandbox = createSandbox(t)
  sandbox.write(userScript(sandbox, 'consolidate'), declining('mine'))
  const { engine } = await startAsking(sandbox)
  const folders = Array.from({ length: 3 * MAX_WORKERS }, (_, n) => `${sandbox.root}/p${n}`)
  for (const cwd of folders) {
    sandbox.write(`${cwd}/README`)
    await engine.call('session/open', { session: cwd, cwd, watch: false })
  }
  const outcomes = await Promise.all(
    folders.map(session =>
      engine.call('policy/eval', { session, name: 'consolidate', facts: DUE }),
    ),
  )
  for (const { decision } of outcomes) assert.equal(decision.reason, 'mine')
  assert.ok(workersOf(engine).length <= MAX_WORKERS)
})

test('a runaway redaction pattern does not hold up a ping, and the log is written before exit', async t => {
  const sandbox = createSandbox(t)
  sandbox.write(userScript(sandbox, 'redact'), SLOW_PATTERN)
  const { engine, ask } = await startAsking(sandbox)
  await ask('pending_question', { text: 'a'.repeat(60) })
  await engine.call('ping')
  assert.doesNotMatch(Object.keys(sandbox.snapshot(sandbox.stateDir)).join(), /pending_question/)
  await engine.close()
  const { decisions } = await sandbox.json(['policy', 'log', 'pending_question'])
  assert.match(decisions[0].withheld, /a pattern ran for more than 250 ms/)
})

test('messages are taken in order while a changed settings.lua is loaded', async t => {
  const sandbox = createSandbox(t)
  const { engine, session } = await startAsking(sandbox)
  sandbox.write(userScript(sandbox, 'settings'), 'while true do end')
  const order = await orderOf({
    first: engine.call('memory/version', { session }),
    second: engine.call('ping'),
  })
  assert.deepEqual(order, ['first', 'second'])
})

test('a file that goes while its notice is worded is told as deleted, despite a second check', async t => {
  const sandbox = createSandbox(t)
  sandbox.write(userScript(sandbox, 'notice'), SPINNING)
  const { engine, session } = await startAsking(sandbox, PROMPT)
  const check = () => engine.call('workspace/check', { session })
  sandbox.write('brief.txt')
  const first = check()
  await until(() => workersOf(engine).length > 0 || engine.process.stderr, 'the script to start')
  sandbox.remove('brief.txt')
  const [{ changes, receipt }] = await Promise.all([first, check()])
  assert.deepEqual(changes, [{ path: 'brief.txt', action: 'created' }])
  await engine.call('workspace/ack', { session, receipt })
  assert.deepEqual((await check()).changes, [{ path: 'brief.txt', action: 'deleted' }])
})

const PASSING_ON = 'return function(facts, next) return next(facts) end'
const READ_FILE = { path: 'a.txt', action: 'modified' }
const NEW_FILE = { path: 'new.txt', action: 'created' }

/** A session that has two changes to be told, and a script that each of its notices waits for. */
async function startOvertaken(t, script, source) {
  const scene = await startAgent(t, {
    files: { 'a.txt': 'one\n', 'inner/b.txt': '' },
    settings: { maxExtraSteps: 1 },
  })
  const { box, engine, a } = scene
  // A release starts its worker so fast that the engine might get the reply without waiting.
  box.write(userScript(box, script), `for _ = 1, 1e6 do end\n${source}`)
  await a.call('turn', { running: true })
  await a.read('a.txt')
  box.write({ 'a.txt': 'two\n', 'new.txt': '' })
  return {
    ...scene,
    /** Checks, and sends more in the same write, which the engine takes while the script runs. */
    async checkOvertakenBy(send, options) {
      engine.process.child.stdin.cork()
      const calls = [a.call('check', options), send()]
      engine.process.child.stdin.uncork()
      return (await Promise.all(calls))[0]
    },
    /** The next step is told just these changes, and the one after it none. */
    async assertToldOnce(changes) {
      const told = await a.step()
      assert.deepEqual(told.changes, changes)
      assert.deepEqual((await a.step()).changes, [])
      return told.notice
    },
  }
}

for (const [script, source] of [
  ['changes', PASSING_ON],
  ['limits/notice', PASSING_ON],
  ['redact', 'return { "basil" }'],
  ['notice', PASSING_ON],
]) {
  test(`while a check waits for ${script}.lua`, async t => {
    await t.test('an earlier notice is acknowledged', async t => {
      const { box, a, checkOvertakenBy, assertToldOnce } = await startOvertaken(t, script, source)
      const earlier = await a.call('check')
      box.write('a.txt', 'three\n')
      await checkOvertakenBy(() => a.call('ack', { receipt: earlier.receipt }))
      assert.match(await assertToldOnce([READ_FILE]), /-two\n.*\+three/)
    })

    await t.test('the file is read again', async t => {
      const { box, a, checkOvertakenBy, assertToldOnce } = await startOvertaken(t, script, source)
      const { changes, receipt } = await checkOvertakenBy(() => a.read('a.txt'))
      // Off inotify a check first waits for the watcher, so the read comes before the script.
      assert.deepEqual(
        changes,
        ['linux', 'qemu'].includes(place) ? [READ_FILE, NEW_FILE] : [NEW_FILE],
      )
      await a.write('a.txt', 'mine\n')
      await a.call('ack', { receipt })
      box.write('a.txt', 'three\n')
      assert.match(await assertToldOnce([READ_FILE]), /-mine\n.*\+three/)
    })

    await t.test('the turn ends, and the next keeps its extra step', async t => {
      const { a, checkOvertakenBy, assertToldOnce } = await startOvertaken(t, script, source)
      const nextTurn = () => Promise.all([false, true].map(running => a.call('turn', { running })))
      await checkOvertakenBy(nextTurn, { stopping: true })
      assert.deepEqual((await a.step({ stopping: true })).changes, [READ_FILE, NEW_FILE])
      await assertToldOnce([])
    })

    await t.test('the session moves', async t => {
      const scene = await startOvertaken(t, script, source)
      const { changes, receipt } = await scene.checkOvertakenBy(() =>
        scene.engine.call('session/move', { session: 'a', directory: scene.box.path('inner') }),
      )
      assert.deepEqual(changes, [{ ...READ_FILE, path: scene.box.path('a.txt') }])
      assert.deepEqual(await scene.a.call('ack', { receipt }), { acknowledged: true })
      await scene.assertToldOnce([])
    })

    await t.test('the session closes', async t => {
      const { engine, open, checkOvertakenBy, assertToldOnce } = await startOvertaken(
        t,
        script,
        source,
      )
      const { notice } = await checkOvertakenBy(() =>
        engine.call('session/close', { session: 'a' }),
      )
      assert.equal(notice, null)
      await open('a', { resume: true })
      await assertToldOnce([READ_FILE])
    })
  })
}
