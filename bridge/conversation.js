// The events that the engine reads a conversation from, without the bulk that it has no use for.
/** @import { Session } from './dsh.js' */
import { eventsOf } from './host.js'

const TYPES = new Set(['user/message', 'assistant/message', 'tool/result'])
const PAGE_CHARS = 512 * 1024 // small enough that neither side's loop is held up

/**
 * @param {Session} session
 * @param {number} [fromSeq]
 */
export function conversationEvents(session, fromSeq = 0) {
  return eventsOf(session)
    .slice(fromSeq)
    .filter(event => TYPES.has(event.type))
    .map(({ type, seq, time, surfaceOp, data }) => ({
      type,
      seq,
      time,
      surfaceOp,
      data: type === 'user/message' ? data : { message: data.message },
    }))
}

/**
 * Some of those events, each as JSON, and where the next page starts if there is one.
 * @param {Session} session
 * @param {number} fromSeq
 */
export function conversationPage(session, fromSeq) {
  const events = []
  let chars = 0
  for (const event of conversationEvents(session, fromSeq)) {
    if (chars >= PAGE_CHARS) return { events, next: event.seq }
    const line = JSON.stringify(event)
    events.push(line)
    chars += line.length
  }
  return { events }
}
