// Archives across a clone's worktrees.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { openTerminal } from '../../rig/terminal.js'
import { createSandbox, startEngine, succeeded } from '../support/index.js'
import {
  ERRORS,
  INDEX,
  LOGS,
  MARCH_2,
  numbered,
  readArchive,
  readIndex,
  said,
  sessionLog,
} from '../support/session-logs.js'
import { addWorktree, gitStatus } from '../support/worktrees.js'

const repository = t => createSandbox(t, { git: true, files: { 'a.txt': 'a\n' } })

/** An open session, in an engine of its own. `say` logs a message and archives it. */
async function openSession(box, session, cwd) {
  const events = []
  const handlers = {
    'host/events': ({ from }) => ({
      header: { version: 0, createdAt: MARCH_2, cwd },
      events: events.slice(from).map(event => JSON.stringify(event)),
      total: events.length,
    }),
  }
  const engine = await startEngine(box, { handlers })
  await engine.call('session/open', { session, cwd, watch: false })
  return {
    say(text) {
      events.push(...numbered([said(text)], events.length))
      return engine.call('archive/write', { session, full: true })
    },
  }
}

/** The sessions that a search finds. Each hit's file must open from the root that status names. */
async function found(box, word, cwd) {
  const { root } = await box.json(['status'], { cwd })
  const { hits } = await box.json(['search', word], { cwd })
  for (const hit of hits) assert.ok(box.read(`${root}/${hit.path}`).includes(word), hit.path)
  return hits.map(hit => hit.session)
}

/** What release 1.0.0 left in a checkout. */
function storeAsReleased(box, root, logs) {
  const lines = Object.keys(logs).map(id => `- [${id}](${id}/session.md) — 2026-03-02 — On ${id}\n`)
  box.write(`${root}/${LOGS}/.gitignore`, '*\n')
  box.write(`${root}/${INDEX}`, `# Session Index\n\n${lines.join('')}`)
  for (const [id, texts] of Object.entries(logs)) {
    const events = texts.map(text => said(text))
    box.write(`${root}/${LOGS}/${id}/session.jsonl`, sessionLog(id, events))
    box.write(`${root}/${LOGS}/${id}/session.md`, texts.join('\n'))
  }
}

test('worktrees archive into the main checkout at once, and removing one loses nothing', async t => {
  const box = repository(t)
  const trees = [addWorktree(box, 'oak'), addWorktree(box, 'elm'), box.project]
  const ids = trees.flatMap((_, tree) => [0, 1].map(n => `s${tree}${n}`))
  const sessions = await Promise.all(ids.map(id => openSession(box, id, trees[id[1]])))
  await Promise.all(sessions.map((session, n) => session.say(`Weigh flywheel${n}.`)))

  assert.deepEqual(
    readIndex(box)
      .map(entry => entry.id)
      .sort(),
    ids,
  )
  for (const tree of trees) assert.equal(gitStatus(box, tree), '')
  const { archive } = await box.json(['status'], { cwd: trees[1] })
  assert.partialDeepStrictEqual(archive, {
    sessions: 6,
    folder: box.path(LOGS),
    index: box.path(INDEX),
  })

  box.git('worktree', 'remove', trees[0])
  assert.equal((await sessions[0].say('Oil the crankshaft.')).written, true)
  assert.equal(box.exists(trees[0]), false)
  for (const cwd of trees.slice(1)) {
    assert.deepEqual(await found(box, 'flywheel1', cwd), ['s01'])
    assert.deepEqual(await found(box, 'crankshaft', cwd), ['s00'])
  }
})

test('the pointers of a handoff open from a worktree', async t => {
  const box = repository(t)
  const tree = addWorktree(box, 'oak')
  await (await openSession(box, 's', tree)).say('Weigh the flywheel.')
  const { stdout: text } = succeeded(await box.run(['handoff', 's'], { cwd: tree }))
  const pointers = text.match(/\S+\/(session|INDEX)\.md/g).map(path => path.replace(/^[`(]/, ''))
  assert.ok(pointers.length >= 2, text)
  for (const pointer of pointers) assert.ok(box.exists(pointer), pointer)
})

test('what release 1.0.0 archived in worktrees is merged in', async t => {
  const box = repository(t)
  const [oak, elm] = [addWorktree(box, 'oak'), addWorktree(box, 'elm')]
  storeAsReleased(box, box.project, { grown: ['dill'], shorter: ['sage', 'rue'], split: ['left'] })
  storeAsReleased(box, oak, { own: ['mint'], grown: ['dill', 'fennel'], shorter: ['sage'] })
  storeAsReleased(box, elm, { split: ['rightmost'] })
  fs.appendFileSync(`${oak}/${INDEX}`, 'The mint one is worth reading.\n')
  box.write(`${oak}/${LOGS}/own/session.jsonl.broken-0123abcd`, 'kept aside')
  assert.deepEqual((await box.json(['status'])).archive.ungathered, [`${oak}/${LOGS}`])

  await openSession(box, 'new', box.project)
  for (const tree of [oak, elm]) {
    assert.equal(box.exists(`${tree}/${LOGS}`), false)
    box.git('worktree', 'remove', tree)
  }
  for (const [word, id] of Object.entries({ mint: 'own', fennel: 'grown', rue: 'shorter' })) {
    assert.deepEqual(await found(box, word), [id])
    assert.ok(readArchive(box, id).markdown.includes(word))
  }
  const aside = Object.entries(box.snapshot(LOGS)).filter(([name]) => name.includes('.broken-'))
  assert.deepEqual(
    aside.map(([, text]) => text),
    ['kept aside', sessionLog('split', [said('left')])],
  )
  assert.ok(readIndex(box).some(entry => entry.title === 'On own'))
  assert.match(box.read(INDEX), /worth reading/)
  assert.equal(box.exists(ERRORS), false)
})

test('a search merges them too, and copies one that git tracks', async t => {
  const box = repository(t)
  const tree = addWorktree(box, 'oak')
  storeAsReleased(box, tree, { loose: ['mint'], shared: ['dill'] })
  box.git('-C', tree, 'add', '--force', `${LOGS}/shared`)
  box.git('-C', tree, 'commit', '--quiet', '--message', 'Share a session')

  assert.deepEqual(await found(box, 'mint', tree), ['loose'])
  assert.deepEqual(await found(box, 'dill'), ['shared'])
  assert.equal(gitStatus(box, tree) + gitStatus(box), '')
})

test('a team that commits its archives gets them in the worktree', async t => {
  const files = { [`${LOGS}/.gitignore`]: '# We commit these.\r\n*.tmp\r\n' }
  const box = createSandbox(t, { git: true, files })
  const tree = addWorktree(box, 'oak')
  await (await openSession(box, 'here', tree)).say('Weigh the flywheel.')
  await (await openSession(box, 'there', box.project)).say('Oil the crankshaft.')
  assert.match(gitStatus(box, tree), /here\/session\.jsonl/)
  assert.match(gitStatus(box), /there\/session\.jsonl/)
  assert.doesNotMatch(gitStatus(box), /\/here\//)
})

test("a bare repository's worktrees archive into its folder", async t => {
  const box = repository(t)
  const bare = `${box.root}/shop.git`
  box.git('clone', '--quiet', '--bare', '.', bare)
  const [oak, elm] = [addWorktree(box, 'oak', bare), addWorktree(box, 'elm', bare)]
  const { folder } = await (await openSession(box, 's', oak)).say('Weigh the flywheel.')
  assert.equal(folder, `${bare}/${LOGS}/s`)
  box.git('-C', bare, 'worktree', 'remove', oak)
  assert.deepEqual(await found(box, 'flywheel', elm), ['s'])
})

test('a submodule has archives of its own, which its worktrees share', async t => {
  const [box, library] = [repository(t), repository(t)]
  box.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', library.project, 'lib')
  box.commit()
  const tree = addWorktree(box, 'oak', box.path('lib'))
  await (await openSession(box, 'inside', box.path('lib'))).say('Weigh the flywheel.')
  await (await openSession(box, 'linked', tree)).say('Oil the flywheel.')
  assert.deepEqual((await found(box, 'flywheel', 'lib')).sort(), ['inside', 'linked'])
  assert.deepEqual(await found(box, 'flywheel'), [])
  assert.equal(gitStatus(box) + gitStatus(box, tree), '')
})

test('while its main checkout is away, a worktree archives for itself', async t => {
  const box = repository(t)
  const [main, moved] = [`${box.root}/main`, `${box.root}/moved`]
  box.git('clone', '--quiet', '.', main)
  const tree = addWorktree(box, 'oak', main)
  const session = await openSession(box, 's', tree)
  await session.say('Weigh the flywheel.')

  fs.renameSync(main, moved)
  assert.equal((await session.say('Oil the crankshaft.')).folder, `${tree}/${LOGS}/s`)
  assert.equal(box.exists(main), false)
  assert.deepEqual(await found(box, 'flywheel', tree), ['s'])

  box.git('-C', moved, 'worktree', 'repair')
  assert.deepEqual(await found(box, 'crankshaft', moved), ['s'])
  assert.equal((await session.say('Done.')).folder, `${moved}/${LOGS}/s`)
  assert.deepEqual(Object.keys(box.snapshot(`${moved}/${LOGS}/s`)), ['session.jsonl', 'session.md'])
})

test('a folder that only claims to be a worktree does not get the archives', async t => {
  const box = repository(t)
  await (await openSession(box, 's', box.project)).say('Weigh the flywheel.')
  box.write({
    '../download/.git': 'gitdir: meta\n',
    '../download/meta/commondir': `${box.project}/.git\n`,
  })
  assert.deepEqual(await found(box, 'flywheel', '../download'), [])
})

test("a link in the main checkout's .agents is judged from a worktree too", async t => {
  const box = repository(t)
  const [tree, outside] = [addWorktree(box, 'oak'), `${box.root}/session-logs`]
  fs.mkdirSync(outside)
  fs.mkdirSync(box.path('.agents/memory'), { recursive: true })
  fs.symlinkSync(outside, box.path(LOGS), 'dir')
  const session = await openSession(box, 's', tree)

  const { problem } = await session.say('Weigh the flywheel.')
  assert.match(problem, /lies outside the project.*links approve.*Do that in .*project\.$/)
  assert.deepEqual(fs.readdirSync(outside), [])
  const terminal = await openTerminal(box, ['links', 'approve', LOGS])
  await terminal.shows(/\[y\/N\]$/)
  await terminal.press('y', 'Enter')
  await terminal.shows(/exit 0$/)
  assert.equal((await session.say('Again.')).written, true)
  assert.ok(box.exists(`${outside}/s/session.jsonl`))
})
