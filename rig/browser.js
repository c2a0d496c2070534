// A page in the system's Chromium.
import fs from 'node:fs'
import path from 'node:path'
import { chromium } from 'playwright-core'
import { PATIENCE_MS } from './wait.js'

const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome']

function findBrowser() {
  const folders = (process.env.PATH ?? '').split(path.delimiter)
  const candidates = BROWSERS.flatMap(name => folders.map(folder => path.join(folder, name)))
  const found = process.env.CHROMIUM_BIN || candidates.find(file => fs.existsSync(file))
  if (!found) throw new Error('no Chromium on PATH: run scripts/setup, or set CHROMIUM_BIN')
  return found
}

/**
 * Opens `url` and returns the Playwright page.
 * @param {import('./scope.js').Scope} scope
 * @param {string} url
 * @param {import('playwright-core').BrowserContextOptions} [options]
 * @param {(page: import('playwright-core').Page) => Promise<unknown>} [prepare] before it loads
 */
export async function openPage(scope, url, options, prepare) {
  const browser = await chromium.launch({
    executablePath: findBrowser(),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  })
  scope.after(() => browser.close())
  const page = await browser.newPage({ locale: 'en-US', ...options })
  page.setDefaultTimeout(PATIENCE_MS)
  await prepare?.(page)
  await page.goto(url)
  return page
}
