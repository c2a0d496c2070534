import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { repository, succeeded } from '../support/index.js'
import { assertPluginWorks, createBareHost, runTool } from './support.js'

const BUILD = path.join(repository, 'build')

/** Checks the manual, the completions and the plugin under an installation prefix. */
async function assertInstalled(host, prefix) {
  const { sandbox } = host
  const args = ['--warnings', '-M', `${prefix}/share/man`, 'watchkeep']
  const manual = succeeded(await sandbox.exec('man', args, { env: { LANG: 'C' } }))
  assert.equal(manual.stderr, '')
  assert.match(manual.stdout, /watchkeep import \[--json\] \[PATH\.\.\.\][^]*--dry-run/)
  for (const completion of [
    'bash-completion/completions/watchkeep',
    'fish/vendor_completions.d/watchkeep.fish',
    'zsh/vendor-completions/_watchkeep',
  ]) {
    assert.ok(fs.existsSync(`${prefix}/share/${completion}`), completion)
  }
  await host.home.install('web', `${prefix}/share/watchkeep`)
  await assertPluginWorks(host)
}

test('cmake --install works under a prefix that is not on PATH', async t => {
  const host = await createBareHost(t)
  const prefix = path.join(host.sandbox.root, 'my prefix')
  await runTool(host.sandbox, 'cmake', ['--install', BUILD, '--prefix', prefix])
  await assertInstalled(host, prefix)
})

test('the Debian package declares its libraries and holds a working plugin', async t => {
  const host = await createBareHost(t)
  const { sandbox } = host
  await runTool(sandbox, 'cpack', ['--config', `${BUILD}/CPackConfig.cmake`], sandbox.root)
  const deb = fs.readdirSync(sandbox.root).find(name => /^watchkeep_.+\.deb$/.test(name))

  const depends = await runTool(sandbox, 'dpkg-deb', ['--field', deb, 'Depends'], sandbox.root)
  for (const library of ['lua-cjson', 'lua-luv', 'liblua5.4', 'libgit2', 'libuv1', 'libzip']) {
    assert.ok(depends.stdout.includes(library), `${library} is not in ${depends.stdout}`)
  }
  await runTool(sandbox, 'dpkg-deb', ['--extract', deb, 'unpacked'], sandbox.root)
  await assertInstalled(host, path.join(sandbox.root, 'unpacked/usr'))
})
