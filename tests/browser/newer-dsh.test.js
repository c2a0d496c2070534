// The browser half on a page that has the later releases' services.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startHost, until } from '../support/index.js'
import { handoffSeen, openCard, openClient, openSessionEntry, promptsIn } from './page.js'

const settings = {
  'project-context': { handoffKeepTokens: 0, autoConsolidate: false, autoLearn: false },
}

for (const release of ['0.1.5', '0.2.3']) {
  test(`the page of ${release}`, async t => {
    const route = ({ kind }) => (kind === 'aux' ? '## Goal\nWater the beds.' : undefined)
    const { sandbox, web } = await startHost(t, { release, settings, route })
    const sessionId = await web.createSession()
    await web.prompt(sessionId, 'Begin.')
    const page = await openClient(t, web)
    await page.getByRole('treeitem', { name: 'Mock title' }).click()

    await t.test('the card shows what is stored, and saves', async () => {
      const card = await openCard(page, { ownPage: release === '0.2.3' })
      assert.equal(
        await card.getByLabel('Conversation to keep (tokens)', { exact: true }).inputValue(),
        '0',
      )
      await card.getByLabel('Messages between attempts', { exact: true }).fill('7')
      await card.getByRole('button', { name: 'Save' }).click()
      await until(async () => (await sandbox.json(['status'])).settings.values.autolearnTurns === 7)
      await card.getByText('Unsaved').waitFor({ state: 'detached' })
      await page.keyboard.press('Escape')
    })

    await t.test('it follows a handoff, with the message that was being written', async () => {
      await page.locator('textarea').fill('Half a thought')
      const [{ text }] = await Promise.all([web.outcome(sessionId, '/handoff'), handoffSeen(page)])
      assert.match(await openSessionEntry(page).textContent(), /^Mock title/)
      await page.locator('textarea').press('Enter')
      await openSessionEntry(page).filter({ hasText: '↪ handoff · Mock title' }).waitFor()
      const [child] = /session-[\w-]+/.exec(text)
      await until(async () => (await promptsIn(web, child)).includes('Half a thought'))
    })
  })
}
