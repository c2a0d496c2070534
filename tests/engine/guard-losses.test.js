// What a call destroys all the same is named, and can be had back.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { succeeded } from '../support/index.js'
import { startAgent } from '../support/notices.js'

const THEIRS = 'one\ntheirs\n'
const recovered = async (box, file) => succeeded(await box.run(['recover', file])).stdout

async function afterAnEdit(t, settings) {
  const started = await startAgent(t, { git: true, settings, files: { 'a.txt': 'one\n' } })
  await started.a.read('a.txt')
  started.box.write('a.txt', THEIRS)
  return started
}

for (const script of ['echo mine > a.txt', 'rm a.txt', 'git checkout a.txt']) {
  test(`an edit that a script destroys by "${script}" is named once, and kept`, async t => {
    const { box, a } = await afterAnEdit(t)
    box.write('../job.sh', script)
    assert.equal(await a.run('sh ../job.sh'), undefined)
    const { notice } = await a.step({ stopping: true })
    assert.match(notice, /"a\.txt".*watchkeep recover/s)
    assert.match(notice, /\+theirs/)
    assert.equal(await recovered(box, 'a.txt'), THEIRS)
    assert.equal((await a.step()).notice, null)
  })
}

for (const script of ['true', 'echo mine >> a.txt', 'printf "one;\\n  theirs;\\n" > a.txt']) {
  test(`one that outlives "${script}" is an ordinary change, and no copy stays`, async t => {
    const { box, a } = await afterAnEdit(t)
    box.write('../job.sh', script)
    await a.run('sh ../job.sh')
    const { notice } = await a.step()
    assert.match(notice, /theirs/)
    assert.doesNotMatch(notice, /recover/)
    assert.notEqual((await box.run(['recover', 'a.txt'])).code, 0)
  })
}

for (const [how, destroy] of [
  ['a command', a => a.run('echo mine > a.txt')],
  ['a file tool', a => a.save('a.txt', 'mine\n')],
  ['git', a => a.run('git reset --hard')],
]) {
  test(`with the guard off, what ${how} destroys is named and kept`, async t => {
    const { box, a } = await afterAnEdit(t, { guardEnabled: false })
    await destroy(a)
    assert.match((await a.step()).notice, /recover.*\+theirs|\+theirs.*recover/s)
    assert.equal(await recovered(box, 'a.txt'), THEIRS)
    assert.equal((await a.step()).notice, null)
  })
}

for (const [content, isLost] of [
  ['KEY=\n', true],
  ['KEY=other\nMORE=1\n', true],
  ['KEY=madeup\nMORE=1\n', false],
]) {
  test(`a script that leaves ${JSON.stringify(content)} in a secrets file`, async t => {
    const { box, a } = await startAgent(t, { files: { '.env': 'KEY=\n' } })
    await a.read('.env')
    box.write({ '.env': 'KEY=madeup\n', '../new': content, '../job.sh': 'cat ../new > .env' })
    await a.run('sh ../job.sh')
    const { notice } = await a.step()
    assert.equal(/recover/.test(notice), isLost, notice)
    assert.doesNotMatch(notice, /madeup/)
    assert.equal((await box.run(['recover', '.env'])).stdout, isLost ? 'KEY=madeup\n' : '')
  })
}

test('a generator that replaces its own long output has lost nothing', async t => {
  const { box, a } = await startAgent(t, { files: { out: '', '../job.sh': 'seq $1 $2 > out' } })
  await a.read('out')
  for (const range of ['100 200', '300 400']) {
    await a.run(`sh ../job.sh ${range}`)
    assert.doesNotMatch((await a.step()).notice, /recover/)
  }
  assert.match(box.read('out'), /^300/)
})

test('an informed repeat keeps a copy of what the reason could not show', async t => {
  const { box, a } = await startAgent(t, { files: { '.env': 'KEY=\n' } })
  await a.read('.env')
  box.write('.env', 'KEY=madeup\n')
  await a.run('echo KEY= > .env')
  await a.step()
  await a.run('echo KEY= > .env')
  assert.equal((await a.step()).notice, null)
  assert.equal(await recovered(box, '.env'), 'KEY=madeup\n')
})

test('a host that gives no text for its commands has losses named and kept too', async t => {
  const { box, a } = await afterAnEdit(t)
  await a.shell(() => box.write('a.txt', 'mine\n'))
  const { notice } = await a.step()
  assert.match(notice, /watchkeep recover/)
  assert.match(notice, /\+theirs/)
  assert.equal(await recovered(box, 'a.txt'), THEIRS)
})

test('the copy is there if the engine is killed while the script runs', async t => {
  const { box, engine, a } = await afterAnEdit(t)
  await a.raise('before_tool', { kind: 'shell', call: '1', command: './job', cwd: box.project })
  await engine.kill()
  box.write('a.txt', 'mine\n')
  assert.equal(await recovered(box, 'a.txt'), THEIRS)
})

test('a call that ran because its hold came late has its loss named', async t => {
  const { box, a } = await afterAnEdit(t)
  const use = { kind: 'shell', call: '1', command: 'echo mine > a.txt', cwd: box.project }
  assert.ok(await a.raise('before_tool', use))
  box.write('a.txt', 'mine\n')
  await a.raise('after_tool', use)
  assert.match((await a.step()).notice, /\+theirs/)
})

for (const [what, before, theirs, mine] of [
  ['a shortened number', 'timeout = 30\n', 'timeout = 3\n', 'other\n'],
  ['a word that a longer one holds', 'x\n', 'x\nreturn\n', 'x\nreturned\n'],
  ['an operator', 'if a < b\n', 'if a <= b\n', 'if a < b\nmine\n'],
  ['an order of lines', 'a\nb\n', 'b\na\n', 'a\nb\nmine\n'],
]) {
  test(`the loss of ${what} is named and kept`, async t => {
    const { box, a } = await startAgent(t, { files: { 'a.txt': before } })
    await a.read('a.txt')
    box.write({ 'a.txt': theirs, '../new': mine, '../job.sh': 'cat ../new > a.txt' })
    await a.run('sh ../job.sh')
    assert.match((await a.step()).notice, /watchkeep recover/)
    assert.equal(await recovered(box, 'a.txt'), theirs)
  })
}

test("a script's later runs do not take the lost edit's place", async t => {
  const { box, a } = await afterAnEdit(t)
  box.write('../job.sh', 'echo run $1 > a.txt')
  for (const run of [1, 2, 3]) await a.run(`sh ../job.sh ${run}`)
  await a.run('git checkout a.txt')
  assert.match((await a.step()).notice, /recover.*\+theirs/s)
  await a.run('git checkout a.txt')
  assert.equal(box.read('a.txt'), 'one\n')
  assert.equal(await recovered(box, 'a.txt'), THEIRS)
})

test('a warning about one call does not silence what a script destroys', async t => {
  const { box, a } = await startAgent(t, { files: { long: '', '../job.sh': 'echo mine > long' } })
  await a.read('long')
  box.write('long', 'theirs\n'.repeat(50))
  assert.match(await a.run('rm long'), /re-read/)
  await a.step()
  await a.run('sh ../job.sh')
  assert.match((await a.step()).notice, /watchkeep recover/)
})

test('where no copy can be written, a hold stands, and a loss promises none', async t => {
  const env = { XDG_STATE_HOME: import.meta.filename }
  const { box, a } = await startAgent(t, { env, files: { 'a.txt': 'one\n' } })
  await a.read('a.txt')
  box.write({ 'a.txt': THEIRS, '../job.sh': 'echo mine > a.txt' })
  assert.match(await a.run('rm a.txt'), /\+theirs/)
  await a.run('sh ../job.sh')
  const { notice } = await a.step()
  assert.match(notice, /LOST.*\+theirs/s)
  assert.doesNotMatch(notice, /recover/)
})
