// `serve` on each kind of standard input and output that a host may give it.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import net from 'node:net'
import { test } from 'node:test'
import { openTerminal } from '../../rig/terminal.js'
import { wineProgram } from '../../rig/wine/programs.js'
import {
  binary,
  createSandbox,
  engineFile,
  onWindows,
  toEngine,
  until,
  within,
} from '../support/index.js'
import { MEMORY } from '../support/memory.js'

const line = message => `${JSON.stringify(message)}\n`
const SERVE = `"${toEngine(engineFile)}" serve`

function start(box, [program, args], stdio = ['pipe', 'pipe']) {
  const child = spawn(program, args, {
    cwd: box.project,
    env: box.env,
    stdio: [...stdio, 'ignore'],
  })
  const exited = once(child, 'exit').then(([code]) => code)
  box.after(() => (child.kill('SIGKILL'), exited))
  return { child, input: child.stdin, output: child.stdout, exited }
}

async function startOnSocket(box) {
  const listener = net.createServer({ pauseOnConnect: true }).listen(0, '127.0.0.1')
  await once(listener, 'listening')
  const ours = net.connect(listener.address().port, '127.0.0.1')
  const [theirs] = await once(listener, 'connection')
  const engine = start(box, [binary, ['serve']], [theirs, theirs])
  listener.close()
  theirs.destroy()
  box.after(() => ours.destroy())
  return { ...engine, input: ours, output: ours }
}

const KINDS = {
  "Node's pipes": box => start(box, [binary, ['serve']]),
  "Node's overlapped pipes": box => start(box, [binary, ['serve']], ['overlapped', 'overlapped']),
  'a TCP socket': startOnSocket,
  "Windows's blocking pipes": box => start(box, wineProgram('stdio-host', 'blocking', SERVE)),
  "Windows's overlapped pipes": box => start(box, wineProgram('stdio-host', 'overlapped', SERVE)),
}

for (const [kind, startOn] of Object.entries(KINDS)) {
  test(`it works on while its answers are unread, and loses none: ${kind}`, async t => {
    const box = createSandbox(t)
    const { input, output, exited } = await startOn(box)
    // 12 MiB of answers are more than any of these holds.
    const ids = Array.from({ length: 96 }, (_, index) => `${index}罗勒`.padEnd(2 ** 17))
    for (const id of ids) input.write(line({ id, method: 'ping' }))
    const session = 's'
    input.write(line({ method: 'session/open', params: { session, cwd: toEngine(box.project) } }))
    input.write(
      line({ method: 'command/run', params: { session, name: 'memory', input: 'add Basil.' } }),
    )
    await until(() => box.exists(MEMORY), 'the entry to be stored')

    input.end()
    const written = Buffer.concat(await within(output.toArray(), 'the answers')).toString()
    const answered = written.split('\n').filter(Boolean).map(JSON.parse)
    assert.ok(ids.every((id, index) => answered[index]?.id === id))
    assert.equal(await within(exited, 'the engine to exit'), 0)
  })
}

test("it answers on a TCP socket when the host's variables allow libuv's pool one thread", async t => {
  const box = createSandbox(t)
  const env = { ...box.env, UV_THREADPOOL_SIZE: '1' }
  const { input, output } = await startOnSocket({ ...box, env })
  // The answer to this comes after the next read has begun.
  const params = { session: 's', cwd: toEngine(box.project), name: 'memory', input: 'add Basil.' }
  input.write(line({ method: 'session/open', params }))
  input.write(line({ id: 'added', method: 'command/run', params }))
  let written = ''
  output.on('data', chunk => (written += chunk))
  await until(() => written.includes('"id":"added"'), 'the answer')
})

test('with nothing to read it exits, and with nowhere to write it still does the work', async t => {
  const box = createSandbox(t)
  const exitOn = stdio => within(start(box, [binary, ['serve']], stdio).exited, 'it to exit')
  assert.equal(await exitOn(['ignore', 'ignore']), 0)

  const params = { session: 's', cwd: toEngine(box.project), name: 'memory', input: 'add Basil.' }
  const requests = ['session/open', 'command/run'].map((method, id) => line({ id, method, params }))
  box.write('../requests', requests.join(''))
  const file = fs.openSync(box.path('../requests'))
  box.after(() => fs.closeSync(file))
  assert.equal(await exitOn([file, 'ignore']), 0)
  assert.match(box.read(MEMORY), /Basil/)
})

test('at a terminal it answers what is typed, until the input is ended', async t => {
  const terminal = await openTerminal(createSandbox(t), ['serve'])
  await terminal.type('{"id":"罗勒","method":"ping"}')
  // There is no prompt to wait for, and Wine takes an Enter that came before it was up for Ctrl-J.
  const answer = async () => {
    await terminal.press('Enter')
    return /^.*"result".*$/m.exec(await terminal.screen())?.[0]
  }
  assert.match(await until(answer, 'the answer'), /罗勒/)
  if (onWindows) return // There Ctrl-Z ends it, which Wine's console does not pass on.
  await terminal.press('C-d')
  await terminal.shows(/exit 0/)
})

// Wine 8 loses its way once an inherited socket is full, so this one is never filled.
test("on Windows it answers on a socket of Winsock's", async t => {
  const box = createSandbox(t)
  const { input, output, exited } = start(box, wineProgram('stdio-host', 'socket', SERVE))
  input.write(line({ id: '罗勒', method: 'ping' }))
  const [answer] = await within(once(output, 'data'), 'the answer')
  assert.equal(JSON.parse(answer).id, '罗勒')
  input.end()
  assert.equal(await within(exited, 'the engine to exit'), 0)
})

test('on Windows it ends after its parent, though its input never does', async t => {
  const box = createSandbox(t)
  const host = start(box, wineProgram('stdio-host', 'endless', SERVE))
  const params = { session: 's', cwd: toEngine(box.project) }
  host.input.write(line({ id: 1, method: 'session/open', params }))
  const serving = async () => (await box.json(['status'])).server.serving.length
  await until(serving, 'the session to open')
  host.child.kill('SIGKILL')
  await until(async () => (await serving()) === 0, 'the engine to end')
})
