import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  createHost,
  createSandbox,
  engineOf,
  startHost,
  succeeded,
  until,
} from '../support/index.js'
import { ERRORS, expectedBlocks, LOGS, readArchive, readIndex } from '../support/session-logs.js'

const settings = { 'project-context': { autoConsolidate: false, autoLearn: false } }

/** The archive has every event that the host stored for itself, and a page to match. */
function assertComplete(sandbox, home, id) {
  const { header, rows } = home.logs().find(log => log.header.id === id)
  const archive = readArchive(sandbox, id)
  assert.partialDeepStrictEqual(archive.header, {
    id,
    createdAt: header.createdAt,
    cwd: header.cwd,
  })
  assert.ok(archive.events.every((event, index) => event.seq === index))
  // Behaving as a later release, the host still stores its own format.
  const unpacked = home.release ? [] : rows.filter(row => 'seq' in row)
  assert.deepEqual(
    unpacked.map(row => archive.events[row.seq]),
    unpacked,
  )
  assert.equal(archive.blocks, expectedBlocks(archive.events))
  assert.deepEqual(Object.keys(sandbox.snapshot(`${LOGS}/${id}`)), ['session.jsonl', 'session.md'])
  return archive
}

const titleOf = (sandbox, id) =>
  sandbox.exists(`${LOGS}/INDEX.md`) && readIndex(sandbox).find(entry => entry.id === id)?.title

const pageHas = (sandbox, id, text) =>
  until(() => titleOf(sandbox, id) && readArchive(sandbox, id).markdown.includes(text), text)

test('a headless run is fully archived by the time it exits', async t => {
  const files = { 'plants.txt': '罗勒\n' }
  const options = { git: true, files, settings, profiles: ['headless'] }
  const { sandbox, model, home } = await createHost(t, options)
  model.script({ tools: [['read', { file_path: 'plants.txt' }]] }, '罗勒每两天浇一次水。')
  succeeded(await home.headless('多久浇水？'))

  const { id } = home.logs()[0].header
  const { events } = assertComplete(sandbox, home, id)
  assert.ok(events.some(event => event.type === 'turn/end'))
  assert.equal(titleOf(sandbox, id), 'Mock title')
  assert.equal(sandbox.exists(ERRORS), false)
  assert.doesNotMatch(sandbox.git('status', '--porcelain', '-uall'), /session-logs/)
})

test('the web host', async t => {
  const { sandbox, model, home, web: firstBoot } = await startHost(t, { settings })
  let web = firstBoot
  const id = await web.createSession()
  const unused = await web.createSession()
  const task = { description: 'Count', prompt: 'Count the plants.', run_in_background: false }
  let child

  await t.test('archives a session and its subagent', async () => {
    model.script({ tools: [['subagent', task]] }, 'Seven plants.', '一共七盆。')
    await web.prompt(id, 'How many plants?')
    await pageHas(sandbox, id, '一共七盆。')
    child = readIndex(sandbox).find(entry => entry.id !== id).id
    await pageHas(sandbox, child, 'Seven plants.')
    const { header } = readArchive(sandbox, child)
    assert.partialDeepStrictEqual(header, { parentSession: id, origin: 'subagent' })
  })

  await t.test('lists a renamed session under its new title', async () => {
    await web.rpc('session.rename', { sessionId: id, title: '花园' })
    await until(() => titleOf(sandbox, id) === '花园')
  })

  await t.test('catches up on a subagent that ends while the engine is down', async () => {
    const killEngine = () => process.kill(engineOf(web), 'SIGKILL')
    model.script({ tools: [['subagent', task]] }, () => killEngine() && 'Eight.', 'Now eight.')
    await web.prompt(id, 'Count again.')
    await pageHas(sandbox, id, 'Now eight.')
    await pageHas(sandbox, model.of('agent').at(-2).sessionId, 'Eight.')
  })

  await t.test('answers /session-log, and imports its own export', async () => {
    assert.equal((await web.command(id, '/session-log')).kind, 'success')
    sandbox.write('export.zip', await web.exportZip(id))
    assert.deepEqual(await web.outcome(id, '/session-log import export.zip'), {
      kind: 'success',
      text: '0 imported, 1 skipped, 0 failed',
    })
    const elsewhere = createSandbox(t)
    succeeded(await elsewhere.run(['import', sandbox.path('export.zip')]))
    assert.deepEqual(readIndex(elsewhere), [readIndex(sandbox).find(entry => entry.id === id)])
  })

  await t.test('completes the archive on SIGTERM in the middle of a turn', async () => {
    const asked = Promise.withResolvers()
    model.script(() => new Promise(() => asked.resolve()))
    await web.send(id, 'Think for a long time.')
    await asked.promise
    await web.stop()
    assert.match(assertComplete(sandbox, home, id).jsonl, /Think for a long time/)
    assertComplete(sandbox, home, child)
    assert.equal(sandbox.exists(`${LOGS}/${unused}`), false)
  })

  await t.test('goes on with the same archive after a restart', async () => {
    const before = readArchive(sandbox, id).events
    web = await home.web()
    await web.prompt(id, 'Back again.')
    await web.stop()
    const { events } = assertComplete(sandbox, home, id)
    assert.deepEqual(events.slice(0, before.length - 1), before.slice(0, -1))
    assert.ok(events.some(event => event.type === 'session/end-seed'))
    assert.equal(sandbox.exists(ERRORS), false)
  })

  await t.test('has stored logs that import with --from-dsh', async () => {
    sandbox.remove(LOGS)
    const logs = home.logs()
    assert.equal((await sandbox.json(['import', '--from-dsh'])).created, logs.length)
    for (const { header, rows } of logs) {
      const archive = readArchive(sandbox, header.id)
      assert.deepEqual([archive.header, archive.events], [header, rows])
      if (rows.length > 0) assert.equal(archive.blocks, expectedBlocks(rows))
    }
  })
})
