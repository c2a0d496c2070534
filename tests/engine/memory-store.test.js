import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { createSandbox } from '../support/index.js'
import { assertMode } from '../support/modes.js'
import {
  documentOf,
  editByHand,
  ERRORS,
  factsOf,
  JOURNAL,
  MEM,
  MEMORY,
  memory,
  namesIn,
  numbered,
  record,
  recordsOf,
  setAge,
} from '../support/memory.js'

const BACKUP = /^MEMORY\.md\.memory-backup-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}Z-[0-9a-f]{8}$/
const stamped = (prefix, n, suffix = '') =>
  `${MEM}/${prefix}2026-03-02T09-15-00-000Z-${String(n).padStart(8, '0')}${suffix}`
const read = (t, files) => createSandbox(t, { files }).json(['memory'])

test('an empty project has no memory, and looking writes nothing', async t => {
  const sandbox = createSandbox(t)
  assert.partialDeepStrictEqual(await sandbox.json(['memory']), { state: 'none', text: '' })
  for (const words of [[], ['log'], ['review']]) await memory(sandbox, ...words)
  assert.deepEqual(fs.readdirSync(sandbox.project), [])
})

test('the journal is folded in order, then normalised', async t => {
  const journal = [
    record('- gone'),
    record('```markdown\n# PROJECT memory\n\n- one\n```'),
    '\n',
    record('  \n'),
  ]
  assert.equal((await read(t, { [JOURNAL]: journal.join('') })).text, documentOf(['one']))
  const appended = record('- one') + record(' - two ', 'append')
  assert.equal(
    (await read(t, { [JOURNAL]: appended })).text,
    '# Project Memory\n\n- one\n\n- two\n',
  )
})

test('a file as any editor saves it reads as the clean one', async t => {
  const clean = documentOf(['one', '罗勒'])
  const saved = text => `\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`
  assert.equal((await read(t, { [MEMORY]: saved(clean) })).text, clean)
  assert.partialDeepStrictEqual(await read(t, { [JOURNAL]: saved(record(clean)) }), {
    state: 'healthy',
    text: clean,
  })
})

test('underlined and closed headings name sections too', async t => {
  const written = (rule, command) =>
    `# Project Memory\n\nRules\n-----\n\n- one\n${rule}\n## Commands ##\n\n- two\n${command}`
  const sandbox = createSandbox(t, { files: { [MEMORY]: written('', '') } })
  await memory(sandbox, 'add', '--section', 'Rules', 'rule')
  await memory(sandbox, 'add', '--section', 'Commands', 'command')
  assert.equal(sandbox.read(MEMORY), written('- rule\n', '- command\n'))
  assert.deepEqual(await factsOf(sandbox), ['one', 'rule', 'two', 'command'])
})

test('the first write records what was there, and backs it up byte for byte', async t => {
  const saved = '\uFEFFNotes by hand.\r\n'
  const sandbox = createSandbox(t, { files: { [MEMORY]: saved } })
  fs.chmodSync(sandbox.path(MEMORY), 0o664)
  await memory(sandbox, 'add', 'Use', '`make`.', '--section', 'Commands')

  const now = '# Project Memory\n\nNotes by hand.\n\n## Commands\n\n- Use `make`.\n'
  assert.equal(sandbox.read(MEMORY), now)
  assert.deepEqual(
    recordsOf(sandbox).map(({ op, text }) => [op, text]),
    [
      ['replace', '# Project Memory\n\nNotes by hand.\n'],
      ['replace', now],
    ],
  )
  const [backup] = namesIn(sandbox, BACKUP).map(name => `${MEM}/${name}`)
  assert.equal(sandbox.read(backup), saved)
  assertMode(sandbox.path(MEMORY), 0o664)
  for (const file of [JOURNAL, backup]) assertMode(sandbox.path(file), 0o600)
})

test('damaged lines are skipped and counted, and a torn one is ended', async t => {
  const journal = `${record('- one')}junk\n{"op":"drop","text":"x"}\n{"op":"append"}\n{"ts":"20`
  const sandbox = createSandbox(t, { files: { [JOURNAL]: journal } })
  assert.match(await memory(sandbox), /4 damaged lines/)
  await memory(sandbox, 'add', 'two')
  assert.ok(sandbox.read(JOURNAL).startsWith(`${journal}\n{"ts"`))
  assert.deepEqual(await factsOf(sandbox), ['one', 'two'])
  assert.match(sandbox.read(ERRORS), /\[memory\] skipped 4 damaged lines/)
})

test('a journal that cannot be used fails closed, and says how to recover', async t => {
  for (const broken of [
    { [JOURNAL]: 'junk\n' },
    { [JOURNAL]: record(' ') },
    { [`${JOURNAL}/x`]: '' },
  ]) {
    const sandbox = createSandbox(t, { files: { ...broken, [MEMORY]: documentOf(['one']) } })
    const shown = await sandbox.run(['memory', '--json'])
    assert.equal(shown.code, 1)
    assert.partialDeepStrictEqual(JSON.parse(shown.stdout), { state: 'unreadable', text: '' })
    assert.match((await sandbox.run(['memory', 'add', 'two'])).stderr, /unreadable.*move it away/)
    assert.match((await sandbox.run(['doctor'])).stdout, /Memory is unreadable/)
    sandbox.remove(JOURNAL)
    assert.deepEqual(await factsOf(sandbox), ['one'])
  }
})

test('with no journal the first source with text counts, and an unreadable one stops', async t => {
  const pi = { '.pi/MEMORY.md': '- from pi' }
  assert.equal(
    (await read(t, { ...pi, [JOURNAL]: '', [MEMORY]: ' \n' })).entries[0].text,
    'from pi',
  )
  assert.equal((await read(t, { ...pi, [`${MEMORY}/x`]: '' })).state, 'unreadable')
})

test('a hand edit wins, and is recorded before the next change', async t => {
  const sandbox = createSandbox(t)
  await memory(sandbox, 'add', 'one')
  editByHand(sandbox, '\n')
  assert.deepEqual(await factsOf(sandbox), ['one'])
  editByHand(sandbox, documentOf(['edited']))
  await memory(sandbox, 'add', 'two')
  assert.deepEqual(
    recordsOf(sandbox).map(({ text }) => text),
    [['one'], ['edited'], ['edited', 'two']].map(documentOf),
  )
  assert.match(sandbox.read(ERRORS), /edited by hand/)
})

test('a checkout keeps entries that were never committed, and takes what others removed', async t => {
  const sandbox = createSandbox(t, {
    git: true,
    files: { [MEMORY]: documentOf(['old', 'shared']) },
  })
  sandbox.git('switch', '--quiet', '--create', 'theirs')
  sandbox.write(MEMORY, documentOf(['shared', 'theirs']))
  sandbox.commit()
  sandbox.git('switch', '--quiet', 'main')
  await memory(sandbox, 'add', 'mine')

  sandbox.git('stash', '--quiet')
  sandbox.git('merge', '--quiet', 'theirs')
  assert.match(await memory(sandbox), /came from git.*1 entry never committed/)
  await memory(sandbox, 'add', 'later')
  assert.equal(sandbox.read(MEMORY), documentOf(['shared', 'theirs', 'mine', 'later']))
})

test('a file in conflict is not read, recorded or overwritten', async t => {
  const sandbox = createSandbox(t)
  await memory(sandbox, 'add', 'one')
  const conflict = '# Project Memory\n\n<<<<<<< HEAD\n- one\n=======\n- uno\n>>>>>>> theirs\n'
  editByHand(sandbox, conflict)
  assert.match(await memory(sandbox, 'add', 'meanwhile'), /conflict markers/)
  assert.partialDeepStrictEqual(await sandbox.json(['memory']), {
    state: 'conflict',
    text: documentOf(['one', 'meanwhile']),
  })
  assert.equal(sandbox.read(MEMORY), conflict)
  assert.doesNotMatch(sandbox.read(JOURNAL), /uno/)

  editByHand(sandbox, documentOf(['uno']))
  assert.deepEqual(await factsOf(sandbox), ['uno', 'meanwhile'])
})

test('a stored raw reply is decoded, but a memory that quotes one is not', async t => {
  const reply = JSON.stringify({ memory_markdown: documentOf(['one', 'two']), context: null })
  const untitled = JSON.stringify({ memory_markdown: `- ${'long '.repeat(30)}\n- two` })
  const raw = [
    reply,
    `# Project Memory\n\n\`\`\`json\n${reply}\n\`\`\``,
    `Here it is:\n${reply}`,
    `[${reply}]`,
    `json\n${reply}`,
    reply.slice(0, reply.indexOf('two') + 4),
    untitled,
  ]
  for (const content of raw) {
    const { state, entries } = await read(t, { [MEMORY]: content })
    assert.deepEqual([state, entries[1].text], ['raw', 'two'], content)
  }
  const quoted = [
    `- It said:\n${reply}`,
    `${reply}\nand more`,
    `json\n${untitled}`,
    '{"context":1}',
  ]
  for (const content of quoted) {
    assert.equal((await read(t, { [MEMORY]: content })).state, 'healthy', content)
  }
})

test('five backups stay, and recent ones up to twenty', async t => {
  for (const [age, expected] of [
    [7200, 5],
    [60, 20],
  ]) {
    const other = `${MEM}/MEMORY.md.memory-backup-mine`
    const sandbox = createSandbox(t, { files: { [MEMORY]: '- one', [other]: 'x' } })
    setAge(sandbox, other, 90_000)
    for (let n = 0; n < 25; n++) {
      sandbox.write(stamped('MEMORY.md.memory-backup-', n), 'x')
      setAge(sandbox, stamped('MEMORY.md.memory-backup-', n), age + n)
    }
    await memory(sandbox, 'add', 'two')
    assert.equal(namesIn(sandbox, BACKUP).length, expected)
    assert.ok(sandbox.exists(other) && sandbox.exists(stamped('MEMORY.md.memory-backup-', 3)))
  }
})

test('a large journal is rotated, and its history stays', async t => {
  const journal = record(`- ${'x'.repeat(530_000)}`) + record('- one')
  const sandbox = createSandbox(t, { files: { [JOURNAL]: journal } })
  for (let n = 0; n < 6; n++) {
    sandbox.write(stamped('memory-log-', n, '.jsonl'), record('- ancient'))
    setAge(sandbox, stamped('memory-log-', n, '.jsonl'), 7200 + n)
  }
  await memory(sandbox, 'add', 'two')
  assert.equal(recordsOf(sandbox).length, 1)
  assert.equal(namesIn(sandbox, /^memory-log-/).length, 5)
  assert.equal((await sandbox.json(['memory', 'log'])).changes.length, 4)

  sandbox.remove(JOURNAL)
  sandbox.remove(MEMORY)
  assert.deepEqual(await factsOf(sandbox), ['one', 'two'])
})

test('a change keeps its number when old journals are removed', async t => {
  const sandbox = createSandbox(t, { files: { [JOURNAL]: record('- now') } })
  for (let n = 0; n < 6; n++) {
    sandbox.write(stamped('memory-log-', n, '.jsonl'), record(`- ancient ${n}`))
    setAge(sandbox, stamped('memory-log-', n, '.jsonl'), 7200 - n)
  }
  const numbers = async () =>
    (await sandbox.json(['memory', 'log'])).changes.map(change => change.number)
  assert.deepEqual(await numbers(), [7, 6, 5, 4, 3, 2, 1])
  editByHand(sandbox, documentOf(['x'.repeat(300_000)]))
  await memory(sandbox, 'add', 'first rotation')
  await memory(sandbox, 'add', 'second rotation')
  assert.deepEqual(await numbers(), [10, 9, 8, 7, 6, 5, 4])
  assert.equal((await sandbox.run(['memory', 'restore', '3'])).code, 1)
  await memory(sandbox, 'restore', '5')
  assert.deepEqual(await factsOf(sandbox), ['ancient 4'])
})

test('add, forget, log and restore', async t => {
  const sandbox = createSandbox(t)
  const { id } = await sandbox.json(['memory', 'add', 'Water at dawn.\n## Not a heading'])
  assert.match(await memory(sandbox, 'add', 'water at DAWN. ## not a heading'), /already/)
  assert.match(await memory(sandbox), new RegExp(`^${id}  Water at dawn`, 'm'))
  assert.match(await memory(sandbox, 'forget', id.toUpperCase()), /Forgot: Water/)
  assert.equal((await sandbox.json(['memory'])).state, 'none')

  assert.match(await memory(sandbox, 'log'), /^2 {2}20\S+Z {2}forgotten\n {2}- Water at dawn/)
  await memory(sandbox, 'restore', '1')
  assert.deepEqual(await factsOf(sandbox), ['Water at dawn.\n## Not a heading'])
  assert.equal(recordsOf(sandbox).length, 3)

  const before = sandbox.snapshot()
  for (const [words, code, message] of [
    [['forget', 'nothing'], 1, /No entry has the id/],
    [['restore', '9'], 1, /No change has the number 9/],
    [['restore', 'last'], 2, /not the number/],
    [['add', ' '], 2, /give the text/],
    [['accept'], 1, /No reply is held/],
    [['remove'], 2, /unknown command/],
  ]) {
    const outcome = await sandbox.run(['memory', ...words])
    assert.equal(outcome.code, code)
    assert.match(outcome.stderr, message)
  }
  assert.deepEqual(sandbox.snapshot(), before)
})

test('an entry is flagged once a path that it cited is gone', async t => {
  const sandbox = createSandbox(t, { files: { 'src/plan.js': '' } })
  const { id } = await sandbox.json(['memory', 'add', 'See src/plan.js, not `src/never.js`.'])
  sandbox.remove('src/plan.js')
  await memory(sandbox, 'add', 'Another.')
  assert.deepEqual((await sandbox.json(['memory'])).stale, [{ id, path: 'src/plan.js' }])
  assert.match(await memory(sandbox), /cites "src\/plan\.js", which is gone/)
})

test('a link that leads out of the project is neither read nor written', async t => {
  const sandbox = createSandbox(t, { files: { '../outside.md': '- private', [`${MEM}/x`]: '' } })
  fs.symlinkSync(sandbox.path('../outside.md'), sandbox.path(MEMORY))
  assert.doesNotMatch((await sandbox.run(['memory'])).stdout, /private/)
  assert.match((await sandbox.run(['memory', 'add', 'x'])).stderr, /MEMORY\.md is a link/)
  assert.equal(sandbox.read('../outside.md'), '- private')
})

test('eight processes that add fifty entries each end with all four hundred', async t => {
  const sandbox = createSandbox(t)
  const shares = numbered(8, writer => numbered(50, n => `Writer ${writer} says ${n}.`))
  await Promise.all(
    shares.map(async facts => {
      for (const fact of facts) await memory(sandbox, 'add', fact)
    }),
  )
  assert.deepEqual((await factsOf(sandbox)).sort(), shares.flat().sort())
  assert.equal(sandbox.read(MEMORY), (await sandbox.json(['memory'])).text)
  assert.equal(sandbox.exists(ERRORS), false)
})
