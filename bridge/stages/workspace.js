// Tells the engine what each session reads and runs, and puts its notices before the model.
/** @import { Agent, Session, SessionEvent } from '../dsh.js' */
/** @import { Stage } from '../stage.js' */
import { Deliveries } from '../deliveries.js'
import { statAll, toObservation } from '../files.js'
import { directoryOf, isFailedResult, ownMessage, producerOf, textOf } from '../host.js'
import { Observations } from '../observations.js'
import { defineStage } from '../stage.js'

export const name = 'workspace-change-awareness'

const SHELL_TOOLS = ['bash', 'pwsh']

/**
 * @typedef {object} Watched
 * @property {Observations} observations
 * @property {Map<string, string>} receipts by the id of the message that carries the notice
 * @property {Agent} [agent]
 * @property {any} [late] a check's result that came after its step had stopped waiting
 * @property {number} checks how many have been asked for
 * @property {number} outdated the number of the last check whose answer is no longer of use
 */

/**
 * @param {Session} session
 * @param {any} offer the engine's
 */
const toMessage = (session, { text, summary, category, fingerprint, throughRevision }) =>
  ownMessage(session, text, { kind: name, summary, category, fingerprint, throughRevision })

/** @param {any} message */
const isNotice = message => producerOf(message) === name

/** @param {Stage} stage */
function setUp(stage) {
  /** @type {WeakMap<Session, Watched>} */
  const sessions = new WeakMap()
  const deliveries = new Deliveries(stage, 'notices')

  /** @param {Session} session */
  function stateOf(session) {
    let state = sessions.get(session)
    if (!state) {
      state = { observations: new Observations(), receipts: new Map(), checks: 0, outdated: 0 }
      sessions.set(session, state)
    }
    return state
  }

  /**
   * Gives undefined if the engine does not answer in time.
   * @param {() => Promise<any>} request
   * @param {AbortSignal} signal
   */
  async function inTime(request, signal) {
    if (!stage.answering || stage.signal.aborted) return undefined
    return stage.wait(request(), { signal, timeoutMs: stage.patienceMs })
  }

  /**
   * A check that is too large to be answered in time would be so at every step, until it is
   * acknowledged. So its result is kept for the next step that gets none of its own.
   * @param {Session} session
   * @param {boolean} extraStep
   * @param {AbortSignal} signal
   */
  async function checkForStep(session, extraStep, signal) {
    const state = stateOf(session)
    const request = async () => {
      const number = ++state.checks
      const answer = await stage.raise('before_request', session, { extraStep })
      if (number <= state.outdated) return
      state.outdated = number // answers need not come in order
      state.late = answer
    }
    await inTime(request, signal)
    const result = state.late
    state.late = undefined
    return stage.signal.aborted ? undefined : result
  }

  /**
   * @param {Session} session
   * @param {Promise<any>} answers
   */
  async function turnEnded(session, answers) {
    const { receipts, observations } = stateOf(session)
    receipts.clear()
    observations.turnEnded()
    const unsaved = [...observations.unsaved.values()]
    if ((await answers)?.workspace?.saved) observations.saved(unsaved)
  }

  /** @type {Record<string, (session: Session, data: any) => unknown>} */
  const onLogged = {
    'step/start': session => stateOf(session).observations.stepStarted(),
    'user/message'(session, { id }) {
      const state = sessions.get(session)
      const receipt = state?.receipts.get(id)
      if (!state || !receipt) return
      stage.tell('delivered', session, { receipt })
      // A check that was asked for before now would tell of the same changes again.
      state.outdated = state.checks
      state.late = undefined
    },
    'tool/result'(session, { message }) {
      if (isFailedResult(message)) return
      sessions.get(session)?.observations.resultLogged(message.source.callId)
    },
    'step/end'(session) {
      for (const observation of stateOf(session).observations.stepEnded()) {
        stage.notify('workspace/observe', observation, session)
      }
    },
    'compaction/end'(session, { error }) {
      if (!error) stage.tell('compacted', session)
    },
  }

  /**
   * The step's messages with the notice that is due, in place of any that was queued for it.
   * @param {{ agent: Agent, step: number, signal: AbortSignal }} position
   * @param {any[]} messages
   */
  async function withNotice({ agent, step, signal }, messages) {
    const { session } = agent
    stateOf(session).agent = agent
    if (!deliveries.admits(session)) return messages
    const queued = messages.find(isNotice)
    const extraStep = queued !== undefined && step > 1
    const result = await checkForStep(session, extraStep, signal)
    if (!result) return messages
    const others = messages.filter(message => !isNotice(message))
    if (!result.text) return others
    const { fingerprint = result.fingerprint } = queued?.source ?? {}
    const matches = queued && textOf(queued) === result.text && fingerprint === result.fingerprint
    const message = matches ? queued : toMessage(session, result)
    stateOf(session).receipts.set(message.id, result.receipt)
    deliveries.expect(session, result.text)
    return [...others, message]
  }

  stage.ctx.on('agent/pre-step', async (position, next) => {
    const decision = await next()
    if (decision.kind !== 'enter') return decision
    // The host is about to end the turn for want of input, and a notice must not keep it going.
    const emptied = position.step === 1 || position.messages.length > 0
    if (decision.messages.length === 0 && emptied) return decision
    const messages = await stage.guard(withNotice)(position, decision.messages)
    return messages ? { ...decision, messages } : decision
  })

  stage.on('agent/turn-stopping', async ({ agent, signal }) => {
    if (!deliveries.admits(agent.session)) return
    const request = () => stage.raise('turn_stopping', agent.session)
    const result = await inTime(request, signal)
    if (!result?.text || signal.aborted || stage.signal.aborted) return
    const message = toMessage(agent.session, result)
    stateOf(agent.session).receipts.set(message.id, result.receipt)
    agent.steer(message)
  })

  stage.ctx.on('tools/execute', async (call, next) => {
    const session = call.agent?.session
    const inForeground = SHELL_TOOLS.includes(call.name) && !call.arguments?.run_in_background
    if (!session || !inForeground) return next()
    const use = { kind: 'shell', call: call.callId }
    const announce = () => stage.raise('before_tool', session, use)
    await stage.guard(inTime)(announce, call.signal)
    try {
      return await next()
    } finally {
      if (!stage.signal.aborted) {
        stage.guard(() => stage.tell('after_tool', session, use))()
      }
    }
  })

  // Sent at once, so that the engine can keep the content before anything else changes it.
  stage.on('fs/observed', (target, seen, call) => {
    if (!call?.agent) return
    const { session, ctx } = call.agent
    const observation = toObservation(ctx.get('fs'), target, seen, call)
    stateOf(session).observations.add(call.rootCallId ?? call.callId, observation)
    stage.notify('workspace/observe', { ...observation, provisional: true }, session)
  })
  stage.on('tools/result', (call, result) => {
    if (call.parent || result.isError || call.signal?.aborted) return
    sessions.get(call.agent?.session)?.observations.callSucceeded(call.callId)
  })
  stage.on('session/event', (session, /** @type {SessionEvent} */ event) =>
    onLogged[event.type]?.(session, event.data),
  )

  stage.handleForSession('host/stat', (session, request) => {
    const agent = sessions.get(session)?.agent
    if (!agent) throw new Error(`session ${request.session} has no agent`)
    return statAll(agent.ctx.get('fs'), request, directoryOf(stage.ctx, session))
  })

  return {
    turnEnded,
    // The new engine has what was saved at the last turn's end, and is told the rest again.
    engineRestarted() {
      for (const session of stage.lifecycle.sessions) {
        const state = stateOf(session)
        state.late = undefined
        for (const observation of state.observations.unsaved.values()) {
          stage.notify('workspace/observe', observation, session)
        }
      }
    },
  }
}

export const apply = defineStage(name, 'workspace', setUp)
