// A project that the user may read but not write, as on a shared checkout or after a run with sudo.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { copyCompat, startEngine } from '../support/index.js'
import { adding, documentOf, MEMORY, startMemory } from '../support/memory.js'
import { LOGS, MARCH_2, numbered, readArchive, said, sessionLog } from '../support/session-logs.js'
import { LEARNABLE, proposing, startLearner } from '../support/skills.js'
import { createUnprivileged } from '../support/unprivileged.js'

test('commands that read work, and those that write say why they cannot', async t => {
  const box = createUnprivileged(t, { 'new.jsonl': sessionLog('new') })
  copyCompat(box, 'v0.1.0')
  box.chmod('a-w')
  const before = box.snapshot()
  assert.match((await box.run(['search', 'plant'])).stdout, /session\.jsonl:\d+/)
  assert.match((await box.run(['status'])).stdout, /2 sessions[^]*cannot write in .*memory\./)
  for (const command of ['import .', 'skills approve print-labels', 'skills reject print-labels']) {
    const { code, stderr } = await box.run(command.split(' '))
    assert.equal(code, 1, command)
    assert.match(stderr, /permission denied/)
  }
  const doctor = await box.run(['doctor'])
  assert.equal(doctor.code, 1)
  assert.match(doctor.stdout, /^Problem: No session can be archived/)
  assert.deepEqual(box.snapshot(), before)
})

test('a session goes on, and is migrated and archived once the project can be written', async t => {
  const box = createUnprivileged(t, { '.pi/MEMORY.md': '# Project Memory\n\n- Mint spreads.\n' })
  box.chmod('a-w')
  const before = box.snapshot()
  const events = numbered([said('Water the mint.')])
  const lines = events.map(event => JSON.stringify(event))
  const batch = from => ({ header: { createdAt: MARCH_2 }, events: lines.slice(from), total: 1 })
  const engine = await startEngine(box, { handlers: { 'host/events': ({ from }) => batch(from) } })
  const open = session => engine.call('session/open', { session, cwd: box.project, watch: false })
  const write = () => engine.call('archive/write', { session: 's', full: true })
  await open('s')
  assert.match((await write()).problem, /permission denied/)
  const { hits } = await engine.call('search/query', { session: 's', query: 'mint' })
  assert.equal(hits[0].snippet, 'Mint spreads.')
  assert.deepEqual(box.snapshot(), before)

  box.chmod('u+w')
  await open('later')
  await write()
  assert.deepEqual(readArchive(box, 's').events, events)
  assert.equal(box.read('.agents/memory/MEMORY.md'), before['.pi/MEMORY.md'])
})

test('a skills pass that cannot write fails by name, and is not paid for', async t => {
  const box = createUnprivileged(t, LEARNABLE)
  box.chmod('a-w')
  const { idle, replies, calls } = await startLearner(t, { box, settings: { autolearnTurns: 1 } })
  replies.push(proposing())
  const { outcome, reason } = await idle()
  assert.equal(outcome, 'failed')
  assert.match(reason, /permission denied/)
  await idle([said('Again.')])
  assert.equal(calls().length, 0)
})

test('no memory pass is paid for until the project can be written', async t => {
  const box = createUnprivileged(t, { [MEMORY]: documentOf(['Mint spreads.']) })
  box.chmod('a-w')
  const { open, script, calls } = await startMemory(box)
  const session = await open()
  session.say('Basil needs sun.')
  assert.equal(await session.on('end'), 'skipped')
  assert.match((await session.update()).text, /no model call was made.*read-only/)
  assert.equal(calls().length, 0)
  assert.match((await box.run(['status'])).stdout, /^Storage .*memory is read-only/m)
  assert.match((await box.run(['doctor'])).stdout, /^Problem: Memory, .*memory is read-only/m)

  box.chmod('u+w')
  script(adding('Basil needs sun.'))
  assert.equal(await session.on('end'), 'updated')
})

test('what cannot be read is named, not taken for empty', async t => {
  const log = sessionLog('theirs')
  const box = createUnprivileged(t, { [`${LOGS}/theirs/session.jsonl`]: log, 'old/a.jsonl': log })
  for (const folder of [`${LOGS}/theirs`, 'old']) fs.chmodSync(box.path(folder), 0)
  assert.match((await box.run(['import', 'old'])).stderr, /old: you have no permission to read/)
  assert.match((await box.run(['doctor'])).stdout, /cannot read: .*session-logs\/theirs\./)
})
