import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { launch } from '../../rig/process.js'
import { binary, createSandbox, repository, succeeded, until } from '../support/index.js'
import { declining } from '../support/policies.js'
import { engineIn, fillDist, OWN_TARGET, TARGETS } from './support.js'

/** The package as it is installed, but with no engine yet. */
function unpack(t, place = 'node modules/监视') {
  const sandbox = createSandbox(t)
  const folder = path.join(sandbox.root, place)
  for (const name of ['package.json', 'cordis.patch.yml', 'bin', 'bridge', 'policies']) {
    fs.cpSync(path.join(repository, name), path.join(folder, name), { recursive: true })
  }
  return { sandbox, folder, launcher: path.join(folder, 'bin/watchkeep') }
}

/** A shell script in the place of an engine. */
function script(sandbox, file, body) {
  sandbox.write(file, `#!/bin/sh\n${body}\n`)
  fs.chmodSync(file, 0o755)
}

/** The variable that has Node run `code` first. */
const preloading = code => ({
  NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(code).replaceAll("'", '%27')}`,
})

/** Has Node report another system. */
const posingAs = (platform, arch, processor = 'Some processor') =>
  preloading(`import os from 'node:os'
    os.cpus = () => [{ model: '${processor}' }]
    Object.defineProperty(process, 'platform', { value: '${platform}' })
    Object.defineProperty(process, 'arch', { value: '${arch}' })`)

test('each system gets the best engine that it can run', async t => {
  const { sandbox, folder, launcher } = unpack(t)
  for (const name of TARGETS) script(sandbox, path.join(folder, engineIn(name)), `echo ${name}`)
  const chosenBy = async (...system) =>
    succeeded(await sandbox.exec(launcher, [], { env: posingAs(...system) })).stdout.trim()

  for (const target of TARGETS) assert.equal(await chosenBy(...target.split('-')), target)
  assert.equal(await chosenBy('win32', 'arm64'), 'win32-x64')
  assert.equal(await chosenBy('darwin', 'x64', 'VirtualApple @ 2.50GHz'), 'darwin-arm64')
  sandbox.remove(path.join(folder, 'dist/darwin-arm64'))
  assert.equal(await chosenBy('darwin', 'arm64'), 'darwin-x64')
  script(sandbox, path.join(folder, 'build/watchkeep'), 'echo built here')
  assert.equal(await chosenBy('linux', 'x64'), 'built here')
})

test("inside an Electron app's archive, the engine is taken from beside it", async t => {
  const { sandbox, launcher } = unpack(t, 'app.asar/node_modules/dsh-watchkeep')
  fillDist(sandbox, `${sandbox.root}/app.asar.unpacked/node_modules/dsh-watchkeep`, [OWN_TARGET])
  assert.match(succeeded(await sandbox.exec(launcher, ['--version'])).stdout, /\d+\.\d+\.\d+/)
})

test('a system with no engine is told what to do, even with the launcher on PATH', async t => {
  const { sandbox, folder, launcher } = unpack(t)
  fillDist(sandbox, folder, ['linux-x64'])
  const PATH = `${path.dirname(launcher)}:${process.env.PATH}`
  for (const [platform, arch, advice] of [
    ['linux', 'riscv64', /none for linux-riscv64\)\. Build it with scripts\/build/],
    ['win32', 'x64', /none for win32-x64\)\. Install a release's tarball/],
    ['freebsd', 'x64', /none for freebsd-x64\)\. Watchkeep runs on Linux, macOS and Windows/],
  ]) {
    const env = { PATH, ...posingAs(platform, arch) }
    const { code, stdout, stderr } = await sandbox.exec(launcher, ['--version'], { env })
    assert.deepEqual([code, stdout], [127, ''])
    assert.match(stderr, advice)
  }
})

test('WATCHKEEP_BIN names the engine, or the launcher where the engine used to be', async t => {
  const { sandbox, folder, launcher } = unpack(t)
  script(sandbox, path.join(folder, engineIn(OWN_TARGET)), 'echo packaged')
  const run = named => sandbox.exec(launcher, ['--version'], { env: { WATCHKEEP_BIN: named } })
  assert.match((await run(binary)).stdout, /\d+\.\d+\.\d+/)
  assert.equal((await run(launcher)).stdout, 'packaged\n')
  assert.match((await run('/nowhere')).stderr, /not found \(WATCHKEEP_BIN names \/nowhere\)/)
  const { code, stderr } = await run(path.join(folder, 'package.json'))
  assert.equal(code, 126)
  assert.match(stderr, /package\.json is not executable/)
})

test("an engine that has lost its mode runs, and finds the package's policies", async t => {
  const { sandbox, folder, launcher } = unpack(t)
  fillDist(sandbox, folder, [OWN_TARGET])
  sandbox.write(path.join(folder, 'policies/consolidate.lua'), declining('edited'))
  const args = ['policy', 'eval', 'consolidate', '--sample', '--json']
  const { stdout } = succeeded(await sandbox.exec(launcher, args))
  assert.equal(JSON.parse(stdout).decision.reason, 'edited')
})

const WAYS = {
  'in its place': {},
  'as its child': preloading('delete process.execve'),
}

for (const [way, env] of Object.entries(WAYS)) {
  const withEngine = (t, body) => {
    const unpacked = unpack(t)
    script(unpacked.sandbox, path.join(unpacked.folder, engineIn(OWN_TARGET)), body)
    return unpacked
  }

  test(`an engine ${way} gets the arguments and input, and gives its output and code`, async t => {
    const { sandbox, launcher } = withEngine(t, 'printf "[%s]" "$@"; cat >&2; exit 3')
    const args = ['--help', 'two words', '', '"$记忆"']
    const outcome = await sandbox.exec(launcher, args, { env, input: 'typed\n' })
    const stdout = '[--help][two words][]["$记忆"]'
    assert.deepEqual(outcome, { code: 3, signal: null, stdout, stderr: 'typed\n' })
  })

  test(`an engine ${way} that is ended by a signal is seen to be`, async t => {
    for (const name of ['TERM', 'INT', 'PIPE', 'KILL']) {
      const { sandbox, launcher } = withEngine(t, `kill -${name} $$`)
      assert.equal((await sandbox.exec(launcher, [], { env })).signal, `SIG${name}`)
    }
  })

  test(`an engine ${way} hears Ctrl-C once and lives on, then hears SIGTERM`, async t => {
    const engine = `exec node -e "
      process.on('SIGINT', () => console.log('interrupted'))
      process.on('SIGTERM', () => process.exit(7))
      process.stdin.resume()
      console.log('ready')"`
    const { sandbox, launcher } = withEngine(t, engine)
    // In a group of its own, all of which a terminal signals.
    const running = launch(sandbox, 'setsid', [launcher], { env: { ...sandbox.env, ...env } })
    await until(() => running.stdout.includes('ready'))
    process.kill(-running.pid, 'SIGINT')
    await until(() => running.stdout.includes('interrupted'))
    const { code, stdout } = await running.stop()
    assert.deepEqual([code, stdout], [7, 'ready\ninterrupted\n'])
  })
}
