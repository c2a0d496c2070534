// Tells the engine when a session opens, works, rests and ends, and hands over its conversation.
/** @import { Session } from '../dsh.js' */
/** @import { Stage } from '../stage.js' */
import { briefAgents } from '../briefing.js'
import { conversationPage } from '../conversation.js'
import { inheritedCount, isSubagent, onSessionStart } from '../host.js'
import { afterIdle, ORDER } from '../idle.js'
import { defineStage } from '../stage.js'

const EXIT_MS = 3000 // the host allows its disposers five seconds

/** @param {Stage} stage */
function setUp(stage) {
  /** @type {Map<Session, string>} The status of each top-level session that has run. */
  const statuses = new Map()

  /**
   * @param {Session} session
   * @param {'open' | 'idle' | 'end'} trigger
   */
  const consolidate = (session, trigger) =>
    stage.request('memory/consolidate', { trigger }, session).catch(stage.warn)

  briefAgents(stage)
  stage.handleForSession('memory/conversation', (session, { from }) => {
    // What a fork was seeded with belongs to the session that it came from.
    return conversationPage(session, Math.max(from, inheritedCount(session)))
  })
  onSessionStart(stage, ({ session }) => {
    // Put off, so that the engine is first told how the session began.
    if (!isSubagent(session)) queueMicrotask(() => void consolidate(session, 'open'))
  })
  stage.on('agent/status', ({ agent: { session }, status }) => {
    if (isSubagent(session)) return
    statuses.set(session, status)
    if (status !== 'idle') stage.notify('memory/busy', {}, session)
  })
  afterIdle(stage, ORDER.memory, ({ session }, exiting) =>
    consolidate(session, exiting ? 'end' : 'idle'),
  )
  stage.command({
    name: 'memory',
    description: "Show or change the project's memory",
    hint: '[show | update | log | restore <n> | add <text> | forget <id> | review | accept | reject]',
  })
  stage.command({
    name: 'context-update',
    description: 'Update the memory and the working context from this conversation now',
    hint: '(no arguments)',
  })

  return {
    engineRestarted() {
      for (const [session, status] of statuses) {
        if (status === 'idle') void consolidate(session, 'idle')
      }
    },
    /** @param {Session} session */
    sessionEnding: session => statuses.delete(session) && consolidate(session, 'end'),
    stop() {
      const collected = [...statuses.keys()].map(session =>
        stage.request('memory/collect', {}, session),
      )
      return stage.wait(Promise.all(collected), { timeoutMs: EXIT_MS })
    },
  }
}

export const name = 'project-memory'
export const apply = defineStage(name, setUp)
