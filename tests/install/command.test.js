// `watchkeep install dsh` and `uninstall dsh`, with the real DSH.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { succeeded } from '../support/index.js'
import {
  assertPluginWorks,
  copySource,
  createBareHost,
  fillDist,
  OWN_TARGET,
  pack,
  runTool,
  writeStandIn,
} from './support.js'

/** A DSH with no profile yet, whose command is on PATH. */
async function createUser(t) {
  const host = await createBareHost(t)
  const { sandbox, home } = host
  fs.mkdirSync(`${sandbox.root}/bin`)
  fs.symlinkSync(home.script, `${sandbox.root}/bin/dsh`)
  sandbox.env.PATH = `${sandbox.root}/bin:${sandbox.env.PATH}`
  const manifest = profile =>
    JSON.parse(sandbox.read(path.join(home.dir, 'profiles', profile, 'package.json')))
  const plugins = profile =>
    manifest(profile).dsh.profile.bundles.filter(name => name.startsWith('dsh-'))
  return { ...host, plugins }
}

test('from a package that is then deleted, as by npx', async t => {
  const user = await createUser(t)
  const { sandbox, plugins } = user
  const source = copySource(sandbox)
  fillDist(sandbox, source, [OWN_TARGET])
  const prefix = path.join(sandbox.root, 'prefix')
  const options = ['--global', '--offline', '--prefix', prefix]
  await runTool(sandbox, 'npm', ['install', ...options, await pack(sandbox, source)], sandbox.root)
  const install = async () =>
    succeeded(await sandbox.exec(`${prefix}/bin/watchkeep`, ['install', '--yes', 'dsh'])).stdout

  assert.match(await install(), /DSH: installed/)
  assert.match(await install(), /DSH: already installed/)
  fs.rmSync(prefix, { recursive: true })
  await assertPluginWorks(user)
  succeeded(await sandbox.run(['uninstall', '--yes', 'dsh']))
  assert.deepEqual(plugins('web'), [])
  assert.ok(sandbox.exists('.agents/memory/session-logs'))
})

test('from a checkout, into every profile, in the place of an earlier plugin', async t => {
  const { sandbox, home, plugins } = await createUser(t)
  const earlier = 'dsh-workspace-change-awareness'
  for (const profile of ['web', 'headless']) {
    succeeded(
      await home.run(['plugin', '--profile', profile, 'add', writeStandIn(sandbox, earlier)]),
    )
  }
  const patch = `- id: workspace-change-awareness\n  name: ${earlier}\n`
  sandbox.write(path.join(home.dir, 'profiles/web/cordis.patch.yml'), patch)

  const plan = await sandbox.run(['install', 'dsh'])
  assert.match(plan.stdout, new RegExp(`Run dsh plugin --profile web remove ${earlier}`))
  assert.deepEqual(plugins('web'), [earlier])
  const { stdout } = succeeded(await sandbox.run(['install', '--yes', 'dsh']))
  assert.match(stdout, /Left to do: .*cordis\.patch\.yml:2 .*\n {2}Delete line 2/)
  assert.deepEqual(['web', 'headless'].map(plugins), [['dsh-watchkeep'], ['dsh-watchkeep']])
  const web = await home.web()
  assert.equal((await web.command(await web.createSession(), '/context')).kind, 'success')
})

test("when DSH's command fails, its own words are shown", async t => {
  const { sandbox } = await createUser(t)
  fs.symlinkSync(process.execPath, `${sandbox.root}/bin/node`)
  const env = { PATH: `${sandbox.root}/bin` }
  const { code, stderr } = await sandbox.run(['install', '--yes', 'dsh'], { env })
  assert.match(stderr, /`dsh plugin --profile web add .*` failed:\n[^]*pnpm/)
  assert.equal(code, 1)
})
