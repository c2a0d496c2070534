// Live archiving from a transcript file, as the hooks of Claude Code and Codex bring it about.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { zstdCompressSync } from 'node:zlib'
import { hookSession } from '../support/hooks.js'
import { createSandbox, succeeded, until } from '../support/index.js'
import { ERRORS, LOGS, readArchive, readIndex, toLines } from '../support/session-logs.js'

const ID = '019a2caa-76bd-7a73-b116-9629df0bb63e'

let serial = 0
const timestamp = () => new Date(Date.parse('2026-03-02T09:15:00Z') + ++serial * 1000).toISOString()

const codexRow = (type, payload) => ({ timestamp: timestamp(), type, payload })
const codexItem = (type, text) =>
  codexRow('event_msg', {
    type: 'item_completed',
    item: { type, content: [{ type: 'text', text }] },
  })

function claudeRow(type, content, cwd) {
  const message = { role: type, content }
  return { type, message, uuid: `u${serial}`, timestamp: timestamp(), cwd, sessionId: ID }
}

const FORMATS = {
  claude: cwd => ({
    file: `.claude/projects/shop/${ID}.jsonl`,
    start: [],
    asks: text => claudeRow('user', text, cwd),
    answers: text => claudeRow('assistant', [{ type: 'text', text }], cwd),
  }),
  codex: cwd => ({
    file: `.codex/sessions/2026/03/02/rollout-2026-03-02T09-15-00-${ID}.jsonl`,
    start: [
      codexRow('session_meta', { id: ID, timestamp: timestamp(), cwd, history_mode: 'paginated' }),
    ],
    asks: text => codexItem('UserMessage', text),
    answers: text => codexItem('AgentMessage', text),
  }),
}

function createFollowed(t, host) {
  const box = createSandbox(t, { git: true })
  const format = FORMATS[host](box.project)
  const transcript = `${box.home}/${format.file}`
  const session = hookSession(box, host, { id: ID, transcript })
  const jsonl = `${LOGS}/${ID}/session.jsonl`
  const append = text => fs.appendFileSync(transcript, text)
  const shown = text =>
    until(
      () => box.exists(`${LOGS}/${ID}/session.md`) && readArchive(box, ID).markdown.includes(text),
    )
  const stateFiles = pattern => fs.globSync(`${box.stateDir}/**/${pattern}`)
  /** What people said, as the memory's backlog has it. */
  const backlog = () =>
    stateFiles('pending/*.json')
      .flatMap(file => JSON.parse(box.read(file)).parts)
      .flatMap(({ name, bytes }) =>
        fs
          .readFileSync(stateFiles(`parts/*/${name}`)[0])
          .toString('utf8', 0, bytes)
          .trim()
          .split('\n'),
      )
      .map(line => JSON.parse(line))
      .filter(({ role }) => role === 'user')
      .map(({ text }) => text)
  box.write(transcript, toLines(format.start))
  return {
    ...{ box, format, transcript, session, jsonl, append, shown, backlog },
    said: () => box.read(jsonl).match(/(?<=")(Ask|Reply) \w+/g),
    async turn(name) {
      await session.prompt(`Ask ${name}`)
      append(toLines([format.asks(`Ask ${name}`), format.answers(`Reply ${name}`)]))
      await session.stop()
      await shown(`Reply ${name}`)
      await until(() => backlog().includes(`Ask ${name}`))
    },
    restart: async () => succeeded(await box.run(['stop'])),
    async assertAsImported() {
      const other = createSandbox(t)
      succeeded(await other.run(['import', transcript]))
      assert.equal(box.read(jsonl), other.read(jsonl))
      assert.equal(readArchive(box, ID).markdown, readArchive(other, ID).markdown)
      assert.deepEqual(readIndex(box), readIndex(other))
    },
    assertQuiet() {
      assert.doesNotMatch(box.exists(ERRORS) ? box.read(ERRORS) : '', /session-log/)
      assert.deepEqual(fs.readdirSync(box.path(LOGS, ID)).sort(), ['session.jsonl', 'session.md'])
    },
  }
}

const turnsOf = (...names) => names.flatMap(name => [`Ask ${name}`, `Reply ${name}`])

for (const host of ['claude', 'codex']) {
  test(`${host}: turns are appended and taken in once, across engines and resumes`, async t => {
    const { box, session, turn, ...log } = createFollowed(t, host)
    await session.start()
    await turn('one')
    const { ino } = fs.statSync(box.path(log.jsonl))
    await turn('two')
    await log.restart()
    await turn('three')
    await session.end()
    await session.start('resume')
    await turn('four')
    await log.restart()

    assert.equal(fs.statSync(box.path(log.jsonl)).ino, ino)
    assert.deepEqual(log.backlog(), ['Ask one', 'Ask two', 'Ask three', 'Ask four'])
    const [progress] = fs.globSync(`${box.stateDir}/**/skills/turns`)
    assert.equal(box.read(progress).length, 4)
    await log.assertAsImported()
    log.assertQuiet()
  })

  test(`${host}: a reply that is half written at Stop is archived once it is whole`, async t => {
    const { format, session, ...log } = createFollowed(t, host)
    await session.prompt()
    const question = toLines([format.asks('Ask one')])
    const reply = toLines([format.answers('Reply one')])
    log.append(question + reply.slice(0, 40))
    await session.stop()
    await log.shown('Ask one')
    assert.deepEqual(log.said(), ['Ask one'])
    log.append(reply.slice(40))
    await session.end()
    await log.shown('Reply one')
    await log.restart()
    await log.assertAsImported()
    log.assertQuiet()
  })

  for (const engine of ['the same', 'a new']) {
    test(`${host}: a transcript that is cut or lost costs nothing, in ${engine} engine`, async t => {
      const { box, format, transcript, session, turn, ...log } = createFollowed(t, host)
      const between = engine === 'a new' ? log.restart : () => {}
      await turn('one')
      const firstTurn = box.read(transcript)
      await turn('two')
      await between()
      box.write(transcript, firstTurn)
      await turn('three')
      await between()
      fs.renameSync(transcript, `${box.root}/away`)
      await session.prompt()
      await session.stop()
      await between()
      fs.renameSync(`${box.root}/away`, transcript)
      await turn('four')
      await between()
      box.write(transcript, toLines(format.start))
      await turn('five')

      assert.deepEqual(log.said(), turnsOf('one', 'two', 'three', 'four', 'five'))
      assert.deepEqual(log.backlog(), ['Ask one', 'Ask two', 'Ask three', 'Ask four', 'Ask five'])
      await log.restart()
      log.assertQuiet()
    })
  }

  test(`${host}: an engine that hears only of the end catches up, and mends half a line`, async t => {
    const { box, format, session, turn, ...log } = createFollowed(t, host)
    await turn('one')
    await log.restart()
    const more = toLines([format.asks('Ask two'), format.answers('Reply two')])
    log.append(more)
    fs.appendFileSync(box.path(log.jsonl), more.slice(0, 30))
    await session.end()
    await until(() => box.read(`${LOGS}/${ID}/session.md`).includes('Reply two'))
    await log.restart()
    assert.deepEqual(log.backlog(), ['Ask one', 'Ask two'])
    await log.assertAsImported()
    log.assertQuiet()
  })

  test(`${host}: a long transcript with a damaged line is read in pages`, async t => {
    const { format, turn, ...log } = createFollowed(t, host)
    const names = Array.from({ length: 30 }, (_, index) => `n${index}`)
    const padding = ` ${'word '.repeat(80_000)}`
    for (const name of names) {
      log.append(toLines([format.asks(`Ask ${name}`), format.answers(`Reply ${name}${padding}`)]))
    }
    log.append('{"type":"user","mess\n')
    await turn('last')
    assert.deepEqual(log.said(), turnsOf(...names, 'last'))
    await log.restart()
    await turn('again')
    assert.deepEqual(log.said(), turnsOf(...names, 'last', 'again'))
    assert.equal(log.backlog().length, names.length + 2)
  })

  test(`${host}: a session with no transcript leaves no archive and no error`, async t => {
    const { box, session, restart } = createFollowed(t, host)
    for (const event of ['SessionStart', 'UserPromptSubmit', 'Stop', 'SessionEnd']) {
      await session.send(event, { transcript_path: null })
    }
    await restart()
    assert.deepEqual([box.exists(`${LOGS}/${ID}`), box.exists(ERRORS)], [false, false])
  })

  test(`${host}: a transcript that is no log is reported, and the archive stays`, async t => {
    const { box, transcript, session, turn, ...log } = createFollowed(t, host)
    await turn('one')
    await log.restart()
    box.write(transcript, 'not a log\n')
    await session.stop()
    await until(
      () => box.exists(ERRORS) && /session-log.*cannot read .* as a log/.test(box.read(ERRORS)),
    )
    assert.deepEqual(log.said(), turnsOf('one'))
  })
}

test('a rollout that Codex has migrated is archived anew, and its messages count once', async t => {
  const { box, transcript, turn, ...log } = createFollowed(t, 'codex')
  const paginated = box.read(transcript)
  const legacy = codexRow('event_msg', { type: 'user_message', message: 'Ask one' })
  box.write(transcript, paginated.replace('paginated', 'legacy') + toLines([legacy]))
  await log.session.prompt()
  await log.session.stop()
  await log.shown('Ask one')
  await until(() => log.backlog().length)
  const migrated = { ...codexItem('UserMessage', 'Ask one'), timestamp: legacy.timestamp }
  box.write(transcript, paginated + toLines([migrated]))
  await turn('two')

  assert.deepEqual(log.said(), ['Ask one', 'Ask two', 'Reply two'])
  assert.deepEqual(log.backlog(), ['Ask one', 'Ask two'])
  const [aside] = fs.globSync(`${box.path(log.jsonl)}.broken-*`)
  assert.match(box.read(aside), /user_message/)
})

test('a rollout is followed when Codex archives and compresses it, and takes its name', async t => {
  const { box, format, transcript, session, turn, ...log } = createFollowed(t, 'codex')
  await turn('one')
  await session.prompt()
  const whole = box.read(transcript) + toLines([format.asks('Ask two')])
  const moved = transcript.replace('sessions/2026/03/02', 'archived_sessions')
  box.write(`${moved}.zst`, zstdCompressSync(whole))
  box.remove(transcript)
  box.write(`${box.home}/.codex/session_index.jsonl`, toLines([{ id: ID, thread_name: 'Mint' }]))
  await session.stop()
  await log.shown('Ask two')
  await log.restart()
  assert.deepEqual(log.said(), ['Ask one', 'Reply one', 'Ask two'])
  assert.deepEqual(log.backlog(), ['Ask one', 'Ask two'])
  assert.equal(readIndex(box)[0].title, 'Mint')
  log.assertQuiet()
})
