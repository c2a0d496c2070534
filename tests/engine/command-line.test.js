import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createSandbox } from '../support/index.js'

test('bad usage exits with 2 and points at the help', async t => {
  const box = createSandbox(t)
  for (const [args, message] of [
    [[], /name a command/],
    [['nope'], /unknown command nope/],
    [['status', '--nope'], /unknown option --nope\nTry `watchkeep status --help`/],
    [['status', 'extra'], /unexpected argument extra/],
    [['status', '--project'], /--project needs DIR/],
    [['serve', '--json'], /no --json/],
  ]) {
    const { code, stdout, stderr } = await box.run(args)
    assert.deepEqual({ code, stdout }, { code: 2, stdout: '' })
    assert.match(stderr, message)
  }
})

test('every command has help', async t => {
  const box = createSandbox(t)
  const { stdout } = await box.run(['--help'])
  const names = [...stdout.matchAll(/^ {2}([a-z]+)/gm)].map(match => match[1])
  assert.ok(names.includes('doctor'))
  for (const name of names) {
    assert.match((await box.run([name, '--help'])).stdout, new RegExp(`^Usage: watchkeep ${name} `))
  }
})

test('a failure still prints JSON', async t => {
  const { code, stdout } = await createSandbox(t).run(['doctor', '--json', '--project=missing'])
  assert.equal(code, 1)
  assert.deepEqual(JSON.parse(stdout), {
    ok: false,
    findings: [],
    error: 'missing is not a folder; name one that exists',
  })
})

test('so does bad usage, wherever --json stands', async t => {
  const box = createSandbox(t)
  for (const [args, error] of [
    [['doctor', '--nope', '--json'], 'unknown option --nope'],
    [['policy', '--json'], 'name a command'],
    [['--json', 'nope'], 'unknown command nope'],
  ]) {
    const { code, stdout } = await box.run(args)
    assert.deepEqual([code, JSON.parse(stdout).error], [2, error])
  }
})

test("the project is git's top level, else the folder itself", async t => {
  const box = createSandbox(t, {
    git: true,
    files: { 'src/deep/a.txt': 'a', '../plain/sub/b.txt': 'b' },
  })
  box.git('worktree', 'add', '--quiet', 'linked')
  box.git('init', '--quiet', '--object-format=sha256', 'src/modern')
  const rootAt = async (cwd, ...args) => (await box.json(['status', ...args], { cwd })).root
  assert.equal(await rootAt('src/deep'), box.project)
  assert.equal(await rootAt('linked/src'), box.path('linked'))
  assert.equal(await rootAt('src/modern'), box.path('src/modern'))
  assert.equal(await rootAt('../plain/sub'), box.path('../plain/sub'))
  assert.equal(await rootAt('.', '--project', 'src'), box.path('src'))
})

test('status and doctor write nothing in the project', async t => {
  const box = createSandbox(t)
  assert.equal((await box.run(['status'])).code, 0)
  assert.equal((await box.run(['doctor'])).code, 0)
  assert.equal(box.exists('.agents'), false)
})
