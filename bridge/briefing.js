// Puts memory into an agent's requests. The text is fetched once and then never changes, so that
// each request extends the one before; what changes later is appended as a message.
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
 * What a session has been told.
 * @typedef {object} Briefing
 * @property {Record<string, string>} sections the frozen text
 * @property {string[]} [appended] the text of each message since
 * @property {string} known the memory, later changes included
 * @property {number} [window] of the model that it was fitted to
 * @property {string} version of the files that it was read from
 */

/** @param {Briefing} briefing */
const textsOf = ({ sections }) => SECTIONS.map(({ key }) => sections[key]).filter(Boolean)

/** @param {Session} session */
const updatesIn = session =>
  eventsOf(session).filter(
    ({ type, data }) => type === 'user/message' && producerOf(data) === PRODUCER,
  ).length

/**
 * A compaction need not reach as far as our text, and a second copy would fill a small window.
 * @param {Session} session
 * @param {Briefing} briefing
 */
function outlastedCompaction(session, briefing) {
  const told = [...textsOf(briefing), ...(briefing.appended ?? [])]
  const messages = session.deriveMessages()
  return told.length > 0 && told.every(text => carries(messages, text))
}

/** @param {Stage} stage */
export function briefAgents(stage) {
  /** @type {WeakMap<Session, Briefing>} */
  const briefings = new WeakMap()
  /** @type {WeakMap<Session, { id: string, briefing: Briefing }>} True once that message is logged. */
  const offers = new WeakMap()
  /** @type {WeakSet<Session>} Those compacted since their request was put together. */
  const compacted = new WeakSet()
  /** @type {WeakMap<Session, Record<string, string>>} The variables of each one's latest request. */
  const assembled = new WeakMap()
  /** @type {WeakSet<object>} The `sections` that have been seen in a request. */
  const arrived = new WeakSet()
  const deliveries = new Deliveries(stage, 'memory')

  /**
   * @param {string} method
   * @param {object} params
   * @param {Session} session
   * @param {AbortSignal} signal
   */
  const ask = (method, params, session, signal) =>
    stage.answering
      ? stage.wait(stage.request(method, params, session), { timeoutMs: WAIT_MS, signal })
      : undefined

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
   * @returns {Promise<Briefing>}
   */
  async function fetchBriefing(session) {
    const window = await stage.wait(windowOf(session), { timeoutMs: WINDOW_WAIT_MS })
    const params = { updates: updatesIn(session), window }
    return { ...(await stage.request('memory/briefing', params, session)), window }
  }

  /**
   * Only the engine's answer, however late, tells whether there was any memory to miss.
   * @param {Session} session
   * @param {Promise<Briefing>} fetching
   */
  async function reportMiss(session, fetching) {
    let reason = 'the engine did not answer in time'
    try {
      if (textsOf(await fetching).length === 0) return
    } catch (error) {
      reason = messageOf(error)
    }
    if (!briefings.has(session)) deliveries.miss(session, reason)
  }

  /**
   * @param {Session} session
   * @param {AbortSignal} signal
   * @returns {Promise<Briefing | undefined>}
   */
  async function askAfresh(session, signal) {
    const fetching = fetchBriefing(session)
    const briefing = await stage.wait(fetching, { timeoutMs: WAIT_MS, signal })
    if (!briefing && !signal.aborted) void stage.guard(reportMiss)(session, fetching)
    return briefing
  }

  /**
   * @param {Session} session
   * @param {Briefing} briefing
   */
  function expectSections(session, briefing) {
    for (const text of textsOf(briefing)) {
      deliveries.expect(session, text, () => arrived.add(briefing.sections))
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
    const briefing = briefings.get(session) ?? (await askAfresh(session, signal))
    if (!briefing) return
    briefings.set(session, briefing)
    if (!arrived.has(briefing.sections)) expectSections(session, briefing)
    for (const { key, variable } of SECTIONS) variables[variable] = briefing.sections[key] ?? ''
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
   * @param {Briefing} briefing what it will have been told, but for this text
   * @param {string | undefined} text
   * @param {string} summary
   */
  function offer(session, briefing, text, summary) {
    if (!text) return void briefings.set(session, briefing)
    // With no message to carry it, the change goes out in the next request's runtime context.
    if (unknownFormat(session)) return void briefings.delete(session)
    const message = ownMessage(session, text, { kind: PRODUCER, summary })
    deliveries.expect(session, text)
    const appended = [...(briefing.appended ?? []), text]
    offers.set(session, { id: message.id, briefing: { ...briefing, appended } })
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
    if (!briefing) return
    const text = textsOf(briefing).join('\n\n')
    return offer(session, { ...briefing, sections: {} }, text, 'Project memory')
  }

  /**
   * A host that never asks for our sections cannot have sent them, and the check will say so.
   * @param {Session} session
   * @param {AbortSignal} signal
   */
  async function missAssembly(session, signal) {
    const briefing = await askAfresh(session, signal)
    if (briefing) expectSections(session, briefing)
  }

  /**
   * @param {Session} session
   * @param {any[]} messages
   * @param {Promise<{ version: string } | undefined> | undefined} asked
   * @param {AbortSignal} signal
   */
  async function update(session, messages, asked, signal) {
    const variables = assembled.get(session)
    if (!variables) return missAssembly(session, signal)
    if (compacted.has(session)) return renew(session, variables, messages, signal)
    const briefing = briefings.get(session)
    const now = await asked
    if (!briefing || !now || now.version === briefing.version) return
    const params = { known: briefing.known, window: briefing.window }
    const answer = await ask('memory/changes', params, session, signal)
    if (!answer) return
    const { notice, summary, known, version } = answer
    return offer(session, { ...briefing, known, version }, notice, summary)
  }

  /**
   * @param {{ agent: Agent, step: number, signal: AbortSignal }} position
   * @param {() => Promise<any>} next
   */
  async function beforeStep({ agent: { session }, step, signal }, next) {
    const asked = briefings.has(session)
      ? stage.guard(ask)('memory/version', {}, session, signal)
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
    const briefing = briefings.get(session)
    if (!briefing || outlastedCompaction(session, briefing)) return
    briefings.delete(session)
    compacted.add(session)
    // In the middle of a step nothing renews it, and the request is tried again.
    expectSections(session, briefing)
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
  // Outermost, so that the version is fetched while the other listeners wait for their answers.
  stage.ctx.on('agent/pre-step', beforeStep, { prepend: true })
  stage.on('session/event', (session, event) => {
    const offered = offers.get(session)
    if (event.type === 'user/message' && offered && offered.id === event.data.id) {
      briefings.set(session, offered.briefing)
    }
    if (isCompaction(event)) afterCompaction(session)
  })
}
