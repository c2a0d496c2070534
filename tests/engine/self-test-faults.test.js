// The self-test on a system that misbehaves: strace fails a system call, or only pretends to make it.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { binary, createSandbox } from '../support/index.js'
import { TRACED } from '../support/memory.js'

/** Runs `watchkeep` under strace, and checks that it left no temporary file. */
async function traced(sandbox, options, args) {
  const temporary = path.join(sandbox.root, 'tmp')
  fs.mkdirSync(temporary)
  const strace = ['-o', '../trace', ...options, binary, ...args]
  const outcome = await sandbox.exec('strace', strace, { env: { ...TRACED, TMPDIR: temporary } })
  assert.deepEqual(fs.readdirSync(temporary), [])
  return outcome
}

const injecting = fault => ['-e', `trace=${fault.split(':')[0]}`, '-e', `inject=${fault}`]
const SELF_TEST = ['doctor', '--self-test']

for (const [fault, area, problem] of [
  ['/^rename:retval=0', 'files', /no such file/i],
  ['flock:retval=0', 'locks', /one file's lock to two processes/],
  ['inotify_add_watch:retval=1', 'watcher', /after a new file it reported nothing/],
  ['setitimer:retval=0', 'sandbox', /an endless loop was not stopped by its limit/],
  ['setitimer:signal=KILL', 'sandbox', /a sound script .* ended the policy worker/],
  ['pwrite64:error=ENOSPC', 'search', /cannot use the search index .* full/],
  ['bind:error=EACCES', 'socket', /permission denied/i],
  ['listen:signal=KILL', 'socket', /its process ended with signal 9/],
]) {
  test(`the self-test finds ${fault}`, async t => {
    const options = ['-f', ...injecting(fault)]
    const { code, stdout } = await traced(createSandbox(t), options, [...SELF_TEST, '--json'])
    const { ok, checks, findings } = JSON.parse(stdout)
    const finding = findings.find(each => each.area === area)
    assert.match(finding?.problem ?? stdout, problem)
    assert.ok(finding.remedy && !finding.advice)
    assert.equal(checks.find(check => check.area === area).ok, false)
    assert.deepEqual([code, ok, checks.length], [1, false, 7])
  })
}

for (const [part, file, fault, problem] of [
  ['locks', 'held/file.lock', '/^unlink:retval=0', /a dead process's lock was not taken over/],
  ['git', '花园 garden/.git/refs/heads/main', '/^p?read(v|64)?$:retval=0', /refs are damaged/],
  [
    'watcher',
    '花园 garden/.gitignore',
    '/^p?read(v|64)?$:retval=0',
    /git ignores.*created build\/out\.txt/,
  ],
]) {
  test(`the trial of ${part} finds ${fault} on ${file}`, async t => {
    const sandbox = createSandbox(t)
    const options = ['-f', '-P', sandbox.path('new', file), ...injecting(fault)]
    const { code, stdout } = await traced(sandbox, options, ['trial', part, '--in=new', '--json'])
    assert.match(JSON.parse(stdout).error ?? stdout, problem)
    assert.equal(code, 1)
  })
}

test('a watcher that has to poll is a note, and no failure', async t => {
  const options = ['-f', ...injecting('inotify_init1:error=EMFILE')]
  const { code, stdout } = await traced(createSandbox(t), options, SELF_TEST)
  assert.match(stdout, /^Note: The watcher polls (\d+) of \1 folders here \(kernel_instances\)$/m)
  assert.equal(code, 0)
})

test('the self-test starts no other program', async t => {
  const sandbox = createSandbox(t)
  assert.equal((await traced(sandbox, ['-f', '-e', 'trace=execve'], SELF_TEST)).code, 0)
  const programs = sandbox.read('../trace').match(/(?<=execve\(")[^"]+/g)
  assert.ok(programs.length > 7)
  assert.deepEqual(
    programs.filter(program => !/\/(watchkeep|exe)$/.test(program)),
    [],
  )
})

test('Ctrl-C ends the self-test, which still cleans up', async t => {
  const options = injecting('wait4:signal=INT:when=2')
  const { code, stderr } = await traced(createSandbox(t), options, SELF_TEST)
  assert.equal(stderr, 'watchkeep: the self-test was interrupted\n')
  assert.equal(code, 1)
})
