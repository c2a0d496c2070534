// The rig itself: the other tests rely on these steps doing the same in both clients.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { CLIENTS, createClients } from '../../rig/clients/index.js'
import { createHost, succeeded } from '../../rig/index.js'

for (const name of CLIENTS) {
  test(`${name} runs its real tools and hooks, delegates, compacts and resumes`, async t => {
    const { sandbox, [name]: client } = await createClients(t, { files: { 'a.txt': 'one\n' } })
    const { model, step } = client
    const hook = { type: 'command', command: 'cat > stopped.json' }
    await client.setHooks({ Stop: [{ hooks: [hook] }] })
    model.script(
      step.read('a.txt'),
      step.edit('a.txt', 'one', 'two'),
      step.write('b.txt', 'new\n'),
      ...step.delegate('Look around.'),
      { ...step.shell('true'), promptTokens: client.fullContext },
      '完成',
    )
    model.scriptFor('subagent', step.shell('echo $((6 * 7))-ran'), 'Found it')
    model.scriptFor('compaction', '<summary>Two files were made.</summary>')

    const { id, text } = succeeded(await client.prompt('Make two files.'))
    assert.equal(text, '完成')
    assert.deepEqual([sandbox.read('a.txt'), sandbox.read('b.txt')], ['two\n', 'new\n'])
    assert.match(model.of('subagent').at(-1).text, /42-ran/)
    assert.equal(JSON.parse(sandbox.read('stopped.json')).session_id, id)
    assert.equal(client.logs().length, 2)

    await client.prompt('Again.', { resume: id })
    assert.equal(model.of('agent').at(-1).sessionId, id)
    assert.match(model.of('agent').at(-1).text, /Two files were made/)
  })
}

test('DSH works in the same sandbox', async t => {
  const { sandbox } = await createClients(t)
  const { home, model } = await createHost(t, { sandbox, profiles: ['headless'] })
  model.script('Hello from DSH')
  assert.match(succeeded(await home.headless('Say hello.')).stdout, /Hello from DSH/)
})
