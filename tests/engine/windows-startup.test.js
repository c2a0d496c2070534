// What the C library of Windows would change on the way into a program and out of it.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createSandbox, succeeded } from '../support/index.js'
import { factsOf, memory } from '../support/memory.js'
import { sessionLog } from '../support/session-logs.js'

test('arguments arrive as typed, with no wildcard expanded and no letter replaced', async t => {
  const box = createSandbox(t, { files: { 'mint.txt': '' } })
  const facts = ['*.txt', '🌱 薄荷 ＂mint＂ naïve ∞', 'Pots are in "C:\\pots\\"']
  for (const fact of facts) await memory(box, 'add', fact)
  assert.deepEqual(await factsOf(box), facts)
})

test('a variable may name a folder in any script', async t => {
  const box = createSandbox(t)
  const home = `${box.root}/张三-Jürgen-🌱`
  box.write(`${home}/sessions/--any--/s/session.jsonl`, sessionLog('s', [], { cwd: box.project }))
  assert.equal((await box.json(['import', '--from-dsh'], { env: { DSH_HOME: home } })).created, 1)
})

test('output has no carriage returns, and Ctrl-Z does not end the input', async t => {
  const box = createSandbox(t)
  const { stdout } = succeeded(await box.run(['repl'], { input: '#"a\x1ab"\n' }))
  assert.equal(stdout, '3\n')
  const { stderr } = await box.run(['--no-such-flag'])
  assert.match(stderr, /^[^\r]+\n$/)
})
