// The frozen releases stay frozen, and the comparison with them can fail.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { digestOf, filesIn, readRecording, releasesFolder } from '../../rig/releases/frozen.js'
import { breaks, RELEASE } from '../support/released.js'

// Never change a digest. If a test of a release fails, it is the engine that must be mended.
const DIGESTS = { '1.0.0': '5d0c868896376a8fd3f0dbbf1caa42a770c7aeac5aad87e57e80bd4354b18f6f' }

function digestOfFolder(folder) {
  const lineOf = file => `${digestOf(fs.readFileSync(path.join(folder, file)))} ${file}\n`
  return digestOf(filesIn(folder).map(lineOf).join(''))
}

test('no frozen file has been edited, added or removed', () => {
  const found = fs
    .readdirSync(releasesFolder)
    .map(release => [release, digestOfFolder(path.join(releasesFolder, release))])
  assert.deepEqual(Object.fromEntries(found), DIGESTS)
})

test('a lost key, type or value is a break, and new keys or words are not', () => {
  const then = readRecording(RELEASE, 'readings').memory
  const after = change => {
    const now = structuredClone(then)
    change(now)
    return breaks(then, now)
  }
  const cases = [
    [now => delete now.context.path, ['.context.path is missing']],
    [now => (now.chars = '156'), ['.chars was number, and is string']],
    [now => (now.stale = {}), ['.stale was array, and is object']],
    [now => (now.state = 'fine'), ['.state was healthy, and is fine']],
    [now => delete now.passes[0].time, ['.passes[0].time is missing']],
    [now => Object.assign(now, { added: 1, text: 'Other words.' }), []],
  ]
  for (const [change, expected] of cases) assert.deepEqual(after(change), expected)
  assert.equal(breaks({ names: ['--a', '--b'] }, { names: ['--b', '--c'] }).length, 1)
  assert.equal(breaks({ faults: [] }, { faults: ['stop'] }).length, 1)
})
