// Which project `watchkeep mcp` serves, and where it serves none.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { hookSession } from '../support/hooks.js'
import { createSandbox, onWindows, succeeded, toEngine, until } from '../support/index.js'
import { startMcp, stateless } from '../support/mcp.js'

const SEARCH = { name: 'project_search', arguments: { query: 'codename' } }

/** The sandbox's own project is "shop". Two more lie beside it, each with a memory of its own. */
async function createProjects(t) {
  const box = createSandbox(t, { git: true, files: { 'src/a.txt': '' } })
  const folders = { shop: box.project, blog: `${box.root}/博客 100%`, wiki: `${box.root}/wiki` }
  for (const [name, cwd] of Object.entries(folders)) {
    box.write(`${cwd}/README.md`, '')
    succeeded(await box.run(['memory', 'add', `The codename is ${name}.`], { cwd }))
    succeeded(await box.run(['search', 'codename'], { cwd }))
  }
  return { box, ...folders }
}

const codenameIn = text => /codename is (\w+)/.exec(text)?.[1] ?? text
const served = async (mcp, meta) => codenameIn((await mcp.search('codename', meta)).text)
const rootAt = folder => ({
  uri: onWindows ? `file:///${encodeURI(toEngine(folder))}` : pathToFileURL(folder).href,
})

test('--project comes before CLAUDE_PROJECT_DIR, and that before the folder it runs in', async t => {
  const { box, blog, wiki } = await createProjects(t)
  const env = { CLAUDE_PROJECT_DIR: blog }
  assert.equal(await served(startMcp(box, { env, args: ['--project', wiki] })), 'wiki')
  assert.equal(await served(startMcp(box, { env })), 'blog')
  assert.equal(await served(startMcp(box, { cwd: 'src', env: { CLAUDE_PROJECT_DIR: '' } })), 'shop')
})

test('a project that has gone is not replaced by another', async t => {
  const { box } = await createProjects(t)
  const mcp = startMcp(box, { env: { CLAUDE_PROJECT_DIR: `${box.root}/gone` } })
  assert.match(await served(mcp), /gone is not a folder/)
})

test('one server answers each Codex thread from the project that its hooks named', async t => {
  const { box, blog, wiki } = await createProjects(t)
  const [first, second] = [blog, wiki].map(cwd => hookSession(box, 'codex', { cwd }))
  await first.start()
  await second.start()
  const mcp = startMcp(box)
  const metas = [
    { threadId: first.id },
    { threadId: second.id, sessionId: second.id },
    { threadId: 'a-subagent', sessionId: first.id },
    { threadId: '../unknown' },
    { threadId: 7, 'x-codex-turn-metadata': 'junk' },
  ]
  const names = await Promise.all(metas.map(meta => served(mcp, meta)))
  assert.deepEqual(names, ['blog', 'wiki', 'blog', 'shop', 'shop'])
})

test('where no hook has run, the workspace in a Codex call names the project', async t => {
  const { box, blog } = await createProjects(t)
  const turn = { workspaces: { [toEngine(blog)]: { has_changes: true } } }
  const meta = { threadId: 'unknown', 'x-codex-turn-metadata': turn }
  assert.equal(await served(startMcp(box), meta), 'blog')
})

test('a client that has roots is asked for them at each call', async t => {
  const { box, shop, blog, wiki } = await createProjects(t)
  const mcp = startMcp(box)
  await mcp.initialize('2025-11-25', { roots: { listChanged: true } })
  const junk = [7, { uri: 'https://example.invalid/a' }, rootAt(`${blog}/README.md`)]
  const answers = [
    ['blog', { result: { roots: [...junk, rootAt(blog), rootAt(wiki)] } }],
    ['shop', { result: { roots: [rootAt(wiki), rootAt(shop)] } }],
    ['shop', { error: { code: -32601, message: 'Method not found' } }],
  ]
  for (const [index, [expected, answer]] of answers.entries()) {
    const response = mcp.request('tools/call', SEARCH)
    const { id } = await until(() => mcp.received.filter(({ method }) => method)[index])
    mcp.send({ id, ...answer })
    assert.equal(codenameIn((await response).result.content[0].text), expected)
  }
})

test('without a handshake, the roots are asked for in a result', async t => {
  const { box, blog } = await createProjects(t)
  const mcp = startMcp(box)
  const params = { ...SEARCH, _meta: stateless({ roots: {} }) }
  const { resultType, inputRequests } = (await mcp.request('tools/call', params)).result
  const [[key, question]] = Object.entries(inputRequests)
  assert.deepEqual([resultType, question], ['input_required', { method: 'roots/list' }])
  const inputResponses = { [key]: { roots: [rootAt(blog)] } }
  const { result } = await mcp.request('tools/call', { ...params, inputResponses })
  assert.equal(codenameIn(result.content[0].text), 'blog')
})

test('switched off, it offers nothing and refuses calls, until it is switched on', async t => {
  const { box } = await createProjects(t)
  const mcp = startMcp(box)
  assert.equal(await served(mcp), 'shop')
  succeeded(await box.run(['off']))
  assert.equal((await mcp.initialize()).result.instructions, undefined)
  assert.deepEqual((await mcp.request('tools/list')).result.tools, [])
  assert.match(await served(mcp), /switched Watchkeep off/)
  succeeded(await box.run(['on']))
  assert.equal(await served(mcp), 'shop')
})

test('in the home folder it refuses calls and writes nothing', async t => {
  const box = createSandbox(t)
  const before = box.snapshot(box.root)
  const mcp = startMcp(box, { cwd: box.home })
  await mcp.initialize()
  const { text, isError } = await mcp.search('anything')
  assert.equal(isError, true)
  assert.match(text, /home folder/)
  succeeded(await mcp.close())
  assert.deepEqual(box.snapshot(box.root), before)
})
