// Two hosts and six lines of work on one project, under everything that can go wrong at once.
/** @import { Sandbox } from '../../rig/sandbox.js' */
/** @import { Scope } from '../../rig/scope.js' */
/** @import { Web } from '../../rig/web.js' */
import fs from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { readArchive } from '../../tests/support/session-logs.js'
import * as bench from '../support/index.js'
import { work } from './agent.js'
import { addBranches, disturbances } from './disturbances.js'
import { createModel, FACT } from './model.js'

const AGENTS_PER_HOST = 3
const KILL_EVERY_MS = 23_000
const SAMPLE_EVERY_MS = 1_000
const FAULTS = [
  'Failed turns',
  'Failed commands',
  'Lost changes',
  'Lost memory entries',
  'Lost imports',
  'Incomplete archives',
  'Stray processes',
]
const SETTINGS = {
  'project-context': {
    consolidateIntervalMs: 5_000,
    forceDedupeMs: 0,
    autolearnIntervalMs: 30_000,
    handoffKeepTokens: 200,
    maxMemoryChars: 200_000,
    maxDailyTokens: 2_000_000_000,
  },
}

/** @typedef {ReturnType<typeof createRun>} Run */

/** @param {number} minutes */
function createRun(minutes) {
  const end = Date.now() + minutes * 60_000
  /** @type {Record<string, number>} */
  const counts = {}
  /** @param {string} name */
  const count = name => (counts[name] = (counts[name] ?? 0) + 1)
  return {
    counts,
    count,
    /** All that memory must hold in the end. @type {string[]} */
    facts: [],
    /** @type {Map<string, Web>} */
    sessions: new Map(),
    going: () => Date.now() < end,
    /** @type {(name: string, detail: string) => void} */
    fault(name, detail) {
      count(name)
      console.error(`${name}: ${detail}`)
    },
  }
}

/**
 * Two DSH homes of one user, so the hosts also share Watchkeep's state and cache.
 * @param {Scope} scope
 * @param {ReturnType<typeof createModel>} model
 */
async function startHosts(scope, { route }) {
  const sandbox = bench.createSandbox(scope, { git: true })
  addBranches(sandbox)
  const { XDG_CONFIG_HOME, XDG_STATE_HOME, XDG_CACHE_HOME } = sandbox.env
  const env = { XDG_CONFIG_HOME, XDG_STATE_HOME, XDG_CACHE_HOME }
  const options = { route, settings: SETTINGS }
  const steady = await bench.startHost(scope, { ...options, sandbox })
  const second = bench.createSandbox(scope, { kept: sandbox.project, env })
  return { sandbox, steady, harried: await bench.startHost(scope, { ...options, sandbox: second }) }
}

/**
 * The processes that have the sandbox's state folder in their environment.
 * @param {Sandbox} sandbox
 */
function processesIn(sandbox) {
  return fs.readdirSync('/proc').filter(pid => {
    try {
      return fs.readFileSync(`/proc/${pid}/environ`, 'utf8').includes(sandbox.root)
    } catch {
      return false // not a process, or another user's
    }
  })
}

/**
 * With a model that answers again, every fact must reach memory.
 * @param {Run} run
 * @param {Sandbox} sandbox
 * @param {string[]} lastSessions
 */
async function checkMemory(run, sandbox, lastSessions) {
  for (const session of lastSessions) {
    const update = () => run.sessions.get(session)?.outcome(session, '/context-update')
    await bench.until(async () => /nothing new/i.test((await update())?.text ?? ''), 'a last pass')
  }
  const remembered = new Set((await sandbox.json(['memory'])).text.match(FACT))
  for (const fact of run.facts) if (!remembered.has(fact)) run.fault('Lost memory entries', fact)
}

/**
 * Stops the hosts, and compares each archive with what its host had logged.
 * @param {Run} run
 * @param {Sandbox} sandbox
 */
async function checkArchives(run, sandbox) {
  const logged = new Map()
  for (const [session, web] of run.sessions) logged.set(session, await web.events(session))
  await Promise.all([...new Set(run.sessions.values())].map(web => web.stop()))
  for (const [session, events] of logged) {
    const archived = readArchive(sandbox, session).events.slice(0, events.length)
    if (!isDeepStrictEqual(archived, events)) run.fault('Incomplete archives', session)
  }
}

/**
 * @param {Run} run
 * @param {ReturnType<typeof bench.usageOf>[]} samples of the engine that was never killed
 */
function report(run, samples) {
  const size = Math.floor(samples.length / 4)
  const quarters = [0, 1, 2, 3].map(quarter => {
    const part = samples.slice(quarter * size, (quarter + 1) * size)
    return {
      Quarter: quarter + 1,
      'Resident (MB)': bench.median(part.map(sample => sample.residentMb)),
      Descriptors: bench.median(part.map(sample => sample.descriptors)),
    }
  })
  const done = Object.entries(run.counts).filter(([name]) => !FAULTS.includes(name))
  bench.table(
    'What happened',
    done.map(([name, count]) => ({ What: name, Count: count })),
  )
  bench.table('The engine that was never killed (medians)', quarters)
  bench.targets([
    ...FAULTS.map(name => ({ name, value: run.counts[name] ?? 0, unit: '', atMost: 0 })),
    .../** @type {const} */ (['Resident (MB)', 'Descriptors']).map(figure => ({
      name: `${figure}, last quarter against the second`,
      value: quarters[3][figure] / quarters[1][figure],
      atMost: 1.2,
    })),
  ])
}

await bench.withScope(async scope => {
  const model = createModel()
  const { sandbox, steady, harried } = await startHosts(scope, model)
  const run = createRun(Number(process.argv[2]))
  /** @type {ReturnType<typeof bench.usageOf>[]} */
  const samples = []
  const chores = [
    ...disturbances(run, sandbox),
    {
      name: 'Engine kills',
      everyMs: KILL_EVERY_MS,
      act: () => process.kill(bench.engineOf(harried.web), 'SIGKILL'),
    },
    {
      name: 'Samples',
      everyMs: SAMPLE_EVERY_MS,
      act: () => samples.push(bench.usageOf(bench.engineOf(steady.web))),
    },
  ].map(async ({ name, everyMs, act }) => {
    while (await sleep(everyMs).then(run.going)) await act(run.count(name))
  })
  const agents = [steady, harried].flatMap((host, index) =>
    Array.from({ length: AGENTS_PER_HOST }, (_, n) => work(run, host, `ledger-${index}-${n}.txt`)),
  )
  const [lastSessions] = await Promise.all([Promise.all(agents), ...chores])

  model.flaky = false
  await checkMemory(run, sandbox, lastSessions)
  await checkArchives(run, sandbox)
  for (const pid of processesIn(sandbox)) run.fault('Stray processes', pid)
  sandbox.git('fsck')
  Object.assign(run.counts, {
    'Memory entries': run.facts.length,
    "The plugin's model calls": model.calls,
    'Of those, made to fail': model.failures,
  })
  report(run, samples)
})
