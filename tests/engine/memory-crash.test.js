// Stops a memory write at each of its system calls in turn, by strace's fault injection.
import assert from 'node:assert/strict'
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
} from '../support/memory.js'
import { launch } from '../support/process.js'

const CALLS = '/^(write|fsync|rename.*)$'
// The leak checker cannot run under a tracer.
const TRACED = { ASAN_OPTIONS: `${process.env.ASAN_OPTIONS ?? ''}:detect_leaks=0` }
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
  if (files[JOURNAL]) setAge(sandbox, JOURNAL, 5)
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

  ageLocks(sandbox)
  await memory(sandbox, 'add', 'next')
  assert.deepEqual(await factsOf(sandbox), [...facts, 'next'], trace)
  assert.equal(sandbox.read(MEMORY), documentOf([...facts, 'next']))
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

/** Gives whether the engine lived to finish the pass. */
async function passKilledAt(scope, nth) {
  const sandbox = createSandbox(scope, { files: kept })
  const reply = { ...adding('new'), context: { summary: 'Finished.' } }
  const first = await startMemory(sandbox)
  const session = await first.open()
  session.say('Remember this.')
  await session.call('memory/collect')
  await first.engine.close()

  const strace = ['-f', '-o', '../trace', '-e', `inject=fsync:signal=KILL:when=${nth}`, binary]
  const where = { cwd: sandbox.project, env: { ...sandbox.env, ...TRACED } }
  const traced = await startMemory({
    ...sandbox,
    after() {}, // it is not meant to exit cleanly
    launch: args => launch(sandbox, 'strace', [...strace, ...args], where),
  })
  traced.script(reply)
  const outcome = await (await traced.open('two')).on('open').catch(() => 'killed')
  if (outcome !== 'killed') await traced.engine.close()

  ageLocks(sandbox)
  const next = await startMemory(sandbox)
  next.script(reply)
  await (await next.open('three')).on('open')
  assert.equal(sandbox.read(MEMORY), documentOf([...OLD, 'new']))
  assert.match(sandbox.read(CONTEXT), /Finished\./)
  assert.equal((await sandbox.json(['memory'])).pending, 0)
  return outcome === 'updated'
}

test('a pass whose engine is killed at a sync is completed by the next engine', async () => {
  let nth = 1
  while (!(await withScope(scope => passKilledAt(scope, nth)))) assert.ok(++nth < 40)
  assert.ok(nth > 8)
})
