// install-and-use.js TARBALL PROJECT: what tarball.test.js does inside the bare system.
import path from 'node:path'
import { assertPluginWorks, INSTALLED } from '../install/support.js'
import { createHost, succeeded, withScope } from '../support/index.js'

const [tarball, kept] = process.argv.slice(2)

await withScope(async scope => {
  const host = await createHost(scope, { kept, profiles: [], env: { WATCHKEEP_BIN: undefined } })
  await host.home.install('web', tarball)
  await assertPluginWorks(host)
  const command = path.join(host.home.dir, INSTALLED, 'bin/watchkeep')
  succeeded(await host.sandbox.exec(command, ['memory', 'add', 'Deploy on Fridays']))
})
console.log('The plugin works.')
