// Importing what the real Codex wrote. scripts/recording/codex.js says what was played.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { zstdCompressSync } from 'node:zlib'
import { asEngineWrites, createSandbox, repository } from '../support/index.js'
import { LOGS, readArchive, readIndex, toLines } from '../support/session-logs.js'

const FIXTURES = `${repository}/tests/fixtures/codex`

/** Puts a recorded home in `folder`, as if its sessions had run in the sandbox's project. */
function copyHome(box, form, folder = `${box.home}/.codex`) {
  for (const [name, text] of Object.entries(box.snapshot(`${FIXTURES}/${form}`))) {
    box.write(
      `${folder}/${name}`,
      text.replaceAll('/home/user/garden', asEngineWrites(box.project)),
    )
  }
  return fs.globSync(`${folder}/**/rollout-*`).sort()
}

const hitsFor = async (box, words) => (await box.json(['search', '--limit=20', words])).hits
const idOf = (box, title) => readIndex(box).find(entry => entry.title === title).id

for (const form of ['paginated', 'legacy', 'migrated']) {
  test(`--from-codex archives each ${form} thread, with everything said once`, async t => {
    const box = createSandbox(t)
    copyHome(box, form)
    const report = await box.json(['import', '--from-codex'])
    assert.deepEqual([report.created, report.skipped, report.failed], [5, 0, 0])
    assert.deepEqual(
      report.results.flatMap(result => result.warnings),
      [],
    )
    assert.deepEqual(
      readIndex(box)
        .map(entry => entry.title)
        .sort(),
      ['/root/counter', 'Herb bed', 'Herb bed', 'List the tools.', 'review'],
    )

    for (const words of ['Swap', '数一数', 'pond']) {
      const roles = (await hitsFor(box, words)).map(hit => hit.role)
      assert.deepEqual(roles, ['user'], words)
    }
    for (const words of ['perennials', 'bindweed', 'south', 'Musing', 'summary']) {
      assert.deepEqual(await hitsFor(box, words), [], words)
    }
    const all = Object.values(box.snapshot(LOGS)).join('')
    assert.doesNotMatch(
      all,
      /perennials|bindweed|"(base_instructions|replacement_history)": ?[^n ]/,
    )
    assert.match(all, /The beds face south/)
    const { header, jsonl } = readArchive(box, idOf(box, '/root/counter'))
    assert.equal(header.origin, 'subagent')
    assert.ok(box.exists(`${LOGS}/${header.parentSession}`))
    assert.doesNotMatch(jsonl, /Swap/)
    const records = readIndex(box).flatMap(({ id }) => readArchive(box, id).events)
    const worded = records.filter(record => JSON.stringify(record).includes('[host prompt]'))
    // The summary and a review's findings come in Codex's wording.
    const others = worded.filter(
      record => !/"compacted"|<user_action>/.test(JSON.stringify(record)),
    )
    assert.deepEqual(others, [])
  })
}

test('a reverted turn is kept and marked, whichever of its files is named', async t => {
  const logs = fs.globSync(`${FIXTURES}/paginated/sessions/**/*.jsonl`).sort()
  const revert = logs.find(file => /_[\da-f-]{36}\.jsonl$/.test(file))
  const id = revert.match(/([\da-f-]{36})_/)[1]
  for (const named of logs.filter(file => file.includes(id))) {
    const box = createSandbox(t)
    assert.equal((await box.json(['import', named])).created, 1)
    const blocks = readArchive(box, id).markdown.split('\n### ')
    const isMarked = words =>
      blocks.filter(block => block.includes(words)).map(block => /^.*abandoned/.test(block))
    assert.deepEqual(new Set(isMarked('Add nettles')), new Set([true]))
    assert.deepEqual(new Set([...isMarked('Swap in'), ...isMarked('数一数')]), new Set([false]))
    const { text } = await box.json(['handoff', id])
    assert.match(text, /Swap in mint/)
    assert.doesNotMatch(text, /nettles/i)
  }
})

test('a fork’s handoff has what it was forked from, whatever its parent did later', async t => {
  for (const form of ['paginated', 'legacy']) {
    const box = createSandbox(t)
    const files = copyHome(box, form)
    await box.json(['import', '--from-codex'])
    box.remove(`${box.home}/.codex`)
    const [fork, parent] = files.map(file => file.match(/-(\w{8}-[\w-]{27})[._]/)[1])
    const later = { timestamp: '2099-01-01T00:00:00Z', ordinal: 1, type: 'session_meta' }
    fs.appendFileSync(box.path(LOGS, parent, 'session.jsonl'), toLines([later]))
    const handoff = async () => {
      const { stdout, stderr } = await box.run(['handoff', fork])
      return { said: stdout.match(/(?<=<user-message>\n).*/g), stdout, stderr }
    }
    const { said, stdout } = await handoff()
    assert.deepEqual(said, ['Swap in mint. $weed', '数一数花盆。', 'Dig a pond.', 'Add thyme.'])
    assert.match(stdout, /Sow the dill[^]*plants\.txt/)
    box.remove(`${LOGS}/${parent}`)
    assert.equal((await handoff()).stderr.includes(parent), form === 'paginated')
  }
})

test('a backup that holds Codex’s home is imported whole', async t => {
  const box = createSandbox(t)
  copyHome(box, 'paginated', `${box.root}/backup/.codex`)
  const report = await box.json(['import', '../backup'])
  assert.deepEqual([report.created, report.failed], [5, 0])
})

test('CODEX_HOME is followed, compressed logs are read, and other projects are left', async t => {
  const box = createSandbox(t)
  const env = { CODEX_HOME: `${box.root}/elsewhere` }
  for (const file of copyHome(box, 'paginated', env.CODEX_HOME)) {
    let text = box.read(file)
    if (text.includes('trowel')) text = text.replaceAll('/project', '/other')
    box.write(`${file}.zst`, zstdCompressSync(text))
    box.remove(file)
  }
  assert.equal((await box.json(['import', '--from-codex'], { env })).created, 4)
  assert.equal((await hitsFor(box, '数一数')).length, 1)
  assert.deepEqual(await hitsFor(box, 'trowel'), [])
})

test('unknown records are kept and counted', async t => {
  const box = createSandbox(t)
  const direct = copyHome(box, 'legacy').find(file => box.read(file).includes('trowel'))
  const unknown = [
    { type: 'weather', payload: {} },
    { type: 'event_msg', payload: { type: 'frost' } },
    { type: 'event_msg', payload: { type: 'item_completed', item: { type: 'Hail' } } },
  ]
  fs.appendFileSync(direct, toLines(unknown))
  const [result] = (await box.json(['import', direct])).results
  assert.equal(result.unknown, 3)
  assert.match(result.warnings[0], /event_msg\/frost, item_completed\/Hail, weather/)
  assert.deepEqual(readArchive(box, result.session).events.slice(-3), unknown)
})

test('logs that Codex has migrated are not added to their archives', async t => {
  const box = createSandbox(t)
  copyHome(box, 'legacy')
  await box.json(['import', '--from-codex'])
  const before = box.snapshot(LOGS)
  copyHome(box, 'migrated')
  assert.equal((await box.json(['import', '--from-codex'])).skipped, 5)
  assert.deepEqual(box.snapshot(LOGS), before)
})
