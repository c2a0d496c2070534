// A client that is slow, dead or flooding holds up no other, and leaves nothing behind.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import fs from 'node:fs'
import { test } from 'node:test'
import { connectTo } from '../../rig/socket.js'
import { createSandbox, onWindows, startServer, succeeded, until } from '../support/index.js'
import { agentOf } from '../support/notices.js'

const MEBIBYTE = 2 ** 20
const MAX_IN_FLIGHT = 256

const line = message => `${JSON.stringify(message)}\n`
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))
const never = () => new Promise(() => {})
const procFile = (server, name) => fs.readFileSync(`/proc/${server.pid}/${name}`, 'utf8')
const bytesRead = server => Number(procFile(server, 'io').match(/rchar: (\d+)/)[1])

/** An engine with a bystander, who must be told of changes whatever the other clients do. */
async function start(t) {
  const box = createSandbox(t, { files: { 'a.txt': 'one\n' } })
  const server = await startServer(box)
  async function join(session, options) {
    const client = await server.connect(options)
    await client.call('session/open', { session, cwd: box.project })
    return client
  }
  const bystander = await join('bystander')
  const agent = agentOf(box, bystander, 'bystander')
  await agent.read('a.txt')
  async function assertOthersAreServed() {
    fs.appendFileSync(box.path('a.txt'), 'more\n')
    assert.deepEqual((await agent.step()).changes, [{ path: 'a.txt', action: 'modified' }])
  }
  const clientsInStatus = async () => (await box.json(['status'])).server.serving.length
  return { box, server, join, bystander, assertOthersAreServed, clientsInStatus }
}

/** Sends 16 MiB of requests whose answers are as long, and reads none of those. */
async function startDeafClient({ box, server, bystander }) {
  const before = bytesRead(server)
  const ids = times(4096, index => `${index}`.padEnd(4096))
  const socket = (await connectTo(server.path)).on('error', () => {})
  box.after(() => socket.destroy())
  socket.write(line({ method: 'session/open', params: { session: 'deaf', cwd: box.project } }))
  for (const id of ids) socket.write(line({ id, method: 'ping' }))
  await until(() => bytesRead(server) - before > MEBIBYTE)
  // Each of these takes a turn of the engine's loop, in which it could read on.
  for (let turn = 0; turn < 1000; turn++) await bystander.call('ping')
  return { socket, ids, taken: bytesRead(server) - before }
}

test('a client that does not read is not read from, and loses nothing', async t => {
  const scene = await start(t)
  const { socket, ids, taken } = await startDeafClient(scene)
  assert.ok(taken < 4 * MEBIBYTE, `the engine read ${taken} bytes`)
  await scene.assertOthersAreServed()

  // A named pipe has no way to end the input alone.
  const chunks = []
  socket.on('data', chunk => chunks.push(chunk))
  if (onWindows) await until(() => Buffer.concat(chunks).includes(ids.at(-1)))
  await once(socket.end(), 'close')
  const answers = Buffer.concat(chunks).toString().trimEnd().split('\n')
  assert.deepEqual(
    answers.map(answer => JSON.parse(answer).id),
    ids,
  )
})

test('a client that dies with its answers unread has its sessions closed', async t => {
  const scene = await start(t)
  const { socket } = await startDeafClient(scene)
  assert.equal(await scene.clientsInStatus(), 2)
  socket.destroy()
  await until(async () => (await scene.clientsInStatus()) === 1)
  await scene.assertOthersAreServed()
})

test('a client that does not read cannot keep the engine from stopping', async t => {
  const scene = await start(t)
  await startDeafClient(scene)
  const { code, stderr } = await scene.server.process.stop()
  assert.deepEqual([code, stderr], [0, ''])
  const { serving, crashed } = (await scene.box.json(['status'])).server
  assert.deepEqual([serving, crashed], [[], []])
})

test('a client that never answers holds up nobody, and its death ends only its own waits', async t => {
  const { join, assertOthersAreServed, clientsInStatus } = await start(t)
  const late = Promise.withResolvers()
  async function checkRemoteFile(answer) {
    const handlers = { 'host/stat': answer }
    const client = await join('s', { handlers, settings: { maxWaitMs: 60_000 } })
    client.notify('workspace/observe', { session: 's', path: 'far', remote: true, version: '1' })
    const checked = client.call('workspace/check', { session: 's' })
    await until(() => client.of('host/stat').length > 0)
    return { client, checked }
  }
  const mute = await checkRemoteFile(never)
  const slow = await checkRemoteFile(() => late.promise)
  await assertOthersAreServed()

  mute.client.kill()
  await assert.rejects(mute.checked, /ended without an answer/)
  await until(async () => (await clientsInStatus()) === 2)
  late.resolve({ versions: ['2'] })
  assert.deepEqual((await slow.checked).changes, [{ path: 'far', action: 'modified' }])
})

test('half a line waits for its other half', async t => {
  const { server, assertOthersAreServed } = await start(t)
  const client = await server.connect()
  client.write('{"id":1,"meth')
  await assertOthersAreServed()
  assert.deepEqual((await client.raw('od":"ping"}')).result, {})
  client.write('{"id":2,"meth')
  client.kill()
  await assertOthersAreServed()
})

test('junk and an overlong line are refused, and the connection goes on', async t => {
  const { server, assertOthersAreServed } = await start(t)
  const client = await server.connect()
  for (const junk of ['GET / HTTP/1.1', Buffer.from([0xff, 0x00, 0x7b]), '['.repeat(100_000)]) {
    assert.equal((await client.raw(junk)).error.code, -32700)
  }
  client.write('x'.repeat(8 * MEBIBYTE))
  await assertOthersAreServed()
  assert.match((await client.raw('x')).error.message, /at most 8388608 bytes/)
  assert.deepEqual(await client.call('ping'), {})
})

test('a flood is taken in order, and others have their turn in the midst of it', async t => {
  const { server, join, bystander } = await start(t)
  const flooder = await join('flooder')
  const report = restarts => line({ method: 'host/report', params: { restarts, lastFailure: 'x' } })
  async function reportsTaken() {
    const { text } = await bystander.call('command/run', { session: 'bystander', name: 'context' })
    return Number(text.match(/Restarted (\d+)/)?.[1] ?? 0)
  }
  // Stopped, the engine finds the whole flood waiting, and the bystander's request after it.
  process.kill(server.pid, 'SIGSTOP')
  await until(() => /\) T /.test(procFile(server, 'stat')))
  flooder.write(times(900, index => report(index + 1)).join(''))
  const meanwhile = reportsTaken()
  process.kill(server.pid, 'SIGCONT')
  assert.ok((await meanwhile) < 900)
  await flooder.call('ping')
  assert.equal(await reportsTaken(), 900)
})

test('more requests than may be in flight wait for room', async t => {
  const { join } = await start(t)
  const client = await join('s')
  const brief = () => client.call('memory/briefing', { session: 's' })
  const expected = await brief()
  const answers = await Promise.all(times(MAX_IN_FLIGHT + 20, brief))
  assert.deepEqual(answers.at(-1), expected)
})

test("a flood that buries the client's own response is refused, and the response gets through", async t => {
  const { join, assertOthersAreServed } = await start(t)
  const handlers = { 'host/events': () => Promise.reject(new Error('this host keeps no log')) }
  const client = await join('s', { handlers })
  const flood = Promise.allSettled(
    times(1000, () => client.call('archive/write', { session: 's' })),
  )
  await assertOthersAreServed()
  const outcomes = await flood
  for (const { value } of outcomes.slice(0, MAX_IN_FLIGHT))
    assert.match(value.problem, /keeps no log/)
  for (const { reason } of outcomes.slice(MAX_IN_FLIGHT))
    assert.match(reason.message, /too many requests/)
  assert.deepEqual(await client.call('ping'), {})
})

test('requests under way are bounded by their size too', async t => {
  const { join, assertOthersAreServed } = await start(t)
  const client = await join('s', { handlers: { 'host/events': never } })
  const padding = 'x'.repeat(7 * MEBIBYTE)
  const writes = times(11, () => client.call('archive/write', { session: 's', padding }))
  const first = Promise.race(writes.map((write, index) => write.catch(() => index)))
  assert.equal(await first, 10)
  await assert.rejects(writes[10], /too many requests/)
  await assertOthersAreServed()
  client.kill()
})

test('notifications that fail cannot flood standard error', async t => {
  const { server } = await start(t)
  const client = await server.connect()
  times(1000, () => client.notify('no/such'))
  await client.close()
  const lines = (await server.process.stop()).stderr.trimEnd().split('\n')
  assert.equal(lines.length, 101)
  assert.match(lines[99], /unknown method "no\/such"/)
  assert.match(lines[100], /too many warnings/)
})

test("a client's turn rewrites no other client's record, so many cost no more than one", async t => {
  const { box, join } = await start(t)
  const other = await join('other')
  box.write('new.txt')
  await other.call('workspace/check', { session: 'other' })
  await other.call('workspace/turn', { session: 'other', running: false })
  const { server, workspace } = await box.json(['status'])
  const filesIn = watched => watched.map(({ files }) => files)
  assert.deepEqual(filesIn(server.serving.flatMap(({ features }) => features.workspace)), [1, 2])
  assert.deepEqual(
    filesIn(workspace.watched),
    [2],
    'the shared watcher is shown once, as it is now',
  )
})

test("a pass whose client never answers holds up only the project's passes, until it goes", async t => {
  const { box, join, assertOthersAreServed } = await start(t)
  const said = { content: [{ type: 'text', text: 'We use tabs.' }], source: { kind: 'user' } }
  const events = [JSON.stringify({ type: 'user/message', seq: 0, time: 1, data: said })]
  const hostWith = complete => ({
    settings: { forceDedupeMs: 0 },
    handlers: {
      'memory/conversation': ({ from }) => ({ events: events.slice(from) }),
      'model/route': () => ({ latest: { provider: 'scripted', model: 'latest' } }),
      'model/complete': complete,
    },
  })
  const reply = JSON.stringify({ add: [{ text: 'Tabs are used.' }] })
  const mute = await join('mute', hostWith(never))
  const other = await join(
    'other',
    hostWith(() => ({ finish: 'stop', text: reply })),
  )
  mute.notify('command/run', { session: 'mute', name: 'context-update' })
  await until(() => mute.of('model/complete').length > 0)

  const updated = other.call('command/run', { session: 'other', name: 'context-update' })
  await assertOthersAreServed()
  succeeded(await box.run(['memory', 'add', 'Basil is green.']))
  await other.call('search/query', { session: 'other', query: 'basil' })
  const briefing = async () =>
    JSON.stringify(await other.call('memory/briefing', { session: 'other' }))
  assert.match(await briefing(), /Basil is green/)

  mute.kill()
  await updated
  assert.match(await briefing(), /Tabs are used/)
})

test('clients that have gone leave no descriptor and no session', async t => {
  const { box, server, clientsInStatus } = await start(t)
  // Threads for background jobs come and go with descriptors of other kinds.
  const descriptors = () =>
    fs.readdirSync(`/proc/${server.pid}/fd`).filter(fd => {
      try {
        return /^socket:|inotify/.test(fs.readlinkSync(`/proc/${server.pid}/fd/${fd}`))
      } catch {
        return false
      }
    }).length
  const before = descriptors()
  const clients = []
  for (let index = 0; index < 10; index++) {
    box.write(`../other-${index}/a.txt`)
    const client = await server.connect()
    await client.call('session/open', { session: 'here', cwd: box.project })
    await client.call('session/open', { session: 'there', cwd: box.path(`../other-${index}`) })
    clients.push(client)
  }
  assert.ok(descriptors() >= before + clients.length)
  await Promise.all(clients.map((client, index) => (index % 2 ? client.kill() : client.close())))
  await until(() => descriptors() <= before)
  assert.equal(await clientsInStatus(), 1)
})
