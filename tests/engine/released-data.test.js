// All that a release has stored opens whole.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { digestOf, layOut, readRecording, withoutPlace } from '../../rig/releases/frozen.js'
import { startReleasedHost } from '../../rig/releases/host.js'
import { INDEX, LOGS, readArchive, readIndex, said } from '../support/session-logs.js'
import { succeeded, timesIn } from '../support/index.js'
import { factsOf, MEM, memory, MEMORY } from '../support/memory.js'
import { cutTo, RELEASE } from '../support/released.js'

const readings = readRecording(RELEASE, 'readings')
const FACTS = readings.memory.entries.map(entry => entry.text)
const HELD = readings.review.held[0].add.map(entry => entry.text)

/** What a command prints, as it would be in the place where the release ran. */
const read = async (sandbox, ...words) =>
  JSON.parse(withoutPlace(sandbox, JSON.stringify(await sandbox.json(words))))
const assertKept = (now, then) => assert.deepEqual(cutTo(then, now), then)

/** A host that has the sessions' logs, and resumes one of them. */
async function resume(sandbox, session) {
  const host = await startReleasedHost(sandbox, readRecording(RELEASE, 'sessions'))
  const call = (method, params) => host.engine.call(method, { session, ...params })
  await call('initialize', { protocol: 1, settings: { forceDedupeMs: 0, maxWaitMs: 60_000 } })
  await call('session/open', { cwd: sandbox.project, resume: true })
  return {
    ...host,
    call,
    /** Runs a slash command that must succeed, and gives the prompts that it sent to the model. */
    async prompts(name, ...replies) {
      const before = host.engine.of('model/complete').length
      host.replies.splice(0, Infinity, ...replies)
      const { kind, text } = await call('command/run', { name })
      assert.equal(kind, 'success', text)
      const calls = host.engine.of('model/complete').slice(before)
      return calls.map(({ prompt }) => prompt).join('\n')
    },
  }
}

test('the commands report the data as the release did, and change none of it', async t => {
  const sandbox = layOut(t, RELEASE)
  const before = sandbox.snapshot('.agents')
  assertKept(await read(sandbox, 'memory'), readings.memory)
  assertKept(await read(sandbox, 'memory', 'log'), readings.log)
  assertKept(await read(sandbox, 'memory', 'review'), readings.review)
  assertKept(await read(sandbox, 'skills', 'list'), readings.skills)
  const log = await read(sandbox, 'policy', 'log', '--full', '--limit', '1000')
  assertKept(log, readings.decisions)

  const status = await read(sandbox, 'status')
  // This one is judged against the clock, which may be earlier than the recording.
  delete readings.status.skills.new_material
  for (const part of ['archive', 'handoff', 'memory', 'model', 'policy', 'skills'])
    assertKept(status[part], readings.status[part])
  const { origins, values } = readings.status.settings
  assert.deepEqual(status.settings.origins, origins)
  for (const name of Object.keys(origins)) assert.equal(status.settings.values[name], values[name])
  assert.deepEqual(sandbox.snapshot('.agents'), before)
})

test('every change can be restored, from the rotated journal too, and the log goes on', async t => {
  const sandbox = layOut(t, RELEASE)
  assert.ok(Object.keys(sandbox.snapshot(MEM)).some(name => name.startsWith('memory-log-')))
  for (const [number, digest] of Object.entries(readings.restored).reverse()) {
    await memory(sandbox, 'restore', number)
    assert.equal(digestOf(sandbox.read(MEMORY)), digest, `change ${number}`)
  }
  const { changes } = await read(sandbox, 'memory', 'log')
  assert.ok(changes.length > readings.log.changes.length)
  assertKept(changes.slice(-readings.log.changes.length), readings.log.changes)
})

test('an agent is given the memory and the working context', async t => {
  const { call } = await resume(layOut(t, RELEASE), 'monday')
  const { sections } = await call('memory/briefing')
  for (const fact of FACTS) assert.ok(sections.memory.includes(fact), fact)
  assert.match(sections.context, /Planning the herb beds\.[^]*Order lovage\./)
})

test('the held reply can be accepted, which settles its conversation', async t => {
  const sandbox = layOut(t, RELEASE)
  await memory(sandbox, 'accept')
  assert.deepEqual((await factsOf(sandbox)).sort(), [...FACTS, ...HELD].sort())
  assertKept(await sandbox.json(['memory']), { held: 0, pending: 3 })
})

test('pending conversation reaches a pass once, though its session never returns', async t => {
  const { prompts } = await resume(layOut(t, RELEASE), 'new')
  const first = await prompts('context-update', {}, {})
  for (const text of ['Thin the carrots.', 'The carrots are thinned.', 'The dahlias are staked.'])
    assert.equal(timesIn(first, text), 1, text)
  assert.equal(await prompts('context-update', {}), '')
})

for (const [session, pending, taken] of [
  ['pending', 'The carrots are thinned.', 'The parsnips are sown.'],
  ['monday', 'The carrots are thinned.', 'The quince is pruned.'],
]) {
  test(`the session ${session} goes on from its position`, async t => {
    const { append, prompts } = await resume(layOut(t, RELEASE), session)
    append(session, [said('Earth up the leeks.')])
    const sent = await prompts('context-update', {}, {}, {})
    const times = [taken, pending, 'Earth up the leeks.'].map(text => timesIn(sent, text))
    assert.deepEqual(times, [0, 1, 1])
  })
}

test('the candidate can be approved, and a skills pass knows what was rejected', async t => {
  const sandbox = layOut(t, RELEASE)
  const steps = sandbox.read(`${MEM}/skill-candidates/mulch-beds.md`).match(/^1\. [^]*/m)[0]
  succeeded(await sandbox.run(['skills', 'approve', 'mulch-beds']))
  assert.ok(sandbox.read('.agents/skills/mulch-beds/SKILL.md').endsWith(steps))
  const { prompts } = await resume(sandbox, 'new')
  const sent = await prompts('autolearn', { skill: null, need_sessions: [] })
  for (const name of ['prune-trees', 'mulch-beds', 'turn-compost']) assert.ok(sent.includes(name))
})

test('the approved scripts and the user’s own run with no new approval', async t => {
  const sandbox = layOut(t, RELEASE)
  sandbox.write('.agents/policies/consolidate.lua', 'error("this was never approved")\n')
  const { call } = await resume(sandbox, 'new')
  for (const [turns, layer, reason] of [
    [17, 'project', 'the team declines'],
    [20, 'user', 'the user declines it'],
  ]) {
    const answer = await call('policy/eval', {
      name: 'consolidate',
      facts: { turns, elapsed_ms: 0 },
    })
    assertKept(answer, { decision: { run: false, reason }, layer, faults: [] })
  }
  await call('command/run', { name: 'memory', input: 'add The gate opens with GARDEN-42.' })
  assert.match((await call('memory/briefing')).sections.memory, /opens with \[redacted\]/)
})

test('a resumed session is told what became of the files that it read', async t => {
  const sandbox = layOut(t, RELEASE)
  sandbox.write('plants.txt', 'mint\nsage\nthyme\n')
  sandbox.remove('tools.txt')
  sandbox.commit('Plant sage')
  const { call } = await resume(sandbox, 'pending')
  const { changes, notice } = await call('workspace/check')
  assertKept(changes, [
    { path: 'plants.txt', action: 'modified' },
    { path: 'tools.txt', action: 'deleted' },
  ])
  assert.match(notice, /-basil\n *\+sage\n/)
  assert.ok(notice.includes(sandbox.git('rev-parse', '--short=7', 'HEAD~')), notice)
})

test('archives are searched, and extended with nothing lost', async t => {
  const sandbox = layOut(t, RELEASE)
  const sessionsWith = async word =>
    new Set((await sandbox.json(['search', word])).hits.map(hit => hit.session))
  const words = { quince: 'monday', rhubarb: 'friday', gooseberries: 'imported' }
  for (const [word, session] of Object.entries(words))
    assert.ok((await sessionsWith(word)).has(session), word)

  const before = sandbox.snapshot(LOGS)
  const { blocks } = readArchive(sandbox, 'monday')
  const { append, call, logs } = await resume(sandbox, 'monday')
  append('monday', [said('Graft the medlar.')])
  assert.equal((await call('archive/write', { full: true })).written, true)
  const archive = readArchive(sandbox, 'monday')
  assert.deepEqual(archive.events, logs.monday)
  assert.ok(archive.jsonl.startsWith(before['monday/session.jsonl']))
  assert.ok(archive.blocks.startsWith(blocks) && archive.blocks.includes('medlar'))
  assert.deepEqual(await sessionsWith('medlar'), new Set(['monday']))

  const after = sandbox.snapshot(LOGS)
  assert.deepEqual(Object.keys(after), Object.keys(before))
  for (const name of Object.keys(before))
    if (name.includes('/') && !name.startsWith('monday/')) assert.equal(after[name], before[name])
  assert.equal(readIndex(sandbox).length, 4)
  for (const line of before['INDEX.md'].split('\n')) assert.ok(sandbox.read(INDEX).includes(line))
})
