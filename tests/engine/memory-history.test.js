// The log of a journal that has `append` records.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createSandbox } from '../support/index.js'
import { factsOf, JOURNAL, memory, numbered, record, recordsOf } from '../support/memory.js'

test('each append is a change, with the ids that the memory shows', async t => {
  const appended = ['- two', '- one'].map(text => record(text, 'append')).join('')
  const journal = record('- one') + appended + record('- one\n\n- two\n\n- one') + record('- two')
  const sandbox = createSandbox(t, { files: { [JOURNAL]: journal } })
  const { changes } = await sandbox.json(['memory', 'log'])
  assert.deepEqual(
    changes.map(({ number, added, removed }) => [number, added.length, removed.length]),
    [
      [4, 0, 2],
      [3, 1, 0],
      [2, 1, 0],
      [1, 1, 0],
    ],
  )
  await memory(sandbox, 'restore', '3')
  assert.deepEqual(
    (await sandbox.json(['memory'])).entries.map(entry => entry.id),
    changes
      .slice(1)
      .map(change => change.added[0].id)
      .reverse(),
  )
})

test('a long run of appends is rotated, listed and restored', async t => {
  const facts = numbered(8000)
  const journal = facts.map(fact => record(`- ${fact}`, 'append')).join('')
  const sandbox = createSandbox(t, { files: { [JOURNAL]: journal } })
  await memory(sandbox, 'add', 'new')
  assert.partialDeepStrictEqual(recordsOf(sandbox), [{ by: 'rotation', number: 8001 }])
  const { changes } = await sandbox.json(['memory', 'log'])
  assert.deepEqual(changes.map(change => change.added[0].text).reverse(), [...facts, 'new'])
  await memory(sandbox, 'restore', '5000')
  assert.deepEqual(await factsOf(sandbox), facts.slice(0, 5000))
})
