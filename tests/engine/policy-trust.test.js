import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { createSandbox, succeeded } from '../support/index.js'
import { declining, DUE, projectScript, startAsking, userScript } from '../support/policies.js'
import { openTerminal } from '../../rig/terminal.js'

const SCRIPT = projectScript('consolidate')
const approve = async sandbox => succeeded(await sandbox.run(['policy', 'trust', '--yes'])).stdout
const cloned = t => createSandbox(t, { files: { [SCRIPT]: declining('first') } })

test('layers are asked in order, and each may pass or amend', async t => {
  const amending = label => `return function(facts, next)
    if facts.turns == 0 then return end
    local answer = next(wk.merge(facts, { turns = facts.turns + 1 }))
    return wk.merge(answer, { reason = "${label}, " .. answer.reason })
  end`
  const sandbox = createSandbox(t, { files: { [SCRIPT]: amending('project') } })
  sandbox.write(userScript(sandbox, 'consolidate'), amending('user'))
  await approve(sandbox)
  const { ask } = await startAsking(sandbox)
  assert.partialDeepStrictEqual(await ask(), {
    layer: 'project',
    file: sandbox.path(SCRIPT),
    decision: { reason: 'project, user, 8 messages since the last pass' },
  })
  assert.equal((await ask('consolidate', { ...DUE, turns: 0 })).layer, 'builtin')
  sandbox.write(SCRIPT, 'return function() while true do end end')
  await approve(sandbox)
  assert.equal((await ask()).decision.reason, 'user, 7 messages since the last pass')
})

test("a project's script runs only as it was approved", async t => {
  const sandbox = cloned(t)
  const { ask, command } = await startAsking(sandbox)
  const reason = async () => (await ask()).decision.reason
  assert.equal((await ask()).layer, 'builtin')
  for (const line of ['/policy', '/context']) {
    assert.match((await command(line)).text, /Approval is waiting/)
  }
  assert.deepEqual((await sandbox.json(['status'])).policy.awaiting, ['consolidate'])

  const before = sandbox.snapshot()
  assert.match(await approve(sandbox), /\(new\)\n@@.*\n\+return function/)
  assert.deepEqual(sandbox.snapshot(), before)
  assert.equal(await reason(), 'first')
  assert.doesNotMatch((await command('/context')).text, /Approval is waiting/)

  sandbox.write(SCRIPT, declining('second'))
  assert.equal(await reason(), 'first')
  assert.match(await approve(sandbox), /\(edited\)\n[^]*\n-.*"first".*\n\+.*"second"/)
  assert.equal(await reason(), 'second')

  sandbox.remove(SCRIPT)
  assert.equal(await reason(), 'second')
  assert.match(await approve(sandbox), /\(removed\)/)
  assert.equal((await ask()).layer, 'builtin')
})

test('approval belongs to one project, and can be revoked', async t => {
  const sandbox = cloned(t)
  await approve(sandbox)
  sandbox.write(`../other/${SCRIPT}`, declining('first'))
  const layer = async cwd =>
    (await sandbox.json(['policy', 'eval', 'consolidate', '--sample'], { cwd })).layer
  assert.deepEqual([await layer('.'), await layer('../other')], ['project', 'builtin'])
  assert.deepEqual((await sandbox.json(['policy', 'trust', '--revoke'])).revoked, ['consolidate'])
  assert.equal(await layer('.'), 'builtin')
})

test('other line ends and a byte-order mark need no new approval', async t => {
  const sandbox = cloned(t)
  await approve(sandbox)
  sandbox.write(SCRIPT, `\uFEFF${declining('first').replaceAll('\n', '\r\n')}`)
  assert.equal(await approve(sandbox), 'Nothing awaits approval.\n')
  assert.equal((await sandbox.json(['policy', 'check'])).ok, true)
})

test('nothing is approved without a yes', async t => {
  const sandbox = cloned(t)
  const piped = await sandbox.run(['policy', 'trust'], { input: 'y\n' })
  assert.equal(piped.code, 1)
  assert.match(piped.stdout, /"first"[^]*Add --yes/)
  assert.partialDeepStrictEqual(await sandbox.json(['policy', 'trust']), {
    approved: [],
    changes: [{ name: 'consolidate', change: 'new' }],
  })
  const terminal = await openTerminal(sandbox, ['policy', 'trust'])
  await terminal.shows(/\[y\/N\]$/)
  await terminal.press('Enter')
  await terminal.shows(/Nothing was approved\.\nexit 1$/)
  assert.deepEqual((await sandbox.json(['policy', 'list'])).awaiting, ['consolidate'])
})

test('what is approved is what was shown', async t => {
  const sandbox = cloned(t)
  const { ask, command } = await startAsking(sandbox)
  const terminal = await openTerminal(sandbox, ['policy', 'trust'])
  await terminal.shows(/"first"[^]*\[y\/N\]$/)
  sandbox.write(SCRIPT, declining('second'))
  await terminal.press('y', 'Enter')
  await terminal.shows(/exit 0$/)
  assert.equal((await ask()).decision.reason, 'first')

  assert.match((await command('/policy')).text, /\+.*"second"/)
  sandbox.write(SCRIPT, declining('third'))
  const refused = await command('/policy trust')
  assert.equal(refused.kind, 'error')
  assert.match(refused.text, /changed since \/policy showed them[^]*\+.*"third"/)
  assert.equal((await ask()).decision.reason, 'first')
  assert.equal((await command('/policy trust')).kind, 'success')
  assert.equal((await ask()).decision.reason, 'third')
  for (const line of ['/policy trusty', '/policy trust me']) {
    assert.match((await command(line)).text, /^Usage/)
  }
})

test('/policy trust first shows what this session has not seen', async t => {
  const sandbox = cloned(t)
  const { engine, ask, command } = await startAsking(sandbox)
  await engine.call('session/open', { session: 'other', cwd: sandbox.project })
  await engine.call('command/run', { session: 'other', name: 'policy' })
  const unseen = await command('/policy trust')
  assert.equal(unseen.kind, 'error')
  assert.match(unseen.text, /^Nothing was approved: read the scripts[^]*\+.*"first"/)
  assert.equal((await ask()).layer, 'builtin')
  assert.match((await command('/policy trust')).text, /^Approved.*: consolidate\.\n/)
  assert.equal((await ask()).decision.reason, 'first')
})

test('any change to what was shown has it shown again', async t => {
  const changes = {
    'another script': sandbox => sandbox.write(projectScript('language'), 'return function() end'),
    'a removal': sandbox => sandbox.remove(SCRIPT),
    'a withdrawn approval': sandbox => sandbox.run(['policy', 'trust', '--revoke']),
  }
  for (const [name, change] of Object.entries(changes)) {
    const sandbox = cloned(t)
    await approve(sandbox)
    sandbox.write(SCRIPT, declining('second'))
    const { command } = await startAsking(sandbox)
    await command('/policy')
    await change(sandbox)
    assert.match((await command('/policy trust')).text, /^Nothing was approved.*changed/, name)
    assert.equal((await command('/policy trust')).kind, 'success', name)
  }
})

test('a script that does not load is refused, and the approved one stays', async t => {
  const sandbox = cloned(t)
  await approve(sandbox)
  const { command } = await startAsking(sandbox)
  const broken = [
    ['return function()\n  return { run = false\nend\n', /\(line 3\): '}' expected/],
    [Buffer.from(`\uFEFF${declining('wide')}`, 'utf16le'), /UTF-16/],
    ['', /must return function/],
    ['local limit = wk.minuts(5)\nreturn function() end', /\(line 1\): .*minuts/],
  ]
  for (const [source, cause] of broken) {
    sandbox.write(SCRIPT, source)
    const { code, stdout } = await sandbox.run(['policy', 'trust', '--yes', '--json'])
    assert.equal(code, 1)
    assert.deepEqual(JSON.parse(stdout).approved, [])
    assert.match(JSON.parse(stdout).changes[0].problem, cause)
    await command('/policy')
    const { kind, text } = await command('/policy trust')
    assert.equal(kind, 'error')
    assert.match(text, cause)
    assert.match(text, /approved earlier still runs/)
    const { decision } = await sandbox.json(['policy', 'eval', 'consolidate', '--sample'])
    assert.equal(decision.reason, 'first')
  }
})

test('a new script with a syntax error is refused, and sound ones beside it are not', async t => {
  const sandbox = cloned(t)
  sandbox.write(projectScript('settings'), 'return {')
  assert.deepEqual((await sandbox.json(['policy', 'trust', '--yes'])).approved, ['consolidate'])
  const terminal = await openTerminal(sandbox, ['policy', 'trust'])
  await terminal.shows(/cannot be approved[^]*Nothing was approved\.\nexit 1$/)
})

test('a withdrawal takes effect at once in every running engine', async t => {
  const sandbox = cloned(t)
  sandbox.write(projectScript('settings'), 'return { consolidateTurns = 7 }')
  const [here, elsewhere] = [await startAsking(sandbox), await startAsking(sandbox)]
  const withdrawals = [
    async () => (await here.command('/policy revoke')).text,
    async () => (await here.command('/policy trust --revoke')).text,
    async () => (await sandbox.run(['policy', 'trust', '--revoke'])).stdout,
  ]
  for (const withdraw of withdrawals) {
    await approve(sandbox)
    for (const { ask } of [here, elsewhere]) assert.equal((await ask()).layer, 'project')
    assert.match(await withdraw(), /^Off until approved again: consolidate, settings\./)
    for (const { ask } of [here, elsewhere]) {
      assert.partialDeepStrictEqual(await ask(), { layer: 'builtin', decision: { run: true } })
    }
  }
  assert.match((await here.command('/policy revoke')).text, /^None/)
})

test('no character can hide code from the difference', async t => {
  const source = '-- \0\x1b[8m\u202E note\rreturn function() end\nreturn'
  const sandbox = createSandbox(t, { files: { [SCRIPT]: source } })
  const shown = (await sandbox.run(['policy', 'trust'])).stdout
  assert.ok(
    shown.includes(String.raw`+-- \u0000\u001b[8m\u{202E} note\rreturn function() end`),
    shown,
  )
  assert.match(shown, /consolidate\.lua cannot be approved: it does not load \(line 3\): /)
})

test('a link out of the project is neither shown nor approved', async t => {
  const sandbox = cloned(t)
  sandbox.write('../private.lua', '-- not for this project')
  fs.symlinkSync(sandbox.path('../private.lua'), sandbox.path(projectScript('language')))
  const { code, stdout } = await sandbox.run(['policy', 'trust', '--yes'])
  assert.equal(code, 1)
  assert.match(stdout, /language\.lua cannot be approved[^]*on: consolidate\.\n$/)
  assert.doesNotMatch(stdout, /not for this project/)
})

test("settings.lua: a project's is over the user's, within its limits", async t => {
  const project = `return { maxNoticePaths = 5 * 4, maxDailyTokens = 900000, provider = "p",
    model = "m", allowOutsideLinks = true }`
  const sandbox = createSandbox(t, { files: { [projectScript('settings')]: project } })
  const own = userScript(sandbox, 'settings')
  sandbox.write(own, 'return { maxNoticePaths = 30, maxDiffLines = 7, maxDailyTokens = 500000 }')
  const now = async () => (await sandbox.json(['status'])).settings
  assert.equal((await now()).values.maxNoticePaths, 30)
  await approve(sandbox)
  const { values, problems } = await now()
  assert.partialDeepStrictEqual(values, {
    maxNoticePaths: 20,
    maxDiffLines: 7,
    maxDailyTokens: 500_000,
    provider: '',
    model: '',
    allowOutsideLinks: false,
  })
  const refused = problems.map(({ key }) => key)
  assert.deepEqual(refused, ['allowOutsideLinks', 'maxDailyTokens', 'model', 'provider'])
  sandbox.write(projectScript('settings'), 'return { maxDailyTokens = 1000 }')
  await approve(sandbox)
  assert.equal((await now()).values.maxDailyTokens, 1000)
})

test('settings.lua is sandboxed, applies at once and survives a broken edit', async t => {
  const sandbox = createSandbox(t)
  const { ask } = await startAsking(sandbox)
  const runsAfter = async source => {
    sandbox.write(userScript(sandbox, 'settings'), source)
    return (await ask()).decision.run
  }
  assert.equal(await runsAfter('return { consolidateTurns = 7 }'), false)
  for (const broken of ['return {', 'while true do end', 'return { model = os.getenv("HOME") }']) {
    assert.equal(await runsAfter(broken), false)
  }
  assert.equal(await runsAfter('return { consolidateTurns = 6 }'), true)
})
