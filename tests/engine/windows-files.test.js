// Files as Windows keeps them: behind long paths, read-only, and held by other programs.
import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { launch } from '../../rig/process.js'
import { wine, wineProgram } from '../../rig/wine/programs.js'
import { zip } from '../../rig/zip.js'
import { createSandbox, startEngine, succeeded, toEngine, until } from '../support/index.js'
import { documentOf, MEM, MEMORY, memory, namesIn } from '../support/memory.js'
import { agentOf } from '../support/notices.js'
import { said, sessionLog } from '../support/session-logs.js'
import { repairCounts, spoiltLog, store, textOf } from '../support/spoilt-logs.js'

const DEEP = Array.from({ length: 10 }, (_, n) => `第${n}层-a-folder-with-a-long-name`).join('/')

/**
 * Has Windows' Node open a file, as a virus scanner would. `then` is the rest of its script, and
 * the file is closed when that ends.
 */
async function hold(box, file, then) {
  const ready = box.path('../held')
  const script = `fs.openSync(process.argv[1]); fs.writeFileSync(process.argv[2], ''); ${then}`
  const node = [process.env.WATCHKEEP_WINDOWS_NODE, '-e', script]
  const files = [box.path(file), ready].map(toEngine)
  // That Node cannot open a pipe of Linux.
  const shell = ['-c', 'exec "$@" </dev/null >/dev/null 2>&1', 'sh', wine, ...node, ...files]
  const holder = launch(box, 'sh', shell, { cwd: box.path(MEM), env: box.env })
  await until(() => fs.existsSync(ready), `${file} to be held`)
  return holder
}

test('paths far past 260 characters work for the project, its git and the user', async t => {
  const box = createSandbox(t, { git: true, files: { '.gitignore': '*.log\n', 'a.txt': 'one\n' } })
  const project = `${box.root}/${DEEP}/project`
  fs.cpSync(box.project, project, { recursive: true })
  const far = `${box.home}/${DEEP}`
  Object.assign(box.env, { XDG_STATE_HOME: `${far}/state`, XDG_CACHE_HOME: `${far}/cache` })
  const there = (...args) => box.json([...args, '--project', project])

  await there('memory', 'add', 'Mint spreads.')
  assert.equal(box.read(`${project}/${MEMORY}`), documentOf(['Mint spreads.']))

  const log = sessionLog('spring', [said('Prune the vine.')])
  box.write(`${far}/spring.zip`, zip({ 'session.jsonl': log }))
  assert.equal((await there('import', `${far}/spring.zip`)).created, 1)
  assert.equal((await there('search', 'vine')).hits[0].snippet, 'Prune the vine.')

  const engine = await startEngine(box)
  await engine.call('session/open', { session: 'a', cwd: project })
  const agent = agentOf(box, engine, 'a')
  await agent.read(`${project}/a.txt`)
  await agent.step()
  box.write({ [`${project}/a.txt`]: 'two\n', [`${project}/b.log`]: '' })
  const { listed, notice } = await agent.step()
  assert.equal(listed.length, 1, notice)
  assert.match(notice, /-one\n *\+two/)
})

// Only what was read from the commit tells a checkout from an edit, which would drop the new entry.
for (const [where, folder] of [
  ['with CRLF', '花园'],
  ['behind a long path', DEEP],
]) {
  test(`a checkout ${where} keeps what was never committed`, async t => {
    const box = createSandbox(t, { git: true, files: { [MEMORY]: documentOf(['Mint spreads.']) } })
    const project = `${box.root}/${folder}`
    fs.cpSync(box.project, project, { recursive: true })
    const there = (...args) => box.json([...args, '--project', project])
    await there('memory', 'add', 'Sage likes sun.')
    box.write(`${project}/${MEMORY}`, documentOf(['Mint spreads.']).replaceAll('\n', '\r\n'))
    const { entries } = await there('memory')
    assert.deepEqual(
      entries.map(({ text }) => text),
      ['Mint spreads.', 'Sage likes sun.'],
    )
  })
}

test('a read-only file is replaced, and stays read-only', async t => {
  const box = createSandbox(t)
  await memory(box, 'add', 'Mint spreads.')
  fs.chmodSync(box.path(MEMORY), 0o444)
  await memory(box, 'add', 'Sage likes sun.')
  assert.equal(box.read(MEMORY), documentOf(['Mint spreads.', 'Sage likes sun.']))
  assert.equal(fs.statSync(box.path(MEMORY)).mode & 0o222, 0)
})

test('held: a replacement waits for a program that has the file open', async t => {
  const box = createSandbox(t)
  await memory(box, 'add', 'Mint spreads.')
  // The rename follows the journal's record, and this lets go a few looks after that.
  await hold(
    box,
    MEMORY,
    `let looks = 0
    const isRecorded = () => fs.readFileSync('memory.jsonl', 'utf8').includes('Sage')
    setInterval(() => isRecorded() && ++looks > 10 && process.exit(), 20)`,
  )
  await memory(box, 'add', 'Sage likes sun.')
  assert.equal(box.read(MEMORY), documentOf(['Mint spreads.', 'Sage likes sun.']))
})

test('held: a file that is never let go keeps its content, and nothing is lost', async t => {
  const box = createSandbox(t)
  await memory(box, 'add', 'Mint spreads.')
  const holder = await hold(box, MEMORY, 'setInterval(() => {}, 1000)')
  const { stderr } = await box.run(['memory', 'add', 'Sage likes sun.'])
  assert.match(stderr, /MEMORY\.md.*another program/)
  assert.equal(box.read(MEMORY), documentOf(['Mint spreads.']))

  await holder.stop()
  await memory(box, 'add', 'Thyme is slow.')
  assert.equal(box.read(MEMORY), documentOf(['Mint spreads.', 'Sage likes sun.', 'Thyme is slow.']))
  assert.deepEqual(namesIn(box, /\.tmp$|\.lock/), [])
})

test("held: a session whose semaphore DSH has is not repaired until it is DSH's no more", async t => {
  const box = createSandbox(t)
  const id = 'Сессия-İZMİR-ΣΟΦΟΣ' // Not all of these are lowered letter by letter.
  const file = store(box, id)
  store(box, 'free')
  const lock = toEngine(path.join(path.dirname(file), 'session.lock'))
  const digest = createHash('sha256').update(lock.toLowerCase()).digest('hex')
  const holder = launch(box, ...wineProgram('hold-semaphore', `Local\\dsh-session-lock-${digest}`))
  await until(() => holder.stdout, 'the semaphore to be taken')

  const { repaired, results } = await box.json(['repair', '--yes'])
  assert.equal(repaired, 1)
  assert.match(results.find(result => result.path === file).message, /a DSH has it open/)
  assert.equal(textOf(file), spoiltLog(id))

  holder.child.stdin.end()
  succeeded(await holder.done)
  assert.deepEqual(await repairCounts(box), [1, 1, 0])
})
