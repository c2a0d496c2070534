// What `status` and `doctor` say of the hosts. Trust is checked against Codex itself, in tests/clients.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { CONFIG, createUser, HOOKS, SERVERS, SETTINGS } from '../support/installing.js'

test('status shows where Watchkeep is installed', async t => {
  const user = createUser(t, {
    '.dsh/profiles/web/package.json': { dsh: { profile: { bundles: [] } } },
  })
  assert.match((await user.run(['status'])).stdout, /^Installed In no host/m)
  await user.install('codex')
  user.edit('.dsh/profiles/web/package.json', ({ dsh }) =>
    dsh.profile.bundles.push('dsh-watchkeep'),
  )
  const { hosts } = (await user.json(['status'])).install
  assert.deepEqual(
    hosts.map(({ host, places }) => [host, ...places]),
    [
      ['codex', user.at(HOOKS)],
      ['dsh', user.at('.dsh/profiles/web')],
    ],
  )
})

test('a host without Watchkeep is no concern, unless no host has it', async t => {
  const user = createUser(t, { [SETTINGS]: {}, [CONFIG]: 'not toml' })
  assert.match(await user.findings(), /not installed in Claude Code or Codex \| .* install$/)
  await user.install('claude')
  assert.equal(await user.findings(), '')
})

const MENDED_BY_INSTALL = {
  'a missing hook': [
    user => user.edit(SETTINGS, ({ hooks }) => delete hooks.Stop),
    /partly installed: .*settings\.json has no hook for Stop \|/,
  ],
  'a missing server': [
    user => user.write(SERVERS, {}),
    /partly installed: .*\.claude\.json has no MCP server/,
  ],
  'a doubled hook': [
    user => user.edit(SETTINGS, ({ hooks }) => hooks.Stop.push(hooks.Stop[0])),
    /more than once for Stop \|/,
  ],
  'a missing binary': [user => fs.rmSync(user.copy), /Claude Code runs .*, which is missing/],
  'a damaged binary': [user => fs.truncateSync(user.copy, 0), /which does not start/],
}

for (const [name, [spoil, expected]] of Object.entries(MENDED_BY_INSTALL)) {
  test(`doctor names ${name}, and its remedy works`, async t => {
    const user = createUser(t)
    await user.install('claude')
    spoil(user)
    const findings = await user.findings()
    assert.match(findings, expected)
    assert.match(findings, /^.*\| Run: watchkeep install claude$/)
    await user.install('claude')
    assert.equal(await user.findings(), '')
  })
}

test('doctor says which file turns the hooks of Claude Code off, or doubles them', async t => {
  const user = createUser(t, { [SETTINGS]: { disableAllHooks: true } })
  assert.match((await user.install()).stdout, /Left to do: .*disableAllHooks/)
  assert.match(await user.findings(), /home\/\.claude\/settings\.json sets disableAllHooks/)
  user.box.write('.claude/settings.json', '{ "disableAllHooks": false }')
  assert.equal(await user.findings(), '')
  user.box.write('.claude/settings.local.json', '{ "disableAllHooks": true }')
  assert.match(await user.findings(), /settings\.local\.json sets disableAllHooks/)
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'watchkeep hook claude' }] }] }
  user.box.write('.claude/settings.local.json', JSON.stringify({ hooks }))
  assert.match(await user.findings(), /in both .* Delete them from .*settings\.local\.json/)
})

test('doctor says why Codex would run no hook', async t => {
  const user = createUser(t)
  await user.install('codex')
  const [hooks, config] = [HOOKS, CONFIG].map(user.text)
  const inline = '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ncommand = "watchkeep hook codex"\n'
  for (const [file, text, expected] of [
    [CONFIG, config, /have not trusted them yet \| Start `codex`/],
    [CONFIG, `features.hooks = false\n${config}`, /sets features\.hooks to false/],
    [CONFIG, `${config}[features]\ncodex_hooks = false`, /features\.codex_hooks/],
    [CONFIG, config + inline, /in both .*hooks\.json and .*config\.toml/],
    [CONFIG, `${config}model =`, /config\.toml:5:8: not valid TOML/],
    [HOOKS, `\uFEFF${hooks}`, /Codex ignores .* byte-order mark/],
    [HOOKS, hooks.replace('{', '{"$schema": "",'), /Codex ignores .* `\$schema`/],
  ]) {
    user.write(CONFIG, config)
    user.write(file, text)
    assert.match(await user.findings(), expected)
  }
})
