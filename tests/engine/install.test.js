// `install` and `uninstall`: the plan, the hosts, the entries and the copy that they run.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { openTerminal } from '../../rig/terminal.js'
import { hookSession } from '../support/hooks.js'
import { onWindows, succeeded, toEngine, until } from '../support/index.js'
import {
  commandsAt,
  CONFIG,
  createUser,
  HOOKS,
  placeRelease,
  SERVERS,
  SETTINGS,
} from '../support/installing.js'

const handler = command => ({ type: 'command', command })
const group = (...commands) => ({ hooks: commands.map(handler) })
const statuses = ({ hosts }) => Object.fromEntries(hosts.map(({ host, status }) => [host, status]))

test('without a terminal or --yes, they show the plan and change nothing', async t => {
  const user = createUser(t, { [SETTINGS]: {}, [CONFIG]: '' })
  for (const verb of ['install', 'uninstall']) {
    const before = user.files()
    const { code, stdout } = await user.run([verb], { input: 'y\n' })
    for (const file of [SETTINGS, SERVERS, HOOKS, CONFIG]) assert.ok(stdout.includes(user.at(file)))
    assert.match(stdout, /Nothing was changed.*--yes/)
    assert.equal(code, 1)
    assert.deepEqual(statuses(await user.json([verb])), { claude: 'pending', codex: 'pending' })
    assert.deepEqual(user.files(), before)
    await user.install()
  }
})

test('on a terminal it asks, and keeps what is saved while it waits', async t => {
  const user = createUser(t, { [SETTINGS]: {} })
  for (const [reply, outcome] of [
    ['', /Nothing was changed\.\nexit 1/],
    ['y', /Claude Code: installed[^]*exit 0/],
  ]) {
    assert.equal(user.read(SETTINGS).hooks, undefined)
    const terminal = await openTerminal(user.box, ['install', 'claude'])
    await terminal.shows(/add the MCP server[^]*Install\? \[y\/N\]/)
    user.write(SETTINGS, { reply })
    await terminal.type(`${reply}\r`)
    await terminal.shows(outcome)
  }
  assert.deepEqual(Object.keys(user.read(SETTINGS)), ['reply', 'hooks'])
})

test('with no host named it takes those that it finds, and says so if there is none', async t => {
  const user = createUser(t)
  assert.match((await user.run(['install', '--yes'])).stderr, /No host was found/)
  assert.match((await user.uninstall()).stdout, /No host was found/)
  const unknown = await user.run(['install', '--yes', 'codex', 'cursor'])
  assert.match(unknown.stderr, /unknown host cursor; choose from claude, codex, dsh/)
  assert.equal(unknown.code, 2)
  user.write(CONFIG, '')
  assert.deepEqual(statuses(await user.json(['install', '--yes'])), { codex: 'changed' })
  assert.ok(!fs.existsSync(user.at('.claude')))
})

test('a second run changes nothing, and uninstall leaves only what projects hold', async t => {
  const user = createUser(t)
  const before = user.files()
  user.box.write('.agents/memory/MEMORY.md', '- Use pnpm.\n')
  await Promise.all([user.install('claude', 'codex'), user.install('Codex', 'claude', 'codex')])
  assert.equal(commandsAt(user.read(HOOKS), 'Stop').length, 1)
  const installed = user.files()
  const untouched = { claude: 'unchanged', codex: 'unchanged' }
  assert.deepEqual(statuses(await user.json(['install'])), untouched)
  assert.deepEqual(user.files(), installed)
  await user.uninstall()
  assert.deepEqual(user.files(), before)
  assert.ok(!fs.existsSync(user.at('.codex')))
  assert.deepEqual(statuses(await user.json(['uninstall', 'claude', 'codex'])), untouched)
  assert.equal(user.box.read('.agents/memory/MEMORY.md'), '- Use pnpm.\n')
})

test("the hosts' own variables are honoured, and the copy stays while any home needs it", async t => {
  const user = createUser(t)
  const env = { CLAUDE_CONFIG_DIR: user.at('work/claude'), CODEX_HOME: user.at('work/codex') }
  succeeded(await user.run(['install', '--yes', 'claude', 'codex'], { env }))
  assert.deepEqual(Object.keys(user.box.snapshot(user.at('work'))), [
    'claude/.claude.json',
    'claude/settings.json',
    'codex/config.toml',
    'codex/hooks.json',
  ])
  await user.install('claude')
  await user.uninstall()
  assert.ok(fs.existsSync(user.copy))
  succeeded(await user.run(['uninstall', '--yes'], { env }))
  assert.ok(!fs.existsSync(user.copy))
})

test('entries made by hand are taken over where they stand, with their other fields', async t => {
  const slow = { ...handler('"/opt/my tools/watchkeep" hook codex'), timeout: 45 }
  const user = createUser(t, {
    [HOOKS]: { hooks: { Stop: [{ hooks: [slow] }, group('say done')] } },
    [CONFIG]: `[mcp_servers."watchkeep"]\ncommand = 'watchkeep' # on PATH\nargs = ["mcp"]\n`,
  })
  await user.install()
  const ours = { ...slow, command: `${user.copy} hook codex` }
  assert.deepEqual(user.read(HOOKS).hooks.Stop, [{ hooks: [ours] }, group('say done')])
  assert.equal(
    user.box.read(user.at(CONFIG)),
    `[mcp_servers."watchkeep"]\ncommand = "${user.copy}" # on PATH\nargs = ["mcp"]\n`,
  )
})

test('a command that a person built around the hook is neither doubled nor removed', async t => {
  const hooks = { Stop: [group('tee -a ~/stops.log | watchkeep hook claude')] }
  const user = createUser(t, { [SETTINGS]: { hooks } })
  await user.install()
  assert.deepEqual(user.read(SETTINGS).hooks.Stop, hooks.Stop)
  assert.match((await user.uninstall()).stdout, /settings\.json still runs Watchkeep/)
  assert.deepEqual(user.read(SETTINGS), { hooks })
})

test("uninstall moves none of the user's hooks in Codex, and leaves no blanks in Claude Code", async t => {
  const user = createUser(t)
  await user.install('claude', 'codex')
  for (const file of [SETTINGS, HOOKS]) {
    user.edit(file, ({ hooks }) => {
      hooks.Stop.push(group('later'))
      hooks.PreToolUse[0].hooks.push(handler('beside'))
    })
  }
  await user.uninstall()
  const moved = { PreToolUse: [group('beside')], Stop: [group('later')] }
  assert.deepEqual(user.read(SETTINGS), { hooks: moved })
  const kept = { PreToolUse: [group('', 'beside')], Stop: [group(), group('later')] }
  assert.deepEqual(user.read(HOOKS), { hooks: kept })
})

test("the line runs in every shell, whatever the home's name", async t => {
  const user = createUser(t)
  const { box } = user
  const env = { XDG_DATA_HOME: `${box.root}/O'Neil "张三" $(touch run) \`touch run\` !;&` }
  succeeded(await user.run(['install', '--yes', 'codex'], { env }))
  const [[line]] = commandsAt(user.read(HOOKS), 'Stop')
  for (const shell of ['sh', 'bash']) {
    const { stdout } = succeeded(await box.exec(shell, ['-c', `${line} --help`]))
    assert.match(stdout, /watchkeep hook/)
  }
  assert.ok(!box.exists('run'))
  assert.deepEqual(statuses(await user.json(['install'], { env })), { codex: 'unchanged' })
  succeeded(await user.run(['uninstall', '--yes'], { env }))
  assert.ok(!fs.existsSync(user.at('.codex')))
})

test('on Windows a path with a space is called in PowerShell, and given to Claude Code apart', async t => {
  const user = createUser(t)
  const env = { LOCALAPPDATA: user.at("Pat O'Neil") }
  succeeded(await user.run(['install', '--yes', 'claude', 'codex'], { env }))
  const copy = user.at("Pat O'Neil/watchkeep/bin/watchkeep.exe")
  const called = `& '${copy.replace("'", "''")}' hook codex`
  assert.deepEqual(commandsAt(user.read(HOOKS), 'Stop'), [[called]])
  const [{ command, args }] = user.read(SETTINGS).hooks.Stop[0].hooks
  assert.deepEqual([command, ...args], [copy, 'hook', 'claude'])
  succeeded(await user.run(['uninstall', '--yes'], { env }))
  assert.ok(!fs.existsSync(user.at(HOOKS)) && !fs.existsSync(user.at(SETTINGS)))
})

test('uninstall leaves no engine, though a running host goes on calling its hooks', async t => {
  const user = createUser(t, { [CONFIG]: '' })
  const { box } = user
  await user.install()
  const call = {
    hook_event_name: 'UserPromptSubmit',
    session_id: 'busy',
    cwd: toEngine(box.project),
  }
  const options = { input: JSON.stringify(call), env: { WATCHKEEP_HOOK_WAIT_MS: '30000' } }
  const hook = () => box.runCopy(user.copy, ['hook', 'codex'], options)
  succeeded(await hook())
  const keepCalling = async () => {
    while (fs.existsSync(user.copy)) await hook()
  }
  await Promise.all([keepCalling(), keepCalling(), user.uninstall(), user.uninstall()])
  assert.equal((await box.json(['stop'])).stopped, false)
})

test('upgrades', async t => {
  const user = createUser(t, { [CONFIG]: '' })
  const { box } = user
  const env = { PATH: user.searchPath }
  const exec = async (program, ...args) =>
    succeeded(await box.runCopy(program, args, { env })).stdout
  const copied = async () => (await exec(user.copy, '--version')).trim().split(' ')[1]
  const file = onWindows ? 'watchkeep.exe' : 'watchkeep'
  const [first, second] = ['first', 'second'].map(name => `${box.root}/${name}/${file}`)
  const configs = () => [HOOKS, CONFIG].map(user.text)
  const older = placeRelease(first, 0)
  await exec(first, 'install', '--yes')
  const written = configs()

  await t.test('doctor names an older copy', async () => {
    assert.match(await user.findings(), new RegExp(`is release ${older}, older .* install codex`))
  })

  await t.test('a session of a later release refreshes the copy', async () => {
    await hookSession(box, 'codex').start()
    await until(async () => (await copied()) !== older)
    assert.doesNotMatch(await user.findings(), /older/)
    await box.run(['stop'])
  })

  await t.test('install from another folder refreshes it, and changes no config', async () => {
    const version = placeRelease(second, 7)
    await exec(second, 'install', '--yes')
    assert.equal(await copied(), version)
    assert.deepEqual(configs(), written)
  })

  const startSession = async id => {
    const call = { hook_event_name: 'SessionStart', session_id: id, cwd: toEngine(box.project) }
    const options = { input: JSON.stringify(call), env: { WATCHKEEP_HOOK_WAIT_MS: '30000' } }
    return succeeded(await box.runCopy(user.copy, ['hook', 'codex'], options))
  }

  await t.test('a package that is upgraded in place is taken up by the next session', async () => {
    const version = placeRelease(second, 8)
    await startSession('after-upgrade')
    await until(async () => (await copied()) === version)
  })

  await t.test('a half-written package is not', async () => {
    const version = await copied()
    fs.truncateSync(second, 100_000)
    await startSession('during-upgrade')
    await exec(user.copy, 'stop')
    assert.equal(await copied(), version)
  })

  await t.test('without the package hooks still run, and the copy can uninstall', async () => {
    fs.rmSync(second)
    assert.equal((await startSession('after-removal')).stderr, '')
    await exec(user.copy, 'uninstall', '--yes')
    assert.equal(user.text(CONFIG), '')
    assert.ok(!fs.existsSync(user.copy))
    assert.equal((await box.json(['stop'])).stopped, false)
  })

  await t.test('the binary alone says how to get the plugin for DSH', async () => {
    const { code, stderr } = await box.runCopy(first, ['install', '--yes', 'dsh'], { env })
    assert.match(stderr, /binary alone.* dsh plugin --profile web add \.\/dsh-watchkeep-.*\.tgz/)
    assert.equal(code, 1)
  })
})

test('without DSH on PATH it gives the commands to run', async t => {
  const user = createUser(t, {
    '.dsh/profiles/web/package.json': { dsh: { profile: { bundles: ['dsh-watchkeep'] } } },
  })
  const { code, stderr } = await user.run(['uninstall', '--yes'])
  assert.match(stderr, /not on PATH[^]*dsh plugin --profile web remove dsh-watchkeep/)
  assert.equal(code, 1)
})
