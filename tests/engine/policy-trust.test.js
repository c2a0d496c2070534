import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { createSandbox, succeeded } from '../support/index.js'
import { declining, DUE, projectScript, startAsking, userScript } from '../support/policies.js'
import { openTerminal } from '../support/terminal.js'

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

test('no character can hide code from the difference', async t => {
  const source = '-- \0\x1b[8m\u202E note\rreturn function() end\nreturn'
  const shown = await approve(createSandbox(t, { files: { [SCRIPT]: source } }))
  assert.ok(
    shown.includes(String.raw`+-- \u0000\u001b[8m\u{202E} note\rreturn function() end`),
    shown,
  )
  assert.match(shown, /Warning: \.agents\/policies\/consolidate\.lua:3: /)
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
