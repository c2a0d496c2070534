// Forwards what happens to each session as the engine's events. The engine decides what follows.
/** @import { Agent, Session } from './dsh.js' */
/** @import { Link } from './link.js' */
/** @import { Stage } from './stage.js' */
import { isSubagent, MOVE_EVENTS, onSessionStart } from './host.js'

const LAST_WORK_MS = 90_000
const EXIT_MS = 4000 // the host allows its disposers five seconds

/**
 * What the host has seen of a session, for an engine that has missed it.
 * @typedef {object} Progress
 * @property {boolean} [hasRun]
 * @property {number} [openTurn] the `seq` of its start
 * @property {number} [settledAt] the log's length at the latest idle that the engine saw through
 * @property {Promise<unknown>} [unflushed] the latest event that may have begun a write
 */

export class Lifecycle {
  /** @type {Map<Session, Progress>} */
  #sessions = new Map()
  #nextEngine = Promise.withResolvers()
  #link

  /** @param {Link} link */
  constructor(link) {
    this.#link = link
  }

  /** Those that have not ended. */
  get sessions() {
    return [...this.#sessions.keys()]
  }

  /** @param {Stage} stage the first row's */
  listen(stage) {
    onSessionStart(stage, ({ session }, source) => {
      this.#link.began(session, source)
      this.#progressOf(session)
      // This opens the session, which starts the crawl while the person is still typing.
      stage.tell('started', session)
    })
    stage.on('session/event', (session, { type, seq, data }) => {
      if (type.startsWith('turn/') || type === 'step/start') this.#progressOf(session).hasRun = true
      if (type === 'turn/start') {
        this.#progressOf(session).openTurn = seq
        stage.tell('turn_began', session)
      }
      if (type === 'turn/end') this.#endTurn(session, seq, data.reason.kind)
      if (type === 'session/title' && this.#sessions.has(session)) this.#raise('retitled', session)
      // Any message tells the engine of the move. Put off, until the host has taken it in itself.
      if (MOVE_EVENTS.includes(type))
        queueMicrotask(stage.guard(() => stage.notify('ping', {}, session)))
    })
    stage.on('agent/status', ({ agent, status }) => status === 'idle' && this.#rest(stage, agent))
    stage.on('session/disposed', session => void stage.guard(() => this.#end(session))())
  }

  /** A new engine knows only which sessions are open. */
  reconnect() {
    for (const [session, { hasRun, openTurn, settledAt }] of this.#sessions) {
      const details = { idle: openTurn === undefined, unchanged: settledAt === session.seq }
      if (hasRun) this.#raise('reconnected', session, details)
    }
    this.#nextEngine.resolve(undefined)
    this.#nextEngine = Promise.withResolvers()
  }

  /**
   * The host flushes about three times a step, so mostly this asks nothing.
   * @param {Stage} stage
   * @param {Session} session
   */
  async flush(stage, session) {
    const progress = this.#sessions.get(session)
    const awaited = progress?.unflushed
    if (!awaited || !stage.answering) return
    const flushed = await stage.wait(stage.raise('flush', session), { timeoutMs: LAST_WORK_MS })
    if (flushed && progress.unflushed === awaited) progress.unflushed = undefined
  }

  /** @param {Stage} stage that is being unloaded, as each is when the host exits */
  leave(stage) {
    const left = [...this.#sessions].map(([session, { settledAt }]) =>
      stage.raise('leaving', session, { unchanged: settledAt === session.seq }).catch(stage.warn),
    )
    return stage.wait(Promise.all(left), { timeoutMs: EXIT_MS })
  }

  /** @param {Session} session */
  #progressOf(session) {
    const progress = this.#sessions.get(session) ?? {}
    this.#sessions.set(session, progress)
    return progress
  }

  /**
   * Raises an event for every feature that is on.
   * @param {string} event
   * @param {Session} session
   * @param {object} [details]
   * @returns {Promise<Record<string, any> | undefined>} their answers, unless the engine gave none
   */
  #raise(event, session, details) {
    const progress = this.#progressOf(session)
    const answered = this.#link
      .request('session/event', { event, ...details }, session)
      .catch(error => void this.#link.warn(error))
      .finally(() => {
        if (progress.unflushed === answered) progress.unflushed = undefined
      })
    progress.unflushed = answered
    return answered
  }

  /**
   * @param {Session} session
   * @param {number} seq
   * @param {string} reason
   */
  #endTurn(session, seq, reason) {
    this.#progressOf(session).openTurn = undefined
    const answered = this.#raise('turn_ended', session, { seq, reason })
    for (const stage of this.#link.stages) stage.turnEnded(session, answered)
  }

  /**
   * A headless run exits once its agent is idle, so there the exit waits for the work that follows.
   * Anywhere else nothing does: not a prompt, not a step.
   * @param {Stage} stage
   * @param {Agent} agent
   */
  #rest(stage, agent) {
    const { session } = agent
    const progress = this.#progressOf(session)
    // A turn that is cancelled during a model request logs no end.
    if (progress.openTurn !== undefined) this.#endTurn(session, progress.openTurn, 'aborted')
    /** @param {boolean} exiting */
    const raiseIdle = async exiting => {
      const { seq } = session
      if (await this.#raise('idle', session, { exiting })) progress.settledAt = seq
    }
    if (isSubagent(session) || !stage.ctx.get('headlessStartup')) return void raiseIdle(false)
    try {
      return agent.runMaintenance((/** @type {AbortSignal} */ signal) =>
        stage.wait(raiseIdle(true), { timeoutMs: LAST_WORK_MS, signal }),
      )
    } catch {
      void raiseIdle(false) // the agent is already at work again
    }
  }

  /** @param {Session} session */
  async #end(session) {
    const restarted = this.#nextEngine.promise
    const progress = this.#sessions.get(session)
    const isHeard = progress && (await this.#raise('ending', session))
    // The host does not wait for this, so the session can be held for the next engine.
    if (progress?.hasRun && !isHeard && !this.#link.engine.answering) {
      await restarted
      await this.#raise('ending', session)
    }
    this.#sessions.delete(session)
    this.#link.close(session)
  }
}
