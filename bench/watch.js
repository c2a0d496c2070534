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
  wakeUpsOf,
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
const MANY_READ_FILES = size(5000, 1000)
const SMALL_TREE = 1000
const MORE_SESSIONS = 20
const SETTLE_MS = 2500
const IDLE_MS = size(5000, 1000)
const BURST = Math.min(50_000, FILES / 2)

// Watchman's query does not wait for the writes to cease, as a check does by default.
const UNWAITING = `${WATCHKEEP}, debounceMs 0`
const ANSWERING = [WATCHKEEP, UNWAITING, WATCHMAN]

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
 * Opens a session that has read so many files, spread over the tree. Resolves to its check.
 * @param {import('./watch/watchers.js').Watcher} own
 * @param {Sandbox} repository
 * @param {number} files
 */
async function reader({ engine, check }, repository, files) {
  const session = `reader-${files}`
  await engine?.call('session/open', { session, cwd: repository.project })
  for (let index = 0; index < files; index++) {
    const path = repository.path(fileAt(index * Math.floor(FILES / files)))
    await engine?.call('workspace/observe', { session, path })
  }
  return () => check?.(session)
}

/**
 * All run at once and take short turns, for the same reason.
 * @param {Sandbox} repository
 * @param {Sandbox} small
 */
const measureChecks = (repository, small) =>
  withScope(async scope => {
    const own = await startWatcher(scope, WATCHKEEP, repository)
    const checks = [
      (await startWatcher(scope, FLOOR, small)).check,
      own.check,
      (await startWatcher(scope, WATCHKEEP, small)).check,
      await reader(own, repository, READ_FILES),
      await reader(own, repository, MANY_READ_FILES),
      (await startWatcher(scope, WATCHMAN, LARGE ? small : repository)).check,
    ]
    const rounds = await repeat(CHECK_ROUNDS, () =>
      repeat(checks.length, column => medianTime(CHECKS_A_ROUND, () => checks[column]?.())),
    )
    const [floor, plain, smallTree, withReads, withMany, watchman] = checks.map((_, column) =>
      median(rounds.map(round => round[column])),
    )
    return { floor, plain, smallTree, withReads, withMany, watchman }
  })

/** @param {Sandbox} repository */
const measureRest = repository =>
  withWatcher(WATCHKEEP, repository, async ({ pid, engine }) => {
    const alone = usageOf(pid).residentMb
    for (let index = 0; index < MORE_SESSIONS; index++) {
      await engine?.call('session/open', { session: `more-${index}`, cwd: repository.project })
    }
    const sessionMb = (usageOf(pid).residentMb - alone) / MORE_SESSIONS
    await sleep(SETTLE_MS) // lets the work that follows an opening end
    const before = wakeUpsOf(pid)
    await sleep(IDLE_MS)
    return { sessionMb, idleWakeUps: wakeUpsOf(pid) - before }
  })

/**
 * @param {string} name
 * @param {Sandbox} repository
 * @param {boolean} stalled whether the watcher is stopped meanwhile, so that its queue overflows
 */
const measureBurst = (name, repository, stalled) =>
  withScope(async scope => {
    const { pid, reported } = await (name === UNWAITING
      ? startWatcher(scope, WATCHKEEP, repository, { debounceMs: 0 })
      : startWatcher(scope, name, repository))
    const before = usageOf(pid).cpuMs
    if (stalled) process.kill(pid, 'SIGSTOP')
    for (let index = 0; index < BURST; index++)
      fs.appendFileSync(repository.path(fileAt(index)), '\n')
    process.kill(pid, 'SIGCONT')
    let files = 0
    const answerMs = await time(async () => (files = (await reported?.()) ?? 0))
    return { name, stalled, files, answerMs, cpuMs: usageOf(pid).cpuMs - before }
  })

/**
 * Those whose answers are compared take several turns, since Watchman's time varies twofold.
 * @param {Sandbox} repository
 */
async function measureBursts(repository) {
  const rounds = await repeat(RUNS, () =>
    repeat(ANSWERING.length, column => measureBurst(ANSWERING[column], repository, false)),
  )
  const bursts = ANSWERING.map((name, column) => {
    const runs = rounds.map(round => round[column])
    return {
      name,
      stalled: false,
      files: (runs.find(run => run.files !== BURST) ?? runs[0]).files,
      answerMs: median(runs.map(run => run.answerMs)),
      cpuMs: median(runs.map(run => run.cpuMs)),
    }
  })
  for (const name of names.filter(name => name !== FLOOR)) {
    if (!ANSWERING.includes(name)) bursts.push(await measureBurst(name, repository, false))
    bursts.push(await measureBurst(name, repository, true))
  }
  return bursts.sort((a, b) => Number(a.stalled) - Number(b.stalled))
}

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
    { Watcher: `${WATCHKEEP}, ${MANY_READ_FILES} files read`, 'Median, ms': checks.withMany },
    {
      Watcher: LARGE ? `${WATCHMAN}, ${SMALL_TREE} files` : WATCHMAN,
      'Median, ms': checks.watchman,
    },
  ])

  const rest = await measureRest(repository)
  const bursts = await measureBursts(repository)
  table(
    `A burst that changes ${BURST.toLocaleString('en-US')} files`,
    bursts.map(({ name, stalled, files, answerMs, cpuMs }) => ({
      Watcher: stalled ? `${name}, stopped meanwhile` : name,
      'Files reported': files,
      'CPU, ms': cpuMs,
      'Answer, ms': ANSWERING.includes(name) ? answerMs : '',
    })),
  )

  const own = starts[WATCHKEEP]
  const peers = names.filter(name => name !== FLOOR && name !== WATCHKEEP)
  const fastestPeerMs = Math.min(...peers.map(name => starts[name].readyMs))
  const lost = bursts
    .filter(({ name }) => name.startsWith(WATCHKEEP))
    .map(({ files }) => BURST - files)
  /** @param {string} name */
  const answerOf = name => bursts.find(burst => burst.name === name)?.answerMs ?? NaN
  const scale = Math.max(1, FILES / 100_000)
  targets([
    { name: 'Ready, against the floor', value: own.readyMs / starts[FLOOR].readyMs, atMost: 1.5 },
    { name: 'Ready, against the fastest peer', value: own.readyMs / fastestPeerMs, atMost: 1 },
    { name: 'Resident when ready', value: own.residentMb, unit: 'MB', atMost: 40 * scale },
    { name: 'Each further session', value: rest.sessionMb, unit: 'MB', atMost: 0.5 },
    { name: 'While idle', value: rest.idleWakeUps, unit: 'wake-ups', atMost: 0 },
    { name: 'A check, against Watchman', value: checks.plain / checks.watchman, atMost: 1 },
    { name: 'With files read, likewise', value: checks.withReads / checks.watchman, atMost: 5 },
    { name: 'With many read, against none', value: checks.withMany / checks.plain, atMost: 5 },
    { name: 'A check, against a small tree', value: checks.plain / checks.smallTree, atMost: 1.3 },
    { name: 'Lost in a burst', value: Math.max(...lost.map(Math.abs)), unit: 'files', atMost: 0 },
    {
      name: 'A burst, against Watchman',
      value: answerOf(WATCHKEEP) / answerOf(WATCHMAN),
      atMost: 3,
    },
  ])
})
