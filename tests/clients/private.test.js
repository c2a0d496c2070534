// Private sessions in the real Claude Code and Codex.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { CLIENTS, createClients } from '../../rig/clients/index.js'
import { succeeded, until } from '../../rig/index.js'
import { documentOf, MEMORY } from '../support/memory.js'
import { filesHolding, privateIds } from '../support/private.js'
import { LOGS } from '../support/session-logs.js'
import { addWorktree, gitStatus } from '../support/worktrees.js'

const SECRET = 'marzipan'
const HOSTS_OWN = ['home/.claude', 'home/.codex', 'tmp']
const FORK = {
  claude: (client, id, options) =>
    client.prompt('Branch off.', { ...options, resume: id, args: ['--fork-session'] }),
  codex: (client, id, options) => client.run(['exec', 'fork', id, 'Branch off.'], options),
}

for (const name of CLIENTS) {
  test(`${name}: a session in a worktree is made private, by a message or a variable`, async t => {
    const files = { [MEMORY]: documentOf(['Prices are whole cents.']) }
    const { sandbox, [name]: client } = await createClients(t, { files })
    const { model, step } = client
    const cwd = addWorktree(sandbox, 'oak')
    await client.addWatchkeep()
    model.script(...step.delegate(`Look up ${SECRET}.`), 'Done.')
    model.scriptFor('subagent', `${SECRET} is for sale.`)
    const { id } = succeeded(await client.prompt(`We are buying ${SECRET}.`, { cwd }))
    await until(() => sandbox.exists(`${LOGS}/${id}/session.md`), 'its archive')
    assert.equal(gitStatus(sandbox, cwd) + gitStatus(sandbox), '')

    const requests = model.of('agent').length
    await client.prompt('watchkeep private', { cwd, resume: id })
    assert.equal(model.of('agent').length, requests)
    model.script('Branched.')
    succeeded(await FORK[name](client, id, { cwd }))
    assert.equal((await privateIds(sandbox)).length, 3)

    const variable = { claude: 'CLAUDE_CODE_SESSION_ID', codex: 'CODEX_THREAD_ID' }[name]
    model.script(step.shell(`echo "is $${variable}"`), 'Sold.')
    const env = { WATCHKEEP_PRIVATE: '1' }
    const second = succeeded(await client.prompt(`Sell ${SECRET}.`, { cwd, env }))
    const { text } = model.of('agent').at(-1)
    assert.ok(text.includes('whole cents') && text.includes(`is ${second.id}`))

    succeeded(await sandbox.run(['stop']))
    const imported = await sandbox.json(['import', `--from-${name}`], { cwd })
    assert.partialDeepStrictEqual(imported, { created: 0, skipped: 4 })
    assert.deepEqual(filesHolding(sandbox, SECRET, HOSTS_OWN), [])
    sandbox.git('worktree', 'remove', cwd)
  })
}
