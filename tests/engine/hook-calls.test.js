// What the tool calls of Claude Code and Codex make known, and whose the changes around them are.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { changesIn } from '../support/changes.js'
import { patchOf, startClaude, startCodex } from '../support/hook-tools.js'
import { contextOf } from '../support/hooks.js'
import { createSandbox, toEngine, until } from '../support/index.js'

const TEXT = 'one\ntwo\nthree\n'
const OVERWRITE = 'echo mine > a.txt'
const project = (t, files) => createSandbox(t, { git: true, files: { 'a.txt': TEXT, ...files } })
const append = (box, line, file = 'a.txt') => fs.appendFileSync(box.path(file), line)

/** A teammate edits while a prompt waits, and the user takes `ms` more to answer. */
async function editLongBefore(box, ms) {
  append(box, 'theirs\n')
  const answered = Date.now() + ms
  await until(() => fs.globSync(`${box.stateDir}/**/copies/*`).length > 0 && Date.now() > answered)
}

async function claudeThatRead(t, files) {
  const box = project(t, files)
  const claude = await startClaude(box)
  await claude.read('a.txt')
  await claude.next()
  return { box, claude }
}

async function codexThatRead(t, files) {
  const box = project(t, files)
  const codex = await startCodex(box)
  await codex.cat('a.txt')
  await codex.request()
  return { box, codex }
}

for (const [kind, content, added] of [
  ['a plain file', TEXT, 'theirs\n'],
  ['one with CRLF and a byte-order mark', `\uFEFF${TEXT.replaceAll('\n', '\r\n')}`, 'theirs\r\n'],
]) {
  test(`a change between a Read and its hook is not seen: ${kind}`, async t => {
    const box = project(t, { 'a.txt': content })
    const claude = await startClaude(box)
    await claude.read('a.txt', { between: () => append(box, added) })
    assert.match(await claude.next(), /"a\.txt"\n {4}@@.*\n {5}three\n {4}\+theirs\n/)
  })

  test(`an Edit is silent, but not a change during its prompt or before its hook: ${kind}`, async t => {
    const { box, claude } = await claudeThatRead(t, { 'a.txt': content })
    await claude.edit('a.txt', 'one', '1')
    assert.equal(await claude.next(), '')
    await claude.edit('a.txt', 'two', '2', { between: () => append(box, added) })
    assert.match(await claude.next(), /"a\.txt"\n {4}@@.*\n {5}three\n {4}\+theirs\n/)
    const waiting = call => call.askPermission().then(() => append(box, `more ${added}`))
    await claude.edit('a.txt', 'three', '3', { waiting })
    assert.match(await claude.next(), /"a\.txt"\n {4}@@.*\n {5}theirs\n {4}\+more theirs\n/)
  })
}

test('a whole Read shows a change, and a part or an unchanged-file stub does not', async t => {
  const { box, claude } = await claudeThatRead(t)
  append(box, 'first\n')
  await claude.read('a.txt')
  assert.equal(await claude.next(), '')
  append(box, 'second\n')
  await claude.read('a.txt', { lines: 2 })
  assert.match(await claude.next(), /\+second/)
  append(box, 'third\n')
  const filePath = claude.file_path('a.txt')
  const stub = await claude.announce('Read', { file_path: filePath })
  await stub.end({ type: 'file_unchanged', file: { filePath } })
  assert.match(await claude.next(), /\+third/)
})

test('an image that changes before its hook is told', async t => {
  const box = project(t, { 'a.png': Buffer.from([137, 80, 0, 1]) })
  const claude = await startClaude(box)
  const call = await claude.announce('Read', { file_path: claude.file_path('a.png') })
  box.write('a.png', Buffer.from([137, 80, 0, 1, 2]))
  await call.end({ type: 'image', file: { base64: 'iVAAAQ==', type: 'image/png' } })
  assert.match(await claude.next(), /modified: "a\.png"/)
})

test('each writing tool of Claude Code is silent and recorded', async t => {
  const { box, claude } = await claudeThatRead(t, { 'n.ipynb': '{}\n' })
  const edits = [
    { old_string: 'two', new_string: '' },
    { old_string: 'e', new_string: 'E', replace_all: true },
  ]
  for (const [tool, key, name, content, response] of [
    ['Write', 'file_path', 'new.txt', 'new\n', { type: 'create', content: 'new\n' }],
    ['MultiEdit', 'file_path', 'a.txt', 'onE\nthrEE\n', { edits, originalFileContents: TEXT }],
    ['NotebookEdit', 'notebook_path', 'n.ipynb', '[]\n', { error: '', updated_file: '[]\n' }],
  ]) {
    const call = await claude.announce(tool, { [key]: claude.file_path(name) })
    box.write(name, content)
    await call.end(response)
  }
  const job = await claude.announce('Bash', { command: 'make > log', run_in_background: true })
  await job.end({ stdout: '', backgroundTaskId: 'b1' })
  box.write('log', 'built\n')
  assert.equal(await claude.next(), '')
  assert.equal(await claude.stop().then(output => output.decision), undefined)
  const made = ['created log', 'created new.txt', 'modified a.txt', 'modified n.ipynb']
  assert.deepEqual(
    (await changesIn(box)).sort(),
    made.map(change => `${change} ${claude.id}`),
  )
})

test('a cat shows a change unless the host has put its output in a file', async t => {
  const { box, claude } = await claudeThatRead(t)
  append(box, 'first\n')
  await claude.shell('cat a.txt')
  assert.equal(await claude.next(), '')
  append(box, 'second\n')
  await claude.shell('cat a.txt', undefined, { persistedOutputPath: '/tmp/output.txt' })
  assert.match(await claude.next(), /\+second/)
})

for (const [how, refuse, goOn] of [
  ['the user denies', call => call.askPermission(), claude => claude.next()],
  ['a rule denies', () => {}, claude => claude.shell('ls').then(() => claude.next())],
  ['is interrupted', () => {}, claude => claude.prompt().then(contextOf)],
]) {
  test(`a command that ${how} takes no edit for its own`, async t => {
    const { box, claude } = await claudeThatRead(t)
    await refuse(await claude.announce('Bash', { command: OVERWRITE }))
    append(box, 'theirs\n')
    assert.match(await goOn(claude), /"a\.txt"\n {4}@@.*\n.*\n {4}\+theirs/)
    assert.deepEqual(await changesIn(box), ['modified a.txt ?'])
  })
}

test('a file that the agent was not allowed to read never gets a diff', async t => {
  const { box, claude } = await claudeThatRead(t, { 'private.txt': 'old\n' })
  await claude.announce('Read', { file_path: claude.file_path('private.txt') })
  await claude.announce('Bash', { command: 'cat private.txt' })
  await claude.next()
  for (const line of ['first\n', 'second\n']) {
    append(box, line, 'private.txt')
    assert.match(await claude.next(), /modified: "private\.txt"\n[A-Z]/)
  }
})

test('nor does one whose cat the user has denied in Codex', async t => {
  const { box, codex } = await codexThatRead(t, { 'private.txt': 'old\n' })
  await (await codex.announce('Bash', { command: 'cat private.txt' })).askPermission()
  await codex.request()
  append(box, 'more\n', 'private.txt')
  assert.match((await codex.shell('true')).told, /modified: "private\.txt"\n[A-Z]/)
})

test('an approved command is silent, unless it destroys an edit made during its prompt', async t => {
  const { box, claude } = await claudeThatRead(t)
  const quiet = await claude.announce('Bash', { command: OVERWRITE })
  await quiet.askPermission()
  box.write('a.txt', 'mine\n')
  await quiet.end({ stdout: '' }, { duration_ms: 30_000 })
  assert.equal(await claude.next(), '')

  const call = await claude.announce('Bash', { command: 'echo again > a.txt' })
  await call.askPermission()
  await editLongBefore(box, 600)
  box.write('a.txt', 'again\n')
  await call.end({ stdout: '' }, { duration_ms: 5 })
  assert.match(await claude.next(), /LOST.*\n.*\n {5}mine\n {4}\+theirs/)
  assert.equal((await box.run(['recover', 'a.txt'])).stdout, 'mine\ntheirs\n')
})

test('a patch that replaces an edit made during its prompt is found out too', async t => {
  const { box, codex } = await codexThatRead(t)
  const command = patchOf('*** Add File: a.txt', '+mine')
  const call = await codex.announce('apply_patch', { command })
  await call.askPermission()
  await editLongBefore(box, 2100)
  box.write('a.txt', 'mine\n')
  assert.match(contextOf(await call.end('Exit code: 0\n')), /LOST.*\n.*\n.*\n {4}\+theirs/)
  assert.equal((await box.run(['recover', 'a.txt'])).stdout, `${TEXT}theirs\n`)
})

test('a patch is read from its own folder, and all that it does is recorded', async t => {
  const { box, codex } = await codexThatRead(t, { 'src/old.txt': 'x\n', 'src/gone.txt': 'y\n' })
  const lines = [
    ...['*** Update File: ../a.txt', '@@ one', '-two', '+2', '@@', '+four'],
    ...['*** Update File: old.txt', '*** Move to: new.txt', '@@', '-x', '+z'],
    '*** Delete File: gone.txt',
  ]
  const apply = () => {
    box.write({ 'a.txt': 'one\n2\nthree\nfour\n', 'src/new.txt': 'z\n' })
    for (const name of ['src/old.txt', 'src/gone.txt']) box.remove(name)
  }
  const { told } = await codex.patch(lines, apply, { cwd: toEngine(box.path('src')) })
  assert.equal(told, '')
  const made = ['created src/new.txt', 'deleted src/gone.txt', 'deleted src/old.txt']
  assert.deepEqual(
    (await changesIn(box)).sort(),
    [...made, 'modified a.txt'].map(change => `${change} ${codex.id}`),
  )
})

test('a change that comes with a patch is not taken for part of it', async t => {
  const { box, codex } = await codexThatRead(t)
  const lines = ['*** Update File: a.txt', '@@', '-one', '+1']
  const { told } = await codex.patch(lines, () => box.write('a.txt', '1\ntwo\nthree\ntheirs\n'))
  assert.match(told, /"a\.txt"\n {4}@@.*\n {5}three\n {4}\+theirs\n/)
})

test('a patch through the shell leaves no command running', async t => {
  const { box, codex } = await codexThatRead(t)
  const lines = ['*** Update File: a.txt', '@@', '-one', '+1']
  await codex.announce('Bash', { command: `apply_patch <<'EOF'\n${patchOf(...lines)}\nEOF` })
  assert.equal((await codex.patch(lines, () => box.write('a.txt', '1\ntwo\nthree\n'))).told, '')
  append(box, 'theirs\n')
  assert.match((await codex.shell('true')).told, /"a\.txt"\n {4}@@.*\n.*\n {4}\+theirs/)
})

test('a command that is left running owns its file only up to the next request', async t => {
  const { box, codex } = await codexThatRead(t)
  await codex.announce('Bash', { command: `${OVERWRITE}; npm start` })
  box.write('a.txt', 'mine\n')
  await codex.request()
  append(box, 'theirs\n')
  assert.match((await codex.shell('true')).told, /"a\.txt"\n {4}@@.*\n {5}mine\n {4}\+theirs/)
})

test('but the log that it has begun is its own, as it grows', async t => {
  const { box, codex } = await codexThatRead(t)
  await codex.announce('Bash', { command: 'npm test > test.log 2>&1' })
  box.write('test.log', 'starting\n')
  await codex.request()
  append(box, 'passed\n', 'test.log')
  assert.deepEqual(await codex.stop(), {})
  await codex.prompt()
  const { refusal, told } = await codex.shell('rm test.log', () => box.remove('test.log'))
  assert.deepEqual([refusal, told], ['', ''])
})

test('so is that of a command which Claude Code moves to the background', async t => {
  const { box, claude } = await claudeThatRead(t)
  await claude.shell('npm test > test.log', () => box.write('test.log'), { backgroundTaskId: 'b1' })
  await claude.next()
  append(box, 'passed\n', 'test.log')
  assert.equal(await claude.next(), '')
})

for (const [how, print, isHeld] of [
  ['prints as JSON', output => JSON.stringify({ exit_code: 0, output }), false],
  ['prints as text', output => output, false],
  ['drops', () => 'done', true],
]) {
  test(`a long change is ${isHeld ? 'unseen' : 'seen'} after a cat that a script ${how}`, async t => {
    const { box, codex } = await codexThatRead(t)
    append(box, Array.from({ length: 60 }, (_, index) => `"theirs" ${index}\n`).join(''))
    await codex.cat('a.txt')
    const output = [{ type: 'input_text', text: print(box.read('a.txt')) }]
    codex.log({ type: 'response_item', payload: { type: 'custom_tool_call_output', output } })
    await codex.request()
    assert.equal((await codex.shell(OVERWRITE)).refusal !== '', isHeld)
  })
}

test('tool fields of any shape harm nothing', async t => {
  const { box, claude } = await claudeThatRead(t)
  const codex = await startCodex(box)
  const path = claude.file_path('a.txt')
  for (const agent of [claude, codex]) {
    for (const tool of ['Read', 'Edit', 'Bash', 'apply_patch', 7]) {
      for (const odd of [null, 'text', { file_path: 3, command: [] }, { file_path: path }]) {
        await (await agent.announce(tool, odd)).end(odd)
      }
    }
  }
  await claude.next([null, 3])
  append(box, 'theirs\n')
  assert.match((await claude.stop()).reason, /\+theirs/)
  const [log] = fs.globSync(`${box.stateDir}/**/engine.log`)
  assert.doesNotMatch(fs.readFileSync(log, 'utf8'), /traceback/)
})
