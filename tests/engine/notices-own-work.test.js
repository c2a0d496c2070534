// The session's own shell work is no news, what it reads there is read, and nothing else is hidden.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { startEngine, startServer } from '../../rig/engine.js'
import { createSandbox } from '../../rig/sandbox.js'
import { until } from '../../rig/wait.js'
import { agentOf, startAgent, versionOf } from '../support/notices.js'

const STOPPING = { stopping: true }
const files = {
  'a.txt': 'one\n',
  'b.txt': 'one\n',
  'src/app.js': 'let a=1\n',
  'src/lib.js': 'let b=2\n',
  '../bin/prettier': String.raw`for f in src/*.js; do sed 's/=/ = /' $f > ../tmp; cat ../tmp > $f; done`,
  '../bin/suite': 'true',
}

async function start(t, settings) {
  const started = await startAgent(t, { git: true, files, settings })
  for (const name of ['prettier', 'suite']) fs.chmodSync(started.box.path(`../bin/${name}`), 0o755)
  await started.a.call('turn', { running: true })
  await started.a.read('a.txt', 'src/app.js')
  return started
}

for (const usePolling of [false, true]) {
  test(`the session's own commands raise no notice${usePolling ? ', polling' : ''}`, async t => {
    const { box, a } = await start(t, { usePolling })
    for (const command of [
      'echo x > b.txt',
      'echo more >> a.txt',
      "sed -i.bak 's/one/two/' a.txt && rm a.txt.bak",
      'mkdir -p out/deep && touch out/deep/1 out/2',
      'cp -r out copy && mv out gone && rm -r gone',
      '../bin/prettier --write .',
      'git add -A && git commit -qm Work',
      'git checkout -qb fix && echo fixed > a.txt && git commit -qam Fix',
      'git switch -q main',
      'git merge -q fix',
      'echo draft > a.txt; git stash -q',
      'git stash pop -q',
      'git reset -q --hard HEAD~',
      'git checkout -q - && ../bin/suite',
      'git branch -m fixed',
      'git commit -q --amend -m "Fix  it" -m "And say why" && ../bin/suite',
      'git checkout -qb "$(basename a/new)" && ../bin/suite',
      'git revert --no-edit HEAD',
      'git rebase -q main --force-rebase --signoff',
      'sed -i s/b/c/ src/lib.js && echo draft >> a.txt',
      'git stash -q && ../bin/suite; git stash pop -q',
      'git stash -q',
      'git stash pop -q && ../bin/suite',
    ]) {
      const before =
        box.git('status', '--short') + box.git('reflog') + JSON.stringify(box.snapshot())
      assert.equal(await a.run(command), undefined, command)
      const after =
        box.git('status', '--short') + box.git('reflog') + JSON.stringify(box.snapshot())
      assert.notEqual(after, before, command)
      assert.equal((await a.step()).notice, null, command)
    }
  })
}

test('they are in the record under its name', async t => {
  const { box, a } = await start(t)
  await a.run('echo x > new.txt; rm b.txt')
  await a.run('../bin/prettier --write src')
  const { changes } = await box.json(['changes'])
  assert.deepEqual(changes.map(({ path, action, session }) => [path, action, session]).sort(), [
    ['b.txt', 'deleted', 'a'],
    ['new.txt', 'created', 'a'],
    ['src/app.js', 'modified', 'a'],
    ['src/lib.js', 'modified', 'a'],
  ])
})

for (const command of [
  'echo x > b.txt',
  'touch a.txt',
  '../bin/suite',
  '../bin/prettier --write .',
  'git commit -q --allow-empty -m Empty',
  'git checkout -qb fix',
  'git restore .',
]) {
  test(`a teammate's edit to a read file during "${command}" is named`, async t => {
    const { box, a } = await start(t)
    await a.run(command, { during: () => box.write('a.txt', 'one\ntheirs\n') })
    const { listed, notice } = await a.step(STOPPING)
    assert.deepEqual(listed, ['- modified: "a.txt"'])
    assert.match(notice, /while your shell command ran.*\+theirs/s)
  })
}

for (const [command, content] of [
  ['../bin/prettier --write .', 'let b = 2\ntheirs()\n'],
  ['../bin/prettier --write . && ../bin/suite', 'let b = 3\n'],
]) {
  test(`"${command}" does not account for ${JSON.stringify(content)}`, async t => {
    const { box, a } = await start(t)
    await a.read('src/lib.js')
    await a.run(command, { during: () => box.write('src/lib.js', content) })
    assert.deepEqual((await a.step()).listed, ['- modified: "src/lib.js"'])
  })
}

test('words that change during a formatter raise no notice, and are not seen', async t => {
  const { box, a } = await start(t)
  await a.run('../bin/prettier --write .', {
    during: () => box.write('src/app.js', 'const a = 1\n'),
  })
  assert.equal((await a.step()).notice, null)
  assert.match(await a.run('rm src/app.js'), /\+const a/)
})

for (const [how, meet] of [
  ['made by an append', a => a.run('echo one >> new.txt')],
  ['found absent', a => a.read('new.txt')],
]) {
  test(`a file that the session ${how} gets a diff`, async t => {
    const { box, a } = await start(t)
    await meet(a)
    await a.step()
    fs.appendFileSync(box.path('new.txt'), 'theirs\n')
    assert.match(await a.run('echo mine > new.txt'), /\+theirs\nKeep/)
  })
}

test("another session's write during a formatter is that session's", async t => {
  const { a, open } = await start(t)
  const b = await open('b')
  await a.run('../bin/prettier --write .', { during: () => b.write('src/app.js', 'theirs()\n') })
  assert.match((await a.step()).notice, /written by session "b".*\+theirs/s)
})

for (const command of ['../bin/suite', 'git commit -q --allow-empty -m Empty']) {
  test(`an edit or a switch of branch during "${command}" is told by name`, async t => {
    const { box, a } = await start(t)
    await a.run(command, { during: () => box.write('b.txt', 'theirs\n') })
    assert.deepEqual((await a.step()).listed, ['- modified: "b.txt"'])
    await a.run(command, { during: () => box.git('switch', '-qc', 'theirs') })
    assert.match((await a.step(STOPPING)).notice, /HEAD moved from "main" .* to "theirs"/)
  })
}

for (const command of [
  'git commit -q --allow-empty -m Mine && ../bin/suite',
  'git commit -qm "Nothing is staged"',
  'git checkout -q main',
  'git checkout -qb fix && ../bin/suite',
  'git merge -q main; ../bin/suite',
]) {
  test(`a teammate's commit during "${command}" is told, with its edit`, async t => {
    const { box, a } = await start(t)
    const during = () => (box.write('a.txt', 'one\ntheirs\n'), box.git('commit', '-qam', 'Theirs'))
    await a.run(command, { during })
    assert.match((await a.step(STOPPING)).notice, /HEAD moved.*"a\.txt".*\+theirs/s)
  })
}

for (const command of ['git checkout -qb fix', 'git checkout b.txt && ../bin/suite']) {
  test(`a teammate's switch during "${command}" is told`, async t => {
    const { box, a } = await start(t)
    await a.run(command, { during: () => box.git('switch', '-qc', 'theirs') })
    assert.match((await a.step(STOPPING)).notice, /HEAD moved .* to "theirs"/)
  })
}

test('its own commit is no news if the notice before it is acknowledged late', async t => {
  const { box, a } = await start(t)
  box.commit()
  const { receipt } = await a.call('check')
  await a.run('git commit -q --allow-empty -m Mine')
  await a.call('ack', { receipt })
  assert.equal((await a.step()).notice, null)
})

for (const command of ['echo more >> a.txt', 'sed -i s/one/two/ a.txt']) {
  test(`"${command}" does not account for a deletion`, async t => {
    const { box, a } = await start(t)
    await a.run(command, { during: () => box.remove('a.txt') })
    assert.deepEqual((await a.step()).listed, ['- deleted: "a.txt"'])
  })
}

test("in a linked worktree too, a teammate's commit is told and its own is not", async t => {
  const { box, open } = await start(t)
  box.git('worktree', 'add', '-qb', 'side', '../side')
  const b = await open('b', { cwd: box.path('../side') })
  const commit = ['commit', '-q', '--allow-empty', '-m']
  const command = `git ${commit.join(' ')} Mine`
  await b.run(command, { cwd: '../side' })
  assert.equal((await b.step()).notice, null)
  await b.run(command, {
    cwd: '../side',
    during: () => box.git('-C', '../side', ...commit, 'Hers'),
  })
  assert.match((await b.step()).notice, /now at "Hers"/)
})

test("a stash that is popped does not account for a teammate's edits meanwhile", async t => {
  const { box, a } = await start(t)
  await a.run('echo mine >> a.txt; sed -i s/one/mine/ b.txt')
  await a.run('git stash -q && git stash pop -q && ../bin/suite', {
    during: () => box.write({ 'a.txt': 'theirs\n', 'b.txt': 'theirs\n' }),
  })
  assert.deepEqual((await a.step()).listed, ['- modified: "a.txt"', '- modified: "b.txt"'])
})

test("a file that test runs rewrite is still named for anyone else's change", async t => {
  const { box, a, open } = await start(t)
  const b = await open('b')
  const append = () => fs.appendFileSync(box.path('b.txt'), 'more\n')
  const inRun = () => a.run('../bin/suite', { during: append })
  const byB = () => a.run('../bin/suite', { during: () => b.write('b.txt', 'b\n') })
  const heard = []
  for (const change of [inRun, inRun, inRun, byB, append, inRun]) {
    await change()
    heard.push((await a.step()).listed.length)
  }
  assert.deepEqual(heard, [1, 1, 0, 1, 1, 1])
})

test("a link that a command makes does not double its target's changes", async t => {
  const { box, a } = await start(t)
  await a.run('ln -s a.txt link')
  box.write('a.txt', 'theirs\n')
  assert.deepEqual((await a.step()).listed, ['- modified: "a.txt"'])
})

test("after a kill in mid-turn, what commands did is the session's own, and read", async t => {
  const { box, engine, a } = await start(t)
  await a.run('git commit -q --allow-empty -m Mine; cat b.txt')
  await a.step()
  const saved = () => Object.entries(box.snapshot(box.stateDir))
  const holdsTheRead = ([name, text]) => /read-files/.test(name) && /b\.txt/.test(text)
  await until(() => saved().some(holdsTheRead), 'the read files to be saved')
  await a.run('echo mine >> a.txt')
  await engine.kill()
  box.write('b.txt', 'one\ntheirs\n')

  const successor = await startEngine(box, { settings: { maxWaitMs: 60_000 } })
  await successor.call('session/open', { session: 'a', cwd: box.project, resume: true })
  const { listed, notice } = await agentOf(box, successor, 'a').step()
  assert.deepEqual(listed, ['- modified: "b.txt"'])
  assert.match(notice, /\+theirs/)
  assert.doesNotMatch(notice, /HEAD/)
})

test('a session that comes back on a new connection is not named to itself', async t => {
  const box = createSandbox(t, { files })
  const server = await startServer(box)
  async function connect(resume) {
    const client = await server.connect({ settings: { maxWaitMs: 60_000 } })
    await client.call('session/open', { session: 'a', cwd: box.project, resume })
    return { client, a: agentOf(box, client, 'a') }
  }
  const first = await connect(false)
  await first.a.read('a.txt')
  const path = box.path('a.txt')
  box.write('a.txt', 'mine\n')
  await first.a.call('observe', { path, version: versionOf(path), wrote: true, provisional: true })
  await first.client.close()
  const { a } = await connect(true)
  const { listed, notice } = await a.step()
  assert.deepEqual(listed, ['- modified: "a.txt"'])
  assert.doesNotMatch(notice, /written by/)
})

test('what a merge brings raises no notice, and is not seen', async t => {
  const { box, a } = await start(t)
  box.git('worktree', 'add', '-qb', 'theirs', '../theirs')
  box.write('../theirs/a.txt', 'one\ntheirs\n')
  box.git('-C', '../theirs', 'commit', '-qam', 'Add a line')
  await a.run('git merge -q theirs')
  assert.equal((await a.step()).notice, null)
  assert.match(await a.run('echo mine > a.txt'), /\+theirs/)
})

test("a background command's output is its own, and can be removed in a later turn", async t => {
  const { box, a } = await start(t)
  const use = { kind: 'shell', command: './serve > server.log', cwd: box.project, background: true }
  await a.attempt(use, () => {})
  box.write('server.log', 'listening\n')
  assert.equal((await a.step()).notice, null)
  await a.call('turn', { running: false })
  box.write('server.log', 'listening\nstopped\n')
  assert.equal(await a.run('rm server.log'), undefined)
})

for (const command of [
  'cat b.txt',
  "sed -n '1,20p' b.txt",
  'head -1 b.txt',
  'grep -n one *.txt',
  'cd src && tail ../b.txt | sort',
  'echo one > b.txt; echo one > b.txt',
]) {
  test(`after "${command}" an edit gets a diff and an extra step`, async t => {
    const { box, a } = await start(t)
    await a.run(command)
    assert.equal((await a.step()).notice, null)
    box.write('b.txt', 'one\ntheirs\n')
    assert.match((await a.step(STOPPING)).notice, /"b\.txt"\n.*\n {5}one\n {4}\+theirs/)
  })
}

for (const [command, isSeen] of [
  ['cat a.txt', true],
  ["sed -n '1,200p' a.txt", true],
  ['head -n 1 a.txt', false],
  ['grep one a.txt', false],
  ['cat a.txt | wc -l', false],
]) {
  test(`"${command}" ${isSeen ? 'shows' : 'does not hide'} a change that is untold`, async t => {
    const { box, a } = await start(t)
    box.write('a.txt', 'one\ntheirs\n')
    await a.run(command)
    assert.deepEqual((await a.step()).listed, isSeen ? [] : ['- modified: "a.txt"'])
  })
}

test('a secrets file that was read by a command gets no diff', async t => {
  const { box, a } = await start(t)
  box.write('.env', 'NAME=\n')
  await a.run('cat .env')
  await a.step()
  box.write('.env', 'NAME=madeupvalue\n')
  const { notice } = await a.step()
  assert.match(notice, /withheld/)
  assert.doesNotMatch(notice, /madeupvalue/)
})

for (const [host, append] of [
  ['gives the command', ({ a }) => a.run('echo more >> a.txt')],
  ['does not', ({ a, box }) => a.shell(() => fs.appendFileSync(box.path('a.txt'), 'more\n'))],
]) {
  test(`the session's appends do not mute a teammate's edit, if the host ${host}`, async t => {
    const started = await start(t)
    const { box, a } = started
    fs.appendFileSync(box.path('a.txt'), 'an earlier edit\n')
    await a.step()
    for (let step = 0; step < 7; step++) {
      await append(started)
      await a.step()
    }
    fs.appendFileSync(box.path('a.txt'), 'theirs\n')
    const { notice } = await a.step(STOPPING)
    assert.match(notice, /\+theirs/)
    assert.doesNotMatch(notice, /still changing/)
  })

  test(`a teammate's edit and switch during a test run are named, if the host ${host}`, async t => {
    const { box, a } = await start(t)
    const during = () => (box.write('a.txt', 'theirs\n'), box.git('switch', '-qc', 'theirs'))
    await (host === 'does not' ? a.shell(during) : a.run('../bin/suite', { during }))
    assert.match((await a.step(STOPPING)).notice, /to "theirs".*"a\.txt".*\+theirs/s)
  })

  test(`a touch before an append changes nothing, if the host ${host}`, async t => {
    const started = await start(t)
    fs.utimesSync(started.box.path('a.txt'), 1e9, 1e9)
    await append(started)
    const { notice } = await started.a.step()
    if (host === 'does not') assert.match(notice, /"a\.txt"\n {2}\(changed while your shell/)
    else assert.equal(notice, null)
  })
}

test('sessions in a folder and in its subfolder name each other, and not themselves', async t => {
  const { box, a, open } = await start(t)
  const b = await open('b', { cwd: box.path('src') })
  await b.run('echo b >> app.js && git commit -qam Work', { cwd: 'src' })
  assert.equal((await b.step()).notice, null)
  assert.match((await a.step()).notice, /"src\/app\.js"\n {2}\(written by session "b"/)
  await a.run('echo a >> src/lib.js')
  assert.match((await b.step()).notice, /"lib\.js"\n {2}\(written by session "a"/)
})

for (const call of ['1', undefined]) {
  test(`workspace/shell ${call ? 'with' : 'without'} an id also ends with the turn`, async t => {
    const { box, a } = await start(t)
    await a.call('shell', { running: true, call })
    await a.call('turn', { running: false })
    await a.call('turn', { running: true })
    box.write('b.txt', 'theirs\n')
    assert.deepEqual((await a.step()).listed, ['- modified: "b.txt"'])
  })

  test(`a command ${call ? 'with' : 'without'} an id that never ends, ends with the turn`, async t => {
    const { box, a } = await start(t)
    await a.raise('before_tool', { kind: 'shell', call, command: 'rm b.txt', cwd: box.project })
    await a.call('turn', { running: false })
    await a.call('turn', { running: true })
    box.write({ 'a.txt': 'theirs\n', 'b.txt': 'theirs\n' })
    const { listed, notice } = await a.step()
    assert.equal(listed.length, 2)
    assert.doesNotMatch(notice, /shell/)
  })
}

test('of two commands that overlap, each accounts for its files until it ends', async t => {
  const { box, a } = await start(t)
  const use = (call, command) => ({ kind: 'shell', call, command, cwd: box.project })
  await a.raise('before_tool', use('1', 'echo x > a.txt'))
  await a.raise('before_tool', use('2', 'echo x > b.txt'))
  box.write('a.txt', 'x\n')
  await a.raise('after_tool', use('1'))
  box.write({ 'a.txt': 'theirs\n', 'b.txt': 'x\n' })
  await a.raise('after_tool', use('2'))
  const { listed, notice } = await a.step()
  assert.deepEqual(listed, ['- modified: "a.txt"'])
  assert.match(notice, /-x\n {4}\+theirs/)
})
