// The engine goes on while a script runs, and nothing is lost or taken out of turn for that.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { childrenOf, createSandbox, succeeded, until } from '../support/index.js'
import { declining, DUE, projectScript, startAsking, userScript } from '../support/policies.js'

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
  assert.ok(childrenOf(engine).length <= MAX_WORKERS)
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
  await until(() => childrenOf(engine).length > 0 || engine.process.stderr, 'the script to start')
  sandbox.remove('brief.txt')
  const [{ changes, receipt }] = await Promise.all([first, check()])
  assert.deepEqual(changes, [{ path: 'brief.txt', action: 'created' }])
  await engine.call('workspace/ack', { session, receipt })
  assert.deepEqual((await check()).changes, [{ path: 'brief.txt', action: 'deleted' }])
})
