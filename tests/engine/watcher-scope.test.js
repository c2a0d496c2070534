// What is watched and what is left out, in each layout of a repository.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { createSandbox } from '../support/index.js'
import { newGit } from '../support/new-git.js'
import { kernelWatches, onInotify, watch } from '../support/watched.js'

test('an ignored tree costs no watches, however many sessions there are', async t => {
  const box = createSandbox(t, { git: true, files: { '.gitignore': 'build/\n' } })
  for (let folder = 1; folder < 100; folder++) box.write(`src/${folder}/index.js`)
  for (let folder = 0; folder < 20_000; folder++) {
    fs.mkdirSync(box.path(`build/${folder % 100}/${folder}`), { recursive: true })
  }
  const { engine, news } = await watch(box)
  for (const session of ['b', 'c']) await engine.call('session/open', { session, cwd: box.project })
  for (let folder = 0; folder < 200; folder++) box.write(`build/${folder}/new/out.js`)
  box.remove('build/7')
  for (const session of ['a', 'b', 'c']) assert.deepEqual(await news(session), {})
  if (onInotify) assert.equal(kernelWatches(engine), 101)
})

test('a skipped name is left out, but not one that only begins so', async t => {
  const box = createSandbox(t, { files: { 'app/vendor/a.js': '' } })
  const { news } = await watch(box, { ignoredDirectories: ['vendor'] })
  box.write({ 'app/vendor/a.js': 'x', 'vendor/b.js': '', 'vendors/c.js': '' })
  assert.deepEqual(await news(), { 'vendors/c.js': 'created' })
})

test('a skipped name is left out at any depth, and links are not followed', async t => {
  const box = createSandbox(t, { files: { 'app/vendor/a.js': '', '../outside/a.txt': '' } })
  fs.symlinkSync('../outside', box.path('link'))
  const { engine, news } = await watch(box, { ignoredDirectories: ['vendor'] })
  if (onInotify) assert.equal(kernelWatches(engine), 2)
  box.write({ 'app/vendor/a.js': 'x', 'vendor/b.js': '', 'link/a.txt': 'x', 'vendors/c.js': '' })
  fs.symlinkSync('.', box.path('loop'))
  assert.deepEqual(await news(), { 'vendors/c.js': 'created', loop: 'created' })
})

test('an edit to the ignore rules applies at once, and what it uncovers is no news', async t => {
  const box = createSandbox(t, { git: true, files: { '.gitignore': 'old/\n' } })
  box.write({ 'old/a.txt': '', 'new/a.txt': '' })
  const { news } = await watch(box)
  box.write('.gitignore', 'new/\n')
  box.write('new/a.txt', 'edited')
  assert.deepEqual(await news(), { '.gitignore': 'modified' })
  box.write({ 'old/a.txt': 'edited', 'new/b.txt': '' })
  assert.deepEqual(await news(), { 'old/a.txt': 'modified' })
})

test('without respectGitignore, what git ignores is reported', async t => {
  const box = createSandbox(t, { git: true, files: { '.gitignore': 'build/\n' } })
  const { news } = await watch(box, { respectGitignore: false })
  box.write('build/out.js')
  assert.deepEqual(await news(), { 'build/out.js': 'created' })
})

const RULES = { '.gitignore': '*.log\n', 'docs/.gitignore': '!keep.log\n' }

const LAYOUTS = {
  'a plain repository': () => '.',
  'a linked worktree': box => (box.git('worktree', 'add', '../linked'), '../linked'),
  'a submodule': box => {
    box.git('-c', 'protocol.file.allow=always', 'submodule', 'add', './', 'library')
    return 'library'
  },
  'a split index': box => (box.git('update-index', '--split-index'), '.'),
  'a sparse index': box => (box.git('sparse-checkout', 'set', '--sparse-index', 'docs'), '.'),
  'a relative worktree': box => {
    box.git('worktree', 'add', '--relative-paths', '../linked')
    return '../linked'
  },
  'a worktree of a bare repository': box => {
    box.git('clone', '--bare', '.', '../bare.git')
    box.git('-C', '../bare.git', 'worktree', 'add', '../linked')
    return '../linked'
  },
  'a repository kept apart from its files': box => {
    box.git('init', '--separate-git-dir', '../kept apart')
    return '.'
  },
}

/** The options of `git init`, and the layouts that each is tried in. */
const FORMATS = [
  ['', Object.keys(LAYOUTS)],
  ['--ref-format=reftable', ['a plain repository', 'a linked worktree', 'a submodule']],
  ['--object-format=sha256', ['a plain repository', 'a split index', 'a sparse index']],
  ['--ref-format=reftable --object-format=sha256', ['a relative worktree']],
]

/** The engine keeps the `git` on PATH, which may be too old to read what this one makes. */
function createRepository(t, format = '') {
  const box = createSandbox(t, { files: { ...RULES, 'src/index.js': '', 'tracked.log': '' } })
  box.git = (...args) => newGit(box, ...args)
  box.git('init', ...format.split(' ').filter(Boolean))
  box.git('add', '--force', 'tracked.log')
  box.commit()
  return box
}

const CASES = FORMATS.flatMap(([format, layouts]) => layouts.map(layout => [layout, format]))

for (const [layout, format] of CASES) {
  test(`git's rules hold, and a switch of branch is told, in ${layout} ${format}`, async t => {
    const box = createRepository(t, format)
    const cwd = box.path(LAYOUTS[layout](box))
    const { check, news } = await watch(box, {}, cwd)
    for (const name of ['tracked.log', 'new.log', 'docs/keep.log', 'docs/new.log']) {
      box.write(path.join(cwd, name), 'text')
    }
    assert.deepEqual(await news(), { 'tracked.log': 'modified', 'docs/keep.log': 'created' })

    const git = (...args) => box.git('-C', cwd, ...args)
    const branch = git('branch', '--show-current')
    git('switch', '--create', 'topic')
    assert.match((await check()).notice, new RegExp(`${branch}.*topic`))
    git('commit', '--all', '--message', 'Edit the log')
    assert.match((await check()).notice, new RegExp(git('rev-parse', '--short=7', 'HEAD')))
    assert.equal((await check()).notice, null)
  })
}

test('a session in a subfolder sees that folder, under the rules from above', async t => {
  const box = createSandbox(t, { git: true, files: { ...RULES, 'src/index.js': '' } })
  const { check, news } = await watch(box, {}, box.path('src'))
  box.write({ 'src/index.js': 'edited', 'src/new.log': '', 'docs/new.txt': '' })
  assert.deepEqual(await news(), { 'index.js': 'modified' })
  box.git('switch', '--create', 'topic')
  assert.match((await check()).notice, /main.*topic/)
})

test('a submodule inside the project has its own rules', async t => {
  const box = createSandbox(t, { git: true, files: RULES })
  LAYOUTS['a submodule'](box)
  box.write('.gitignore', '*.tmp\n')
  const { news } = await watch(box)
  box.write({ 'a.log': '', 'a.tmp': '', 'library/a.log': '', 'library/a.tmp': '' })
  assert.deepEqual(await news(), { 'a.log': 'created', 'library/a.tmp': 'created' })
})

test('an extension that no git knows yet changes nothing', async t => {
  const box = createRepository(t)
  box.git('branch', 'topic')
  box.git('config', 'core.repositoryFormatVersion', '1')
  box.git('config', 'extensions.fromTheFuture', 'true')
  const { check, news } = await watch(box)
  box.write({ 'tracked.log': 'text', 'new.log': '' })
  assert.deepEqual(await news(), { 'tracked.log': 'modified' })
  box.write('.git/HEAD', 'ref: refs/heads/topic\n')
  assert.match((await check()).notice, /main.*topic/)
})

test('a move to reftable in mid-session is no news, and HEAD is still followed', async t => {
  const box = createRepository(t)
  const { check } = await watch(box)
  assert.equal((await check()).notice, null)
  box.git('refs', 'migrate', '--ref-format=reftable')
  assert.equal((await check()).notice, null)
  box.git('switch', '--create', 'topic')
  assert.match((await check()).notice, /main.*topic/)
})

test('with refs in an unknown format the rules hold, and doctor says what does not', async t => {
  const box = createRepository(t, '--ref-format=reftable')
  box.git('config', 'extensions.refStorage', 'future')
  box.remove('.git/reftable')
  const { news } = await watch(box)
  box.write({ 'tracked.log': 'text', 'new.log': '' })
  assert.deepEqual(await news(), { 'tracked.log': 'modified' })
  assert.match((await box.run(['doctor'])).stdout, /HEAD are not followed.*unknown format/)
})

test('a worktree inside the root is left out, but for what was read and for its own sessions', async t => {
  const box = createSandbox(t, { git: true, files: { 'src/a.js': '', 'src/b.js': '' } })
  const { engine, news, observe } = await watch(box)
  box.git('worktree', 'add', '.worktrees/x')
  assert.deepEqual(await news(), {})
  if (onInotify) assert.equal(kernelWatches(engine), 3)

  await engine.call('session/open', { session: 'inside', cwd: box.path('.worktrees/x') })
  assert.deepEqual(await news('inside'), {})
  await observe('.worktrees/x/src/a.js')
  box.write({ '.worktrees/x/src/a.js': 'edited', '.worktrees/x/src/b.js': 'edited' })
  assert.deepEqual(await news(), { '.worktrees/x/src/a.js': 'modified' })
  assert.deepEqual(await news('inside'), { 'src/a.js': 'modified', 'src/b.js': 'modified' })
})
