import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startHost, until } from '../support/index.js'
import { handoffSeen, openCard, openClient, openSessionEntry, promptsIn, submit } from './page.js'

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
  let summary = SUMMARY
  const { model, web } = await startHost(t, {
    settings: { 'project-context': { ...SETTINGS['project-context'], handoffKeepTokens: 0 } },
    route: ({ kind }) => (kind === 'aux' ? summary : undefined),
  })
  const ids = {}
  for (const title of ['Earlier', 'Other', 'Working']) {
    ids[title] = await web.createSession()
    await web.prompt(ids[title], 'Begin.')
    await web.rpc('session.rename', { sessionId: ids[title], title })
  }
  /** Gives the new session's id. */
  const handOff = async id => /session-[\w-]+/.exec((await web.outcome(id, '/handoff')).text)[0]
  await handOff(ids.Earlier)

  const page = await openClient(t, web)
  const composer = page.locator('textarea')
  const shows = title => openSessionEntry(page).getByText(title, { exact: true }).waitFor()
  async function open(title) {
    await page.getByRole('treeitem').getByText(title, { exact: true }).click()
    await shows(title)
  }
  /** Hands off, and waits until the page has made up its mind. */
  async function handOffInSight(id) {
    const [child] = await Promise.all([handOff(id), handoffSeen(page)])
    await web.idle(child)
    return child
  }
  await open('Working')
  let working = ids.Working

  await t.test('leaves a page alone that shows another session of the project', async () => {
    await handOffInSight(ids.Other)
    assert.match(await openSessionEntry(page).textContent(), /^Working/)
  })

  await t.test('waits until the draft is gone', async () => {
    await composer.fill('Half a thought')
    working = await handOffInSight(working)
    assert.match(await openSessionEntry(page).textContent(), /^Working/)
    assert.equal(await composer.inputValue(), 'Half a thought')
    await composer.fill('')
    await shows('↪ handoff · Working')
  })

  await t.test('takes along a message that was begun while the summary ran', async () => {
    const [parent, written] = [working, Promise.withResolvers()]
    summary = written.promise
    const asked = model.of('aux').length
    const handedOff = handOffInSight(parent)
    await until(() => model.of('aux').length > asked, 'the summary call')
    await composer.pressSequentially('Mind the')
    written.resolve(SUMMARY)
    working = await handedOff
    await submit(page, ' basil.')
    await shows('↪ handoff · Working · 2')
    await until(async () => (await promptsIn(web, working)).includes('Mind the basil.'))
    assert.deepEqual(await promptsIn(web, parent), [])
    await web.idle(working)
    await open('↪ handoff · Working')
    assert.equal(await composer.inputValue(), '')
  })

  await t.test('keeps a draft that was left behind, and then stays with its message', async () => {
    const [parent, title] = [working, '↪ handoff · Working · 2']
    await open(title)
    await composer.fill('And the mint.')
    await handOffInSight(parent)
    await open('↪ handoff · Working · 3')
    await open(title)
    assert.equal(await composer.inputValue(), 'And the mint.')
    await composer.press('Enter')
    await page.getByText('This session has handed off to “↪ handoff · Working · 3”').waitFor()
    await until(async () => (await promptsIn(web, parent)).includes('And the mint.'))
    await shows(title)
  })
})
