import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import { test } from 'node:test'
import { zstdCompressSync } from 'node:zlib'
import { binary, copyCompat, createSandbox, succeeded } from '../support/index.js'
import { assertMode } from '../support/modes.js'
import {
  expectedBlocks,
  header,
  INDEX,
  LOGS,
  MARCH_2,
  readArchive,
  readIndex,
  said,
  sessionLog,
  titled,
  toLines,
} from '../support/session-logs.js'
import { zip } from '../../rig/zip.js'

const inFrames = text => Buffer.concat(text.split(/(?<=\n)/).map(line => zstdCompressSync(line)))

async function counts(box, ...args) {
  const { created, skipped, failed } = await box.json(['import', ...args])
  return [created, skipped, failed]
}

test('a log becomes a private JSONL copy, a Markdown page and an index line', async t => {
  const packed = {
    type: 'text-chunks',
    seq0: 1,
    time0: MARCH_2 + 5,
    data: { dt: [], texts: ['a'] },
  }
  const log =
    sessionLog('one', [said('Water\n the  mint.')], { extra: [] }) + toLines([packed, { a: {} }])
  const box = createSandbox(t, { git: true, files: { 'one.jsonl': log } })
  const { stdout } = succeeded(await box.run(['import', 'one.jsonl']))
  assert.match(stdout, /1 created, 0 skipped, 0 failed/)

  const archive = readArchive(box, 'one')
  assert.equal(archive.jsonl, log)
  assert.match(
    archive.markdown,
    /^# DSH Session one\n\n- Started: 2026-03-02T09:15:00\.000Z\n- Project: \/srv\/garden\n- Raw log: \[session\.jsonl\]\(\.\/session\.jsonl\)\n\n.+\n\n### 1\. /,
  )
  assert.equal(archive.blocks, expectedBlocks(archive.events))
  assert.equal(
    box.read(INDEX),
    '# Session Index\n\n- [one](one/session.md) — 2026-03-02 — Water the mint.\n',
  )
  for (const name of ['session.jsonl', 'session.md']) {
    assertMode(box.path(LOGS, 'one', name), 0o600)
  }
  assert.match(box.read(`${LOGS}/.gitignore`), /^#.*\n\*\n$/)
  assert.equal(box.git('status', '--porcelain', '-uall'), '')
})

test('every packing and every way of saving gives the same archive', async t => {
  const log = sessionLog('one', [said('请添加罗勒 🌿'), said('x'.repeat(400_000))])
  const forms = {
    'deflated.zip': zip({ 'session.jsonl': log, 'subagents/a/session.jsonl': sessionLog('a') }),
    'stored.zip': zip({ 'session.jsonl': log }, { stored: true }),
    'generations.zip': zip({
      'session.jsonl': sessionLog('old'),
      'session.v10.jsonl': log,
      'session.v3.jsonl': sessionLog('older'),
    }),
    'session.jsonl.zstd': inFrames(log),
    'windows.jsonl': `\ufeff${log.replaceAll('\n', '\r\n')}`,
    'unended.jsonl': log.trimEnd(),
    'padded.jsonl': `${log}\n \n\n`,
    'misnamed.zip': log,
  }
  for (const [name, bytes] of Object.entries(forms)) {
    await t.test(name, async t => {
      const box = createSandbox(t, { files: { [name]: bytes } })
      assert.equal(succeeded(await box.run(['import', name])).stderr, '')
      const archive = readArchive(box, 'one')
      assert.equal(archive.jsonl, log)
      assert.equal(archive.blocks, expectedBlocks(archive.events))
      assert.equal(readIndex(box).length, 1)
    })
  }
})

test('blank lines inside a log are kept and get no block', async t => {
  const log = `\n${sessionLog('one', [said('a'), said('b')]).replace('\n', '\n\n')}`
  const box = createSandbox(t, { files: { 'one.jsonl': log } })
  succeeded(await box.run(['import', '.']))
  const archive = readArchive(box, 'one')
  assert.equal(archive.jsonl, log)
  assert.equal(archive.blocks, expectedBlocks(archive.events))
})

test('a folder is read in sorted order, and the first sound copy of an id wins', async t => {
  const box = createSandbox(t, {
    files: {
      'in/a.JSONL': `${sessionLog('twice')}oops\n`,
      'in/b.Zip': zip({ 'session.jsonl': sessionLog('twice', Array(9000).fill(said('second'))) }),
      'in/c.jsonl': sessionLog('twice', [said('third')]),
      'in/d.jsonl.zstd': inFrames(sessionLog('small')),
      'in/notes.txt': 'not a log',
      'in/deeper/e.jsonl': sessionLog('deeper'),
    },
  })
  assert.deepEqual(await counts(box, 'missing.zip', 'in/c.jsonl', 'in', '--replace'), [2, 1, 1])
  assert.deepEqual(
    readIndex(box).map(({ id, title }) => [id, title]),
    [
      ['twice', 'second'],
      ['small', 'Water the mint.'],
    ],
  )
})

test('an archive is skipped, redone if unfinished, and replaced on request', async t => {
  const box = createSandbox(t, { files: { 'one.jsonl': sessionLog('one') } })
  assert.deepEqual(await counts(box, '.', '--dry-run'), [1, 0, 0])
  assert.equal(box.exists('.agents'), false)

  assert.deepEqual(await counts(box, '.', '--no-md'), [1, 0, 0])
  assert.deepEqual(Object.keys(box.snapshot(`${LOGS}/one`)), ['session.jsonl'])
  assert.deepEqual(await counts(box, '.', '--no-md'), [0, 1, 0])
  assert.deepEqual(await counts(box, '.'), [1, 0, 0])

  box.write('one.jsonl', sessionLog('one', [titled('Renamed')]))
  assert.deepEqual(await counts(box, '.'), [0, 1, 0])
  assert.equal(readIndex(box)[0].title, 'Water the mint.')
  const { stdout } = await box.run(['import', '.', '--replace', '--quiet'])
  assert.equal(stdout, '1 created, 0 skipped, 0 failed\n')
  assert.deepEqual(readIndex(box), [{ id: 'one', date: '2026-03-02', title: 'Renamed' }])
})

test('replacing without Markdown leaves no page of the old log', async t => {
  const box = createSandbox(t, { files: { 'one.jsonl': sessionLog('one') } })
  await counts(box, '.')
  assert.deepEqual(await counts(box, '.', '--replace', '--no-md'), [1, 0, 0])
  assert.deepEqual(Object.keys(box.snapshot(`${LOGS}/one`)), ['session.jsonl'])
})

test('the archive goes to the git top level, or to --project', async t => {
  const box = createSandbox(t, { git: true, files: { 'sub/one.jsonl': sessionLog('one') } })
  succeeded(await box.run(['import', 'one.jsonl'], { cwd: 'sub' }))
  succeeded(await box.run(['import', 'sub/one.jsonl', '--project', 'sub']))
  assert.equal(box.read(`sub/${INDEX}`), box.read(INDEX))
})

test('titles', async t => {
  const key = `sk-${'a1B2'.repeat(8)}`
  const cases = [
    [[said('first'), titled('Early'), titled('Late'), titled(' \n')], 'Late'],
    [[said('notice', 'plugin'), said(' '), said('mine'), said('later')], 'mine'],
    [[said('notice', 'plugin'), { type: 'session/title', data: 7 }], 'Untitled session'],
    [[said('\x1b[31mred\x1b[0m\u3000alert')], 'red alert'],
    [[said('y'.repeat(160))], 'y'.repeat(160)],
    [[said('y'.repeat(5_000_000))], `${'y'.repeat(159)}…`],
    [[said(`${'y'.repeat(158)}🌿🌿`)], `${'y'.repeat(158)}…`],
    [[said('half \ud83c an emoji')], 'half \ufffd an emoji'],
    [[said(`${'y'.repeat(145)} ${key}`)], `${'y'.repeat(145)} [redacted-key]`],
    [[titled('a\n- [b](b/session.md) — 2020-01-01 — c')], 'a - [b](b/session.md) — 2020-01-01 — c'],
  ]
  const files = Object.fromEntries(
    cases.map(([events], n) => [`${10 + n}.jsonl`, sessionLog(`s${n}`, events)]),
  )
  const box = createSandbox(t, { files })
  succeeded(await box.run(['import', '.']))
  assert.deepEqual(
    readIndex(box).map(entry => entry.title),
    cases.map(([, title]) => title),
  )
})

test('a lone surrogate is kept, and all that is derived from it is valid UTF-8', async t => {
  const log = sessionLog('one', [titled(`${'🌿'.repeat(79)}\ud83c and more`), said('\udf3f')])
  const box = createSandbox(t, { files: { 'one.jsonl': log } })
  succeeded(await box.run(['import', '.']))
  const archive = readArchive(box, 'one')
  assert.equal(archive.jsonl, log)
  assert.equal(archive.blocks, expectedBlocks(archive.events))
  const strict = new TextDecoder('utf-8', { fatal: true })
  assert.match(strict.decode(fs.readFileSync(box.path(INDEX))), /(🌿){79}\ufffd…\n$/u)
})

test('the start time falls back from createdAt to timestamp to now', async t => {
  const starts = {
    number: [{ createdAt: undefined, timestamp: MARCH_2 }, '2026-03-02T09:15:00.000Z'],
    iso: [
      { createdAt: 'x', timestamp: '2024-03-01T01:30:00.25+08:00' },
      '2024-02-29T17:30:00.250Z',
    ],
    day: [{ createdAt: null, timestamp: '2025-12-31' }, '2025-12-31T00:00:00.000Z'],
    huge: [{ createdAt: 1e300, timestamp: '2025-13-45T00:00:00Z' }],
  }
  const box = createSandbox(t)
  for (const [id, [fields]] of Object.entries(starts)) {
    box.write(`${id}.jsonl`, toLines([header(id, fields)]))
  }
  const before = Date.now()
  succeeded(await box.run(['import', '.']))
  for (const [id, [, expected]] of Object.entries(starts)) {
    const [, started] = /- Started: (.*)/.exec(readArchive(box, id).markdown)
    if (expected) assert.equal(started, expected)
    else assert.ok(Date.parse(started) >= before && Date.parse(started) <= Date.now())
  }
})

test('ids that are not file names get distinct folders inside the archive', async t => {
  const ids = ['../../up', 'a/b', 'a:b', '会话🌿', 'x'.repeat(129), 'a\n# b']
  const files = Object.fromEntries(ids.map((id, n) => [`${n}.jsonl`, sessionLog(id)]))
  const box = createSandbox(t, { files })
  succeeded(await box.run(['import', '.']))
  const folders = ids.map(id => {
    const digest = createHash('sha256').update(id).digest('hex')
    return `${id.replace(/[^\w.-]/g, '-').slice(0, 119)}-${digest.slice(0, 8)}`
  })
  assert.deepEqual(
    readIndex(box).map(entry => entry.id),
    folders,
  )
  assert.match(readArchive(box, folders[1]).markdown, /^# DSH Session a\/b\n/)
  assert.doesNotMatch(readArchive(box, folders[5]).markdown, /^# b/m)
})

test('a folder named in the earlier form still counts for its own session', async t => {
  const box = createSandbox(t, {
    files: {
      [`${LOGS}/a-b/session.jsonl`]: sessionLog('a/b'),
      [`${LOGS}/a-b/session.md`]: '# DSH Session a-b\n',
      'same.jsonl': sessionLog('a/b'),
      'other.jsonl': sessionLog('a:b'),
    },
  })
  assert.deepEqual(await counts(box, '.'), [1, 1, 0])
  assert.match(readIndex(box)[0].id, /^a-b-[0-9a-f]{8}$/)
})

test("the earlier plugin's archives are skipped, and come out the same elsewhere", async t => {
  const [old, fresh] = [createSandbox(t), createSandbox(t)]
  copyCompat(old, 'v0.1.0')
  const before = old.snapshot()
  const ids = readIndex(old).map(entry => entry.id)
  const logs = ids.map(id => old.path(LOGS, id, 'session.jsonl'))
  assert.deepEqual(await counts(old, ...logs), [0, 2, 0])
  assert.deepEqual(old.snapshot(), before)

  assert.deepEqual(await counts(fresh, ...logs), [2, 0, 0])
  assert.equal(fresh.read(INDEX), old.read(INDEX))
  const withoutParagraph = archive => archive.markdown.split('\n').toSpliced(6, 1)
  for (const id of ids) {
    assert.equal(readArchive(fresh, id).jsonl, readArchive(old, id).jsonl)
    assert.deepEqual(
      withoutParagraph(readArchive(fresh, id)),
      withoutParagraph(readArchive(old, id)),
    )
  }
})

test("a pi session's date and title are understood", async t => {
  const box = createSandbox(t)
  copyCompat(box, 'legacy')
  const id = '0190aaaa-0000-7000-8000-000000000001'
  box.remove('.agents')
  succeeded(await box.run(['import', `.pi/session-logs/${id}`]))
  assert.deepEqual(readIndex(box), [{ id, date: '2026-09-10', title: 'How long is a loan?' }])
})

test('--from-dsh takes the stored sessions whose cwd lies in the project', async t => {
  const box = createSandbox(t)
  const store = (id, cwd, name = 'session.jsonl.zstd', events = undefined) =>
    box.write(
      `${box.home}/.dsh/sessions/--any--/${id}/${name}`,
      inFrames(sessionLog(id, events, { cwd })),
    )
  store('root', box.project)
  store('root', box.project, 'session.v3.jsonl.zstd', [said('newer format')])
  store('inside', `${box.project}/src`)
  store('neighbour', `${box.project}-two`)
  store('nowhere', null)
  assert.deepEqual(await counts(box, '--from-dsh'), [2, 0, 0])
  assert.deepEqual(
    readIndex(box).map(({ id, title }) => `${id}: ${title}`),
    ['inside: Water the mint.', 'root: newer format'],
  )
  const elsewhere = await box.run(['import', '--from-dsh'], { env: { DSH_HOME: box.root } })
  assert.equal(elsewhere.code, 1)
  const tilde = await box.json(['import', '--from-dsh'], { env: { DSH_HOME: '~/.dsh' } })
  assert.equal(tilde.skipped, 2)
})

test('progress is shown on a terminal only', async t => {
  const files = { 'a.jsonl': sessionLog('a'), 'b.jsonl': sessionLog('b') }
  const box = createSandbox(t, { files })
  const piped = await box.run(['import', '.', '--dry-run'])
  assert.doesNotMatch(piped.stdout + piped.stderr, /1\/2/)
  const shown = await box.exec('script', ['-qec', `'${binary}' import .`, '/dev/null'])
  assert.match(succeeded(shown).stdout, /1\/2[^]*2 created/)
  assert.ok(shown.stdout.includes('\x1b[?7l['), 'a long line must not wrap')
})

test('progress moves within one log', async t => {
  const log = sessionLog('big', Array(5).fill(said('x'.repeat(500_000))))
  const box = createSandbox(t, { files: { 'big.jsonl': log } })
  // The thread that reads the log is held up at its sync, as on a slow disk.
  const slowly = 'strace -f -o ../trace -e trace=fsync -e inject=fsync:delay_enter=300ms'
  const shown = await box.exec('script', ['-qc', `${slowly} '${binary}' import .`, '/dev/null'])
  assert.match(shown.stdout, /1\/1 big\.jsonl: 0 MB[^]*1\/1 big\.jsonl: 2 MB[^]*1 created/)
})

test('no input is bad usage, and no log found is a failure', async t => {
  const box = createSandbox(t)
  assert.equal((await box.run(['import'])).code, 2)
  const { code, stdout, stderr } = await box.run(['import', '.', 'gone.zip', '--json'])
  assert.equal(code, 1)
  assert.partialDeepStrictEqual(JSON.parse(stdout), { created: 0, skipped: 0, failed: 0 })
  assert.match(stderr, /gone\.zip.*no such file[^]*no session logs/i)
  assert.match((await box.run(['import', '--from-dsh'])).stderr, /none in .*\.dsh\/sessions ran/)
})
