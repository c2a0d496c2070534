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

test('slash commands in the page', async t => {
  const settings = { 'project-context': { autoConsolidate: false, autoLearn: false } }
  const { model, web, home } = await startHost(t, { settings })
  const session = await web.createSession()
  await web.prompt(session, '先做数据库迁移。')
  const page = await openClient(t, web)
  await page.getByRole('treeitem', { name: 'Mock title' }).click()
  const composer = page.locator('textarea')
  const isEmpty = async () => (await composer.inputValue()) === ''

  await t.test('typed with arguments they run, and never reach the model', async () => {
    const results = async () =>
      (await web.events(session)).filter(({ type }) => type === 'command/done')
    for (const [line, expected] of Object.entries(LINES)) {
      await until(isEmpty, 'an empty draft')
      const earlier = (await results()).length
      await submit(page, line)
      const isAnswer = ({ data }) => expected.test(data.text)
      await until(async () => (await results()).slice(earlier).some(isAnswer), line)
    }
    assert.equal(model.of('agent').length, 1)
  })

  await t.test(
    'one that waits for the model frees the message box, and reports later',
    async () => {
      const reply = Promise.withResolvers()
      model.scriptFor('aux', () => reply.promise)
      await composer.fill('')
      await submit(page, '/context-update ')
      await page.getByText('The outcome will be shown here').last().waitFor()
      await until(isEmpty, 'an empty draft')
      model.script('Meanwhile.')
      await submit(page, 'Go on.')
      await page.getByText('Meanwhile.').waitFor()
      reply.resolve({ status: 400, error: 'the model is out to lunch' })
      await page.getByText(/\/context-update: .*out to lunch/).waitFor()
    },
  )

  await t.test(
    'that report is kept from the model and the menu, and the log still opens',
    async () => {
      assert.ok((await web.commands(session)).every(({ name }) => name !== 'watchkeep'))
      await web.stop()
      const again = await home.web('0.2.3')
      model.script('Still here.')
      assert.equal((await again.prompt(session, 'And now?')).text, 'Still here.')
      assert.doesNotMatch(model.of('agent').at(-1).text, /lunch|in the background\. The outcome/)
    },
  )
})
