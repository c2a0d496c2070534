// The indexes of other versions of the engine, in the same cache folder.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { startEngine, withSlashes } from '../support/index.js'
import { setAge } from '../support/memory.js'
import { createArchived } from '../support/searching.js'
import { LOGS, said } from '../support/session-logs.js'

const DAY = 24 * 3600

/** Beside its own index, the project gets release 1.0.0's and a later version's. */
async function createShared(t) {
  const box = createArchived(t, { a: [said('Plant thyme.')], b: [said('Plant sage.')] })
  await box.hits('plant')
  const [own] = box.indexFiles()
  const [cache] = fs.globSync(`${box.cacheDir}/v1/projects/*`).map(withSlashes)
  const later = version => `${path.dirname(own)}/search-${version.repeat(16)}-${'0'.repeat(16)}.db`
  const others = [`${cache}/search-${'1'.repeat(16)}.db`, later('2')]
  for (const file of others) fs.copyFileSync(own, file)
  return { box, own, cache, others, later }
}

test('they outlive the rebuilding of ours, which lies where 1.0.0 deletes nothing', async t => {
  const { box, own, cache, others } = await createShared(t)
  fs.writeFileSync(own, 'not a database')
  assert.equal((await box.hits('plant')).length, 2)
  assert.deepEqual(box.indexFiles().sort(), [own, ...others].sort())
  assert.doesNotMatch(path.relative(cache, own), /^search-/)
})

test('they go when a session is erased, or the redaction patterns change', async t => {
  const changes = [
    box => box.remove(`${LOGS}/b`),
    box => box.write(`${box.configDir}/policies/redact.lua`, 'return { "sage" }\n'),
  ]
  for (const change of changes) {
    const { box } = await createShared(t)
    change(box)
    assert.deepEqual(await box.hits('sage'), [])
    assert.equal(box.indexFiles().length, 1)
  }
})

test('only the two used last are kept, and none that is unused for a week', async t => {
  const { box, own, others, later } = await createShared(t)
  fs.copyFileSync(own, later('3'))
  setAge(box, later('3'), DAY)
  await box.hits('plant')
  assert.deepEqual(box.indexFiles().sort(), [own, ...others].sort())

  setAge(box, others[0], 8 * DAY)
  const engine = await startEngine(box)
  await engine.call('session/open', { session: 's', cwd: box.project, watch: false })
  await engine.close()
  assert.deepEqual(box.indexFiles().sort(), [own, others[1]].sort())
})
