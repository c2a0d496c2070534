import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startHost } from '../support/index.js'
import { openCard, openClient, openSessionEntry, submit } from './page.js'

const RULE = '规则：永远不要修改 vendor 目录，提交前必须运行 make check。'
const HEADINGS = ['目标', '当前状态', '决策', '文件', '下一步', '未决问题']
const SUMMARY = ['Goal', 'Current state', 'Decisions', 'Files', 'Next steps', 'Open questions']
  .map(heading => `## ${heading}\n迁移订单表。`)
  .join('\n\n')
const SETTINGS = {
  'project-context': { handoffKeepTokens: 100, autoConsolidate: false, autoLearn: false },
}

test('a Chinese session goes on in a new one, at the threshold set on the card', async t => {
  const { model, web } = await startHost(t, {
    settings: SETTINGS,
    route: ({ kind }) => (kind === 'aux' ? SUMMARY : undefined),
  })
  const parent = await web.createSession({ agentPreset: 'code' })
  await web.command(parent, '/permission read-only')
  const route = { provider: 'deepseek-official', model: 'deepseek-v4-pro', reasoningEffort: 'low' }
  await web.rpc('session.selectModel', { sessionId: parent, ...route })
  for (const text of [RULE, '请迁移订单表。', '继续。']) {
    model.script({ text: '迁移进展。'.repeat(780), promptTokens: 50_000 })
    await web.prompt(parent, text)
  }
  assert.match((await web.command(parent, '/handoff status')).text, /has not handed off/)

  const page = await openClient(t, web, { locale: 'zh-CN' })
  await page.getByRole('treeitem', { name: 'Mock title' }).click()
  const card = await openCard(page)
  await card.getByLabel('自适应阈值', { exact: true }).uncheck()
  await card.getByLabel('固定阈值（token）', { exact: true }).fill('40000')
  await card.getByRole('button', { name: '保存' }).click()
  await card.getByText('未保存').waitFor({ state: 'detached' })
  await page.keyboard.press('Escape')

  model.script({ text: '订单表已迁移一半。', promptTokens: 50_000 }, '我来接着做。')
  await submit(page, '先做到这里。')
  await openSessionEntry(page).filter({ hasText: '↪ handoff' }).waitFor()
  await page.getByText('我来接着做。').waitFor()

  const child = (await web.sessions()).find(({ sessionId }) => sessionId !== parent)
  const request = model.of('agent').find(({ sessionId }) => sessionId === child.sessionId)
  const first = request.body.messages.find(({ content }) => content.startsWith('从会话')).content
  assert.deepEqual(/<handoff>(.*)<\/handoff>/s.exec(first)[1].match(/(?<=^## ).+/gm), HEADINGS)
  assert.equal(first.split(RULE).length, 2)
  assert.match(first, /<recent-conversation>.*先做到这里。.*订单表已迁移一半。/s)

  assert.equal(child.agentPreset, 'code')
  assert.deepEqual((await web.rpc('session.models', { sessionId: child.sessionId })).current, route)
  assert.equal(request.body.model, route.model)
  await page.getByRole('button', { name: /Read Only|只读/ }).waitFor()
})

test('the switch to a new session', async t => {
  const { sandbox, web } = await startHost(t, {
    files: { 'other/readme.txt': '' },
    settings: { 'project-context': { ...SETTINGS['project-context'], handoffKeepTokens: 0 } },
    route: ({ kind }) => (kind === 'aux' ? SUMMARY : undefined),
  })
  async function startSession(title, cwd) {
    const sessionId = await web.createSession({ cwd })
    await web.prompt(sessionId, 'Begin.')
    await web.rpc('session.rename', { sessionId, title })
    return sessionId
  }
  /** Hands off, and gives the new session's title. */
  async function handOff(sessionId) {
    assert.equal((await web.command(sessionId, '/handoff')).kind, 'success')
    return `↪ handoff · ${sessionId.replace('session-', '').slice(0, 8)}`
  }
  const earlier = await handOff(await startSession('Earlier'))
  const working = await startSession('Working')
  const elsewhere = await startSession('Elsewhere', sandbox.path('other'))

  const page = await openClient(t, web)
  const entry = name => page.getByRole('treeitem', { name })
  const opened = () => openSessionEntry(page).textContent()
  // The page starts with only the newest workspace unfolded.
  await entry('Elsewhere').click()
  await entry('project').click()
  await entry('Working').click()

  await t.test('leaves alone one that was there before, or is in another folder', async () => {
    await entry(earlier).waitFor()
    await entry(await handOff(elsewhere)).waitFor()
    assert.match(await opened(), /^Working/)
  })

  await t.test('waits until the draft is gone', async () => {
    await page.locator('textarea').fill('Half a thought')
    const child = await handOff(working)
    await entry(child).waitFor()
    assert.match(await opened(), /^Working/)
    assert.equal(await page.locator('textarea').inputValue(), 'Half a thought')
    await page.locator('textarea').fill('')
    await openSessionEntry(page).filter({ hasText: child }).waitFor()
  })
})
