// Ways around DSH's web client.
import { openPage } from '../support/browser.js'

/** Opens the client, past the notice that a new home shows first. */
export async function openClient(t, web, options) {
  const page = await openPage(t, web.url, options)
  const notice = page.getByRole('button', { name: /^(Continue|继续)$/ })
  await page.addLocatorHandler(notice, () => notice.click())
  return page
}

/** Goes to the plugins' settings and unfolds Watchkeep's card. */
export async function openCard(page) {
  await page.getByRole('button', { name: /^(Settings|设置)$/ }).click()
  await page.getByRole('button', { name: /^(Plugins|插件)$/ }).click()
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
