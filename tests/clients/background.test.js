// What the real clients make of a hook that has no engine behind it.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createClients } from '../../rig/clients/index.js'
import { succeeded, until } from '../../rig/index.js'

const WARNING = /cannot start its background engine/

async function createUnserved(t, name) {
  const { sandbox, [name]: client } = await createClients(t)
  await client.addWatchkeep()
  sandbox.write(`${sandbox.stateDir}/v1/background`, 'in the way')
  client.model.script(client.step.shell('echo $((6 * 7))-ran'), 'Done')
  return { sandbox, client }
}

function assertWorkedOn(client, warnings) {
  assert.equal(warnings.filter(warning => WARNING.test(warning)).length, 1)
  const { text } = client.model.of('agent').at(-1)
  assert.match(text, /42-ran/)
  assert.doesNotMatch(text, WARNING)
}

test('Claude Code works on, and the person alone is warned, once', async t => {
  const { client } = await createUnserved(t, 'claude')
  succeeded(await client.prompt('Multiply.'))
  const attachments = client.logs()[0].rows.map(row => row.attachment ?? {})
  const shown = attachments.filter(({ type }) => type === 'hook_system_message')
  assertWorkedOn(
    client,
    shown.map(({ content }) => content),
  )
})

test('Codex works on, and the person alone is warned, once', async t => {
  const { sandbox, client } = await createUnserved(t, 'codex')
  const server = await client.appServer()
  const { thread } = await server.request('thread/start', { cwd: sandbox.project })
  const input = [{ type: 'text', text: 'Multiply.' }]
  await server.request('turn/start', { threadId: thread.id, input })
  await until(() => server.notifications.some(({ method }) => method === 'turn/completed'))
  await server.close()
  const hooks = server.notifications.filter(({ method }) => method === 'hook/completed')
  assertWorkedOn(
    client,
    hooks.flatMap(({ params }) => params.run.entries).map(({ text }) => text),
  )
})
