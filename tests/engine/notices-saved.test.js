// What is saved of a session at each turn's end.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { startEngine } from '../support/index.js'
import { agentOf, startAgent } from '../support/notices.js'

test('a turn that reads one more file writes little, and a resume knows of every turn', async t => {
  const names = Array.from({ length: 200 }, (_, index) => `src/${index}.js`)
  const files = Object.fromEntries(names.map(name => [name, `${'x'.repeat(2000)}\n`]))
  const { box, engine, a } = await startAgent(t, { files: { ...files, 'late.txt': 'one\n' } })
  async function turnThatReads(...read) {
    await a.call('turn', { running: true })
    await a.read(...read)
    await a.step()
    assert.deepEqual(await a.call('turn', { running: false }), { saved: true })
    const [saved] = fs.globSync('**/read-files/*', { cwd: box.stateDir })
    return fs.statSync(`${box.stateDir}/${saved}`, { bigint: true })
  }
  await turnThatReads(...names)
  const before = await turnThatReads() // A file that was read just after a write is checked again.
  const after = await turnThatReads('late.txt')
  assert.equal(after.ino, before.ino, 'the file was replaced')
  assert.ok(after.size > before.size && after.size - before.size < 1000, `${after.size} bytes`)

  await engine.kill()
  box.write({ 'late.txt': 'two\n', 'src/0.js': 'short\n' })
  const successor = await startEngine(box)
  await successor.call('session/open', { session: 'a', cwd: box.project, resume: true })
  const { listed, notice } = await agentOf(box, successor, 'a').step()
  assert.deepEqual(listed, ['- modified: "late.txt"', '- modified: "src/0.js"'])
  assert.match(notice, /-one\n {4}\+two/)
})
