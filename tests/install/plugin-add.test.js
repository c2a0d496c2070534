import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { repository, succeeded } from '../support/index.js'
import {
  assertPluginWorks,
  copySource,
  createBareHost,
  engineIn,
  fillDist,
  INSTALLED,
  OWN_TARGET,
  pack,
  TARGETS,
} from './support.js'

test('a built checkout can be added', async t => {
  const host = await createBareHost(t)
  await host.home.install('web', path.relative(host.sandbox.project, repository))
  const { stdout } = succeeded(await host.home.run(['--profile', 'web', '--dump-config']))
  assert.match(stdout, /id: workspace-change-awareness\s+name: dsh-watchkeep\/workspace/)
  await assertPluginWorks(host)
})

test('a tarball of dist/ runs no script, and gives the plugin and the command', async t => {
  const host = await createBareHost(t)
  const { sandbox, home } = host
  const source = copySource(sandbox)
  fillDist(sandbox, source, TARGETS)
  const tarball = await pack(sandbox, source)
  sandbox.remove(source)

  await home.install('web', tarball)
  const installed = path.join(home.dir, INSTALLED)
  const manifest = JSON.parse(sandbox.read(path.join(installed, 'package.json')))
  assert.deepEqual(Object.keys(manifest.scripts), ['prepack', 'postpack'])
  assert.equal(manifest.dependencies, undefined)
  for (const command of [engineIn(OWN_TARGET), 'bin/watchkeep', '../.bin/watchkeep']) {
    const { stdout } = succeeded(await sandbox.exec(path.join(installed, command), ['--version']))
    assert.ok(stdout.includes(manifest.version), command)
  }
  await assertPluginWorks(host)
})

test('with no dist/, npm pack builds an engine for this system', async t => {
  const host = await createBareHost(t)
  const { sandbox, home } = host
  const source = copySource(sandbox)
  const tarball = await pack(sandbox, source)
  assert.ok(!fs.existsSync(path.join(source, 'dist')), 'nothing is left to pass for a release')
  sandbox.remove(source)

  await home.install('web', tarball)
  await assertPluginWorks(host)
})

test('with no engine for this system, the package installs and DSH says what to do', async t => {
  const { sandbox, model, home } = await createBareHost(t)
  const source = copySource(sandbox)
  fillDist(sandbox, source, ['win32-x64'])
  await home.install('web', await pack(sandbox, source))

  const web = await home.web()
  const session = await web.createSession()
  model.script('Hello.')
  assert.equal((await web.prompt(session, 'Hello?')).text, 'Hello.')
  const advice = new RegExp(`has none for ${OWN_TARGET}\\)\\. Build it with .* set WATCHKEEP_BIN`)
  assert.match((await web.command(session, '/context')).text, advice)
  assert.match((await web.stop()).stderr, advice)
})

test('a git URL builds the engine once pnpm is given permission', async t => {
  const host = await createBareHost(t)
  const { sandbox, home } = host
  const source = copySource(sandbox)
  const url = `git+file://${source}`

  const refused = await home.plugin('web', 'add', url)
  assert.notEqual(refused.code, 0)
  const [permission] = /^allowBuilds:\n.+: true$/m.exec(refused.stdout + refused.stderr) ?? []
  assert.ok(permission, refused.stdout + refused.stderr)
  fs.appendFileSync(path.join(home.dir, 'profiles/web/pnpm-workspace.yaml'), `${permission}\n`)

  await home.install('web', url)
  sandbox.remove(source)
  succeeded(await sandbox.exec(path.join(home.dir, INSTALLED, 'bin/watchkeep'), ['--version']))
  await assertPluginWorks(host)
})
