// Stops a repair at each of its system calls in turn, by strace's fault injection.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { binary, createSandbox, succeeded, until, withScope } from '../support/index.js'
import { launch } from '../../rig/process.js'
import { header, said, toLines } from '../support/session-logs.js'
import {
  entered,
  filesUnder,
  frame,
  HANDOFF,
  mended,
  NOTICE,
  repairCounts,
  spoiltLog,
  store,
  textOf,
} from '../support/spoilt-logs.js'

const CALLS = '/^(p?write(64)?|fsync|rename.*|mkdir.*|fchmod)$'
// The leak checker cannot run under a tracer, and its quarantine would pass for memory in use.
const TRACED = {
  ASAN_OPTIONS: `${process.env.ASAN_OPTIONS ?? ''}:detect_leaks=0:quarantine_size_mb=0`,
}
const FAULTS = {
  'a kill': nth => `signal=KILL:when=${nth}`,
  'a disk that is full for a moment': nth => `error=ENOSPC:when=${nth}`,
  'a disk that stays full': nth => `error=ENOSPC:when=${nth}+`,
}
const [OLD, NEW] = [spoiltLog('s'), spoiltLog('s', mended)]

const backupsIn = box =>
  Object.keys(filesUnder(path.join(box.stateDir, 'v1/log-backups'))).filter(
    file => !file.endsWith('/.lock'),
  )

const hasSavedHandoff = box =>
  Object.entries(filesUnder(path.join(box.stateDir, 'v1/handoffs'))).some(
    ([file, bytes]) => file.endsWith('.json') && bytes.includes(HANDOFF.userMessages[1]),
  )

async function repairTraced(scope, ...options) {
  const box = createSandbox(scope)
  const file = store(box, 's')
  const strace = ['-o', '../trace', '-e', `trace=${CALLS}`, ...options]
  const outcome = await box.exec('strace', [...strace, binary, 'repair', '--yes'], { env: TRACED })
  return { box, file, outcome, trace: box.read('../trace') }
}

/** Gives the log as the fault left it. */
async function assertRecovers({ box, file, outcome, trace }) {
  assert.match(trace, /INJECTED|killed by SIGKILL/)
  assert.doesNotMatch(outcome.stderr, /traceback/)
  const left = textOf(file)
  assert.equal(left, outcome.code === 0 || left === NEW ? NEW : OLD, trace)
  const namedLikeLogs = Object.keys(filesUnder(path.join(box.home, '.dsh'))).filter(name =>
    /\.jsonl(\.zstd)?$/.test(name),
  )
  assert.deepEqual(namedLikeLogs, [file])

  assert.deepEqual(await repairCounts(box), left === OLD ? [1, 0, 0] : [0, 1, 0], trace)
  assert.equal(textOf(file), NEW)
  assert.deepEqual(fs.readdirSync(path.dirname(file)), [path.basename(file)])
  assert.deepEqual(backupsIn(box).map(textOf), [OLD], trace)
  assert.ok(hasSavedHandoff(box), trace)
  return left
}

for (const [fault, injection] of Object.entries(FAULTS)) {
  test(`${fault} at any point leaves the old log or the new`, async t => {
    const clean = await repairTraced(t)
    succeeded(clean.outcome)
    const counts = {}
    const left = new Set()
    for (const call of clean.trace.match(/^\w+(?=\()/gm)) {
      counts[call] = (counts[call] ?? 0) + 1
      const option = `inject=${call}:${injection(counts[call])}`
      await withScope(async scope =>
        left.add(await assertRecovers(await repairTraced(scope, '-e', option))),
      )
    }
    assert.deepEqual(left, new Set([OLD, NEW]))
  })
}

test('the backup and the draft are on disk before the log is replaced', async t => {
  const { file, trace } = await repairTraced(t, '-y')
  const lines = trace.split('\n')
  const replaced = lines.findIndex(line => /^rename/.test(line) && line.includes(`"${file}"`))
  const synced = lines.slice(0, replaced).filter(line => line.startsWith('fsync'))
  for (const name of [/\.watchkeep-draft>/, /\.unfinished>/, /log-backups\/s\/[^/]+>/]) {
    assert.match(synced.join('\n'), name)
  }
  assert.ok(lines[replaced + 1].includes(`<${path.dirname(file)}>`))
})

/** Starts a repair that stops after a system call: by default, once its draft is written. */
async function pausedRepair(box, { call = 'utimensat', nth = 1 } = {}) {
  const strace = ['-D', '-o', '../trace', '-e', `inject=${call}:signal=STOP:when=${nth}`]
  const where = { cwd: box.project, env: { ...box.env, ...TRACED } }
  const running = launch(box, 'strace', [...strace, binary, 'repair', '--yes'], where)
  const hasStopped = () => box.exists('../trace') && /stopped by/.test(box.read('../trace'))
  await until(hasStopped, 'the repair to stop')
  return { pid: running.pid, resume: () => (running.child.kill('SIGCONT'), running.done) }
}

test('a log that is written to meanwhile is left as it is', async t => {
  const box = createSandbox(t)
  const file = store(box, 's')
  const { resume } = await pausedRepair(box)
  const more = toLines([said('Just in.')])
  fs.appendFileSync(file, frame(more))
  const { code, stderr } = await resume()
  assert.equal(code, 1)
  assert.match(stderr, /something wrote to it meanwhile/)
  assert.equal(textOf(file), OLD + more)
  assert.deepEqual(fs.readdirSync(path.dirname(file)), [path.basename(file)])
})

test('a draft that decodes to other events never replaces the log', async t => {
  const faults = [
    text => text.replace('Water', 'Wafer'),
    text => text.replace('completed', 'cancelled'),
    text => text.replace(/.*\n$/, ''),
    text => `${text}{}\n`,
    () => OLD,
  ]
  for (const spoil of faults) {
    const box = createSandbox(t)
    const file = store(box, 's', OLD, 'session.jsonl')
    const { resume } = await pausedRepair(box)
    const [draft] = fs.globSync(`${file}.*`)
    box.write(draft, spoil(box.read(draft)))
    assert.match((await resume()).stderr, /the mended copy (differs|has more)/)
    assert.equal(textOf(file), OLD)
  }
})

test('a second repair does not disturb one that is under way', async t => {
  const box = createSandbox(t)
  const file = store(box, 's')
  const { resume } = await pausedRepair(box)
  assert.match((await box.json(['repair', '--yes'])).error, /another `watchkeep repair`/)
  succeeded(await resume())
  assert.equal(textOf(file), NEW)
})

test('a DSH that starts meanwhile stops the repair', async t => {
  const box = createSandbox(t, { files: { dsh: 'console.log("up"); process.stdin.resume()' } })
  const file = store(box, 's')
  const { resume } = await pausedRepair(box)
  const host = launch(box, process.execPath, ['dsh', 'web'], { cwd: box.project, env: box.env })
  await until(() => host.stdout, 'the host')
  assert.match((await resume()).stderr, /DSH is running/)
  assert.equal(textOf(file), OLD)
})

test('memory grows with neither the log, its frames nor its notices', async t => {
  async function peakKilobytes(batches) {
    const box = createSandbox(t)
    const batch = toLines([said('x'.repeat(16_000)), entered('a', NOTICE)])
    store(box, 's', Buffer.concat([frame(toLines([header('s')])), frame(batch.repeat(batches))]))
    // The first rename is the backup's.
    const { pid, resume } = await pausedRepair(box, { call: '/^rename', nth: 2 })
    const status = box.read(`/proc/${pid}/status`)
    assert.match(succeeded(await resume()).stdout, /1 repaired/)
    return Number(/VmHWM:\s*(\d+)/.exec(status)[1])
  }
  assert.ok((await peakKilobytes(4000)) < (await peakKilobytes(400)) + 10_000)
})
