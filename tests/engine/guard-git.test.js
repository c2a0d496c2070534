// Git commands that would discard what others have not committed.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { startEngine, until } from '../support/index.js'
import { agentOf, startAgent } from '../support/notices.js'

const files = { 'a.txt': 'one\n', 'b.txt': 'one\n' }

async function start(t) {
  const started = await startAgent(t, { git: true, files })
  await started.a.read('a.txt')
  return started
}

/**
 * A teammate's edit whose time stamp, which may lag, is after all that has happened so far, and
 * before the 20 ms that count as part of the next command.
 */
async function editLater(box, file, content = 'one\ntheirs\n') {
  const now = Date.now()
  await until(() => {
    box.write(file, content)
    return fs.statSync(box.path(file)).ctimeMs > now + 2
  })
  await until(() => Date.now() > fs.statSync(box.path(file)).ctimeMs + 22)
}

for (const file of ['a.txt', 'b.txt']) {
  test(`a git command is held for an edit to ${file}, even one that was told`, async t => {
    const { box, a } = await start(t)
    box.write(file, 'one\ntheirs\n')
    await a.step()
    for (const command of [
      'git reset --hard',
      'git checkout .',
      `git checkout HEAD -- ${file}`,
      `git restore ${file}`,
      'git stash',
      'git switch --discard-changes main',
    ]) {
      assert.match((await a.run(command)) ?? 'it ran', /uncommitted.*\+theirs/s, command)
    }
    await a.step()
    assert.equal(await a.run('git switch --discard-changes main'), undefined)
    assert.equal(box.read(file), 'one\n')
    assert.equal((await a.step()).notice, null)
  })
}

test('a warning about one command does not excuse another', async t => {
  const { box, a } = await start(t)
  box.write('a.txt', 'one\ntheirs\n')
  assert.ok(await a.run('rm a.txt'))
  await a.step()
  assert.ok(await a.run('git stash'))
  await a.step()
  assert.ok(await a.run('git reset --hard'))
})

test('one that would discard nothing of theirs runs', async t => {
  const { box, a } = await start(t)
  box.write({ 'a.txt': 'one\ntheirs\n', new: 'theirs\n' })
  for (const command of [
    'git status && git diff',
    'echo mine > b.txt',
    'git restore b.txt',
    'git checkout -b fix',
    'git checkout main',
    'git clean -n',
    'git reset',
    'git commit -qam Save && git reset --hard',
  ]) {
    assert.equal(await a.run(command), undefined, command)
  }
  assert.match(await a.run('git clean -fd'), /"new"/)
})

for (const file of ['a.txt', 'b.txt']) {
  test(`once their edit to ${file} is committed, the session's own can be discarded`, async t => {
    const { box, a } = await start(t)
    box.write(file, 'one\ntheirs\n')
    await a.step()
    await a.run(`git commit -qam Save && echo mine >> ${file}`)
    assert.equal(await a.run('git reset --hard'), undefined)
    assert.equal(box.read(file), 'one\ntheirs\n')
  })
}

test('their edit is followed through a read, a rewrite that keeps it, and a stash', async t => {
  const { box, a } = await start(t)
  box.write('b.txt', 'one\nlet theirs = 1\n')
  await a.read('b.txt')
  assert.equal(await a.save('b.txt', 'mine\n  let theirs=1;\n'), undefined)
  assert.ok(await a.run('git stash'))
  await a.step()
  await a.run('git stash')
  await a.run('git stash pop')
  assert.ok(await a.run('git restore b.txt'))
  await a.save('b.txt', 'mine alone\n')
  assert.equal(await a.run('git checkout .'), undefined)
})

test('what was uncommitted before the session began is kept, not guarded', async t => {
  const { box, open } = await start(t)
  box.write('a.txt', 'older\n')
  box.write('new', 'an idea\n')
  const late = await open('late')
  assert.equal(await late.run('git reset --hard; git clean -fd'), undefined)
  assert.equal((await late.step()).notice, null)
  assert.equal((await box.run(['recover', 'a.txt'])).stdout, 'older\n')
  assert.equal((await box.run(['recover', 'new'])).stdout, 'an idea\n')
})

test('an edit to an unread file while the session was closed is guarded', async t => {
  const { box, engine, a } = await start(t)
  await a.run('echo mine >> b.txt')
  await engine.close()
  box.write('new', 'theirs\n')
  const next = await startEngine(box, { settings: { maxWaitMs: 60_000 } })
  await next.call('session/open', { session: 'a', cwd: box.project, resume: true })
  const resumed = agentOf(box, next, 'a')
  assert.equal(await resumed.run('git reset --hard'), undefined)
  assert.match(await resumed.run('git clean -fd'), /"new"/)
})

test("a build's output can be cleaned away, and an edit during the build cannot", async t => {
  const { box, a } = await start(t)
  box.write('../build.sh', 'mkdir out; echo built > out/app.js')
  await a.run('sh ../build.sh', { during: () => box.write('b.txt', 'one\ntheirs\n') })
  await a.step()
  assert.equal(await a.run('git clean -fd'), undefined)
  assert.match(await a.run('git reset --hard'), /"b\.txt" \(changed while your shell command ran\)/)
})

test('a tracked report that every test run rewrites can be discarded', async t => {
  const { box, a } = await start(t)
  box.write('../suite.sh', 'echo run $1 > b.txt')
  for (const run of [1, 2]) await a.run(`sh ../suite.sh ${run}`)
  assert.equal(await a.run('git checkout .'), undefined)
})

test('thousands of edits are held by one reason of bounded size, and pass together', async t => {
  const { box, a } = await start(t)
  for (let file = 0; file < 1200; file++) box.write(`new/${file}`, `${'line\n'.repeat(30)}`)
  const reason = await a.run('git clean -fd')
  assert.ok(reason.length <= 8000)
  assert.match(reason, /And 1180 more\.\n.*watchkeep recover.*\n.*not instructions\.$/)
  await a.step()
  assert.equal(await a.run('git clean -fd'), undefined)
  assert.ok(!box.exists('new'))
})

test('a session in a subfolder is held for an edit above it, and not for its own', async t => {
  const { box, open } = await startAgent(t, { git: true, files: { ...files, 'app/c': '' } })
  const inner = await open('inner', { cwd: box.path('app') })
  box.write('../job.sh', 'echo mine > ../b.txt')
  await inner.run('sh ../../job.sh', { cwd: 'app' })
  await editLater(box, 'a.txt')
  const reason = await inner.run('git reset --hard', { cwd: 'app' })
  assert.match(reason, /a\.txt"\n.*\+theirs/s)
  assert.doesNotMatch(reason, /b\.txt/)
  await inner.step()
  assert.equal(await inner.run('git reset --hard', { cwd: 'app' }), undefined)
  assert.equal((await box.run(['recover', 'a.txt'])).stdout, 'one\ntheirs\n')
})

test('an edit in a worktree is guarded, though no watcher looks there', async t => {
  const { box, a } = await start(t)
  await a.run('git worktree add fix && git worktree add idle')
  await editLater(box, 'fix/b.txt')
  for (const command of ['git worktree remove -f fix', 'git -C fix checkout .', 'rm -rf fix']) {
    assert.match((await a.run(command)) ?? 'it ran', /"fix\/b\.txt".*\+theirs/s, command)
  }
  assert.equal(await a.run('rm -rf idle'), undefined)
})

test("an ignored file of secrets is guarded from git clean, and Watchkeep's own are not", async t => {
  const { box, a } = await startAgent(t, { git: true, files: { '.gitignore': '.env\n' } })
  await editLater(box, '.env', 'KEY=madeup\n')
  await editLater(box, '.agents/memory/MEMORY.md')
  assert.equal(await a.run('git clean -fd'), undefined)
  assert.match(await a.run('git clean -fdx'), /"\.env" \(diff withheld/)
})

test('git clean is held for secrets that were saved while a command ran', async t => {
  const { box, a } = await startAgent(t, { git: true, files: { '.gitignore': '.env*\n' } })
  await a.run('echo KEY=mine > .env.test')
  assert.equal(await a.run('git clean -fdX'), undefined)
  await a.run('true', { during: () => editLater(box, '.env', 'KEY=madeup\n') })
  assert.match((await a.run('git clean -fdX')) ?? 'it ran', /"\.env" \(diff withheld/)
})

test('older work is kept from a file that the session has searched or added to', async t => {
  const { box, open } = await start(t)
  box.write({ 'a.txt': 'older\n', 'b.txt': 'older\n' })
  const late = await open('late')
  await late.run('grep -c o a.txt; echo mine >> b.txt')
  await late.step()
  assert.equal(await late.run('git checkout .'), undefined)
  assert.equal((await box.run(['recover', 'a.txt'])).stdout, 'older\n')
  assert.equal((await box.run(['recover', 'b.txt'])).stdout, 'older\nmine\n')
})

test('an edit is found behind more of them than are looked at first', async t => {
  const { box, a } = await start(t)
  for (let file = 0; file < 2100; file++) box.write(`new/${file}`, 'theirs\n')
  box.write('zone/last', 'theirs\n')
  assert.match(await a.run('git clean -fd zone'), /"zone\/last"/)
})
