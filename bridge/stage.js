// What a row of the profile uses to talk to the engine. Nothing here can throw into the host.
/** @import { Agent, Context, Session } from './dsh.js' */
/** @import { Handler } from './connection.js' */
/** @import { Link } from './link.js' */
import { COMMANDS } from './commands.js'
import { contained } from './faults.js'
import { followConfig } from './host.js'
import { runCommand } from './slash.js'

const LAST_WORD_MS = 200

/**
 * What a stage's set-up may return.
 * @typedef {object} Hooks
 * @property {() => unknown} [engineRestarted] a new engine knows only which sessions are open
 * @property {(session: Session, answers: Promise<any>) => unknown} [turnEnded] the engine has just been told
 * @property {() => boolean} [isUsable] false while the host lacks what the feature needs
 * @property {() => string[]} [missing] absent host features, each with what that turns off
 */

export class Stage {
  #link
  #feature
  #stopping = new AbortController()
  /** @type {Promise<unknown> | undefined} */
  #stopped
  /** @type {Hooks} */
  #hooks = {}

  /**
   * @param {Context} ctx
   * @param {Link} link
   * @param {string} [feature] of the engine, which this row turns on; the first row has none
   */
  constructor(ctx, link, feature) {
    this.ctx = ctx
    this.lifecycle = link.lifecycle
    this.mirror = link.mirror
    this.#feature = feature
    this.#link = link
    this.warn = link.warn
    this.tellUser = link.tellUser
    /** Aborts when the stage begins to stop. */
    this.signal = this.#stopping.signal
  }

  /** The row's feature, unless it cannot work now. */
  get featureOn() {
    return this.signal.aborted || this.#hooks.isUsable?.() === false ? undefined : this.#feature
  }

  /** False while the engine is down or stuck: skip what only matters if it is answered in time. */
  get answering() {
    return this.#link.engine.answering
  }

  /**
   * Listens to a host event. A fault is logged and gives undefined, so a listener that must pass
   * on the result of `next()` uses `ctx.on`, with `guard` around its own part.
   * @param {string} event
   * @param {(...args: any[]) => unknown} listener
   */
  on(event, listener) {
    this.ctx.on(event, this.guard(listener))
  }

  /**
   * @template {any[]} Args
   * @param {(...args: Args) => any} action
   */
  guard(action) {
    return contained(this.warn, action)
  }

  /**
   * Rejects if the engine refuses, is down or ends. Never let the host await it without `wait`.
   * @param {string} method
   * @param {object} params
   * @param {Session} [session] is opened if need be, and its id is added to `params`
   * @returns {Promise<any>}
   */
  request(method, params, session) {
    return this.#link.request(method, params, session)
  }

  /**
   * Raises an event for this row's feature alone, and gives its answer. Rejects as `request` does.
   * @param {string} event
   * @param {Session} session
   * @param {object} [details]
   * @returns {Promise<any>}
   */
  async raise(event, session, details) {
    const feature = /** @type {string} */ (this.#feature)
    const answers = await this.request('session/event', { event, feature, ...details }, session)
    if (answers[feature]?.problem) throw new Error(answers[feature].problem)
    return answers[feature] ?? {}
  }

  /**
   * Like `raise`, with no answer. From the first row, every feature that is on hears it.
   * @param {string} event
   * @param {Session} session
   * @param {object} [details]
   */
  tell(event, session, details) {
    this.notify('session/event', { event, feature: this.#feature, ...details }, session)
  }

  /**
   * Dropped while the engine is down.
   * @param {string} method
   * @param {object} params
   * @param {Session} [session]
   */
  notify(method, params, session) {
    if (!this.#link.engine.connection) return
    this.#link
      .connectFor(method, params, session)
      .notify(method, { session: session?.id, ...params })
  }

  /**
   * For anything the host waits on. Gives undefined at once when the engine is down or stuck, and
   * when `work` fails (which is logged), the time is up or the signal aborts. `work` itself goes on.
   * @template T
   * @param {Promise<T>} work
   * @param {{ timeoutMs?: number, signal?: AbortSignal }} [limits]
   * @returns {Promise<T | undefined>}
   */
  wait(work, limits) {
    return this.#link.engine.wait(work, limits).catch(error => void this.warn(error))
  }

  /**
   * For what a step waits on. Gives undefined unless the engine answers in time.
   * @param {() => Promise<any>} request is not made while the engine is down or stuck
   * @param {AbortSignal} signal
   */
  async inTime(request, signal) {
    if (!this.answering || this.signal.aborted) return undefined
    // A stuck engine is known for one by then.
    const timeoutMs = this.#link.engine.patienceMs + LAST_WORD_MS
    return this.wait(request(), { signal, timeoutMs })
  }

  /**
   * Answers a request from the engine.
   * @param {string} method
   * @param {Handler} handler
   */
  handle(method, handler) {
    this.#link.engine.handlers.set(method, handler)
  }

  /**
   * Like `handle`, for a request about a session that is open in the engine.
   * @param {string} method
   * @param {(session: Session, params: any) => unknown} handler
   */
  handleForSession(method, handler) {
    this.handle(method, params => {
      const session = this.#link.sessionById(params.session)
      if (!session) throw new Error(`session ${params.session} is not open`)
      return handler(session, params)
    })
  }

  /**
   * Registers a slash command that the engine answers.
   * @param {keyof typeof COMMANDS} name
   */
  command(name) {
    // Without a hint, the browser would send the command's arguments to the model.
    const { description, hint } = COMMANDS[name]
    /** @param {{ agent: Agent, rawInput: string }} invocation */
    const handler = ({ agent, rawInput }) =>
      runCommand(this, this.#link, agent.session, { name, input: rawInput })
    this.ctx.inject(
      ['commands'],
      this.guard(
        ctx => void ctx.get('commands').register({ name, description, input: { hint }, handler }),
      ),
    )
  }

  /** @param {(stage: Stage) => Hooks | void} setUp */
  start(setUp) {
    this.#link.stages.add(this)
    this.ctx.effect(() => () => this.stop())
    this.#hooks = this.guard(setUp)(this) ?? {}
  }

  stop() {
    this.#stopping.abort()
    this.#stopped ??= this.#leave()
    return this.#stopped
  }

  engineRestarted() {
    void this.guard(() => this.#hooks.engineRestarted?.())()
  }

  /**
   * @param {Session} session
   * @param {Promise<unknown>} answers
   */
  turnEnded(session, answers) {
    void this.guard(() => this.#hooks.turnEnded?.(session, answers))()
  }

  /** @returns {string[]} */
  missing() {
    return this.guard(() => this.#hooks.missing?.())() ?? []
  }

  async #leave() {
    if (this.#feature) await this.guard(() => this.lifecycle.leave(this))()
    this.#link.stages.delete(this)
  }
}

/**
 * Makes the `apply` of a stage's row.
 * @param {string} row its id in cordis.patch.yml
 * @param {string} feature the engine's name for what it turns on
 * @param {(stage: Stage) => Hooks | void} setUp
 * @returns {(ctx: Context, config: unknown) => void}
 */
export function defineStage(row, feature, setUp) {
  return (outer, config) => {
    /** @type {Link | undefined} */
    let link
    /** @type {unknown} */
    let values
    followConfig(outer, config, now => {
      values = now
      link?.settings.setRow(row, values)
    })
    // Injected late, because a row that declares a service the profile lacks stops the whole boot.
    outer.inject(['watchkeep'], ctx => {
      link = /** @type {Link} */ (ctx.get('watchkeep'))
      link.settings.setRow(row, values)
      new Stage(ctx, link, feature).start(setUp)
    })
  }
}
