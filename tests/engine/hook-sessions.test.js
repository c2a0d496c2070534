// Which project a hook's session belongs to, and when Watchkeep stays out of it.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { describe, test } from 'node:test'
import { toEngine } from '../../rig/target.js'
import { contextOf, hookSession } from '../support/hooks.js'
import { createSandbox, startEngine, until } from '../support/index.js'

const RULE = 'Never edit a merged migration.'
const FILES = { 'a.txt': 'one\n', 'src/b.txt': 'two\n' }

async function project(t) {
  const sandbox = createSandbox(t, { git: true, files: FILES })
  await sandbox.json(['memory', 'add', RULE])
  return sandbox
}

const openSessions = async (sandbox, ...args) =>
  (await sandbox.json(['status', ...args])).server.serving.reduce((sum, e) => sum + e.sessions, 0)

/** A Claude Code session whose transcript holds one exchange. */
function talkative(sandbox, cwd) {
  const session = hookSession(sandbox, 'claude', { cwd })
  const common = { sessionId: session.id, cwd, timestamp: '2026-12-01T10:00:00.000Z' }
  const rows = [
    { type: 'user', uuid: 'u', parentUuid: null, message: { role: 'user', content: 'Use tabs.' } },
    { type: 'assistant', uuid: 'a', parentUuid: 'u', message: { content: 'Noted.' } },
  ]
  const lines = rows.map(row => `${JSON.stringify({ ...row, ...common })}\n`)
  sandbox.write(session.transcript, lines.join(''))
  return session
}

async function playThrough(sandbox, session) {
  const outputs = [await session.start(), await session.prompt(), await session.stop()]
  await session.end()
  await sandbox.run(['stop'])
  return outputs
}

describe('the off switch', () => {
  test('leaves a project alone until it is switched on again', async t => {
    const sandbox = await project(t)
    assert.equal((await sandbox.json(['off'])).off, true)
    assert.equal((await sandbox.json(['off'])).off, true)
    const before = sandbox.snapshot()
    assert.deepEqual(await playThrough(sandbox, talkative(sandbox, sandbox.project)), [{}, {}, {}])
    assert.deepEqual(sandbox.snapshot(), before)
    assert.match((await sandbox.run(['status'])).stdout, /switched off.*`watchkeep on`/)

    assert.equal((await sandbox.json(['on'])).off, false)
    const session = talkative(sandbox, sandbox.project)
    const [started] = await playThrough(sandbox, session)
    assert.ok(contextOf(started).includes(RULE))
    assert.ok(sandbox.exists(`.agents/memory/session-logs/${session.id}/session.jsonl`))
  })

  test('stops a session that is under way, and no other project', async t => {
    const sandbox = await project(t)
    sandbox.write(`${sandbox.root}/other/c.txt`, 'three\n')
    const here = talkative(sandbox, sandbox.project)
    const there = hookSession(sandbox, 'codex', { cwd: '../other' })
    await Promise.all([here.start(), there.start()])
    await sandbox.json(['off'], { cwd: 'src' })
    sandbox.write({ 'a.txt': 'changed\n', '../other/c.txt': 'changed\n' })
    assert.deepEqual(await here.prompt(), {})
    assert.match(contextOf(await there.prompt()), /c\.txt/)
    assert.equal(await openSessions(sandbox), 0)
    assert.equal(sandbox.exists('.agents/memory/session-logs'), false)
  })

  test('covers the worktrees that a host makes later', async t => {
    const sandbox = await project(t)
    await sandbox.json(['off'])
    sandbox.git('worktree', 'add', '--quiet', '../tree')
    assert.equal((await sandbox.json(['status'], { cwd: '../tree' })).project.off, true)
    await sandbox.json(['on'], { cwd: '../tree' })
    assert.equal((await sandbox.json(['status'])).project.off, false)
  })

  test('holds for a host on the protocol too', async t => {
    const sandbox = await project(t)
    await sandbox.json(['off'])
    const engine = await startEngine(sandbox)
    await engine.call('session/open', { session: 's', cwd: sandbox.project })
    const ask = () => engine.call('session/event', { session: 's', event: 'before_request' })
    assert.deepEqual(await ask(), {})
    await sandbox.json(['on'])
    assert.ok((await ask()).memory.text.includes(RULE))
  })
})

describe('a session in the home folder', () => {
  for (const [name, isRepository, folder] of [
    ['itself', false, ''],
    ['below one that keeps dotfiles in git', true, '/Downloads'],
  ]) {
    test(`stores nothing there: ${name}`, async t => {
      const sandbox = createSandbox(t)
      fs.mkdirSync(`${sandbox.home}/Downloads`)
      if (isRepository) sandbox.git('init', '--quiet', sandbox.home)
      await playThrough(sandbox, talkative(sandbox, sandbox.home + folder))
      assert.equal(sandbox.exists(`${sandbox.home}/.agents`), false)
    })
  }

  test('is told of a file that it has read, and of no other', async t => {
    const sandbox = createSandbox(t)
    sandbox.write({ '../home/notes.txt': 'one\n', '../home/other.txt': 'one\n' })
    const session = hookSession(sandbox, 'claude', { cwd: sandbox.home })
    await session.start()
    await session.prompt()
    const filePath = toEngine(`${sandbox.home}/notes.txt`)
    const read = { tool_name: 'Read', tool_use_id: 'r', tool_input: { file_path: filePath } }
    const file = { filePath, content: 'one\n', numLines: 2, startLine: 1, totalLines: 2 }
    await session.send('PreToolUse', read)
    await session.send('PostToolUse', { ...read, tool_response: { type: 'text', file } })
    await session.stop()
    sandbox.write({ '../home/notes.txt': 'one\ntwo\n', '../home/other.txt': 'one\ntwo\n' })
    const told = contextOf(await session.prompt())
    assert.match(told, /notes\.txt/)
    assert.doesNotMatch(told, /other\.txt/)
  })
})

describe('where a session works', () => {
  test('a new engine finds it, whichever folder the next hook names', async t => {
    const sandbox = await project(t)
    const session = hookSession(sandbox, 'codex')
    await session.start()
    await sandbox.run(['stop'])
    const command = { tool_name: 'Bash', tool_use_id: 'c', tool_input: { command: 'ls' } }
    await session.send('PreToolUse', { ...command, cwd: toEngine(sandbox.root) })
    assert.equal(await openSessions(sandbox), 1)
  })

  test('a cd moves nothing, and entering a worktree does', async t => {
    const sandbox = await project(t)
    sandbox.git('worktree', 'add', '--quiet', '../tree')
    const session = hookSession(sandbox, 'claude')
    const stepIn = async folder =>
      contextOf(await session.send('PostToolBatch', { cwd: toEngine(sandbox.path(folder)) }))
    await session.start()
    await stepIn('src')
    sandbox.write('a.txt', 'changed\n')
    assert.match(await stepIn('src'), /a\.txt/)

    await stepIn('../tree')
    sandbox.write({ 'left.txt': 'behind\n', '../tree/entered.txt': 'new\n' })
    const told = await stepIn('../tree')
    assert.match(told, /entered\.txt/)
    assert.doesNotMatch(told, /left\.txt/)
  })

  test('one that is resumed in another project belongs to that', async t => {
    const sandbox = await project(t)
    sandbox.write('../other/c.txt', 'three\n')
    const { id, start } = hookSession(sandbox, 'codex')
    await start()
    await hookSession(sandbox, 'codex', { id, cwd: '../other' }).start('resume')
    assert.equal(await openSessions(sandbox), 0)
    assert.equal(await openSessions(sandbox, '--project', sandbox.path('../other')), 1)
  })

  test('one whose host was killed is put away while others keep the engine busy', async t => {
    const sandbox = await project(t)
    const killed = talkative(sandbox, sandbox.project)
    await killed.start()
    await killed.prompt()
    // This engine has already read how long it stays, so only its sessions go by the new value.
    sandbox.write(`${sandbox.configDir}/policies/settings.lua`, 'return { backgroundIdleMs = 100 }')
    sandbox.write('../other/c.txt', 'three\n')
    await until(async () => {
      await hookSession(sandbox, 'codex', { cwd: '../other' }).start()
      return (await openSessions(sandbox)) === 0
    }, 'the silent session to be closed')
    assert.ok(sandbox.exists(`.agents/memory/session-logs/${killed.id}/session.jsonl`))
  })

  test("a hook leaves another host's settings on record", async t => {
    const sandbox = await project(t)
    const engine = await startEngine(sandbox, { settings: { maxNoticePaths: 7 } })
    await engine.call('session/open', { session: 's', cwd: sandbox.project })
    await engine.close()
    await playThrough(sandbox, hookSession(sandbox, 'claude'))
    assert.match((await sandbox.run(['status'])).stdout, /maxNoticePaths\D+7/)
  })
})

describe('a broken script', () => {
  for (const [name, source] of [
    ['does not compile', 'return function('],
    ['throws', 'return function() error("no such team") end'],
    ['never ends', 'return function() while true do end end'],
  ]) {
    test(`that ${name} is passed over, and the person is told once`, async t => {
      const sandbox = await project(t)
      sandbox.write(`${sandbox.configDir}/policies/notice.lua`, source)
      const session = hookSession(sandbox, 'claude')
      await session.start()
      const warnings = []
      for (const file of ['first.txt', 'second.txt', 'third.txt', 'fourth.txt']) {
        sandbox.write(file, 'new\n')
        const output = await session.prompt()
        assert.ok(contextOf(output).includes(file))
        if (output.systemMessage) warnings.push(output.systemMessage)
      }
      assert.equal(warnings.length, 1)
      assert.match(warnings[0], /notice\.lua.*watchkeep doctor/)
    })
  }
})
