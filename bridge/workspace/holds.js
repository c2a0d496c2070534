// Follows the reason for each held call until the model has had it. The engine lets the call's
// repeat through once the receipt is delivered, so that waits for a step that carries the reason.
/** @import { Session, SessionEvent } from '../dsh.js' */
/** @import { Stage } from '../stage.js' */
/** @import { Notices, Offer } from './notices.js' */
import { resultTextOf } from '../tools.js'

// A script can be held any number of times. The reasons left out are given when it is held again.
const MAX_MESSAGES = 8

/**
 * @typedef {object} Hold
 * @property {string} callId of the outermost call, whose result should hold the reason
 * @property {Offer} offer
 * @property {string} [messageId] of the message of ours that holds the reason instead
 * @property {boolean} [settled] its receipt has been delivered, or is of no use any more
 */

/**
 * @param {any[]} messages
 * @param {Hold} hold
 */
const carry = (messages, { callId, offer, messageId }) =>
  messages.some(message => {
    if (message.source?.callId === callId) return resultTextOf(message).includes(offer.text)
    return messageId !== undefined && message.id === messageId
  })

export class Holds {
  /** @type {WeakMap<Session, Hold[]>} */
  #open = new WeakMap()
  #notices

  /**
   * @param {Stage} stage
   * @param {Notices} notices
   */
  constructor(stage, notices) {
    this.#notices = notices
    stage.on('session/event', (session, /** @type {SessionEvent} */ { type, data }) => {
      if (type === 'assistant/message') this.#open.delete(session)
      if (type !== 'user/message') return
      for (const hold of this.#open.get(session) ?? []) {
        if (hold.messageId === data.id) this.#deliver(session, hold)
      }
    })
  }

  /**
   * @param {Session} session
   * @param {string} callId
   * @param {Offer} offer
   */
  add(session, callId, offer) {
    this.#open.set(session, [...(this.#open.get(session) ?? []), { callId, offer }])
  }

  /**
   * Delivers the reasons that the coming request holds, and gives messages for the others: a script
   * caught the error, a plugin replaced the result, or a compaction has removed it.
   * @param {Session} session
   */
  beforeStep(session) {
    const holds = this.#open.get(session)
    if (!holds) return []
    const logged = session.deriveMessages()
    const carried = new Set(holds.filter(hold => carry(logged, hold)).map(hold => hold.offer.text))
    /** @type {Map<string, { id: string }>} By their text. */
    const messages = new Map()
    for (const hold of holds) {
      const { text } = hold.offer
      if (carried.has(text)) {
        this.#deliver(session, hold)
        continue
      }
      if (!messages.has(text) && messages.size < MAX_MESSAGES) {
        messages.set(text, this.#notices.messageForStep(session, hold.offer))
      }
      hold.messageId = messages.get(text)?.id
    }
    return [...messages.values()]
  }

  /** @param {Session} session whose receipts the new engine did not issue; it will hold afresh */
  engineRestarted(session) {
    for (const hold of this.#open.get(session) ?? []) hold.settled = true
  }

  /**
   * @param {Session} session
   * @param {Hold} hold
   */
  #deliver(session, hold) {
    if (!hold.settled) this.#notices.delivered(session, hold.offer.receipt)
    hold.settled = true
  }
}
