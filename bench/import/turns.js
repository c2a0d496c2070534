// What archiving a turn costs, through the real bridge and engine, in a session of a given length.
import { EventEmitter } from 'node:events'
import * as plugin from '../../bridge/index.js'
import * as archiveRow from '../../bridge/stages/archive.js'
import { session as inventSession } from '../support/corpus.js'
import { binary, median, repeat, time } from '../support/index.js'

const TURNS = 101
const EVENTS_PER_TURN = 100

/** The few parts of DSH's plugin context that these two rows use. */
function createContext() {
  const bus = new EventEmitter()
  const services = new Map()
  /** @type {(() => unknown)[]} */
  const disposers = []
  /** @type {any} */
  const ctx = {
    logger: console,
    on: bus.on.bind(bus),
    get: services.get.bind(services),
    provide: services.set.bind(services),
    effect: (/** @type {any} */ setUp) => disposers.push(setUp()),
    inject: (/** @type {string[]} */ names, /** @type {any} */ apply) =>
      names.every(name => services.has(name)) && apply(ctx),
    emit: (/** @type {string} */ name, /** @type {any[]} */ ...args) =>
      Promise.all(bus.listeners(name).map(listener => listener(...args))),
    dispose: () => Promise.all(disposers.map(dispose => dispose())),
  }
  return ctx
}

/**
 * @param {import('../../rig/sandbox.js').Sandbox} sandbox
 * @param {number} length events before the first measured turn
 */
export async function measureTurns(sandbox, length) {
  /** @param {number} number @param {number} events */
  const invent = (number, events) =>
    inventSession(number, events)
      .lines.slice(1, events + 1)
      .map(line => JSON.parse(line))
  const log = invent(0, length)
  const turn = [
    ...invent(1, EVENTS_PER_TURN),
    { type: 'turn/end', data: { reason: { kind: 'completed' } } },
  ]
  const session = {
    id: `turns-${length}`,
    header: { id: `turns-${length}`, cwd: sandbox.project },
    get seq() {
      return log.length
    },
    // As in DSH, reading the events copies them all.
    get events() {
      return Object.freeze([...log])
    },
  }

  Object.assign(process.env, sandbox.env, { WATCHKEEP_BIN: binary })
  const ctx = createContext()
  plugin.apply(ctx, {})
  archiveRow.apply(ctx, {})
  async function runTurn() {
    for (const event of turn) {
      log.push({ ...event, seq: log.length })
      void ctx.emit('session/event', session, log.at(-1))
    }
    await ctx.emit('agent/status', { agent: { session }, status: 'idle' })
    await ctx.emit('session/flush', session)
  }

  const connection = ctx.get('watchkeep').connect(session)
  await connection.request('ping', {})
  let first = true
  let slowestPingMs = 0
  const firstWrite = time(runTurn).finally(() => (first = false))
  while (first) {
    slowestPingMs = Math.max(slowestPingMs, await time(() => connection.request('ping', {})))
  }

  // Medians, because the garbage of the first write is collected during some of these.
  const turns = await repeat(TURNS, async () => {
    const before = process.cpuUsage()
    const wallMs = await time(runTurn)
    const { user, system } = process.cpuUsage(before)
    return { wallMs, cpuMs: (user + system) / 1000 }
  })
  await ctx.dispose()
  const archived = sandbox.read(`.agents/memory/session-logs/${session.id}/session.jsonl`)
  if (!archived.endsWith(`${JSON.stringify(log.at(-1))}\n`))
    throw new Error('the archive is behind')
  const turnMs = median(turns.map(({ wallMs }) => wallMs))
  const bridgeCpuMs = median(turns.map(({ cpuMs }) => cpuMs))
  return { firstWriteMs: await firstWrite, slowestPingMs, turnMs, bridgeCpuMs }
}
