// Tells the engine when a skills pass could run, and what people have said since the last time.
/** @import { Session } from '../dsh.js' */
/** @import { Stage } from '../stage.js' */
import { isSubagent } from '../host.js'
import { afterIdle, ORDER } from '../idle.js'
import { defineStage } from '../stage.js'

/** @param {Stage} stage */
function setUp(stage) {
  /** @type {WeakMap<Session, object[]>} Top-level sessions that have run, and what they have not yet told. */
  const untold = new WeakMap()

  /** @param {Session} session */
  function offerPass(session) {
    if (!stage.answering) return Promise.resolve()
    return stage.request('skills/idle', { events: untold.get(session)?.splice(0) }, session)
  }

  stage.on('session/event', (session, event) => {
    if (event.type !== 'user/message' || isSubagent(session)) return
    if (!untold.has(session)) untold.set(session, [])
    untold.get(session)?.push(event)
  })
  afterIdle(stage, ORDER.skills, agent => offerPass(agent.session))
  stage.command({
    name: 'autolearn',
    description: 'Look for a workflow worth a skill now, or review candidates',
    hint: '[list | approve <name> | reject <name>]',
  })

  return {
    /** @param {Session} session */
    sessionEnding: session => untold.has(session) && offerPass(session),
  }
}

export const name = 'project-autolearn'
export const apply = defineStage(name, setUp)
