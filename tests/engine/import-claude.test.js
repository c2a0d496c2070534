// Importing the logs in tests/fixtures/claude, which the real Claude Code wrote.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { zstdCompressSync } from 'node:zlib'
import { toEngine } from '../../rig/target.js'
import { hookSession } from '../support/hooks.js'
import { createSandbox, succeeded, until } from '../support/index.js'
import { assertMode } from '../support/modes.js'
import { LOGS, readArchive, readIndex, toLines } from '../support/session-logs.js'
import { LEARNABLE, startLearner } from '../support/skills.js'

const FIXTURES = path.join(import.meta.dirname, '../fixtures/claude')

function recorded(scene, words) {
  const files = fs.globSync(`${FIXTURES}/${scene}/**/*.jsonl`).sort((a, b) => a.length - b.length)
  const file = files.find(name => fs.readFileSync(name, 'utf8').includes(words))
  const text = fs.readFileSync(file, 'utf8')
  const lines = text.split(/(?<=\n)/)
  const name = path.basename(file)
  const at = wanted => lines.findIndex(line => line.includes(wanted))
  return { id: name.replace('.jsonl', ''), name, text, lines, at }
}

const SPEAKERS = recorded('speakers', 'in this picture')
const SUBAGENT = recorded('speakers', '"isSidechain":true')
const BRANCHES = recorded('branches', 'Use floats.')
const TERMINAL = recorded('terminal', 'Open the shop.')

/** Imports one text under a recorded log's name, and gives its result. */
async function importAs(box, { name }, text, ...flags) {
  box.write(`../logs/${name}`, text)
  return (await box.json(['import', `../logs/${name}`, ...flags])).results[0]
}

async function cleanArchive(t, log) {
  const box = createSandbox(t)
  await importAs(box, log, log.text)
  return box.snapshot(LOGS)
}

const hitsFor = async (box, words) => (await box.json(['search', words])).hits

test('a session is archived with its subagent, and without copies of requests', async t => {
  const box = createSandbox(t, {
    files: {
      [SPEAKERS.name]: SPEAKERS.text,
      [`${SPEAKERS.id}/subagents/${SUBAGENT.name}`]: SUBAGENT.text,
    },
  })
  const { stdout, stderr } = succeeded(await box.run(['import', SPEAKERS.name]))
  assert.match(stdout, /2 created, 0 skipped, 0 failed/)
  assert.equal(stderr, '')

  const { header, jsonl, markdown, events } = readArchive(box, SPEAKERS.id)
  assert.deepEqual(
    [header.type, header.harness, header.id, header.cwd],
    ['session', 'claude', SPEAKERS.id, '/home/user/shop'],
  )
  const copies = /api-request|prompt_snapshot|skill_listing/
  assert.match(SPEAKERS.text, copies)
  assert.doesNotMatch(jsonl + markdown, copies)
  for (const line of SPEAKERS.lines.filter(line => /"type":"(user|assistant)"/.test(line))) {
    assert.ok(jsonl.includes(line), line)
  }
  assert.match(markdown, /^# Claude Code Session /)
  assert.equal(markdown.match(/^### \d+\. /gm).length, events.length)
  assert.doesNotMatch(markdown, /abandoned/)

  const child = readArchive(box, SUBAGENT.id).header
  assert.deepEqual([child.parentSession, child.origin], [SPEAKERS.id, 'subagent'])
  assert.deepEqual(
    readIndex(box)
      .map(entry => entry.title)
      .sort(),
    ['Count the coins.', 'What is in this picture?'],
  )
  assert.match(succeeded(await box.run(['status'])).stdout, /2 sessions/)
  assert.equal((await hitsFor(box, 'mind cents'))[0].role, 'user')
  assert.deepEqual(await hitsFor(box, 'hook objects'), [])
})

test('every way of saving a log gives the same archive', async t => {
  const expected = await cleanArchive(t, TERMINAL)
  const forms = {
    'windows.jsonl': `\ufeff${TERMINAL.text.replaceAll('\n', '\r\n')}`,
    'unended.jsonl': TERMINAL.text.trimEnd(),
    'packed.jsonl.zst': zstdCompressSync(TERMINAL.text),
    'projects/-home-user-shop/nested.jsonl': TERMINAL.text,
  }
  for (const [name, content] of Object.entries(forms)) {
    const box = createSandbox(t, { files: { [`logs/${name}`]: content } })
    succeeded(await box.run(['import', 'logs']))
    assert.deepEqual(box.snapshot(LOGS), expected, name)
  }
})

test('a title that a person chose outlasts one that the host made later', async t => {
  const box = createSandbox(t)
  const made = { type: 'ai-title', aiTitle: 'Painting', sessionId: TERMINAL.id }
  await importAs(box, TERMINAL, TERMINAL.text + toLines([made]))
  await importAs(box, BRANCHES, BRANCHES.text + toLines([made]))
  assert.deepEqual(
    readIndex(box)
      .map(entry => entry.title)
      .sort(),
    ['Painting', 'Shop front'],
  )
})

test('unknown records are kept and counted', async t => {
  const box = createSandbox(t)
  const novel = toLines([{ type: 'hologram', a: 1 }, { type: 'hologram', a: 2 }, { b: 3 }])
  const result = await importAs(box, TERMINAL, TERMINAL.text + novel)
  assert.equal(result.unknown, 3)
  assert.deepEqual(result.warnings, ['kept 3 unknown records (hologram, untyped)'])
  assert.ok(readArchive(box, TERMINAL.id).jsonl.endsWith(novel))
})

test('damage is reported even in a record that is not archived', async t => {
  const box = createSandbox(t)
  const damaged = BRANCHES.lines.toSpliced(20, 0, '{"type":"api-request","id":"cut\n').join('')
  assert.match((await importAs(box, BRANCHES, damaged)).message, /^line 21 /)
  assert.equal((await importAs(box, BRANCHES, damaged, '--salvage')).dropped, 1)
  assert.deepEqual(box.snapshot(LOGS), await cleanArchive(t, BRANCHES))
})

test('a log that grows ends as if it had been imported once', async t => {
  const box = createSandbox(t)
  const cut = BRANCHES.at('Use integers.')
  const start = BRANCHES.lines.slice(0, cut).join('')
  const first = await importAs(box, BRANCHES, start + BRANCHES.lines[cut].slice(0, 40))
  assert.equal((await importAs(box, BRANCHES, start)).message, 'already archived')
  assert.equal((await hitsFor(box, 'use floats'))[0].abandoned, undefined)

  const before = box.snapshot(LOGS)
  const planned = await importAs(box, BRANCHES, BRANCHES.text, '--dry-run')
  assert.deepEqual(box.snapshot(LOGS), before)
  const grown = await importAs(box, BRANCHES, BRANCHES.text)
  assert.deepEqual(grown, planned)
  assert.equal(grown.events, first.events + grown.added)
  assert.deepEqual(box.snapshot(LOGS), await cleanArchive(t, BRANCHES))
  assertMode(box.path(LOGS, BRANCHES.id, 'session.jsonl'), 0o600)
  assert.equal((await hitsFor(box, 'use floats'))[0].abandoned, true)
})

test('what a rewind took back stays, and is marked', async t => {
  const box = createSandbox(t)
  await importAs(box, TERMINAL, TERMINAL.text)
  const blocks = readArchive(box, TERMINAL.id).markdown.split('\n### ')
  const marked = blocks.filter(block => /^.* — abandoned by a rewind\n/.test(block)).join('')
  assert.match(marked, /Paint it red[^]*Red it is/)
  assert.doesNotMatch(marked, /Make it blue|Noted/)
  assert.match(succeeded(await box.run(['search', 'paint'])).stdout, /user, taken back: Paint/)
  assert.equal((await hitsFor(box, 'make blue'))[0].abandoned, undefined)
})

test('an archive keeps what the host has pruned or rewritten, in any order of import', async t => {
  const expected = await cleanArchive(t, BRANCHES)
  const older = BRANCHES.lines.slice(0, BRANCHES.at('Use floats.')).join('')
  const pruned = BRANCHES.lines.slice(BRANCHES.at('compact_boundary')).join('')
  const linked = log => log.match(/"uuid":"[^"]+"/g)
  const path = `${BRANCHES.id}/session.jsonl`
  for (const texts of [
    [older, pruned],
    [pruned, older],
    [BRANCHES.text, pruned.replaceAll('"gitBranch":"main"', '"gitBranch":"trunk"')],
  ]) {
    const box = createSandbox(t)
    for (const text of texts) await importAs(box, BRANCHES, text)
    const files = box.snapshot(LOGS)
    assert.deepEqual(Object.keys(files), Object.keys(expected))
    assert.deepEqual(linked(files[path]), linked(expected[path]))
    assert.equal(files['INDEX.md'], expected['INDEX.md'])
    for (const text of texts) assert.equal((await importAs(box, BRANCHES, text)).status, 'skipped')
  }
})

test('--replace keeps aside an archive that holds more', async t => {
  const box = createSandbox(t)
  await importAs(box, BRANCHES, BRANCHES.text)
  const whole = readArchive(box, BRANCHES.id).jsonl
  assert.deepEqual((await importAs(box, BRANCHES, BRANCHES.text, '--replace')).warnings, [])
  const start = BRANCHES.lines.slice(0, 30).join('')
  const [warning] = (await importAs(box, BRANCHES, start, '--replace')).warnings
  assert.equal(box.read(`${LOGS}/${BRANCHES.id}/${warning.split('/').at(-1)}`), whole)
})

test('of two copies the longer is taken, whatever their names', async t => {
  const files = { 'a.jsonl': BRANCHES.lines.slice(0, 30).join(''), 'b.jsonl': BRANCHES.text }
  const box = createSandbox(t, { files })
  succeeded(await box.run(['import', '.']))
  assert.deepEqual(box.snapshot(LOGS), await cleanArchive(t, BRANCHES))
})

test('a session that was archived live is skipped, until its log has grown', async t => {
  const box = createSandbox(t, { git: true })
  const transcript = `${box.root}/logs/${BRANCHES.name}`
  const start = BRANCHES.lines.slice(0, BRANCHES.at('Use integers.')).join('')
  const session = hookSession(box, 'claude', { id: BRANCHES.id, transcript })
  await session.start()
  await session.prompt()
  box.write(transcript, start)
  await session.stop()
  await session.end()
  await until(() => box.exists(`${LOGS}/INDEX.md`))
  succeeded(await box.run(['stop']))
  assert.equal((await importAs(box, BRANCHES, start)).message, 'already archived')
  await importAs(box, BRANCHES, BRANCHES.text)
  assert.deepEqual(box.snapshot(LOGS), await cleanArchive(t, BRANCHES))
})

test('--from-claude goes by the logged folder, not by the name of the one that holds a log', async t => {
  const box = createSandbox(t)
  const config = `${box.root}/config`
  const ranIn = (log, cwd) =>
    log.text.replaceAll('/home/user/shop', JSON.stringify(toEngine(cwd)).slice(1, -1))
  box.write({
    [`${config}/projects/-one/${SPEAKERS.name}`]: ranIn(SPEAKERS, `${box.project}/src`),
    [`${config}/projects/-one/${SUBAGENT.name}`]: ranIn(SUBAGENT, `${box.root}/worktree`),
    [`${config}/projects/-one/${TERMINAL.name}`]: ranIn(TERMINAL, `${box.project}-src`),
    [`${config}/projects/-one/empty.jsonl`]: '',
    [`${config}/projects/-one/titles.jsonl`]: toLines([{ type: 'summary', leafUuid: 'a' }]),
    [`${box.home}/.claude/projects/-two/${BRANCHES.name}`]: ranIn(BRANCHES, box.project),
  })
  const sessions = async options =>
    (await box.json(['import', '--from-claude'], options)).results.map(result => result.session)
  assert.deepEqual(await sessions(), [BRANCHES.id])
  const named = await sessions({ env: { CLAUDE_CONFIG_DIR: config } })
  assert.deepEqual(named.sort(), [SPEAKERS.id, SUBAGENT.id].sort())

  const none = await box.run(['import', '--from-claude'], { env: { CLAUDE_CONFIG_DIR: box.root } })
  assert.equal(none.code, 1)
  assert.match(none.stderr, /none in .*projects ran in this project/)
  const { results } = await box.json(['import', `${config}/projects/-one/titles.jsonl`])
  assert.equal(results[0].message, 'it holds no conversation')
})

test('a session that an older version resumed is named by its file', async t => {
  const box = createSandbox(t)
  const name = '0f8fad5b-d9cb-469f-a165-70867728950e'
  const summary = toLines([{ type: 'summary', summary: 'Of another session', leafUuid: 'a' }])
  await importAs(box, { name: `${name}.jsonl` }, summary + BRANCHES.text)
  assert.equal(readArchive(box, name).header.parentSession, BRANCHES.id)
  assert.equal(readIndex(box)[0].title, 'Keep prices in cents.')
})

test('a skills pass reads back the conversation that went on', async t => {
  const box = createSandbox(t, { files: LEARNABLE })
  await importAs(box, BRANCHES, BRANCHES.text)
  const { learn, calls } = await startLearner(t, { box })
  await learn({ skill: null, need_sessions: [BRANCHES.id] })
  const prompt = JSON.stringify(calls()[1])
  assert.match(prompt, /## user\\nCharge in euros\.[^]*## assistant\\nIntegers it is\./)
  assert.doesNotMatch(prompt, /floats|Prices are in cents/i)
})
