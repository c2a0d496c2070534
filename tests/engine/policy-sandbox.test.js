// What no script can do. Each is asked of a serving engine, as a session would.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { createSandbox, place, until } from '../support/index.js'
import { declining, startAsking, userScript } from '../support/policies.js'
import { hasEnded, workersOf } from '../support/workers.js'

const deciding = body => `return function(facts, next)\n  ${body}\nend\n`
const OVERRAN = 'ran for more than 250 ms and was stopped'
const TOO_BIG = 'used more than 64 MiB and was stopped'
const WITHHELD = 'a policy has no files, processes, modules or clock'
const FOUR_MIB = '("x"):rep(1 << 10):rep(4 << 10)' // far quicker than a byte at a time

/**
 * The promise, the script, and what follows the file's name in the report. Where a script is not
 * about time it does a few milliseconds of work, or a slow machine would stop it for that instead.
 */
const BAD_SCRIPTS = [
  ['an endless loop is stopped', deciding('while true do end'), `:2: ${OVERRAN}`],
  ['a loop at load time is stopped', '\nwhile true do end', `:2: ${OVERRAN}`],
  [
    'a loop hidden in pcall is stopped',
    deciding('while true do pcall(function() while true do end end) end'),
    `:2: ${OVERRAN}`,
  ],
  [
    'a loop in an xpcall handler is stopped',
    deciding('xpcall(error, function() while true do end end)'),
    `:2: ${OVERRAN}`,
  ],
  [
    'a catastrophic pattern is stopped inside C',
    deciding('(("a"):rep(60)):find(("a*"):rep(30) .. "b")'),
    `:2: ${OVERRAN}`,
  ],
  [
    'a memory bomb is stopped',
    deciding('local s = "x" while true do pcall(function() s = s .. s end) end'),
    new RegExp(`:2: (${TOO_BIG}|${OVERRAN})$`),
  ],
  [
    'allocations add up, inside pcall too',
    deciding(`local held = ${FOUR_MIB} pcall(string.rep, "x", 62 << 20)`),
    `:2: ${TOO_BIG}`,
  ],
  [
    'a stack that grows past the limit is stopped while it is being moved',
    deciding(
      `local held = {} for i = 1, 14 do held[i] = ${FOUR_MIB} end\n` +
        `  local function f() local ${'a, '.repeat(100)}b return 1 + f() end f()`,
    ),
    new RegExp(`(:3: ${TOO_BIG}|${OVERRAN})$`),
  ],
  [
    'a concatenation past the limit is told at its own line',
    deciding(`local s = ${FOUR_MIB}\n  return { s${' .. s'.repeat(15)} }\n`),
    `:3: ${TOO_BIG}`,
  ],
  [
    'a concatenation far past the limit is stopped, and no other line is blamed',
    deciding(`local s = ${FOUR_MIB}\n  return { s${' .. s'.repeat(100)} }`),
    `: ${TOO_BIG}`,
  ],
  [
    'a catastrophic pattern is told at the line that runs it',
    deciding(
      'local words = ("a"):rep(60):gmatch(("a*"):rep(30) .. "b")\n' +
        '  local function first()\n  local word = words()\n  end\n  first()',
    ),
    `:4: ${OVERRAN}`,
  ],
  ['one huge allocation is stopped', deciding('return ("x"):rep(1 << 30)'), `:2: ${TOO_BIG}`],
  [
    'endless recursion is stopped',
    deciding('local function f() return 1 + f() end f()'),
    /:2: (stack overflow|used more|ran for)/,
  ],
  [
    'a binary chunk is refused',
    Buffer.from('\x1bLuaT\0\x19\x93\r\n', 'latin1'),
    /: .*binary chunk/,
  ],
  [
    'io is out of reach',
    deciding('io.open("touched", "w")'),
    new RegExp(`:2: .*'io'.*${WITHHELD}`),
  ],
  ['os is out of reach', deciding('os.execute("touch touched")'), /:2: .*'os'/],
  ['debug is out of reach', deciding('debug.sethook()'), /:2: .*'debug'/],
  ['require is out of reach', deciding('require("luv")'), /:2: .*'require'/],
  ['load is out of reach', deciding('load("return 1")'), /:2: .*'load'/],
  [
    'string methods cannot be replaced',
    deciding('getmetatable("").__index = {}'),
    /:2: attempt to index a nil value/,
  ],
  ['a finalizer is refused', deciding('setmetatable({}, { __gc = print })'), /:2: .*__gc/],
  [
    'a cyclic answer is refused',
    deciding('local a = { run = true, reason = "" } a.self = a return a'),
    /:2: the answer is unusable/,
  ],
  [
    'a huge answer is refused',
    deciding(`return { run = true, reason = ${FOUR_MIB} }`),
    /:2: the answer is unusable/,
  ],
  [
    'an answer of the wrong shape is refused',
    deciding('return { run = "yes", reason = "" }'),
    ':2: answer.run must be boolean, not "yes"',
  ],
  [
    'an answer that JSON cannot hold is refused',
    deciding('return { run = true, reason = "", more = { [true] = 1, 2 } }'),
    /:2: .*neither a list nor keyed by names/,
  ],
  ['an answer needs a reason', deciding('return { run = true }'), /:2: answer.reason is missing/],
  [
    'a misspelt field is named',
    deciding('return { run = true, reason = "", waitMs = 5 }'),
    /:2: .*did you mean wait_ms\?/,
  ],
  ['bad facts for next are refused', deciding('return next({ turns = "6" })'), /:2: .*facts.turns/],
  [
    'a fact left out for next is named, at the line of the script',
    deciding('return next({ elapsed_ms = 0 })'),
    ':2: next was given bad facts: facts.turns is missing; it must be integer',
  ],
  [
    'a script that calls next without taking it is told so',
    'return function(facts)\n  return next(facts)\nend',
    /:2: .*begin with function\(facts, next\)/,
  ],
  [
    'a wrong answer after many steps is not taken for an overrun',
    deciding('for _ = 1, 3e5 do\n  facts.turns = 1\n  end return { run = 1, reason = "" }'),
    ': answer.run must be boolean, not 1',
  ],
  ['full-width punctuation is named', deciding('return { 1，2 }'), /:2: .*outside ASCII/],
  [
    'a file in a legacy encoding is told how to be saved',
    Buffer.from(declining('\xC4\xE3\xBA\xC3'), 'latin1'),
    ':2: is not UTF-8; save it as UTF-8',
  ],
  ['an error that is no string is told', deciding('error({ code = 7 })'), /:2: .*code = 7/],
  ['a syntax error is told', '\n\nreturn function(', /:3: /],
  ['a file that returns no function is told', 'return 5', /: must return function/],
  ['a UTF-16 file is told how to be saved', Buffer.from('\uFEFFreturn', 'utf16le'), /as UTF-8/],
  ['an oversized file is not read', `--${'x'.repeat(300_000)}`, /larger than 262144 bytes/],
]

test('a bad script is reported once, and the layer below answers', async t => {
  const sandbox = createSandbox(t)
  const file = userScript(sandbox, 'consolidate')
  for (const [promise, source, expected] of BAD_SCRIPTS) {
    await t.test(promise, async () => {
      sandbox.write(file, source)
      const { engine, ask } = await startAsking(sandbox)
      for (const { layer, decision } of [await ask(), await ask()]) {
        assert.deepEqual([layer, decision.run], ['builtin', true])
      }
      const { stderr } = await engine.close()
      const reports = stderr.split('\n').filter(line => line.startsWith(`watchkeep: ${file}`))
      assert.equal(reports.length, 1, stderr)
      if (typeof expected === 'string') assert.equal(reports[0], `watchkeep: ${file}${expected}`)
      else assert.match(reports[0], expected)
      assert.equal(sandbox.exists('touched'), false)
    })
  }
})

test('a syntax error saved mid-session leaves the last good version running', async t => {
  const sandbox = createSandbox(t)
  const file = userScript(sandbox, 'consolidate')
  const { ask } = await startAsking(sandbox)
  const reasonAfter = async source => (sandbox.write(file, source), (await ask()).decision.reason)
  assert.equal(await reasonAfter(declining('one')), 'one')
  assert.equal(await reasonAfter(declining('two')), 'two')
  assert.equal(await reasonAfter(deciding('error("no")')), '6 messages since the last pass')
  assert.equal(await reasonAfter('return function(\n\n'), 'two')
  const { overrides } = (await sandbox.json(['status'])).policy
  assert.match(overrides[0].problem, /consolidate\.lua:3: /)
  assert.equal((await sandbox.run(['doctor'])).code, 1)
  assert.equal(await reasonAfter(declining('three')), 'three')
  assert.equal((await sandbox.run(['doctor'])).code, 0)
  sandbox.remove(file)
  assert.equal((await ask()).layer, 'builtin')
  assert.equal(await reasonAfter('return function('), '6 messages since the last pass')
})

test('a worker that is held up is passed over, and the script is not blamed for long', async t => {
  const sandbox = createSandbox(t)
  sandbox.write(userScript(sandbox, 'consolidate'), declining('mine'))
  const { engine, ask } = await startAsking(sandbox)
  await ask()
  process.kill(workersOf(engine)[0], 'SIGSTOP')
  const { layer, faults } = await ask()
  assert.equal(layer, 'builtin')
  assert.match(faults[0], /did not answer in time/)
  assert.equal((await ask()).layer, 'user')
  assert.equal((await sandbox.run(['doctor'])).code, 0)
})

test('a script that keeps overrunning is suspended until it is edited', async t => {
  const sandbox = createSandbox(t)
  const file = userScript(sandbox, 'consolidate')
  sandbox.write(file, deciding('while true do end'))
  const { ask, command } = await startAsking(sandbox)
  const faults = []
  for (let call = 0; call < 5; call++) faults.push((await ask()).faults.length)
  assert.deepEqual(faults, [1, 1, 1, 0, 0])
  assert.match((await command('/context')).text, /suspended until it is edited/)
  assert.match((await sandbox.run(['status'])).stdout, /suspended until it is edited/)
  sandbox.write(file, declining('mended'))
  assert.equal((await ask()).decision.reason, 'mended')
  assert.doesNotMatch((await command('/policy')).text, /suspended/)
})

test('nothing is left from one call to the next, or from one script to another', async t => {
  const sandbox = createSandbox(t)
  sandbox.write(
    userScript(sandbox, 'consolidate'),
    `local calls = 0
     ${deciding(`calls, seen = calls + 1, (seen or 0) + 1
       local intact = wk.count ~= nil and string.rep ~= nil
       wk.count, string.rep, facts.settings.consolidateTurns = nil, nil, 99
       return { run = intact and next().run, reason = calls .. " " .. seen }`)}`,
  )
  const { ask } = await startAsking(sandbox)
  for (const { decision } of [await ask(), await ask()]) {
    assert.deepEqual(decision, { run: true, reason: '1 1' })
  }
})

test('the worker starts only for an override, is replaced if killed, and ends with the engine', async t => {
  const sandbox = createSandbox(t)
  const { engine, ask } = await startAsking(sandbox)
  const workers = () => workersOf(engine)
  await ask()
  assert.deepEqual(workers(), [])
  sandbox.write(userScript(sandbox, 'consolidate'), declining('mine'))
  await ask()
  const [first] = workers()
  process.kill(first, 'SIGKILL')
  await until(() => hasEnded(first), 'its end')
  assert.partialDeepStrictEqual(await ask(), { layer: 'user', faults: [] })
  const [second] = workers()
  assert.notEqual(second, first)
  await engine.close()
  // Under Wine it is not the engine that collects it.
  if (place === 'wine') await until(() => hasEnded(second), 'its end')
  else assert.equal(fs.existsSync(`/proc/${second}`), false)
})
