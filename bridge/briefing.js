// Puts memory into an agent's requests. The text is fetched once and then never changes, so that
// each request extends the one before; what changes later is appended as a message.
/** @import { Agent, Session } from './dsh.js' */
/** @import { Stage } from './stage.js' */
import { eventsOf, userMessage } from './host.js'

const WAIT_MS = 3000
const SOURCE = { kind: 'plugin', plugin: 'dsh-watchkeep', form: 'notice' }
const SECTIONS = [
  { key: 'memory', name: 'project-memory', order: 190 },
  { key: 'context', name: 'project-context', order: 210 },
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
    ({ type, data }) =>
      type === 'user/message' &&
      data.source?.plugin === SOURCE.plugin &&
      data.source.form === SOURCE.form,
  ).length

/** @param {Stage} stage */
export function briefAgents(stage) {
  /** @type {WeakMap<Session, Briefing>} */
  const briefings = new WeakMap()
  /** @type {WeakMap<Session, { id: string, briefing: Briefing }>} True once that message is logged. */
  const offers = new WeakMap()
  /** @type {WeakSet<Session>} Those compacted since their request was put together. */
  const compacted = new WeakSet()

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
   * The host expands `{{…}}` in a section's text but not in a variable's value.
   * @param {any} assembly
   * @param {{ agent?: Agent, signal: AbortSignal }} step
   */
  async function fillIn(assembly, { agent, signal }) {
    /** @type {{ name: string, text: string }[]} */
    const contexts = assembly.contexts
    // A preset that turns runtime context off leaves our sections out too.
    if (!agent || !contexts.some(({ name }) => name === SECTIONS[0].name)) return
    const { session } = agent
    compacted.delete(session)
    const briefing = briefings.get(session) ?? (await askAfresh(session, signal))
    if (!briefing) return
    briefings.set(session, briefing)
    const variables = { ...assembly.variables }
    const filled = contexts.map(context => {
      const key = SECTIONS.find(({ name }) => name === context.name)?.key
      if (!key) return context
      variables[`watchkeep_${key}`] = briefing.sections[key] ?? ''
      return { ...context, text: `{{watchkeep_${key}}}` }
    })
    return { ...assembly, variables, contexts: filled }
  }

  /**
   * @param {Session} session
   * @param {Briefing} briefing what it will have been told
   * @param {string | undefined} text
   * @param {string} summary
   */
  function offer(session, briefing, text, summary) {
    if (!text) return void briefings.set(session, briefing)
    const message = userMessage(text, { ...SOURCE, summary })
    offers.set(session, { id: message.id, briefing })
    return message
  }

  /**
   * The host compacts after it has put a request together, and so sends that one with no runtime
   * context. A message then carries the text instead, until the next compaction.
   * @param {Session} session
   * @param {any[]} messages
   * @param {AbortSignal} signal
   */
  async function renew(session, messages, signal) {
    if (messages.some(({ source }) => source?.form === 'snapshot')) return
    const briefing = await askAfresh(session, signal)
    if (!briefing) return
    const texts = SECTIONS.map(({ key }) => briefing.sections[key]).filter(Boolean)
    return offer(session, { ...briefing, sections: {} }, texts.join('\n\n'), 'Project memory')
  }

  /**
   * @param {Session} session
   * @param {any[]} messages
   * @param {Promise<{ version: string } | undefined> | undefined} asked
   * @param {AbortSignal} signal
   */
  async function update(session, messages, asked, signal) {
    if (compacted.has(session)) return renew(session, messages, signal)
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
      for (const { name, order } of SECTIONS) {
        ctx.get('systemPrompt').context({ name, order, text: '' })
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
