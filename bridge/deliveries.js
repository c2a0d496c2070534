// Checks that what we hand to the host is in the request that it then makes. A host that drops
// something does not say so, and nobody would know that the agent works without it.
/** @import { Session } from './dsh.js' */
/** @import { Stage } from './stage.js' */
import { isCompaction, textOf, unknownFormat } from './host.js'

const COMPACTED = 'the host compacted the conversation and tried again without the text'

/**
 * In pieces, since a host may escape a tag of its own that it finds in the text.
 * @param {any[]} messages
 * @param {string} text
 */
export function carries(messages, text) {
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
  /** @type {WeakSet<Session>} Those compacted in the middle of this step, after a refused request. */
  #retried = new WeakSet()

  /**
   * @param {Stage} stage
   * @param {'memory' | 'notices'} what
   */
  constructor(stage, what) {
    this.#stage = stage
    this.#what = what
    stage.on('session/event', (session, event) => {
      const { type } = event
      if (type === 'step/start') this.#retried.delete(session)
      if (isCompaction(event)) this.#retried.add(session)
      if (type === 'assistant/message') this.#check(session)
      // A step that was cancelled or failed proves nothing.
      if (type === 'turn/start' || type === 'step/end') this.forget(session)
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

  /** @param {Session} session whose next request need not hold what was expected so far */
  forget(session) {
    this.#expected.delete(session)
  }

  /**
   * @param {Session} session whose request went without, for a passing cause
   * @param {string} reason
   */
  miss(session, reason) {
    this.#report(session, { reached: false, reason, transient: true })
  }

  /**
   * Whether a message of ours may go into the session's log. If not, that is said once.
   * @param {Session} session
   */
  admits(session) {
    const reason = unknownFormat(session)
    if (reason && !this.#withheld.has(session)) {
      this.#withheld.add(session)
      this.#stage.tellUser(
        `${reason}: there are no notices, holds or handoffs until you update Watchkeep`,
      )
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
    if (reached.length === expected.length) this.#report(session, { reached: true })
    else if (this.#retried.has(session)) this.miss(session, COMPACTED)
    else this.#report(session, { reached: false })
  }

  /**
   * @param {Session} session
   * @param {{ reached: boolean, reason?: string, transient?: boolean }} outcome
   */
  #report(session, outcome) {
    this.#stage.notify('session/delivery', { what: this.#what, ...outcome }, session)
  }
}
