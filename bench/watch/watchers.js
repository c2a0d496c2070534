// Starts each watcher on a repository, behind one interface. Ready times leave out starting the
// process and loading its code.
import { once } from 'node:events'
import fs from 'node:fs'
import net from 'node:net'
import path from 'node:path'
import readline from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { launch } from '../../rig/process.js'
import {
  binary,
  repository,
  startEngine,
  time,
  until,
  usageOf,
  withScope,
} from '../support/index.js'

/**
 * @typedef {object} Watcher
 * @property {number} pid
 * @property {number} readyMs
 * @property {(session?: string) => Promise<unknown>} [check] asks what changed, if it has a
 *   synchronised call
 * @property {() => Promise<number>} [reported] how many files it has reported since last asked
 * @property {import('../../rig/engine.js').Engine} [engine]
 *
 * @typedef {import('../../rig/sandbox.js').Sandbox} Sandbox
 * @typedef {(sandbox: Sandbox, settings?: object) => Promise<Watcher>} Starter it stops at
 *   `sandbox.after`
 */

export const FLOOR = 'C floor'
export const WATCHKEEP = 'Watchkeep'
export const WATCHMAN = 'Watchman'
export const CHOKIDAR = 'chokidar 4'

const KERNEL_WATCHES = Number(fs.readFileSync('/proc/sys/fs/inotify/max_user_watches', 'utf8'))

/**
 * @param {NodeJS.ReadableStream} input
 * @param {NodeJS.WritableStream} output
 */
function converse(input, output) {
  const lines = readline.createInterface({ input })[Symbol.asyncIterator]()
  async function next() {
    const { value, done } = await lines.next()
    if (done) throw new Error('a watcher stopped answering')
    return value
  }
  return { next, ask: (line = '') => (output.write(`${line}\n`), next()) }
}

/**
 * @param {Sandbox} sandbox
 * @param {string} program
 * @param {string[]} args
 */
async function startProgram(sandbox, program, args) {
  const { child, pid } = launch(sandbox, program, [...args, sandbox.project])
  const { next, ask } = converse(child.stdout, child.stdin)
  return { pid, readyMs: Number(await next()), ask }
}

/** @type {Starter} */
async function startFloor(sandbox) {
  const floor = path.join(repository, 'build/bench-watch-floor')
  const { ask, ...watcher } = await startProgram(sandbox, floor, [])
  return { ...watcher, check: ask }
}

/** @type {(library: string) => Starter} */
const nodePeer = library => async sandbox => {
  const script = path.join(import.meta.dirname, 'node-peer.js')
  const { ask, ...watcher } = await startProgram(sandbox, process.execPath, [script, library])
  // These libraries cannot say when they have caught up, so wait until they fall idle.
  async function reported() {
    for (let before = -1; usageOf(watcher.pid).cpuMs - before > 20; await sleep(1000)) {
      before = usageOf(watcher.pid).cpuMs
    }
    return Number(await ask())
  }
  return { ...watcher, reported }
}

/** @type {Starter} */
async function startWatchman(sandbox) {
  const folder = fs.mkdtempSync(path.join(sandbox.root, 'watchman-'))
  const [socketFile, log, pidFile] = ['socket', 'log', 'pid'].map(name => path.join(folder, name))
  const options = ['--foreground', '--no-save-state', '-U', socketFile, '-o', log]
  const { pid } = launch(sandbox, 'watchman', [...options, '--pidfile', pidFile])
  const socket = await until(() => {
    const attempt = net.connect(socketFile)
    return once(attempt, 'connect').then(
      () => attempt,
      () => undefined,
    )
  }, 'Watchman to listen')
  sandbox.after(() => socket.destroy())
  const { ask } = converse(socket, socket)
  /** @type {(command: string, ...rest: object[]) => Promise<any>} */
  async function call(command, ...rest) {
    const reply = JSON.parse(await ask(JSON.stringify([command, sandbox.project, ...rest])))
    if (reply.error) throw new Error(`Watchman: ${reply.error}`)
    return reply
  }

  let since = ''
  const readyMs = await time(async () => {
    await call('watch')
    since = (await call('clock', { sync_timeout: 600_000 })).clock
  })
  async function check() {
    const reply = await call('query', { since, fields: ['name'] })
    since = reply.clock
    return /** @type {string[]} */ (reply.files)
  }
  const reported = async () => (await check()).filter(name => name.endsWith('.ts')).length
  return { pid, readyMs, check, reported }
}

/** @type {Starter} */
async function startWatchkeep(sandbox, settings) {
  // As the peers do, it may use every watch there is, and a check waits out a whole recovery.
  const engine = await startEngine(sandbox, {
    settings: { maxWaitMs: 60_000, maxWatches: KERNEL_WATCHES, ...settings },
  })
  const session = 'bench'
  const readyMs = await time(() => engine.call('session/open', { session, cwd: sandbox.project }))
  // The tests' client arms a timer for each call, which the other watchers' clients do not.
  const { stdin, stdout } = engine.process.child
  async function check(asking = session) {
    const params = { session: asking }
    stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'workspace/check', params })}\n`)
    const [reply] = await once(stdout, 'data')
    if (!reply.includes('"notice":null')) throw new Error(`a check found something: ${reply}`)
  }
  async function reported() {
    const { changes, receipt } = await engine.call('workspace/check', { session, full: true })
    await engine.call('workspace/ack', { session, receipt })
    const { notice } = await engine.call('workspace/check', { session })
    if (notice) throw new Error('the changes took more than one notice')
    return changes.length
  }
  return { pid: engine.pid, readyMs, check, reported, engine }
}

/** @type {Record<string, Starter>} */
const starters = {
  [FLOOR]: startFloor,
  [WATCHKEEP]: startWatchkeep,
  '@parcel/watcher': nodePeer('@parcel/watcher'),
  [WATCHMAN]: startWatchman,
  [CHOKIDAR]: nodePeer('chokidar'),
}

export const NAMES = Object.keys(starters)

/**
 * Resolves once the named watcher is ready on the sandbox's project. It stops with the scope.
 * @param {import('../../rig/scope.js').Scope} scope
 * @param {string} name
 * @param {Sandbox} sandbox
 * @param {object} [settings] Watchkeep's
 */
export function startWatcher(scope, name, sandbox, settings) {
  /** @type {Sandbox['launch']} */
  const launchEngine = args => launch(scope, binary, args, { env: sandbox.env })
  return starters[name]({ ...sandbox, after: scope.after, launch: launchEngine }, settings)
}

/**
 * Runs `work` with the named watcher, and then stops the watcher.
 * @template T
 * @param {string} name
 * @param {Sandbox} sandbox
 * @param {(watcher: Watcher) => Promise<T>} work
 */
export const withWatcher = (name, sandbox, work) =>
  withScope(async scope => work(await startWatcher(scope, name, sandbox)))
