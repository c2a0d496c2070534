// The events that the engine reads a conversation from, without the bulk that it has no use for.
/** @import { Session } from './dsh.js' */
import { eventsOf, INNER_CALL_EVENTS } from './host.js'

/** @type {Record<string, ((data: any) => object) | undefined>} What is kept of each type's data. */
const NEEDED = {
  'user/message': data => data,
  'assistant/message': ({ message }) => ({ message }),
  'tool/result': ({ message }) => ({ message }),
}
for (const type of INNER_CALL_EVENTS) {
  NEEDED[type] = call => ({ name: call.name, arguments: call.arguments })
}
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
    const needed = NEEDED[type]?.(data)
    if (!needed) continue
    if (chars >= PAGE_CHARS) return { events, next: seq }
    const line = JSON.stringify({ type, seq, time, surfaceOp, data: needed })
    events.push(line)
    chars += line.length
  }
  return { events }
}
