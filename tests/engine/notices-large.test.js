// A change of more files than changes.lua is asked about.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startAgent } from '../support/notices.js'

const namesIn = (folder, count) => Array.from({ length: count }, (_, at) => `${folder}${at}`).sort()
const all = (names, content) => Object.fromEntries(names.map(name => [name, content]))
const as = (action, names) => names.map(path => ({ path, action }))

const FIRST = namesIn('app/a/', 1100)

test('each is named in order with its action, and counted by folder', async t => {
  const [edited, removed] = [namesIn('app/m/', 30), namesIn('app/n', 20)]
  const built = namesIn('.out/', 10)
  const { box, a } = await startAgent(t, { files: all([...edited, ...removed], '') })
  await a.shell(() => box.write(all(built, '')))
  box.write({ ...all(FIRST, ''), ...all(edited, 'edited'), 'app/n5x/deep/file': '' })
  for (const name of removed) box.remove(name)

  const { changes, notice } = await a.step({ full: true })
  const last = [...as('deleted', removed), ...as('created', ['app/n5x/deep/file'])]
  assert.deepEqual(changes, [
    ...as('created', FIRST),
    ...as('modified', edited),
    ...last.toSorted((one, other) => (one.path < other.path ? -1 : 1)),
    ...as('created', built),
  ])
  assert.match(
    notice,
    /1101 \(1050 in "app\/a\/", 30 in "app\/m\/", 20 in "app\/", 1 in "app\/n5x\/"\)/,
  )
  assert.match(notice, /10 \(10 in "\.out\/"\)/)
  assert.equal((await a.step()).notice, null)
})

test('an acknowledgement spares what has changed again since', async t => {
  const { box, a } = await startAgent(t)
  box.write(all([...FIRST, 'z/edited', 'z/kept', 'z/removed'], ''))
  const first = await a.call('check')
  assert.equal((await a.call('check')).fingerprint, first.fingerprint)
  box.write('z/edited', 'again')
  box.remove('z/removed')
  const second = await a.call('check')
  assert.ok(second.throughRevision > first.throughRevision)
  assert.notEqual(second.fingerprint, first.fingerprint)

  await a.call('ack', { receipt: first.receipt })
  assert.deepEqual((await a.step()).changes, [
    { path: 'z/edited', action: 'modified' },
    { path: 'z/removed', action: 'deleted' },
  ])
})
