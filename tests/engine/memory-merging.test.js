// Branches merge their memory with plain git, what was forgotten stays so, and it can be undone.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createSandbox } from '../support/index.js'
import {
  adding,
  documentOf,
  factsOf,
  idOf,
  JOURNAL,
  MEM,
  MEMORY,
  memory,
  passWith,
  startMemory,
} from '../support/memory.js'

const RETIRED = `${MEM}/retired.txt`
const forget = async (sandbox, fact) => memory(sandbox, 'forget', await idOf(sandbox, fact))

/** Commits `ours` on main and `theirs` on a branch, and stays on main. */
async function diverge(sandbox, ours, theirs) {
  sandbox.git('branch', '--force', 'theirs')
  for (const [branch, work] of [
    ['theirs', theirs],
    ['main', ours],
  ]) {
    sandbox.git('switch', '--quiet', branch)
    await work()
    sandbox.commit()
  }
}

/** What someone gets who has only the commits. */
async function factsOfClone(sandbox) {
  const cwd = `../clone-${crypto.randomUUID()}`
  sandbox.git('clone', '--quiet', '.', cwd)
  return (await sandbox.json(['memory'], { cwd })).entries.map(entry => entry.text)
}

for (const command of ['merge', 'rebase', 'cherry-pick']) {
  for (const [start, files] of Object.entries({
    'no memory': { a: '' },
    'a memory from 1.0.0': { [MEMORY]: documentOf(['Old.']) },
  })) {
    test(`git ${command} joins two branches that each add a section to ${start}`, async t => {
      const sandbox = createSandbox(t, { git: true, files })
      const add = fact => async () => {
        sandbox.git('clean', '-fdxq') // as if on another machine
        await memory(sandbox, 'add', fact, '--section', 'Rules')
        await memory(sandbox, 'add', 'Both.', '--section', 'Rules')
      }
      await diverge(sandbox, add('Ours.'), add('Theirs.'))
      sandbox.git(command, 'theirs')
      const expected = ['Both.', ...(files[MEMORY] ? ['Old.'] : []), 'Ours.', 'Theirs.']
      assert.deepEqual((await factsOf(sandbox)).sort(), expected)
      assert.deepEqual((await factsOfClone(sandbox)).sort(), expected)
    })
  }
}

test('a forget outlasts a union merge and an older branch, and so does its lifting', async t => {
  const sandbox = createSandbox(t, { git: true, files: { [MEMORY]: documentOf(['A.', 'Gone.']) } })
  sandbox.git('branch', 'old')
  await diverge(
    sandbox,
    () => forget(sandbox, 'Gone.'),
    () => memory(sandbox, 'add', 'B.'),
  )
  sandbox.git('merge', 'theirs')
  assert.match(sandbox.read(MEMORY), /Gone/)
  assert.doesNotMatch(sandbox.read(RETIRED), /Gone/)
  assert.deepEqual(await factsOfClone(sandbox), ['A.', 'B.'])
  assert.match(await memory(sandbox), /holds 1 retired entry/)
  sandbox.git('switch', '--quiet', 'old')
  assert.deepEqual(await factsOf(sandbox), ['A.'])
  sandbox.git('switch', '--quiet', 'main')

  await diverge(
    sandbox,
    async () => assert.match(await memory(sandbox, 'add', 'Gone.'), /Added/),
    () => forget(sandbox, 'A.'),
  )
  sandbox.git('merge', 'theirs')
  assert.deepEqual(await factsOfClone(sandbox), ['Gone.', 'B.'])
  await forget(sandbox, 'Gone.')
  sandbox.write(MEMORY, documentOf(['A.', 'Gone.', 'B.']))
  sandbox.write(
    RETIRED,
    `\uFEFF${sandbox.read(RETIRED).toUpperCase().replaceAll('\n', '\r\n\r\n')}`,
  )
  sandbox.commit()
  assert.deepEqual(await factsOfClone(sandbox), ['B.'])
})

test('a memory from 1.0.0 merges into a branch without the attributes, in CRLF too', async t => {
  const saved = facts => documentOf(facts).replaceAll('\n', '\r\n')
  const sandbox = createSandbox(t, { git: true, files: { [MEMORY]: saved(['A.', 'B.', 'C.']) } })
  await diverge(
    sandbox,
    () => sandbox.write(MEMORY, saved(['B.', 'C.', 'By hand.'])),
    async () => assert.match(await memory(sandbox, 'add', 'D.'), /\.gitattributes.*`git add /),
  )
  sandbox.git('merge', 'theirs')
  assert.equal(sandbox.read(MEMORY), saved(['B.', 'C.', 'By hand.', 'D.']))

  assert.match(await forget(sandbox, 'B.'), /need retired\.txt, which/)
  assert.deepEqual((await sandbox.json(['status'])).memory.untracked, ['retired.txt'])
  sandbox.write(`${MEM}/.gitattributes`, 'MEMORY.md merge=ours\n')
  sandbox.commit()
  assert.doesNotMatch(await memory(sandbox, 'add', 'E.'), /git add/)
  assert.match(sandbox.git('check-attr', 'merge', '--', MEMORY), /merge: ours/)
})

test("a team's own attributes stay", async t => {
  const own = 'MEMORY.md merge=ours\r\n*.md text'
  const sandbox = createSandbox(t, { git: true, files: { [`${MEM}/.gitattributes`]: own } })
  await memory(sandbox, 'add', 'One.')
  const attributes = sandbox.git('check-attr', 'merge', 'text', '--', MEMORY, RETIRED)
  assert.match(attributes, /md: merge: ours\n.*md: text: set\n.*txt: merge: union/)
})

for (const git of [true, false]) {
  test(`a pass does not bring back what was forgotten or revised, git: ${git}`, async t => {
    const files = { [MEMORY]: documentOf(['Use npm.', 'Port 80.', 'Stays.']) }
    const sandbox = createSandbox(t, { git, files })
    const host = await startMemory(sandbox)
    const session = await host.open()
    const revising = async (from, text) => ({ revise: [{ id: await idOf(sandbox, from), text }] })
    await forget(sandbox, 'Use npm.')
    await passWith(host, session, await revising('Port 80.', 'Port 81.'))
    await passWith(host, session, {
      ...adding('- use NPM', 'Port 80.'),
      ...(await revising('Stays.', 'Use npm.')),
    })
    assert.deepEqual((await factsOf(sandbox)).sort(), ['Port 81.', 'Stays.'])

    await passWith(host, session, await revising('Port 81.', 'Port 80.'))
    await memory(sandbox, 'add', 'Use npm.')
    assert.deepEqual((await factsOf(sandbox)).sort(), ['Port 80.', 'Stays.', 'Use npm.'])
  })
}

test('a pass does not bring back what was forgotten under 1.0.0', async t => {
  const line = (by, facts) =>
    `${JSON.stringify({ by, op: 'replace', text: documentOf(facts), ts: '2026-03-02T09:15:00.000Z' })}\n`
  const journal = line('pass', ['Stays.', 'Use npm.']) + line('forget', ['Stays.'])
  const sandbox = createSandbox(t, {
    files: { [MEMORY]: documentOf(['Stays.']), [JOURNAL]: journal },
  })
  const host = await startMemory(sandbox)
  await passWith(host, await host.open(), adding('use npm', 'New.'))
  assert.deepEqual(await factsOf(sandbox), ['Stays.', 'New.'])
})

test('an entry that is typed back into an untracked file is in force', async t => {
  const sandbox = createSandbox(t, { git: true, files: { a: '' } })
  await memory(sandbox, 'add', 'One.')
  await forget(sandbox, 'One.')
  sandbox.write(MEMORY, documentOf(['One.']))
  assert.deepEqual(await factsOf(sandbox), ['One.'])
})

for (const scope of ['team', 'local', 'personal']) {
  test(`a restore names the ${scope} entries that it drops, and one can be restored`, async t => {
    const sandbox = createSandbox(t, { git: true, files: { a: '' } })
    const add = fact => sandbox.json(['memory', 'add', '--scope', scope, '--section', 'S', fact])
    const a = await add('A.')
    sandbox.write('a', 'changed')
    sandbox.commit()
    await forget(sandbox, 'A.')
    const b = await add('B.')
    assert.match(await memory(sandbox, 'restore', '1'), new RegExp(`dropped 1.*\n${b.id}  B\\.`))
    assert.deepEqual(await factsOf(sandbox), ['A.'])
    assert.match(await memory(sandbox, 'restore', b.id), /Restored: B\./)
    assert.deepEqual((await sandbox.json(['memory'])).entries, [
      { id: a.id, text: 'A.', section: 'S', scope },
      { id: b.id, text: 'B.', section: 'S', scope },
    ])
    assert.match((await sandbox.run(['memory', 'restore', '0badc0de'])).stderr, /No removed entry/)
  })
}

test('a restore leaves what other projects did to the personal memory', async t => {
  const sandbox = createSandbox(t, { files: { '../other/a': '' } })
  await memory(sandbox, 'add', 'Team.')
  await memory(sandbox, 'add', '--scope', 'personal', 'From here.')
  await sandbox.json(['memory', 'add', '--scope', 'personal', 'From there.'], { cwd: '../other' })
  await memory(sandbox, 'restore', '1')
  assert.deepEqual(await factsOf(sandbox), ['Team.', 'From there.'])
})

test("a pass's change to tracked entries is undone and redone with the tree clean", async t => {
  const sandbox = createSandbox(t, { git: true, files: { [MEMORY]: documentOf(['A.', 'B.']) } })
  const [a, b] = [await idOf(sandbox, 'A.'), await idOf(sandbox, 'B.')]
  const host = await startMemory(sandbox)
  await passWith(host, await host.open(), { retire: [{ id: a }], revise: [{ id: b, text: 'C.' }] })
  assert.match(
    await memory(sandbox, 'log'),
    /^2 .*by a pass.*\(local\)\n {2}- B.*\n {2}- A.*\n {2}\+ C/,
  )
  for (const [wanted, facts] of [
    ['1', ['A.', 'B.']],
    ['2', ['C.']],
    [a, ['A.', 'C.']],
  ]) {
    await memory(sandbox, 'restore', wanted)
    assert.deepEqual(await factsOf(sandbox), facts)
    assert.equal(sandbox.git('status', '--porcelain').trim(), '')
  }

  const [{ number }] = (await sandbox.json(['memory', 'log'])).changes
  await memory(sandbox, 'share')
  await memory(sandbox, 'restore', `${number}`)
  assert.deepEqual(await factsOf(sandbox), ['A.', 'C.'])
  assert.equal(sandbox.read(MEMORY), documentOf(['A.', 'B.']))
})
