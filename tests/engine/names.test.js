// Names on a volume that finds a file under any case, and on macOS under any normalisation.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { createFoldingSandbox } from '../support/folding.js'
import { createSandbox } from '../support/index.js'
import { documentOf, factsOf, MEMORY, memory } from '../support/memory.js'
import { agentOf } from '../support/notices.js'
import { LOGS, sessionLog } from '../support/session-logs.js'
import { watch } from '../support/watched.js'

const COMPOSED = 'caf\u00e9'
const DECOMPOSED = 'cafe\u0301'

async function agentIn(box, cwd) {
  const { engine } = await watch(box, {}, cwd)
  return agentOf(box, engine, 'a')
}

async function start(t, files) {
  const box = await createFoldingSandbox(t, files)
  return { box, a: await agentIn(box) }
}

const rename = (box, from, to) => fs.renameSync(box.path(from), box.path(to))
const newsOf = async a => (await a.step()).listed.sort()

test('folding: a file read under another case gets one notice, with its diff', async t => {
  const box = await createFoldingSandbox(t, { 'Docs/README.md': 'one\n', 'Été.md': 'one\n' })
  const a = await agentIn(box, box.project.replace(/project$/, 'PROJECT'))
  await a.read('docs/readme.md', 'DOCS/ReadMe.md', 'éTÉ.md')
  box.write({ 'Docs/README.md': 'two\n', 'Été.md': 'three\n' })
  const { listed, notice } = await a.step()
  assert.deepEqual(listed.sort(), ['- modified: "Docs/README.md"', '- modified: "Été.md"'])
  assert.match(notice, /-one\n {4}\+two\n/)
  assert.match(notice, /-one\n {4}\+three\n/)
})

test("folding: a write under another case is the session's own", async t => {
  const { box, a } = await start(t, { 'README.md': 'one\n' })
  await a.read('README.md')
  box.write('README.md', 'mine\n')
  await a.call('observe', { path: box.path('readme.md'), wrote: true })
  assert.deepEqual(await newsOf(a), [])
})

test('folding: a file that was looked for takes the case that it is made with', async t => {
  const { box, a } = await start(t, { keep: '' })
  await a.read('notes/todo.md')
  box.write('Notes/TODO.md', 'one\n')
  assert.deepEqual(await newsOf(a), ['- created: "Notes/TODO.md"'])
  box.write('Notes/TODO.md', 'two\n')
  const { listed, notice } = await a.step()
  assert.equal(listed.length, 1)
  assert.match(notice, /-one\n {4}\+two\n/)
})

test("folding: making a file that was looked for under another case is the session's own", async t => {
  const { box, a } = await start(t, { keep: '' })
  await a.read('todo.md')
  box.write('TODO.md', 'one\n')
  await a.call('observe', { path: box.path('TODO.md'), wrote: true })
  assert.deepEqual(await newsOf(a), [])
})

for (const isRead of [false, true]) {
  test(`folding: a rename of case alone is told once, ${isRead ? 'read' : 'unread'}`, async t => {
    const { box, a } = await start(t, { 'a.txt': 'one\n', 'src/b.txt': 'one\n' })
    if (isRead) await a.read('a.txt', 'src/b.txt')
    await a.step()
    rename(box, 'a.txt', 'A.txt')
    rename(box, 'src', 'Src')
    assert.deepEqual(await newsOf(a), [
      '- created: "A.txt"',
      '- created: "Src/b.txt"',
      '- deleted: "a.txt"',
      '- deleted: "src/b.txt"',
    ])
    assert.deepEqual(await newsOf(a), [])
    box.write({ 'A.txt': 'two\n', 'Src/b.txt': 'two\n' })
    assert.deepEqual(await newsOf(a), ['- modified: "A.txt"', '- modified: "Src/b.txt"'])
  })
}

test('folding: a file that git tracks under another case is not ignored', async t => {
  const box = await createFoldingSandbox(t, { 'out/keep.log': 'one\n' })
  rename(box, 'out/keep.log', 'out/KEEP.log')
  rename(box, 'out', 'Out')
  box.write({ '.gitignore': 'out/\n', 'Out/other.log': 'one\n' })
  const a = await agentIn(box)
  box.write({ 'Out/KEEP.log': 'two\n', 'Out/other.log': 'two\n' })
  assert.deepEqual(await newsOf(a), ['- modified: "Out/KEEP.log"'])
})

test("folding: Watchkeep's own folders are no news under another case", async t => {
  const { box, a } = await start(t, { '.AGENTS/README.md': '', 'inner/.Agents/README.md': '' })
  box.write({
    '.AGENTS/memory/errors.log': 'one\n',
    '.AGENTS/skills/ship/SKILL.md': 'one\n',
    'inner/.Agents/Memory/errors.log': 'one\n',
    'news.txt': 'one\n',
  })
  assert.deepEqual(await newsOf(a), ['- created: "news.txt"'])
})

test('folding: .Git, .GitIgnore and Node_Modules count as what git and Node take them for', async t => {
  const files = { '.GitIgnore': '*.log\n', 'Node_Modules/a.js': '' }
  const box = await createFoldingSandbox(t, files)
  rename(box, '.git', '.Git')
  const a = await agentIn(box)
  box.write({ '.Git/description': 'x', 'Node_Modules/a.js': 'x', 'a.log': 'x', 'news.txt': 'x' })
  assert.deepEqual(await newsOf(a), ['- created: "news.txt"'])
})

/** A checkout that brings MEMORY.md keeps what was never committed, and an edit does not. */
async function assertKnowsCheckout(box, onDisk) {
  await memory(box, 'add', 'Only here.')
  const committed = box.git('show', `HEAD:${MEMORY}`)
  box.write(onDisk, `${committed}\n`)
  assert.deepEqual(await factsOf(box), ['Shared.', 'Only here.'])
}

test('folding: MEMORY.md is found at HEAD when the disk has another case', async t => {
  const box = await createFoldingSandbox(t, { [MEMORY]: documentOf(['Shared.']) })
  rename(box, '.agents', '.Agents')
  await assertKnowsCheckout(box, '.Agents/memory/MEMORY.md')
})

test('folding: sessions whose ids differ in case alone get an archive each', async t => {
  const box = await createFoldingSandbox(t, { keep: '' })
  for (const [index, id] of ['One', 'one', 'One', 'one'].entries()) {
    box.write(`${box.root}/${index}.jsonl`, sessionLog(id))
    assert.equal((await box.run(['import', `${box.root}/${index}.jsonl`])).code, 0)
  }
  const ids = fs
    .readdirSync(box.path(LOGS))
    .filter(name => box.exists(`${LOGS}/${name}/session.jsonl`))
    .map(name => JSON.parse(box.read(`${LOGS}/${name}/session.jsonl`).split('\n')[0]).id)
  assert.deepEqual(ids.sort(), ['One', 'one'])
})

const CLONED_LINKS = [
  ['.AGENTS/Memory/memory.md', '../../.GIT/notes.md', /belongs to git/],
  ['.AGENTS/Memory/memory.md', 'context.md', /is not a Markdown document/],
  ['.agent\u017f/memory/MEMORY.md', '../../draft.md', /though it tracks the link/],
  ['.agents/\u017fkills', '../drafts', /though it tracks the link/],
]

for (const [name, target, objection] of CLONED_LINKS) {
  test(`folding links: a clone's ${name} is not followed to ${target}`, async t => {
    const secret = documentOf(['quince-orchard'])
    const box = await createFoldingSandbox(t, { [name.replace(/[^/]*$/, 'context.md')]: secret })
    fs.symlinkSync(target, box.path(name))
    box.commit()
    box.write({ '.git/notes.md': secret, 'draft.md': secret, 'drafts/one/SKILL.md': secret })
    assert.doesNotMatch((await box.run(['memory'])).stdout, /quince-orchard/)
    assert.match((await box.run(['links'])).stdout, objection)
  })
}

test('normalising: a file read under another normalisation gets its diff', async t => {
  const { box, a } = await start(t, { [`${DECOMPOSED}/${DECOMPOSED}.md`]: 'one\n' })
  await a.read(`${COMPOSED}/${COMPOSED}.md`)
  box.write(`${DECOMPOSED}/${DECOMPOSED}.md`, 'two\n')
  const { listed, notice } = await a.step()
  assert.deepEqual(listed, [`- modified: "${DECOMPOSED}/${DECOMPOSED}.md"`])
  assert.match(notice, /-one\n {4}\+two\n/)
})

test("normalising: git's composed rules and index apply to decomposed names", async t => {
  const box = await createFoldingSandbox(t, { [`${COMPOSED}/${COMPOSED}.txt`]: 'one\n' })
  rename(box, `${COMPOSED}/${COMPOSED}.txt`, `${COMPOSED}/${DECOMPOSED}.txt`)
  rename(box, COMPOSED, DECOMPOSED)
  box.write('.gitignore', `/${COMPOSED}/\n${COMPOSED}.log\n`)
  const a = await agentIn(box)
  const tracked = `${DECOMPOSED}/${DECOMPOSED}.txt`
  box.write({ [tracked]: 'two\n', [`${DECOMPOSED}/other.txt`]: '', [`${DECOMPOSED}.log`]: '' })
  assert.deepEqual(await newsOf(a), [`- modified: "${tracked}"`])
})

test('exact: a volume that heeds case keeps two names apart', async t => {
  const files = { 'a.txt': 'small\n', 'A.txt': 'capital\n', 'Node_Modules/b.js': '' }
  const box = createSandbox(t, { files, git: true })
  const a = await agentIn(box)
  await a.read('a.txt', 'new.txt')
  box.write({ 'A.txt': 'two\n', 'NEW.txt': '', 'Node_Modules/b.js': 'x' })
  const { listed, notice } = await a.step()
  assert.deepEqual(listed.sort(), [
    '- created: "NEW.txt"',
    '- modified: "A.txt"',
    '- modified: "Node_Modules/b.js"',
  ])
  assert.doesNotMatch(notice, /small|capital/)
})

test('folding: an entry cites only what a teammate on Linux has too', async t => {
  const box = await createFoldingSandbox(t, { 'src/Plan.js': '', 'docs/a.md': '' })
  await memory(box, 'add', 'See src/Plan.js, src/plan.js, `docs/` and `Docs`.')
  box.remove('src')
  box.remove('docs')
  const { stale } = await box.json(['memory'])
  assert.deepEqual(
    stale.map(({ path }) => path),
    ['docs/', 'src/Plan.js'],
  )
})
