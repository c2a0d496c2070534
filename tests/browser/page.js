// Ways around DSH's web client.
import { underRelease } from '../../rig/newer-dsh/page.js'
import { openPage } from '../../rig/browser.js'

/** Opens the client, past the notice that a new home shows first. */
export async function openClient(t, web, options) {
  const asRelease = page =>
    page.route('**/plugins/dsh-watchkeep/client.js*', async route => {
      const response = await route.fetch()
      await route.fulfill({ response, body: underRelease(web.release, await response.text()) })
    })
  const page = await openPage(t, web.url, options, web.release ? asRelease : undefined)
  const notice = page.getByRole('button', { name: /^(Continue|继续)$/ })
  await page.addLocatorHandler(notice, () => notice.click())
  return page
}

/** Goes to the settings and unfolds Watchkeep's card, which has a page of its own on newer hosts. */
export async function openCard(page, { ownPage = false } = {}) {
  await page.getByRole('button', { name: /^(Settings|设置)$/ }).click()
  const name = ownPage ? /^(Project context|项目上下文)$/ : /^(Plugins|插件)$/
  await page.getByRole('button', { name }).click()
  const card = page.locator('.wk-card')
  await card.locator('summary').press('Enter')
  return card
}

/** The entry of the open session in the side bar. */
export const openSessionEntry = page => page.getByRole('treeitem', { selected: true })

/** Types a line into the composer and sends it. */
export async function submit(page, line) {
  await page.locator('textarea').pressSequentially(line)
  await page.keyboard.press('Enter')
}

/** Resolves once the page has been told where the next new session came from, and has acted on it. */
export async function handoffSeen(page) {
  await (await page.waitForResponse(/watchkeep-handoff/)).finished()
  await page.evaluate(() => fetch('/').then(() => {}))
}

/** What the person has written in a session. */
export const promptsIn = async (web, sessionId) =>
  (await web.events(sessionId))
    .filter(({ type, data }) => type === 'user/message' && data.source.kind === 'user')
    .map(({ data }) => data.content[0].text)
