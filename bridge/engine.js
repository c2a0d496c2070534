// Keeps an engine running, and keeps the host from waiting on one that is not answering.
import { findBinary } from './binary.js'
import { Connection } from './connection.js'
import { messageOf } from './faults.js'

const FIRST_RESTART_MS = 100
const LAST_RESTART_MS = 30_000
const STEADY_AFTER_MS = 15_000 // longer than one that hangs at once is left to live
const PING_EVERY_MS = 100
const KILL_AFTER_SILENCE_MS = 10_000
const EXIT_MS = 4000 // the host allows its disposers five seconds

/**
 * @typedef {object} Owner
 * @property {(connection: Connection) => void} onStart sends what every engine must hear first
 * @property {(reason: string, everAnswered: boolean) => void} onFailure
 * @property {(line: string) => void} onDiagnostic
 */

export class Engine {
  /** @type {Map<string, import('./connection.js').Handler>} */
  handlers = new Map()
  /** Silence for this long, while the host waits, means that the engine is stuck. */
  patienceMs = 1200
  restarts = 0
  /** @type {string | undefined} */
  lastFailure
  /** @type {Connection | undefined} Absent between a failure and the restart. */
  connection

  #owner
  #stopped = false
  #restartMs = FIRST_RESTART_MS
  #startedAt = 0
  #messagesHeard = 0
  #silentMs = 0
  /** @type {Set<() => void>} */
  #waiters = new Set()
  /** @type {NodeJS.Timeout | undefined} */
  #restartTimer
  /** @type {NodeJS.Timeout | undefined} */
  #watchdog
  /** @type {NodeJS.Timeout | undefined} Set for as long as the engine is stuck. */
  #killTimer

  /** @param {Owner} owner */
  constructor(owner) {
    this.#owner = owner
  }

  /** False while the engine is down, or has missed a deadline and not spoken since. */
  get answering() {
    return this.connection !== undefined && this.#killTimer === undefined
  }

  start() {
    void this.#run()
      .catch(messageOf)
      .then(reason => this.#recover(reason))
  }

  /**
   * Waits for `work`, but only while the engine answers. Gives undefined if it stops waiting first.
   * @template T
   * @param {Promise<T>} work
   * @param {{ timeoutMs?: number, signal?: AbortSignal }} [limits]
   * @returns {Promise<T | undefined>}
   */
  wait(work, { timeoutMs, signal } = {}) {
    return new Promise((resolve, reject) => {
      const finish = () => {
        clearTimeout(timer)
        signal?.removeEventListener('abort', giveUp)
        this.#waiters.delete(giveUp)
        if (this.#waiters.size === 0) clearInterval(this.#watchdog)
      }
      const giveUp = () => {
        finish()
        resolve(undefined)
      }
      const timer = timeoutMs === undefined ? undefined : setTimeout(giveUp, timeoutMs)
      work.finally(finish).then(resolve, reject)
      if (!this.answering || signal?.aborted) return giveUp()
      signal?.addEventListener('abort', giveUp)
      if (this.#waiters.size === 0) this.#watchForSilence()
      this.#waiters.add(giveUp)
    })
  }

  async stop() {
    this.#stopped = true
    clearTimeout(this.#restartTimer)
    const { connection } = this
    if (!connection) return
    // Once its input is closed it cannot be pinged, so find out first whether it is stuck.
    await this.wait(connection.request('ping', {})).catch(() => {})
    const timer = setTimeout(() => connection.kill(), this.answering ? EXIT_MS : 0)
    connection.end()
    await connection.ended
    clearTimeout(timer)
  }

  /** Resolves to why the engine ended. */
  async #run() {
    this.#startedAt = performance.now()
    this.#messagesHeard = 0
    this.connection = new Connection(findBinary(), {
      handlers: this.handlers,
      onDiagnostic: this.#owner.onDiagnostic,
      onHeard: () => {
        this.#messagesHeard++
        this.#forgiveSilence()
      },
    })
    this.#owner.onStart(this.connection)
    const reason = await this.connection.ended
    return this.#killTimer ? 'the engine stopped answering' : reason
  }

  /** @param {string} reason */
  #recover(reason) {
    this.connection?.kill()
    this.connection = undefined
    this.#forgiveSilence()
    this.#releaseWaiters()
    if (this.#stopped) return
    this.lastFailure = reason
    this.#owner.onFailure(reason, this.#messagesHeard > 0)
    if (performance.now() - this.#startedAt > STEADY_AFTER_MS) this.#restartMs = FIRST_RESTART_MS
    this.#restartTimer = setTimeout(() => {
      this.restarts++
      this.start()
    }, this.#restartMs).unref()
    this.#restartMs = Math.min(this.#restartMs * 2, LAST_RESTART_MS)
  }

  // Silence is counted in ticks, not by the clock, so that a host whose own loop was blocked does
  // not blame the engine for answers that it has not read yet. The count carries over from one
  // wait to the next, or waits that each time out just short of it would all be paid.
  #watchForSilence() {
    this.#watchdog = setInterval(() => {
      this.#silentMs += PING_EVERY_MS
      if (this.#silentMs >= this.patienceMs) this.#markStuck()
      else this.connection?.request('ping', {}).catch(() => {})
    }, PING_EVERY_MS)
  }

  #markStuck() {
    const { connection } = this
    this.#owner.onDiagnostic('the engine is not answering; the agent goes on without it')
    this.#killTimer = setTimeout(() => connection?.kill(), KILL_AFTER_SILENCE_MS).unref()
    this.#releaseWaiters()
  }

  #forgiveSilence() {
    this.#silentMs = 0
    clearTimeout(this.#killTimer)
    this.#killTimer = undefined
  }

  #releaseWaiters() {
    for (const giveUp of this.#waiters) giveUp()
  }
}
