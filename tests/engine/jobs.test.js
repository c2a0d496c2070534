// Background jobs share a bounded number of threads, and no project can take them all.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { createSandbox, startEngine } from '../support/index.js'
import { documentOf, factsOf, MEMORY, numbered } from '../support/memory.js'

const LOCK = `${MEMORY}.lock`
const [THREADS, THREADS_PER_PROJECT] = [16, 6]

/** An engine whose jobs for each of `count` projects wait for the memory's lock. */
async function startLocked(t, count) {
  const sandbox = createSandbox(t)
  const engine = await startEngine(sandbox)
  const add = (session, fact) =>
    engine.call('command/run', { session, name: 'memory', input: `add ${fact}` })
  const folders = numbered(count, n => `${sandbox.root}/locked-${n}`)
  for (const cwd of [sandbox.project, ...folders]) {
    sandbox.write(`${cwd}/${MEMORY}`, documentOf(['Tabs are used.']))
    await engine.call('session/open', { session: cwd, cwd, watch: false })
    assert.equal((await add(cwd, 'Nothing is left to migrate.')).kind, 'success')
  }
  for (const folder of folders) sandbox.write(`${folder}/${LOCK}`, '1-held\n')
  const threads = () => fs.readdirSync(`/proc/${engine.pid}/task`).length
  const before = threads()
  return {
    sandbox,
    engine,
    folders,
    add,
    /** Every earlier message has been taken once the ping is answered. */
    newThreads: () => engine.call('ping').then(() => threads() - before),
    unlock: () => folders.forEach(folder => sandbox.remove(`${folder}/${LOCK}`)),
  }
}

test('a project whose jobs are stuck holds up neither another nor its own briefing', async t => {
  const { sandbox, engine, folders, add, newThreads, unlock } = await startLocked(t, 1)
  let answered = 0
  const facts = numbered(24)
  const stuck = facts.map(fact => add(folders[0], fact).finally(() => answered++))
  assert.ok((await newThreads()) <= THREADS_PER_PROJECT)
  assert.equal((await add(sandbox.project, 'This one is free.')).kind, 'success')
  const briefing = await engine.call('memory/briefing', { session: folders[0] })
  assert.match(JSON.stringify(briefing), /Tabs are used/)
  assert.equal(answered, 0)

  const closed = engine.close()
  unlock()
  await closed
  for (const { kind } of await Promise.all(stuck)) assert.equal(kind, 'success')
  const stored = sandbox.read(`${folders[0]}/${MEMORY}`)
  for (const fact of facts) assert.ok(stored.includes(fact), fact)
})

test('several stuck projects leave a thread for one more', async t => {
  const { sandbox, folders, add, unlock } = await startLocked(t, 4)
  let answered = 0
  const stuck = folders.flatMap(folder =>
    numbered(THREADS_PER_PROJECT).map(fact => add(folder, fact).finally(() => answered++)),
  )
  await add(sandbox.project, 'This one is free.')
  assert.equal(answered, 0)
  assert.ok((await factsOf(sandbox)).includes('This one is free.'))
  unlock()
  await Promise.all(stuck)
})

test('the threads are bounded however many projects are stuck', async t => {
  const { folders, add, newThreads, unlock } = await startLocked(t, THREADS + 4)
  const stuck = folders.map(folder => add(folder, 'This one waits.'))
  assert.ok((await newThreads()) <= THREADS)
  unlock()
  for (const { kind } of await Promise.all(stuck)) assert.equal(kind, 'success')
})
