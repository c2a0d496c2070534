import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { COMPAT_MTIME, copyCompat, createSandbox } from '../support/index.js'
import {
  adding,
  CONTEXT,
  documentOf,
  factsOf,
  JOURNAL,
  MEM,
  MEMORY,
  namesIn,
  record,
  recordsOf,
  startMemory,
} from '../support/memory.js'

function copy(t, name) {
  const sandbox = createSandbox(t)
  copyCompat(sandbox, name)
  return sandbox
}

for (const name of ['v0.1.0', 'v0.5.0']) {
  test(`a ${name} project is read as it is, and opening it changes no file`, async t => {
    const sandbox = copy(t, name)
    const before = sandbox.snapshot()
    const host = await startMemory(sandbox)
    const session = await host.open()
    await session.on('open')
    assert.match((await session.call('memory/briefing')).sections.memory, /\{\{plant name\}\}/)
    assert.match((await session.command('memory')).text, /healthy/)
    await host.engine.close()
    assert.equal((await sandbox.json(['memory'])).text, before[MEMORY])
    assert.deepEqual(sandbox.snapshot(), before)
  })
}

test('a v0.1.0 project that was damaged or edited', async t => {
  const original = copy(t, 'v0.1.0').read(MEMORY)
  const edited = documentOf(['edited'])
  const append = line => sandbox => fs.appendFileSync(sandbox.path(JOURNAL), line)
  const edit = offsetMs => sandbox => {
    const time = new Date(COMPAT_MTIME.getTime() + offsetMs)
    sandbox.write(MEMORY, edited)
    fs.utimesSync(sandbox.path(MEMORY), time, time)
  }
  for (const [change, expected] of [
    [append('{"ts":"2026'), { state: 'damaged', damaged: 1, text: original }],
    [append(record('- more', 'append')), { state: 'healthy', text: `${original}\n- more\n` }],
    [edit(1), { text: edited }],
    [edit(0), { text: edited }],
    [edit(-1000), { text: edited }],
    [sandbox => sandbox.write(JOURNAL, 'junk\n'), { state: 'unreadable', text: '' }],
  ]) {
    const sandbox = copy(t, 'v0.1.0')
    change(sandbox)
    assert.partialDeepStrictEqual(await sandbox.json(['memory']), expected)
  }
})

test('a pass in a v0.5.0 project leaves its ids and its other files alone', async t => {
  const sandbox = copy(t, 'v0.5.0')
  const before = sandbox.snapshot()
  const host = await startMemory(sandbox)
  const session = await host.open()
  session.say('Basil likes sun.')
  host.script({
    add: [
      { section: 'Pitfalls', text: 'Basil wilts.' },
      { text: 'Labels are at most 32 columns wide.' },
    ],
    context: { summary: 'Basil.' },
  })
  await session.update()
  const after = sandbox.snapshot()
  assert.equal(after[MEMORY], before[MEMORY].replace('（c5a）\n', '$&- Basil wilts.\n'))
  const changed = Object.keys(before).filter(file => before[file] !== after[file])
  assert.deepEqual(changed, [CONTEXT, MEMORY, JOURNAL])
})

test('a v0.5.0 memory of 39,000 characters is given whole', async t => {
  const sandbox = copy(t, 'v0.5.0')
  const text = `${`${sandbox.read(MEMORY)}- `.padEnd(38_995, 'x')} end\n`
  sandbox.write({ [MEMORY]: text, [JOURNAL]: sandbox.read(JOURNAL) + record(text) })
  const session = await (await startMemory(sandbox)).open()
  assert.match(
    (await session.call('memory/briefing')).sections.memory,
    /x end\n<\/project-memory>$/,
  )
})

test('a raw reply from .pi is flagged, then backed up and rewritten by a pass', async t => {
  const sandbox = copy(t, 'legacy')
  const raw = sandbox.read('.pi/MEMORY.md')
  const facts = await factsOf(sandbox)
  assert.match(facts.join('|'), /^[^|]*books[^|]*\|[^|]*loans[^|]*$/i)
  const host = await startMemory(sandbox)
  const session = await host.open()
  assert.match((await session.command('memory')).text, /stored raw reply/)
  session.say('Hello.')
  host.script(adding(facts[0]))
  await session.update()
  assert.equal(sandbox.read(MEMORY), documentOf(facts))
  assert.equal(recordsOf(sandbox).length, 1)
  assert.equal(sandbox.read(`${MEM}/${namesIn(sandbox, /backup/)[0]}`), raw)
})

test('without .pi/MEMORY.md, the .omp summary is the memory', async t => {
  const sandbox = copy(t, 'legacy')
  sandbox.remove('.pi/MEMORY.md')
  assert.match((await sandbox.json(['memory'])).path, /\.omp\/.*memory_summary\.md$/)
})
