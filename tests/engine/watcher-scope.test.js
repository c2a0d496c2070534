// What is watched and what is left out, in each layout of a repository.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { createSandbox } from '../support/index.js'
import { kernelWatches, watch } from '../support/watched.js'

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
  assert.equal(kernelWatches(engine), 101)
})

test('a skipped name is left out at any depth, and links are not followed', async t => {
  const box = createSandbox(t, { files: { 'app/vendor/a.js': '', '../outside/a.txt': '' } })
  fs.symlinkSync('../outside', box.path('link'))
  const { engine, news } = await watch(box, { ignoredDirectories: ['vendor'] })
  assert.equal(kernelWatches(engine), 2)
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
}

for (const [layout, arrange] of Object.entries(LAYOUTS)) {
  test(`git's rules hold, and a switch of branch is told, in ${layout}`, async t => {
    const box = createSandbox(t, { git: true, files: { ...RULES, 'src/index.js': '' } })
    box.write('tracked.log')
    box.git('add', '--force', 'tracked.log')
    box.commit()
    const cwd = box.path(arrange(box))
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

test('a SHA-256 repository is watched without its rules, and doctor says why', async t => {
  const box = createSandbox(t, { files: RULES })
  box.git('init', '--object-format=sha256')
  box.commit()
  const { check, news, observe } = await watch(box)
  box.write({ 'new.log': '', 'new.txt': 'one\n' })
  assert.deepEqual(await news(), { 'new.log': 'created', 'new.txt': 'created' })
  await observe('new.txt')
  box.write('new.txt', 'two\n')
  assert.match((await check()).notice, /-one\n.*\+two/)
  assert.equal((await box.json(['status'], { cwd: 'docs' })).root, box.project)
  assert.match((await box.run(['doctor'])).stdout, /SHA-256/)
})
