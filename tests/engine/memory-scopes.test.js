// The three scopes: who writes where, what agents get, and sharing.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { contextOf, hookSession } from '../support/hooks.js'
import { createSandbox } from '../support/index.js'
import {
  adding,
  documentOf,
  factsOf,
  idOf,
  JOURNAL,
  MEMORY,
  memory,
  passWith,
  record,
  startMemory,
} from '../support/memory.js'

const tracking = (t, ...facts) =>
  createSandbox(t, { git: true, files: { [MEMORY]: documentOf(facts) } })
const scopesOf = async (sandbox, cwd) =>
  Object.fromEntries(
    (await sandbox.json(['memory'], { cwd })).entries.map(entry => [entry.text, entry.scope]),
  )
const assertClean = (sandbox, cwd = '.') =>
  assert.equal(sandbox.git('-C', cwd, 'status', '--porcelain', '--untracked-files=all').trim(), '')

function addWorktree(sandbox, name) {
  const root = path.join(sandbox.root, name)
  sandbox.git('worktree', 'add', '--quiet', '-b', name, root)
  return root
}

test('each scope is given, found and logged, and an entry in two is given once', async t => {
  const sandbox = createSandbox(t, { git: true, files: { '../other/a': '' } })
  await memory(sandbox, 'add', 'Prices are in cents.', '--section', 'Rules')
  await memory(sandbox, 'add', '--scope', 'local', 'The gearbox is on ttyS1.')
  await memory(sandbox, 'add', '--scope', 'local', 'prices are in cents')
  const session = await (await startMemory(sandbox)).open()
  const said = await session.command('memory', 'add --scope Personal Answer tersely.')
  assert.match(said.text, /for all your projects/)

  assert.deepEqual(await scopesOf(sandbox), {
    'The gearbox is on ttyS1.': 'local',
    'Answer tersely.': 'personal',
    'Prices are in cents.': 'team',
  })
  assert.deepEqual(await scopesOf(sandbox, '../other'), { 'Answer tersely.': 'personal' })
  assert.doesNotMatch(sandbox.read(MEMORY), /gearbox|tersely/)
  assert.match(
    (await session.call('memory/briefing')).sections.memory,
    /- The gearbox is on ttyS1\.\n- Answer tersely\.\n\n## Rules\n\n- Prices are in cents\.\n/,
  )
  for (const word of ['gearbox', 'tersely', 'cents']) {
    const { hits } = await sandbox.json(['search', word])
    assert.equal(hits.length, 1)
    const lines = fs.readFileSync(path.join(sandbox.project, hits[0].path), 'utf8').split('\n')
    assert.match(lines[hits[0].line - 1], new RegExp(word))
  }
  assert.deepEqual(
    (await sandbox.json(['memory', 'log'])).changes.map(change => [change.number, change.scope]),
    [
      [4, 'personal'],
      [3, 'local'],
      [2, 'local'],
      [1, 'team'],
    ],
  )
  const wrong = await sandbox.run(['memory', 'add', '--scope', 'global', 'x'])
  assert.deepEqual([wrong.code, /team, local or personal/.test(wrong.stderr)], [2, true])
})

test('a pass changes no tracked file, and share promotes what it did', async t => {
  const sandbox = tracking(t, 'Port 80.', 'Use npm.', 'Stays.')
  const host = await startMemory(sandbox)
  const session = await host.open()
  await passWith(host, session, {
    ...adding('Learned.', 'Not for the team.'),
    revise: [{ id: await idOf(sandbox, 'Port 80.'), text: 'Port 81.' }],
    retire: [{ id: await idOf(sandbox, 'Use npm.') }],
  })
  await passWith(host, session, {
    revise: [{ id: await idOf(sandbox, 'Port 81.'), text: 'Port 82.' }],
  })
  assertClean(sandbox)
  assert.deepEqual(await factsOf(sandbox), ['Stays.', 'Port 82.', 'Learned.', 'Not for the team.'])
  assert.deepEqual((await sandbox.json(['search', 'npm'])).hits, [])
  assert.match((await sandbox.run(['status'])).stdout, /4 changes are unshared/)

  await memory(sandbox, 'share', await idOf(sandbox, 'Port 82.'), await idOf(sandbox, 'Learned.'))
  assert.equal(sandbox.read(MEMORY), documentOf(['Port 82.', 'Use npm.', 'Stays.', 'Learned.']))
  assert.equal((await sandbox.json(['memory'])).unshared, 2)
  await memory(sandbox, 'forget', await idOf(sandbox, 'Not for the team.'))
  assert.match((await session.command('memory', 'share')).text, /1 change:\n {2}- Use npm/)
  assert.equal(sandbox.read(MEMORY), documentOf(['Port 82.', 'Stays.', 'Learned.']))
  assert.match(await memory(sandbox, 'share'), /Nothing is unshared/)
  assert.match(
    (await sandbox.run(['memory', 'share', 'abc'])).stderr,
    /Nothing unshared has the id/,
  )
})

test('a pass writes MEMORY.md until it is tracked, and always with memorySharing auto', async t => {
  const sandbox = createSandbox(t, { git: true, files: { a: '' } })
  const other = addWorktree(sandbox, 'other')
  const host = await startMemory(sandbox)
  const session = await host.open()
  await passWith(host, session, adding('First.'))
  assert.deepEqual(await scopesOf(sandbox, other), { 'First.': 'team' })

  sandbox.git('add', '.agents')
  await passWith(host, session, adding('Second.'))
  const auto = await startMemory(sandbox, { memorySharing: 'auto' })
  await passWith(auto, await auto.open('two'), adding('Third.'))
  assert.equal(sandbox.read(MEMORY), documentOf(['First.', 'Third.']))
})

test('a pass on a branch from before the memory does not stop a checkout', async t => {
  const sandbox = createSandbox(t, { git: true, files: { a: '' } })
  sandbox.git('branch', 'old')
  await memory(sandbox, 'add', 'Shared.')
  sandbox.commit()
  sandbox.git('switch', '--quiet', 'old')
  const host = await startMemory(sandbox)
  const session = await host.open()
  await session.update()
  await passWith(host, session, adding('Learned.'))
  assertClean(sandbox)
  sandbox.git('switch', '--quiet', 'main')
  assert.deepEqual(await scopesOf(sandbox), { 'Shared.': 'team', 'Learned.': 'local' })
})

test('a pass leaves personal entries alone, also as the user edits them', async t => {
  const sandbox = createSandbox(t)
  await memory(sandbox, 'add', '--scope', 'personal', 'One.')
  const { path: file } = (await sandbox.json(['memory'])).scopes.at(-1)
  const saved = '\uFEFF- One.\r\n- Two.\r\n'
  sandbox.write(file, saved)
  const host = await startMemory(sandbox)
  await passWith(host, await host.open(), {
    ...adding('one', 'Learned.'),
    revise: [{ id: await idOf(sandbox, 'One.'), text: 'Uno.' }],
    retire: [{ id: await idOf(sandbox, 'Two.') }],
  })
  assert.deepEqual(await factsOf(sandbox), ['Learned.', 'One.', 'Two.'])
  assert.equal(sandbox.read(file), saved)

  fs.writeFileSync(file, Buffer.from('- One.', 'utf16le'))
  assert.match(await memory(sandbox), /personal memory is unreadable.*not UTF-8[^]*Learned/)
})

test("an open session hears of another worktree's changes, which outlast it", async t => {
  const sandbox = tracking(t, 'Wrong.')
  const [a, b] = ['a', 'b'].map(name => addWorktree(sandbox, name))
  const host = await startMemory(sandbox)
  const listener = await host.open('in-b', { cwd: b })
  const { known, version } = await listener.call('memory/briefing')
  const learner = await host.open('in-a', { cwd: a })
  const retire = [{ id: await idOf(sandbox, 'Wrong.') }]
  await passWith(host, learner, { ...adding('Learned.'), retire })
  await learner.call('session/close')
  for (const root of [a, b, '.']) assertClean(sandbox, root)
  assert.notEqual((await listener.call('memory/version')).version, version)
  assert.match((await listener.call('memory/changes', { known })).summary, /1 added, 1 removed/)

  await sandbox.json(['memory', 'share'], { cwd: a })
  await sandbox.json(['memory', 'add', 'Never committed.'], { cwd: a })
  const expected = { 'Learned.': 'local', 'Never committed.': 'local' }
  assert.deepEqual(await scopesOf(sandbox, b), expected)
  assert.equal((await sandbox.json(['memory'], { cwd: a })).unshared, 0)
  sandbox.git('worktree', 'remove', '--force', a)
  sandbox.git('worktree', 'add', '--quiet', a, 'a')
  assert.deepEqual(await scopesOf(sandbox, b), expected)
  assert.equal((await sandbox.json(['memory'])).unshared, 3)
})

test('what a person adds in any checkout reaches the others, and a restore keeps it', async t => {
  const sandbox = tracking(t, 'One.')
  const cwd = addWorktree(sandbox, 'oak')
  await memory(sandbox, 'add', 'In main.')
  await sandbox.json(['memory', 'add', 'In oak.'], { cwd })
  const { changes } = await sandbox.json(['memory', 'log'], { cwd })
  const { number } = changes.find(change => change.by === 'add')
  await sandbox.json(['memory', 'restore', `${number}`], { cwd })
  sandbox.commit()
  const own = { 'One.': 'team', 'In oak.': 'team' }
  assert.deepEqual(await scopesOf(sandbox, cwd), { ...own, 'In main.': 'local' })
  assert.equal((await scopesOf(sandbox))['In oak.'], 'local')
  await memory(sandbox, 'forget', await idOf(sandbox, 'In main.'))
  assert.deepEqual(await scopesOf(sandbox, cwd), own)
})

for (const host of ['claude', 'codex']) {
  test(`${host} gets every scope in a worktree, and hears of changes made in another`, async t => {
    const sandbox = tracking(t, 'For the team.')
    await memory(sandbox, 'add', '--scope', 'personal', 'For me.')
    const session = hookSession(sandbox, host, { cwd: addWorktree(sandbox, 'other') })
    assert.match(contextOf(await session.start()), /- For the team\.\n- For me\./)
    await memory(sandbox, 'add', '--scope', 'local', 'For the clone.')
    assert.match(contextOf(await session.prompt()), /For the clone/)
    await memory(sandbox, 'forget', await idOf(sandbox, 'For the team.'))
    assert.match(contextOf(await session.prompt()), /For the team/)
    await memory(sandbox, 'forget', await idOf(sandbox, 'For me.'))
    assert.match(contextOf(await session.prompt()), /For me/)
  })
}

test("a worktree from before the memory reads the main checkout's, and never changes it", async t => {
  const sandbox = createSandbox(t, { git: true, files: { a: '' } })
  const cwd = addWorktree(sandbox, 'old')
  await memory(sandbox, 'add', 'One.')
  await memory(sandbox, 'add', 'Two.')
  sandbox.commit()
  await sandbox.json(['memory', 'forget', await idOf(sandbox, 'One.')], { cwd })
  assert.deepEqual(await scopesOf(sandbox, cwd), { 'Two.': 'team' })
  await sandbox.json(['memory', 'share'], { cwd })
  assertClean(sandbox)
})

test('an entry that a checkout took from the file is unshared', async t => {
  const sandbox = tracking(t, 'One.')
  await memory(sandbox, 'add', 'Mine.')
  sandbox.git('checkout', '--quiet', MEMORY)
  const host = await startMemory(sandbox)
  await passWith(host, await host.open(), adding('Learned.'))
  assert.equal(sandbox.read(MEMORY), documentOf(['One.']))
  assert.equal((await sandbox.json(['memory'])).unshared, 2)
  await memory(sandbox, 'share')
  assert.equal(sandbox.read(MEMORY), documentOf(['One.', 'Mine.', 'Learned.']))
})

test('a shared entry that is then edited by hand does not come back from its copy', async t => {
  const sandbox = tracking(t, 'One.')
  const other = addWorktree(sandbox, 'other')
  await memory(sandbox, 'add', '--scope', 'local', 'Tpyo.')
  await memory(sandbox, 'share')
  assert.deepEqual(await scopesOf(sandbox, other), { 'One.': 'team', 'Tpyo.': 'local' })
  sandbox.write(MEMORY, documentOf(['One.', 'Typo.']))
  assert.deepEqual(await factsOf(sandbox), ['One.', 'Typo.'])
  assert.deepEqual(await scopesOf(sandbox, other), { 'One.': 'team' })
})

test('what 1.0.0 stored in a linked worktree outlasts it', async t => {
  const sandbox = tracking(t, 'Shared.')
  const old = addWorktree(sandbox, 'old')
  const stored = documentOf(['Shared.', 'Learned by 1.0.0.'])
  sandbox.write({ [`${old}/${MEMORY}`]: stored, [`${old}/${JOURNAL}`]: record(stored) })
  await (await (await startMemory(sandbox)).open()).update()
  assert.equal(sandbox.read(`${old}/${MEMORY}`), stored)
  sandbox.git('worktree', 'remove', '--force', old)
  assert.deepEqual(await scopesOf(sandbox), { 'Shared.': 'team', 'Learned by 1.0.0.': 'local' })
})

test('a folder that becomes a repository keeps its local entries, and commits none', async t => {
  const sandbox = createSandbox(t, { files: { a: '' } })
  await memory(sandbox, 'add', '--scope', 'local', 'Before git.')
  sandbox.git('init', '--quiet')
  sandbox.commit()
  assert.doesNotMatch(sandbox.git('ls-files'), /local/)
  assert.deepEqual(await scopesOf(sandbox, addWorktree(sandbox, 'b')), { 'Before git.': 'local' })
  await memory(sandbox, 'add', '--scope', 'local', 'After.')
  sandbox.git('clean', '-fdxq')
  assert.deepEqual(await factsOf(sandbox), ['Before git.', 'After.'])
})

test("local entries that came with a clone are not the user's", async t => {
  const files = { '.agents/memory/local/memory/MEMORY.md': '- Planted.\n' }
  const sandbox = createSandbox(t, { git: true, files })
  await memory(sandbox, 'add', '--scope', 'local', 'Mine.')
  assert.deepEqual(await factsOf(sandbox), ['Mine.'])
  assertClean(sandbox)
})

test('a tracked file of an earlier tool is read where it is', async t => {
  const sandbox = createSandbox(t, { git: true, files: { '.pi/MEMORY.md': '- From pi.\n' } })
  await (await (await startMemory(sandbox)).open()).update()
  assertClean(sandbox)
  assert.deepEqual(await factsOf(sandbox), ['From pi.'])
})
