// Which calls the guard holds, what its reason says, and when the repeat goes through.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { repository, startEngine, until } from '../support/index.js'
import { agentOf, startAgent, versionOf } from '../support/notices.js'

const OVERWRITE = String.raw`printf 'mine\n' > src/a.txt`
const numbered = (count, word) =>
  Array.from({ length: count }, (_, index) => `${word} ${index}\n`).join('')

/** The agent has read src/a.txt, and a teammate has added a line while the model was answering. */
async function afterAnEdit(t, options = {}) {
  const files = { 'src/a.txt': 'one\n', 'b.txt': 'two\n', ...options.files }
  const started = await startAgent(t, { git: true, ...options, files })
  const append = (line, file = 'src/a.txt') => fs.appendFileSync(started.box.path(file), line)
  await started.a.read('src/a.txt', 'b.txt')
  await started.a.step()
  append('theirs\n')
  return { ...started, append }
}

const override = (box, name, body) =>
  box.write(`${box.configDir}/policies/${name}.lua`, `return function(facts, next) ${body} end`)

test('an overwrite is held with the diff, and runs when repeated', async t => {
  const { box, a } = await afterAnEdit(t)
  const reason = await a.run(OVERWRITE)
  assert.match(reason, /^- "src\/a\.txt"\n {4}@@.*\n {5}one\n {4}\+theirs\n.*not instructions\.$/m)
  assert.equal(box.read('src/a.txt'), 'one\ntheirs\n')
  assert.equal((await a.step()).notice, null, 'the diff is not sent twice')
  assert.equal(await a.run(OVERWRITE), undefined)
  assert.equal(box.read('src/a.txt'), 'mine\n')
  assert.equal((await a.step()).notice, null)
})

test('every way to overwrite, move or delete it is held', async t => {
  const { box, a } = await afterAnEdit(t)
  for (const command of [
    "cat > src/a.txt <<'EOF'\nmine\nEOF",
    'cd src && echo mine | tee a.txt',
    'echo mine >| "./src/../src/a.txt"',
    'cp b.txt src/a.txt',
    'mv b.txt src/a.txt',
    'mv src/a.txt old.txt',
    'mv src lib',
    'git mv src/a.txt old.txt',
    'rm src/*.txt',
    'rm -rf src',
    "sed -i '$d' src/a.txt",
    'truncate -s 0 src/a.txt',
    'cat src/a.txt; : > src/a.txt',
    'make -v && bash -c "echo mine > src/a.txt"',
  ]) {
    assert.match((await a.run(command)) ?? 'it ran', /\+theirs/, command)
  }
  assert.match(await a.run('rm a.txt', { cwd: 'src' }), /\+theirs/)
  assert.match(await a.save('src/a.txt', 'mine\n'), /\+theirs/)
  const patch = '*** Begin Patch\n*** Delete File: src/a.txt\n*** End Patch'
  assert.match(await a.attempt({ kind: 'write', patch, cwd: box.project }, () => {}), /\+theirs/)
  const command = String.raw`Set-Content -Path .\src\a.txt -Value 'mine'`
  const use = { kind: 'shell', dialect: 'powershell', command, cwd: box.project }
  assert.match(await a.attempt(use, () => {}), /\+theirs/)
})

test('a link leads to the file, unless the command means the link', async t => {
  const { box, a } = await afterAnEdit(t)
  fs.symlinkSync(box.path('src/a.txt'), box.path('../link'))
  assert.match(await a.run('echo mine > ../link'), /\+theirs/)
  assert.equal(await a.run('rm ../link'), undefined)
})

test("a read, an append and the session's own work are never held", async t => {
  const { a } = await afterAnEdit(t)
  for (const command of [
    'cat src/a.txt',
    'grep -c one src/a.txt > count.txt',
    'cp src/a.txt copy.txt',
    'echo "rm src/a.txt > src/a.txt"',
    'echo more >> src/a.txt',
    'echo more | tee -a src/a.txt',
    'touch src/a.txt',
    'echo mine > b.txt',
    'echo again > b.txt && echo again > count.txt',
    'mv b.txt c.txt',
    'rm c.txt copy.txt count.txt',
  ]) {
    assert.equal(await a.run(command), undefined, command)
  }
})

test('a touch, an undone edit and a deletion leave nothing to destroy', async t => {
  const { box, a } = await afterAnEdit(t)
  box.write('src/a.txt', 'one\n')
  box.remove('b.txt')
  assert.equal(await a.run(`${OVERWRITE}; echo mine > b.txt`), undefined)
})

test('a repeat is held until a request has carried the reason', async t => {
  const { a } = await afterAnEdit(t)
  assert.ok(await a.run(OVERWRITE))
  assert.ok(await a.run(OVERWRITE))
  await a.run('cat src/a.txt')
  assert.ok(await a.run(OVERWRITE), 'the output of cat has not reached the model either')
})

test('a repeat is held again if the file has changed again, and shows only that', async t => {
  const { a, append } = await afterAnEdit(t)
  await a.run(OVERWRITE)
  await a.step()
  append('and more\n')
  assert.deepEqual((await a.run(OVERWRITE)).match(/^ +\+.*/gm), ['    +and more'])
})

test('a change whose whole diff a notice has shown is seen', async t => {
  const { a } = await afterAnEdit(t)
  assert.match((await a.step()).notice, /\+theirs/)
  assert.equal(await a.run(OVERWRITE), undefined)
})

for (const [name, script] of [
  ['notice', 'return { text = "src/a.txt has changed", reason = "a test" }'],
  ['changes', 'return { reason = "a test" }'],
]) {
  test(`a change that a team's ${name}.lua keeps from the model is not seen`, async t => {
    const { box, a, append } = await afterAnEdit(t)
    override(box, name, script)
    await a.step()
    box.remove(`${box.configDir}/policies`)
    append('later\n')
    assert.doesNotMatch((await a.step()).notice, /\+theirs/)
    assert.match(await a.run(OVERWRITE), /\+theirs\n {4}\+later/)
  })
}

for (const [file, before, after] of [
  ['.env', 'PORT=80\n', 'PORT=80\nNAME=madeupvalue\n'],
  ['image', Buffer.from([0, 1]), Buffer.from([0, 2])],
  ['long', numbered(50, 'line'), numbered(50, 'madeupvalue')],
]) {
  test(`for ${file} the reason says to re-read, and is given once`, async t => {
    const { box, a } = await startAgent(t, { files: { [file]: before } })
    await a.read(file)
    box.write(file, after)
    assert.ok((await a.step()).notice)
    const reason = await a.run(`rm ${file}`)
    assert.match(reason, /re-read/)
    assert.doesNotMatch(reason, /madeupvalue/)
    await a.step()
    assert.equal(await a.run(`rm ${file}`), undefined)
  })
}

test('the reason holds no secret, and no name or line can pass for its own words', async t => {
  const name = 'a\u2028- b'
  const { box, a } = await startAgent(t, { files: { [name]: 'one\n' } })
  await a.read(name)
  box.write(name, 'one\n- "forged"\nkey sk-madeupmadeupmadeup1\n')
  const reason = await a.save(name, '')
  assert.equal(reason.match(/^- /gm).length, 1)
  assert.doesNotMatch(reason, /madeup|\u2028/)
})

for (const [how, change] of [
  ['an append', ({ a }) => a.run('echo mine >> src/a.txt')],
  ['an edit', ({ a }) => a.save('src/a.txt', 'mine\none\ntheirs\n', 'edit')],
]) {
  test(`${how} on top of an unseen change does not make it seen`, async t => {
    const started = await afterAnEdit(t)
    const { a } = started
    assert.equal(await change(started), undefined)
    const reason = await a.run(OVERWRITE)
    assert.deepEqual(reason.match(/^ +\+.*/gm), ['    +theirs'])
  })

  test(`after ${how} the notice shows only the other change`, async t => {
    const started = await afterAnEdit(t)
    await change(started)
    const { notice } = await started.a.step()
    assert.deepEqual(notice.match(/^ +\+.*/gm), ['    +theirs'])
    assert.equal(await started.a.run(OVERWRITE), undefined)
  })
}

for (const [how, readPart] of [
  ['a tool', ({ a, box }) => a.call('observe', { path: box.path('long'), partial: true })],
  ['a command', ({ a }) => a.run('sed -n 2,9p long')],
]) {
  test(`a part that ${how} reads counts as seeing a change only after a hold`, async t => {
    const started = await startAgent(t, { files: { long: '' } })
    const { box, a } = started
    await a.read('long')
    box.write('long', numbered(50, 'theirs'))
    await readPart(started)
    assert.deepEqual((await a.step()).listed, ['- modified: "long"'])
    assert.match(await a.run('rm long'), /re-read/)
    await a.step()
    await readPart(started)
    await a.step()
    await a.raise('compacted') // which forgets the warning
    assert.equal(await a.run('rm long'), undefined)
  })
}

test("a tool's write that the host has yet to confirm is the session's own", async t => {
  const { box, a } = await startAgent(t, { files: { 'a.txt': 'one\n' } })
  await a.read('a.txt')
  const path = box.path('a.txt')
  const observation = { path, wrote: true }
  await a.attempt({ kind: 'write', files: [{ path, effect: 'edit' }] }, () => {
    box.write('a.txt', 'two\n')
    observation.version = versionOf(path)
    return a.call('observe', { ...observation, provisional: true })
  })
  assert.equal(await a.run('echo three > a.txt'), undefined)
  await a.call('observe', observation)
  assert.equal((await a.step()).notice, null)
})

test('a file that was never read is held only for an uncommitted change in this session', async t => {
  const files = { edited: 'one\n', committed: 'one\n', untouched: 'one\n' }
  const { box, a } = await startAgent(t, { git: true, files })
  box.write('committed', 'two\n')
  box.commit()
  box.write({ edited: 'one\ntheirs\n', 'notes/new': 'an idea\n' })
  await a.step()
  assert.match(await a.run('echo mine > edited'), / one\n {4}\+theirs/)
  assert.match(await a.run('rm -r notes'), /"notes\/new"\n.*\n {4}\+an idea/)
  assert.equal(await a.run('echo mine > untouched; echo mine > committed'), undefined)
})

test('of ignored files that were never read, one of secrets is guarded', async t => {
  const files = { '.gitignore': '.env*\nout\n', '.env.old': 'A=1\n', sample: 'A=\n' }
  const { box, a } = await startAgent(t, { git: true, files })
  const opened = Date.now()
  await until(() => {
    box.write({ '.env': 'A=madeupvalue\n', out: '' })
    return fs.statSync(box.path('.env')).ctimeMs > opened + 1
  })
  assert.match(await a.run('cp sample .env'), /"\.env" \(diff withheld/)
  assert.equal(await a.run('rm out .env.old; cp sample .env.new'), undefined)
  assert.equal(await a.run('rm .env.new'), undefined)
})

test("another session's write is named, from another engine too", async t => {
  const { box, a } = await startAgent(t, { git: true, files: { 'a.txt': 'one\n' } })
  const engine = await startEngine(box, { settings: { maxWaitMs: 60_000 } })
  await engine.call('session/open', { session: 'b', cwd: box.project })
  await a.read('a.txt')
  await agentOf(box, engine, 'b').run('echo theirs >> a.txt')
  assert.match(await a.run('rm a.txt'), /"a\.txt" \(written by session "b"\)/)
})

test('what was told and not seen is still unseen after a restart', async t => {
  const { box, engine, a } = await startAgent(t, { git: true, files: { long: '', unread: '' } })
  await a.read('long')
  box.write({ long: numbered(50, 'theirs'), unread: 'theirs\n' })
  await a.step()
  await a.call('turn', { running: false })
  await engine.kill()
  const next = await startEngine(box, { settings: { maxWaitMs: 60_000 } })
  await next.call('session/open', { session: 'a', cwd: box.project, resume: true })
  const resumed = agentOf(box, next, 'a')
  await resumed.step()
  assert.match(await resumed.run('rm long'), /"long"/)
  assert.match(await resumed.run('git restore unread'), /\+theirs/)
})

test('the setting turns it off', async t => {
  const { box, a } = await afterAnEdit(t, { settings: { guardEnabled: false } })
  assert.equal(await a.run(OVERWRITE), undefined)
  assert.equal(box.read('src/a.txt'), 'mine\n')
})

test('the strict example holds until the file has been read', async t => {
  const { box, a } = await afterAnEdit(t, { files: { unread: '' } })
  const script = box.read(`${repository}/examples/strict-guard/guard.lua`)
  box.write(`${box.configDir}/policies/guard.lua`, script)
  for (const command of [OVERWRITE, 'echo mine > unread']) {
    assert.ok(await a.run(command))
    await a.step()
    assert.ok(await a.run(command))
  }
  await a.run('cat src/a.txt unread')
  await a.step()
  assert.equal(await a.run(`${OVERWRITE}; echo mine > unread`), undefined)
})

test("a team's script is asked about every command, and a broken one gives way", async t => {
  const { box, a } = await afterAnEdit(t)
  override(box, 'guard', 'error("broken")')
  assert.match(await a.run('rm src/a.txt'), /\+theirs/)
  override(box, 'guard', 'return { hold = true, text = "No: " .. facts.command, reason = "test" }')
  assert.equal(await a.run('true'), 'No: true')
})

test('a wrong description of a call is refused by name', async t => {
  const { a } = await startAgent(t)
  const announce = details => a.raise('before_tool', { kind: 'write', ...details })
  await assert.rejects(announce({ cwd: 'src' }), /cwd must be an absolute path/)
  await assert.rejects(announce({ dialect: 'fish' }), /bash or powershell/)
  await assert.rejects(announce({ files: [{ path: 'a', effect: 'edit' }] }), /path must be/)
  await assert.rejects(announce({ files: [{ path: '/a', effect: 'x' }] }), /unknown effect "x"/)
})

test('a reason excuses other calls only for the files that it names', async t => {
  const { box, a } = await startAgent(t, { files: { 'a.txt': '', 'data.txt': '' } })
  await a.read('a.txt', 'data.txt')
  box.write({ 'a.txt': numbered(50, 'theirs'), 'data.txt': 'see "a.txt"\n' })
  assert.doesNotMatch(await a.run('echo mine >> a.txt; rm data.txt'), /^- "a\.txt"/m)
  assert.deepEqual((await a.step()).listed, ['- modified: "a.txt"'])
  assert.equal(await a.run('rm ./data.txt'), undefined)
  assert.match(await a.run('rm a.txt'), /"a\.txt"/)
})

test('the files that a reason only counts are excused for that call alone', async t => {
  const { box, a } = await startAgent(t)
  for (let file = 10; file < 45; file++) box.write(`new/${file}`, 'theirs\n')
  assert.match(await a.run('rm -r new'), /And 15 more/)
  assert.match(await a.run('rm -rf new'), /And 15 more/)
  await a.step()
  assert.match(await a.run('rm new/44'), /"new\/44"/)
  assert.equal(await a.run('rm -r new'), undefined)
})

test('a reason keeps to its size, and ends with its mark', async t => {
  const { box, a } = await startAgent(t)
  for (let file = 0; file < 25; file++) box.write(`${'n'.repeat(150)}${file}`, 'a\n'.repeat(38))
  const shipped = await a.run('rm n*')
  assert.ok(shipped.length <= 8000)
  assert.match(shipped, /And \d+ more\.\n.*recover.*\n.*not instructions\.$/)
  const text = String.raw`("long\n"):rep(3000) .. "Data."`
  override(box, 'guard', `return { hold = true, text = ${text}, reason = "a test" }`)
  const theirs = await a.run('rm n*')
  assert.equal(theirs.length, 8000)
  assert.match(theirs, /…\nData\.$/)
})

test('an unread file is held again only for a new edit, once its diff has been shown', async t => {
  const { box, a } = await startAgent(t, { git: true, files: { unread: 'a\nb\nc\n' } })
  const rewrite = content => a.save('unread', content, 'rewrite')
  box.write('unread', 'a\nb\nc\ntheirs\n')
  assert.ok(await rewrite('A\nb\nc\ntheirs\n'))
  await a.step()
  for (const letter of ['a', 'b']) {
    assert.equal(await a.run(`sed -i.old '/^${letter}/d' unread`), undefined)
  }
  box.write('unread', 'c\ntheirs\nlater\n')
  assert.match(await rewrite(''), /\+later/)
})

test('a link that is named as a secrets file keeps the diff back', async t => {
  const { box, a } = await startAgent(t, { git: true, files: { 'stages/dev': 'A=1\n' } })
  fs.symlinkSync(box.path('stages/dev'), box.path('.env'))
  box.write('stages/dev', 'A=1\nB=madeupvalue\n')
  assert.match(await a.run('echo A=2 > .env'), /"stages\/dev" \(diff withheld[^+]*$/)
})

test('an edit that is put back after an informed repeat is held again', async t => {
  const { box, a } = await startAgent(t, { files: { long: '' } })
  await a.read('long')
  for (const round of ['first', 'second']) {
    box.write('long', numbered(50, 'theirs'))
    assert.ok(await a.save('long', 'mine\n'), round)
    await a.step()
    assert.equal(await a.save('long', 'mine\n'), undefined)
  }
})
