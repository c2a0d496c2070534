// The socket of `serve --socket`: who can reach it, and how it comes and goes.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import net from 'node:net'
import path from 'node:path'
import { test } from 'node:test'
import { binary, createSandbox, startServer, until } from '../support/index.js'
import { agentOf } from '../support/notices.js'

const modeOf = file => fs.lstatSync(file).mode & 0o777

async function assertServes(server) {
  assert.deepEqual(await (await server.connect()).call('ping'), {})
}

async function assertRefused(box, socketPath, message) {
  const { code, stdout, stderr } = await box.run(['serve', '--socket', socketPath])
  assert.deepEqual([code, stdout], [1, ''])
  assert.match(stderr, message)
}

function privateFolder(box) {
  fs.mkdirSync(box.path('../run'), { mode: 0o700 })
  return box.path('../run')
}

test('the socket is in the state folder, and only its owner can reach it', async t => {
  const box = createSandbox(t)
  const umask = process.umask(0)
  const starting = startServer(box)
  process.umask(umask)
  const server = await starting
  assert.equal(server.path, `${box.stateDir}/v1/socket/engine.sock`)
  assert.deepEqual([modeOf(path.dirname(server.path)), modeOf(server.path)], [0o700, 0o600])
  await assertServes(server)
})

test('a state folder with a long path gets a short socket, the same each time', async t => {
  const box = createSandbox(t)
  const env = { XDG_STATE_HOME: box.path('..', 'long'.repeat(30)) }
  const first = await startServer(box, { env })
  assert.match(first.path, /^\/tmp\/watchkeep-[0-9a-f]{16}\/engine\.sock$/)
  t.after(() => fs.rmSync(path.dirname(first.path), { recursive: true }))
  await assertServes(first)
  await first.process.stop()
  assert.equal((await startServer(box, { env })).path, first.path)
  await assertRefused(box, `${env.XDG_STATE_HOME}/s`, /too long for a socket/)
})

test('a path is taken from the current folder, and only with --socket', async t => {
  const box = createSandbox(t)
  const server = await startServer(box, { path: '../new/s' })
  assert.equal(server.path, box.path('../new/s'))
  await assertServes(server)
  const { code, stderr } = await box.run(['serve', '../new/s'])
  assert.equal(code, 2)
  assert.match(stderr, /unexpected argument \.\.\/new\/s/)
})

test('a folder that others can enter, or a link to one, is refused and left as it is', async t => {
  const box = createSandbox(t)
  const folder = privateFolder(box)
  fs.symlinkSync(folder, box.path('../link'))
  await assertRefused(box, '../link/s', /link must be a folder of yours with mode 700/)
  await assertRefused(box, '../link/./s', /link must be a folder of yours with mode 700/)
  fs.chmodSync(folder, 0o750)
  await assertRefused(box, '../run/s', /run must be a folder of yours with mode 700/)
  assert.deepEqual([modeOf(folder), fs.readdirSync(folder)], [0o750, []])
})

test('a file that is not a socket is never deleted', async t => {
  const box = createSandbox(t)
  const file = `${privateFolder(box)}/s`
  box.write(file, 'notes')
  await assertRefused(box, file, /is not a socket/)
  assert.equal(box.read(file), 'notes')

  box.remove(file)
  const server = await startServer(box, { path: file })
  box.remove(file)
  box.write(file, 'later notes')
  assert.equal((await server.process.stop()).code, 0)
  assert.equal(box.read(file), 'later notes')
})

test("another program's socket is left to it", async t => {
  const box = createSandbox(t)
  const file = `${privateFolder(box)}/s`
  const other = net.createServer(socket => socket.destroy()).listen(file)
  box.after(() => other.close())
  await once(other, 'listening')
  const { ino } = fs.statSync(file)
  await assertRefused(box, file, /another program is serving/)
  assert.equal(fs.statSync(file).ino, ino)
})

test("of engines that start at once on a dead one's socket, just one serves", async t => {
  const box = createSandbox(t)
  const dead = await startServer(box)
  await dead.process.stop('SIGKILL')
  assert.ok(fs.statSync(dead.path).isSocket())

  const outcomes = await Promise.allSettled([1, 2, 3, 4].map(() => startServer(box)))
  const refused = outcomes.filter(({ status }) => status === 'rejected')
  assert.equal(refused.length, 3)
  for (const { reason } of refused) assert.match(reason.message, /another engine is serving/)
  await assertServes(outcomes.find(({ value }) => value).value)
})

for (const signal of ['SIGTERM', 'SIGINT']) {
  test(`${signal} closes the sessions of every client, and removes the socket`, async t => {
    const box = createSandbox(t, { files: { 'a.txt': 'one\n' } })
    const server = await startServer(box)
    for (const session of ['first', 'second']) {
      const client = await server.connect()
      await client.call('session/open', { session, cwd: box.project })
      await agentOf(box, client, session).read('a.txt')
    }
    const { code, stderr } = await server.process.stop(signal)
    assert.deepEqual([code, stderr, fs.existsSync(server.path)], [0, '', false])
    const { serving, crashed } = (await box.json(['status'])).server
    assert.deepEqual([serving, crashed], [[], []])

    box.write('a.txt', 'two\n')
    const client = await (await startServer(box)).connect()
    for (const session of ['first', 'second']) {
      await client.call('session/open', { session, cwd: box.project, resume: true })
      assert.match((await agentOf(box, client, session).step()).notice, /-one\n.*\+two/)
    }
  })
}

test('the engine outlives the process that started it', async t => {
  const box = createSandbox(t)
  const file = `${privateFolder(box)}/s`
  // The engine that ends with its parent tells when the other would have ended too.
  const script = `
    mkfifo ../input
    "$0" serve --socket "$1" </dev/null >../listening 2>&1 & echo $!
    until [ -s ../listening ]; do sleep 0.01; done
    "$0" serve <>../input >../answers 2>&1 & echo $!
    echo '{"id":1,"method":"ping"}' >../input
    until [ -s ../answers ]; do sleep 0.01; done`
  const { stdout } = await box.exec('sh', ['-c', script, binary, file])
  const [onSocket, onStdio] = stdout.trim().split('\n').map(Number)
  function isRunning(pid) {
    const { stdout: state } = spawnSync('ps', ['-o', 'stat=', '-p', `${pid}`], { encoding: 'utf8' })
    return /^\s*[^Z\s]/.test(state)
  }
  assert.ok(isRunning(onSocket))
  box.after(() => {
    process.kill(onSocket)
    return until(() => !isRunning(onSocket))
  })
  await until(() => !isRunning(onStdio))
  const socket = net.connect(file).end('{"id":1,"method":"ping"}\n')
  assert.deepEqual(JSON.parse(Buffer.concat(await socket.toArray())).result, {})
})
