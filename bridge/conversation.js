// Hands a session's log to the engine: every event, or only those that it reads a conversation from.
/** @import { Session, SessionEvent } from './dsh.js' */
/** @import { Stage } from './stage.js' */
import { eventsOf, headerOf, inheritedCount, INNER_CALL_EVENTS } from './host.js'

const PAGE_CHARS = 512 * 1024 // small enough that neither side's loop is held up

/** @type {Record<string, ((data: any) => object) | undefined>} What is kept of each type's data. */
const NEEDED = {
  'user/message': data => data,
  'assistant/message': ({ message }) => ({ message }),
  'tool/result': ({ message }) => ({ message }),
  'goal/change': data => data,
}
for (const type of INNER_CALL_EVENTS) {
  NEEDED[type] = data => data
}

/**
 * The host copies a session's whole list of events whenever it is read after an append. This keeps
 * a list of the same objects up to date instead, so that a turn costs only what it adds.
 */
export class EventMirror {
  /** @type {WeakMap<Session, SessionEvent[]>} */
  #lists = new WeakMap()
  /** @type {WeakMap<Session, number>} */
  #firstHeard = new WeakMap()

  /**
   * @param {Session} session
   * @param {SessionEvent} event
   */
  add(session, event) {
    if (!this.#firstHeard.has(session)) this.#firstHeard.set(session, event.seq)
    const list = this.#lists.get(session)
    if (list?.length === event.seq) list.push(event)
  }

  /** What has been logged so far counts as the past. */
  listenAfresh() {
    this.#firstHeard = new WeakMap()
  }

  /** @param {Session} session */
  of(session) {
    let list = this.#lists.get(session)
    // Some events are never announced, such as the one that marks a resume.
    if (!list || list.length !== session.seq) {
      list = [...eventsOf(session)]
      this.#lists.set(session, list)
    }
    return list
  }

  /**
   * How long the log is, how much of it a fork was seeded with, and how much was there before we
   * began to listen.
   * @param {Session} session
   */
  extentOf(session) {
    const total = this.of(session).length
    const past = this.#firstHeard.get(session) ?? total
    return { total, inherited: inheritedCount(session), past }
  }
}

/**
 * An event without the bulk that a reader of the conversation has no use for.
 * @param {SessionEvent} event
 */
function abridged({ type, seq, time, surfaceOp, data }) {
  const needed = NEEDED[type]?.(data)
  return needed && { type, seq, time, surfaceOp, data: needed }
}

/**
 * Some events, each as JSON, and where the next page starts if there is one.
 * @param {readonly SessionEvent[]} all
 * @param {number} from
 * @param {(event: SessionEvent) => object | undefined} select what to send of an event, if anything
 */
function pageOf(all, from, select) {
  const events = []
  let chars = 0
  for (let seq = from; seq < all.length; seq++) {
    const selected = select(all[seq])
    if (!selected) continue
    if (chars >= PAGE_CHARS) return { events, next: seq }
    const line = JSON.stringify(selected)
    events.push(line)
    chars += line.length
  }
  return { events }
}

/**
 * Answers the engine's three requests for a session's events, all from the same log.
 * @param {Stage} stage
 */
export function offerConversation(stage, mirror = new EventMirror()) {
  stage.on('session/event', (session, event) => mirror.add(session, event))
  stage.handleForSession('host/events', (session, { from }) => {
    const { events } = pageOf(mirror.of(session), from, event => event)
    return { header: headerOf(session), events, ...mirror.extentOf(session) }
  })
  stage.handleForSession('memory/conversation', (session, { from }) => {
    const extent = mirror.extentOf(session)
    // What a fork was seeded with belongs to the session that it came from.
    return { ...pageOf(mirror.of(session), Math.max(from, extent.inherited), abridged), ...extent }
  })
  stage.handleForSession('handoff/conversation', (session, { from }) =>
    pageOf(mirror.of(session), from, abridged),
  )
}
