// Live archiving through the protocol, with the test standing in for the host.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { copyCompat, createSandbox, onWindows, startEngine, succeeded } from '../support/index.js'
import { assertMode, expose } from '../support/modes.js'
import {
  ERRORS,
  expectedBlocks,
  INDEX,
  LOGS,
  MARCH_2,
  numbered,
  readArchive,
  readIndex,
  said,
  sessionLog,
  titled,
  toLines,
} from '../support/session-logs.js'

const JSONL = `${LOGS}/s/session.jsonl`
const MARKDOWN = `${LOGS}/s/session.md`
const BATCH = 3

/** An open session `s`, whose events are handed over a few at a time. */
async function openSession(box, { events = [], settings, header } = {}) {
  const handlers = {
    'host/events': ({ from }) => ({
      header: { version: 0, createdAt: MARCH_2, cwd: '/srv/garden', ...header },
      events: events.slice(from, from + BATCH).map(event => JSON.stringify(event)),
      total: events.length,
    }),
  }
  const engine = await startEngine(box, { settings, handlers })
  const open = session => engine.call('session/open', { session, cwd: box.project, watch: false })
  await open('s')
  return {
    engine,
    events,
    open,
    add: (...more) => events.push(...numbered(more, events.length)),
    write: (full = true, session = 's') => engine.call('archive/write', { session, full }),
    command: input => engine.call('command/run', { session: 's', name: 'session-log', input }),
    assertComplete() {
      const archive = readArchive(box, 's')
      assert.equal(archive.jsonl.slice(archive.jsonl.indexOf('\n') + 1), toLines(events))
      assert.equal(archive.blocks, expectedBlocks(events))
    },
  }
}

const many = count => Array.from({ length: count }, (_, n) => said(`第 ${n} 条 \ud83c`))
const identity = (box, file) => {
  const { ino, size, mtimeNs } = fs.statSync(box.path(file), { bigint: true })
  return { ino, size, mtimeNs }
}
const keptAside = box =>
  Object.entries(box.snapshot(`${LOGS}/s`))
    .filter(([name]) => /^session\.jsonl\.broken-[0-9a-f]{8}$/.test(name))
    .map(([, text]) => text)

test('a turn writes the JSONL, and going idle adds the page and the index line', async t => {
  const box = createSandbox(t)
  const header = { agentPreset: 'code', origin: 'subagent', parentSession: 'p', delegationDepth: 1 }
  const session = await openSession(box, { header })
  session.add(...many(10))
  assert.deepEqual(await session.write(false), { written: true, folder: box.path(LOGS, 's') })
  assert.deepEqual(Object.keys(box.snapshot(LOGS)), ['.gitignore', 's/session.jsonl'])
  assert.equal(
    box.read(JSONL).split('\n')[0],
    `{"type":"session","harness":"dsh","id":"s","version":0,"createdAt":${MARCH_2},"cwd":"/srv/garden","isSeeded":false,"parentSession":"p","origin":"subagent","agentPreset":"code"}`,
  )
  await session.write()
  session.assertComplete()
  assert.deepEqual(readIndex(box), [{ id: 's', date: '2026-03-02', title: '第 0 条 \ufffd' }])
  for (const file of [JSONL, MARKDOWN]) assertMode(box.path(file), 0o600)
})

test('later writes append, ask only for what is new, and write nothing when nothing is', async t => {
  const box = createSandbox(t)
  const session = await openSession(box, { events: numbered(many(10)) })
  await session.write()
  const files = () => [JSONL, MARKDOWN, INDEX].map(file => identity(box, file))
  const before = files()
  const asked = session.engine.of('host/events').length
  await session.write()
  assert.deepEqual(files(), before)

  session.add(said('more'), titled('Renamed'))
  await session.write()
  session.assertComplete()
  const inodes = list => list.slice(0, 2).map(file => file.ino)
  assert.deepEqual(inodes(files()), inodes(before))
  const requests = session.engine.of('host/events').slice(asked)
  assert.deepEqual(
    requests.map(request => request.from),
    [10, 10],
  )
  assert.deepEqual(readIndex(box), [{ id: 's', date: '2026-03-02', title: 'Renamed' }])
})

test('writes that overlap do not interleave', async t => {
  const box = createSandbox(t)
  const session = await openSession(box)
  const writes = []
  for (let turn = 0; turn < 12; turn++) {
    session.add(...many(4))
    writes.push(session.write(turn % 2 === 1))
    await session.engine.call('ping')
  }
  await Promise.all(writes)
  session.assertComplete()
})

test('files that someone else has touched are rebuilt, keeping what only they held', async t => {
  const box = createSandbox(t)
  const session = await openSession(box, { events: numbered(many(5)) })
  await session.write()
  const harmless = [
    () => box.write(JSONL, box.read(JSONL).split('\n').toSpliced(2, 2).join('\n')),
    () => box.write(JSONL, box.read(JSONL).slice(0, -20)),
    () => box.write(MARKDOWN, 'my notes\n'),
    () => box.remove(MARKDOWN),
    () => box.remove('.agents'),
  ]
  for (const touch of harmless) {
    touch()
    await session.write()
    session.assertComplete()
    assert.deepEqual([keptAside(box), box.exists(ERRORS)], [[], false], String(touch))
  }

  const edited = box.read(JSONL).replace('第 3 条', '第 9 条')
  box.write(JSONL, edited)
  session.add(said('next'))
  await session.write()
  session.assertComplete()
  assert.deepEqual(keptAside(box), [edited])
  assert.match(box.read(ERRORS), /\[session-log\] .*session\.jsonl\.broken-/)
  assert.match((await box.run(['doctor'])).stdout, /Note: .*session\.jsonl\.broken-/)
})

test('a new engine catches up, and keeps a log that is ahead of the session', async t => {
  const box = createSandbox(t)
  const first = await openSession(box, { events: numbered(many(7)) })
  await first.write()
  first.add(...many(2))
  await first.engine.kill()

  const second = await openSession(box, { events: first.events })
  await second.write()
  second.assertComplete()
  assert.deepEqual(keptAside(box), [])

  const longer = box.read(JSONL)
  second.events.length = 4
  await second.write()
  second.assertComplete()
  assert.deepEqual(keptAside(box), [longer])
})

test('resuming an imported session keeps no copy for packed rows or reordered keys', async t => {
  const events = numbered([
    said('hello'),
    ...Array(3).fill({ type: 'assistant/chunk' }),
    titled('T'),
  ])
  const packed = { type: 'text-chunks', seq0: 1, time0: MARCH_2, data: { texts: ['a', 'b', 'c'] } }
  const reordered = Object.fromEntries(Object.entries(events[4]).reverse())
  const log = sessionLog('s', []) + toLines([events[0], packed, reordered])
  const box = createSandbox(t, { files: { 's.jsonl': log } })
  succeeded(await box.run(['import', 's.jsonl']))
  const session = await openSession(box, { events })
  await session.write()
  session.assertComplete()
  assert.deepEqual(keptAside(box), [])
})

test('importing an older export over a log that has no page yet loses nothing', async t => {
  const box = createSandbox(t, { files: { 's.jsonl': sessionLog('s', many(2)) } })
  const session = await openSession(box, { events: numbered(many(5)) })
  await session.write(false)
  const live = box.read(JSONL)
  assert.match(succeeded(await box.run(['import', 's.jsonl'])).stderr, /kept as/)
  assert.deepEqual(keptAside(box), [live])
})

test('when the host goes away after a turn, the page and the index are still written', async t => {
  const box = createSandbox(t)
  const session = await openSession(box, { events: numbered(many(4)) })
  await session.write(false)
  await session.engine.close()
  session.assertComplete()
  assert.equal(readIndex(box).length, 1)
})

test('a failed write is logged, leaves nothing half-written, and the next one recovers', async t => {
  const box = createSandbox(t)
  const session = await openSession(box, { events: numbered(many(7)) })
  const { handlers } = session.engine
  const sound = handlers['host/events']
  const faults = [
    () => Promise.reject(new Error('out of memory')),
    params => ({ ...sound(params), events: [] }),
    params => ({ ...sound(params), events: ['{}\n{}'] }),
  ]
  for (const fault of faults) {
    handlers['host/events'] = params => (params.from > 0 ? fault : sound)(params)
    assert.equal((await session.write()).written, false)
    assert.deepEqual(box.snapshot(`${LOGS}/s`), {})
  }
  assert.match(box.read(ERRORS), /\[session-log\] s: .*out of memory/)
  handlers['host/events'] = sound
  await session.write()
  session.assertComplete()
})

test('a full disk leaves whole lines, and the archive catches up once there is room', async t => {
  const box = createSandbox(t)
  const session = await openSession(box, { events: numbered(many(2)) })
  await session.write()
  const before = box.snapshot(LOGS)
  const limitFiles = async size =>
    succeeded(await box.exec('prlimit', [`--pid=${session.engine.pid}`, `--fsize=${size}:`]))

  await limitFiles(20_000)
  session.add(said('x'.repeat(30_000)))
  for (const attempt of ['append', 'rebuild']) {
    assert.match((await session.write()).problem, /too large/i, attempt)
    assert.deepEqual(box.snapshot(LOGS), before, attempt)
  }
  await limitFiles('unlimited')
  await session.write()
  session.assertComplete()
  assert.deepEqual(keptAside(box), [])
})

test('a line that a kill cut short needs no repair', async t => {
  const box = createSandbox(t)
  const first = await openSession(box, { events: numbered(many(4)) })
  await first.write()
  await first.engine.kill()
  fs.truncateSync(box.path(JSONL), fs.statSync(box.path(JSONL)).size - 20)
  const second = await openSession(box, { events: first.events })
  await second.write()
  second.assertComplete()
  assert.deepEqual(keptAside(box), [])
})

test('an index line that could not be written goes in with the next session', async t => {
  const box = createSandbox(t, { files: { [`${INDEX}/in-the-way`]: '' } })
  const session = await openSession(box, { events: numbered(many(1)) })
  assert.match((await session.write()).problem, /INDEX\.md/)
  session.assertComplete()
  box.remove(INDEX)
  await session.open('t')
  await session.write(true, 't')
  assert.deepEqual(
    readIndex(box).map(entry => entry.id),
    ['s', 't'],
  )
})

test('archiveEnabled: false stops automatic writes, but not /session-log', async t => {
  const box = createSandbox(t)
  const settings = { archiveEnabled: false }
  const session = await openSession(box, { events: numbered(many(2)), settings })
  assert.deepEqual(await session.write(), { written: false })
  assert.equal(box.exists('.agents'), false)
  for (const input of ['', ' now', 'write']) {
    session.add(said('again'))
    const { kind, text } = await session.command(input)
    assert.deepEqual([kind, text.endsWith(box.path(LOGS, 's'))], ['success', true])
    session.assertComplete()
  }
  assert.match((await session.command('later')).text, /^Usage: /)
})

test('/session-log import reports each count and never replaces', async t => {
  const files = { 'old/a.jsonl': sessionLog('a'), 'b (1).jsonl': sessionLog('b'), 'c.jsonl': '{' }
  const box = createSandbox(t, { files })
  const { command } = await openSession(box)
  assert.deepEqual(await command('import old "b (1).jsonl"'), {
    kind: 'success',
    text: '2 imported, 0 skipped, 0 failed',
  })
  const { kind, text } = await command('import old c.jsonl')
  assert.equal(kind, 'error')
  assert.match(text, /^0 imported, 1 skipped, 1 failed\n.*c\.jsonl: line 1/)
  assert.equal((await command('import nowhere')).kind, 'error')
  assert.match((await command('import')).text, /^Usage: /)
})

test('status counts the archives, and doctor finds an unfinished import', async t => {
  const box = createSandbox(t)
  copyCompat(box, 'v0.1.0')
  assert.partialDeepStrictEqual((await box.json(['status'])).archive, {
    sessions: 2,
    folder: box.path(LOGS),
    index: box.path(INDEX),
  })
  const problems = async () =>
    (await box.json(['doctor'])).findings.filter(
      ({ area, advice }) => area === 'archive' && !advice,
    )
  assert.deepEqual(await problems(), [])
  box.write(MARKDOWN, '# DSH Session s\n')
  assert.match((await problems())[0].problem, /no session\.jsonl in .*\/s\.$/)
})

test('doctor notes a raw log that other users can read', async t => {
  const box = createSandbox(t)
  await (await openSession(box, { events: numbered(many(2)) })).write()
  const notes = async () =>
    (await box.json(['doctor'])).findings.filter(({ problem }) => /owner-only/.test(problem))
  assertMode(box.path(JSONL, '..'), 0o700)
  assert.deepEqual(await notes(), [])

  expose(box.path(JSONL))
  const [note] = await notes()
  assert.match(note.problem, /not owner-only: .*session\.jsonl\.$/)
  assert.match(note.remedy, onWindows ? /icacls/ : /chmod -R go=/)
})
