// Whatever happens to the tree, and to the events, the changes reported are those that a scan finds.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { withSlashes } from '../../rig/target.js'
import { createSandbox, until } from '../support/index.js'
import { kernelWatches, onInotify, watch } from '../support/watched.js'

function scan(box) {
  const versions = fs
    .readdirSync(box.project, { recursive: true })
    .map(withSlashes)
    .filter(name => !/^\.(git|agents)\//.test(name))
    .map(name => [name, fs.lstatSync(box.path(name), { bigint: true })])
    .filter(([, stat]) => !stat.isDirectory())
    .map(([name, { ino, size, ctimeNs }]) => [name, `${ino}:${size}:${ctimeNs}`])
  return new Map(versions)
}

function difference(before, after) {
  const actions = {}
  for (const name of before.keys()) if (!after.has(name)) actions[name] = 'deleted'
  for (const [name, version] of after) {
    if (version !== before.get(name)) actions[name] = before.has(name) ? 'modified' : 'created'
  }
  return actions
}

/** Returns a function that makes one random change, among so few names that they often collide. */
function randomChanger(box, seed) {
  const below = limit => (seed = (seed * 48271) % 2147483647) % limit
  const somePath = () => box.path(...Array.from({ length: 1 + below(3) }, () => 'abcd'[below(4)]))
  let size = 0
  const write = () => box.write(somePath(), 'x'.repeat(++size))
  const rename = () => fs.renameSync(somePath(), somePath())
  const changes = [write, write, write, rename, rename, rename, () => box.remove(somePath())]
  return () => {
    try {
      changes[below(changes.length)]()
    } catch (error) {
      // Windows has one word for a rename onto a folder.
      if (process.platform === 'win32' && error.code === 'EPERM') return
      if (!/^E(NOENT|NOTDIR|ISDIR|EXIST|NOTEMPTY|INVAL)$/.test(error.code)) throw error
    }
  }
}

const BACK_ENDS = {
  events: {},
  polling: { usePolling: true },
  'a few watches': { maxWatches: 3 },
}

for (const [backEnd, settings] of Object.entries(BACK_ENDS)) {
  test(`random changes are reported as a scan finds them, with ${backEnd}`, async t => {
    const box = createSandbox(t, { git: true })
    const { news, overflowing } = await watch(box, settings)
    const changeOne = randomChanger(box, 20260302)
    const changeSome = () => Array.from({ length: 25 }, changeOne)
    let before = scan(box)
    let reported = 0
    for (let round = 1; round <= 100; round++) {
      if (round % 40 === 0) overflowing(changeSome)
      else changeSome()
      const after = scan(box)
      const expected = difference(before, after)
      assert.deepEqual(await news(), expected, `round ${round}`)
      reported += Object.keys(expected).length
      before = after
    }
    assert.ok(reported > 300, `only ${reported} changes were made`)
  })
}

for (const paused of [false, true]) {
  test(`files written quickly into new folders are all seen${paused ? ', after a pause' : ''}`, async t => {
    const box = createSandbox(t, { files: { 'old.txt': '' } })
    const { news, overflowing } = await watch(box)
    const before = scan(box)
    function burst() {
      box.remove('old.txt')
      for (let file = 0; file < 2000; file++) box.write(`${'d/'.repeat(1 + file / 10)}${file}`)
    }
    if (paused) overflowing(burst)
    else burst()
    assert.deepEqual(await news(), difference(before, scan(box)))

    const deepest = `${'d/'.repeat(200)}1999`
    box.write(deepest, 'edited')
    assert.deepEqual(await news(), { [deepest]: 'modified' })
  })
}

test('folders past the watch budget are scanned, and status gives the remedy', async t => {
  const names = Array.from({ length: 20 }, (_, folder) => `${folder}/file.txt`)
  const box = createSandbox(t, { files: Object.fromEntries(names.map(name => [name, ''])) })
  const { engine, news } = await watch(box, { maxWatches: 5 })
  for (const name of names) box.write(name, 'edited')
  assert.deepEqual(await news(), Object.fromEntries(names.map(name => [name, 'modified'])))
  if (onInotify) assert.equal(kernelWatches(engine), 5)
  await until(async () => /maxWatches/.test((await box.run(['status'])).stdout), 'the remedy')
})

test('a project that is deleted and made again is still watched', async t => {
  const box = createSandbox(t, { files: { 'both.txt': 'one', 'old/file.txt': '' } })
  const { news } = await watch(box)
  box.remove('.')
  box.write({ 'both.txt': 'three', 'new/file.txt': '' })
  assert.deepEqual(await news(), {
    'both.txt': 'modified',
    'new/file.txt': 'created',
    'old/file.txt': 'deleted',
  })
  box.write('new/file.txt', 'edited')
  assert.deepEqual(await news(), { 'new/file.txt': 'modified' })
})
