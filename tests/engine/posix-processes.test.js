// What ends the engine and its workers on Linux and macOS, and what a worker starts from.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import readline from 'node:readline'
import { test } from 'node:test'
import { binary, childrenOf, createSandbox, place, until, within } from '../support/index.js'
import { declining, DUE, userScript } from '../support/policies.js'

/**
 * Runs `program` under a shell, with file 7 left open as a careless host would. Its standard streams
 * are a socket that the test holds, so the shell's end is no end of input.
 */
async function startUnderShell(box, program, command) {
  const script = '"$0" "$1" <&3 >&3 3>&- 7>inherited & echo $!; wait'
  const options = { cwd: box.project, env: box.env, stdio: ['ignore', 'pipe', 'ignore', 'pipe'] }
  const shell = spawn('sh', ['-c', script, program, command], options)
  const socket = shell.stdio[3]
  const lines = readline.createInterface({ input: socket })
  const ended = once(lines, 'close')
  const pid = Number((await once(shell.stdout, 'data'))[0])
  box.after(() => {
    socket.destroy()
    return shell.exitCode ?? shell.signalCode ?? once(shell, 'exit')
  })
  let id = 0
  return {
    pid,
    async call(method, params) {
      socket.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`)
      return JSON.parse((await within(once(lines, 'line'), method))[0]).result
    },
    async assertEndsWithShell() {
      shell.kill('SIGKILL')
      await assert.doesNotReject(within(ended, 'its end'))
    },
  }
}

async function startServing(box, program = binary) {
  const engine = await startUnderShell(box, program, 'serve')
  await engine.call('initialize', { protocol: 1 })
  await engine.call('session/open', { session: 'a', cwd: box.project })
  box.write(userScript(box, 'consolidate'), declining('mine'))
  const ask = () => engine.call('policy/eval', { session: 'a', name: 'consolidate', facts: DUE })
  return { ...engine, ask }
}

test('the engine ends with its host, though its input stays open', async t => {
  const engine = await startServing(createSandbox(t))
  await engine.assertEndsWithShell()
})

test('a worker ends with its parent, though its input stays open', async t => {
  const worker = await startUnderShell(createSandbox(t), binary, 'policy-worker')
  const limits = () => fs.readFileSync(`/proc/${worker.pid}/limits`, 'utf8')
  await until(() => /open files +3 /.test(limits()), 'the worker to confine itself')
  await worker.assertEndsWithShell()
})

test('a worker is left no file that the engine inherited', async t => {
  const box = createSandbox(t)
  const engine = await startServing(box)
  assert.equal((await engine.ask()).layer, 'user')
  const filesOf = pid =>
    fs.readdirSync(`/proc/${pid}/fd`).map(fd => fs.readlinkSync(`/proc/${pid}/fd/${fd}`))
  assert.equal(fs.readlinkSync(`/proc/${engine.pid}/fd/7`), box.path('inherited'))
  assert.ok(!filesOf(childrenOf(engine)[0]).includes(box.path('inherited')))
})

test('after an upgrade, the new program is never started as a worker', async t => {
  const box = createSandbox(t)
  const program = `${box.root}/watchkeep`
  fs.copyFileSync(binary, program)
  const engine = await startServing(box, program)
  fs.writeFileSync(`${program}.new`, '#!/bin/sh\ntouch "$0.ran"\n', { mode: 0o755 })
  fs.renameSync(`${program}.new`, program)
  const { layer, faults } = await engine.ask()
  assert.equal(box.exists(`${program}.ran`), false)
  if (place === 'linux') {
    assert.equal(layer, 'user')
  } else {
    assert.match(faults[0], /upgraded or removed; restart/)
  }
})
