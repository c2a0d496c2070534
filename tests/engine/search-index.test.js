// The search index as a cache: it keeps up, forgets, holds no secrets and survives damage.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { DatabaseSync } from 'node:sqlite'
import { test } from 'node:test'
import { startEngine, until } from '../support/index.js'
import { assertMode } from '../support/modes.js'
import { answered, createArchived, logOf } from '../support/searching.js'
import { LOGS, numbered, said, sessionLog, toLines, toolSaid } from '../support/session-logs.js'

const indexHolds = (box, word) =>
  box.indexFiles().some(file => fs.readFileSync(file).includes(word))

const chatter = (count, topic) =>
  Array.from({ length: count }, (_, n) => toolSaid(`${topic} n${n} ${`word${n} `.repeat(200)}`))

function openIndex(box) {
  const database = new DatabaseSync(box.indexFiles()[0])
  box.after(() => database.isOpen && database.close())
  return database
}

test('the index is private, outside the project, and holds no secret', async t => {
  const [key, password] = ['sk-zq7wv4jx9k2m8b6t', 'hxq4zzv9pw']
  const login = { type: 'tool-call', name: 'login', arguments: JSON.stringify({ password }) }
  const acrossPassages = toolSaid(`${'.'.repeat(16_370)}${key} basil`)
  const box = createArchived(
    t,
    { s: [said(`My key is ${key}.`), answered(login), acrossPassages] },
    { '.agents/memory/MEMORY.md': `- The key: ${key}\n` },
  )
  const before = box.snapshot()
  assert.ok((await box.snippets('key')).includes('My key is [redacted-key].'))
  for (const secret of [key.slice(3), key.slice(3, 12), password]) {
    assert.deepEqual(await box.hits(secret), [])
    assert.equal(indexHolds(box, secret), false, secret)
  }
  assert.ok(indexHolds(box, 'basil'))
  assertMode(box.indexFiles()[0], 0o600)
  assert.deepEqual(box.snapshot(), before)
})

test("a team's patterns apply to what was indexed before, and search waits while they cannot", async t => {
  const box = createArchived(t, { s: [said('Ticket ACME-77123 is open.')] })
  assert.equal((await box.hits('77123')).length, 1)
  box.write(`${box.configDir}/policies/redact.lua`, 'return { "ACME%-%d+"\n')
  const waiting = await box.run(['search', 'ticket'])
  assert.equal(waiting.code, 1)
  assert.match(waiting.stderr, /redact\.lua/)
  box.write(`${box.configDir}/policies/redact.lua`, 'return { "ACME%-%d+" }\n')
  assert.deepEqual(await box.snippets('ticket'), ['Ticket [redacted] is open.'])
  assert.equal(indexHolds(box, '77123'), false)
})

test('of a log that has grown only the new lines are read, each once it is whole', async t => {
  const box = createArchived(t, { s: [said('First mint.')] })
  await box.hits('mint')
  const database = openIndex(box)
  database.exec('UPDATE passages SET seq = 99')
  const line = toLines(numbered([said('Second mint.')], 1))
  const seqs = async () => (await box.hits('mint')).map(hit => hit.seq)
  fs.appendFileSync(box.path(logOf('s')), line.slice(0, -9))
  assert.deepEqual(await seqs(), [99])
  fs.appendFileSync(box.path(logOf('s')), `${line.slice(-9)}not JSON\n${line}`)
  assert.deepEqual(await seqs(), [1, 1, 99])
})

test('what was rewritten or deleted is forgotten', async t => {
  const memory = '.agents/memory/MEMORY.md'
  const sessions = { a: [said('Plant thyme.')], b: [said('Plant zqxjkv.'), toolSaid('wqzzxv')] }
  const box = createArchived(t, sessions, { [memory]: '- Plant sage.\n' })
  assert.equal((await box.hits('plant')).length, 3)
  box.write(logOf('a'), sessionLog('a', [said('Plant chive.'), said('More.')]))
  box.write(memory, '- Plant dill.\n')
  box.remove(`${LOGS}/b`)
  assert.deepEqual(await box.snippets('plant'), ['Plant dill.', 'Plant chive.'])
  assert.equal(indexHolds(box, 'qxjkv') || indexHolds(box, 'qzzxv'), false)
})

test('an archive behind a link that leaves the project is not read', async t => {
  const box = createArchived(t, { s: [said('Inside mint.')] })
  box.write(`${box.home}/out/session.jsonl`, sessionLog('out', [said('Outside mint.')]))
  fs.symlinkSync(`${box.home}/out`, box.path(LOGS, 'out'))
  assert.deepEqual(await box.snippets('mint'), ['Inside mint.'])
})

test('a damaged index is rebuilt', async t => {
  const box = createArchived(t, { s: [said('One mint.'), ...chatter(20, 'basil')] })
  const expected = await box.hits('mint')
  const [file] = box.indexFiles()
  const sound = fs.readFileSync(file)
  const PAGE = 4096
  const damaged = [Buffer.from('not a database'), Buffer.alloc(0), sound.subarray(0, 3 * PAGE + 9)]
  for (let at = 0; at < sound.length; at += PAGE) {
    damaged.push(Buffer.from(sound).fill(0x5a, at, at + PAGE))
  }
  for (const [number, bytes] of damaged.entries()) {
    fs.writeFileSync(file, bytes)
    assert.deepEqual(await box.hits('mint'), expected, `damage ${number}`)
  }
  openIndex(box).exec('DROP TABLE passages')
  assert.deepEqual(await box.hits('mint'), expected)
})

test('searches that run at once, after one that was killed, index each line once', async t => {
  const sessions = Object.fromEntries([...'abcd'].map(id => [id, chatter(1500, id)]))
  const box = createArchived(t, sessions)
  const killed = box.launch(['search', 'n7'])
  await until(() => killed.exited || box.indexFiles().length > 0)
  await killed.stop('SIGKILL')
  for (const hits of await Promise.all([1, 2, 3, 4].map(() => box.hits('n1499')))) {
    assert.deepEqual(hits.map(hit => hit.session).sort(), [...'abcd'])
  }
  assert.equal(openIndex(box).prepare('SELECT count(*) AS n FROM passages').get().n, 6000)
})

test('a session is answered from an index that cannot catch up in time, and told so', async t => {
  const box = createArchived(t, { old: [said('Old mint.')] })
  await box.hits('mint')
  box.write(logOf('new'), sessionLog('new', [said('New mint.')]))
  const otherWriter = openIndex(box)
  otherWriter.exec('BEGIN IMMEDIATE')

  const engine = await startEngine(box)
  await engine.call('session/open', { session: 's', cwd: box.project, watch: false })
  const search = () => engine.call('search/query', { session: 's', query: 'mint' })
  const searching = search()
  assert.deepEqual(await Promise.race([searching, engine.call('ping')]), {})
  const early = await searching
  assert.deepEqual([early.behind, early.hits.map(hit => hit.session)], [1, ['old']])
  assert.match(early.text, /still behind/)

  otherWriter.exec('ROLLBACK')
  const indexed = otherWriter.prepare('SELECT count(*) AS n FROM passages')
  await until(() => indexed.get().n === 2, 'the index to catch up unasked')
  const late = await search()
  assert.deepEqual([late.behind, late.hits.length], [0, 2])
  assert.doesNotMatch(late.text, /behind/)
})
