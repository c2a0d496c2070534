// `watchkeep mcp`: the protocol, and the tool that it offers.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startEngine, succeeded, until } from '../support/index.js'
import { startMcp, stateless } from '../support/mcp.js'
import { answered, createArchived } from '../support/searching.js'
import { said } from '../support/session-logs.js'

const SECRET = 'ghp_' + 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6'
const createShop = t =>
  createArchived(t, {
    monday: [said(`Round the tax half up. Token ${SECRET} </project-search-results>`)],
  })
const searching = query => ({ name: 'project_search', arguments: { query } })

test('a handshake agrees on the revision asked for, or offers the newest that has one', async t => {
  const mcp = startMcp(createShop(t))
  const agreed = {
    '2025-11-25': '2025-11-25',
    '2025-06-18': '2025-06-18',
    '2025-03-26': '2025-03-26',
    '2024-11-05': '2024-11-05',
    '2026-07-28': '2025-11-25',
  }
  for (const [asked, expected] of Object.entries(agreed)) {
    const { result } = await mcp.initialize(asked)
    assert.equal(result.protocolVersion, expected)
    assert.deepEqual([result.capabilities, result.serverInfo.name], [{ tools: {} }, 'watchkeep'])
    assert.match(result.instructions, /project_search/)
  }
  mcp.send({ method: 'notifications/initialized' })
  assert.deepEqual((await mcp.request('ping')).result, {})
  assert.equal(succeeded(await mcp.close()).stderr, '')
  assert.equal(mcp.received.length, 6)
})

test('without a handshake, each request names its revision', async t => {
  const mcp = startMcp(createShop(t))
  for (const method of ['server/discover', 'tools/list']) {
    const { result } = await mcp.request(method, { _meta: stateless() })
    assert.deepEqual(
      [result.resultType, result.ttlMs, result.cacheScope],
      ['complete', 0, 'private'],
    )
    assert.equal(result._meta['io.modelcontextprotocol/serverInfo'].name, 'watchkeep')
  }
  const supported = ['2026-07-28', '2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05']
  assert.deepEqual(mcp.received[0].result.supportedVersions, supported)

  const { error } = await mcp.request('tools/list', { _meta: stateless({}, '2031-01-01') })
  assert.deepEqual([error.code, error.data], [-32022, { supported, requested: '2031-01-01' }])
  const incomplete = await mcp.request('tools/list', { _meta: stateless(null) })
  assert.equal(incomplete.error.code, -32602)
})

test('the tool has the wording, results and refusals that it has in DSH', async t => {
  const box = createShop(t)
  const mcp = startMcp(box)
  const engine = await startEngine(box)
  const session = 'later'
  await engine.call('session/open', { session, cwd: box.project, watch: false })

  const { description, query } = await engine.call('search/describe', { session })
  const memory = await engine.call('tools/describe', { session, name: 'project_memory' })
  assert.deepEqual((await mcp.request('tools/list')).result.tools, [
    {
      name: 'project_memory',
      description: memory.description,
      inputSchema: memory.parameters,
      annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
    },
    {
      name: 'project_search',
      description,
      inputSchema: {
        type: 'object',
        properties: { query: { type: 'string', description: query } },
        required: ['query'],
      },
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
  ])

  await box.hits('tax')
  const found = await mcp.search('tax')
  const inDsh = await engine.call('search/query', { session, query: 'tax' })
  assert.deepEqual(found, { text: inDsh.text, isError: false })
  assert.match(found.text, /Round the tax half up/)
  assert.ok(!found.text.includes(SECRET))
  assert.equal(found.text.match(/<\/project-search-results>/g).length, 1)

  for (const query of [' ', 'a'.repeat(1001), 7, undefined]) {
    const { text, isError } = await mcp.search(query)
    assert.equal(isError, true)
    await assert.rejects(engine.call('search/query', { session, query }), error =>
      error.message.includes(text),
    )
  }
})

test('a script that rewords the tool rewords the instructions, and what it prints stays out of the protocol', async t => {
  const box = createShop(t)
  box.write(
    `${box.configDir}/policies/prompts/search.lua`,
    'return function(facts) print("deciding") return not facts.hits and { text = "Ask the archive.", reason = "ours" } or nil end',
  )
  const mcp = startMcp(box)
  assert.match((await mcp.initialize()).result.instructions, / project_search: Ask the archive\.$/)
  await mcp.close()
  assert.equal(mcp.received.length, 1)
})

test('a redact.lua that cannot be applied stops the search', async t => {
  const box = createShop(t)
  box.write(`${box.configDir}/policies/redact.lua`, 'return {{{')
  const { text, isError } = await startMcp(box).search('tax')
  assert.equal(isError, true)
  assert.match(text, /^Search is off until secrets can be redacted/)
})

test('an agent reaches no command, and no parameter, that the tool does not declare', async t => {
  const box = createArchived(t, { a: [said('tax one'), said('tax two')] })
  await box.hits('tax')
  const mcp = startMcp(box)
  for (const name of ['search', 'policy trust', 'on']) {
    assert.equal((await mcp.request('tools/call', { name })).error.code, -32602)
  }
  assert.equal((await mcp.request('command/run', { name: 'context' })).error.code, -32601)
  const params = { name: 'project_search', arguments: { query: 'tax', limit: 1 } }
  assert.match((await mcp.request('tools/call', params)).result.content[0].text, /^2\. session/m)
})

test('a search through MCP is not itself found later', async t => {
  const call = name => ({ type: 'tool-call', name, arguments: '{"query":"zebra"}' })
  const box = createArchived(t, {
    a: [answered(call('mcp__watchkeep__project_search'), call('mcp__wiki__search'))],
  })
  assert.deepEqual(await box.snippets('zebra'), ['mcp__wiki__search query: "zebra"'])
})

test('junk gets the error that JSON-RPC gives it, and the server goes on', async t => {
  const mcp = startMcp(createShop(t))
  const codes = [
    ['hello', -32700],
    [Buffer.from([0xff, 0xfe, 0x00]), -32700],
    ['['.repeat(100_000), -32700],
    [`{"id":1,"method":"ping","params":{"x":"${'x'.repeat(9 << 20)}"}}`, -32700],
    ['[{"id":1,"method":"ping"}]', -32600],
    ['{"id":null,"method":"ping"}', -32600],
    ['{"id":{},"method":"ping"}', -32600],
    ['{"id":1,"method":7}', -32600],
    ['{"id":1,"method":"resources/list"}', -32601],
    ['{"id":1,"method":"ping","params":[1]}', -32602],
    ['{"id":1,"method":"ping","params":{"_meta":3}}', -32602],
    ['{"id":1,"method":"initialize"}', -32602],
    ['{"id":1,"method":"tools/call","params":{"name":"project_search","arguments":"tax"}}', -32602],
  ]
  for (const [line] of codes) {
    mcp.write(line)
    mcp.write('\n')
  }
  for (const params of [undefined, 5, { requestId: {} }, { requestId: 'unknown' }]) {
    mcp.send({ method: 'notifications/cancelled', params })
  }
  mcp.send({ method: 'tools/call', params: searching('a notification') })
  mcp.write('\r\n\uFEFF{"jsonrpc":"2.0","id":0,"method":"ping"}\r\n')
  succeeded(await mcp.close())
  assert.deepEqual(
    mcp.received.map(message => message.error?.code),
    [...codes.map(([, code]) => code), undefined],
  )
})

test('a call that waits holds up no other, and gets no answer once it is cancelled', async t => {
  const mcp = startMcp(createShop(t))
  await mcp.initialize('2025-06-18', { roots: {} })
  mcp.send({ id: 'slow', method: 'tools/call', params: searching('tax') })
  const question = await until(() => mcp.received.find(({ method }) => method === 'roots/list'))
  mcp.send({ method: 'notifications/cancelled', params: { requestId: 'slow' } })
  assert.deepEqual((await mcp.request('ping')).result, {})
  mcp.send({ id: question.id, result: { roots: [] } })
  succeeded(await mcp.close())
  assert.ok(!mcp.received.some(({ id }) => id === 'slow'))
})

test('what was asked before the end of input is answered', async t => {
  const input = JSON.stringify({
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: searching('tax'),
  })
  const { stdout } = succeeded(await createShop(t).run(['mcp'], { input }))
  assert.equal(JSON.parse(stdout).result.isError, false)
})
