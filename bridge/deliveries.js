// Checks that what we hand to the host is in the request that it then makes. A host that drops
// something does not say so, and nobody would know that the agent works without it.
/** @import { Session } from './dsh.js' */
/** @import { Stage } from './stage.js' */
import { textOf, unknownFormat } from './host.js'

/**
 * In pieces, since a host may escape a tag of its own that it finds in the text.
 * @param {any[]} messages
 * @param {string} text
 */
function carries(messages, text) {
  const pieces = text.split('<')
  return messages.some(message => {
    const sent = textOf(message)
    return pieces.every(piece => sent.includes(piece))
  })
}

export class Deliveries {
  #stage
  #what
  /** @type {WeakMap<Session, { text: string, onReached?: () => void }[]>} For the coming request. */
  #expected = new WeakMap()
  /** @type {WeakSet<Session>} */
  #withheld = new WeakSet()

  /**
   * @param {Stage} stage
   * @param {'memory' | 'notices'} what
   */
  constructor(stage, what) {
    this.#stage = stage
    this.#what = what
    stage.on('session/event', (session, { type }) => {
      if (type === 'assistant/message') this.#check(session)
      // A step that was cancelled or failed proves nothing.
      if (type === 'turn/start' || type === 'step/end') this.#expected.delete(session)
    })
  }

  /**
   * @param {Session} session
   * @param {string} text that the session's next request should hold
   * @param {() => void} [onReached]
   */
  expect(session, text, onReached) {
    this.#expected.set(session, [...(this.#expected.get(session) ?? []), { text, onReached }])
  }

  /**
   * Whether a message of ours may go into the session's log. If not, that is said once.
   * @param {Session} session
   */
  admits(session) {
    const reason = unknownFormat(session)
    if (reason && !this.#withheld.has(session)) {
      this.#withheld.add(session)
      this.#stage.tellUser(`${reason}: there are no notices or handoffs until you update Watchkeep`)
      this.#report(session, { reached: false, reason })
    }
    return !reason
  }

  /** @param {Session} session whose request has just been answered */
  #check(session) {
    const expected = this.#expected.get(session)
    if (!expected) return
    // The host makes each request from these.
    const messages = session.deriveMessages()
    const reached = expected.filter(({ text }) => carries(messages, text))
    for (const { onReached } of reached) onReached?.()
    this.#report(session, { reached: reached.length === expected.length })
  }

  /**
   * @param {Session} session
   * @param {{ reached: boolean, reason?: string }} outcome
   */
  #report(session, outcome) {
    this.#stage.notify('session/delivery', { what: this.#what, ...outcome }, session)
  }
}
