import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startServer } from '../../rig/engine.js'
import { createSandbox } from '../support/index.js'
import { declining, projectScript } from '../support/policies.js'

test("a socket's client can approve nothing by a slash command", async t => {
  const sandbox = createSandbox(t, { files: { [projectScript('consolidate')]: declining('no') } })
  const client = await (await startServer(sandbox)).connect()
  await client.call('session/open', { session: 'one', cwd: sandbox.project })
  const command = (name, input) => client.call('command/run', { session: 'one', name, input })

  assert.match((await command('policy', '')).text, /Approval is waiting/)
  for (const [name, input] of [
    ['policy', 'trust'],
    ['memory', 'accept'],
    ['autolearn', 'approve release'],
  ]) {
    const { kind, text } = await command(name, input)
    assert.equal(kind, 'error')
    assert.match(text, /^Only a person can run/)
  }
  assert.deepEqual((await sandbox.json(['policy', 'list'])).awaiting, ['consolidate'])
})
