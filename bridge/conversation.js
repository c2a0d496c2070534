// The events that the engine reads a conversation from, without the bulk that it has no use for.
/** @import { Session } from './dsh.js' */
import { eventsOf } from './host.js'

const TYPES = new Set(['user/message', 'assistant/message', 'tool/result'])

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
