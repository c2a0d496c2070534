// `watchkeep changes`, on a record as it is stored.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { changesIn, stateFolderOf } from '../support/changes.js'
import { createSandbox, succeeded } from '../support/index.js'

const DIGEST = 'd1'.repeat(32)
const by = session => ({ host: 'dsh', session, client: 'c1', digest: DIGEST })
const line = (name, action, second, more) => {
  const entry = { path: name, action, order: second, time: second * 1000, version: `1:${second}:` }
  return `${JSON.stringify({ ...entry, ...more })}\n`
}

async function createRecorded(scope, options = { git: true }) {
  const box = createSandbox(scope, { ...options, files: { 'src/a.js': '' } })
  const folder = path.join(await stateFolderOf(box), 'changes')
  box.write({
    [`${folder}/authored.older.jsonl`]: line('src/a.js', 'created', 1, by('a')),
    [`${folder}/authored.jsonl`]: `{"path":"torn","act\n${line('.env', 'modified', 3, by('b'))}`,
    [`${folder}/unattributed.jsonl`]:
      line('src.txt', 'deleted', 2, { version: false }) + line('src/a.js', 'modified', 4),
  })
  return { box, folder }
}

test('changes are listed newest first, with no digest', async t => {
  const { box } = await createRecorded(t)
  const at = second => `1970-01-01T00:00:0${second}.000Z`
  assert.deepEqual(await box.json(['changes']), {
    changes: [
      { path: 'src/a.js', action: 'modified', time: at(4) },
      { path: '.env', action: 'modified', time: at(3), host: 'dsh', session: 'b' },
      { path: 'src.txt', action: 'deleted', time: at(2) },
      { path: 'src/a.js', action: 'created', time: at(1), host: 'dsh', session: 'a' },
    ],
  })
  assert.equal(
    succeeded(await box.run(['changes', '--limit', '2'])).stdout,
    `${at(4)}  modified  "src/a.js"  author unknown\n${at(3)}  modified  ".env"  dsh session b\n` +
      'And 2 earlier changes; --limit shows more.\n',
  )
})

test('a path is seen from the current folder, or else from the project that is named', async t => {
  const { box } = await createRecorded(t)
  const inSrc = ['modified src/a.js ?', 'created src/a.js a']
  const named = ['--project', box.project]
  for (const [cwd, ...args] of [
    ['.', 'src'],
    ['.', './src/'],
    ['.', box.path('src/a.js')],
    ['src', 'a.js'],
    ['src', '.'],
    ['src', 'a.js', ...named],
    ['..', 'project/src', ...named],
    ['..', 'src/a.js', ...named],
  ]) {
    assert.deepEqual(await changesIn(box, args, { cwd }), inSrc, `${args} in ${cwd}`)
  }
  assert.deepEqual(await changesIn(box, ['../src.txt'], { cwd: 'src' }), ['deleted src.txt ?'])
})

test('without git, a subfolder has its part of the record', async t => {
  const { box } = await createRecorded(t, {})
  assert.deepEqual(await changesIn(box, [], { cwd: 'src' }), ['modified a.js ?', 'created a.js a'])
})

test('a name or a session cannot forge a line, or reach the terminal', async t => {
  const { box, folder } = await createRecorded(t)
  box.write(`${folder}/authored.jsonl`, line('a%0Ab%1B[2J%FF', 'created', 9, by('c\n\x1b[2J')))
  const [first] = succeeded(await box.run(['changes'])).stdout.split('\n')
  assert.match(first, /"a\\nb\\u001b\[2J.+" {2}dsh session c\\n\\u001b\[2J$/)
})

test('an empty record is no failure, and a bad limit is', async t => {
  const box = createSandbox(t)
  assert.equal(succeeded(await box.run(['changes'])).stdout, 'No change is recorded.\n')
  assert.deepEqual(await box.json(['changes', 'a.txt']), { changes: [] })
  for (const args of [['--limit', '0'], ['--limit', 'many'], ['']]) {
    assert.equal((await box.run(['changes', ...args])).code, 2)
  }
})
