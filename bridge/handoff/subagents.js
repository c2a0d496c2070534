// Finds out whether a session has a background subagent at work.
/** @import { Session } from '../dsh.js' */
/** @import { Stage } from '../stage.js' */
import { once } from 'node:events'
import { listSubagents, onSessionStart, unsettledSubagents } from '../host.js'

const LIST_MS = 5000

export class Subagents {
  #ctx
  /** @type {Map<string, string | undefined>} The parent of each run that has not ended. */
  #runs = new Map()
  /** @type {WeakSet<Session>} Those whose every run we have heard of. */
  #followed = new WeakSet()

  /** @param {Stage} stage */
  constructor(stage) {
    const ctx = (this.#ctx = stage.ctx)
    onSessionStart(stage, agent => this.#followed.add(agent.session))
    stage.on('subagent/start', ({ runId, id }) => {
      this.#runs.set(runId, ctx.get('agents')?.get(id)?.session.header.parentSession)
    })
    stage.on('subagent/end', ({ runId }) => void this.#runs.delete(runId))
  }

  /**
   * Asks the best source that can tell. Gives neither key if none can.
   * @param {Session} session
   * @returns {Promise<{ running?: boolean, unsettledMs?: number }>}
   */
  async of(session) {
    const running = await this.#askService(session).catch(() => undefined)
    if (running !== undefined) return { running }
    const starts = unsettledSubagents(session)
    if (starts?.length) return { unsettledMs: Date.now() - Math.max(...starts) }
    if (starts) return { running: false }
    const parents = [...this.#runs.values()]
    if (parents.includes(session.id)) return { running: true }
    return this.#followed.has(session) && !parents.includes(undefined) ? { running: false } : {}
  }

  /** @param {Session} session */
  async #askService(session) {
    const deadline = AbortSignal.timeout(LIST_MS)
    const rows = await Promise.race([
      listSubagents(this.#ctx, session, deadline),
      once(deadline, 'abort').then(() => undefined),
    ])
    if (!rows) return undefined
    // A row's own `activity` says only that the child is loaded.
    const agents = this.#ctx.get('agents')
    if (rows.some(row => row.mode === 'continuable' && agents.get(row.id)?.status === 'running')) {
      return true
    }
    return rows.every(row => row.kind === 'child') ? false : undefined
  }
}
