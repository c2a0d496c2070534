// Stops a memory write at each of its system calls in turn, by strace's fault injection, and a
// pass at each of its syncs.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { binary, createSandbox, succeeded, withScope } from '../support/index.js'
import {
  adding,
  CONTEXT,
  documentOf,
  factsOf,
  JOURNAL,
  MEMORY,
  memory,
  namesIn,
  record,
  setAge,
  startMemory,
  TRACED,
} from '../support/memory.js'
import { repository } from '../../rig/paths.js'
import { launch } from '../../rig/process.js'

const CALLS = '/^(write|fsync|rename.*)$'
const OLD = ['one', 'two']
const kept = { [JOURNAL]: record(documentOf(OLD)), [MEMORY]: documentOf(OLD) }
const PROJECTS = {
  'the first write': { [MEMORY]: kept[MEMORY] },
  'a write': kept,
  'a write after a hand edit': { ...kept, [JOURNAL]: record(documentOf(['one'])) },
  'a rotation': { ...kept, [JOURNAL]: record('x'.repeat(530_000)) + kept[JOURNAL] },
}
const FAULTS = {
  'a kill': nth => `signal=KILL:when=${nth}`,
  'a disk that is full for a moment': nth => `error=ENOSPC:when=${nth}`,
  'a disk that stays full': nth => `error=ENOSPC:when=${nth}+`,
}

async function addTraced(scope, files, ...options) {
  const sandbox = createSandbox(scope, { files })
  const strace = ['-o', '../trace', '-e', `trace=${CALLS}`, ...options]
  const outcome = await sandbox.exec('strace', [...strace, binary, 'memory', 'add', 'new'], {
    env: TRACED,
  })
  return { sandbox, outcome, trace: sandbox.read('../trace') }
}

/** A dead process's lock is taken over after 30 s, which need not be sat out. */
function ageLocks({ root, ...sandbox }) {
  const locks = Object.keys(sandbox.snapshot(root)).filter(name => /\.(lock|steal)$/.test(name))
  for (const name of locks) setAge(sandbox, `${root}/${name}`, 31)
}

async function assertRecovers({ sandbox, outcome, trace }) {
  assert.match(trace, /INJECTED|killed by SIGKILL/)
  const { state, entries } = await sandbox.json(['memory'])
  const facts = entries.map(entry => entry.text)
  assert.equal(state, 'healthy', trace)
  assert.deepEqual(facts, outcome.code === 0 || facts.length > 2 ? [...OLD, 'new'] : OLD, trace)

  // Once the file has shown the change, taking it out again is an edit.
  if (sandbox.read(MEMORY) === documentOf([...OLD, 'new'])) {
    sandbox.write(MEMORY, documentOf(OLD))
    assert.deepEqual(await factsOf(sandbox), OLD, trace)
    sandbox.write(MEMORY, documentOf(facts))
  }

  ageLocks(sandbox)
  await memory(sandbox, 'add', 'next')
  assert.deepEqual(await factsOf(sandbox), [...facts, 'next'], trace)
  assert.equal(sandbox.read(MEMORY), documentOf([...facts, 'next']))
  assert.deepEqual(namesIn(sandbox, /staged-\w+\.tmp$/), [])
  return facts.length
}

for (const [project, files] of Object.entries(PROJECTS)) {
  for (const [fault, injection] of Object.entries(FAULTS)) {
    test(`${fault} at any point of ${project} leaves the old memory or the new`, async t => {
      const clean = await addTraced(t, files)
      succeeded(clean.outcome)
      assert.equal(namesIn(clean.sandbox, /^memory-log-/).length, Number(project === 'a rotation'))
      const counts = {}
      const sizes = new Set()
      for (const call of clean.trace.match(/^\w+(?=\()/gm)) {
        counts[call] = (counts[call] ?? 0) + 1
        const option = `inject=${call}:${injection(counts[call])}`
        await withScope(async scope =>
          sizes.add(await assertRecovers(await addTraced(scope, files, '-e', option))),
        )
      }
      assert.equal(Object.keys(counts).length, 3)
      assert.deepEqual([...sizes].sort(), [2, 3])
    })
  }
}

/** strace counts calls for each thread, and a pass syncs on several. So `killer` does this. */
async function passKilledAt(scope, killer, nth) {
  const sandbox = createSandbox(scope, { files: kept })
  const reply = { ...adding('new'), context: { summary: 'Finished.' } }
  const first = await startMemory(sandbox)
  const session = await first.open()
  session.say('Remember this.')
  await session.call('memory/collect')
  await first.engine.close()

  const where = { cwd: sandbox.project, env: { ...sandbox.env, ...TRACED } }
  const traced = await startMemory({
    ...sandbox,
    after() {}, // it is not meant to exit cleanly
    launch: args => launch(sandbox, killer, [`${nth}`, '../syncs', binary, ...args], where),
  })
  traced.script(reply)
  const outcome = await (await traced.open('two')).on('open').catch(() => 'killed')
  if (outcome !== 'killed') await traced.engine.close()
  await traced.engine.process.done
  const syncs = parseInt(sandbox.read('../syncs'))

  ageLocks(sandbox)
  const next = await startMemory(sandbox)
  next.script(reply)
  await (await next.open('three')).on('open')
  assert.equal(sandbox.read(MEMORY), documentOf([...OLD, 'new']))
  assert.match(sandbox.read(CONTEXT), /Finished\./)
  assert.equal((await sandbox.json(['memory'])).pending, 0)
  assert.deepEqual(namesIn(sandbox, /broken/), [])
  return { outcome, syncs }
}

test('a pass whose engine is killed at any sync is completed by the next engine', async t => {
  const workshop = createSandbox(t)
  const killer = workshop.path('kill-at-sync')
  const source = path.join(repository, 'tests/support/kill-at-sync.c')
  succeeded(await workshop.exec('cc', ['-o', killer, source]))

  const whole = await passKilledAt(t, killer, 0)
  assert.equal(whole.outcome, 'updated')
  assert.ok(whole.syncs >= 16)
  for (let nth = 1; nth <= whole.syncs; nth++) {
    const cut = await withScope(scope => passKilledAt(scope, killer, nth))
    assert.deepEqual(cut, { outcome: 'killed', syncs: nth - 1 })
  }
})
