// A session that has read many files leaves most of them to the watcher, and still misses nothing.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { launch } from '../../rig/process.js'
import { binary, createSandbox, until } from '../support/index.js'
import { TRACED } from '../support/memory.js'
import { agentOf } from '../support/notices.js'
import { createUnprivileged } from '../support/unprivileged.js'
import { actionsOf, watch } from '../support/watched.js'

const SAMPLE = 64

const filesIn = (folder, count) => Array.from({ length: count }, (_, at) => `${folder}/${at}.txt`)
const all = (names, value) => Object.fromEntries(names.map(name => [name, value]))

// More than a check samples, so that none of these tests can pass by luck.
const someIn = folder => filesIn(folder, SAMPLE + 1)
const SOME = someIn('some')
const REST = filesIn('rest', 4 * SAMPLE)

/** A session that has read `names` and many more, and has nothing left to be told. */
async function reader(box, names = SOME, settings = {}) {
  box.write(all([...REST, ...names.filter(name => !box.exists(name))], 'read\n'))
  const watched = await watch(box, settings)
  for (const name of [...REST, ...names]) await watched.observe(name)
  async function settle() {
    for (let quiet = 0; quiet < 3;) quiet = (await watched.check()).notice ? 0 : quiet + 1
  }
  await settle()
  return { ...watched, settle, edit: () => box.write(all(names, 'edited\n')) }
}

const PLACES = {
  'in the project': 'some',
  'in an ignored folder': 'build',
  'in a skipped folder': 'vendor',
  "in the memory's folder": '.agents/memory/notes',
  'outside the project': '../outside',
}

for (const [place, folder] of Object.entries(PLACES)) {
  test(`the next check tells of an edit ${place}`, async t => {
    const box = createSandbox(t, { git: true, files: { '.gitignore': 'build/\n' } })
    const names = someIn(folder)
    const { news, edit } = await reader(box, names, { ignoredDirectories: ['vendor'] })
    edit()
    const told = names.map(name => (name.startsWith('..') ? box.path(name) : name))
    assert.deepEqual(await news(), all(told, 'modified'))
  })
}

/** Ways in which files that were watched cease to be. */
const LAPSES = {
  'their folder is ignored': box => box.write('.gitignore', 'some/\n'),
  'they are ignored one by one': box => box.write('some/.gitignore', '*.txt\n'),
  "git's own list excludes them": box => box.write('.git/info/exclude', 'some/\n'),
  'their folder is a worktree': box => {
    box.git('worktree', 'add', '--quiet', '../linked')
    fs.renameSync(box.path('../linked/.git'), box.path('some/.git'))
    box.git('worktree', 'repair', 'some')
  },
  'a setting skips them': (_, engine) => {
    const values = { ignoredDirectories: ['some'], debounceMs: 0, maxWaitMs: 60_000 }
    return engine.call('settings/update', { sources: [{ name: 'host', values }] })
  },
  'the tree has grown too large': box => box.write(all(filesIn('more', 200), '')),
}

for (const [lapse, cause] of Object.entries(LAPSES)) {
  test(`an edit is still told once ${lapse}`, async t => {
    const box = createSandbox(t, { git: true })
    const { engine, news, edit, settle } = await reader(box, SOME, { maxWatchedFiles: 500 })
    await cause(box, engine)
    await settle()
    edit()
    const { '.': _, ...changes } = await news()
    assert.deepEqual(changes, all(SOME, 'modified'))
  })
}

test('an edit is still told once the index has let go of files that match a rule', async t => {
  const box = createSandbox(t, { git: true, files: all(SOME, 'read\n') })
  box.write('.gitignore', 'some/\n')
  const { news, edit } = await reader(box)
  box.git('rm', '-r', '--cached', '--quiet', 'some')
  edit()
  assert.deepEqual(await news(), all(SOME, 'modified'))
})

test('files go with their folder, and are followed when it is back', async t => {
  const box = createSandbox(t)
  const { news, edit, settle } = await reader(box)
  fs.renameSync(box.path('some'), box.path('../away'))
  assert.deepEqual(await news(), all(SOME, 'deleted'))
  fs.renameSync(box.path('../away'), box.path('some'))
  await settle()
  edit()
  assert.deepEqual(await news(), all(SOME, 'modified'))
})

test('a folder that has become a link does not hide edits to its files', async t => {
  const box = createSandbox(t)
  const { news, edit, settle } = await reader(box)
  fs.renameSync(box.path('some'), box.path('../away'))
  fs.symlinkSync('../away', box.path('some'))
  await settle()
  edit()
  assert.deepEqual(await news(), all(SOME, 'modified'))
})

test('files behind a folder that is closed to the user cannot be verified', async t => {
  const box = createUnprivileged(t)
  const { news } = await reader(box)
  fs.chmodSync(box.path('some'), 0)
  const { '.': _, ...changes } = await news().finally(() => fs.chmodSync(box.path('some'), 0o755))
  assert.deepEqual(changes, all(SOME, 'unverified'))
})

/** Gives each of SOME a second name in `folder`, and returns a function that writes through those. */
function linkInto(box, folder) {
  const others = someIn(folder)
  fs.mkdirSync(box.path(folder))
  SOME.forEach((name, at) => fs.linkSync(box.path(name), box.path(others[at])))
  return () => box.write(all(others, 'edited\n'))
}

test('the next check tells of a write through a hard link that was there at the read', async t => {
  const box = createSandbox(t, { files: all(SOME, 'read\n') })
  const edit = linkInto(box, '../links')
  const { news } = await reader(box)
  edit()
  assert.deepEqual(await news(), all(SOME, 'modified'))
})

test('the next check tells of a write through a new hard link in the project', async t => {
  const box = createSandbox(t)
  const { news } = await reader(box)
  linkInto(box, 'links')()
  assert.deepEqual(await news(), { ...all(SOME, 'modified'), ...all(someIn('links'), 'created') })
})

test("a write that raises no event is told by the turn's end", async t => {
  const box = createSandbox(t)
  const { engine } = await reader(box)
  await engine.call('workspace/turn', { session: 'a', running: true })
  linkInto(box, '../links')()
  const result = await engine.call('workspace/check', { session: 'a', stopping: true, full: true })
  assert.deepEqual(actionsOf(result), all(SOME, 'modified'))
})

test('after a turn with no last check, the next check tells of such a write', async t => {
  const box = createSandbox(t)
  const { engine, news } = await reader(box, SOME, { verifyAtTurnStop: false })
  await engine.call('workspace/turn', { session: 'a', running: true })
  linkInto(box, '../links')()
  await engine.call('workspace/check', { session: 'a', stopping: true })
  await engine.call('workspace/turn', { session: 'a', running: false })
  assert.deepEqual(await news(), all(SOME, 'modified'))
})

test('a write that raises no event is found once the sample has come round', async t => {
  const box = createSandbox(t)
  const { news } = await reader(box)
  fs.linkSync(box.path(SOME[7]), box.path('../link'))
  box.write('../link', 'edited\n')
  const told = {}
  for (let seen = 0; seen < SOME.length + REST.length; seen += SAMPLE) {
    Object.assign(told, await news())
  }
  assert.deepEqual(told, { [SOME[7]]: 'modified' })
})

test('edits are told after the queue has overflowed', async t => {
  const { news, edit, overflowing } = await reader(createSandbox(t))
  overflowing(edit)
  assert.deepEqual(await news(), all(SOME, 'modified'))
})

test('a step stats only a sample of the read files, and those that have changed', async t => {
  const box = createSandbox(t, { git: true })
  const strace = ['-f', '-o', box.path('../trace'), '-e', 'trace=%%stat', binary]
  const env = { ...box.env, ...TRACED }
  const traced = { ...box, launch: args => launch(box, 'strace', [...strace, ...args], { env }) }
  const { engine, news, observe } = await reader(traced)
  const stats = () => box.read('../trace').match(/\d\.txt"/g).length
  async function cost(work) {
    const before = stats()
    await work()
    return stats() - before
  }
  await until(async () => (await cost(news)) === SAMPLE, 'every file to be left to the watcher')

  const STEPS = {
    'a read': () => observe(SOME[0]),
    'an edit': () => box.write(SOME[1], 'edited\n'),
    'a command that names what it writes': () => agentOf(box, engine, 'a').run('echo a > out'),
  }
  for (const [name, step] of Object.entries(STEPS)) {
    const count = await cost(async () => (await step(), news()))
    assert.ok(count >= SAMPLE && count < 4 * SAMPLE, `${name} took ${count} stats`)
  }
})
