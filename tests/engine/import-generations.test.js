// DSH keeps a session's older formats beside the current one.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createSandbox, succeeded } from '../support/index.js'
import { LOGS, readArchive, said, sessionLog } from '../support/session-logs.js'
import { inFrames, store } from '../support/spoilt-logs.js'
import { zip } from '../../rig/zip.js'

const log = (version, events = version + 1, id = 's') =>
  sessionLog(id, Array(events).fill(said(`Format ${version}.`)), { version })

const FOLDER = {
  'in/session.jsonl.zstd': inFrames(log(0, 20)),
  'in/session.v10.jsonl.zstd': inFrames(log(10)),
  'in/session.v3.jsonl': log(3),
  'in/session.v9.jsonl.zstd': inFrames(log(9)),
}

test('the highest generation is archived, however the files are named or given', async t => {
  const cases = {
    'a folder': [FOLDER, ['in']],
    'a folder and one of its files': [FOLDER, ['in/session.v3.jsonl', './in/', '--replace']],
    'each file': [FOLDER, Object.keys(FOLDER)],
    'renamed files': [{ 'a.jsonl': log(9), 'b.jsonl': log(10), 'c.jsonl': log(0) }, ['.']],
    'another letter case': [{ 'SESSION.JSONL': log(0), 'Session.V10.jsonl': log(10) }, ['.']],
    'two folders': [{ 'a/session.jsonl': log(0), 'b/session.v10.jsonl': log(10) }, ['a', 'b']],
    'two exports': [
      { 'a.zip': zip({ 'session.jsonl': log(0) }), 'b.zip': zip({ 'session.v10.jsonl': log(10) }) },
      ['.'],
    ],
  }
  for (const [name, [files, args]] of Object.entries(cases)) {
    await t.test(name, async t => {
      const box = createSandbox(t, { files })
      const { created, skipped, failed } = await box.json(['import', ...args])
      assert.deepEqual([created, skipped, failed], [1, Object.keys(files).length - 1, 0])
      assert.equal(readArchive(box, 's').jsonl, log(10))
    })
  }
})

test('a skipped generation names the one that was taken', async t => {
  const box = createSandbox(t, { files: FOLDER })
  const { stdout } = succeeded(await box.run(['import', 'in']))
  assert.match(
    stdout,
    /skipped s from in\/session\.v3\.jsonl: in\/session\.v10\.jsonl\.zstd is a later/,
  )
})

test('an older generation that is given alone is archived, with a warning', async t => {
  const box = createSandbox(t, { files: FOLDER })
  const { stderr } = succeeded(await box.run(['import', 'in/session.v3.jsonl']))
  assert.match(stderr, /session\.v10\.jsonl\.zstd/)
  assert.equal(readArchive(box, 's').jsonl, log(3))
})

test('of a plain log beside a compressed one, the longer is archived', async t => {
  for (const [plain, packed] of [
    [2, 5],
    [5, 2],
  ]) {
    const box = createSandbox(t)
    const text = events => sessionLog('s', Array(events).fill(said('a')), { cwd: box.project })
    store(box, 's', text(plain), 'session.jsonl')
    const folder = store(box, 's', text(packed)).replace(/[^/]*$/, '')
    for (const input of [folder, '--from-dsh']) {
      succeeded(await box.run(['import', input, '--replace']))
      assert.equal(readArchive(box, 's').jsonl, text(5))
    }
  }
})

test('each subagent gets its own highest generation', async t => {
  const files = { ...FOLDER }
  for (const version of [0, 4]) {
    const name = version ? `session.v${version}.jsonl` : 'session.jsonl'
    files[`in/subagents/a/${name}`] = log(version, 2, 'a')
    // Unrelated exports, unpacked into one folder.
    files[`downloads/${name}`] = log(version, 2, `other-${version}`)
  }
  const box = createSandbox(t, { files })
  assert.equal((await box.json(['import', 'in', 'in/subagents/a', 'downloads'])).created, 4)
  assert.equal(readArchive(box, 's').jsonl, log(10))
  assert.equal(readArchive(box, 'a').jsonl, log(4, 2, 'a'))
})

test('an older generation does not stand in for a damaged one', async t => {
  for (const damaged of ['oops\n', `${log(4)}oops\n`]) {
    const files = { 'session.jsonl': log(0), 'session.v4.jsonl': damaged }
    const box = createSandbox(t, { files })
    const { created, skipped, failed } = await box.json(['import', '.'])
    assert.deepEqual([created, skipped, failed], [0, 1, 1])
    assert.equal(box.exists(`${LOGS}/s`), false)
  }
})
