// `watchkeep hook` and the life of the background engine, when nothing is broken but the input.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import {
  backgroundOf,
  folderOf,
  logOf,
  socketOf,
  untilStopped,
  untilSucceeded,
} from '../support/background.js'
import {
  completion,
  converse,
  createUser,
  LEARNED,
  startEndpoint,
  use,
} from '../support/endpoint.js'
import { startClaude } from '../support/hook-tools.js'
import { callHook, contextOf, hookSession } from '../support/hooks.js'
import {
  binary,
  createSandbox,
  onWindows,
  place,
  succeeded,
  toEngine,
  until,
} from '../support/index.js'
import { placeRelease } from '../support/installing.js'
import { userScript } from '../support/policies.js'
import { stateOf } from '../support/processes.js'

const RULE = 'Deploy only with make ship.'
const PATIENT = { WATCHKEEP_HOOK_WAIT_MS: '30000' }

async function createRemembering(t) {
  const box = createSandbox(t, { git: true, files: { 'a.txt': 'one\n' } })
  box.after(() => box.run(['stop']))
  succeeded(await box.run(['memory', 'add', RULE]))
  return box
}

const startOf = (box, id, more) => ({
  session_id: id,
  cwd: toEngine(box.project),
  hook_event_name: 'SessionStart',
  source: 'startup',
  ...more,
})

test('ten hooks that race start one engine, and each is answered', async t => {
  const box = await createRemembering(t)
  const hosts = Array.from({ length: 10 }, (_, index) => (index % 2 ? 'claude' : 'codex'))
  for (const output of await Promise.all(hosts.map(host => hookSession(box, host).start()))) {
    assert.ok(contextOf(output).includes(RULE))
    assert.equal(output.systemMessage, undefined)
  }
  const { background, server } = await box.json(['status'])
  assert.deepEqual([background.state, background.crashes], ['running', 0])
  assert.deepEqual(new Set(server.serving.map(({ pid }) => pid)), new Set([background.pid]))
  assert.equal(logOf(box), '', 'a second engine would have complained of the first')
  assert.match((await box.run(['status'])).stdout, /background engine is running \(version/)
})

test('stop ends it, can be repeated, and the session goes on in the next engine', async t => {
  const box = await createRemembering(t)
  assert.deepEqual(await box.json(['stop']), { stopped: false })
  const session = hookSession(box, 'claude')
  await session.start()
  const { pid } = await backgroundOf(box)
  assert.deepEqual(await box.json(['stop']), { stopped: true, pid, killed: false })
  assert.match(succeeded(await box.run(['stop'])).stdout, /is not running/)
  assert.deepEqual((await box.json(['status'])).server.crashed, [])

  assert.equal((await session.prompt()).systemMessage, undefined)
  assert.equal((await backgroundOf(box)).state, 'running')
})

test('it exits when idle', async t => {
  const box = await createRemembering(t)
  box.write(userScript(box, 'settings'), 'return { backgroundIdleMs = 200 }\n')
  assert.ok(contextOf(await hookSession(box, 'codex').start()).includes(RULE))
  await untilStopped(box)
  const { serving, crashed } = (await box.json(['status'])).server
  assert.deepEqual([serving, crashed], [[], []])
})

test('an idle engine waits for a pass to finish', async t => {
  const box = createUser(t, { settings: 'backgroundIdleMs = 100' })
  const endpoint = await startEndpoint(t)
  await use(box, `${endpoint.url}/v1`)
  // Many times the idle time.
  endpoint.script(response => setTimeout(completion(LEARNED), 1500, response))
  await (await converse(box)).end()
  await until(() => endpoint.requests.some(({ method }) => method === 'POST'))
  await untilStopped(box)
  assert.match((await box.json(['memory'])).text, /make check/)
})

test('input is read as hosts and shells write it', async t => {
  const box = await createRemembering(t)
  const pretty = id => JSON.stringify(startOf(box, id), null, 2)
  const large = JSON.stringify(startOf(box, 'large', { padding: 'line\n'.repeat(4_000_000) }))
  for (const input of [
    `${pretty('a')}\n`,
    `\uFEFF${pretty('b').replaceAll('\n', '\r\n')}`,
    large,
  ]) {
    const { stdout } = succeeded(await box.run(['hook', 'claude'], { input, env: PATIENT }))
    assert.ok(contextOf(JSON.parse(stdout)).includes(RULE))
  }
})

test('input past 32 MiB passes quietly', async t => {
  const box = await createRemembering(t)
  const padding = 'x'.repeat(32 << 20)
  assert.deepEqual(await callHook(box, 'claude', startOf(box, 'huge', { padding })), {})
})

const JUNK = { empty: '', text: 'hello\n', cut: '{"session_id":', list: '[1]', bytes: '\xff\0\n\n' }

for (const [name, junk] of Object.entries(JUNK)) {
  test(`junk is warned of once, and blocks nothing: ${name}`, async t => {
    const box = await createRemembering(t)
    const options = { input: Buffer.from(junk, 'latin1'), env: PATIENT }
    const first = JSON.parse(succeeded(await box.run(['hook', 'codex'], options)).stdout)
    assert.deepEqual(Object.keys(first), ['systemMessage'])
    assert.match(first.systemMessage, /one whole JSON object/)
    assert.equal(succeeded(await box.run(['hook', 'codex'], options)).stdout, '')
  })
}

test('a hook whose input never ends gives up', async t => {
  const box = await createRemembering(t)
  const hook = box.launch(['hook', 'claude'])
  hook.child.stdin.write('{"session_id":"a"')
  assert.match(succeeded(await hook.done).stdout, /^{"systemMessage":".*JSON object/)
})

test('wrong arguments exit with 0, since 2 would block the host', async t => {
  const box = await createRemembering(t)
  for (const words of [[], ['dsh'], ['../claude'], ['claude', '--fast'], ['--json']]) {
    const input = JSON.stringify(startOf(box, `with ${words}`))
    const { stdout } = succeeded(await box.run(['hook', ...words], { input }))
    assert.match(JSON.parse(stdout).systemMessage, /wrong arguments/)
  }
  assert.match(succeeded(await box.run(['hook', '--help'])).stdout, /claude or codex/)
  assert.equal((await backgroundOf(box)).state, 'stopped')
})

test('a hook that cannot print exits with 0, and its text is offered again', async t => {
  const box = await createRemembering(t)
  const options = { input: JSON.stringify(startOf(box, 'a')), env: PATIENT }
  succeeded(await box.exec('sh', ['-c', '"$0" hook claude >&- 2>&-', binary], options))
  assert.ok(contextOf(await hookSession(box, 'claude', { id: 'a' }).prompt()).includes(RULE))
})

test('a person at a terminal gets help', async t => {
  const box = createSandbox(t)
  const typed = await box.exec('script', ['-qec', `'${binary}' hook claude`, '/dev/null'])
  assert.match(succeeded(typed).stdout, /Usage: watchkeep hook/)
})

test('its log stays bounded', async t => {
  const box = await createRemembering(t)
  const session = hookSession(box, 'claude')
  await session.start()
  // The engine may look at any moment, so only the last, short write takes it over the limit.
  const log = `${folderOf(box)}/engine.log`
  fs.writeFileSync(log, 'an old line\n'.repeat(Math.floor((256 << 10) / 12)))
  fs.appendFileSync(log, 'the last\n')
  await session.prompt()
  await until(() => logOf(box).length <= 128 << 10 && logOf(box).endsWith('the last\n'))
  assert.match(logOf(box), /^an old line\n/)
})

test("git's variables are each project's own, not those of the hook that started it", async t => {
  const box = await createRemembering(t)
  box.git('init', '--quiet', '../other')
  box.write({ '../ignore-x': '*.x\n', '../ignore-y': '*.y\n' })
  const ignoring = file => ({
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'core.excludesFile',
    GIT_CONFIG_VALUE_0: box.path(file),
  })
  const first = hookSession(box, 'claude', { env: ignoring('../ignore-x') })
  const second = hookSession(box, 'codex', { env: ignoring('../ignore-y'), cwd: '../other' })
  for (const [session, folder, told, ignored] of [
    [first, '.', 'new.y', 'new.x'],
    [second, '../other', 'new.x', 'new.y'],
  ]) {
    await session.start()
    await session.prompt()
    await session.stop()
    box.write({ [`${folder}/${ignored}`]: 'text\n', [`${folder}/${told}`]: 'text\n' })
    const notice = contextOf(await session.prompt())
    assert.ok(notice.includes(told) && !notice.includes(ignored), notice)
  }
})

test("a SHA-256 repository is read by the git on its own hooks' PATH", async t => {
  const box = createSandbox(t, { files: { 'a.txt': 'one\n' } })
  box.git('init', '--quiet', '--object-format=sha256')
  box.commit()
  const git = succeeded(await box.exec('sh', ['-c', 'command -v git'])).stdout.trim()
  box.write('../bin/git', `#!/bin/sh\n: > '${box.root}/ran'\nexec '${git}' "$@"\n`)
  fs.chmodSync(box.path('../bin/git'), 0o755)
  await hookSession(box, 'claude', { cwd: '../bin' }).start()

  const session = hookSession(box, 'claude', { env: { PATH: box.path('../bin') } })
  const claude = await startClaude(box, session)
  box.write('a.txt', 'staged by someone else\n')
  box.git('add', 'a.txt')
  assert.match((await claude.shell('git reset --hard')).refusal, /a\.txt/)
  assert.ok(box.exists('../ran'))
})

test('it is detached, and keeps nothing of the hook that started it', async t => {
  const box = await createRemembering(t)
  const env = { ...PATIENT, ANTHROPIC_API_KEY: 'a-made-up-key', HTTPS_PROXY: 'x', GIT_DIR: 'x' }
  const input = JSON.stringify(startOf(box, 'a'))
  succeeded(await box.exec('sh', ['-c', '"$0" hook claude 7< a.txt', binary], { input, env }))
  const { pid } = await backgroundOf(box)
  const variables = box.read(`/proc/${pid}/environ`).match(/(?<=^|\0)[^=\0]+/g)
  const ofLauncher = place === 'qemu' ? ['LD_PRELOAD', 'LINUX_PID', 'PWD'] : []
  const isHandedDown = name => !name.endsWith('SAN_OPTIONS') && !ofLauncher.includes(name)
  assert.deepEqual(variables.filter(isHandedDown).sort(), [
    'HOME',
    'XDG_CACHE_HOME',
    'XDG_CONFIG_HOME',
    'XDG_STATE_HOME',
  ])
  assert.equal(fs.readlinkSync(`/proc/${pid}/cwd`), '/')
  assert.equal(Number(box.read(`/proc/${pid}/stat`).split(' ')[5]), pid, 'it leads a session')
  const targetOf = fd => fs.readlinkSync(`/proc/${pid}/fd/${fd}`)
  const log = `${folderOf(box)}/engine.log`
  assert.deepEqual([0, 1, 2].map(targetOf), ['/dev/null', log, log])
  assert.notEqual(targetOf(7), box.path('a.txt'))
  assert.equal(fs.statSync(socketOf(box)).mode & 0o777, 0o600)
  await box.run(['stop'])
  assert.ok(!JSON.stringify(box.snapshot(box.root)).includes('a-made-up-key'))
})

for (const [what, pathOf] of Object.entries({
  socket: socketOf,
  'state folder': box => box.stateDir,
})) {
  test(`it exits once deleted: its ${what}`, async t => {
    const box = await createRemembering(t)
    await hookSession(box, 'claude').start()
    const { pid } = await backgroundOf(box)
    fs.rmSync(pathOf(box), { recursive: true, maxRetries: 3 })
    await until(() => !stateOf(pid), 'the engine to end')
    assert.ok(!box.exists(socketOf(box)))
  })
}

/** Puts a copy of the binary in place as an upgrade does, perhaps with another major version. */
function installCopy(box, name, major) {
  const program = `${box.root}/${name}${onWindows ? '.exe' : ''}`
  const version = placeRelease(`${program}.new`, major ?? '$&')
  // Windows lets a running program be renamed, but not replaced.
  if (onWindows && box.exists(program)) fs.renameSync(program, `${program}.old`)
  fs.renameSync(`${program}.new`, program)
  async function send(event) {
    const input = JSON.stringify(startOf(box, 'one', { hook_event_name: event }))
    const { stdout } = succeeded(
      await box.runCopy(program, ['hook', 'codex'], { input, env: PATIENT }),
    )
    return JSON.parse(stdout || '{}')
  }
  return { program, version, send }
}

test('it gives way to a higher version, and to no other copy', async t => {
  const box = await createRemembering(t)
  const older = installCopy(box, 'older', '0')
  const twin = installCopy(box, 'twin', '0')
  const newer = installCopy(box, 'newer', '9')
  assert.ok(contextOf(await older.send('SessionStart')).includes(RULE))
  const first = await backgroundOf(box)
  await twin.send('UserPromptSubmit')
  await older.send('Stop')
  assert.equal((await backgroundOf(box)).pid, first.pid)

  assert.deepEqual(await newer.send('UserPromptSubmit'), {})
  const second = await untilSucceeded(box, first.pid)
  assert.deepEqual([second.program, second.version], [newer.program, newer.version])
  for (const copy of [older, newer, twin]) {
    assert.deepEqual(await copy.send('UserPromptSubmit'), {}, 'the memory is not sent again')
  }
  assert.equal((await backgroundOf(box)).pid, second.pid)
})

test('it gives way when its own file is replaced, and loses no call meanwhile', async t => {
  const box = await createRemembering(t)
  await installCopy(box, 'watchkeep').send('SessionStart')
  const { pid } = await backgroundOf(box)
  const { program } = installCopy(box, 'watchkeep')
  for (let round = 0; round < 5; round++) {
    const outputs = await Promise.all([1, 2, 3].map(() => hookSession(box, 'claude').start()))
    assert.ok(outputs.every(output => contextOf(output).includes(RULE) && !output.systemMessage))
  }
  assert.equal((await untilSucceeded(box, pid)).program, program)
})

test('it does not give way in the middle of a step', async t => {
  const box = await createRemembering(t)
  await installCopy(box, 'watchkeep').send('SessionStart')
  const { pid } = await backgroundOf(box)
  const claude = await startClaude(box)
  installCopy(box, 'watchkeep')
  await claude.shell('git commit --allow-empty -m Mine', () => box.commit('Mine'))
  assert.equal((await backgroundOf(box)).pid, pid)
  assert.equal(await claude.next(), '')
  await untilSucceeded(box, pid)
})

test('a change is told with its diff by the engine that has taken over', async t => {
  const box = await createRemembering(t)
  await installCopy(box, 'watchkeep').send('SessionStart')
  const { pid } = await backgroundOf(box)
  const claude = await startClaude(box)
  await claude.read('a.txt')
  await claude.next()
  await installCopy(box, 'watchkeep').send('Stop')
  box.write('a.txt', 'one\ntheirs\n')
  await untilSucceeded(box, pid)
  assert.match(await claude.next(), /\+theirs/)
})
