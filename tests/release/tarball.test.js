// The tarball that `npm pack` makes of what scripts/release has left in dist/.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import {
  BUILD_TIMEOUT_MS,
  engineIn,
  enginesOf,
  pack,
  packedEngines,
  TARGETS,
  TOOLS,
} from '../install/support.js'
import { createSandbox, repository, succeeded } from '../support/index.js'

const DEBIAN = path.join(TOOLS, 'bare-debian-13')

/** Bubblewrap's options for that root, with no network, and of this checkout only the tests. */
function bareDebian(sandbox) {
  const system = ['usr', 'etc', 'var', 'bin', 'sbin', 'lib', 'lib64']
  const borrowed = ['package.json', 'rig', 'tests', 'node_modules']
  const nodeAndPnpm = process.env.PATH.split(':').filter(folder => folder.startsWith(TOOLS))
  return [
    ...system.flatMap(name => ['--ro-bind', path.join(DEBIAN, name), `/${name}`]),
    ...['--proc', '/proc', '--dev', '/dev', '--dir', '/tmp'],
    ...borrowed.map(name => path.join(repository, name)).flatMap(at => ['--ro-bind', at, at]),
    ...['--ro-bind', TOOLS, TOOLS, '--bind', sandbox.root, sandbox.root],
    ...['--setenv', 'PATH', [...nodeAndPnpm, '/usr/sbin', '/usr/bin'].join(':')],
    ...['--unshare-net', '--unshare-pid', '--die-with-parent'],
  ]
}

test('in a bare Debian 13, the tarball installs into DSH and gives a notice', async t => {
  const sandbox = createSandbox(t, { git: true })
  const tarball = await pack(sandbox, repository)
  const built = TARGETS.filter(target => fs.existsSync(path.join(repository, engineIn(target))))
  assert.deepEqual(await packedEngines(sandbox, tarball), enginesOf(built))

  const inside = (...command) =>
    sandbox.exec('bwrap', [...bareDebian(sandbox), ...command], { timeoutMs: BUILD_TIMEOUT_MS })
  assert.match(succeeded(await inside('cat', '/etc/debian_version')).stdout, /^13\./)
  const tools = await inside('bash', '-c', 'type -P cc gcc clang make cmake git')
  assert.deepEqual([tools.stdout, tools.stderr], ['', ''])
  const libraries = succeeded(await inside('ldconfig', '--print-cache'))
  assert.doesNotMatch(libraries.stdout, /liblua|libuv|libgit2|libzip/)

  const script = path.join(import.meta.dirname, 'install-and-use.js')
  const { stdout } = succeeded(await inside('node', script, tarball, sandbox.project))
  assert.equal(stdout, 'The plugin works.\n')
})
