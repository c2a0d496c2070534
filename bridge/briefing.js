// Puts memory into an agent's requests. The text is fetched once and then never changes, so that
// each request extends the one before; what changes later is appended as a message.
/** @import { Agent, Session } from './dsh.js' */
/** @import { Stage } from './stage.js' */
import { Deliveries } from './deliveries.js'
import { eventsOf, ownMessage, producerOf, refreshesContext, unknownFormat } from './host.js'

const WAIT_MS = 3000
const PRODUCER = 'dsh-watchkeep'
const SECTIONS = [
  { key: 'memory', name: 'project-memory', variable: 'watchkeep_memory', order: 190 },
  { key: 'context', name: 'project-context', variable: 'watchkeep_context', order: 210 },
]

/**
 * What a session has been told.
 * @typedef {object} Briefing
 * @property {Record<string, string>} sections the frozen text
 * @property {string} known the memory, later changes included
 * @property {string} version of the files that it was read from
 */

/** @param {Session} session */
const updatesIn = session =>
  eventsOf(session).filter(
    ({ type, data }) => type === 'user/message' && producerOf(data) === PRODUCER,
  ).length

/** @param {Stage} stage */
export function briefAgents(stage) {
  /** @type {WeakMap<Session, Briefing>} */
  const briefings = new WeakMap()
  /** @type {WeakMap<Session, { id: string, briefing: Briefing }>} True once that message is logged. */
  const offers = new WeakMap()
  /** @type {WeakSet<Session>} Those compacted since their request was put together. */
  const compacted = new WeakSet()
  /** @type {WeakSet<Session>} Those whose requests the host has let us add to. */
  const assembled = new WeakSet()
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

  /** @type {(session: Session, signal: AbortSignal) => Promise<any> | undefined} */
  const askAfresh = (session, signal) =>
    ask('memory/briefing', { updates: updatesIn(session) }, session, signal)

  /**
   * @param {Session} session
   * @param {Briefing} briefing
   */
  function expectSections(session, { sections }) {
    if (arrived.has(sections)) return
    for (const text of Object.values(sections).filter(Boolean)) {
      deliveries.expect(session, text, () => arrived.add(sections))
    }
  }

  /**
   * Our sections are only placeholders. The host expands `{{…}}` in a section's text but not in a
   * variable's value, and a newer one puts the registered text back just before the request.
   * @param {any} assembly
   * @param {{ agent?: Agent, signal: AbortSignal }} step
   */
  async function fillIn(assembly, { agent, signal }) {
    if (!agent) return
    const { session } = agent
    assembled.add(session)
    /** @type {{ name: string }[]} */
    const contexts = assembly.contexts
    // A preset that turns runtime context off leaves our sections out too.
    if (!contexts.some(({ name }) => name === SECTIONS[0].name)) return
    compacted.delete(session)
    const briefing = briefings.get(session) ?? (await askAfresh(session, signal))
    if (!briefing) return
    briefings.set(session, briefing)
    expectSections(session, briefing)
    const variables = { ...assembly.variables }
    for (const { key, variable } of SECTIONS) variables[variable] = briefing.sections[key] ?? ''
    return { ...assembly, variables }
  }

  /**
   * @param {Session} session
   * @param {Briefing} briefing what it will have been told
   * @param {string | undefined} text
   * @param {string} summary
   */
  function offer(session, briefing, text, summary) {
    if (!text) return void briefings.set(session, briefing)
    // With no message to carry it, the change goes out in the next request's runtime context.
    if (unknownFormat(session)) return void briefings.delete(session)
    const message = ownMessage(session, text, { kind: PRODUCER, summary })
    deliveries.expect(session, text)
    offers.set(session, { id: message.id, briefing })
    return message
  }

  /**
   * An older host compacts after it has put a request together, and so sends that one with no
   * runtime context. A message then carries the text instead, until the next compaction.
   * @param {Session} session
   * @param {any[]} messages
   * @param {AbortSignal} signal
   */
  async function renew(session, messages, signal) {
    if (refreshesContext(stage.ctx)) return
    if (messages.some(({ source }) => source?.form === 'snapshot')) return
    const briefing = await askAfresh(session, signal)
    if (!briefing) return
    const texts = SECTIONS.map(({ key }) => briefing.sections[key]).filter(Boolean)
    return offer(session, { ...briefing, sections: {} }, texts.join('\n\n'), 'Project memory')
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
    if (compacted.has(session)) return renew(session, messages, signal)
    if (!assembled.has(session)) return missAssembly(session, signal)
    const briefing = briefings.get(session)
    const now = await asked
    if (!briefing || !now || now.version === briefing.version) return
    const answer = await ask('memory/changes', { known: briefing.known }, session, signal)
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
  stage.on('session/event', (session, { type, data, surfaceOp }) => {
    if (type !== 'user/message') return
    const offered = offers.get(session)
    if (offered && offered.id === data.id) briefings.set(session, offered.briefing)
    if (surfaceOp?.op === 'replace' && briefings.delete(session)) compacted.add(session)
  })
}
