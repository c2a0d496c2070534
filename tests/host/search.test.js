import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createHost, succeeded } from '../support/index.js'
import { ERRORS, readIndex } from '../support/session-logs.js'

const settings = { 'project-context': { autoConsolidate: false, autoLearn: false } }
const searchFor = query => ({ tools: [['project_search', { query }]] })

test("a later session's agent finds a two-character Chinese word", async t => {
  const { sandbox, model, home } = await createHost(t, { git: true, settings })
  const lastResult = () =>
    model
      .of('agent')
      .at(-1)
      .body.messages.findLast(({ role }) => role === 'tool').content
  let headlessId, webId

  await t.test('a headless session is offered the tool, with its description', async () => {
    model.script('好的。')
    succeeded(await home.headless('部署前先运行数据库迁移migrate脚本'))
    headlessId = readIndex(sandbox)[0].id
    const { tools } = model.of('agent')[0].body
    const tool = tools.map(entry => entry.function).find(({ name }) => name === 'project_search')
    assert.match(tool.description, /earlier agent sessions/)
    assert.match(tool.parameters.properties.query.description, /words/)
  })

  await t.test('in the web host, from the headless session', async () => {
    const web = await home.web()
    webId = await web.createSession()
    model.script(searchFor(7), searchFor('迁移'), '失败了就先回滚再重试。')
    await web.prompt(webId, '上次怎么说的？')
    assert.match(model.of('agent').at(-2).text, /query.*string/)
    assert.match(lastResult(), new RegExp(`session "${headlessId}".*\n.*数据库迁移migrate脚本`))
    const toolLists = model.of('agent').filter(request => request.sessionId === webId)
    assert.equal(new Set(toolLists.map(({ body }) => JSON.stringify(body.tools))).size, 1)

    const { text: state } = await web.command(webId, '/context')
    for (const shown of [
      /CONTEXT\.md/,
      /session-logs\/INDEX\.md/,
      /Serving/,
      /Watching/,
      /tokens today/,
    ]) {
      assert.match(state, shown)
    }
    const found = await web.command(webId, '/context find 迁移')
    assert.equal(found.kind, 'success')
    assert.match(found.text, new RegExp(`^${headlessId} .*\n  user: 部署前`))
    await web.stop()
  })

  await t.test('in a headless run, from the web session', async () => {
    model.script(searchFor('回滚'), '找到了。')
    succeeded(await home.headless('失败了怎么办？'))
    assert.match(lastResult(), new RegExp(`session "${webId}".*\n.*先回滚再重试`))
  })

  await t.test('in Code Mode', async () => {
    const code = `return await tools.project_search({ query: '回滚' })`
    model.script({ tools: [['run_code', { code, description: 'Search' }]] }, '找到了。')
    sandbox.env.DSH_TOOLS_MODE = 'code'
    succeeded(await home.headless('再找一次。'))
    assert.match(lastResult(), /先回滚再重试/)
    assert.equal(sandbox.exists(ERRORS), false)
  })
})
