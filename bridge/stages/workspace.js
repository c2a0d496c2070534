// Tells the engine what each session reads and runs, and puts its notices before the model.
/** @import { Agent, Session, SessionEvent } from '../dsh.js' */
/** @import { Stage } from '../stage.js' */
import { randomUUID } from 'node:crypto'
import { statAll, toObservation } from '../files.js'
import { Observations } from '../observations.js'
import { defineStage } from '../stage.js'

export const name = 'workspace-change-awareness'

const SHELL_TOOLS = ['bash', 'pwsh']

/**
 * @typedef {object} Watched
 * @property {Observations} observations
 * @property {Map<string, string>} receipts by the id of the message that carries the notice
 * @property {boolean} inTurn
 * @property {object} [provider] the file service that its tools use
 */

/** @param {any} result of a check */
function toMessage({ notice, summary, category, fingerprint, throughRevision }) {
  // The host refuses a message that holds an undefined value.
  const details = Object.entries({ summary, category, fingerprint, throughRevision })
  return {
    id: randomUUID(),
    role: 'user',
    content: [{ type: 'text', text: notice }],
    source: {
      kind: name,
      form: 'notice',
      ...Object.fromEntries(details.filter(([, value]) => value !== undefined)),
    },
  }
}

/** @param {any} message */
const isNotice = message => message.source?.kind === name

/** @param {Stage} stage */
function setUp(stage) {
  /** @type {Map<Session, Watched>} */
  const sessions = new Map()

  /** @param {Session} session */
  function stateOf(session) {
    let state = sessions.get(session)
    if (!state) {
      state = { observations: new Observations(), receipts: new Map(), inTurn: false }
      sessions.set(session, state)
    }
    return state
  }

  /**
   * Gives undefined if the engine does not answer in time.
   * @param {string} method
   * @param {object} params
   * @param {Session} session
   * @param {AbortSignal} signal
   */
  async function ask(method, params, session, signal) {
    if (!stage.answering || stage.signal.aborted) return undefined
    const limits = { signal, timeoutMs: stage.patienceMs }
    const answer = await stage.wait(stage.request(method, params, session), limits)
    return stage.signal.aborted || signal.aborted ? undefined : answer
  }

  /** @param {Session} session */
  async function endTurn(session) {
    const state = stateOf(session)
    if (!state.inTurn) return
    state.inTurn = false
    state.receipts.clear()
    state.observations.turnEnded()
    if (!stage.answering) return stage.notify('workspace/turn', { running: false }, session)
    const unsaved = [...state.observations.unsaved.values()]
    const { saved } = await stage.request('workspace/turn', { running: false }, session)
    if (saved) state.observations.saved(unsaved)
  }

  /** @type {Record<string, (session: Session, data: any) => unknown>} */
  const onLogged = {
    'turn/start'(session) {
      stateOf(session).inTurn = true
      stage.notify('workspace/turn', { running: true }, session)
    },
    'step/start': session => stateOf(session).observations.stepStarted(),
    'user/message'(session, { id }) {
      const receipt = sessions.get(session)?.receipts.get(id)
      if (receipt) stage.notify('workspace/ack', { receipt }, session)
    },
    'tool/result'(session, { message }) {
      if (message.content[0]?.isError) return
      sessions.get(session)?.observations.resultLogged(message.source.callId)
    },
    'step/end'(session) {
      for (const observation of stateOf(session).observations.stepEnded()) {
        stage.notify('workspace/observe', observation, session)
      }
    },
    'turn/end': endTurn,
    'compaction/end'(session, { error }) {
      if (!error) stage.notify('workspace/compacted', {}, session)
    },
  }

  /**
   * The step's messages with the notice that is due, in place of any that was queued for it.
   * @param {{ agent: Agent, step: number, signal: AbortSignal }} position
   * @param {any[]} messages
   */
  async function withNotice({ agent: { session }, step, signal }, messages) {
    const queued = messages.find(isNotice)
    const extraStep = queued !== undefined && step > 1
    const result = await ask('workspace/check', { extraStep }, session, signal)
    if (!result) return messages
    const others = messages.filter(message => !isNotice(message))
    if (!result.notice) return others
    const matches =
      queued?.content[0].text === result.notice && queued.source.fingerprint === result.fingerprint
    const message = matches ? queued : toMessage(result)
    stateOf(session).receipts.set(message.id, result.receipt)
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
    const result = await ask('workspace/check', { stopping: true }, agent.session, signal)
    if (!result?.notice) return
    const message = toMessage(result)
    stateOf(agent.session).receipts.set(message.id, result.receipt)
    agent.steer(message)
  })

  stage.ctx.on('tools/execute', async (call, next) => {
    const session = call.agent?.session
    const inForeground = SHELL_TOOLS.includes(call.name) && !call.arguments?.run_in_background
    if (!session || !inForeground) return next()
    await stage.guard(ask)('workspace/shell', { running: true }, session, call.signal)
    try {
      return await next()
    } finally {
      if (!stage.signal.aborted) {
        stage.guard(() => stage.notify('workspace/shell', { running: false }, session))()
      }
    }
  })

  // Sent at once, so that the engine can keep the content before anything else changes it.
  stage.on('fs/observed', (target, seen, call) => {
    if (!call?.agent) return
    const { session, ctx } = call.agent
    const state = stateOf(session)
    const provider = (state.provider = ctx.get('fs'))
    const observation = toObservation(provider, target, seen, call)
    state.observations.add(call.rootCallId ?? call.callId, observation)
    stage.notify('workspace/observe', { ...observation, provisional: true }, session)
  })
  stage.on('tools/result', (call, result) => {
    if (call.parent || result.isError || call.signal?.aborted) return
    sessions.get(call.agent?.session)?.observations.callSucceeded(call.callId)
  })
  stage.on('session/event', (session, /** @type {SessionEvent} */ event) =>
    onLogged[event.type]?.(session, event.data),
  )
  // A turn that is cancelled during a model request has no turn/end.
  stage.on('agent/status', ({ agent, status }) => status === 'idle' && endTurn(agent.session))
  // Any message opens the session, which starts the crawl while the person is still typing.
  stage.on('agent/session-start', ({ agent }) => {
    stateOf(agent.session)
    stage.notify('ping', {}, agent.session)
  })

  stage.handle('host/stat', request => {
    const session = stage.sessionById(request.session)
    if (!session) throw new Error(`session ${request.session} is not open`)
    const provider = sessions.get(session)?.provider ?? stage.ctx.get('fs')
    const signal = AbortSignal.any([stage.signal, AbortSignal.timeout(stage.patienceMs)])
    return statAll(provider, request, { cwd: session.header.cwd, signal })
  })

  return {
    // The new engine has what was saved at the last turn's end, and is told the rest again.
    engineRestarted() {
      for (const [session, { observations, inTurn }] of sessions) {
        if (inTurn) stage.notify('workspace/turn', { running: true }, session)
        for (const observation of observations.unsaved.values()) {
          stage.notify('workspace/observe', observation, session)
        }
      }
    },
    /** @param {Session} session */
    sessionEnding: session => void sessions.delete(session),
    stop() {
      for (const session of sessions.keys()) stage.notify('workspace/unwatch', {}, session)
    },
  }
}

export const apply = defineStage(name, setUp)
