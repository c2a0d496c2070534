// The watcher beside its peers and the floor, on one git repository: start-up, memory, the cost of
// a check, and a burst of changes. BENCH_FILES=1000000 runs it on a million files.
import fs from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import {
  median,
  medianTime,
  repeat,
  size,
  table,
  targets,
  time,
  usageOf,
  withScope,
} from './support/index.js'
import { createRepository, fileAt, FILES } from './support/repository.js'
import {
  CHOKIDAR,
  FLOOR,
  NAMES,
  startWatcher,
  WATCHKEEP,
  WATCHMAN,
  withWatcher,
} from './watch/watchers.js'

/** @typedef {import('./watch/watchers.js').Sandbox} Sandbox */

// Past this size chokidar, with a watch and 9 KB for every file, cannot join at all, and the kernel
// has too few watches for two watchers at once.
const LARGE = FILES > 100_000
const RUNS = size(LARGE ? 3 : 5, 1)
const CHECK_ROUNDS = size(50, 5)
const CHECKS_A_ROUND = 100
const READ_FILES = 200
const SMALL_TREE = 1000
const MORE_SESSIONS = 20
const SETTLE_MS = 2500
const IDLE_MS = size(5000, 1000)
const BURST = Math.min(50_000, FILES / 2)

const names = NAMES.filter(name => name !== CHOKIDAR || !LARGE)

/**
 * Takes turns, so that a slow spell of the machine falls on all alike.
 * @param {Sandbox} repository
 */
async function measureStarts(repository) {
  /** @type {{ name: string, readyMs: number, cpuMs: number, residentMb: number }[]} */
  const starts = []
  for (let run = 0; run < RUNS; run++) {
    // chokidar takes longer than all the other runs together, and is far from any target.
    for (const name of names.filter(name => name !== CHOKIDAR || run === 0)) {
      await withWatcher(name, repository, async ({ pid, readyMs }) =>
        starts.push({ name, readyMs, ...usageOf(pid) }),
      )
    }
  }
  return Object.fromEntries(
    names.map(name => {
      /** @param {'readyMs' | 'cpuMs' | 'residentMb'} key */
      const of = key => median(starts.filter(start => start.name === name).map(start => start[key]))
      return [name, { readyMs: of('readyMs'), cpuMs: of('cpuMs'), residentMb: of('residentMb') }]
    }),
  )
}

/**
 * All run at once and take short turns, for the same reason.
 * @param {Sandbox} repository
 * @param {Sandbox} small
 */
const measureChecks = (repository, small) =>
  withScope(async scope => {
    const own = await startWatcher(scope, WATCHKEEP, repository)
    await own.engine?.call('session/open', { session: 'reader', cwd: repository.project })
    for (let index = 0; index < READ_FILES; index++) {
      const path = repository.path(fileAt(index * Math.floor(FILES / READ_FILES)))
      await own.engine?.call('workspace/observe', { session: 'reader', path })
    }
    const checks = [
      (await startWatcher(scope, FLOOR, small)).check,
      own.check,
      (await startWatcher(scope, WATCHKEEP, small)).check,
      () => own.check?.('reader'),
      (await startWatcher(scope, WATCHMAN, LARGE ? small : repository)).check,
    ]
    const rounds = await repeat(CHECK_ROUNDS, () =>
      repeat(checks.length, column => medianTime(CHECKS_A_ROUND, () => checks[column]?.())),
    )
    const [floor, plain, smallTree, withReads, watchman] = checks.map((_, column) =>
      median(rounds.map(round => round[column])),
    )
    return { floor, plain, smallTree, withReads, watchman }
  })

/**
 * How often the process was put on a CPU, in any of its threads.
 * @param {number} pid
 */
const wakeUps = pid =>
  fs
    .readdirSync(`/proc/${pid}/task`)
    .map(task =>
      Number(fs.readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8').split(' ')[2]),
    )
    .reduce((sum, count) => sum + count)

/** @param {Sandbox} repository */
const measureRest = repository =>
  withWatcher(WATCHKEEP, repository, async ({ pid, engine }) => {
    const alone = usageOf(pid).residentMb
    for (let index = 0; index < MORE_SESSIONS; index++) {
      await engine?.call('session/open', { session: `more-${index}`, cwd: repository.project })
    }
    const sessionMb = (usageOf(pid).residentMb - alone) / MORE_SESSIONS
    await sleep(SETTLE_MS) // lets the work that follows an opening end
    const before = wakeUps(pid)
    await sleep(IDLE_MS)
    return { sessionMb, idleWakeUps: wakeUps(pid) - before }
  })

/**
 * @param {string} name
 * @param {Sandbox} repository
 * @param {boolean} stalled whether the watcher is stopped meanwhile, so that its queue overflows
 */
const measureBurst = (name, repository, stalled) =>
  withWatcher(name, repository, async ({ pid, reported }) => {
    const before = usageOf(pid).cpuMs
    if (stalled) process.kill(pid, 'SIGSTOP')
    for (let index = 0; index < BURST; index++)
      fs.appendFileSync(repository.path(fileAt(index)), '\n')
    process.kill(pid, 'SIGCONT')
    let files = 0
    const answerMs = await time(async () => (files = (await reported?.()) ?? 0))
    return { name, stalled, files, answerMs, cpuMs: usageOf(pid).cpuMs - before }
  })

await withScope(async scope => {
  const repository = createRepository(scope)
  const starts = await measureStarts(repository)
  table(
    `Start-up on ${FILES.toLocaleString('en-US')} files`,
    Object.entries(starts).map(([name, { readyMs, cpuMs, residentMb }]) => ({
      Watcher: name,
      'Ready, ms': readyMs,
      'x floor': readyMs / starts[FLOOR].readyMs,
      'Process CPU, ms': cpuMs,
      'Resident, MB': residentMb,
    })),
  )

  const checks = await measureChecks(repository, createRepository(scope, SMALL_TREE))
  table('A check with nothing changed, from Node', [
    { Watcher: FLOOR, 'Median, ms': checks.floor },
    { Watcher: WATCHKEEP, 'Median, ms': checks.plain },
    { Watcher: `${WATCHKEEP}, ${SMALL_TREE} files`, 'Median, ms': checks.smallTree },
    { Watcher: `${WATCHKEEP}, ${READ_FILES} files read`, 'Median, ms': checks.withReads },
    {
      Watcher: LARGE ? `${WATCHMAN}, ${SMALL_TREE} files` : WATCHMAN,
      'Median, ms': checks.watchman,
    },
  ])

  const rest = await measureRest(repository)
  const bursts = []
  for (const name of names.filter(name => name !== FLOOR)) {
    for (const stalled of [false, true]) bursts.push(await measureBurst(name, repository, stalled))
  }
  table(
    `A burst that changes ${BURST.toLocaleString('en-US')} files`,
    bursts.map(({ name, stalled, files, answerMs, cpuMs }) => ({
      Watcher: stalled ? `${name}, stopped meanwhile` : name,
      'Files reported': files,
      'CPU, ms': cpuMs,
      'Answer, ms': [WATCHKEEP, WATCHMAN].includes(name) ? answerMs : '',
    })),
  )

  const own = starts[WATCHKEEP]
  const peers = names.filter(name => name !== FLOOR && name !== WATCHKEEP)
  const fastestPeerMs = Math.min(...peers.map(name => starts[name].readyMs))
  const lost = bursts.filter(({ name }) => name === WATCHKEEP).map(({ files }) => BURST - files)
  const scale = Math.max(1, FILES / 100_000)
  targets([
    { name: 'Ready, against the floor', value: own.readyMs / starts[FLOOR].readyMs, atMost: 1.5 },
    { name: 'Ready, against the fastest peer', value: own.readyMs / fastestPeerMs, atMost: 1 },
    { name: 'Resident when ready', value: own.residentMb, unit: 'MB', atMost: 40 * scale },
    { name: 'Each further session', value: rest.sessionMb, unit: 'MB', atMost: 0.5 },
    { name: 'While idle', value: rest.idleWakeUps, unit: 'wake-ups', atMost: 0 },
    { name: 'A check, against Watchman', value: checks.plain / checks.watchman, atMost: 1 },
    { name: 'With files read, likewise', value: checks.withReads / checks.watchman, atMost: 5 },
    { name: 'A check, against a small tree', value: checks.plain / checks.smallTree, atMost: 1.3 },
    { name: 'Lost in a burst', value: Math.max(...lost.map(Math.abs)), unit: 'files', atMost: 0 },
  ])
})
