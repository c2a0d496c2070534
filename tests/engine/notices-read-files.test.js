// Files that a session has read: how they are judged, and what is shown of them.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { succeeded } from '../support/index.js'
import { startAgent, versionOf } from '../support/notices.js'

const numbered = (count, word = 'line') =>
  Array.from({ length: count }, (_, index) => `${word} ${index}\n`).join('')

test('a read file is judged by its content', async t => {
  const { box, a } = await startAgent(t, { files: { 'a.txt': 'one\n' } })
  const touch = () => fs.utimesSync(box.path('a.txt'), 1e9, 1e9)
  await a.read('a.txt')
  touch()
  assert.equal((await a.step()).notice, null)
  box.write('a.txt', 'one\n')
  assert.equal((await a.step()).notice, null)
  box.write('a.txt', 'two\n')
  box.write('a.txt', 'one\n')
  touch()
  assert.equal((await a.step()).notice, null)
  box.write('a.txt', 'ore\n')
  touch()
  assert.deepEqual((await a.step()).changes, [{ path: 'a.txt', action: 'modified' }])
})

test('each diff is against what the session last saw or was told', async t => {
  const { box, a } = await startAgent(t, { files: { 'a.txt': 'one\n', 'b.txt': 'unread\n' } })
  await a.read('a.txt')
  box.write({ 'a.txt': 'two\n', 'b.txt': 'still unread\n' })
  const { notice } = await a.step()
  assert.match(notice, /- modified: "a\.txt"\n {4}@@ -1 \+1 @@\n {4}-one\n {4}\+two\n/)
  assert.doesNotMatch(notice, /unread/)
  box.write('a.txt', 'one\n')
  assert.match((await a.step()).notice, /-two\n {4}\+one\n/)
  box.write('a.txt', 'two\n')
  assert.match((await a.step()).notice, /-one\n {4}\+two\n/)
})

test('an action is named against the last read, whatever was told since', async t => {
  const { box, engine, a, open } = await startAgent(t, { files: { old: 'one\n' } })
  await a.read('new', 'old')
  box.remove('old')
  box.write('new', 'one\n')
  assert.deepEqual((await a.step()).listed, ['- created: "new"', '- deleted: "old"'])
  await engine.call('session/close', { session: 'a' })
  await open('a', { resume: true })
  box.write({ new: 'two\n', old: 'two\n' })
  assert.deepEqual((await a.step()).listed, ['- created: "new"', '- modified: "old"'])
  await a.read('new')
  box.write('new', 'three\n')
  assert.deepEqual((await a.step()).listed, ['- modified: "new"'])
})

test('a long diff becomes line counts, and a binary file has neither', async t => {
  const files = { long: numbered(30), minified: 'x', image: Buffer.from([0, 1]) }
  const { box, a } = await startAgent(t, { files })
  await a.read(...Object.keys(files))
  box.write({ long: numbered(25, 'row'), minified: 'y'.repeat(9000), image: Buffer.from([0, 2]) })
  const { notice } = await a.step()
  assert.match(notice, /"image"\n- modified: "long"\n {2}\(lines: \+25 -30\)\n/)
  assert.match(notice, /"minified"\n {2}\(lines: \+1 -1\)\n/)
})

test('a file with CRLF and a byte-order mark gives the diff of the clean file', async t => {
  const { box, a } = await startAgent(t, { files: { 'a.txt': 'keep\none\n' } })
  await a.read('a.txt')
  box.write('a.txt', '\uFEFFkeep\r\ntwo\r\n')
  assert.match((await a.step()).notice, /@@\n {5}keep\n {4}-one\n {4}\+two\n/)
})

test('a large file has a diff up to 1 MiB, and above that is judged by version', async t => {
  const files = { large: numbered(90_000), huge: numbered(110_000) }
  const { box, a } = await startAgent(t, { files })
  await a.read('large', 'huge')
  box.write({ large: `${files.large}end\n`, huge: files.huge })
  const { notice, listed } = await a.step()
  assert.deepEqual(listed, ['- modified: "huge"', '- modified: "large"'])
  assert.match(notice, /\+end\n/)
})

test('past its share of memory a session still judges by content', async t => {
  const names = Array.from({ length: 14 }, (_, index) => `f${index}`)
  const files = Object.fromEntries(names.map(name => [name, numbered(90_000)]))
  const { box, a } = await startAgent(t, { files })
  await a.read(...names)
  box.write({ f0: files.f0, f1: `${files.f1}old\n`, f13: `${files.f13}new\n` })
  const { notice, listed } = await a.step()
  assert.deepEqual(listed, ['- modified: "f1"', '- modified: "f13"'])
  assert.deepEqual(notice.match(/\+(old|new)/g), ['+new'])
})

test('a diff holds no secret, even from the middle of a private key', async t => {
  const body = Array.from({ length: 12 }, (_, row) => `MIIE${row}`.padEnd(64, 'A'))
  const key = rows => [
    '# staging',
    '-----BEGIN PRIVATE KEY-----',
    ...rows,
    '-----END PRIVATE KEY-----\n',
  ]
  const files = { pem: key(body).join('\n'), conf: 'port 1\n' }
  const { box, a } = await startAgent(t, { files })
  await a.read('pem', 'conf')
  box.write('pem', key(body.with(6, 'MIIEchanged'.padEnd(64, 'B'))).join('\n'))
  box.write('conf', 'port 2 sk-madeupmadeupmadeup1\n')
  const { notice } = await a.step()
  assert.match(notice, /\+port 2 \[redacted-key\]\n- modified: "pem"\n {2}\(lines: \+1 -1\)/)
  assert.doesNotMatch(notice, /MIIE|madeup/)
})

test("there is no diff until the team's own patterns can be applied", async t => {
  const files = { 'a.txt': 'one\n', '.agents/policies/redact.lua': 'return { "ACME%-%d+" }\n' }
  const { box, a } = await startAgent(t, { files })
  await a.read('a.txt')
  box.write('a.txt', 'two ACME-123\n')
  const { notice } = await a.call('check')
  assert.match(notice, /"a\.txt"\n {2}\(lines: \+1 -1\)/)
  assert.doesNotMatch(notice, /two/)
  succeeded(await box.run(['policy', 'trust', '--yes']))
  assert.match((await a.step()).notice, /\+two \[redacted\]/)
})

test('read files are checked wherever they are', async t => {
  const read = ['../outside.txt', 'node_modules/p/index.js', 'out.log']
  const files = { '.gitignore': '*.log\n', ...Object.fromEntries(read.map(name => [name, '1'])) }
  const { box, a } = await startAgent(t, { git: true, files })
  await a.read(...read, 'missing/new.log')
  for (const name of [...read, 'missing/new.log']) box.write(name, '22')
  assert.deepEqual((await a.step()).changes, [
    { path: box.path('../outside.txt'), action: 'modified' },
    { path: 'missing/new.log', action: 'created' },
    { path: 'node_modules/p/index.js', action: 'modified' },
    { path: 'out.log', action: 'modified' },
  ])
})

test('a file read through a link is one file, under its real name', async t => {
  const { box, a } = await startAgent(t, { files: { 'real/a.txt': 'one\n' } })
  fs.symlinkSync(box.path('real'), box.path('../link'))
  await a.read('../link/a.txt')
  box.write('real/a.txt', 'two\n')
  assert.deepEqual((await a.step()).listed, ['- modified: "real/a.txt"'])
})

test('a link in place of a read file does not show what it leads to', async t => {
  const { box, a } = await startAgent(t, { files: { 'a.txt': 'one\n', '../diary': 'private\n' } })
  await a.read('a.txt')
  box.remove('a.txt')
  fs.symlinkSync('../diary', box.path('a.txt'))
  const { listed, notice } = await a.step()
  assert.deepEqual(listed, ['- modified: "a.txt"'])
  assert.doesNotMatch(notice, /private/)
})

test('a FIFO in place of a read file is reported without being opened', async t => {
  const { box, a } = await startAgent(t, { files: { 'a.txt': 'one\n' } })
  await a.read('a.txt')
  box.remove('a.txt')
  succeeded(await box.exec('mkfifo', ['a.txt']))
  assert.deepEqual((await a.step()).listed, ['- modified: "a.txt"'])
  await a.read('a.txt')
  assert.equal((await a.step()).notice, null)
})

test('a folder that was read is no news when its files change', async t => {
  const { box, a } = await startAgent(t, { files: { 'src/a.txt': '' } })
  await a.read('src')
  box.write('src/b.txt')
  assert.deepEqual((await a.step()).listed, ['- created: "src/b.txt"'])
})

test('a file that cannot be examined is reported once, and properly when it can', async t => {
  const { box, a } = await startAgent(t, { files: { 'a.txt': 'one\n' } })
  await a.read('a.txt')
  box.remove('a.txt')
  fs.symlinkSync('a.txt', box.path('a.txt'))
  const { changes, listed } = await a.step()
  assert.deepEqual(changes, [{ path: 'a.txt', action: 'unverified' }])
  assert.deepEqual(listed, ['- could not verify: "a.txt"'])
  assert.equal((await a.step()).notice, null)
  box.remove('a.txt')
  box.write('a.txt', 'two\n')
  assert.match((await a.step()).notice, /- modified: "a\.txt"\n.*\n {4}-one\n {4}\+two/)
})

test("a session's own write is news only to others, who are told its author", async t => {
  const { box, a, open } = await startAgent(t, { files: { 'a.txt': 'one\n' } })
  const b = await open('b')
  await Promise.all([a.read('a.txt'), b.read('a.txt')])
  await a.write('a.txt', 'two\n')
  await a.write('new.txt', '')
  assert.equal((await a.step()).notice, null)
  const { notice } = await b.step()
  assert.match(notice, /- modified: "a\.txt"\n {2}\(written by session "a"\)\n/)
  assert.match(notice, /- created: "new\.txt"\n {2}\(written by session "a"\)\n/)

  await a.write('a.txt', 'three\n')
  box.write('a.txt', 'three;\n')
  assert.match((await a.step()).notice, /-three\n {4}\+three;/)
  assert.equal((await a.step()).notice, null)
  assert.doesNotMatch((await b.step()).notice, /written by/)

  box.write('a.txt', 'four\n')
  await a.read('a.txt')
  assert.doesNotMatch((await b.step()).notice, /written by/)
})

test('an observation counts only once it is confirmed', async t => {
  const { box, a } = await startAgent(t, { files: { kept: 'one\n', seen: 'one\n' } })
  function observed(file, more) {
    return { path: box.path(file), version: versionOf(box.path(file)), ...more }
  }
  const kept = observed('kept')
  await a.call('observe', { ...kept, provisional: true })
  box.write({ kept: 'two\n', lost: '', 'node_modules/lost': '' })
  await a.call('observe', kept)
  for (const file of ['lost', 'node_modules/lost']) {
    await a.call('observe', observed(file, { provisional: true, wrote: true }))
  }
  await a.call('observe', observed('seen', { provisional: true }))
  await a.call('observe', { path: box.path('never'), absent: true, provisional: true })
  const { listed, notice } = await a.step()
  assert.deepEqual(listed, [
    '- modified: "kept"',
    '- created: "lost"',
    '- modified: "node_modules/lost"',
  ])
  assert.match(notice, /-one\n {4}\+two/)
  assert.equal((await a.step()).notice, null)
})

test('remote files are checked through the host', async t => {
  const { engine, a } = await startAgent(t, { settings: { statConcurrency: 3 } })
  const remote = { 'box:/a': 'v1', 'box:/b': 'v1', 'box:/c': 'v1' }
  engine.handlers['host/stat'] = ({ paths }) => ({ versions: paths.map(path => remote[path]) })
  for (const path of Object.keys(remote)) {
    await a.call('observe', { path, version: 'v1', remote: true })
  }
  assert.equal((await a.step()).notice, null)
  assert.partialDeepStrictEqual(engine.of('host/stat'), [{ session: 'a', concurrency: 3 }])
  Object.assign(remote, { 'box:/a': null, 'box:/b': false, 'box:/c': 'v2' })
  assert.deepEqual((await a.step()).listed, [
    '- could not verify: "box:/a"',
    '- deleted: "box:/b"',
    '- modified: "box:/c"',
  ])
  assert.equal((await a.step()).notice, null)
})

test('a host that never answers for a remote file does not hold the check', async t => {
  const { engine, a } = await startAgent(t, { settings: { maxWaitMs: 1 } })
  engine.handlers['host/stat'] = () => new Promise(() => {})
  await a.call('observe', { path: 'box:/a', version: 'v1', remote: true })
  assert.deepEqual((await a.step()).listed, ['- could not verify: "box:/a"'])
})

test('a wrong observation is refused by name', async t => {
  const { a } = await startAgent(t)
  await assert.rejects(a.call('observe', { path: 'a.txt' }), /path must be an absolute path/)
  await assert.rejects(a.call('observe', { path: '/x'.repeat(3000) }), /at most 4096 bytes/)
  await assert.rejects(a.call('observe', { path: 'box:/a', remote: true }), /version must be/)
})
