// The decision log, its redaction, and replay.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { createSandbox, onWindows, succeeded, until } from '../support/index.js'
import { declining, DUE, projectScript, startAsking, userScript } from '../support/policies.js'

const KEY = `sk-${'a1B2'.repeat(8)}`

const evaluate = (sandbox, name, facts) =>
  sandbox.json(['policy', 'eval', name], { input: JSON.stringify(facts) })
const logged = async (sandbox, ...args) =>
  (await sandbox.json(['policy', 'log', ...args])).decisions
const stateOf = sandbox => Object.values(sandbox.snapshot(sandbox.stateDir)).join('\n')
const logFiles = sandbox =>
  Object.keys(sandbox.snapshot(sandbox.stateDir))
    .filter(name => name.includes('/decisions/'))
    .map(name => path.join(sandbox.stateDir, name))

test('each decision is logged outside the project, with its facts, reason and file', async t => {
  const sandbox = createSandbox(t)
  await evaluate(sandbox, 'language', { messages: ['你好，请添加罗勒'] })
  sandbox.write(userScript(sandbox, 'consolidate'), declining('not today'))
  await evaluate(sandbox, 'consolidate', { ...DUE, settings: { consolidateTurns: 3 } })
  assert.partialDeepStrictEqual(await logged(sandbox), [
    { name: 'language', layer: 'builtin', answer: { language: 'zh' } },
    {
      name: 'consolidate',
      layer: 'user',
      file: userScript(sandbox, 'consolidate'),
      facts: { ...DUE, settings: { consolidateTurns: 3 } },
      answer: { run: false },
      reason: 'not today',
    },
  ])
  assert.equal((await logged(sandbox, 'language')).length, 1)
  assert.equal((await logged(sandbox, '--limit', '1'))[0].name, 'consolidate')
  assert.match(
    succeeded(await sandbox.run(['policy', 'log'])).stdout,
    /罗勒[^]*reason {2}not today/,
  )
  assert.equal((await sandbox.run(['policy', 'log', '--limit', '0'])).code, 2)
  assert.deepEqual(sandbox.snapshot(), {})
  if (onWindows) return // its files have no modes
  for (const file of logFiles(sandbox)) assert.equal(fs.statSync(file).mode & 0o077, 0)
})

test('the log is bounded, and a busy decision pushes no other out', async t => {
  const sandbox = createSandbox(t)
  const { engine, ask } = await startAsking(sandbox)
  await ask()
  for (let index = 0; index < 60; index++) {
    await ask('language', { messages: [String(index), 'word '.repeat(10_000)] })
  }
  await ask('pending_question', { text: 'word '.repeat(100_000) })
  await engine.close()
  const bytes = logFiles(sandbox).reduce((sum, file) => sum + fs.statSync(file).size, 0)
  assert.ok(bytes < 1_200_000, `${bytes} bytes`)
  assert.equal((await logged(sandbox, 'language')).at(-1).facts.messages[0], '59')
  assert.equal((await logged(sandbox, 'consolidate')).length, 1)
  assert.partialDeepStrictEqual(await logged(sandbox, 'pending_question'), [
    { withheld: 'too large to keep', reason: 'the last message asks nothing' },
  ])
})

test('damaged lines of the log are passed over', async t => {
  const sandbox = createSandbox(t)
  await evaluate(sandbox, 'consolidate', DUE)
  const partial = '{"name":"consolidate","time":"2026","tick":1}'
  fs.appendFileSync(logFiles(sandbox)[0], `\n5\n${partial}\n{"name":"consol`)
  await evaluate(sandbox, 'consolidate', DUE)
  assert.equal((await logged(sandbox)).length, 2)
  assert.equal((await sandbox.json(['policy', 'replay'])).replayed, 2)
})

test("every layer's patterns redact the log together, and none weakens the built-in ones", async t => {
  const sandbox = createSandbox(t, {
    files: { [projectScript('redact')]: 'return { "ACME%-%d+", "k%-a1" }' },
  })
  sandbox.write(userScript(sandbox, 'redact'), 'return { "工号%d+" }')
  sandbox.write(
    userScript(sandbox, 'pending_question'),
    'return function(facts) error(facts.text) end',
  )
  succeeded(await sandbox.run(['policy', 'trust', '--yes']))
  const input = JSON.stringify({ text: `task-management ACME-4471 工号9981 ${KEY}` })
  const { stderr } = succeeded(await sandbox.run(['policy', 'eval', 'pending_question'], { input }))
  const [{ facts, faults }] = await logged(sandbox)
  assert.equal(facts.text, 'task-management [redacted] [redacted] [redacted-key]')
  assert.match(faults[0], /task-management \[redacted\]/)
  assert.doesNotMatch(stateOf(sandbox) + stderr, /ACME-4471|工号9981|a1B2/)
})

for (const name of ['settings', 'redact']) {
  test(`the fault of a ${name}.lua is redacted wherever it is shown or kept`, async t => {
    const sandbox = createSandbox(t)
    sandbox.write(userScript(sandbox, name), `error("no use for ${KEY}")`)
    const { engine, command } = await startAsking(sandbox)
    const { text } = await command('/context')
    const { stderr } = await engine.close()
    const { stdout } = await sandbox.run(['status'])
    for (const told of [text, stderr, stdout, stateOf(sandbox)]) {
      assert.match(told, /no use for \[redacted-key\]/)
      assert.doesNotMatch(told, /a1B2/)
    }
  })
}

test('a warning is redacted in a terminal, and in the job of a serving engine', async t => {
  const sandbox = createSandbox(t, { files: { [`${KEY}/.agents/memory/.gitignore/file`]: '' } })
  const cwd = sandbox.path(KEY)
  const { engine } = await startAsking(sandbox)
  await engine.call('session/open', { session: 'inner', cwd })
  await engine.call('command/run', { session: 'inner', name: 'memory', input: 'add Mint spreads.' })
  const outcomes = [
    await engine.close(),
    await sandbox.run(['memory', 'add', 'Dill bolts.'], { cwd }),
  ]
  for (const { stderr } of outcomes) {
    assert.match(stderr, /git may see private files: .*\[redacted-key\]/)
    assert.doesNotMatch(stderr, /a1B2/)
  }
})

test('redaction fails closed, and status says why', async t => {
  const cases = [
    ['awaits approval', 'return { "ACME%-%d+" }', /awaits approval/, false],
    ['is broken', 'return { acme() }', /redact\.lua:1: /, true],
    ['has a malformed pattern', 'return { "ACME[%d" }', /has a \[ without its \]/, true],
    ['has a regular expression', 'return { [[ACME%-\\d+]] }', /regular expression/, true],
    ['has a bare dash', 'return { "ACME-%x+" }', /write %- for a dash/, true],
    // On a starved machine the clock stops it before its processor time does.
    ['overruns', 'return { ("a*"):rep(30) .. "b" }', /more than 250 ms|not answer in time/, true],
  ]
  for (const [state, source, why, approved] of cases) {
    await t.test(`while redact.lua ${state}`, async t => {
      const sandbox = createSandbox(t, { files: { [projectScript('redact')]: source } })
      const approve = async () => succeeded(await sandbox.run(['policy', 'trust', '--yes']))
      if (approved) await approve()
      const { ask, command } = await startAsking(sandbox)
      const facts = { text: `ACME-4471 ${'a'.repeat(60)}` }
      const entry = async count => {
        await ask('pending_question', facts)
        return until(async () => (await logged(sandbox, 'pending_question'))[count - 1], 'an entry')
      }
      assert.match((await entry(1)).withheld, why)
      assert.match((await command('/context')).text, /passes wait, and notices carry no diffs/)
      assert.match((await sandbox.json(['status'])).policy.blocked, why)
      assert.equal((await sandbox.run(['doctor'])).code, 1)

      sandbox.write(projectScript('redact'), 'return { "ACME%-%d+" }')
      await approve()
      assert.match((await entry(2)).facts.text, /^\[redacted\] a/)
      assert.equal((await sandbox.json(['status'])).policy.blocked, undefined)
      assert.doesNotMatch(stateOf(sandbox), /ACME-4471/)
    })
  }
})

test('replay', async t => {
  const sandbox = createSandbox(t)
  for (const turns of [2, 6, 12]) await evaluate(sandbox, 'consolidate', { ...DUE, turns })
  await evaluate(sandbox, 'pending_question', { text: `Shall I use ${KEY}?` })
  await evaluate(sandbox, 'consolidate', { ...DUE, turns: 3, settings: { consolidateTurns: 3 } })
  const replay = (...args) => sandbox.json(['policy', 'replay', ...args])
  const changedTurns = async () => (await replay()).changes.map(({ facts }) => facts.turns)
  const script = body =>
    sandbox.write(projectScript('consolidate'), `return function(facts, next) ${body} end`)

  await t.test('finds no change in the scripts that decided', async () => {
    assert.partialDeepStrictEqual(await replay(), { replayed: 5, changed: 0, skipped: 0 })
  })

  await t.test('does not count a new reason', async () => {
    script('return wk.merge(next(facts), { reason = "reworded" })')
    assert.deepEqual(await changedTurns(), [])
  })

  await t.test('shows what an unapproved script would change, and logs nothing', async () => {
    script('if facts.turns > 10 then return { run = false, reason = "too many" } end')
    assert.partialDeepStrictEqual(await replay('consolidate'), {
      replayed: 4,
      changed: 1,
      changes: [{ layer: 'project', before: { run: true }, after: { run: false } }],
    })
    const { stdout } = succeeded(await sandbox.run(['policy', 'replay']))
    assert.match(
      stdout,
      /run: true -> false\n {2}reason: too many\n\n5 decisions replayed, 1 would/,
    )
    assert.equal((await logged(sandbox)).length, 5)
  })

  await t.test('takes in an unapproved settings.lua', async () => {
    script('')
    sandbox.write(projectScript('settings'), 'return { consolidateTurns = 10 }')
    assert.deepEqual(await changedTurns(), [6, 3])
  })

  await t.test('reports an overrunning script once, and fails', async () => {
    script('while true do end')
    const { code, stdout } = await sandbox.run(['policy', 'replay'])
    assert.equal(code, 1)
    assert.equal(stdout.match(/not ok - .*consolidate\.lua:1: ran for/g).length, 1)
  })
})
