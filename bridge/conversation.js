// The events that the engine reads a conversation from, without the bulk that it has no use for.
/** @import { Session } from './dsh.js' */
import { eventsOf } from './host.js'

const TYPES = new Set(['user/message', 'assistant/message', 'tool/result'])
const PAGE_CHARS = 512 * 1024 // small enough that neither side's loop is held up

/**
 * Some of those events, each as JSON, and where the next page starts if there is one.
 * @param {Session} session
 * @param {number} fromSeq
 */
export function conversationPage(session, fromSeq) {
  const events = []
  let chars = 0
  for (const { type, seq, time, surfaceOp, data } of eventsOf(session).slice(fromSeq)) {
    if (!TYPES.has(type)) continue
    if (chars >= PAGE_CHARS) return { events, next: seq }
    const needed = type === 'user/message' ? data : { message: data.message }
    const line = JSON.stringify({ type, seq, time, surfaceOp, data: needed })
    events.push(line)
    chars += line.length
  }
  return { events }
}
