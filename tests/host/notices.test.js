import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startHost } from '../support/index.js'
test('an outside edit reaches the model', async t => {
  const { sandbox, model, web } = await startHost(t, { git: true, files: { 'a.txt': 'one\n' } })
  const session = await web.createSession()
  model.script({ tools: [['read', { file_path: 'a.txt' }]] }, 'Read.')
  await web.prompt(session, 'Read it.')
  sandbox.write('a.txt', 'two\n')
  await web.prompt(session, 'Go on.')
  assert.match(model.of('agent').at(-1).text, /- modified: "a\.txt"\n.*\n +-one\n +\+two/)
})
