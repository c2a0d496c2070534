// Sessions of which the engine has not heard everything: hooks are missing, or it was restarted.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { toEngine } from '../../rig/target.js'
import { refusalOf, startClaude, startCodex } from '../support/hook-tools.js'
import { callHook, contextOf, hookSession } from '../support/hooks.js'
import { createSandbox, succeeded } from '../support/index.js'

const OVERWRITE = 'echo mine > a.txt'
const project = (t, git = true) => createSandbox(t, { git, files: { 'a.txt': 'one\n' } })
const append = (box, line) => fs.appendFileSync(box.path('a.txt'), line)
const stopEngine = async box => succeeded(await box.run(['stop']))

for (const host of ['claude', 'codex']) {
  test(`${host} is served with the fewest fields, and no hook for a start or a step`, async t => {
    const box = project(t)
    const send = (hook_event_name, command) =>
      callHook(box, host, {
        session_id: 'bare',
        cwd: toEngine(box.project),
        hook_event_name,
        ...(command && { tool_name: 'Bash', tool_input: { command } }),
      })
    assert.deepEqual(await send('UserPromptSubmit'), {})
    assert.deepEqual(await send('PostToolUse', 'head a.txt'), {})
    append(box, 'first\n')
    assert.match(contextOf(await send('PostToolUse', 'ls')), /\+first/)

    append(box, 'second\n')
    assert.match(refusalOf(await send('PreToolUse', OVERWRITE)), /first\n {4}\+second/)
    assert.match(refusalOf(await send('PreToolUse', 'rm a.txt')), /\+second/)
    assert.deepEqual(await send('PreToolUse', OVERWRITE), {})
  })
}

test("each hook of a first step leaves a change to Claude Code's own notice", async t => {
  const box = project(t)
  const session = hookSession(box, 'claude')
  await session.start()
  box.write(session.transcript, '{}\n')
  const shell = async command => {
    const call = { tool_name: 'Bash', tool_input: { command } }
    return [await session.send('PreToolUse', call), await session.send('PostToolUse', call)]
  }
  await shell('cat a.txt')
  append(box, 'theirs\n')
  const outputs = [...(await shell('ls')), ...(await shell('ls'))]
  assert.equal([...outputs, await session.send('PostToolBatch')].map(contextOf).join(''), '')
  assert.match(contextOf(await session.send('PostToolBatch')), /\+theirs/, 'it was not shown')
})

test('a session that began before its hooks did is told so', async t => {
  const box = project(t)
  const session = hookSession(box, 'claude')
  box.write(session.transcript, '{}\n')
  assert.match(contextOf(await session.prompt()), /tracking has only now begun/)
})

test("a new engine still holds a script's blind retry", async t => {
  const box = project(t)
  const codex = await startCodex(box)
  await codex.cat('a.txt')
  await stopEngine(box)
  append(box, 'theirs\n')
  assert.match((await codex.shell(OVERWRITE)).refusal, /\+theirs/)
  assert.match((await codex.shell(OVERWRITE)).refusal, /\+theirs/)
})

for (const [command, left, told] of [
  [OVERWRITE, 'mine\n', /^$/],
  ['echo mine >> a.txt', 'one\ntheirs\nmine\n', /\+theirs/],
]) {
  test(`an engine that starts during \`${command}\` hides no one else's edit`, async t => {
    const box = project(t)
    const claude = await startClaude(box)
    await claude.read('a.txt')
    await claude.next()
    await claude.shell(command, () => stopEngine(box).then(() => box.write('a.txt', left)))
    assert.match(await claude.next(), told)
  })
}

const REMINDER = /Other files may have changed/
for (const [name, { git, before, meanwhile }, told] of [
  ['is silent if nothing was missed', {}, /^$/],
  ['reminds of a file that came meanwhile', { meanwhile: 'new.txt' }, REMINDER],
  ['reminds of a file that was still to be told', { before: 'new.txt' }, REMINDER],
  ['reminds outside git, where it cannot know', { git: false }, REMINDER],
]) {
  test(`a new engine ${name}`, async t => {
    const box = project(t, git)
    const claude = await startClaude(box)
    await claude.read('a.txt')
    await claude.next()
    if (before) box.write(before)
    await claude.stop()
    await stopEngine(box)
    if (meanwhile) box.write(meanwhile)
    assert.match(contextOf(await claude.prompt()), told)
  })
}
