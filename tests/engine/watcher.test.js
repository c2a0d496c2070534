// The watcher's life in the engine: who shares it, when a check waits for it, and when it fails.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { createSandbox, startEngine, until } from '../support/index.js'
import { actionsOf, kernelWatches, onInotify, watch } from '../support/watched.js'

// A check that waited for this much quiet would outlast the test's patience.
const ENDLESS_WAIT = { debounceMs: 600_000, maxWaitMs: 600_000 }

test('sessions on one root share a watcher, which goes with the last of them', async t => {
  const box = createSandbox(t, { files: { 'src/old.txt': '' } })
  const { engine, news } = await watch(box)
  box.write('first.txt')
  await engine.call('session/open', { session: 'b', cwd: `${box.project}/src/../` })
  if (onInotify) assert.equal(kernelWatches(engine), 2)

  box.write('second.txt')
  assert.deepEqual(await news('a'), { 'first.txt': 'created', 'second.txt': 'created' })
  await engine.call('session/close', { session: 'a' })
  box.write('third.txt')
  assert.deepEqual(await news('b'), { 'second.txt': 'created', 'third.txt': 'created' })
  await engine.call('session/close', { session: 'b' })
  if (onInotify) await until(() => kernelWatches(engine) === 0, 'the watches to go')
})

test('the events of one path merge, even when another session looks in between', async t => {
  const box = createSandbox(t, { files: { 'again.txt': '' } })
  const { engine, news } = await watch(box)
  await engine.call('session/open', { session: 'b', cwd: box.project })
  box.write({ 'grown.txt': '', 'fleeting.txt': '' })
  box.remove('again.txt')
  assert.equal(Object.keys(await news('b')).length, 3)
  box.write({ 'grown.txt': 'more', 'again.txt': 'back' })
  box.remove('fleeting.txt')
  assert.deepEqual(await news('a'), { 'again.txt': 'modified', 'grown.txt': 'created' })
})

test('each save that replaces a file is one change', async t => {
  const box = createSandbox(t, { files: { 'read.txt': '0', 'unread.txt': '0' } })
  const { news, observe } = await watch(box)
  await observe('read.txt')
  for (const text of ['1', '2', '3']) {
    for (const name of ['read.txt', 'unread.txt']) {
      box.write(`.${name}.tmp`, text)
      fs.renameSync(box.path(`.${name}.tmp`), box.path(name))
    }
    assert.deepEqual(await news(), { 'read.txt': 'modified', 'unread.txt': 'modified' })
  }
})

test("a check does not wait for ignored files, nor for the session's own writes", async t => {
  const box = createSandbox(t, { git: true, files: { '.gitignore': '*.log\n' } })
  const { news, observe } = await watch(box, ENDLESS_WAIT)
  assert.deepEqual(await news(), {})
  box.write({ 'build.log': '', 'node_modules/a/index.js': '', 'own.txt': 'mine' })
  await observe('own.txt')
  assert.deepEqual(await news(), {})
})

test('a check waits for quiet, and takes in what is written meanwhile', async t => {
  const debounceMs = 1500
  const box = createSandbox(t)
  const { engine, news } = await watch(box, { debounceMs })
  box.write('first.txt')
  const answer = news()
  await engine.call('ping')
  const lastWrite = performance.now()
  box.write('second.txt')
  assert.deepEqual(await answer, { 'first.txt': 'created', 'second.txt': 'created' })
  assert.ok(performance.now() - lastWrite > debounceMs * 0.9)
})

test('a check stops waiting for a writer that never pauses', async t => {
  const box = createSandbox(t)
  const { news } = await watch(box, { debounceMs: 300, maxWaitMs: 400 })
  const write = () => fs.appendFileSync(box.path('busy.txt'), '.')
  const writer = setInterval(write, 5)
  write()
  // Off Linux, a check on a busy machine may run out of time before it has heard of the file.
  const answer = await until(async () => {
    const found = await news()
    return Object.keys(found).length > 0 && found
  }, 'an answer').finally(() => clearInterval(writer))
  assert.deepEqual(answer, { 'busy.txt': 'created' })
})

test('a long crawl holds up neither a check of read files nor a close', async t => {
  const box = createSandbox(t, { files: { 'read.txt': '' } })
  for (let folder = 0; folder < 10_000; folder++) {
    fs.mkdirSync(box.path(`${folder % 100}/${folder}`), { recursive: true })
  }
  const engine = await startEngine(box, { settings: { debounceMs: 0, maxWaitMs: 1 } })
  const open = session => engine.call('session/open', { session, cwd: box.project })

  const opened = open('a')
  const read = { session: 'a', path: box.path('read.txt'), version: '1:1:1:1:1' }
  engine.notify('workspace/observe', read)
  const first = await Promise.race([opened, engine.call('workspace/check', { session: 'a' })])
  assert.deepEqual(actionsOf(first), { 'read.txt': 'modified' })
  await opened
  if (onInotify) assert.equal(kernelWatches(engine), 10_101)
  await engine.call('session/close', { session: 'a' })

  await Promise.all([open('b'), engine.call('session/close', { session: 'b' })])
  if (onInotify) await until(() => kernelWatches(engine) === 0, 'the watches to go')
})

test('a watcher that cannot start is admitted once, and tried again', async t => {
  const box = createSandbox(t)
  const { check, news } = await watch(box, {}, box.path('later'))
  const degraded = await check()
  assert.deepEqual(actionsOf(degraded), { '.': 'unverified' })
  assert.match(degraded.notice, /could not verify: "\."[^]*git status/)
  assert.deepEqual(await news(), {})

  box.write('later/file.txt')
  await until(async () => {
    fs.appendFileSync(box.path('later/file.txt'), '.')
    return (await news())['file.txt']
  }, 'a new watcher')
})

test('a folder that cannot be listed is admitted once, and the rest is still watched', async t => {
  const box = createSandbox(t)
  const { news } = await watch(box)
  // Permissions would not stop root, but a path too long for the kernel does.
  const half = `${'x'.repeat(200)}/`.repeat(12)
  box.write({ [`../deep/${half}file.txt`]: '', [`${half}file.txt`]: '' })
  assert.equal(Object.keys(await news()).length, 1)
  fs.renameSync(box.path('../deep'), box.path(half, 'deep'))
  try {
    assert.deepEqual(await news(), { '.': 'unverified' })
    box.write('new.txt')
    assert.deepEqual(await news(), { 'new.txt': 'created' })
  } finally {
    fs.renameSync(box.path(half, 'deep'), box.path('../deep'))
  }
})

test('in a tree past the limit only read files are covered, which is said once', async t => {
  const names = Array.from({ length: 30 }, (_, file) => `${file}.txt`)
  const box = createSandbox(t, { files: Object.fromEntries(names.map(name => [name, ''])) })
  const { engine, check, news, observe } = await watch(box, { maxWatchedFiles: 10 })
  assert.match((await check()).notice, /only.*read/i)
  assert.equal((await check()).notice, null)
  if (onInotify) assert.equal(kernelWatches(engine), 0)
  await observe('1.txt')
  box.write({ '1.txt': 'edited', '2.txt': 'edited' })
  assert.deepEqual(await news(), { '1.txt': 'modified' })
})
