import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import zlib from 'node:zlib'
import { binary, createSandbox, succeeded, until, withSlashes } from '../support/index.js'
import {
  expectedBlocks,
  LOGS,
  readArchive,
  readIndex,
  said,
  sessionLog,
} from '../support/session-logs.js'
import { zip } from '../../rig/zip.js'

const checksummed = text =>
  zlib.zstdCompressSync(text, { params: { [zlib.constants.ZSTD_c_checksumFlag]: 1 } })

const GIB = 2 ** 30

/** The head of a frame that declares its unpacked size in eight bytes. */
function zstdFrameOfSize(size) {
  const head = Buffer.from('28b52ffdc058'.padEnd(28, '0'), 'hex')
  head.writeBigUInt64LE(BigInt(size), 6)
  return head
}

function overwrite(bytes, offset, ...values) {
  bytes.set(values, offset < 0 ? bytes.length + offset : offset)
  return bytes
}

test('each bad input is named with its cause, the rest go on, and nothing of it stays', async t => {
  const exported = (id, options) => zip({ 'session.jsonl': sessionLog(id) }, options)
  const bad = {
    'truncated.zip': [exported('a').subarray(0, -30), /truncated/],
    'checksum.zip': [exported('b', { checksum: 1 }), /checksum/],
    'stored-checksum.zip': [exported('c', { checksum: 1, stored: true }), /checksum/],
    'garbled.zip': [overwrite(exported('d'), 43, 0xff, 0xff), /damaged/],
    'outside.zip': [zip({ '../session.jsonl': sessionLog('e') }), /no session.*"\.\.\/session/],
    'empty.zip': [zip({}), /no session\.jsonl/],
    'checksum.jsonl.zstd': [overwrite(checksummed(sessionLog('f')), -4, 0, 0, 0, 0), /checksum/],
    'vast.zip': [zip({ 'session.jsonl': sessionLog('m') }, { size: 9 * GIB }), /8 GiB/],
    'vast.jsonl.zstd': [zstdFrameOfSize(9 * GIB), /8 GiB/],
    'line.jsonl': [`${sessionLog('g')}{"a":\n{}\n`, /line 3 .*--salvage/],
    'array.jsonl': [`${sessionLog('h')}[1]`, /line 3 is not a JSON object/],
    'latin1.jsonl': [Buffer.from(sessionLog('i', [said('café')]), 'latin1'), /line 2 .*UTF-8/],
    'utf16.jsonl': [Buffer.from(`\ufeff${sessionLog('j')}`, 'utf16le'), /UTF-16/],
    'deep.jsonl': [`${sessionLog('k')}{"a":${'['.repeat(1e6)}`, /line 3 .*nesting.*200/],
    'cr.jsonl': [sessionLog('n').replaceAll('\n', '\r'), /end in CR/],
    'gzip.jsonl': [zlib.gzipSync(sessionLog('l')), /unknown format/],
    'headless.jsonl': ['\n{"type":"turn/start"}\n', /line 2 .*header/],
    'empty.jsonl': ['\n', /empty/],
    'no-id.jsonl': [sessionLog(''), /line 1 .*"id"/],
    'number-id.jsonl': [sessionLog(7), /line 1 .*"id"/],
    'dots.jsonl': [sessionLog('..'), /id "\.\."/],
    'dot.jsonl': [sessionLog('.'), /id "\."/],
    'index.jsonl': [sessionLog('INDEX.md'), /id "INDEX\.md"/],
  }
  const box = createSandbox(t, { files: { 'in/sound.jsonl': sessionLog('sound') } })
  for (const [name, [bytes]] of Object.entries(bad)) box.write(`in/${name}`, bytes)

  const { code, stdout, stderr } = await box.run(['import', 'in'])
  assert.equal(code, 1)
  assert.match(stdout, new RegExp(`1 created, 0 skipped, ${Object.keys(bad).length} failed`))
  for (const [name, [, cause]] of Object.entries(bad)) {
    const line = stderr.split('\n').find(line => line.includes(`in/${name}: `))
    assert.match(line?.split(`${name}: `)[1] ?? `nothing about ${name}`, cause)
  }
  assert.deepEqual(fs.readdirSync(box.path(LOGS), { recursive: true }).map(withSlashes).sort(), [
    '.gitignore',
    'INDEX.md',
    'sound',
    'sound/session.jsonl',
    'sound/session.md',
  ])
  assert.equal(readIndex(box).length, 1)
})

test('a named pipe is refused without waiting for it', async t => {
  const box = createSandbox(t)
  succeeded(await box.exec('mkfifo', ['pipe.jsonl']))
  const { code, stderr } = await box.run(['import', 'pipe.jsonl'])
  assert.equal(code, 1)
  assert.match(stderr, /pipe\.jsonl: not a regular file/)
})

test('a torn last line is dropped with a warning', async t => {
  const whole = id => sessionLog(id, [said('kept')])
  const tail = Buffer.from('{"type":"user/message","data":"罗')
  const box = createSandbox(t, {
    files: {
      'a.jsonl': Buffer.concat([Buffer.from(whole('a')), tail.subarray(0, -1)]),
      'b.jsonl.zstd': Buffer.concat([checksummed(whole('b')), checksummed(tail).subarray(0, 8)]),
    },
  })
  const { stderr } = succeeded(await box.run(['import', '.']))
  assert.match(stderr, /a\.jsonl: .*line 3[^]*b\.jsonl\.zstd: .*line 3/)
  for (const id of ['a', 'b']) {
    const archive = readArchive(box, id)
    assert.equal(archive.jsonl, whole(id))
    assert.equal(archive.blocks, expectedBlocks(archive.events))
  }
})

test('--salvage keeps every valid line and counts the others', async t => {
  const log = sessionLog('one', [said('a'), said('b'), said('c')])
  const [first, a, b, c] = log.split('\n')
  const long = `{"text":"${'x'.repeat(300_000)}`
  const box = createSandbox(t, {
    files: { 'one.jsonl': [first, a, long, b, '\0\0\0', 'null', c, ''].join('\n') },
  })
  const { stdout, stderr } = succeeded(await box.run(['import', '.', '--salvage', '--json']))
  assert.partialDeepStrictEqual(JSON.parse(stdout), { created: 1, results: [{ dropped: 3 }] })
  assert.match(stderr, /3 damaged lines/)
  const archive = readArchive(box, 'one')
  assert.equal(archive.jsonl, log)
  assert.equal(archive.blocks, expectedBlocks(archive.events))
})

test('a failed replacement leaves the archive as it was', async t => {
  const box = createSandbox(t, { files: { 'one.jsonl': sessionLog('one') } })
  succeeded(await box.run(['import', '.']))
  const before = box.snapshot(LOGS)
  box.write('one.jsonl', `${sessionLog('one', [said('new')])}oops\n`)
  assert.equal((await box.run(['import', '.', '--replace'])).code, 1)
  assert.deepEqual(box.snapshot(LOGS), before)
})

test('so does a replacement that cannot be written', async t => {
  const box = createSandbox(t, { files: { 'one.jsonl': sessionLog('one') } })
  succeeded(await box.run(['import', '.']))
  const before = box.snapshot(LOGS)
  box.write('one.jsonl', sessionLog('one', [said('x'.repeat(500_000))]))
  const limited = `trap '' XFSZ; ulimit -f 100; exec "$0" import . --replace`
  const { code, stderr } = await box.exec('bash', ['-c', limited, binary])
  assert.equal(code, 1)
  assert.match(stderr, /one\.jsonl: cannot write the archive: file too large/)
  assert.deepEqual(box.snapshot(LOGS), before)
})

test('a log that cannot be put in place fails alone, and all fail without the index', async t => {
  const ids = Array.from({ length: 30 }, (_, n) => `s${n}`)
  const files = Object.fromEntries(ids.map(id => [`${id}.jsonl`, sessionLog(id)]))
  const box = createSandbox(t, { files: { ...files, [`${LOGS}/s17/session.md/note`]: 'mine' } })
  assert.partialDeepStrictEqual(await box.json(['import', '.']), { created: 29, failed: 1 })
  assert.deepEqual(Object.keys(box.snapshot(`${LOGS}/s17`)), ['session.md/note'])
  assert.equal(box.read(`${LOGS}/INDEX.md`).match(/^- /gm).length, 29)

  const unlisted = createSandbox(t, { files: { ...files, [`${LOGS}/INDEX.md/note`]: 'mine' } })
  assert.partialDeepStrictEqual(await unlisted.json(['import', '.']), { created: 0, failed: 30 })
  assert.doesNotMatch(Object.keys(unlisted.snapshot(LOGS)).join(), /jsonl|\.tmp/)
})

test('an import killed before its last step is redone and leaves no litter', async t => {
  const lock = '.agents/memory/session-index.lock'
  const box = createSandbox(t, { files: { 'one.jsonl': sessionLog('one'), [lock]: '1-held\n' } })
  const running = box.launch(['import', '.'])
  await until(() => box.exists(`${LOGS}/one/session.md`))
  await running.stop('SIGKILL')
  assert.equal(box.exists(`${LOGS}/one/session.jsonl`), false)

  box.remove(lock)
  assert.equal((await box.json(['import', '.'])).created, 1)
  assert.deepEqual(Object.keys(box.snapshot(`${LOGS}/one`)), ['session.jsonl', 'session.md'])
})

test('nothing is written through a link that leaves the project', async t => {
  for (const link of [LOGS, `${LOGS}/one`]) {
    const box = createSandbox(t, { files: { 'one.jsonl': sessionLog('one') } })
    const outside = fs.mkdtempSync(`${box.root}/outside-`)
    fs.mkdirSync(box.path(link, '..'), { recursive: true })
    fs.symlinkSync(outside, box.path(link))
    const { code, stderr } = await box.run(['import', 'one.jsonl'])
    assert.equal(code, 1)
    assert.ok(stderr.includes(link), stderr)
    assert.deepEqual(fs.readdirSync(outside), [])
  }
})
