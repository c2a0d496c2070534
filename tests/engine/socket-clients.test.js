// Several clients of one engine, each with its own host, settings and sessions.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createSandbox, ownPidOf, startEngine, startServer } from '../support/index.js'
import { agentOf } from '../support/notices.js'

async function start(t, files = {}) {
  const box = createSandbox(t, { files })
  const server = await startServer(box)
  /** A client with one session in the project. */
  async function join(session, options) {
    const client = await server.connect(options)
    await client.call('session/open', { session, cwd: box.project })
    const context = async () =>
      (await client.call('command/run', { session, name: 'context' })).text
    return { ...agentOf(box, client, session), client, context }
  }
  return { box, server, join }
}

const serving = async box => (await box.json(['status'])).server.serving

for (const names of [
  ['basil', 'mint'],
  ['same', 'same'],
]) {
  test(`two clients are each told of the other's write, by name: ${names}`, async t => {
    const { join } = await start(t, { 'a.txt': 'one\n', 'b.txt': 'one\n' })
    const [first, second] = [await join(names[0]), await join(names[1])]
    await first.read('a.txt', 'b.txt')
    await second.read('a.txt', 'b.txt')
    await first.write('a.txt', 'from the first\n')
    await second.write('b.txt', 'from the second\n')

    const [toFirst, toSecond] = [await first.step(), await second.step()]
    assert.deepEqual(toFirst.changes, [{ path: 'b.txt', action: 'modified' }])
    assert.match(toFirst.notice, new RegExp(`"b.txt"\\s+\\(written by session "${names[1]}"`))
    assert.deepEqual(toSecond.changes, [{ path: 'a.txt', action: 'modified' }])
    assert.match(toSecond.notice, new RegExp(`"a.txt"\\s+\\(written by session "${names[0]}"`))
  })
}

test("a client can neither reach nor close another's session", async t => {
  const { box, server, join } = await start(t, { 'a.txt': 'one\n' })
  const owner = await join('s')
  await owner.read('a.txt')
  const other = await server.connect()
  await assert.rejects(other.call('workspace/check', { session: 's' }), /"s" is not open/)
  await assert.rejects(other.call('session/close', { session: 's' }), /"s" is not open/)
  await other.call('session/open', { session: 's', cwd: box.project })
  await other.call('session/close', { session: 's' })
  await other.call('session/open', { session: 's', cwd: box.project })
  await other.close()

  box.write('a.txt', 'two\n')
  assert.match((await owner.step()).notice, /-one\n.*\+two/)
  assert.deepEqual(
    (await serving(box)).map(({ connection, sessions }) => [connection, sessions]),
    [[1, 1]],
  )
})

test('each client has its own settings', async t => {
  const { box, join } = await start(t, { 'a.txt': 'one\n' })
  const terse = await join('terse', { settings: { maxDiffLines: 0 } })
  const plain = await join('plain')
  await terse.read('a.txt')
  await plain.read('a.txt')
  const hasDiff = async agent => (await agent.step()).notice.includes('+changed')
  box.write('a.txt', 'changed\n')
  assert.deepEqual([await hasDiff(terse), await hasDiff(plain)], [false, true])
  assert.match(await terse.context(), /maxDiffLines = 0/)
  assert.doesNotMatch(await plain.context(), /maxDiffLines/)

  await terse.client.call('settings/update', { sources: [] })
  const sources = [{ name: 'a form', values: { maxDiffLines: 0 } }]
  await plain.client.call('settings/update', { sources })
  box.write('a.txt', 'changed again\n')
  assert.deepEqual([await hasDiff(terse), await hasDiff(plain)], [true, false])
})

test("the search tool is worded with its own client's settings", async t => {
  const { box, server } = await start(t)
  box.write(
    `${box.configDir}/policies/prompts/search.lua`,
    'return function(facts) return { text = "cap " .. facts.settings.maxDailyTokens, reason = "a test" } end',
  )
  const low = await server.connect({ settings: { maxDailyTokens: 1000 } })
  const high = await server.connect({ settings: { maxDailyTokens: 9000 } })
  assert.equal((await low.call('search/tool')).description, 'cap 1000')
  assert.equal((await high.call('search/tool')).description, 'cap 9000')
})

test("status shows each client's sessions, report and daily cap", async t => {
  const { box, server, join } = await start(t)
  const low = await join('a', { settings: { maxDailyTokens: 1000 } })
  const high = await join('a', { settings: { maxDailyTokens: 9000 } })
  await high.client.call('session/open', { session: 'b', cwd: box.project })
  await low.client.call('host/report', { missing: ['a model'] })

  const pid = ownPidOf(server)
  const status = await box.json(['status'])
  assert.deepEqual(
    status.server.serving.map(({ pid, sessions, host }) => ({ pid, sessions, host })),
    [
      { pid: pid, sessions: 1, host: { missing: ['a model'] } },
      { pid: pid, sessions: 2, host: undefined },
    ],
  )
  assert.deepEqual(status.model.hosts, [
    { pid: pid, connection: 1, limit: 1000 },
    { pid: pid, connection: 2, limit: 9000 },
  ])
  assert.match(
    await low.context(),
    /0 of 1000 tokens[^]*connection 2 of process \d+ has a cap of 9000/,
  )
  assert.match(await high.context(), /0 of 9000 tokens/)
})

test('an engine that is killed is one crash, however many clients it had', async t => {
  const { box, server, join } = await start(t)
  await join('a')
  await join('b')
  const pid = ownPidOf(server)
  await server.process.stop('SIGKILL')
  const { crashed } = (await box.json(['status'])).server
  assert.deepEqual(
    crashed.map(({ pid }) => pid),
    [pid],
  )
})

test("the engine's requests go to the client whose session it is", async t => {
  const { join } = await start(t)
  const answering = version => ({
    handlers: { 'host/stat': () => ({ versions: [version] }) },
    settings: { maxWaitMs: 60_000 },
  })
  const [unchanged, changed] = [await join('s', answering('1')), await join('s', answering('2'))]
  for (const agent of [unchanged, changed]) {
    await agent.call('observe', { path: 'remote.txt', remote: true, version: '1' })
  }
  assert.deepEqual((await unchanged.step()).changes, [])
  assert.deepEqual((await changed.step()).changes, [{ path: 'remote.txt', action: 'modified' }])
})

test("a socket's client cannot approve a project's scripts, as a host on stdio can", async t => {
  const { box, server } = await start(t, { '.agents/policies/settings.lua': 'return {}' })
  async function trust(client) {
    await client.call('session/open', { session: 's', cwd: box.project })
    const run = input => client.call('command/run', { session: 's', name: 'policy', input })
    await run('')
    return run('trust')
  }
  assert.match((await trust(await server.connect())).text, /Only a person/)
  assert.equal((await trust(await startEngine(box))).kind, 'success')
})

test('a host that the engine cannot serve is refused, and changes nothing', async t => {
  const { join } = await start(t)
  const { client, context } = await join('s', {
    initialize: { host: 'dsh' },
    settings: { maxDiffLines: 3 },
  })
  for (const host of ['emacs', 'pi', 'dsh.live', 'message', '']) {
    await assert.rejects(client.call('initialize', { protocol: 1, host }), {
      code: -32602,
      message: new RegExp(`cannot serve the host "${host}"`),
    })
  }
  assert.match(await context(), /maxDiffLines = 3/)
})

test('a shared watcher follows the client that connected first, while it stays', async t => {
  const { box, join } = await start(t, { 'one/a': '', 'two/a': '' })
  const first = await join('first', { settings: { ignoredDirectories: ['one'] } })
  const second = await join('second', {
    settings: { ignoredDirectories: ['two'], maxWaitMs: 60_000 },
  })
  async function seenOf(name) {
    await second.step()
    box.write({ [`one/${name}`]: '', [`two/${name}`]: '' })
    return (await second.step()).changes.map(({ path }) => path)
  }
  assert.deepEqual(await seenOf('b'), ['two/b'])
  await first.client.close()
  assert.deepEqual(await seenOf('c'), ['one/c'])
})
