// `watchkeep recover`, on copies as they are stored.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { changesIn, stateFolderOf, storeCopy } from '../support/changes.js'
import { binary, createSandbox, succeeded, withScope } from '../support/index.js'
import { assertMode } from '../support/modes.js'

const EVERY_BYTE = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte))
// Root obeys file modes only once it has given up the capabilities that override them.
const [PROGRAM, ...PREFIX] =
  process.getuid?.() === 0
    ? ['setpriv', '--inh-caps=-all', '--bounding-set=-dac_override,-dac_read_search', binary]
    : [binary]

async function createKept(scope) {
  const box = createSandbox(scope, { files: { 'src/a.txt': 'mine\n' } })
  const state = await stateFolderOf(box)
  storeCopy(state, 'src/a.txt', 'older\n')
  const newest = storeCopy(state, 'src/a.txt', 'theirs\n')
  const recover = async (...args) => succeeded(await box.run(['recover', ...args])).stdout
  return { box, state, newest, recover }
}

test('a copy is printed byte for byte, and nothing else', async t => {
  const { box, state, recover } = await createKept(t)
  storeCopy(state, 'empty', '')
  assert.equal(await recover('empty'), '')
  for (const size of [256, 255, 254]) {
    const bytes = EVERY_BYTE.subarray(0, size)
    storeCopy(state, 'b.bin', bytes)
    const running = box.launch(['recover', 'b.bin'])
    const chunks = []
    running.child.stdout.setEncoding('latin1').on('data', chunk => chunks.push(chunk))
    assert.equal(succeeded(await running.done).stderr, '')
    assert.deepEqual(Buffer.from(chunks.join(''), 'latin1'), bytes)
    const { encoding, content } = await box.json(['recover', 'b.bin'])
    assert.deepEqual([encoding, content], ['base64', bytes.toString('base64')])
  }
})

test('copies are listed, and an older one can be had', async t => {
  const { box, recover } = await createKept(t)
  const facts = { path: 'src/a.txt', time: '1970-01-01T00:00:00.000Z', host: 'dsh', session: 'a' }
  const copies = [
    { ...facts, copy: 1, bytes: 7 },
    { ...facts, copy: 2, bytes: 6 },
  ]
  assert.deepEqual(await box.json(['recover']), { copies })
  assert.match(
    await recover('src'),
    /^\S+ {2}"src\/a.txt" {2}copy 1, 7 bytes, before dsh session a\n/,
  )
  assert.equal(await recover('src/a.txt', '--copy', '2'), 'older\n')
  assert.equal((await box.run(['recover', 'a.txt'], { cwd: 'src' })).stdout, 'theirs\n')
  assert.deepEqual(await box.json(['recover', 'src/a.txt']), {
    ...copies[0],
    encoding: 'utf8',
    content: 'theirs\n',
  })
  assert.equal(box.read('src/a.txt'), 'mine\n')
})

test('what cannot be had is a failure that says so', async t => {
  const { box } = await createKept(t)
  for (const [args, code, message] of [
    ['b.txt', 1, /no copy of .*b\.txt is kept/],
    ['b.txt --restore', 1, /no copy of/],
    ['src/a.txt --copy 3', 1, /has only 2 copies/],
    ['src/a.txt --copy 0', 2, /whole number/],
    ['--restore', 2, /name one file/],
    ['src --restore', 2, /name one file/],
  ]) {
    const outcome = await box.run(['recover', ...args.split(' ')])
    assert.deepEqual([outcome.code, outcome.stdout], [code, ''], args)
    assert.match(outcome.stderr, message)
  }
  assert.match((await box.json(['recover', 'b.txt'])).error, /no copy of/)
})

test('a listed path that is typed in a subfolder is answered with the one to use', async t => {
  const { box } = await createKept(t)
  box.git('init', '--quiet')
  const { code, stderr } = await box.run(['recover', 'src/a.txt'], { cwd: 'src' })
  assert.equal(code, 1)
  const [, meant] = stderr.match(/name it as "(.*)"/)
  assert.equal((await box.run(['recover', meant], { cwd: 'src' })).stdout, 'theirs\n')
})

test('a damaged copy is never given out', async t => {
  const { box, state, newest } = await createKept(t)
  fs.truncateSync(newest, fs.statSync(newest).size - 1)
  box.write(path.join(state, 'copies/9-0a.kept'), '\0\0\0')
  const { stdout, stderr } = await box.run(['recover', 'src/a.txt'])
  assert.deepEqual([stdout, stderr], ['older\n', 'Passed over as damaged: 1 copy.\n'])
})

test('a restore can be undone, and is in the record', async t => {
  const { box, state, recover } = await createKept(t)
  assert.match(await recover('src/a.txt', '--restore'), /^Restored "src\/a.txt"/)
  assert.deepEqual(box.snapshot('src'), { 'a.txt': 'theirs\n' })
  assert.equal(await recover('src/a.txt'), 'mine\n')
  assert.match(await recover('src/a.txt', '--restore', '--copy', '2'), /has that content already/)
  assert.equal((await box.json(['recover', 'src/a.txt', '--restore'])).restored, true)
  assert.equal(box.read('src/a.txt'), 'mine\n')
  assert.deepEqual(await changesIn(box), ['modified src/a.txt ?', 'modified src/a.txt ?'])

  const copy = fs.readdirSync(path.join(state, 'copies')).sort().at(-1)
  assertMode(path.join(state, 'copies', copy), 0o600)
  assertMode(path.join(state, 'changes/unattributed.jsonl'), 0o600)
})

test('a restore makes missing folders', async t => {
  const { box, recover } = await createKept(t)
  box.remove('src')
  await recover('src/a.txt', '--restore')
  assert.equal(box.read('src/a.txt'), 'theirs\n')
  assert.deepEqual(await changesIn(box), ['created src/a.txt ?'])
})

test('a restore gives the mode back', async t => {
  const { box, state, recover } = await createKept(t)
  for (const mode of [0o755, 0o600, 0o444]) {
    const name = mode.toString(8)
    box.write(name, 'mine\n')
    storeCopy(state, name, 'theirs\n', mode)
    await recover(name, '--restore')
    assertMode(box.path(name), mode)
  }
})

test('a restore replaces nothing that it cannot keep', async t => {
  const { box } = await createKept(t)
  const script = path.join(box.configDir, 'policies/limits/copies.lua')
  box.write(script, 'return function() return { file_mib = 1 } end')
  const large = 'x'.repeat(1024 * 1024 + 1)
  box.write('src/a.txt', large)
  const { code, stderr } = await box.run(['recover', 'src/a.txt', '--restore'])
  assert.equal(code, 1)
  assert.match(stderr, /left as it is.*larger than.*Move it away first/)
  assert.deepEqual(fs.readdirSync(box.path('src')), ['a.txt'])
  assert.equal(fs.statSync(box.path('src/a.txt')).size, large.length)
})

test('a link finds its file, and one that took a file’s place is not written through', async t => {
  const { box, recover } = await createKept(t)
  fs.symlinkSync('src/a.txt', box.path('link'))
  assert.equal(await recover('link'), 'theirs\n')
  box.write('other', 'other\n')
  box.remove('src/a.txt')
  fs.symlinkSync('../other', box.path('src/a.txt'))
  assert.match((await box.run(['recover', 'src/a.txt', '--restore'])).stderr, /not a regular file/)
  assert.equal(box.read('other'), 'other\n')
})

test('a link that took a folder’s place hides no copy, and is not written through', async t => {
  const { box, recover } = await createKept(t)
  box.write('../other/a.txt', 'other\n')
  box.remove('src')
  fs.symlinkSync('../other', box.path('src'))
  assert.equal(await recover('src/a.txt'), 'theirs\n')
  assert.match((await box.run(['recover', 'src/a.txt', '--restore'])).stderr, /now a link/)
  assert.deepEqual(box.snapshot('../other'), { 'a.txt': 'other\n' })
})

test('with a read-only state folder a copy is printed, and nothing is replaced', async t => {
  const { box } = await createKept(t)
  execFileSync('chmod', ['-R', 'a-w', box.stateDir])
  box.after(() => execFileSync('chmod', ['-R', 'u+w', box.stateDir]))
  const recover = (...args) => box.exec(PROGRAM, [...PREFIX, 'recover', 'src/a.txt', ...args])
  const { stdout, stderr } = succeeded(await recover())
  assert.deepEqual([stdout, stderr], ['theirs\n', ''])
  assert.match((await recover('--restore')).stderr, /send the output to a file/)
  assert.deepEqual(box.snapshot('src'), { 'a.txt': 'mine\n' })
})

const CALLS = '/^(p?write(64)?|fsync|rename.*|f?chmod(at)?)$'
const TRACED = { ASAN_OPTIONS: `${process.env.ASAN_OPTIONS ?? ''}:detect_leaks=0` }

async function restoreTraced(scope, ...options) {
  const { box, recover } = await createKept(scope)
  const strace = ['-o', '../trace', '-e', `trace=${CALLS}`, ...options]
  await box.exec('strace', [...strace, binary, 'recover', 'src/a.txt', '--restore'], {
    env: TRACED,
  })
  return { box, recover, trace: box.read('../trace') }
}

for (const [fault, injection] of [
  ['a kill', 'signal=KILL'],
  ['a full disk', 'error=ENOSPC'],
]) {
  test(`${fault} at any point of a restore loses neither version`, async t => {
    const counts = {}
    const outcomes = new Set()
    for (const call of (await restoreTraced(t)).trace.match(/^\w+(?=\()/gm)) {
      counts[call] = (counts[call] ?? 0) + 1
      await withScope(async scope => {
        const inject = `inject=${call}:${injection}:when=${counts[call]}`
        const { box, recover, trace } = await restoreTraced(scope, '-e', inject)
        assert.match(trace, /INJECTED|killed by SIGKILL/)
        outcomes.add(box.read('src/a.txt'))
        const both = [box.read('src/a.txt'), await recover('src/a.txt')]
        assert.deepEqual(both.sort(), ['mine\n', 'theirs\n'], trace)
      })
    }
    assert.equal(outcomes.size, 2)
  })
}

test('an old copy goes when a session opens', async t => {
  const { box, newest, recover } = await createKept(t)
  fs.utimesSync(newest, 0, 0)
  await stateFolderOf(box)
  assert.equal(await recover('src/a.txt'), 'older\n')
})
