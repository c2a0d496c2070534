// Which processes stop a repair. An idle script stands in for DSH, in the places that installers
// put it; tests/host/repair.test.js has the real one.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { binary, createSandbox, until } from '../support/index.js'
import { launch } from '../../rig/process.js'
import { mended, repairCounts, spoiltLog, store, textOf } from '../support/spoilt-logs.js'

const IDLE = 'console.log("up"); process.stdin.resume()'
const INSTALLED = 'node_modules/@deepseek-ai/dsh/lib/bin.js'

function setUp(t) {
  const box = createSandbox(t, {
    files: {
      [INSTALLED]: IDLE,
      'node_modules/@deepseek-ai/dsh/package.json': '{"name":"@deepseek-ai/dsh"}',
      'checkout/apps/cli/lib/bin.js': IDLE,
      'checkout/apps/cli/package.json': '{"name":"@deepseek-ai/dsh"}',
      'other/lib/bin.js': IDLE,
      'other/package.json': '{"name":"other"}',
      'hook.cjs': '',
      '../other-home/.dsh/sessions/.keep': '',
    },
  })
  for (const name of ['dsh', 'harness']) fs.symlinkSync(box.path(INSTALLED), box.path(name))
  return { box, file: store(box, 's') }
}

async function start(box, args, { env, program = process.execPath } = {}) {
  const running = launch(box, program, args, { cwd: box.project, env: { ...box.env, ...env } })
  await until(() => running.stdout, `${args.join(' ')} to start`)
  return running
}

async function isRefused(box, running) {
  const { error = '' } = await box.json(['repair'])
  await running.stop()
  return error.includes(`DSH is running (process ${running.pid})`)
}

test('a running DSH stops the repair until it has ended', async t => {
  const { box, file } = setUp(t)
  const host = await start(box, [INSTALLED, 'web'])
  const { code, stdout, stderr } = await box.run(['repair', '--yes', '--json'])
  assert.equal(code, 1)
  assert.match(stderr, /DSH is running .* stop it/)
  assert.partialDeepStrictEqual(JSON.parse(stdout), { repaired: 0, unchanged: 0, failed: 0 })
  assert.equal(textOf(file), spoiltLog('s'))
  await host.stop('SIGKILL')
  assert.deepEqual(await repairCounts(box), [1, 0, 0])
})

test('DSH is known by its command line, however it was installed', async t => {
  const { box } = setUp(t)
  for (const args of [
    [box.path('dsh'), 'web'],
    ['harness', '--profile', 'headless', 'a task'],
    ['checkout/apps/cli/lib/bin.js', 'web'],
    ['--no-warnings', '--require', './hook.cjs', '--max-old-space-size=512', INSTALLED],
  ]) {
    assert.ok(await isRefused(box, await start(box, args)), args.join(' '))
  }
  const upgraded = await start(box, [box.path(INSTALLED), 'web'])
  box.remove('node_modules')
  assert.ok(await isRefused(box, upgraded))
})

test('its home is worked out as DSH does', async t => {
  const { box } = setUp(t)
  const [ours, other] = [path.join(box.home, '.dsh'), path.join(box.root, 'other-home')]
  fs.symlinkSync(ours, box.path('linked-home'))
  fs.symlinkSync(path.join(other, '.dsh'), path.join(box.home, 'away'))
  fs.mkdirSync(box.path('sharing'))
  fs.symlinkSync(path.join(ours, 'sessions'), box.path('sharing/sessions'))
  for (const [env, expected] of [
    [{ DSH_HOME: ' ' }, true],
    [{ DSH_HOME: '~/.dsh/' }, true],
    [{ HOME: ours, DSH_HOME: '~' }, true],
    [{ HOME: other, DSH_HOME: ours }, true],
    [{ HOME: other, DSH_HOME: '../home/./.dsh' }, true],
    [{ HOME: other, DSH_HOME: 'linked-home' }, true],
    [{ HOME: other, DSH_HOME: 'sharing' }, true],
    [{ DSH_HOME: '~/away/../.dsh' }, true],
    [{ HOME: other }, false],
    [{ DSH_HOME: path.join(other, '.dsh') }, false],
    [{ DSH_HOME: '.dsh' }, false],
    [{ DSH_HOME: `${ours}-two` }, false],
  ]) {
    const host = await start(box, [INSTALLED, 'web'], { env })
    assert.equal(await isRefused(box, host), expected, JSON.stringify(env))
  }
})

test('a process that only mentions DSH is no obstacle, and its variables are not read', async t => {
  const { box } = setUp(t)
  const bystanders = [
    await start(box, ['other/lib/bin.js', 'dsh', INSTALLED]),
    await start(box, ['-e', IDLE, 'dsh', 'web']),
    await start(box, ['-c', 'echo up; read line', INSTALLED, 'dsh'], { program: 'sh' }),
  ]
  const traced = ['-o', '../trace', '-e', 'trace=%file', binary, 'repair', '--yes']
  assert.match((await box.exec('strace', traced)).stdout, /1 repaired/)
  for (const { pid } of bystanders) {
    assert.ok(box.read('../trace').includes(`/proc/${pid}/cmdline`))
    assert.ok(!box.read('../trace').includes(`/proc/${pid}/environ`))
  }
})

test('a session whose lock a newer DSH holds fails alone', async t => {
  const { box, file } = setUp(t)
  const lock = path.join(path.dirname(file), 'session.lock')
  const free = store(box, 'free')
  box.write(path.join(path.dirname(free), 'session.lock'))
  const holder = await start(box, ['--no-fork', lock, process.execPath, '-e', IDLE], {
    program: 'flock',
  })
  const { repaired, results } = await box.json(['repair', '--yes'])
  assert.equal(repaired, 1)
  assert.match(results.find(result => result.path === file).message, /a DSH has it open/)
  assert.equal(textOf(file), spoiltLog('s'))

  const { ino } = fs.statSync(lock)
  await holder.stop()
  assert.deepEqual(await repairCounts(box), [1, 1, 0])
  assert.equal(textOf(file), spoiltLog('s', mended))
  assert.equal(fs.statSync(lock).ino, ino)
})
