// Everything that differs between versions of DSH. Features are detected, never versions.
/** @import { Session, SessionEvent } from './dsh.js' */

/**
 * Every event of a session; an event's index is its `seq`.
 * @param {Session} session
 * @returns {readonly SessionEvent[]}
 */
export function eventsOf(session) {
  return session.snapshotEvents?.() ?? session.events
}
