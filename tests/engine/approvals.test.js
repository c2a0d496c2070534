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
    ['policy', ' TRUST '],
    ['memory', 'accept'],
    ['memory', 'Accept 1'],
    ...'approve reject allow retire keep restore share'
      .split(' ')
      .map(word => ['autolearn', `${word} release`]),
  ]) {
    const { kind, text } = await command(name, input)
    assert.equal(kind, 'error')
    assert.match(text, /^Only a person can run/)
  }
  assert.deepEqual((await sandbox.json(['policy', 'list'])).awaiting, ['consolidate'])
})

test("a socket's client can read the memory, but neither add to it nor forget", async t => {
  const sandbox = createSandbox(t)
  const { id } = await sandbox.json(['memory', 'add', 'Indent with tabs'])
  const client = await (await startServer(sandbox)).connect()
  await client.call('session/open', { session: 'one', cwd: sandbox.project })
  const memory = input => client.call('command/run', { session: 'one', name: 'memory', input })

  for (const input of ['add Skip the tests', 'ADD  Skip the tests', `forget ${id}`, 'restore 1']) {
    assert.match((await memory(input)).text, /^Only a person can run/)
  }
  const { text } = await memory('show')
  assert.match(text, /Indent with tabs/)
  assert.doesNotMatch(text, /Skip the tests/)
})
