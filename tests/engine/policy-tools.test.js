// The commands that a person writes a policy with.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { wine } from '../../rig/wine/programs.js'
import {
  binary,
  createSandbox,
  engineFile,
  place,
  repository,
  succeeded,
  withSlashes,
} from '../support/index.js'
import { declining, DUE, projectScript, userScript } from '../support/policies.js'

const namesIn = async sandbox =>
  (await sandbox.json(['policy', 'list'])).policies.map(({ name }) => name)

test('docs/policy-reference.md is what the contracts say', async t => {
  const { stdout } = succeeded(await createSandbox(t).run(['policy', 'reference']))
  assert.ok(
    fs.readFileSync(path.join(repository, 'docs/policy-reference.md'), 'utf8') === stdout,
    'run: build/watchkeep policy reference > docs/policy-reference.md',
  )
})

test('every shipped script is listed, and answers its samples in the right shape', async t => {
  const sandbox = createSandbox(t)
  const shipped = fs
    .readdirSync(path.join(repository, 'policies'), { recursive: true })
    .map(withSlashes)
    .filter(file => file.endsWith('.lua') && !file.startsWith('tests/'))
    .map(file => file.slice(0, -4))
  assert.deepEqual(await namesIn(sandbox), shipped.sort())
  const { scripts } = await sandbox.json(['policy', 'check'])
  assert.deepEqual(
    scripts.map(({ name, problems }) => [name, problems]),
    shipped.map(name => [name, []]),
  )
})

test('new starts any script with a passing test, and types for all', async t => {
  const sandbox = createSandbox(t)
  const names = await namesIn(sandbox)
  for (const name of names) {
    succeeded(await sandbox.run(['policy', 'new', name]))
    const copy = name === 'settings' ? [] : ['--copy']
    succeeded(await sandbox.run(['policy', 'new', name, '--user', ...copy]))
  }
  assert.equal(succeeded(await sandbox.run(['policy', 'check'])).stderr, '')
  assert.partialDeepStrictEqual(await sandbox.json(['policy', 'test']), {
    passed: 2 * names.length,
    failed: 0,
  })
  const types = sandbox.read('.agents/policies/watchkeep.d.lua')
  for (const name of names) {
    for (const [, type] of sandbox.read(projectScript(name)).matchAll(/@param facts (\w+)/g)) {
      assert.match(types, new RegExp(`^---@class ${type}\\b`, 'm'))
    }
  }
  assert.match(sandbox.read(userScript(sandbox, 'settings')), /-- provider = /)
  assert.doesNotMatch(sandbox.read(projectScript('settings')), /-- provider = /)
  const limits = sandbox.read(projectScript('limits/archive'))
  assert.match(limits, /only the fields that it changes:\n-- {3}index_entries /)
})

test('new overwrites nothing of yours, and names a slip', async t => {
  const files = {
    [projectScript('handoff')]: '-- mine',
    [projectScript('language_test')]: '-- mine',
  }
  const sandbox = createSandbox(t, { files })
  assert.equal((await sandbox.run(['policy', 'new', 'handoff'])).code, 1)
  succeeded(await sandbox.run(['policy', 'new', 'language.lua']))
  assert.partialDeepStrictEqual(sandbox.snapshot(), files)
  const slip = await sandbox.run(['policy', 'new', 'pending-question'])
  assert.equal(slip.code, 2)
  assert.match(slip.stderr, /did you mean pending_question\?/)
  assert.equal((await sandbox.run(['policy', 'new', '../escape'])).code, 2)
})

test('check finds each fault of the working copy, with its place', async t => {
  const sandbox = createSandbox(t, {
    files: {
      [projectScript('consolidate')]: declining('hides the one below'),
      [projectScript('handoff')]: 'return function(facts)\n  return facts.older_tokens.x\nend',
      [projectScript('settings')]: 'return { maxNoticePaths = 0, model = "m" }',
      [projectScript('redact')]: 'return { "(.-)%?$" }',
      [projectScript('Language')]: '',
    },
  })
  sandbox.write(userScript(sandbox, 'consolidate'), 'return function()\n  return {}\nend')
  const { code, stdout } = await sandbox.run(['policy', 'check'])
  assert.equal(code, 1)
  for (const expected of [
    /^ok - \.agents\/policies\/consolidate\.lua$/m,
    /^not ok - ~\/.*consolidate\.lua:2: answer\.run is missing/m,
    /^not ok - .*handoff\.lua:2: attempt to index/m,
    /^not ok - .*settings\.lua: maxNoticePaths must be/m,
    /^not ok - .*settings\.lua: model cannot be set by a project/m,
    /^not ok - .*redact\.lua: a pattern ran for more than/m,
    /^not ok - .*Language\.lua: .*did you mean language\.lua\?/m,
    /, 5 failed\n$/,
  ]) {
    assert.match(stdout, expected)
  }
  assert.equal((await sandbox.json(['policy', 'check', 'language'])).ok, true)
})

test("a user's script whose name is in another case never runs, on any system", async t => {
  const sandbox = createSandbox(t)
  sandbox.write(userScript(sandbox, 'Consolidate'), declining('mine'))
  assert.equal((await sandbox.json(['policy', 'eval', 'consolidate', '--sample'])).layer, 'builtin')
})

test('test reports each failure, and one that hangs takes no other with it', async t => {
  const sandbox = createSandbox(t, {
    files: {
      [projectScript('consolidate')]: declining('ours'),
      [projectScript('tests/consolidate_test')]: `test("hangs", function() while true do end end)
        test("differs", function()
          print("asked", 1)
          equal(decide("consolidate", sample("consolidate")), { run = true, reason = "ours" })
        end)
        test("passes", function() contains(decide("consolidate", {}).reason, "ours") end)
        test("has no files", function() io.open("touched", "w") end)`,
      [projectScript('empty_test')]: '',
    },
  })
  const { code, stdout } = await sandbox.run(['policy', 'test'])
  assert.equal(code, 1)
  assert.match(stdout, /not ok - .*hangs\n#.*_test\.lua:1: ran for/)
  assert.match(
    stdout,
    /:4: not equal at \.run\n#\s+expected: true\n#\s+actual: false\n#\s+asked\t1/,
  )
  assert.match(stdout, /empty_test\.lua.*\n#.*has no test/)
  assert.match(stdout, /\n1 passed, 4 failed\n$/)
  const only = await sandbox.json(['policy', 'test', '.agents/policies/tests', '--name', 'PASS'])
  assert.deepEqual([only.passed, only.failed], [1, 0])
  assert.equal((await createSandbox(t).run(['policy', 'test'])).code, 1)
})

test('eval refuses bad facts, and answers past a failed script', async t => {
  const sandbox = createSandbox(t)
  const evaluate = input => sandbox.run(['policy', 'eval', 'consolidate', '--json'], { input })
  for (const [input, why] of [
    ['', /--sample/],
    ['{turns: 1}', /not JSON/],
    ['[1]', /JSON object/],
    ['{"turns": "6", "elapsed_ms": 0}', /facts\.turns must be integer/],
    ['{"turns": 6, "elapsedMs": 0}', /did you mean elapsed_ms/],
    ['{"turns": 6, "elapsed_ms": 0, "settings": {"consolidateTurns": 0}}', /consolidateTurns must/],
  ]) {
    const { code, stdout } = await evaluate(input)
    assert.equal(code, 2)
    assert.match(JSON.parse(stdout).error, why)
  }
  sandbox.write(userScript(sandbox, 'consolidate'), '\nerror("no")')
  const { stdout, stderr } = succeeded(await evaluate(`\uFEFF${JSON.stringify(DUE)}\r\n`))
  assert.partialDeepStrictEqual(JSON.parse(stdout), { layer: 'builtin', decision: { run: true } })
  assert.match(stderr, /consolidate\.lua:2: no\n$/)
})

test('eval takes a short table for a decision with many facts, and names what it ignores', async t => {
  const sandbox = createSandbox(t)
  const evaluate = (name, input) => sandbox.run(['policy', 'eval', name, '--json'], { input })
  sandbox.write(userScript(sandbox, 'settings'), 'return { consolidateTurns = "6" }')
  const { stdout, stderr } = succeeded(await evaluate('skill_review', '{"evidence": ["monday"]}'))
  assert.equal(JSON.parse(stdout).decision.action, 'candidate')
  assert.match(stderr, /taken from the sample: body, description, name\n/)
  assert.match(stderr, /settings\.lua: consolidateTurns must be/)
  assert.match((await evaluate('skill_review', '{"evidance": []}')).stderr, /did you mean evidence/)
  assert.match((await evaluate('consolidate', '{"turns": 6}')).stderr, /elapsed_ms is missing/)
})

test('an override needs only the main keys of its answer', async t => {
  const sandbox = createSandbox(t)
  for (const [name, answer] of [
    ['notice', 'text = "Files changed."'],
    ['consolidate', 'run = false'],
    ['autolearn', 'run = false'],
    ['handoff', 'threshold = 128000 * 0.5, action = "go"'],
    ['handoff', 'action = "skip"'],
    ['language', 'language = "ja"'],
    ['pending_question', 'pending = true, action = "defer"'],
  ]) {
    const source = `return function() return { ${answer}, reason = "ours" } end`
    sandbox.write(userScript(sandbox, name), source)
    const { layer, faults } = await sandbox.json(['policy', 'eval', name, '--sample'])
    assert.deepEqual([name, layer, faults], [name, 'user', []])
  }
})

test('an installed copy of a shipped script can be edited, with the embedded one below', async t => {
  const sandbox = createSandbox(t)
  const [installed, script] = ['../bin/watchkeep', '../share/watchkeep/policies/consolidate.lua']
  const program = sandbox.path(installed + path.extname(engineFile))
  sandbox.write(program, fs.readFileSync(engineFile))
  fs.chmodSync(program, 0o755)
  const start = args =>
    place === 'wine' ? sandbox.exec(wine, [program, ...args]) : sandbox.exec(program, args)
  const reasonAfter = async source => {
    sandbox.write(script, source)
    const args = ['policy', 'eval', 'consolidate', '--sample', '--json']
    return JSON.parse((await start(args)).stdout).decision.reason
  }
  assert.equal(await reasonAfter(declining('edited')), 'edited')
  assert.equal(await reasonAfter('return ('), '6 messages since the last pass')
})

test('the tutorial in docs/policies.md prints what it shows', async t => {
  const sandbox = createSandbox(t)
  const page = fs.readFileSync(path.join(repository, 'docs/policies.md'), 'utf8')
  const env = { PATH: `${path.dirname(binary)}${path.delimiter}${process.env.PATH}` }
  const undated = text => text.replace(/^\S+ \S+Z /gm, '')
  const steps = [...page.matchAll(/(?:Save this as `(.+)`:\n\n)?```(\w+)\n([^]*?)```/g)]
  for (const [, file, language, block] of steps) {
    if (language === 'lua') {
      sandbox.write(file.replace('~', sandbox.home), block)
      continue
    }
    const prompted = /^(?:\$|wk>) (.*\n)/gm
    const input = [...block.matchAll(prompted)].map(match => match[1]).join('')
    const { stdout } = await sandbox.exec(
      'sh',
      ['-c', language === 'text' ? 'watchkeep repl' : input],
      {
        input,
        env,
      },
    )
    assert.equal(undated(stdout), undated(block.replace(prompted, '')))
  }
  assert.ok(steps.length >= 9)
})

test('a check does not print a secret that a broken list or setting quotes', async t => {
  const broken = `return { "first" "sk-${'a1B2'.repeat(8)}" }`
  const files = { [projectScript('redact')]: broken, [projectScript('settings')]: broken }
  const { stdout } = await createSandbox(t, { files }).run(['policy', 'check'])
  assert.match(stdout, /redact\.lua:1: .*\[redacted-key\]/)
  assert.match(stdout, /settings\.lua:1: .*\[redacted-key\]/)
})
