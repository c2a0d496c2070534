// Each row of the profile can go, come back and be edited under a live session.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startHandoffHost } from '../support/handoff-host.js'
import { until } from '../support/index.js'

const COMMANDS = {
  'project-context': 'session-log',
  'project-memory': 'memory',
  'project-autolearn': 'autolearn',
  'project-handoff': 'handoff',
}
const ALL = ['context', ...Object.values(COMMANDS)]

test('under a live session', async t => {
  const { sandbox, home, web, longSession, newSessions } = await startHandoffHost(t)
  const id = await longSession()

  async function patchRows(rows, gone) {
    home.replace('profiles/web/cordis.patch.yml', JSON.stringify(rows))
    await until(async () => {
      const offered = (await web.commands(id)).map(({ name }) => name)
      return ALL.every(name => offered.includes(name) !== gone.includes(name))
    }, `every command but ${gone}`)
  }
  const assertWorks = async () =>
    assert.equal((await web.prompt(id, 'Go on.')).reason.kind, 'completed')
  async function assertHandsOff() {
    assert.match((await web.outcome(id, '/handoff')).text, /^Handed off/)
    const [child] = await newSessions()
    await web.idle(child.id)
  }

  for (const [row, command] of Object.entries(COMMANDS)) {
    await t.test(`the others go on without ${row}`, async () => {
      await patchRows([{ id: row, disabled: true }], [command])
      await assertWorks()
      if (command !== 'handoff') await assertHandsOff()
    })
  }

  await t.test('the agent goes on without the first row, and all comes back with it', async () => {
    await patchRows([{ id: 'watchkeep', disabled: true }], ALL)
    await assertWorks()
    await until(async () => (await sandbox.json(['status'])).server.serving.length === 0)

    await patchRows([{ id: 'watchkeep', config: { maxNoticePaths: 7 } }], [])
    await assertWorks()
    const { text } = await web.command(id, '/context')
    assert.match(text, /handoffKeepTokens = 200, .*maxNoticePaths = 7, /s)
    await assertHandsOff()
  })

  await t.test('an edit of the first row leaves one engine, with every setting', async () => {
    await patchRows([{ id: 'watchkeep', config: { maxNoticePaths: 8 } }], [])
    const shown = /handoffKeepTokens = 200, .*maxNoticePaths = 8, /s
    await until(async () => shown.test((await web.command(id, '/context'))?.text))
    await assertWorks()
    await until(async () => (await sandbox.json(['status'])).server.serving.length === 1)
    assert.equal((await web.command(id, '/handoff keep 300')).kind, 'success')
  })

  assert.equal(sandbox.exists('.agents/memory/errors.log'), false)
})
