import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createHost, succeeded } from '../support/index.js'
import { documentOf, MEMORY } from '../support/memory.js'

const settings = { 'project-context': { autoConsolidate: false, autoLearn: false } }

test('what an agent remembers is in the first request of the next session', async t => {
  const files = { [MEMORY]: documentOf(['Use tabs.']) }
  const { sandbox, model, home } = await createHost(t, { git: true, files, settings })
  const given = { action: 'remember', text: 'Deploy with make ship.' }
  model.script({ tools: [['project_memory', given]] }, 'Noted.', 'Hello.')
  succeeded(await home.headless('Remember how we deploy.'))
  succeeded(await home.headless('Hello.'))

  const [first, second, next] = model.of('agent')
  const tool = first.body.tools.find(entry => entry.function.name === 'project_memory').function
  assert.deepEqual(tool.parameters.properties.action.enum, ['remember', 'forget'])
  assert.match(first.text, /use the tool project_memory/)
  assert.match(second.text, /Remembered: "Deploy/)
  assert.doesNotMatch(second.text, /Now in memory/)
  assert.match(next.text, /- Deploy with make ship/)
  assert.equal(sandbox.git('status', '--porcelain', '--untracked-files=no'), '')
})
