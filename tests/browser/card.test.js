import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { startHost, until } from '../support/index.js'
import { openCard, openClient } from './page.js'

test('the settings card', async t => {
  const { sandbox, home, web } = await startHost(t, {
    patch: '- id: project-memory\n  config: { consolidateTurns: 9 }\n',
    settings: `project-context:
  handoffLang: zh
  maxMemoryChars: 12
  handoffPendingQuestion: Wait
  provider:
`,
    files: {
      '.agents/policies/settings.lua': 'return { consolidateTurns = 2, handoffKeepTokens = 900 }',
    },
  })
  const id = await web.createSession()
  await web.command(id, '/context')
  const inForce = async () => (await sandbox.json(['status'])).settings.values
  const stored = () => fs.readFileSync(path.join(home.dir, 'settings.yaml'), 'utf8')
  const page = await openClient(t, web)
  const card = await openCard(page)
  const control = label => card.getByLabel(label, { exact: true })
  const row = label => card.locator('.wk-field', { has: page.getByLabel(label, { exact: true }) })
  const save = card.getByRole('button', { name: 'Save' })

  await t.test('has three groups, and says where each value comes from', async () => {
    assert.deepEqual(await card.locator('legend').allTextContents(), [
      'Memory consolidation',
      'Skill learning',
      'Automatic handoff',
    ])
    for (const [label, value, origin] of [
      ['Messages between updates', '9', 'From the profile'],
      ['Messages between attempts', '20', 'Default'],
      ['Language', 'zh', 'Set here'],
      ['When the agent has asked a question', 'wait', 'Set here'],
      ['Provider', '', 'Default'],
    ]) {
      assert.equal(await control(label).inputValue(), value)
      assert.equal(await row(label).locator('.wk-badge').textContent(), origin)
    }
  })

  await t.test("shows what a project's settings.lua changes, once it is approved", async () => {
    const notes = card.locator('.wk-project')
    assert.equal(await notes.count(), 0)
    await sandbox.run(['policy', 'trust', '--yes'])
    await until(async () => {
      await web.command(id, '/context')
      await card.locator('summary').press('Enter')
      return (await notes.count()) > 0 && notes.first().isVisible()
    })
    assert.deepEqual(await notes.allTextContents(), [
      `In ${sandbox.project}, settings.lua makes this 900.`,
    ])
  })

  await t.test('keeps whatever has the focus clear of its buttons', async () => {
    const footer = card.locator('footer')
    const controls = card.locator('fieldset :is(input, select, button):enabled')
    await card.locator('summary').focus()
    for (let stops = await controls.count(); stops > 0; stops--) {
      await page.keyboard.press('Tab')
      const { y, height } = await card.locator('fieldset :focus').boundingBox()
      assert.ok(y + height <= (await footer.boundingBox()).y)
    }
  })

  await t.test('shows why a value is refused, and does not store it', async () => {
    const handEdited = row('Memory given to the agent (characters)').getByRole('alert')
    assert.equal(await handEdited.textContent(), 'Enter a number from 4000 to 200000.')
    await control('Messages between updates').fill('0')
    assert.equal(
      await row('Messages between updates').getByRole('alert').textContent(),
      'Enter a number of at least 1.',
    )
    assert.ok(await save.isDisabled())
    await card.getByRole('button', { name: 'Discard' }).click()
    await control('Provider').fill('somebody')
    assert.match(await row('Model').getByRole('alert').textContent(), /both provider and model/)
    assert.ok(await save.isDisabled())
    await card.getByRole('button', { name: 'Discard' }).click()
  })

  await t.test('saves from the keyboard, and the engine follows', async () => {
    await control('Learn skills automatically').press('Space')
    await page.keyboard.press('Tab') // its Reset button
    await page.keyboard.press('Tab')
    await page.keyboard.type('7')
    await page.keyboard.press('Enter')
    await until(async () => (await inForce()).autolearnTurns === 7, 'the saved value')
    assert.equal((await inForce()).autoLearn, false)
    assert.match(stored(), /autolearnTurns: 7/)
  })

  await t.test('resets a value that is stored under an earlier name', async () => {
    await card.getByText('Unsaved').waitFor({ state: 'detached' })
    await card.getByRole('button', { name: 'Reset: Language' }).click()
    await save.click()
    await until(async () => (await inForce()).handoffLanguage === 'auto', 'the reset')
    assert.doesNotMatch(stored(), /handoffLang/)
  })

  await t.test("speaks Chinese and takes the dark theme's colours", async t => {
    const dark = await openCard(await openClient(t, web, { locale: 'zh-CN', colorScheme: 'dark' }))
    assert.equal(await dark.locator('summary b').textContent(), '项目上下文')
    assert.equal(await dark.getByLabel('两次尝试之间的消息数', { exact: true }).inputValue(), '7')
    const background = element => getComputedStyle(element).backgroundColor
    assert.notEqual(await dark.evaluate(background), await card.evaluate(background))
  })
})
