// Tells the engine what each session reads and runs, and brings its notices and holds to the model.
/** @import { Agent, Session } from '../dsh.js' */
/** @import { Stage } from '../stage.js' */
import { statAll } from '../files.js'
import { directoryOf } from '../host.js'
import { defineStage } from '../stage.js'
import { guardCalls } from '../workspace/calls.js'
import { Holds } from '../workspace/holds.js'
import { Notices } from '../workspace/notices.js'
import { Reads } from '../workspace/reads.js'

export const name = 'workspace-change-awareness'

/** @param {Stage} stage */
function setUp(stage) {
  /** @type {WeakMap<Session, Agent>} */
  const agents = new WeakMap()
  const reads = new Reads(stage)
  const notices = new Notices(stage, name)
  const holds = new Holds(stage, notices)
  guardCalls(stage, holds)

  /**
   * @param {{ agent: Agent, step: number, signal: AbortSignal }} position
   * @param {any[]} messages
   */
  function prepareStep(position, messages) {
    const { agent } = position
    agents.set(agent.session, agent)
    // Before the check, so that the notice does not repeat a diff that a reason has shown.
    const reasons = holds.beforeStep(agent.session)
    return notices.addTo(position, messages, reasons)
  }

  stage.ctx.on('agent/pre-step', async (position, next) => {
    const decision = await next()
    if (decision.kind !== 'enter') return decision
    // The host is about to end the turn for want of input, and a notice must not keep it going.
    const emptied = position.step === 1 || position.messages.length > 0
    if (decision.messages.length === 0 && emptied) return decision
    const messages = await stage.guard(prepareStep)(position, decision.messages)
    return messages ? { ...decision, messages } : decision
  })

  stage.handleForSession('host/stat', (session, request) => {
    const agent = agents.get(session)
    if (!agent) throw new Error(`session ${request.session} has no agent`)
    return statAll(agent.ctx.get('fs'), request, directoryOf(stage.ctx, session))
  })

  return {
    /** @type {(session: Session, answers: Promise<any>) => Promise<void>} */
    turnEnded(session, answers) {
      notices.turnEnded(session)
      return reads.turnEnded(session, answers)
    },
    engineRestarted() {
      for (const session of stage.lifecycle.sessions) {
        for (const part of [notices, holds, reads]) part.engineRestarted(session)
      }
    },
  }
}

export const apply = defineStage(name, 'workspace', setUp)
