// `install` and `uninstall`, as the real Claude Code and Codex take them.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { createClients } from '../../rig/clients/index.js'
import { succeeded } from '../support/index.js'
import { placeRelease } from '../support/installing.js'

/** The copy of the binary is in a folder whose name needs quoting. */
async function createUser(t) {
  const clients = await createClients(t)
  const { sandbox } = clients
  sandbox.env.XDG_DATA_HOME = `${sandbox.home}/O'Neil's "数据" $HOME`
  return {
    ...clients,
    watchkeep: async (...args) => succeeded(await sandbox.run(args)).stdout,
    /** Runs a turn. Only a hook starts the background engine. */
    async hooksFireIn(client) {
      client.model.script('Done.')
      assert.equal((await client.prompt('Hello')).text, 'Done.')
      return (await sandbox.json(['stop'])).stopped
    },
    async problems() {
      const { findings } = await sandbox.json(['doctor'])
      return findings.filter(({ area }) => area === 'install').map(({ problem }) => problem)
    },
  }
}

async function listHooks({ sandbox, codex }) {
  const server = await codex.appServer()
  const { data } = await server.request('hooks/list', { cwds: [sandbox.project] })
  await server.close()
  return data[0]
}

const group = command => ({ hooks: [{ type: 'command', command }] })

function editHooks({ sandbox, codex }, change) {
  const file = JSON.parse(sandbox.read(`${codex.dir}/hooks.json`))
  change(file.hooks)
  sandbox.write(`${codex.dir}/hooks.json`, JSON.stringify(file))
}

test('Claude Code runs the hooks and the server until they are uninstalled', async t => {
  const { claude, watchkeep, hooksFireIn, problems } = await createUser(t)
  await watchkeep('install', '--yes', 'claude')
  assert.equal(await hooksFireIn(claude), true)
  assert.match(claude.model.of('agent').at(-1).text, /project_search/)
  assert.deepEqual(await problems(), [])
  await watchkeep('uninstall', '--yes', 'claude')
  assert.equal(await hooksFireIn(claude), false)
  assert.doesNotMatch(claude.model.of('agent').at(-1).text, /project_search/)
})

test('Codex', async t => {
  const user = await createUser(t)
  const { sandbox, codex, watchkeep, hooksFireIn, problems } = user
  const servers = async () => JSON.parse((await codex.run(['mcp', 'list', '--json'])).stdout)
  const trust = async () => new Set((await listHooks(user)).hooks.map(hook => hook.trustStatus))
  await codex.setHooks({ Stop: [group('true before')] })

  await t.test('skips the hooks until they are trusted, and doctor says so', async () => {
    assert.match(await watchkeep('install', '--yes', 'codex'), /Start `codex`.*trust/)
    const { hooks, warnings } = await listHooks(user)
    assert.deepEqual(warnings, [])
    const trusted = hooks.filter(hook => hook.trustStatus === 'trusted')
    assert.deepEqual(
      trusted.map(hook => hook.command),
      ['true before'],
    )
    assert.equal(await hooksFireIn(codex), false)
    assert.deepEqual(await problems(), [
      "Codex skips Watchkeep's hooks, since you have not trusted them yet",
    ])
    await codex.trustHooks()
    assert.deepEqual(await problems(), [])
    assert.equal(await hooksFireIn(codex), true)
  })

  await t.test('lists the server', async () => {
    const [{ name, transport }] = await servers()
    assert.deepEqual([name, transport.args], ['watchkeep', ['mcp']])
    assert.ok(fs.existsSync(transport.command))
  })

  await t.test('keeps its trust through an upgrade in another folder', async () => {
    const later = `${sandbox.root}/later/watchkeep`
    placeRelease(later, 9)
    const { stdout } = succeeded(await sandbox.exec(later, ['install', '--yes', 'codex']))
    assert.match(stdout, /Copy this program/)
    assert.deepEqual(await trust(), new Set(['trusted']))
  })

  await t.test('and doctor agree on hooks that a person has changed or disabled', async () => {
    editHooks(user, hooks => {
      hooks.PreToolUse[0].matcher = 'Bash'
      hooks.UserPromptSubmit[0].matcher = 'ignored'
      hooks.SessionEnd[0].hooks[0].timeout = 60 // counts as 3, as before
      hooks.SessionStart[0].hooks[0].additionalContextLimit = 9000
      hooks.PostToolUse[0].hooks[0].statusMessage = 'Looking / 查看'
      delete hooks.SubagentStop[0].hooks[0].timeout
    })
    const modified = (await codex.trustHooks())
      .filter(hook => hook.trustStatus === 'modified')
      .map(hook => hook.eventName)
    assert.deepEqual(modified.sort(), ['postToolUse', 'preToolUse', 'sessionStart', 'subagentStop'])
    assert.deepEqual(await problems(), [])

    editHooks(user, hooks => (hooks.PreToolUse[0].matcher = 'apply_patch'))
    const config = `${codex.dir}/config.toml`
    sandbox.write(config, sandbox.read(config).replace(/:stop:1:0"\]\n/, '$&enabled = false\n'))
    const skipped = (await listHooks(user)).hooks
      .filter(hook => !hook.enabled || hook.trustStatus !== 'trusted')
      .map(hook => hook.eventName)
    assert.deepEqual(skipped, ['preToolUse', 'stop'])
    assert.deepEqual(await problems(), [
      "Codex skips Watchkeep's hooks for PreToolUse, since they have changed since you trusted them",
      "Codex skips Watchkeep's hooks for Stop, since they are disabled",
    ])
  })

  await t.test("still trusts the user's own hooks after uninstall", async () => {
    editHooks(user, hooks => {
      hooks.Stop.push(group('true after'))
      hooks.PreToolUse[0].hooks.push(...group('true beside').hooks)
    })
    await codex.trustHooks()
    await watchkeep('uninstall', '--yes', 'codex')
    assert.deepEqual(
      (await listHooks(user)).hooks.map(hook => `${hook.command}: ${hook.trustStatus}`),
      ['true beside: trusted', 'true before: trusted', 'true after: trusted'],
    )
    assert.deepEqual(await servers(), [])
  })
})

test('doctor finds the trust of a CODEX_HOME that is a link, with servers in an inline table', async t => {
  const { sandbox, codex, watchkeep, problems } = await createUser(t)
  const config = `${codex.dir}/config.toml`
  sandbox.write(config, `mcp_servers = { docs = { command = "true" } }\n${sandbox.read(config)}`)
  sandbox.env.CODEX_HOME = `${sandbox.root}/linked`
  fs.symlinkSync(codex.dir, sandbox.env.CODEX_HOME)
  await watchkeep('install', '--yes', 'codex')
  await codex.trustHooks()
  assert.deepEqual(await problems(), [])
  assert.match((await codex.run(['mcp', 'list'])).stdout, /^docs [^]*^watchkeep /m)
})
