// What the Windows engine does with other processes: its worker, git, and a running DSH.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { launch } from '../../rig/process.js'
import { wine, wineProgram } from '../../rig/wine/programs.js'
import { createSandbox, engineFile, succeeded, toEngine, until } from '../support/index.js'
import { MEMORY } from '../support/memory.js'
import { declining, startAsking, userScript } from '../support/policies.js'
import { store } from '../support/spoilt-logs.js'
import { hasEnded, workersOf } from '../support/workers.js'

test('a worker that is held up dies with an engine that is killed', async t => {
  const box = createSandbox(t)
  box.write(userScript(box, 'consolidate'), declining('mine'))
  const { engine, ask } = await startAsking(box)
  await ask()
  const [worker] = workersOf(engine)
  process.kill(worker, 'SIGSTOP')
  box.after(() => hasEnded(worker) || process.kill(worker, 'SIGKILL'))
  await engine.kill()
  await until(() => hasEnded(worker), 'the worker to end')
})

test('after an upgrade no worker of another version starts, and the user is told', async t => {
  const box = createSandbox(t)
  const program = box.path('../installed/watchkeep.exe')
  box.write(program, fs.readFileSync(engineFile))
  const where = { cwd: box.project, env: box.env }
  const { ask } = await startAsking({
    ...box,
    launch: args => launch(box, wine, [program, ...args], where),
  })
  box.write(userScript(box, 'consolidate'), declining('mine'))

  fs.renameSync(program, `${program}.old`)
  box.write(program, fs.readFileSync(wineProgram('git')[1][0]))
  const { layer, faults } = await ask()
  assert.equal(layer, 'builtin')
  assert.match(faults[0], /has been upgraded or removed; restart/)

  fs.copyFileSync(engineFile, program)
  assert.equal((await ask()).layer, 'user')
})

test('scripts run though the headers were changed in memory, as for an injected DLL', async t => {
  const box = createSandbox(t)
  box.write(userScript(box, 'consolidate'), declining('mine'))
  const host = wineProgram('patch-headers', `"${toEngine(engineFile)}" serve`)
  const where = { cwd: box.project, env: box.env }
  const { ask } = await startAsking({ ...box, launch: () => launch(box, ...host, where) })
  assert.equal((await ask()).layer, 'user')
})

test("git comes from PATH's absolute folders, and gets only the variables that it needs", async t => {
  const box = createSandbox(t)
  const project = box.path('../罗勒 & co')
  const git = (...args) => box.git('-C', project, ...args)
  const run = async (args, env) => succeeded(await box.run(args, { cwd: project, env }))
  box.git('init', '--object-format=sha256', project)
  await run(['memory', 'add', 'Basil is committed.'])
  git('add', '--all')
  git('commit', '--message', 'Remember')
  await run(['memory', 'add', 'Mint is not.'])
  git('checkout', MEMORY)

  const installed = box.path('../Program Files/Git/cmd')
  for (const folder of [project, `${project}/bin`, installed]) {
    box.write(`${folder}/git.exe`, fs.readFileSync(wineProgram('git')[1][0]))
    box.write(`${folder}/git.exe.blob`, box.read(`${project}/${MEMORY}`))
  }
  const env = { WINEPATH: `.;;bin;"${toEngine(installed)}"`, GIT_DIR: 'elsewhere' }
  await run(['memory', 'add', 'Sage came last.'], env)
  assert.ok(!box.exists(`${project}/git.exe.ran`) && !box.exists(`${project}/bin/git.exe.ran`))
  const ran = box.read(`${installed}/git.exe.ran`)
  assert.ok(ran.includes(`\n--git-dir\n${project}/.git`), ran)
  assert.match(ran, /^SystemRoot=C:/im)
  assert.match(ran, /^GIT_ALLOW_PROTOCOL=$/m)
  assert.doesNotMatch(ran, /^GIT_DIR=/m)
  // Only if git showed the file to be a checkout is the entry that was never committed kept.
  assert.match(box.read(`${project}/${MEMORY}`), /Mint is not/)
})

const IDLE = 'fs.writeFileSync(process.env.NOTE, `${process.pid}\\n`); setInterval(() => {}, 1e6)'
const INSTALLED = 'node_modules/@deepseek-ai/dsh/lib/bin.js'
const DESKTOP = 'resources/node_modules/@deepseek-ai/dsh-desktop-host/lib/index.js'

test('repair knows a running DSH, and its home, as Windows spells them', async t => {
  const script = `const fs = require('fs'); ${IDLE}`
  const box = createSandbox(t, {
    files: {
      [INSTALLED]: script,
      [DESKTOP]: script,
      'checkout/lib/bin.js': script,
      'checkout/package.json': '{"name":"@deepseek-ai/dsh"}',
      'other.js': script,
      '../other-home/.dsh/sessions/.keep': '',
    },
  })
  store(box, 's')
  const node = process.env.WATCHKEEP_WINDOWS_NODE
  const desktop = box.path('DeepSeek Harness.exe')
  fs.copyFileSync(node, desktop)
  const [dsh, other] = [INSTALLED, '../other-home'].map(file => toEngine(box.path(file)))

  for (const [command, variables, expected] of [
    [[node, dsh, 'web'], {}, true],
    [[node, '.\\checkout\\lib\\bin.js'], {}, true],
    [[desktop, '--expose-internals', toEngine(box.path(DESKTOP))], {}, true],
    [[node, dsh], { USERPROFILE: other, Dsh_Home: '..\\home\\.dsh' }, true],
    [[node, dsh], { DSH_HOME: '~\\.dsh' }, true],
    [[node, dsh], { USERPROFILE: other }, false],
    [[node, 'other.js', dsh], {}, false],
  ]) {
    box.write('../pid')
    const env = { ...box.env, ...variables, NOTE: toEngine(box.path('../pid')) }
    const args = ['-c', 'exec "$@" </dev/null >/dev/null 2>&1', 'sh', wine, ...command]
    const host = launch(box, 'sh', args, { cwd: box.project, env })
    const pid = await until(() => box.read('../pid').trim(), 'the host to start')
    const { error } = await box.json(['repair'])
    await host.stop('SIGKILL')
    const said = expected ? `DSH is running (process ${pid}) and uses` : 'Nothing was changed'
    assert.ok(error.startsWith(said), error + JSON.stringify([command, variables]))
  }
})
