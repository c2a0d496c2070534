import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { wineProgram } from '../../rig/wine/programs.js'
import { createSandbox, engineFile, place, succeeded, toEngine } from '../support/index.js'

const AREAS = ['files', 'locks', 'watcher', 'sandbox', 'git', 'search', 'socket']

function selfTestIn(sandbox, temporary) {
  if (place === 'wine') {
    const command = `"${toEngine(engineFile)}" doctor --self-test`
    return sandbox.exec(...wineProgram('with-temporary', toEngine(temporary), command))
  }
  return sandbox.run(['doctor', '--self-test'], { env: { TMPDIR: temporary, TMP: temporary } })
}

test('the self-test passes, and leaves nothing behind', async t => {
  const sandbox = createSandbox(t)
  const temporary = path.join(sandbox.root, '临时 files')
  fs.mkdirSync(temporary)
  const before = fs.readdirSync(sandbox.root, { recursive: true }).sort()
  const { stdout, stderr } = succeeded(await selfTestIn(sandbox, temporary))
  const version = succeeded(await sandbox.run(['--version'])).stdout.match(/[\d.]+/)[0]
  assert.ok(stdout.startsWith(`Watchkeep ${version} on `), stdout)
  assert.deepEqual(stdout.match(/(?<=^ {2})\w+(?= +ok: )/gm), AREAS)
  assert.match(stdout, /watcher .* by \w+, with no polling\n/)
  assert.match(stdout, /\n\nNo problems found on this system\.\n$/)
  assert.equal(stderr, '')
  assert.deepEqual(fs.readdirSync(sandbox.root, { recursive: true }).sort(), before)
})

test("the user's settings, scripts and git variables do not reach the self-test", async t => {
  const sandbox = createSandbox(t, { git: true })
  sandbox.write({
    [`${sandbox.home}/.config/git/ignore`]: '*.txt\n',
    [`${sandbox.configDir}/policies/redact.lua`]: 'return { "basil" }',
  })
  const env = { GIT_DIR: sandbox.path('.git'), GIT_WORK_TREE: sandbox.project }
  const report = await sandbox.json(['doctor', '--self-test'], { env })
  assert.deepEqual(report.findings, [])
  assert.equal(report.ok, true)
  assert.deepEqual(
    report.checks.map(({ area, ok }) => [area, ok]),
    AREAS.map(area => [area, true]),
  )
  assert.match(report.system.name, /^(linux|darwin|windows)$/)
  assert.match(report.system.release, /^\d/)
  assert.ok(report.system.architecture)
})

test('with no temporary folder the self-test fails, and says what to set', async t => {
  const sandbox = createSandbox(t, { files: { 'a file': '' } })
  const { code, stdout } = await selfTestIn(sandbox, sandbox.path('a file'))
  assert.equal(code, 1)
  assert.match(stdout, /^Problem: No folder can be made in .*a file: .*\n {2}Set TMP/m)
})

test('a trial works in no folder that is there already', async t => {
  const sandbox = createSandbox(t, { files: { 'mine/plants.txt': 'mine' } })
  assert.equal((await sandbox.run(['trial', 'watcher', '--in', 'mine'])).code, 1)
  assert.deepEqual(sandbox.snapshot(), { 'mine/plants.txt': 'mine' })
})
