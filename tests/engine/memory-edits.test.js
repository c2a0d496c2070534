// An edit of MEMORY.md is told from a write that never finished by content, whatever the times say.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { createSandbox, onWindows, until } from '../support/index.js'
import {
  addAndDie,
  documentOf,
  ERRORS,
  factsOf,
  JOURNAL,
  MEM,
  MEMORY,
  memory,
  record,
  setAge,
  startMemory,
} from '../support/memory.js'

const AGES = [86_400, 0, -86_400]

async function remembering(t, ...facts) {
  const sandbox = createSandbox(t)
  for (const fact of facts) await memory(sandbox, 'add', fact)
  return sandbox
}

async function assertAtAnyTime(sandbox, facts) {
  for (const age of AGES) {
    const time = 1_800_000_000
    fs.utimesSync(sandbox.path(JOURNAL), time, time)
    fs.utimesSync(sandbox.path(MEMORY), time - age, time - age)
    assert.deepEqual(await factsOf(sandbox), facts)
  }
  await memory(sandbox, 'add', 'next')
  assert.equal(sandbox.read(MEMORY), documentOf([...facts, 'next']))
}

/** A journal as Watchkeep 1.0.0 wrote it, or with no `by` as dsh-project-context did. */
function earlierRelease(t, by, files) {
  const line = facts =>
    `${JSON.stringify({ ts: '2026-03-02T09:15:00.000Z', op: 'replace', text: documentOf(facts), by })}\n`
  const journal = line(['one']) + line(['one', 'two'])
  const sandbox = createSandbox(t, {
    files: { [JOURNAL]: journal, [MEMORY]: documentOf(['one']), ...files },
  })
  fs.chmodSync(sandbox.path(JOURNAL), 0o600)
  // Without modes, only a backup shows that the journal was written here.
  if (onWindows) sandbox.write(`${MEMORY}.memory-backup-2026-03-02T09-15-00-000Z-0a1b2c3d`, '')
  return sandbox
}

for (const [name, facts] of Object.entries({
  'an added entry': ['one', 'two', 'by hand'],
  'a return to the text before the last write': ['one'],
  'a file with only its title': [],
})) {
  test(`${name} is an edit`, async t => {
    const sandbox = await remembering(t, 'one', 'two')
    sandbox.write(MEMORY, documentOf(facts))
    await assertAtAnyTime(sandbox, facts)
  })
}

test('writes that were killed before MEMORY.md had them are not an edit', async t => {
  const sandbox = await remembering(t, 'one')
  await addAndDie(sandbox, 'two')
  await addAndDie(sandbox, 'three')
  assert.equal(sandbox.read(MEMORY), documentOf(['one']))
  assert.equal((await sandbox.json(['memory'])).origin, 'journal')

  await sandbox.exec('cp', ['-r', '.', '../copy'])
  assert.equal((await sandbox.json(['memory'], { cwd: '../copy' })).entries.length, 3)
  await assertAtAnyTime(sandbox, ['one', 'two', 'three'])
})

test('an edit after a killed write is merged with it', async t => {
  const sandbox = await remembering(t, 'one', 'two')
  await addAndDie(sandbox, 'unseen')
  sandbox.write(MEMORY, documentOf(['two', 'by hand']))
  await addAndDie(sandbox, 'also unseen')
  await assertAtAnyTime(sandbox, ['two', 'by hand', 'unseen', 'also unseen'])
})

test('a write that an earlier release did not finish is kept', async t => {
  const logged =
    '2026-03-02T09:15:00.020Z [memory] the change is in the journal, but MEMORY.md is behind it: full\n'
  const killed = earlierRelease(t, 'add', { [`${MEMORY}.lock`]: `1-${crypto.randomUUID()}\n` })
  setAge(killed, `${MEMORY}.lock`, 60)
  for (const sandbox of [
    killed,
    earlierRelease(t, 'add', { [ERRORS]: logged }),
    earlierRelease(t, undefined),
  ]) {
    await assertAtAnyTime(sandbox, ['one', 'two'])
  }
})

test('taking back what 1.0.0 wrote last is an edit', async t => {
  await assertAtAnyTime(earlierRelease(t, 'add'), ['one'])
})

test('rotated journals keep their order when times are mixed up or the clock was set back', async t => {
  const rotated = year => `${MEM}/memory-log-${year}-01-01T00-00-00-000Z-0a1b2c3d.jsonl`
  const sandbox = createSandbox(t, {
    files: {
      [rotated(2998)]: record('- first'),
      [rotated(2999)]: record('- second'),
      [JOURNAL]: record(`- ${'x'.repeat(530_000)}`) + record('- third'),
    },
  })
  setAge(sandbox, rotated(2999), 600)
  await memory(sandbox, 'add', 'fourth')
  const { changes } = await sandbox.json(['memory', 'log'])
  assert.deepEqual(
    changes.map(change => change.added[0].text.slice(0, 6)),
    ['fourth', 'third', 'xxxxxx', 'second', 'first'],
  )
})

test('a later file from .pi does not pass for an edit', async t => {
  const sandbox = await remembering(t, 'one')
  sandbox.write('.pi/MEMORY.md', '- from pi\n')
  setAge(sandbox, MEMORY, 600)
  const host = await startMemory(sandbox)
  await host.open()
  await host.engine.close()
  assert.deepEqual(await factsOf(sandbox), ['one'])
  assert.match((await sandbox.run(['doctor'])).stdout, /has its own by now/)
})

test('a running session sees an edit that keeps the size and the time', async t => {
  const sandbox = await remembering(t, 'one')
  const session = await (await startMemory(sandbox)).open()
  const save = async fact => {
    sandbox.write(MEMORY, documentOf([fact]))
    fs.utimesSync(sandbox.path(MEMORY), 1e9, 1e9)
    return (await session.call('memory/version')).version
  }
  const before = await save('one')
  await until(async () => (await save('two')) !== before)
})
