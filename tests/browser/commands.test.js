import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startHost, until } from '../support/index.js'
import { openClient, submit } from './page.js'

// DSH's page sends "/name arguments" to the model unless the command says that it takes input.
const LINES = {
  '/session-log now': /session-logs/,
  '/context find 迁移': /数据库迁移/,
  '/memory add Deploy with make ship.': /added/i,
  '/autolearn list': /no .*candidate/i,
  '/policy trust': /Nothing awaits approval/,
  '/handoff keep 5k': /5000/,
  '/context-update please': /usage/i,
}

test('slash commands typed with arguments run, and never reach the model', async t => {
  const { model, web } = await startHost(t)
  const session = await web.createSession()
  await web.prompt(session, '先做数据库迁移。')
  const page = await openClient(t, web)
  await page.getByRole('treeitem', { name: 'Mock title' }).click()
  const results = async () =>
    (await web.events(session)).filter(({ type }) => type === 'command/done')

  for (const [index, [line, expected]] of Object.entries(LINES).entries()) {
    await until(async () => (await page.locator('textarea').inputValue()) === '', 'an empty draft')
    await submit(page, line)
    const { data } = await until(async () => (await results())[index], line)
    assert.match(data.text, expected)
  }
  assert.equal(model.of('agent').length, 1)
})
