// Live archiving, from the transcripts that the real clients write.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { CLIENTS, createClients } from '../../rig/clients/index.js'
import { createSandbox, succeeded, until } from '../../rig/index.js'
import { ERRORS, LOGS, readArchive } from '../support/session-logs.js'

/** Waits for the archives to be what an import makes of the client's logs. */
async function assertAsImported(t, sandbox, client) {
  const other = createSandbox(t)
  succeeded(await other.run(['import', ...client.logs().map(log => log.file)]))
  const archives = box => {
    const files = Object.entries(box.snapshot(LOGS))
    return Object.fromEntries(files.filter(([name]) => /session\.(jsonl|md)$/.test(name)))
  }
  const expected = archives(other)
  await until(
    () => JSON.stringify(archives(sandbox)) === JSON.stringify(expected),
    'them',
    15_000,
  ).catch(() => {}) // the comparison below shows what differs
  assert.deepEqual(archives(sandbox), expected)
  assert.doesNotMatch(sandbox.exists(ERRORS) ? sandbox.read(ERRORS) : '', /session-log/)
}

const rolesOf = async (sandbox, word) =>
  (await sandbox.json(['search', word])).hits.map(hit => hit.role)

for (const name of CLIENTS) {
  test(`${name}: a session and its subagent are archived as they run, and found`, async t => {
    const { sandbox, [name]: client } = await createClients(t)
    const { model, step } = client
    await client.addWatchkeep()
    model.script(...step.delegate('Count the pots.'), 'Counted.', 'Watered.')
    model.scriptFor('subagent', 'Seven terracotta ones.')
    const { id } = succeeded(await client.prompt('Prices are whole cents.'))
    succeeded(await sandbox.run(['stop']))
    succeeded(await client.prompt('Water the lavender.', { resume: id }))

    await assertAsImported(t, sandbox, client)
    assert.deepEqual(await rolesOf(sandbox, 'cents'), ['user'])
    assert.deepEqual(await rolesOf(sandbox, 'lavender'), ['user'])
    assert.ok((await rolesOf(sandbox, 'terracotta')).includes('assistant'))
    assert.ok(!(await rolesOf(sandbox, 'pots')).includes('user'))
  })
}

test('codex: the archive follows a thread into the file that a revert begins', async t => {
  const { sandbox, codex } = await createClients(t)
  await codex.addWatchkeep()
  const server = await codex.appServer()
  const threadId = (await server.request('thread/start', {})).thread.id
  const say = text => server.turn('turn/start', { threadId, input: [{ type: 'text', text }] })
  codex.model.script('One.', 'Two.', 'Three.')
  await say('Sow dill.')
  await server.request('thread/revert', { threadId, beforeTurnId: await say('Sow nettles.') })
  await server.turn('review/start', { threadId, target: { type: 'uncommittedChanges' } })
  await say('Sow thyme.')
  await server.close()

  await assertAsImported(t, sandbox, codex)
  assert.match(readArchive(sandbox, threadId).markdown, /abandoned[^#]*Sow nettles/)
  assert.deepEqual(await rolesOf(sandbox, 'thyme'), ['user'])
})
