// Notices, the turn-end check and the guard in the real Claude Code and Codex.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { CLIENTS, call, createClients } from '../../rig/clients/index.js'
import { succeeded } from '../../rig/index.js'
import { timesIn } from '../support/index.js'

const OVERWRITE = 'echo mine > a.txt'

async function start(t, names, files) {
  const clients = await createClients(t, { files: { 'a.txt': 'one\n', ...files } })
  for (const name of names) await clients[name].addWatchkeep()
  const append = (file, line) => fs.appendFileSync(clients.sandbox.path(file), line)
  return { ...clients, append }
}

/** A reply that comes after `work`, which so happens while the model is answering. */
const after = (work, reply) => async () => {
  await work()
  return reply
}

test('Claude Code is told what Codex did, and no line of its own notice is repeated', async t => {
  const { sandbox, claude, codex } = await start(t, CLIENTS, { 'b.txt': 'red\n' })
  codex.model.script(
    codex.step.edit('a.txt', 'one', 'uno'),
    codex.step.edit('b.txt', 'green', 'verde'),
    'Done',
  )
  claude.model.script(
    claude.step.read('a.txt'),
    claude.step.edit('b.txt', 'red', 'green'),
    after(() => codex.prompt('Translate.').then(succeeded), claude.step.shell('true')),
    claude.step.shell('echo mine > b.txt'),
    'Done',
  )
  succeeded(await claude.prompt('Look around.'))

  const [told, , last] = [...claude.model.of('agent').slice(3), claude.model.of('agent').at(-1)]
  assert.match(told.text, /"a\.txt"\n.* in Codex\)\n.*\n {4}-one\n {4}\+uno/)
  assert.match(told.text, /"b\.txt"\n.* in Codex; its new lines are shown separately/)
  assert.deepEqual([timesIn(last.text, 'verde'), timesIn(last.text, '+uno')], [1, 1])
  assert.equal(sandbox.read('b.txt'), 'mine\n', 'what the host showed counts as seen')
  const { changes } = await sandbox.json(['changes', 'b.txt'])
  assert.deepEqual(
    changes.map(change => change.host),
    ['claude', 'codex', 'claude'],
  )
})

for (const name of CLIENTS) {
  test(`${name}: an overwrite is held once, and a last-minute change earns a step`, async t => {
    const { sandbox, append, [name]: client } = await start(t, [name])
    const { model, step } = client
    let whenHeld
    model.script(
      step.read('a.txt'),
      after(() => append('a.txt', 'theirs\n'), step.shell(OVERWRITE)),
      after(() => (whenHeld = sandbox.read('a.txt')), step.shell(OVERWRITE)),
      after(() => append('a.txt', 'late\n'), 'First answer'),
      'Second answer',
    )
    assert.equal(succeeded(await client.prompt('Replace it.')).text, 'Second answer')
    const requests = model.of('agent')
    assert.match(requests[2].text, /Not run.*\n.*\n.*\n {5}one\n {4}\+theirs/)
    assert.deepEqual([whenHeld, sandbox.read('a.txt')], ['one\ntheirs\n', 'mine\nlate\n'])
    assert.match(requests[4].text, /\+late/)
    assert.equal(requests.length, 5)
  })
}

test('codex: a script cannot retry blindly, and Chinese notices arrive uncut', async t => {
  const names = ['甲', '乙', '丙', '丁'].map(name => `${name}.txt`)
  const files = Object.fromEntries(names.map(name => [name, '一\n']))
  const { sandbox, append, codex } = await start(t, ['codex'], files)
  const lines = `${'汉字'.repeat(50)}\n`.repeat(10)
  const retry = `try { await tools.exec_command({ cmd: '${OVERWRITE}' }) } catch {}\n`
  codex.model.script(
    codex.step.shell(`cat a.txt ${names.join(' ')}`),
    after(() => append('a.txt', 'theirs\n'), call('exec', retry.repeat(2))),
    after(() => names.forEach(name => append(name, lines)), codex.step.shell('true')),
    after(() => append('a.txt', 'long\n'.repeat(50)), codex.step.read('a.txt')),
    codex.step.shell(OVERWRITE),
    'Done',
  )
  succeeded(await codex.prompt('Replace it.'))
  const requests = codex.model.of('agent')
  assert.equal(timesIn(requests[2].text, '+theirs'), 1)
  assert.equal(timesIn(requests[4].text, `+${'汉字'.repeat(50)}\n`), 40)
  assert.doesNotMatch(requests[4].text, /tokens truncated/)
  assert.equal(sandbox.read('a.txt'), 'mine\n', 'a file that the script printed counts as seen')
})
