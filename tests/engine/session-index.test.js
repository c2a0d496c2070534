import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { withEarlierLock } from '../support/earlier-lock.js'
import { copyCompat, createSandbox, succeeded, until } from '../support/index.js'
import { INDEX, LOGS, MARCH_2, readIndex, sessionLog } from '../support/session-logs.js'

const LEGACY = '.agents/memory/session-index.md'
const LOCK_TARGET = '.agents/memory/session-index'
const line = (id, date, title = 'Old') => `- [${id}](${id}/session.md) — ${date} — ${title}\n`
const ids = box => readIndex(box).map(entry => entry.id)

async function importOne(box, id, createdAt = MARCH_2) {
  box.write('new.jsonl', sessionLog(id, undefined, { createdAt }))
  return succeeded(await box.run(['import', 'new.jsonl']))
}

test('lines run by date, undated last, and lines of other shapes stay', async t => {
  const note = '<!-- kept by hand -->\n'
  const lines = [line('undated', 'unknown'), line('z', '2026-03-02'), line('a', '2026-03-03')]
  const saved = `\ufeff# Session Index\n\n${note}${lines.join('')}${lines[2]}`
  const box = createSandbox(t, { files: { [INDEX]: saved.replaceAll('\n', '\r\n') } })
  await importOne(box, 'new')
  const added = line('new', '2026-03-02', 'Water the mint.')
  const expected = `# Session Index\n\n${note}\n${lines[1]}${added}${lines[2]}${lines[0]}`
  assert.equal(box.read(INDEX), expected)
})

test('only the newest 200 lines stay, and no archive goes with its line', async t => {
  const box = createSandbox(t)
  await importOne(box, 'oldest', 0)
  const newer = Array.from({ length: 205 }, (_, n) => line(`s${n}`, '2026-01-01'))
  box.write(INDEX, box.read(INDEX) + newer.join(''))
  await importOne(box, 'new')
  assert.deepEqual([ids(box).length, ids(box)[0], ids(box).at(-1)], [200, 's6', 'new'])
  assert.ok(box.exists(`${LOGS}/oldest/session.jsonl`))
})

for (const version of ['v0.1.0', 'v0.5.0']) {
  test(`a new session adds one line to a ${version} project and changes nothing else`, async t => {
    const box = createSandbox(t)
    copyCompat(box, version)
    const before = box.snapshot()
    await importOne(box, 'new', Date.parse('2027-01-01'))
    before[INDEX] += line('new', '2027-01-01', 'Water the mint.')
    assert.partialDeepStrictEqual(box.snapshot(), before)
  })
}

test('the legacy index is merged by date and then deleted', async t => {
  const box = createSandbox(t)
  copyCompat(box, 'legacy')
  const renewals = 'session-cccccccc-cccc-4ccc-8ccc-cccccccccccc'
  box.write(INDEX, line(renewals, '2026-09-12', 'Current'))
  await importOne(box, 'new', Date.parse('2026-09-11'))
  assert.equal(
    box.read(INDEX),
    '# Session Index\n\n' +
      line('0190aaaa-0000-7000-8000-000000000001', '2026-09-10', 'How long is a loan?') +
      line('new', '2026-09-11', 'Water the mint.') +
      line(renewals, '2026-09-12', 'Current'),
  )
  assert.equal(box.exists(LEGACY), false)
})

test('a legacy index stays if it has no lines, is no file, or does not all fit', async t => {
  const many = Array.from({ length: 200 }, (_, n) => line(`s${n}`, '2026-01-01')).join('')
  for (const files of [{ [LEGACY]: '# Notes\n' }, { [`${LEGACY}/a`]: '' }, { [LEGACY]: many }]) {
    const box = createSandbox(t, { files })
    await importOne(box, 'new')
    assert.equal(ids(box).at(-1), 'new')
    assert.partialDeepStrictEqual(box.snapshot(), files)
  }
})

test('eight importers and the earlier plugin lose no line, starting from a dead lock', async t => {
  const box = createSandbox(t, { files: { [`${LOCK_TARGET}.lock`]: '1-dead\n', [INDEX]: '' } })
  fs.utimesSync(box.path(`${LOCK_TARGET}.lock`), 1, 1)
  const names = writer => Array.from({ length: 10 }, (_, n) => `${writer}${n}`)
  const writers = [...'abcdefgh']
  for (const writer of writers) {
    for (const id of names(writer)) box.write(`${writer}/${id}.jsonl`, sessionLog(id))
  }
  async function earlierPlugin() {
    for (const id of names('earlier')) {
      await withEarlierLock(box.path(LOCK_TARGET), async () => {
        const index = box.read(INDEX)
        // A slow read-merge-write, which would undo any write that the lock let through.
        await sleep(30)
        box.write(INDEX, index + line(id, '2026-03-02'))
      })
      await sleep(30)
    }
  }
  const importers = writers.map(writer => box.run(['import', writer]).then(succeeded))
  await Promise.all([earlierPlugin(), ...importers])
  assert.deepEqual(ids(box).sort(), [...writers, 'earlier'].flatMap(names).sort())
  assert.equal(box.exists(`${LOCK_TARGET}.lock.steal`), false)
})

test('an import waits for the earlier plugin to finish with the index', async t => {
  const box = createSandbox(t, { files: { [INDEX]: '' } })
  let imported
  await withEarlierLock(box.path(LOCK_TARGET), async () => {
    imported = importOne(box, 'new')
    await until(() => box.exists(`${LOGS}/new/session.md`))
    assert.equal(box.read(INDEX), '')
    box.write(INDEX, line('earlier', '2026-03-01'))
  })
  await imported
  assert.deepEqual(ids(box), ['earlier', 'new'])
})
