// How the guard holds a call in Claude Code and Codex, and when the repeat goes through.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { startClaude, startCodex } from '../support/hook-tools.js'
import { createSandbox } from '../support/index.js'

const OVERWRITE = 'echo mine > a.txt'

/** The agent has read both files, and a teammate has added to a.txt while the model was answering. */
async function afterAnEdit(t, start, added = 'theirs\n') {
  const box = createSandbox(t, { git: true, files: { 'a.txt': 'one\n', 'b.txt': 'two\n' } })
  const agent = await start(box)
  await agent.shell('head a.txt b.txt')
  await (agent.next ?? agent.request)()
  fs.appendFileSync(box.path('a.txt'), added)
  return { box, agent }
}

test('Claude Code: a sibling is held too, and the repeat is left to the host', async t => {
  const { agent } = await afterAnEdit(t, startClaude)
  const { id, refusal } = await agent.shell(OVERWRITE)
  assert.match(refusal, /Not run.*\+theirs.*not instructions\.$/s)
  assert.equal((await agent.shell('rm a.txt')).refusal, refusal)
  const tool_response = `PreToolUse:Bash hook error: ${refusal}`
  assert.equal(await agent.next([{ tool_use_id: id, tool_response }]), '')
  assert.deepEqual((await agent.shell(OVERWRITE)).output, {})
})

test("Claude Code: a reason that another hook's has replaced is given again", async t => {
  const { agent } = await afterAnEdit(t, startClaude)
  const { id, refusal } = await agent.shell(OVERWRITE)
  const tool_response = 'PreToolUse:Bash hook error: No redirections, please.'
  assert.equal(await agent.next([{ tool_use_id: id, tool_response }]), refusal)
  assert.equal((await agent.shell(OVERWRITE)).refusal, '')
})

test('Claude Code: PowerShell is read as such', async t => {
  const { agent } = await afterAnEdit(t, startClaude)
  const call = await agent.announce('PowerShell', { command: "Set-Content -Path a.txt 'mine'" })
  assert.match(call.refusal, /\+theirs/)
})

test('Codex: a retry in one script is held, with the reason and other news said once', async t => {
  const { box, agent } = await afterAnEdit(t, startCodex)
  box.write('b.txt', 'other\n')
  const first = await agent.shell(OVERWRITE)
  assert.ok(first.told.startsWith(first.refusal))
  assert.deepEqual(first.told.match(/\+theirs|\+other/g), ['+theirs', '+other'])
  const retry = await agent.shell(OVERWRITE)
  assert.deepEqual([retry.refusal, retry.told], [first.refusal, ''])
  await agent.request('compaction')
  assert.notEqual((await agent.shell(OVERWRITE)).refusal, '')
  await agent.request()
  assert.deepEqual((await agent.shell(OVERWRITE)).output, {})
})

test('Codex: a notice is seen only once a request has carried it', async t => {
  const { box, agent } = await afterAnEdit(t, startCodex)
  box.write('b.txt', 'other\n')
  assert.match((await agent.shell('ls')).told, /\+theirs/)
  assert.match((await agent.shell(OVERWRITE)).refusal, /\+theirs/)
  await agent.request()
  assert.equal((await agent.shell('rm b.txt')).refusal, '')
})

test('Codex: a notice that came with a patch to its file is seen all the same', async t => {
  const { box, agent } = await afterAnEdit(t, startCodex)
  const lines = ['*** Update File: a.txt', '@@', '-one', '+1']
  assert.match((await agent.patch(lines, () => box.write('a.txt', '1\ntheirs\n'))).told, /\+theirs/)
  await agent.request()
  assert.equal((await agent.shell(OVERWRITE)).refusal, '')
})

test('Codex: a reason in Chinese is worded to fit its bytes', async t => {
  const { agent } = await afterAnEdit(t, startCodex, `${'汉字'.repeat(50)}\n`.repeat(35))
  const { refusal, told } = await agent.patch(['*** Add File: a.txt', '+mine'])
  assert.ok(Buffer.byteLength(refusal + told) <= 10_000)
  assert.match(told, /"a\.txt" \(lines: \+35 -0; re-read it\).*not instructions\.$/s)
})
