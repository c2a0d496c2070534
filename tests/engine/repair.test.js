import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import zlib from 'node:zlib'
import { binary, createSandbox, onWindows, succeeded } from '../support/index.js'
import { assertMode } from '../support/modes.js'
import { header, LOGS, readArchive, said, sessionLog, toLines } from '../support/session-logs.js'
import {
  entered,
  filesUnder,
  frame,
  framesOf,
  HANDOFF,
  inFrames,
  mended,
  NOTICE,
  repairCounts,
  spoiltLog,
  store,
  textOf,
} from '../support/spoilt-logs.js'
import { openTerminal } from '../../rig/terminal.js'

/** Text that does not compress, and is the same on every run. */
const noise = bytes => createHash('shake256', { outputLength: bytes / 2 }).digest('hex')

const doctorSays = async box =>
  (await box.json(['doctor'])).findings.filter(({ area }) => area === 'repair')

test('every log of formats 0 to 2 is mended, once, and its original kept', async t => {
  const box = createSandbox(t)
  const logs = [
    ['first', 'session.jsonl.zstd', {}],
    ['plain', 'session.jsonl', {}],
    ['fork', 'session.v1.jsonl', { version: 1, parentSession: 'first', seedLength: 8 }],
    ['subagent', 'session.v2.jsonl.zstd', { version: 2, origin: 'subagent' }],
  ].map(([id, name, more]) => {
    const file = store(box, id, spoiltLog(id, undefined, more), name)
    return { file, before: fs.readFileSync(file), right: spoiltLog(id, mended, more) }
  })
  const elsewhere = path.join(box.home, '.dsh/sessions/_no-cwd/loose/session.jsonl')
  box.write(elsewhere, spoiltLog('loose'))
  store(box, 'clean', sessionLog('clean'))

  const report = JSON.parse(succeeded(await box.run(['repair', '--yes', '--json'])).stdout)
  assert.partialDeepStrictEqual(report, { repaired: 5, unchanged: 1, failed: 0 })
  assert.equal(textOf(elsewhere), spoiltLog('loose', mended))
  for (const { file, before, right } of logs) {
    assert.equal(textOf(file), right)
    assert.deepEqual(fs.readdirSync(path.dirname(file)), [path.basename(file)])
    const { backup, sources } = report.results.find(result => result.path === file)
    assert.equal(sources, 6)
    assert.ok(backup.startsWith(box.stateDir))
    assert.deepEqual(fs.readFileSync(backup), before)
    assertMode(backup, 0o600)
    assertMode(path.dirname(backup), 0o700)
  }

  const done = filesUnder(box.home)
  assert.deepEqual(await repairCounts(box), [0, 6, 0])
  assert.deepEqual(filesUnder(box.home), done)
})

test('only the highest generation is looked at, and format 3 needs nothing', async t => {
  const box = createSandbox(t)
  const kept = [
    store(box, 'a'),
    store(box, 'b', spoiltLog('b', undefined, { version: 2 }), 'session.v2.jsonl.zstd'),
    store(box, 'b', spoiltLog('b', undefined, { version: 10 }), 'session.v10.jsonl.zstd'),
    store(box, 'c', spoiltLog('c', undefined, { version: 3 }), 'session.v3.jsonl.zstd'),
  ]
  const newest = store(box, 'a', spoiltLog('a', undefined, { version: 2 }), 'session.v2.jsonl.zstd')
  const before = kept.map(file => fs.readFileSync(file))
  assert.deepEqual(await repairCounts(box), [1, 2, 0])
  assert.equal(textOf(newest), spoiltLog('a', mended, { version: 2 }))
  assert.deepEqual(
    kept.map(file => fs.readFileSync(file)),
    before,
  )
})

test('no byte changes but those of our sources', async t => {
  const box = createSandbox(t)
  const quoted = JSON.stringify(entered('x', NOTICE))
  const log = source =>
    [
      `\ufeff${JSON.stringify(header('s'))}`,
      '',
      `{ "seq":0, "data" : { "z":[], "y":{}, "n":[1.0,1e3,9007199254740993], "content":"\\ud83c a\\/b 罗勒", "source" : ${source} ,"id":null}, "type":"user/message" }`,
      `{"type":"agent/inbox/spliced","data":{"inserted":[ 7, {"source":null}, [], { "source":${source} } ]}}`,
      '{"type":"agent/inbox/spliced","data":{"inserted":[]}}',
      '{"type":"text-chunks","seq0":3,"time0":5,"data":{"dt":[],"texts":["a"]}}',
      JSON.stringify(said(quoted)),
      `{"type":"tool/result","data":{"source":${JSON.stringify(NOTICE)},"meta":${quoted}}}`,
      `{"type":"user/message","data":{"content":[${quoted}],"source":{"kind":"user"}}}`,
      '',
    ].join('\r\n')
  const summary = '"a\\/b \\ud83c \\u00e9 \\"%s\\""'
  const old = `{ "summary":${summary}, "kind": "${NOTICE.kind}", "throughRevision":4 }`
  const right = `{"kind":"plugin","plugin":"${NOTICE.kind}","form":"notice","summary":${summary}}`
  const files = [store(box, 'a', log(old)), store(box, 'b', log(old), 'session.jsonl')]
  assert.deepEqual(await repairCounts(box), [2, 0, 0])
  assert.deepEqual(files.map(textOf), [log(right), log(right)])
})

test('a source without a usable summary is given one', async t => {
  const box = createSandbox(t)
  const sources = [{ kind: NOTICE.kind }, { ...HANDOFF, summary: null }, { ...NOTICE, summary: 7 }]
  const events = sources.map(source => entered('Text.', source))
  const file = store(box, 's', sessionLog('s', events))
  await repairCounts(box)
  const rows = textOf(file).trim().split('\n').slice(1)
  for (const [index, row] of rows.entries()) {
    const { source } = JSON.parse(row).data
    assert.match(source.summary, /\w/)
    assert.deepEqual(source, mended({ ...sources[index], summary: source.summary }))
  }
  assert.equal(rows.length, 3)
})

test('frames keep their lines, and those without a source of ours their bytes', async t => {
  const box = createSandbox(t)
  const batches = source => [
    toLines([header('s')]),
    toLines([said(noise(400_000))]),
    toLines([
      said(noise(300_000)),
      entered('a', source),
      said(noise(300_000)),
      entered('b', source),
    ]),
    toLines([said('Between. '.repeat(99))]),
    toLines([entered('c', source)]),
    toLines([said('After. '.repeat(99))]),
  ]
  const before = batches(NOTICE).map(text => frame(text, -5))
  const file = store(box, 's', Buffer.concat(before))
  await repairCounts(box)
  const after = framesOf(fs.readFileSync(file))
  assert.deepEqual(
    after.map(({ text }) => text),
    batches(mended(NOTICE)),
  )
  assert.deepEqual(
    after.map(({ bytes }, index) => bytes.equals(before[index])),
    [true, true, false, true, false, true],
  )
  const CHECKSUM_FLAG = 0b100
  assert.ok(after.every(({ bytes }) => bytes[4] & CHECKSUM_FLAG))
})

test('a source is mended wherever the frames are cut', async t => {
  const box = createSandbox(t)
  const log = Buffer.from(spoiltLog('s'))
  const files = [1, 7, 64, 333].map(size => {
    const frames = []
    for (let at = 0; at < log.length; at += size) frames.push(frame(log.subarray(at, at + size)))
    return store(box, `by-${size}`, Buffer.concat([...frames, frame('')]))
  })
  assert.deepEqual(await repairCounts(box), [4, 0, 0])
  for (const file of files) assert.equal(textOf(file), spoiltLog('s', mended))
})

test('a tail that a crash cut off is kept', async t => {
  const box = createSandbox(t)
  const line = JSON.stringify(entered('Cut.', NOTICE)).slice(0, -9)
  const tail = frame(toLines([said('Cut off. '.repeat(50))])).subarray(0, -12)
  const plain = store(box, 'plain', spoiltLog('s') + line, 'session.jsonl')
  const packed = store(box, 'packed', Buffer.concat([inFrames(spoiltLog('s')), tail]))
  assert.deepEqual(await repairCounts(box), [2, 0, 0])
  assert.equal(textOf(plain), spoiltLog('s', mended) + line)
  const bytes = fs.readFileSync(packed)
  assert.deepEqual(bytes.subarray(-tail.length), tail)
  const whole = framesOf(bytes.subarray(0, -tail.length))
  assert.equal(whole.map(({ text }) => text).join(''), spoiltLog('s', mended))
})

test('the whole lines of a torn frame are mended too, since DSH recovers them', async t => {
  const box = createSandbox(t)
  const first = frame(toLines([header('s')]))
  const batch = source => toLines([entered('Kept.', source), said(noise(600_000))])
  const torn = frame(batch(NOTICE)).subarray(0, -100_000)
  const recover = bytes =>
    zlib.zstdDecompressSync(bytes, { finishFlush: zlib.constants.ZSTD_e_flush }).toString()
  const file = store(box, 's', Buffer.concat([first, torn]))
  assert.deepEqual(await repairCounts(box), [1, 0, 0])
  assert.equal(
    recover(fs.readFileSync(file).subarray(first.length)),
    recover(torn).replace(JSON.stringify(NOTICE), JSON.stringify(mended(NOTICE))),
  )
  assert.deepEqual(await repairCounts(box), [0, 1, 0])
})

test('a damaged log fails alone, untouched', async t => {
  const box = createSandbox(t)
  const flipped = inFrames(spoiltLog('s'))
  flipped[flipped.length - 1] ^= 1
  const damaged = new Map([
    [store(box, 'checksum', flipped), /damaged zstd data/],
    [store(box, 'line', `${spoiltLog('s')}oops\n${toLines([said('More.')])}`), /line 10 is not/],
    [store(box, 'headless', spoiltLog('s').replace(/.*\n/, '')), /not a session header/],
    [store(box, 'unpacked', Buffer.from(spoiltLog('s'))), /damaged zstd data/],
    [store(box, 'empty', Buffer.alloc(0)), /empty/],
  ])
  const before = filesUnder(path.join(box.home, '.dsh'))
  const pipe = path.join(box.home, '.dsh/sessions/--srv-garden--/pipe/session.jsonl')
  fs.mkdirSync(path.dirname(pipe))
  succeeded(await box.exec('mkfifo', [pipe]))
  damaged.set(pipe, /not a regular file/)
  const sound = store(box, 'sound')

  const { code, stdout, stderr } = await box.run(['repair', '--yes'])
  assert.equal(code, 1)
  assert.match(stdout, /1 repaired, 0 unchanged, 6 failed/)
  for (const [file, cause] of damaged) {
    assert.match(
      stderr.split('\n').find(line => line.includes(file)),
      cause,
    )
  }
  assert.equal(textOf(sound), spoiltLog('sound', mended))
  assert.deepEqual(filesUnder(path.join(box.home, '.dsh')), {
    ...before,
    [sound]: fs.readFileSync(sound),
  })
})

test("another plugin's kind stays, and is named as blocking", async t => {
  const box = createSandbox(t)
  const log = source =>
    sessionLog('s', [entered('Theirs.', { kind: 'advisor' }), entered('a', source)])
  const [both, theirs] = [store(box, 'both', log(NOTICE)), store(box, 'one', log({ kind: 'goal' }))]
  const { stderr } = succeeded(await box.run(['repair', '--yes']))
  assert.deepEqual([textOf(both), textOf(theirs)], [log(mended(NOTICE)), log({ kind: 'goal' })])
  assert.equal(stderr.match(/"advisor".*will block/g).length, 2)
  const [finding, ...others] = await doctorSays(box)
  assert.match(finding.problem, /2 session logs.*"advisor"/)
  assert.deepEqual([finding.advice, others], [true, []])
})

test('mode, owner, time and links are kept', async t => {
  const box = createSandbox(t)
  const [file, link] = [store(box, 'a'), store(box, 'b')]
  const target = path.join(box.root, 'moved.zstd')
  fs.renameSync(link, target)
  fs.symlinkSync(target, link)
  if (process.getuid() === 0) fs.chownSync(file, 1234, 5678)
  fs.chmodSync(file, 0o440)
  fs.utimesSync(file, 1_700_000_000, 1_700_000_000)
  const { mode, uid, gid, mtimeMs } = fs.statSync(file)
  assert.deepEqual(await repairCounts(box), [2, 0, 0])
  assert.partialDeepStrictEqual({ ...fs.statSync(file) }, { mode, uid, gid, mtimeMs })
  assert.equal(fs.readlinkSync(link), target)
  assert.equal(textOf(target), spoiltLog('b', mended))
})

test('a log that is spoilt again gets a second backup', async t => {
  const box = createSandbox(t)
  const file = store(box, 's')
  const backUp = async () => (await box.json(['repair', '--yes'])).results[0].backup
  const first = await backUp()
  const more = toLines([entered('Again.', NOTICE)])
  fs.appendFileSync(file, frame(more))
  const second = await backUp()
  assert.deepEqual([textOf(first), textOf(second)], [spoiltLog('s'), spoiltLog('s', mended) + more])
})

test('a log stays as it is when no backup can be made', async t => {
  const box = createSandbox(t)
  const file = store(box, 's')
  box.write(path.join(box.stateDir, 'v1/log-backups/s'), 'in the way')
  const { results } = await box.json(['repair', '--yes'])
  assert.match(results[0].message, /cannot back it up/)
  assert.deepEqual(filesUnder(path.dirname(file)), { [file]: inFrames(spoiltLog('s')) })
})

test('without a terminal or --yes, it shows the plan and changes nothing', async t => {
  const box = createSandbox(t)
  const file = store(box, 's')
  const before = filesUnder(box.root)
  const { code, stdout } = await box.run(['repair'], { input: 'y\n' })
  assert.equal(code, 1)
  assert.ok(stdout.includes(`${file}: 6 sources`))
  assert.match(stdout, /log-backups[^]*Nothing was changed.*--yes/)
  assert.partialDeepStrictEqual(await box.json(['repair']), { repaired: 0, failed: 0, pending: 1 })
  assert.deepEqual(filesUnder(box.root), before)
})

test('on a terminal it asks', async t => {
  const box = createSandbox(t)
  const file = store(box, 's')
  for (const [reply, outcome, spell] of [
    ['', /Nothing was changed\.\nexit 1/, undefined],
    ['y', /1 repaired[^]*are kept in[^]*exit 0/, mended],
  ]) {
    const terminal = await openTerminal(box, ['repair'])
    await terminal.shows(/Repair them\? \[y\/N\]/)
    await terminal.type(`${reply}\r`)
    await terminal.shows(outcome)
    assert.equal(textOf(file), spoiltLog('s', spell))
  }
})

test('a home without logs has nothing to repair', async t => {
  const box = createSandbox(t)
  const { stdout } = succeeded(await box.run(['repair', '--yes', '--project', '.']))
  assert.match(stdout, /Nothing to repair in .*\.dsh\/sessions/)
  assert.deepEqual(fs.readdirSync(box.home), ['.gitconfig'])
})

test('a log or a folder that the user may not read or write fails, and says so', async t => {
  const box = createSandbox(t)
  const [unreadable, unlisted, unwritable] = ['a', 'b', 'c'].map(id => store(box, id))
  const modes = [
    [unreadable, 0],
    [path.dirname(unlisted), 0],
    [path.dirname(unwritable), 0o500],
  ]
  for (const [file, mode] of modes) fs.chmodSync(file, mode)
  // Root obeys file modes only once it has given up the capabilities that override them.
  const asUser = ['setpriv', '--inh-caps=-all', '--bounding-set=-dac_override,-dac_read_search']
  // It then cannot tell the home of another test's DSH, and would take it to use a folder of root's.
  if (process.getuid() === 0) fs.chownSync(path.join(box.home, '.dsh/sessions'), 1234, 1234)
  const [program, ...args] = [...(process.getuid() === 0 ? asUser : []), binary, 'repair', '--yes']
  const { stdout, stderr } = await box.exec(program, args)
  for (const [file] of modes) fs.chmodSync(file, 0o700)
  assert.match(stdout, /0 repaired, 0 unchanged, 3 failed/)
  assert.equal(
    stderr.match(onWindows ? /(permission|not permitted).*/gi : /permission/gi).length,
    3,
  )
  assert.equal(textOf(unwritable), spoiltLog('c'))
})

test('doctor names the command, and reads a log again only when it has changed', async t => {
  const box = createSandbox(t)
  const [clean] = [store(box, 'clean', sessionLog('clean')), store(box, 'spoilt')]
  const { code, stdout } = await box.run(['doctor'])
  assert.equal(code, 1)
  assert.match(stdout, /1 session log .*\n.*watchkeep repair/)

  const traced = await box.exec('strace', ['-e', 'trace=openat', binary, 'doctor'])
  assert.match(traced.stdout, /1 session log /)
  assert.doesNotMatch(traced.stderr, /session\.jsonl/)

  fs.appendFileSync(clean, frame(toLines([entered('New.', NOTICE)])))
  assert.match((await doctorSays(box))[0].problem, /2 session logs/)
  await repairCounts(box)
  assert.deepEqual(await doctorSays(box), [])

  store(box, 'damaged', 'oops\n')
  assert.partialDeepStrictEqual(await doctorSays(box), [{ advice: true }])
})

test('a repaired log imports as the spoilt one did', async t => {
  const box = createSandbox(t)
  const more = { cwd: box.project }
  store(box, 's', spoiltLog('s', undefined, more))
  succeeded(await box.run(['import', '--from-dsh']))
  const hits = async () => (await box.json(['search', 'Carry'])).hits.length
  const [index, found] = [box.read(`${LOGS}/INDEX.md`), await hits()]
  await repairCounts(box)
  assert.equal((await box.json(['import', '--from-dsh'])).skipped, 1)

  // Without its page the archive counts as unfinished, and is compared with the log.
  box.remove(`${LOGS}/s/session.md`)
  assert.equal(succeeded(await box.run(['import', '--from-dsh'])).stderr, '')
  assert.equal(readArchive(box, 's').jsonl, spoiltLog('s', mended, more))
  assert.deepEqual(Object.keys(box.snapshot(`${LOGS}/s`)), ['session.jsonl', 'session.md'])
  assert.deepEqual([box.read(`${LOGS}/INDEX.md`), await hits()], [index, found])
})
