// Puts what the engine offers of the memory into an agent's requests: the briefing as runtime
// context, the same in every request, and later changes as messages.
/** @import { Agent, Session } from './dsh.js' */
/** @import { Stage } from './stage.js' */
import { carries, Deliveries } from './deliveries.js'
import { messageOf } from './faults.js'
import {
  eventsOf,
  isCompaction,
  ownMessage,
  producerOf,
  refreshesContext,
  unknownFormat,
} from './host.js'

const WAIT_MS = 3000
const WINDOW_WAIT_MS = 1000
const PRODUCER = 'dsh-watchkeep'
const SECTIONS = [
  { key: 'memory', name: 'project-memory', variable: 'watchkeep_memory', order: 190 },
  { key: 'context', name: 'project-context', variable: 'watchkeep_context', order: 210 },
]

/**
 * @typedef {object} Offer
 * @property {string} text
 * @property {string} summary
 * @property {string} receipt
 * @property {Record<string, string>} sections of a whole briefing
 * @property {number} [waitMs] in place of all those: a pass is under way, and worth that wait
 */

/**
 * The text that the host has taken for a session. It needs no engine to send it again.
 * @typedef {object} Taken
 * @property {Record<string, string>} sections
 * @property {string[]} appended the text of each message since
 * @property {string} receipt of the latest offer among them
 */

/** @param {Record<string, string>} sections */
const textsOf = sections => SECTIONS.map(({ key }) => sections[key]).filter(Boolean)

/** @param {Session} session */
const updatesIn = session =>
  eventsOf(session).filter(
    ({ type, data }) => type === 'user/message' && producerOf(data) === PRODUCER,
  ).length

/**
 * A compaction need not reach as far as our text, and a second copy would fill a small window.
 * @param {Session} session
 * @param {Taken} taken
 */
function outlastedCompaction(session, { sections, appended }) {
  const texts = [...textsOf(sections), ...appended]
  const messages = session.deriveMessages()
  return texts.length > 0 && texts.every(text => carries(messages, text))
}

/**
 * @param {Stage} stage
 * @param {() => boolean} hasTool whether agents are offered project_memory
 */
export function briefAgents(stage, hasTool) {
  /** @type {WeakMap<Session, Taken>} */
  const takenBy = new WeakMap()
  /** @type {WeakMap<Session, { id: string, taken: Taken }>} True once that message is logged. */
  const unlogged = new WeakMap()
  /** @type {WeakSet<Session>} Those compacted since their request was put together. */
  const compacted = new WeakSet()
  /** @type {WeakMap<Session, Record<string, string>>} The variables of each one's latest request. */
  const assembled = new WeakMap()
  /** @type {WeakSet<object>} The `sections` that have been seen in a request. */
  const arrived = new WeakSet()
  const deliveries = new Deliveries(stage, 'memory')

  /**
   * @param {Session} session
   * @param {Taken} taken
   */
  function take(session, taken) {
    takenBy.set(session, taken)
    stage.tell('delivered', session, { receipt: taken.receipt })
  }

  /**
   * Only the host's variables name the model of a request that has not been made yet.
   * @param {Session} session
   * @returns {Promise<number | undefined>}
   */
  async function windowOf(session) {
    const { provider, model } = assembled.get(session) ?? {}
    if (!provider || !model) return undefined
    const info = await stage.ctx.get('llm').resolveModelInfo(provider, model)
    return Math.floor(info.context?.contextWindow) || undefined
  }

  /**
   * @param {Session} session
   * @param {AbortSignal} signal
   * @param {{ canWait: true } | { waitMs: number }} patience
   * @returns {Promise<Offer | undefined>} none where Watchkeep is switched off
   */
  async function fetchBriefing(session, signal, patience) {
    const window = await stage.wait(windowOf(session), { timeoutMs: WINDOW_WAIT_MS })
    signal.throwIfAborted() // or it could void the briefing of a later turn
    const request = { afresh: true, updates: updatesIn(session), window, memoryTool: hasTool() }
    return stage.raise('before_request', session, { ...request, ...patience })
  }

  /**
   * Only the engine's answer, however late, tells whether there was any memory to miss.
   * @param {Session} session
   * @param {Promise<Offer | undefined>} fetching
   */
  async function reportMiss(session, fetching) {
    let reason = 'the engine did not answer in time'
    try {
      const offer = await fetching
      if (!offer?.text && !offer?.waitMs) return
    } catch (error) {
      reason = messageOf(error)
    }
    if (!takenBy.has(session)) deliveries.miss(session, reason)
  }

  /**
   * @param {Session} session
   * @param {AbortSignal} signal
   */
  async function askAfresh(session, signal) {
    let fetching = fetchBriefing(session, signal, { canWait: true })
    let briefing = await stage.wait(fetching, { timeoutMs: WAIT_MS, signal })
    if (briefing?.waitMs) {
      fetching = fetchBriefing(session, signal, { waitMs: briefing.waitMs })
      briefing = await stage.wait(fetching, { timeoutMs: WAIT_MS + briefing.waitMs, signal })
    }
    if (!briefing && !signal.aborted) void stage.guard(reportMiss)(session, fetching)
    return briefing
  }

  /**
   * @param {Session} session
   * @param {Record<string, string>} sections
   */
  function expectSections(session, sections) {
    for (const text of textsOf(sections)) {
      deliveries.expect(session, text, () => arrived.add(sections))
    }
  }

  /**
   * Our sections are only placeholders. The host expands `{{…}}` in a section's text but not in a
   * variable's value, and a newer one puts the registered text back just before the request.
   * @param {Session} session
   * @param {Record<string, string>} variables
   * @param {AbortSignal} signal
   */
  async function setVariables(session, variables, signal) {
    let sections = takenBy.get(session)?.sections
    if (!sections) {
      const briefing = await askAfresh(session, signal)
      if (!briefing) return
      sections = briefing.sections
      take(session, { sections, appended: [], receipt: briefing.receipt })
    }
    if (!arrived.has(sections)) expectSections(session, sections)
    for (const { key, variable } of SECTIONS) variables[variable] = sections[key] ?? ''
  }

  /**
   * @param {{ contexts: { name: string }[], variables: Record<string, string> }} assembly
   * @param {{ agent?: Agent, signal: AbortSignal }} step
   */
  async function fillIn(assembly, { agent, signal }) {
    if (!agent) return
    const variables = { ...assembly.variables }
    assembled.set(agent.session, variables)
    // A preset that turns runtime context off leaves our sections out too.
    if (!assembly.contexts.some(({ name }) => name === SECTIONS[0].name)) return
    compacted.delete(agent.session)
    await setVariables(agent.session, variables, signal)
    return { ...assembly, variables }
  }

  /**
   * @param {Session} session
   * @param {Offer} offer
   */
  function toMessage(session, { text, summary, receipt }) {
    const { sections = {}, appended = [] } = takenBy.get(session) ?? {}
    if (!text) return take(session, { sections, appended, receipt })
    // With no message to carry it, the change goes out in the next request's runtime context.
    if (unknownFormat(session)) return void takenBy.delete(session)
    const message = ownMessage(session, text, { kind: PRODUCER, summary })
    deliveries.expect(session, text)
    const taken = { sections, appended: [...appended, text], receipt }
    unlogged.set(session, { id: message.id, taken })
    return message
  }

  /**
   * The host compacts after it has put a request together. A newer one then renders our sections
   * again from the same variables, which lack the changes that have just been compacted away. An
   * older one sends no runtime context, so a message carries the text until the next compaction.
   * @param {Session} session
   * @param {Record<string, string>} variables
   * @param {any[]} messages
   * @param {AbortSignal} signal
   */
  async function renew(session, variables, messages, signal) {
    deliveries.forget(session)
    if (refreshesContext(stage.ctx)) return setVariables(session, variables, signal)
    if (messages.some(({ source }) => source?.form === 'snapshot')) return
    const briefing = await askAfresh(session, signal)
    return briefing && toMessage(session, briefing)
  }

  /**
   * A host that never asks for our sections cannot have sent them, and the check will say so.
   * @param {Session} session
   * @param {AbortSignal} signal
   */
  async function missAssembly(session, signal) {
    const briefing = await askAfresh(session, signal)
    if (briefing) expectSections(session, briefing.sections)
  }

  /**
   * @param {Session} session
   * @param {any[]} messages
   * @param {Promise<Offer | undefined> | undefined} asked
   * @param {AbortSignal} signal
   */
  async function update(session, messages, asked, signal) {
    const variables = assembled.get(session)
    if (!variables) return missAssembly(session, signal)
    if (compacted.has(session)) return renew(session, variables, messages, signal)
    const offer = await asked
    return offer?.receipt && toMessage(session, offer)
  }

  /**
   * @param {{ agent: Agent, step: number, signal: AbortSignal }} position
   * @param {() => Promise<any>} next
   */
  async function beforeStep({ agent: { session }, step, signal }, next) {
    const asked =
      takenBy.has(session) && stage.answering
        ? stage.wait(stage.raise('before_request', session), { timeoutMs: WAIT_MS, signal })
        : undefined
    const decision = await next()
    // A turn that opens with no message ends there, and news of the memory must not revive it.
    if (decision.kind !== 'enter' || (step === 1 && decision.messages.length === 0)) return decision
    const message = await stage.guard(update)(session, decision.messages, asked, signal)
    return message && !stage.signal.aborted
      ? { ...decision, messages: [...decision.messages, message] }
      : decision
  }

  /** @param {Session} session */
  function afterCompaction(session) {
    const taken = takenBy.get(session)
    if (!taken || outlastedCompaction(session, taken)) return
    takenBy.delete(session)
    compacted.add(session)
    stage.tell('compacted', session)
    // In the middle of a step nothing renews it, and the request is tried again.
    expectSections(session, taken.sections)
  }

  stage.ctx.inject(
    ['systemPrompt'],
    stage.guard(ctx => {
      const prompt = ctx.get('systemPrompt')
      for (const { name, variable, order } of SECTIONS) {
        // A placeholder with no value would fail the turn.
        prompt.variable(variable, () => '')
        prompt.context({ name, order, text: `{{${variable}}}` })
      }
    }),
  )
  stage.ctx.on('system-prompt/assemble', async (_, step, next) => {
    const assembly = await next()
    return (await stage.guard(fillIn)(assembly, step)) ?? assembly
  })
  // Outermost, so that the engine is asked while the other listeners wait for their answers.
  stage.ctx.on('agent/pre-step', beforeStep, { prepend: true })
  stage.on('session/event', (session, event) => {
    const sent = unlogged.get(session)
    if (sent && event.type === 'user/message' && event.data.id === sent.id)
      take(session, sent.taken)
    if (isCompaction(event)) afterCompaction(session)
  })

  return {
    // The engine before may have ended without hearing of the latest delivery.
    engineRestarted() {
      for (const session of stage.lifecycle.sessions) {
        const taken = takenBy.get(session)
        if (taken) take(session, taken)
      }
    },
  }
}
