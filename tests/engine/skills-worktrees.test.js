// Skills in a clone with several worktrees.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { onWindows, place } from '../../rig/target.js'
import { contextOf, hookSession } from '../support/hooks.js'
import { createSandbox, succeeded } from '../support/index.js'
import { ERRORS, said } from '../support/session-logs.js'
import * as skills from '../support/skills.js'

const { CANDIDATES, LEARNABLE, MEMORY, RELEASE, RESTORE, proposing, startLearner, toolRun } = skills
const SKILL = '.agents/skills/release-app/SKILL.md'
const written = (name, body = 'Do it.') =>
  `---\nname: ${name}\ndescription: Use to ${name}.\n---\n\n${body}\n`
const fileOf = name => `.agents/skills/${name}/SKILL.md`

/** A main checkout with a tracked memory, and the worktrees ../one and ../two. */
function createClone(t, files = {}) {
  const box = createSandbox(t, { git: true, files: { [MEMORY]: LEARNABLE[MEMORY], ...files } })
  box.write({ ...LEARNABLE, '.agents/memory/session-logs/.gitignore': '*\n' })
  for (const name of ['one', 'two']) box.git('worktree', 'add', '--quiet', `../${name}`)
  const skillsIn = (cwd, ...args) => box.json(['skills', ...args], { cwd })
  return {
    box,
    skillsIn,
    names: async (cwd, kind = 'skills') => (await skillsIn(cwd))[kind].map(({ name }) => name),
    status: cwd => box.git('-C', cwd, 'status', '--porcelain', '--untracked-files=all'),
  }
}

test('all that a worktree has learned outlives it, with git status clean', async t => {
  const { box, skillsIn, names, status } = createClone(t)
  const one = await startLearner(t, { box, cwd: '../one' })
  assert.match((await one.learn(proposing())).text, /^Skill created/)
  await one.learn(proposing({ ...RESTORE, candidate: true }))
  const weeding = { name: 'weed', description: 'Weed.', body: 'Pull the weeds. '.repeat(12) }
  await one.learn(proposing({ ...weeding, candidate: true }))
  await one.command('reject weed')
  await one.idle(toolRun('skill', { name: 'release-app' }))
  await one.engine.close()
  assert.ok(box.exists(`../one/${SKILL}`) && !box.exists(`../one/${ERRORS}`))
  assert.equal(status('../one'), '')
  box.git('worktree', 'remove', '../one')

  const codex = hookSession(box, 'codex', { cwd: '../two' })
  assert.match(contextOf(await codex.start()), /- release-app: Release the app.*\/two\/\.agents/)
  const told = contextOf(await hookSession(box, 'claude').start())
  if (place === 'wine')
    assert.match(told, /- release-app: /) // it makes no links
  else assert.ok(box.read('.claude/skills/release-app/SKILL.md').includes(RELEASE.body))
  assert.equal((await skillsIn('.')).skills[0].uses, 1)

  const two = await startLearner(t, { box, cwd: '../two' })
  assert.match((await two.learn(proposing(weeding))).text, /rejected weed/)
  await two.command('approve restore-database')
  assert.match(contextOf(await codex.prompt()), /- restore-database: /)
  assert.deepEqual(await names('.'), ['release-app', 'restore-database'])
  assert.deepEqual([status('.'), status('../two')], ['', ''])
})

test('copies follow the main checkout’s skill, with all its files', async t => {
  const { box, skillsIn, names, status } = createClone(t)
  const script = '.agents/skills/sow/bin/sow.sh'
  box.write({
    [fileOf('sow')]: written('sow'),
    [script]: 'echo sown\n',
    '.agents/skills/sow/.gitignore': '*.log\n!*.sh',
    '.agents/skills/flat.md': written('flat'),
    '.agents/skills/notes.txt': 'No skill.',
  })
  if (!onWindows) fs.chmodSync(box.path(script), 0o755)
  assert.deepEqual(await names('../one'), ['flat', 'sow'])
  assert.equal(fs.statSync(box.path(`../one/${script}`)).mode, fs.statSync(box.path(script)).mode)
  assert.equal(status('../one'), '')

  box.write(fileOf('sow'), written('sow', 'Sow thinly.'))
  box.remove(script)
  box.remove('.agents/skills/flat.md')
  box.commit()
  await skillsIn('../one')
  assert.deepEqual(Object.keys(box.snapshot('../one/.agents/skills')), [
    'sow/.gitignore',
    'sow/SKILL.md',
  ])
  assert.match(box.read(`../one/${fileOf('sow')}`), /thinly/)

  box.git('-C', '../one', 'merge', '--quiet', 'main')
  await skillsIn('../one')
  assert.doesNotMatch(box.read('../one/.agents/skills/sow/.gitignore'), /Watchkeep/)
  box.git('-C', '../one', 'rm', '--quiet', '-r', '.agents/skills/sow')
  box.git('-C', '../one', 'commit', '--quiet', '--message', 'Drop it')
  box.git('-C', '../one', 'clean', '--quiet', '-fdx')
  assert.deepEqual(await names('../one'), [], 'the branch has removed it')
  assert.equal(status('../one'), '')
})

test('a copy that a merge has made the branch’s own no longer hides new files', async t => {
  const { box, skillsIn, status } = createClone(t)
  box.write(fileOf('sow'), written('sow'))
  box.commit()
  await skillsIn('../one')
  await skillsIn('../one')
  box.git('-C', '../one', 'merge', '--quiet', 'main')
  await skillsIn('../one')
  box.write('../one/.agents/skills/sow/depths.txt', '2 cm')
  assert.equal(status('../one'), '?? .agents/skills/sow/depths.txt')
})

test('a renamed copy is a skill of its own, and the last copy of a skill is saved', async t => {
  const { box, skillsIn, names, status } = createClone(t)
  box.write({ [fileOf('sow')]: written('sow'), [fileOf('reap')]: written('reap') })
  await skillsIn('../one')
  fs.renameSync(box.path('../one/.agents/skills/sow'), box.path('../one/.agents/skills/plant'))
  box.git('clean', '--quiet', '-fd', '.agents/skills/reap')
  assert.deepEqual(await names('../one'), ['sow', 'sow'])
  assert.equal(status('../one'), `?? ${fileOf('plant')}`)
  assert.deepEqual(Object.values(box.snapshot('.git/watchkeep/skills/earlier')), [written('reap')])
})

test('an edit of a copy reaches the others, but never a tracked file, and is never lost', async t => {
  const { box, skillsIn, status } = createClone(t)
  box.write(fileOf('sow'), written('sow'))
  await skillsIn('../one')
  box.write(`../one/${fileOf('sow')}`, written('sow', 'Sow deep.'))
  await skillsIn('../two')
  for (const root of ['.', '../two']) assert.match(box.read(`${root}/${fileOf('sow')}`), /deep/)

  box.commit()
  box.write(`../two/${fileOf('sow')}`, written('sow', 'Sow in rows.'))
  await skillsIn('../two')
  assert.match(box.read(`../two/${fileOf('sow')}`), /in rows/)
  assert.equal(status('.'), '')
  const earlier = Object.values(box.snapshot('.git/watchkeep/skills/earlier'))
  assert.deepEqual(earlier.sort(), [written('sow'), written('sow', 'Sow in rows.')])
})

test('what running a skill leaves is no edit, and a cloned skill keeps its .git to itself', async t => {
  const { box, skillsIn, status } = createClone(t)
  const [folder, secret] = ['.agents/skills/sow', '.agents/skills/sow/.env']
  box.write({ [fileOf('sow')]: written('sow'), [secret]: 'KEY=1', [`${folder}/sow.py`]: 'pass' })
  fs.chmodSync(box.path(secret), 0o600)
  box.git('-C', folder, 'init', '--quiet')
  box.git('-C', folder, 'add', 'SKILL.md')
  // Under Wine the engine cannot delete git's read-only objects.
  if (place === 'wine') await box.exec('chmod', ['-R', 'u+w', `${folder}/.git`])
  await skillsIn('../one')
  box.write(`../one/${folder}/__pycache__/sow.pyc`, 'bytes')
  box.write(fileOf('sow'), written('sow', 'Sow thinly.'))
  await skillsIn('../one')
  assert.match(box.read(`../one/${fileOf('sow')}`), /thinly/)
  assert.equal(status('../one'), '')

  fs.chmodSync(box.path(`${folder}/sow.py`), 0o755)
  const modes = root =>
    ['.env', 'sow.py'].map(name => fs.statSync(box.path(`${root}/${folder}/${name}`)).mode)
  const before = modes('.')
  await skillsIn('../one')
  if (!onWindows) assert.deepEqual(modes('../one'), before)
  await skillsIn('../one', 'retire', 'sow')
  assert.ok(!box.exists(folder))
  await skillsIn('../one', 'restore', 'sow')
  if (!onWindows) assert.deepEqual(modes('.'), before)
  assert.equal(box.git('-C', folder, 'ls-files'), 'SKILL.md')
})

test('no copy takes the place of a stashed skill, or stays beside a merged single file', async t => {
  const { box, skillsIn, names } = createClone(t)
  box.write('.agents/skills/flat.md', written('flat'))
  box.commit()
  box.write(`../one/${fileOf('sow')}`, written('sow'))
  assert.deepEqual(await names('../one'), ['flat', 'sow'])
  box.git('-C', '../one', 'stash', '--include-untracked')
  box.git('-C', '../one', 'merge', '--quiet', 'main')
  assert.deepEqual([await names('../one'), await names('../two')], [['flat'], ['flat']])
  box.git('-C', '../one', 'stash', 'pop')
  assert.deepEqual(await names('../two'), ['flat', 'sow'])

  await skillsIn('../two', 'share', 'sow')
  await skillsIn('../two')
  box.git('-C', '../two', 'stash', '--include-untracked')
  assert.deepEqual(await names('../two'), ['flat'])
})

test('a revision from one worktree is approved in another, and a copy can be committed', async t => {
  const { box, skillsIn, status } = createClone(t)
  const { learn } = await startLearner(t, { box, cwd: '../one' })
  await learn(proposing())
  await learn(proposing({ body: `${RELEASE.body}\n4. Announce it.` }))
  await skillsIn('../two', 'approve', 'release-app')
  await skillsIn('.', 'share', 'release-app')
  assert.match(box.read(SKILL), /Announce it/)
  assert.deepEqual(['.', '../one', '../two'].map(status), [`?? ${SKILL}`, '', ''])
  assert.match((await skillsIn('.', 'share', 'release-app')).error, /no copy/)
})

test('a retired skill leaves every worktree, and comes back to each', async t => {
  const { box, skillsIn, names } = createClone(t)
  box.write({ [fileOf('sow')]: written('sow'), [`../one/${fileOf('reap')}`]: written('reap') })
  const everywhere = () => Promise.all(['.', '../one', '../two'].map(root => names(root)))
  await everywhere()
  await skillsIn('../two', 'retire', 'sow')
  await skillsIn('../two', 'retire', 'reap')
  assert.deepEqual(await everywhere(), [[], ['reap'], []], 'a worktree’s own file is left')
  await skillsIn('../one', 'retire', 'reap')
  box.git('worktree', 'remove', '../one')
  for (const name of ['sow', 'reap']) await skillsIn('../two', 'restore', name)
  assert.deepEqual([await names('.'), await names('../two')], Array(2).fill(['reap', 'sow']))
})

test('what release 1.0.0 stored in a linked worktree is saved from any other', async t => {
  const team = { [`${CANDIDATES}/team.md`]: written('team') }
  const { box, skillsIn, names, status } = createClone(t, team)
  const { idle, engine } = await startLearner(t, {
    box,
    cwd: '../one',
    settings: { autoLearn: false },
  })
  await idle([said('Hello.')])
  await engine.close()
  const [turns] = fs.globSync(`${box.stateDir}/v1/projects/*/skills/turns`)
  box.write({
    [`../one/${fileOf('sow')}`]: written('sow'),
    [`../one/${CANDIDATES}/reap.md`]: written('reap', 'With a scythe.'),
    [`../one/${CANDIDATES}/notes.txt`]: 'Mine.',
    [`${CANDIDATES}/reap.md`]: written('reap'),
    [`${turns}/../rejected.json`]: '[{"name":"release-app","description":"Ship."}]',
  })
  await skillsIn('../two')
  assert.equal(status('../one'), `?? ${CANDIDATES}/notes.txt\n?? ${fileOf('sow')}`)
  box.git('worktree', 'remove', '--force', '../one')
  assert.deepEqual(await names('.'), ['sow'])
  assert.deepEqual(await names('../two', 'candidates'), ['reap', 'reap-2', 'team'])
  const { learn } = await startLearner(t, { box })
  assert.match((await learn(proposing())).text, /rejected release-app/)
})

test('the worktrees of a bare repository share skills', async t => {
  const { box, names, status } = createClone(t)
  box.git('clone', '--quiet', '--bare', '.', '../bare.git')
  for (const name of ['a', 'b']) box.git('-C', '../bare.git', 'worktree', 'add', `../${name}`)
  box.write(`../a/${CANDIDATES}/sow.md`, written('sow', RELEASE.body))
  succeeded(await box.run(['skills', 'approve', 'sow'], { cwd: '../a' }))
  assert.deepEqual([await names('../b'), status('../a'), status('../b')], [['sow'], '', ''])
})
