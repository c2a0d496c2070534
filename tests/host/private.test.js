// Private sessions in the real DSH.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { DOCUMENT, SUMMARY } from '../support/handoff.js'
import { startHandoffHost } from '../support/handoff-host.js'
import { createHost, succeeded, until } from '../support/index.js'
import { documentOf, MEMORY } from '../support/memory.js'
import { filesHolding, privateIds } from '../support/private.js'
import { LOGS } from '../support/session-logs.js'
import { addWorktree, gitStatus } from '../support/worktrees.js'

const SECRET = 'marzipan'
const HOSTS_OWN = ['home/.dsh']
const files = { [MEMORY]: documentOf(['Prices are whole cents.']) }

test('/private covers successors, forks and subagents, until /private off', async t => {
  const host = await startHandoffHost(t, { git: true, files })
  const { sandbox, model, web, script, longSession, cross, settled, newSessions } = host
  async function handOff(id) {
    model.scriptFor('aux', `${SUMMARY} And ${SECRET}.`)
    await cross(id)
    await settled(id)
    const [child] = await newSessions()
    await host.firstRequest(child.id)
    await web.idle(child.id)
    return child.id
  }
  const first = await longSession(`We are buying ${SECRET}.`)
  const second = await handOff(first)
  assert.ok(sandbox.read(DOCUMENT).includes(SECRET))
  assert.equal(gitStatus(sandbox), '')

  assert.match((await web.command(first, '/private')).text, /is private.*its archive.*HANDOFF\.md/s)
  const third = await handOff(await longSession('Go on.', second))
  const { sessionId: fork } = await web.rpc('session.fork', { sessionId: third })
  const task = { description: 'Look', prompt: `Look up ${SECRET}.`, run_in_background: false }
  script(fork, { tools: [['subagent', task]] }, 'Done.')
  await web.prompt(fork, 'Try another way.')
  assert.equal((await privateIds(sandbox)).length, 5)
  assert.deepEqual(filesHolding(sandbox, SECRET, HOSTS_OWN), [])

  assert.equal((await web.command(fork, '/private off')).kind, 'error')
  assert.equal((await web.command(first, '/private off')).kind, 'success')
  await web.prompt(fork, 'Once more.')
  await until(() => sandbox.exists(`${LOGS}/${fork}/session.md`), 'its archive')
})

test('a headless run with WATCHKEEP_PRIVATE gets the memory, and leaves nothing', async t => {
  const { sandbox, model, home } = await createHost(t, { git: true, files, profiles: ['headless'] })
  const cwd = addWorktree(sandbox, 'oak')
  model.script('Noted.')
  succeeded(
    await home.headless(`We are buying ${SECRET}.`, { cwd, env: { WATCHKEEP_PRIVATE: '1' } }),
  )
  assert.ok(model.of('agent')[0].text.includes('whole cents'))
  assert.equal((await sandbox.json(['import', '--from-dsh'], { cwd })).skipped, 1)
  assert.deepEqual(filesHolding(sandbox, SECRET, HOSTS_OWN), [])
  sandbox.git('worktree', 'remove', cwd)
})
