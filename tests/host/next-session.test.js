// The page's New Session goes to a blank session that it already holds, so no session opens.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startHost } from '../support/index.js'
import { adding } from '../support/memory.js'
import { userScript } from '../support/policies.js'

test('a rule is in the first request of a session that was opened before it', async t => {
  const settings = { 'project-context': { autoLearn: false } }
  const { sandbox, model, web } = await startHost(t, { settings })
  const [speaker, blank, other] = await Promise.all([1, 2, 3].map(() => web.createSession()))
  const firstRequest = async id => {
    await web.prompt(id, 'Hello.')
    return model.of('agent').find(request => request.sessionId === id).text
  }

  await web.prompt(speaker, 'The port is 8443.')
  model.scriptFor('aux', JSON.stringify(adding('The server listens on 8443.')))
  assert.match(await firstRequest(blank), /<project-memory>[^]*listens on 8443/)

  await t.test('in the user’s words, if the model hangs', async () => {
    sandbox.write(
      userScript(sandbox, 'limits/memory'),
      'return function() return { first_request_ms = 300 } end',
    )
    await web.prompt(speaker, 'Never push to main.')
    model.scriptFor('aux', () => new Promise(() => {}))
    assert.match(await firstRequest(other), /<project-statements>\n.*"Never push to main\."/)
  })
})
