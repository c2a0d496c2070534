// Hooks when the background engine is dead, frozen, crashing or cannot be started.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import fs from 'node:fs'
import net from 'node:net'
import path from 'node:path'
import { test } from 'node:test'
import {
  backgroundOf,
  crash,
  folderOf,
  logOf,
  socketOf,
  untilSucceeded,
} from '../support/background.js'
import { contextOf, hookSession } from '../support/hooks.js'
import { createSandbox, ownPidOf, succeeded, until } from '../support/index.js'
import { stateOf } from '../support/processes.js'
import { createUnprivileged } from '../support/unprivileged.js'

const HASTY = { WATCHKEEP_HOOK_WAIT_MS: '' }

function createBox(t) {
  const box = createSandbox(t, { git: true })
  box.env.TMPDIR = `${box.root}/tmp`
  fs.mkdirSync(box.env.TMPDIR)
  return box
}

async function createServed(t) {
  const box = createBox(t)
  const session = hookSession(box, 'claude')
  await session.start()
  return { box, session, pid: (await backgroundOf(box)).pid }
}

const findingsOf = async box =>
  (await box.json(['doctor'])).findings.filter(({ area }) => area === 'background')

function assertWarns(output, pattern) {
  assert.deepEqual(Object.keys(output), ['systemMessage'])
  assert.match(output.systemMessage, pattern)
}

test('a killed engine is restarted by the next hook, which says so once', async t => {
  const { box, session, pid } = await createServed(t)
  await crash(box, pid)
  succeeded(await box.run(['memory', 'add', 'Use tabs.']))
  const output = await session.prompt()
  assert.match(output.systemMessage, /had crashed, and was restarted/)
  assert.match(contextOf(output), /Use tabs/)
  assert.deepEqual(await session.prompt(), {})
  assert.equal((await findingsOf(box))[0].advice, true)
})

test('a frozen engine is warned of once in each session, and then replaced', async t => {
  const { box, pid } = await createServed(t)
  process.kill(pid, 'SIGSTOP')
  const [one, other] = ['claude', 'codex'].map(host => hookSession(box, host, { env: HASTY }))
  assertWarns(await one.prompt(), /did not answer in time/)
  assert.match((await findingsOf(box))[0].problem, /does not answer/)
  assertWarns(await other.prompt(), /did not answer in time|was frozen/)
  await until(async () => {
    assert.equal((await one.prompt()).systemMessage, undefined)
    return !stateOf(pid)
  }, 'the frozen engine to be killed')
  await hookSession(box, 'claude').start()
  await untilSucceeded(box, pid)
})

test('an engine that thaws is kept, and what no hook printed is offered again', async t => {
  const { box, session, pid } = await createServed(t)
  succeeded(await box.run(['memory', 'add', 'Use tabs.']))
  process.kill(pid, 'SIGSTOP')
  await hookSession(box, 'claude', { id: session.id, env: HASTY }).prompt()
  process.kill(pid, 'SIGCONT')
  await until(async () => (await backgroundOf(box)).state === 'running')
  assert.match(contextOf(await session.prompt()), /Use tabs/)
  assert.equal((await backgroundOf(box)).pid, pid)
})

test('stop kills a frozen engine', async t => {
  const { box, pid } = await createServed(t)
  process.kill(pid, 'SIGSTOP')
  assert.deepEqual(await box.json(['stop']), { stopped: true, pid, killed: true })
  assert.equal(stateOf(pid), undefined)
  assert.equal((await backgroundOf(box)).state, 'stopped')
})

test("stop spares a process that has taken over the engine's pid", async t => {
  const { box, pid } = await createServed(t)
  const file = `${folderOf(box)}/engine.json`
  const record = JSON.parse(box.read(file))
  await crash(box, pid)
  const bystander = box.launch(['serve'])
  bystander.child.stdin.write('not JSON\n')
  await until(() => bystander.stdout, 'the bystander to answer')
  box.write(file, JSON.stringify({ ...record, pid: ownPidOf(bystander) }))
  assert.deepEqual(await box.json(['stop']), { stopped: false })
  bystander.child.stdin.end()
  succeeded(await bystander.done)
})

test('an engine that fails at its start is tried a few times, and then after a pause', async t => {
  const box = createBox(t)
  fs.mkdirSync(path.dirname(socketOf(box)), { recursive: true, mode: 0o700 })
  box.write(socketOf(box), 'in the way')
  const session = hookSession(box, 'codex')
  assertWarns(await session.start(), /has crashed/)
  for (let call = 0; call < 12; call++) assert.deepEqual(await session.prompt(), {})
  const starts = logOf(box).match(/is not a socket/g).length
  assert.ok(starts >= 4 && starts <= 6, `${starts} starts`)
  const [finding] = await findingsOf(box)
  assert.ok(!finding.advice && finding.remedy.includes('engine.log'))

  box.remove(socketOf(box))
  await box.run(['stop'])
  await session.prompt()
  assert.equal((await backgroundOf(box)).state, 'running')
})

const HOMELESS = { XDG_STATE_HOME: '', XDG_CONFIG_HOME: '', XDG_CACHE_HOME: '' }
const UNSTARTABLE = {
  'a state folder that cannot be made': box => ({ XDG_STATE_HOME: `${box.home}/.gitconfig` }),
  'a home that is no folder': () => ({ ...HOMELESS, HOME: '/dev/null' }),
  'a home that is no absolute path': () => ({ ...HOMELESS, HOME: 'here' }),
}

for (const [name, variablesFor] of Object.entries(UNSTARTABLE)) {
  test(`each session is warned once of ${name}`, async t => {
    const box = createBox(t)
    for (const host of ['claude', 'codex']) {
      const session = hookSession(box, host, { env: variablesFor(box) })
      assertWarns(await session.prompt(), /cannot start its background engine.* The cause: ./)
      assert.deepEqual(await session.stop(), {})
    }
    assert.deepEqual(box.snapshot(), {})
  })
}

test('a read-only state folder is warned of once, and doctor names it', async t => {
  const box = createUnprivileged(t)
  Object.assign(box.env, {
    XDG_STATE_HOME: box.path('state'),
    TMPDIR: box.root,
    WATCHKEEP_HOOK_WAIT_MS: '30000',
  })
  box.write('state/watchkeep/v1/background/start.lock')
  box.chmod('a-w')
  async function call() {
    const hook = box.launch(['hook', 'codex'])
    const input = { session_id: 'a', cwd: box.project, hook_event_name: 'UserPromptSubmit' }
    hook.child.stdin.end(JSON.stringify(input))
    return JSON.parse(succeeded(await hook.done).stdout || '{}')
  }
  assertWarns(await call(), /cannot start.*permission denied/)
  assert.deepEqual(await call(), {})
  assert.match((await box.run(['doctor'])).stdout, /cannot keep its files in/)
})

test('a warning waits for a call at which the host shows it', async t => {
  const box = createBox(t)
  const session = hookSession(box, 'claude', { env: { XDG_STATE_HOME: `${box.home}/.gitconfig` } })
  assert.deepEqual(await session.send('PreCompact'), {})
  assert.deepEqual(await session.send('PreToolUse', { agent_id: 'a1' }), {})
  assertWarns(await session.send('PreToolUse'), /cannot start/)
})

test('with nowhere to remember a warning, only the start of a session gives it', async t => {
  const box = createBox(t)
  const env = { XDG_STATE_HOME: '/dev/null', TMPDIR: '/dev/null' }
  const session = hookSession(box, 'claude', { env })
  assertWarns(await session.start(), /cannot start/)
  assert.deepEqual(await session.prompt(), {})
})

test('nothing is sent to a socket in a folder that others can write in', async t => {
  const box = createBox(t)
  fs.mkdirSync(path.dirname(socketOf(box)), { recursive: true })
  fs.chmodSync(path.dirname(socketOf(box)), 0o777)
  let connections = 0
  const server = net.createServer(socket => socket.destroy(void connections++))
  await once(server.listen(socketOf(box)), 'listening')
  t.after(() => server.close())
  assertWarns(await hookSession(box, 'claude').start(), /mode 700/)
  assert.equal(connections, 0)
})
