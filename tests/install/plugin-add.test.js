import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { repository, succeeded } from '../support/index.js'
import { assertPluginWorks, copySource, createBareHost, runTool } from './support.js'

const INSTALLED = 'profiles/web/node_modules/dsh-watchkeep'

test('a built checkout can be added', async t => {
  const host = await createBareHost(t)
  await host.home.install('web', path.relative(host.sandbox.project, repository))
  const { stdout } = succeeded(await host.home.run(['--profile', 'web', '--dump-config']))
  assert.match(stdout, /id: workspace-change-awareness\s+name: dsh-watchkeep\/workspace/)
  await assertPluginWorks(host)
})

test('the tarball from npm pack carries the engine and runs no script', async t => {
  const host = await createBareHost(t)
  const { sandbox, home } = host
  const source = copySource(sandbox)
  const packed = await runTool(sandbox, 'npm', ['pack', '--pack-destination', '..'], source)
  assert.ok(!fs.existsSync(path.join(source, 'bin')), 'no stale engine is left in the checkout')
  sandbox.remove(source)

  await home.install('web', `../${packed.stdout.trim().split('\n').at(-1)}`)
  const installed = path.join(home.dir, INSTALLED)
  const manifest = JSON.parse(sandbox.read(path.join(installed, 'package.json')))
  assert.deepEqual(Object.keys(manifest.scripts), ['prepack', 'postpack'])
  assert.equal(manifest.dependencies, undefined)
  const engine = path.join(installed, 'bin/watchkeep')
  const { stdout: libraries } = await runTool(sandbox, 'ldd', [engine])
  assert.match(libraries, /libzip/)
  assert.doesNotMatch(libraries, /liblua|libuv|libgit2|libmbed|libyaml/)
  await assertPluginWorks(host)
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
  assert.ok(fs.existsSync(path.join(home.dir, INSTALLED, 'bin/watchkeep')))
  await assertPluginWorks(host)
})
