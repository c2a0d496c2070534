// `install` and `uninstall` on configs as people keep them.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { until } from '../support/index.js'
import { commandsAt, CONFIG, createUser, HOOKS, SERVERS, SETTINGS } from '../support/installing.js'
import { createUnprivileged } from '../support/unprivileged.js'

const crlf = text => text.replaceAll('\n', '\r\n')

const LIVED_IN = `{
  "$schema": "https://json.schemastore.org/claude-code-settings.json",
  "permissions": { "allow": ["Bash(npm run test:*)"], "deny": [], "ask": [ ] },
  "env": {},
  "hooks": {
    "PostToolUse": [
      {
        "matcher": "Edit|Write",
        "hooks": [{ "type": "command", "command": "jq -r \\".tool_input.file_path\\" | xargs prettier -w" }]
      }
    ],
    "Stop": []
  },
  "model": null,
  "cleanupPeriodDays": 99999999999999999999,
  "ratio": 1.50e+0,
  "language": "中文 \\u00e9 \\ud83d \\/"
}
`

const JSON_FILES = {
  'two spaces': LIVED_IN,
  'tabs, and no last line end': LIVED_IN.replaceAll('  ', '\t').trimEnd(),
  'CRLF and a byte-order mark': `\uFEFF${crlf(LIVED_IN)}`,
  'one line': '{"theme":"dark","hooks":{"Stop":[{"hooks":[]}]},"mcpServers":{"a":{}}}',
  'empty containers': '{\n    "hooks": { },\n    "mcpServers": {\n    }\n}\n\n',
  'an empty object': '{}',
  'no bytes': '',
  'a blank line': '\r\n',
}

/** Whether `part` is what remains of `whole` when some characters are deleted. */
function isWithin(part, whole) {
  let at = 0
  return [...part].every(char => (at = whole.indexOf(char, at) + 1) > 0)
}

for (const [name, text] of Object.entries(JSON_FILES)) {
  test(`JSON with ${name} only gains text, and comes back byte for byte`, async t => {
    const user = createUser(t, { [SETTINGS]: text, [SERVERS]: text })
    const before = user.files()
    await user.install('claude')
    assert.deepEqual(commandsAt(user.read(SETTINGS), 'Stop').at(-1), [`${user.copy} hook claude`])
    const server = { type: 'stdio', command: user.copy, args: ['mcp'] }
    assert.deepEqual(user.read(SERVERS).mcpServers.watchkeep, server)
    for (const file of [SETTINGS, SERVERS]) assert.ok(isWithin(text, user.text(file)), file)
    await user.uninstall('claude')
    assert.deepEqual(user.files(), before)
  })
}

test('--allow-tools adds its rules once, after the user’s, and uninstall takes them out', async t => {
  for (const text of [LIVED_IN, '{}']) {
    const user = createUser(t, { [SETTINGS]: text })
    const { permissions: before } = user.read(SETTINGS)
    await user.install('claude')
    assert.deepEqual(user.read(SETTINGS).permissions, before)
    for (let n = 0; n < 2; n++) await user.install('claude', '--allow-tools')
    const rules = ['mcp__watchkeep__project_memory', 'mcp__watchkeep__project_search']
    assert.deepEqual(user.read(SETTINGS).permissions.allow, [...(before?.allow ?? []), ...rules])
    await user.uninstall('claude')
    assert.equal(user.text(SETTINGS), text)
  }
})

test('new JSON follows the indentation and line ends around it', async t => {
  const user = createUser(t)
  const own = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'say done' }] }] }, a: [] }
  const layouts = [
    value => JSON.stringify(value),
    value => `${JSON.stringify(value, null, 4)}\n`,
    value => crlf(JSON.stringify(value, null, '\t')),
  ]
  for (const layout of layouts) {
    user.write(SETTINGS, layout(own))
    await user.install('claude')
    assert.equal(user.text(SETTINGS), layout(JSON.parse(user.text(SETTINGS))))
  }
})

const LIVED_IN_TOML = `#:schema https://developers.openai.com/codex/config-schema.json
model = "gpt-5.5"   # for now
model_context_window = 1_000_000
notify = [
  "python3", # not [mcp_servers.watchkeep]
  'C:\\tools\\notify.py',
]
developer_instructions = """
Never write this:
[mcp_servers.watchkeep]
command = "x" \\
  and "this"""""
since = 2025-03-04 09:30:00+08:00

[projects."/home/张三/my.app"]
trust_level = "trusted"

[mcp_servers.docs]
command = "npx"
env = { "API KEY" = "a\\tb", retries.most = 0x0F }

[[skills.config]]
enabled = false
[[skills.config]]
enabled = true
# the end
`

const TOML_FILES = {
  'comments and every kind of value': LIVED_IN_TOML,
  'CRLF and a byte-order mark': `\uFEFF${crlf(LIVED_IN_TOML)}`,
  'no last line end': crlf('model = "o3"\n# the end'),
  'blank lines at the end': 'model = "o3"\n\n\n',
  'dotted keys': 'mcp_servers.docs.command = "npx"\n',
  'an inline table': 'mcp_servers = { docs = { command = "npx" } } # mine\n',
  'an empty inline table': 'mcp_servers = {}\n',
  'no bytes': '',
}

for (const [name, text] of Object.entries(TOML_FILES)) {
  test(`TOML with ${name} only gains text, and comes back byte for byte`, async t => {
    const user = createUser(t, { [CONFIG]: text })
    const before = user.files()
    await user.install('codex')
    const installed = user.text(CONFIG)
    assert.ok(isWithin(text, installed))
    assert.ok(user.box.read(user.at(CONFIG)).includes(`command = "${user.copy}"`))
    assert.equal(/(?<!\r)\n/.test(installed), !text.includes('\r'))
    assert.equal((await user.json(['install', 'codex'])).hosts[0].status, 'unchanged')
    await user.uninstall('codex')
    assert.deepEqual(user.files(), before)
  })
}

test('what is written between install and uninstall stays', async t => {
  const user = createUser(t, { [SETTINGS]: { hooks: { Stop: [] } }, [CONFIG]: 'a = 1\n' })
  await user.install()
  user.edit(SETTINGS, settings => (settings.theme = 'dark'))
  user.edit(SERVERS, config => (config.numStartups = 3))
  const tools = '\n[mcp_servers.watchkeep.tools.project_search]\napproval_mode = "approve"\n'
  user.write(CONFIG, `${user.text(CONFIG)}\n# Mine\n[tui]\nb = 2\n${tools}`)
  await user.uninstall()
  assert.deepEqual(user.read(SETTINGS), { hooks: { Stop: [] }, theme: 'dark' })
  assert.deepEqual(user.read(SERVERS), { numStartups: 3 })
  assert.equal(user.text(CONFIG), 'a = 1\n\n# Mine\n[tui]\nb = 2\n')
})

const BROKEN = [
  [SETTINGS, '{\n  "model": "opus",\n}\n', ':3:1: not valid JSON: .* comma'],
  [SETTINGS, '{\n  // mine\n  "a": 1\n}', ':2:3: not valid JSON: .* no comments'],
  [SETTINGS, '{"路径": "C:\\Users"}', ':1:11: .* backslash'],
  [SETTINGS, Buffer.from('\uFEFF{}', 'utf16le'), ':1:1: this is UTF-16'],
  [SETTINGS, '[]', ':1:1: expected an object'],
  [SETTINGS, '{"hooks": []}', ':1:11: expected hooks to be an object'],
  [SETTINGS, '{"hooks": {"Stop": {}}}', ':1:20: expected hooks.Stop to be an array'],
  [SETTINGS, `{"a":${'['.repeat(100_000)}`, ':1:\\d+: .* levels of nesting'],
  [SERVERS, '{"projects": {"/a": {"b": [1,]}}}', ':1:30: not valid JSON: .* comma'],
  [SERVERS, '{"projects": {"/a": {"hist', ':1:27: not valid JSON'],
  [SERVERS, '{"mcpServers": {"watchkeep": {"url": "x"}}}', ':1:30: .* rename or remove it'],
  [HOOKS, '{"hooks": {}}\n<<<<<<< HEAD\n', ':2:1: not valid JSON'],
  [CONFIG, 'model = gpt-5\n', ':1:9: not valid TOML: .* quotation marks'],
  [CONFIG, 'version = 1.2.3\n', ':1:14: not valid TOML'],
  [CONFIG, 'a = "b\nc = "d"\n', ':1:5: .* not closed'],
  [CONFIG, 'cwd = "C:\\Users"\n', ':1:10: .* backslash'],
  [CONFIG, '[features]\na = true\n\n[features]\n', ':4:1: .* features is defined twice'],
  [CONFIG, 'a = 1\r\na = 2\r\n', ':2:1: .* a is defined twice'],
  [CONFIG, '# Mine\ra = 1\r', ':1:7: .* CR alone'],
  [CONFIG, '[[mcp_servers]]\nname = "docs"\n', ':1:1: expected mcp_servers to be a table'],
]

test('a config that cannot be used is refused by its place, and its host is left alone', async t => {
  for (const [file, text, complaint] of BROKEN) {
    const user = createUser(t, { [file]: text })
    const before = user.files()
    const host = file.match(/\w+/)[0]
    const { code, stderr } = await user.run(['install', '--yes', host])
    assert.match(stderr, new RegExp(file + complaint))
    assert.equal(code, 1)
    assert.deepEqual(user.files(), before)
  }
})

test("one host's broken config stops no other, and is not touched by uninstall", async t => {
  const user = createUser(t, { [SETTINGS]: '{,}', [CONFIG]: '' })
  for (const verb of ['install', 'uninstall']) {
    const { ok, hosts } = await user.json([verb, '--yes'])
    assert.deepEqual([ok, ...hosts.map(({ status }) => status)], [false, 'failed', 'changed'])
    assert.equal(user.text(SETTINGS), '{,}')
  }
})

test('the servers go into the earliest state file of Claude Code, where that is still used', async t => {
  const user = createUser(t, { '.claude/.config.json': { numStartups: 900 } })
  await user.install()
  assert.ok(user.read('.claude/.config.json').mcpServers.watchkeep)
  assert.ok(!fs.existsSync(user.at(SERVERS)))
})

test('a link into a dotfiles repository stays one, even before its file exists', async t => {
  const user = createUser(t, { 'dotfiles/claude/settings.json': LIVED_IN })
  fs.symlinkSync('dotfiles/claude', user.at('.claude'))
  fs.symlinkSync('dotfiles/claude.json', user.at(SERVERS))
  user.write('dotfiles/codex.toml', LIVED_IN_TOML)
  fs.mkdirSync(user.at('.codex'))
  fs.symlinkSync('../dotfiles/codex.toml', user.at(CONFIG))
  const before = user.box.snapshot(user.at('dotfiles'))
  await user.install()
  for (const file of ['claude/settings.json', 'claude.json', 'codex.toml']) {
    assert.match(user.text(`dotfiles/${file}`), /bin\/watchkeep/)
  }
  await user.uninstall()
  assert.deepEqual(user.box.snapshot(user.at('dotfiles')), before)
  for (const link of ['.claude', SERVERS, CONFIG]) {
    assert.ok(fs.lstatSync(user.at(link)).isSymbolicLink())
  }
})

test('a file keeps its mode, and a new one is private', async t => {
  const user = createUser(t, { [SETTINGS]: '{}', [CONFIG]: '' })
  fs.chmodSync(user.at(SETTINGS), 0o664)
  fs.chmodSync(user.at(CONFIG), 0o640)
  await user.install()
  const modes = [SETTINGS, CONFIG, SERVERS].map(file => fs.statSync(user.at(file)).mode & 0o777)
  assert.deepEqual(modes, [0o664, 0o640, 0o600])
})

test('a read-only config is refused before anything changes', async t => {
  const box = createUnprivileged(t)
  box.write(`${box.home}/${SERVERS}`, '{}')
  fs.chmodSync(`${box.home}/${SERVERS}`, 0o444)
  const before = box.snapshot(box.home)
  const { code, stderr } = await box.run(['install', '--yes', 'claude'])
  assert.match(stderr, /\.claude\.json is read-only/)
  assert.equal(code, 1)
  assert.deepEqual(box.snapshot(box.home), before)
})

test('it waits for the lock of a Claude Code that is writing, and keeps what that wrote', async t => {
  const user = createUser(t, { [SERVERS]: { numStartups: 1 } })
  const lock = user.at(`${SERVERS}.lock`)
  fs.mkdirSync(lock)
  const installing = user.install('claude')
  await until(() => {
    fs.utimesSync(lock, new Date(), new Date())
    return fs.existsSync(user.at(SETTINGS))
  })
  assert.deepEqual(user.read(SERVERS), { numStartups: 1 })
  user.write(SERVERS, { numStartups: 2 })
  fs.rmdirSync(lock)
  await installing
  assert.deepEqual(Object.keys(user.read(SERVERS)), ['numStartups', 'mcpServers'])
  assert.equal(user.read(SERVERS).numStartups, 2)
})

test('the lock of a Claude Code that died is taken over', async t => {
  const user = createUser(t)
  const lock = user.at(`${SERVERS}.lock`)
  fs.mkdirSync(lock)
  fs.utimesSync(lock, new Date(2020, 0), new Date(2020, 0))
  await user.install('claude')
  assert.ok(user.read(SERVERS).mcpServers.watchkeep)
  assert.ok(!fs.existsSync(lock))
})
