// Files that are not UTF-8 are left alone, and the cause is named.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { ompName } from '../support/compat.js'
import { DOCUMENT, startHandoffs } from '../support/handoff.js'
import { createSandbox } from '../support/index.js'
import {
  adding,
  CONTEXT,
  documentOf,
  factsOf,
  JOURNAL,
  MEMORY,
  memory,
  record,
  startMemory,
} from '../support/memory.js'

const SAVED = {
  GBK: Buffer.from('2d20b2bfcaf00a', 'hex'), // "- 部署"
  'UTF-16': Buffer.from('\uFEFF- Run make\r\n', 'utf16le'),
  'UTF-16 with no mark': Buffer.from('- Run make\n', 'utf16le').swap16(),
  'UTF-8, with a line that PowerShell appended': Buffer.concat([
    Buffer.from(documentOf(['one'])),
    Buffer.from('- Run make\r\n', 'utf16le'),
  ]),
  'Windows-1252': Buffer.from('- The café menu\n', 'latin1'),
}

async function assertNamed(sandbox, file, commands = ['memory', 'status', 'doctor']) {
  for (const command of commands) {
    const { stdout } = await sandbox.run([command])
    assert.ok(stdout.includes(`${file} is not UTF-8`), stdout)
    assert.match(stdout, /Save it as UTF-8/)
  }
}

for (const [encoding, bytes] of Object.entries(SAVED)) {
  test(`a MEMORY.md in ${encoding} stops writes and passes until it is mended`, async t => {
    const sandbox = createSandbox(t)
    await memory(sandbox, 'add', 'one')
    sandbox.write(MEMORY, bytes)
    await assertNamed(sandbox, MEMORY)
    assert.match((await sandbox.run(['memory', 'add', 'two'])).stderr, /not UTF-8/)

    const host = await startMemory(sandbox)
    const session = await host.open()
    assert.equal((await session.call('memory/briefing')).sections.memory, '')
    session.say('Remember this.')
    assert.match((await session.update()).text, /not UTF-8/)
    assert.deepEqual([host.calls(), (await sandbox.json(['memory'])).pending], [[], 1])
    assert.deepEqual(fs.readFileSync(sandbox.path(MEMORY)), bytes)

    sandbox.write(MEMORY, documentOf(['mended']))
    host.script(adding('this'))
    await session.update()
    assert.deepEqual(await factsOf(sandbox), ['mended', 'this'])
  })

  test(`a CONTEXT.md or HANDOFF.md in ${encoding} stays, and ours goes elsewhere`, async t => {
    const { sandbox, open } = await startHandoffs(t, {
      files: { [CONTEXT]: bytes, [DOCUMENT]: bytes },
    })
    assert.match((await (await open()).command('')).text, /Handed off/)
    const host = await startMemory(sandbox)
    const session = await host.open()
    assert.equal((await session.call('memory/briefing')).sections.context, '')
    session.say('Go on.')
    host.script({ context: { summary: 'Sowing.' } })
    await session.update()
    assert.doesNotMatch(host.calls()[0].prompt, /[\0\uFFFD]/)
    assert.match((await session.call('memory/briefing')).sections.context, /Sowing\./)

    await assertNamed(sandbox, CONTEXT)
    await assertNamed(sandbox, DOCUMENT, ['status', 'doctor'])
    for (const file of [CONTEXT, DOCUMENT]) {
      assert.deepEqual(fs.readFileSync(sandbox.path(file)), bytes)
    }
  })
}

test('so is the memory of an earlier tool', async t => {
  const sandbox = createSandbox(t)
  const omp = `${sandbox.home}/.omp/agent/memories/${ompName(sandbox)}`
  for (const file of [`${omp}/learned.md`, '.pi/MEMORY.md']) {
    sandbox.write({ [file]: SAVED.GBK, '.pi/CONTEXT.md': SAVED.GBK })
    const host = await startMemory(sandbox)
    await host.open()
    await host.engine.close()
    await assertNamed(sandbox, file)
    await assertNamed(sandbox, '.pi/CONTEXT.md', ['doctor'])
    assert.deepEqual([sandbox.exists(MEMORY), sandbox.exists(CONTEXT)], [false, false])
  }
})

test('a mark, CRLF or CR alone changes nothing', async t => {
  const clean = '# Project Memory\n\n## Rules\n\n- one\n  and more\n- 罗勒\n'
  for (const end of ['\n', '\r\n', '\r']) {
    const sandbox = createSandbox(t, {
      files: { [MEMORY]: `\uFEFF${clean.replaceAll('\n', end)}` },
    })
    await memory(sandbox, 'add', 'two')
    assert.equal(sandbox.read(MEMORY), `${clean}- two\n`)
  }
})

test('a NUL in a reply cannot make our own files unreadable', async t => {
  const sandbox = createSandbox(t)
  const host = await startMemory(sandbox)
  const session = await host.open()
  session.say('Go on.')
  host.script({ add: [{ section: 'a\0b', text: 'c\0d' }], context: { summary: 'e\0f' } })
  await session.update()
  const { state, context } = await sandbox.json(['memory'])
  assert.deepEqual([state, context.state], ['healthy', 'healthy'])
})

test('a NUL that release 1.0.0 stored from a reply does not shut the memory', async t => {
  const stored = documentOf(['one', 'find -print0 ends each name with \0'])
  const sandbox = createSandbox(t, { files: { [MEMORY]: stored, [JOURNAL]: record(stored) } })
  await memory(sandbox, 'add', 'two')
  assert.deepEqual(await factsOf(sandbox), [
    'one',
    'find -print0 ends each name with \uFFFD',
    'two',
  ])
})
