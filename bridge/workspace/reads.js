// Tells the engine which files each session's file tools have read and written.
/** @import { Session, SessionEvent } from '../dsh.js' */
/** @import { Stage } from '../stage.js' */
import { toObservation } from '../files.js'
import { isFailedResult } from '../host.js'
import { Observations } from '../observations.js'
import { isPartialRead } from '../tools.js'

export class Reads {
  /** @type {WeakMap<Session, Observations>} */
  #sessions = new WeakMap()
  #stage

  /** @param {Stage} stage */
  constructor(stage) {
    this.#stage = stage
    // Sent at once, so that the engine can keep the content before anything else changes it.
    stage.on('fs/observed', (target, seen, call) => {
      if (!call?.agent) return
      const { session, ctx } = call.agent
      const observation = toObservation(ctx.get('fs'), target, seen, call)
      this.#observationsOf(session).add(call, observation)
      stage.notify('workspace/observe', { ...observation, provisional: true }, session)
    })
    stage.on('tools/result', (call, result) => {
      const observations = this.#sessions.get(call.agent?.session)
      if (!observations || result.isError || call.signal?.aborted) return
      if (!call.parent) observations.callSucceeded(call.callId)
      if (isPartialRead(call, result)) observations.gaveOnlyPart(call.callId)
    })
    stage.on('session/event', (session, /** @type {SessionEvent} */ { type, data }) => {
      if (type === 'step/start') this.#observationsOf(session).stepStarted()
      if (type === 'step/end') this.#confirm(session, this.#observationsOf(session).stepEnded())
      if (type === 'tool/result' && !isFailedResult(data.message)) {
        this.#sessions.get(session)?.resultLogged(data.message.source.callId)
      }
    })
  }

  /**
   * @param {Session} session
   * @param {Promise<any>} answers
   */
  async turnEnded(session, answers) {
    const observations = this.#observationsOf(session)
    observations.turnEnded()
    const unsaved = [...observations.unsaved.values()]
    if ((await answers)?.workspace?.saved) observations.saved(unsaved)
  }

  /**
   * The new engine has what was saved at the last turn's end, and is told the rest again.
   * @param {Session} session
   */
  engineRestarted(session) {
    this.#confirm(session, this.#observationsOf(session).unsaved.values())
  }

  /** @param {Session} session */
  #observationsOf(session) {
    const observations = this.#sessions.get(session) ?? new Observations()
    this.#sessions.set(session, observations)
    return observations
  }

  /**
   * @param {Session} session
   * @param {Iterable<object>} observations
   */
  #confirm(session, observations) {
    for (const observation of observations) {
      this.#stage.notify('workspace/observe', observation, session)
    }
  }
}
