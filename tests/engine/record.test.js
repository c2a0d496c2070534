// What engines tell each other through the change record, and the copies that they keep.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { changesIn, stateFolderOf } from '../support/changes.js'
import { createSandbox, startEngine, succeeded } from '../support/index.js'
import { assertMode } from '../support/modes.js'
import { agentOf, versionOf } from '../support/notices.js'

const FILES = { 'src/a.txt': 'one\n' }
const BY_B = /a\.txt"\s+\(written by session "b"\)/
const BY_NOBODY = /^(?![^]*by session)[^]*a\.txt/

/** A session with an engine of its own. */
async function start(box, session, cwd = '.', params = {}) {
  const engine = await startEngine(box, { settings: { debounceMs: 0, maxWaitMs: 60_000 } })
  await engine.call('session/open', { session, cwd: box.path(cwd), ...params })
  return { ...agentOf(box, engine, session), engine }
}

const toldOf = async agent => (await agent.step()).notice

for (const git of [true, false]) {
  for (const [reader, writer] of [
    ['.', '.'],
    ['.', 'src'],
    ['src', '.'],
  ]) {
    const places = `from ${writer} to ${reader}, ${git ? 'with' : 'without'} git`
    test(`a notice names a writer in another engine, ${places}`, async t => {
      const box = createSandbox(t, { files: FILES, git })
      const [a, b] = [await start(box, 'a', reader), await start(box, 'b', writer)]
      await a.read('src/a.txt')
      await b.write('src/a.txt', 'two\n')
      assert.match(await toldOf(a), BY_B)

      box.write('src/a.txt', 'by a person\n')
      for (const agent of [a, b]) assert.match(await toldOf(agent), BY_NOBODY)
      assert.deepEqual(await changesIn(box), ['modified src/a.txt ?', 'modified src/a.txt b'])
    })
  }
}

test('a notice names the writer after its engine was killed, and the reader’s restarted', async t => {
  const box = createSandbox(t, { files: FILES })
  const [a, b] = [await start(box, 'a'), await start(box, 'b')]
  await a.read('src/a.txt')
  await a.engine.close()
  await b.write('src/a.txt', 'two\n')
  await b.engine.kill()
  assert.match(await toldOf(await start(box, 'a', '.', { resume: true })), BY_B)
})

test('a notice names a writer whose project is another worktree', async t => {
  const box = createSandbox(t, { files: FILES, git: true })
  box.git('worktree', 'add', '--quiet', '../second')
  const [a, b] = [await start(box, 'a'), await start(box, 'b', '../second')]
  await a.read('src/a.txt')
  await b.write('src/a.txt', 'two\n')
  assert.match(await toldOf(a), BY_B)
  assert.deepEqual(await changesIn(box, [], { cwd: '../second' }), [])
})

test('a file stays its writer’s after a touch, but not once a person has restored it', async t => {
  const box = createSandbox(t, { files: FILES })
  const [a, b] = [await start(box, 'a'), await start(box, 'b')]
  await a.read('src/a.txt')
  await b.write('src/a.txt', 'two\n')
  fs.utimesSync(box.path('src/a.txt'), 1, 1)
  assert.match(await toldOf(a), BY_B)
  assert.deepEqual(await changesIn(box), ['modified src/a.txt b'])
  for (const content of ['by a person\n', 'two\n']) {
    box.write('src/a.txt', content)
    assert.match(await toldOf(a), BY_NOBODY)
  }
})

test('a session that deleted a file is not blamed once it has been back', async t => {
  const box = createSandbox(t, { files: FILES })
  const b = await start(box, 'b')
  await b.run('rm src/a.txt')
  await b.engine.close()
  box.write(FILES)
  const a = await start(box, 'a')
  await a.read('src/a.txt')
  box.remove('src/a.txt')
  assert.match(await toldOf(a), BY_NOBODY)
  const changes = ['deleted src/a.txt ?', 'created src/a.txt ?', 'deleted src/a.txt b']
  assert.deepEqual(await changesIn(box), changes)
})

test('an earlier deletion explains neither an unread file’s, nor a script’s', async t => {
  const box = createSandbox(t, { files: { ...FILES, 'b.txt': '', '../job.sh': 'rm src/a.txt' } })
  const b = await start(box, 'b')
  await b.run('rm src/a.txt b.txt')
  await b.engine.close()
  box.write({ ...FILES, 'b.txt': '' })
  const a = await start(box, 'a')
  await a.read('src/a.txt')
  box.remove('b.txt')
  assert.match(await toldOf(a), /^(?![^]*by session)[^]*b\.txt/)
  box.write('src/a.txt', 'theirs\n')
  await a.run('sh ../job.sh')
  assert.equal((await box.run(['recover', 'src/a.txt'])).stdout, 'theirs\n')
})

for (const isRead of [true, false]) {
  test(`a second deletion of ${isRead ? 'a read' : 'an unread'} file is its own author’s`, async t => {
    const box = createSandbox(t, { files: FILES })
    const b = await start(box, 'b')
    await b.run('rm src/a.txt')
    await b.engine.close()
    box.write(FILES)
    const [a, c] = [await start(box, 'a'), await start(box, 'c')]
    if (isRead) await a.read('src/a.txt')
    await c.read('src/a.txt')
    await a.run('rm src/a.txt')
    assert.equal(await toldOf(a), null)
    assert.match(await toldOf(c), /a\.txt"\s+\(\w+ by session "a"\)/)
    assert.equal((await changesIn(box))[0], 'deleted src/a.txt a')
  })
}

test('a write shows once, though another engine noticed it first and it was told twice', async t => {
  const box = createSandbox(t, { files: FILES })
  const [a, b] = [await start(box, 'a'), await start(box, 'b')]
  box.write('src/a.txt', 'two\n')
  await a.step()
  assert.deepEqual(await changesIn(box), ['modified src/a.txt ?'])
  const file = box.path('src/a.txt')
  const write = { path: file, version: versionOf(file), wrote: true }
  await b.call('observe', { ...write, provisional: true })
  await b.call('observe', write)
  assert.deepEqual(await changesIn(box), ['modified src/a.txt b'])
})

test('engines that write at once lose no entry to a rotation or to a kill', async t => {
  const box = createSandbox(t)
  const state = await stateFolderOf(box)
  // Long ids fill a generation, but not two.
  const sessions = ['a', 'b', 'c'].map(letter => letter.repeat(16_000))
  const agents = await Promise.all(sessions.map(session => start(box, session)))
  const written = []
  await Promise.all(
    agents.map(async (agent, index) => {
      for (let number = 0; number < 10 * (index + 2); number++) {
        await agent.write(`${index}-${number}`, '')
        written.push(`${index}-${number} ${sessions[index]}`)
      }
      await (index === 0 ? agent.engine.kill() : agent.engine.close())
    }),
  )
  const { changes } = await box.json(['changes'])
  assert.deepEqual(changes.map(({ path, session }) => `${path} ${session}`).sort(), written.sort())
  assertMode(path.join(state, 'changes/authored.older.jsonl'), 0o600)
})

test('where the record cannot be stored, an engine still names its own sessions', async t => {
  const box = createSandbox(t, { files: FILES })
  box.write(path.join(await stateFolderOf(box), 'changes'), 'a file is in the way')
  const a = await start(box, 'a')
  await a.engine.call('session/open', { session: 'b', cwd: box.project })
  await a.read('src/a.txt')
  await agentOf(box, a.engine, 'b').write('src/a.txt', 'two\n')
  assert.match(await toldOf(a), BY_B)
})

for (const ending of ['ends', 'is cut short by a kill']) {
  test(`what a script destroys is recovered when its call ${ending}`, async t => {
    const box = createSandbox(t, { files: FILES })
    const a = await start(box, 'a', 'src')
    const announce = (event, more) =>
      a.engine.call('session/event', { session: 'a', event, kind: 'shell', call: '1', ...more })
    await a.read('src/a.txt')
    box.write('src/a.txt', 'one\nby a person\n')
    await announce('before_tool', { command: 'node generate.js', cwd: box.path('src') })
    assert.deepEqual(await box.json(['recover'], { cwd: 'src' }), { copies: [] })
    box.write('src/a.txt', 'generated\n')
    await (ending === 'ends' ? announce('after_tool') : a.engine.kill())
    assert.equal(succeeded(await box.run(['recover', 'src/a.txt'])).stdout, 'one\nby a person\n')
  })
}

test('git takes neither copies nor the record from a state folder in the project', async t => {
  const box = createSandbox(t, { files: { ...FILES, '../job.sh': 'rm src/a.txt' }, git: true })
  const env = { XDG_STATE_HOME: box.path('state') }
  const engine = await startEngine(box, { env })
  await engine.call('session/open', { session: 'a', cwd: box.project })
  const a = agentOf(box, engine, 'a')
  await a.read('src/a.txt')
  box.write('src/a.txt', 'theirs\n')
  await a.run('sh ../job.sh')
  await engine.close()
  assert.equal((await box.run(['recover', 'src/a.txt'], { env })).stdout, 'theirs\n')
  assert.equal(box.git('ls-files', '--others', '--exclude-standard', 'state'), '')
})

test('copies of a log that each run rewrites do not push out a lost edit', async t => {
  const scripts = { '../job.sh': 'rm src/a.txt', '../suite.sh': 'echo run $1 > log' }
  const box = createSandbox(t, { files: { ...FILES, ...scripts } })
  const limits = path.join(box.configDir, 'policies/limits/copies.lua')
  box.write(limits, 'return function() return { count = 2 } end')
  const a = await start(box, 'a')
  await a.read('src/a.txt')
  box.write('src/a.txt', 'theirs\n')
  await a.run('sh ../job.sh')
  for (const run of [1, 2, 3]) {
    await a.run(`sh ../suite.sh ${run}`)
    await a.run('rm log')
  }
  const { copies } = await box.json(['recover'])
  assert.deepEqual(
    copies.map(copy => copy.path),
    ['log', 'src/a.txt'],
  )
})
