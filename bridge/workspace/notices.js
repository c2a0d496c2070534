// Puts the engine's notices before the model, and tells it which of them were logged.
/** @import { Agent, Session, SessionEvent } from '../dsh.js' */
/** @import { Stage } from '../stage.js' */
import { Deliveries } from '../deliveries.js'
import { ownMessage, producerOf, textOf } from '../host.js'

/**
 * @typedef {{ text: string, receipt: string, summary?: string, [detail: string]: unknown }} Offer
 *
 * @typedef {object} Checks
 * @property {Map<string, string>} receipts by the id of the message that carries the notice
 * @property {Partial<Offer>} [late] a check's result that came after its step had stopped waiting
 * @property {number} asked how many have been asked for
 * @property {number} outdated the number of the last check whose answer is no longer of use
 */

export class Notices {
  /** @type {WeakMap<Session, Checks>} */
  #sessions = new WeakMap()
  #stage
  #kind
  #deliveries

  /**
   * @param {Stage} stage
   * @param {string} kind of our messages' source
   */
  constructor(stage, kind) {
    this.#stage = stage
    this.#kind = kind
    this.#deliveries = new Deliveries(stage, 'notices')
    stage.on('agent/turn-stopping', ({ agent, signal }) => this.#offerExtraStep(agent, signal))
    stage.on('session/event', (session, /** @type {SessionEvent} */ { type, data }) => {
      if (type === 'compaction/end' && !data.error) stage.tell('compacted', session)
      const receipt = type === 'user/message' && this.#sessions.get(session)?.receipts.get(data.id)
      if (receipt) this.delivered(session, receipt)
    })
  }

  /**
   * The step's messages with the notice that is due, in place of any that was queued for it.
   * @param {{ agent: Agent, step: number, signal: AbortSignal }} position
   * @param {any[]} messages
   * @param {any[]} reasons for held calls, which go before the notice
   */
  async addTo({ agent: { session }, step, signal }, messages, reasons) {
    if (!this.#deliveries.admits(session)) return messages
    const queued = messages.find(message => producerOf(message) === this.#kind)
    const extraStep = queued !== undefined && step > 1
    const result = await this.#checkForStep(session, extraStep, signal)
    if (!result) return [...messages, ...reasons]
    const others = messages.filter(message => producerOf(message) !== this.#kind)
    if (!result.text) return [...others, ...reasons]
    const offer = /** @type {Offer} */ (result)
    const { fingerprint = offer.fingerprint } = queued?.source ?? {}
    const matches = queued && textOf(queued) === offer.text && fingerprint === offer.fingerprint
    const message = matches ? queued : this.#toMessage(session, offer)
    this.#checksOf(session).receipts.set(message.id, offer.receipt)
    this.#deliveries.expect(session, offer.text)
    return [...others, ...reasons, message]
  }

  /**
   * @param {Session} session whose coming request should hold the offer's text
   * @param {Offer} offer
   */
  messageForStep(session, offer) {
    this.#deliveries.expect(session, offer.text)
    return this.#toMessage(session, offer)
  }

  /**
   * @param {Session} session
   * @param {string} receipt
   */
  delivered(session, receipt) {
    this.#stage.tell('delivered', session, { receipt })
    // A check that was asked for before now would tell of the same changes again.
    const checks = this.#checksOf(session)
    checks.outdated = checks.asked
    checks.late = undefined
  }

  /** @param {Session} session */
  turnEnded(session) {
    this.#checksOf(session).receipts.clear()
  }

  /** @param {Session} session */
  engineRestarted(session) {
    this.#checksOf(session).late = undefined
  }

  /**
   * @param {Session} session
   * @returns {Checks}
   */
  #checksOf(session) {
    const checks = this.#sessions.get(session) ?? { receipts: new Map(), asked: 0, outdated: 0 }
    this.#sessions.set(session, checks)
    return checks
  }

  /**
   * @param {Session} session
   * @param {Offer} offer
   */
  #toMessage(session, { text, summary, category, fingerprint, throughRevision }) {
    const source = { kind: this.#kind, summary, category, fingerprint, throughRevision }
    return ownMessage(session, text, source)
  }

  /**
   * A check that is too large to be answered in time would be so at every step, until it is
   * acknowledged. So its result is kept for the next step that gets none of its own.
   * @param {Session} session
   * @param {boolean} extraStep
   * @param {AbortSignal} signal
   */
  async #checkForStep(session, extraStep, signal) {
    const checks = this.#checksOf(session)
    const request = async () => {
      const number = ++checks.asked
      const answer = await this.#stage.raise('before_request', session, { extraStep })
      if (number <= checks.outdated) return
      checks.outdated = number // answers need not come in order
      checks.late = answer
    }
    await this.#stage.inTime(request, signal)
    const result = checks.late
    checks.late = undefined
    return this.#stage.signal.aborted ? undefined : result
  }

  /**
   * @param {Agent} agent that is about to end its turn
   * @param {AbortSignal} signal
   */
  async #offerExtraStep(agent, signal) {
    const stage = this.#stage
    if (!this.#deliveries.admits(agent.session)) return
    const result = await stage.inTime(() => stage.raise('turn_stopping', agent.session), signal)
    if (!result?.text || signal.aborted || stage.signal.aborted) return
    const message = this.#toMessage(agent.session, result)
    this.#checksOf(agent.session).receipts.set(message.id, result.receipt)
    agent.steer(message)
  }
}
