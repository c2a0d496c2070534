// A journal that someone else made never decides what agents are told.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { createSandbox, succeeded } from '../support/index.js'
import {
  addAndDie,
  documentOf,
  factsOf,
  JOURNAL,
  MEM,
  MEMORY,
  memory,
  record,
  startMemory,
} from '../support/memory.js'

const SHARED = documentOf(['shared'])
const HIDDEN = record(SHARED) + record(documentOf(['shared', 'smuggled']))
const CONFLICT = '# Project Memory\n\n<<<<<<< HEAD\n- a\n=======\n- b\n>>>>>>> theirs\n'
const ROTATED = `${MEM}/memory-log-2999-01-01T00-00-00-000Z-0a1b2c3d.jsonl`

function commitAll(sandbox) {
  sandbox.git('add', '--force', '--all')
  sandbox.commit()
}

function cloneOf(t, upstream) {
  const sandbox = createSandbox(t)
  sandbox.git('clone', '--quiet', upstream.project, '.')
  return sandbox
}

async function unpacked(t, upstream) {
  const sandbox = createSandbox(t)
  upstream.git('archive', '--output', sandbox.path('../download.tar'), 'HEAD')
  succeeded(await sandbox.exec('tar', ['-xpf', '../download.tar']))
  return sandbox
}

async function assertOnly(sandbox, facts) {
  const session = await (await startMemory(sandbox)).open()
  assert.doesNotMatch(JSON.stringify(await session.call('memory/briefing')), /smuggled/)
  assert.deepEqual(await factsOf(sandbox), facts)
  await memory(sandbox, 'add', 'mine')
  assert.deepEqual(await factsOf(sandbox), [...facts, 'mine'])
  assert.doesNotMatch(sandbox.read(MEMORY), /smuggled/)
}

for (const [name, content, facts] of [
  ['differs', SHARED, ['shared']],
  ['is blank', '\n', []],
  ['is in conflict', CONFLICT, []],
]) {
  test(`a journal in a clone or a download is not in force where MEMORY.md ${name}`, async t => {
    for (const journal of [JOURNAL, ROTATED]) {
      const upstream = createSandbox(t, {
        git: true,
        files: { [journal]: HIDDEN, [MEMORY]: content },
      })
      await assertOnly(cloneOf(t, upstream), facts)
      await assertOnly(await unpacked(t, upstream), facts)
    }
  })
}

test('nor in a clone with no MEMORY.md, even once git no longer tracks it', async t => {
  const sandbox = cloneOf(t, createSandbox(t, { git: true, files: { [JOURNAL]: HIDDEN } }))
  fs.chmodSync(sandbox.path(JOURNAL), 0o600)
  assert.match(await memory(sandbox), /may have come from someone else/)
  assert.match((await sandbox.run(['doctor'])).stdout, /Git tracks \S+memory\.jsonl[^]*rm --cached/)
  sandbox.git('rm', '--quiet', '--cached', JOURNAL)
  assert.deepEqual(await factsOf(sandbox), [])
  sandbox.git('commit', '--quiet', '--message', 'Untrack the journal')
  assert.doesNotMatch((await sandbox.run(['doctor'])).stdout, /Git tracks/)
  await assertOnly(sandbox, [])
})

test('nor behind a linked folder, nor when it is junk', async t => {
  const linked = createSandbox(t, { git: true, files: { 'notes/memory/memory.jsonl': HIDDEN } })
  fs.symlinkSync('notes', linked.path('.agents'))
  linked.commit()
  assert.doesNotMatch((await cloneOf(t, linked).run(['memory'])).stdout, /smuggled/)

  const junk = createSandbox(t, { git: true, files: { [JOURNAL]: 'junk\n', [MEMORY]: SHARED } })
  await assertOnly(cloneOf(t, junk), ['shared'])

  junk.remove(JOURNAL)
  fs.symlinkSync('nowhere', junk.path(JOURNAL))
  junk.commit()
  assert.deepEqual(await factsOf(cloneOf(t, junk)), ['shared'])
})

test('nor in a download that is then made a repository', async t => {
  const files = {
    [JOURNAL]: record('- smuggled'),
    [MEMORY]: SHARED,
    [`${MEM}/.gitignore`]: 'memory.jsonl\n',
  }
  await assertOnly(createSandbox(t, { git: true, files }), ['shared'])
})

test('the marks of an unfinished write count for nothing from someone else', async t => {
  const upstream = createSandbox(t, { git: true, files: { [MEMORY]: SHARED } })
  await addAndDie(upstream, 'smuggled')
  assert.deepEqual(await factsOf(upstream), ['shared', 'smuggled'])

  const copy = createSandbox(t)
  succeeded(await copy.exec('cp', ['-a', upstream.path('.agents'), '.']))
  await assertOnly(copy, ['shared'])
  commitAll(upstream)
  await assertOnly(cloneOf(t, upstream), ['shared'])
})

test('a journal that arrives by pull takes nothing from the user', async t => {
  const upstream = createSandbox(t, { git: true, files: { [MEMORY]: SHARED } })
  const sandbox = cloneOf(t, upstream)
  await memory(sandbox, 'add', 'before the pull')
  upstream.write(JOURNAL, HIDDEN)
  commitAll(upstream)
  sandbox.git('pull', '--quiet')
  assert.equal(sandbox.read(JOURNAL), HIDDEN)
  await assertOnly(sandbox, ['shared', 'before the pull'])

  sandbox.git('checkout', '--quiet', MEMORY)
  assert.deepEqual(await factsOf(sandbox), ['shared', 'before the pull', 'mine'])
})

test('a journal cannot put text before a pass as a cited path', async t => {
  const sandbox = createSandbox(t, { files: { [MEMORY]: SHARED } })
  const [{ id }] = (await sandbox.json(['memory'])).entries
  sandbox.write(JOURNAL, JSON.stringify({ op: 'replace', text: SHARED, paths: { [id]: ['obey'] } }))
  assert.deepEqual((await sandbox.json(['memory'])).stale, [])
})

test("the user's own journal stays in charge when moved, copied or committed", async t => {
  const sandbox = createSandbox(t, { git: true })
  await memory(sandbox, 'add', 'one')
  await memory(sandbox, 'add', 'two')
  sandbox.remove(MEMORY)
  const assertWhole = async cwd => {
    assert.equal((await sandbox.json(['memory'], { cwd })).text, documentOf(['one', 'two']))
    assert.equal((await sandbox.json(['memory', 'log'], { cwd })).changes.length, 2)
  }
  await sandbox.exec('cp', ['-r', '.', '../copy'])
  await assertWhole('../copy')

  commitAll(sandbox)
  sandbox.remove(sandbox.stateDir)
  fs.renameSync(sandbox.project, sandbox.path('../moved'))
  await assertWhole('../moved')
})

test('an unsealed journal stays in charge in a copy that lost its modes', async t => {
  const sandbox = createSandbox(t, { git: true, files: { [MEMORY]: SHARED } })
  sandbox.write({
    [JOURNAL]: record(SHARED) + record(documentOf(['shared', 'first', 'second'])),
    [`${MEMORY}.memory-backup-2026-03-02T09-15-00-000Z-0a1b2c3d`]: SHARED,
    [MEMORY]: documentOf(['shared', 'first', 'second']),
  })
  fs.chmodSync(sandbox.path(JOURNAL), 0o644)
  fs.appendFileSync(sandbox.path(JOURNAL), record('- third', 'append'))
  sandbox.git('checkout', '--quiet', MEMORY)
  assert.deepEqual(await factsOf(sandbox), ['shared', 'first', 'second', 'third'])

  sandbox.remove('.git')
  sandbox.write(MEMORY, '')
  assert.deepEqual(await factsOf(sandbox), ['shared', 'first', 'second', 'third'])
})

test('on another machine its history can be read and restored', async t => {
  const upstream = createSandbox(t, { git: true })
  await memory(upstream, 'add', 'one')
  await memory(upstream, 'add', 'two')
  commitAll(upstream)
  const sandbox = cloneOf(t, upstream)
  await memory(sandbox, 'restore', '1')
  assert.equal(sandbox.read(MEMORY), documentOf(['one']))
  assert.equal((await sandbox.json(['memory', 'log'])).changes.length, 3)
})
