// Turns, the session's own commands, moves of HEAD, and sessions that are resumed.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { withSlashes } from '../../rig/target.js'
import { onWindows, startEngine } from '../support/index.js'
import { assertMode } from '../support/modes.js'
import { agentOf, startAgent } from '../support/notices.js'

const STOPPING = { stopping: true }
const files = { 'a.txt': 'one\n', 'b.txt': 'one\n', '.gitignore': '*.log\n' }

test('only a read file that git does not ignore earns an extra step, twice a turn', async t => {
  const { box, a } = await startAgent(t, { git: true, files })
  await a.call('turn', { running: true })
  await a.read('a.txt', 'out.log')
  box.write({ 'b.txt': 'two\n', 'out.log': '' })
  assert.equal((await a.step(STOPPING)).notice, null)
  box.write('a.txt', 'two\n')
  const { notice, listed } = await a.step(STOPPING)
  assert.equal(listed.length, 3)
  assert.match(notice, /final answer again/)
  assert.equal((await a.step(STOPPING)).notice, null)

  box.commit()
  assert.match((await a.step(STOPPING)).notice, /HEAD moved/)
  box.write('a.txt', 'three\n')
  assert.equal((await a.step(STOPPING)).notice, null)
  await a.call('turn', { running: false })
  await a.call('turn', { running: true })
  assert.doesNotMatch((await a.call('check')).notice, /final answer/)
  assert.deepEqual((await a.step(STOPPING)).listed, ['- modified: "a.txt"'])
})

for (const [settings, expected] of [
  [{ extraStepFor: 'any' }, 1],
  [{ extraStepFor: 'any', verifyAtTurnStop: false }, 0],
  [{ extraStepFor: 'any', maxExtraSteps: 0 }, 0],
]) {
  test(`an unread file at the turn's end, with ${JSON.stringify(settings)}`, async t => {
    const { box, a } = await startAgent(t, { settings })
    box.write('a.txt')
    assert.equal((await a.step(STOPPING)).listed.length, expected)
    assert.equal((await a.step()).listed.length, 1 - expected)
  })
}

test('a file that keeps changing is muted until it is read or the turn ends', async t => {
  const { box, a } = await startAgent(t)
  async function grow(steps) {
    let heard = ''
    for (let step = 0; step < steps; step++) {
      fs.appendFileSync(box.path('log'), 'more\n')
      const { notice } = await a.step()
      heard += notice ? (/still changing/.test(notice) ? 'M' : 'L') : '.'
    }
    return heard
  }
  assert.equal(await grow(8), 'LLLLLLLL')
  await a.call('turn', { running: true })
  assert.equal(await grow(8), 'LLLLLM..')
  await a.read('log')
  assert.equal(await grow(8), 'LLLLLM..')
  await a.call('turn', { running: false })
  assert.deepEqual((await a.step()).listed, ['- modified: "log"'])
})

test("a check waits for neither a muted file nor the session's own command", async t => {
  const { box, engine, a } = await startAgent(t)
  await a.call('turn', { running: true })
  for (let step = 0; step < 6; step++) {
    box.write('log', 'x'.repeat(step))
    await a.step()
  }
  const values = { debounceMs: 3_600_000, maxWaitMs: 3_600_000 }
  await engine.call('settings/update', { sources: [{ name: 'the test', values }] })
  box.write('log', 'more')
  await a.shell(() => box.write('built'))
  assert.deepEqual((await a.step({ full: true })).changes, [{ path: 'built', action: 'created' }])
})

for (const usePolling of [false, true]) {
  test(`what the session's own commands did is labelled${usePolling ? ', polling' : ''}`, async t => {
    const { box, a } = await startAgent(t, { git: true, files, settings: { usePolling } })
    await a.read('a.txt', 'b.txt', 'out.log')
    box.write({ 'b.txt': 'by a person\n', before: '' })
    await a.shell(() => box.write({ 'a.txt': 'two\n', 'b.txt': 'both\n', 'dist/1': '' }))
    await a.shell(() => box.write({ 'a.txt': 'three\n', 'out.log': '', 'dist/2': '', top: '' }))
    box.write('after')
    const { notice, listed } = await a.step()
    assert.deepEqual(listed.slice(3), ['- created: "after"', '- created: "before"'])
    const labelled = notice.matchAll(/"(.*)"\n {2}\(changed while your shell command ran\)/g)
    assert.deepEqual(
      Array.from(labelled, match => match[1]),
      ['a.txt', 'out.log'],
    )
    assert.match(notice, /^Files changed while your shell.*: 3 \(2 in "dist\/", 1 in "\.\/"\)\.$/m)
    assert.equal((await a.step()).notice, null)
    await a.shell(() => box.write('a.txt', 'four\n'))
    assert.match((await a.step()).notice, /"a\.txt"\n {2}\(changed while your shell/)
  })
}

test('a switch of branch is one short notice, even with the same tree', async t => {
  const { box, a } = await startAgent(t, { git: true, files })
  const branch = onWindows ? "big'one" : 'big"one' // It is also the name of a file.
  box.git('switch', '--quiet', '--create', branch)
  for (let file = 1; file < 500; file++) box.write(`lib/${file}.js`)
  box.write('b.txt', 'two\n')
  box.commit()
  box.git('switch', '--quiet', 'main')
  await a.read('a.txt', 'b.txt')
  assert.equal((await a.step()).notice, null)

  box.git('switch', '--quiet', branch)
  const [from, to] = ['main', 'HEAD'].map(name => box.git('rev-parse', '--short=8', name))
  const { notice, listed } = await a.step()
  assert.ok(
    notice.includes(`HEAD moved from "main" (${from}) to ${JSON.stringify(branch)} (${to}).`),
    notice,
  )
  assert.deepEqual(listed, ['- modified: "b.txt"'])
  assert.match(notice, /not listed: 499 \(499 in "lib\/"\)/)

  box.git('switch', '--quiet', '--create', 'twin')
  assert.match((await a.step()).notice, /to "twin"/)
  assert.equal((await a.step()).notice, null)
})

test('a commit, a reset, a merge begun and a detached HEAD are each told', async t => {
  const { box, a } = await startAgent(t, { git: true, files })
  box.commit()
  assert.match((await a.step()).notice, /from "main" \(\w{8}\) to "main" \(\w{8}\)/)
  box.git('branch', 'ahead')
  box.git('reset', '--quiet', 'HEAD~')
  assert.match((await a.step()).notice, /HEAD moved/)
  box.git('merge', '--no-ff', '--no-commit', 'ahead')
  assert.match((await a.step()).notice, /to "main" \(\w{8}, merge in progress\)/)
  box.git('merge', '--abort')
  box.git('switch', '--quiet', '--detach')
  assert.match((await a.step()).notice, /to a detached HEAD/)
})

test('a repository that is made later is followed from then on', async t => {
  const { box, a } = await startAgent(t, { files })
  box.git('init', '--quiet')
  assert.equal((await a.step()).notice, null)
  box.commit()
  assert.match((await a.step()).notice, /from "main" \(no commit\) to "main" \(\w{8}\)/)
})

test("the session's own commit is no news, but one just before it is", async t => {
  const { box, a } = await startAgent(t, { git: true, files })
  await a.shell(() => box.commit())
  assert.equal((await a.step()).notice, null)
  await a.shell(() => (box.write('a.txt', 'two\n'), box.commit()))
  assert.match((await a.step()).notice, /HEAD moved .* while your shell command ran/)
  box.commit()
  await a.shell(() => box.commit())
  assert.match((await a.step()).notice, /HEAD moved from .*\)\.\n/)
})

async function resume(box, params = { resume: true }) {
  const engine = await startEngine(box)
  await engine.call('session/open', { session: 'a', cwd: box.project, ...params })
  return { engine, a: agentOf(box, engine, 'a') }
}

const savedFiles = box =>
  fs
    .readdirSync(box.stateDir, { recursive: true })
    .map(withSlashes)
    .filter(name => name.includes('read-files/'))
    .map(name => `${box.stateDir}/${name}`)

test("a killed engine's successor tells exactly which read files changed meanwhile", async t => {
  const { box, engine, a } = await startAgent(t, { git: true, files })
  box.write({ gone: '', binary: Buffer.from([0xff, 0, 10]) })
  await a.read('a.txt', 'b.txt', 'binary', 'gone', 'new')
  assert.deepEqual(await a.call('turn', { running: false }), { saved: true })
  await engine.kill()
  assertMode(savedFiles(box)[0], 0o600)

  box.write({ 'a.txt': 'two\n', 'b.txt': 'one\n', new: '', unread: '' })
  box.write('binary', Buffer.from([0xff, 0, 10]))
  box.remove('gone')
  box.git('switch', '--quiet', '--create', 'other')
  const { a: resumed } = await resume(box)
  const { listed, notice, category } = await resumed.step()
  assert.equal(category, 'resume')
  assert.deepEqual(listed, ['- modified: "a.txt"', '- deleted: "gone"', '- created: "new"'])
  assert.match(notice, /Other files may have changed.*from "main" .* to "other".*-one\n {4}\+two/s)
  assert.equal((await resumed.step()).notice, null)
})

test('a session that is closed and opened at once finds what it saved', async t => {
  const { box, engine, a, open } = await startAgent(t, { files })
  await a.read('a.txt')
  engine.notify('session/close', { session: 'a' })
  await open('a', { resume: true })
  assert.match((await a.step()).notice, /none has changed/)
  await engine.close()
  box.write('a.txt', 'two\n')
  assert.deepEqual((await (await resume(box)).a.step()).listed, ['- modified: "a.txt"'])
})

test('with no sound record, a resumed session is reminded to re-read', async t => {
  const { box, engine, a } = await startAgent(t, { files })
  await a.read('a.txt')
  await engine.close()
  const [record] = savedFiles(box)
  fs.truncateSync(record, fs.statSync(record).size - 1)
  // Nor does a visit without a step turn "unknown" into "unchanged".
  await (await resume(box)).engine.close()
  const { a: resumed } = await resume(box)
  const { notice, category, changes } = await resumed.step()
  assert.deepEqual([category, changes], ['resume', []])
  assert.match(notice, /any file may have changed/)
  assert.equal((await resumed.step()).notice, null)
})

test('activation and compaction each bring one reminder, and no extra step', async t => {
  const { open } = await startAgent(t)
  const late = await open('late', { running: true })
  assert.equal((await late.step(STOPPING)).notice, null)
  assert.equal((await late.step()).category, 'activation')
  assert.equal((await late.step()).notice, null)
  await late.call('compacted')
  const { notice, category } = await late.step()
  assert.equal(category, 'resume')
  assert.match(notice, /compacted.*Re-read/s)
  assert.equal((await late.step()).notice, null)
})

test('a state folder that cannot be written costs only the record', async t => {
  const { box, a } = await startAgent(t, { files })
  await a.call('turn', { running: false })
  const folder = savedFiles(box)[0].replace(/\/[^/]*$/, '')
  box.remove(folder)
  box.write(folder)
  await a.read('a.txt')
  assert.deepEqual(await a.call('turn', { running: false }), { saved: false })
  box.write('a.txt', 'two\n')
  assert.deepEqual((await a.step()).listed, ['- modified: "a.txt"'])
})
