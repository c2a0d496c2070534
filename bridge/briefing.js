// Puts memory into an agent's requests. The text is fetched once and then never changes, so that
// each request extends the one before; what changes later is appended as a message.
/** @import { Agent, Session } from './dsh.js' */
/** @import { Stage } from './stage.js' */
import { randomUUID } from 'node:crypto'

const WAIT_MS = 3000
const SECTIONS = [
  { key: 'memory', name: 'project-memory', order: 190 },
  { key: 'context', name: 'project-context', order: 210 },
]

/**
 * @typedef {object} Knowledge
 * @property {string} known the memory as the session has been told it
 * @property {string} version of the files that it was read from
 *
 * @typedef {object} Briefing
 * @property {Record<string, string>} sections
 * @property {Knowledge} told
 * @property {{ id: string, told: Knowledge }} [offered] counts once its message is in the log
 */

/** @param {Stage} stage */
export function briefAgents(stage) {
  /** @type {WeakMap<Session, Briefing>} */
  const briefings = new WeakMap()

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
    if (!briefings.has(session)) {
      const answer = await ask('memory/briefing', {}, session, signal)
      if (!answer) return
      const { sections, known, version } = answer
      briefings.set(session, { sections, told: { known, version } })
    }
    const variables = { ...assembly.variables }
    const filled = contexts.map(context => {
      const key = SECTIONS.find(({ name }) => name === context.name)?.key
      if (!key) return context
      variables[`watchkeep_${key}`] = briefings.get(session)?.sections[key] ?? ''
      return { ...context, text: `{{watchkeep_${key}}}` }
    })
    return { ...assembly, variables, contexts: filled }
  }

  /**
   * @param {Session} session
   * @param {AbortSignal} signal
   */
  async function update(session, signal) {
    const briefing = briefings.get(session)
    const now = briefing && (await ask('memory/version', {}, session, signal))
    if (!briefing || !now || now.version === briefing.told.version) return
    const answer = await ask('memory/changes', { known: briefing.told.known }, session, signal)
    if (!answer || stage.signal.aborted) return
    const { notice, summary, known, version } = answer
    if (!notice) return void (briefing.told = { known, version })
    briefing.offered = { id: randomUUID(), told: { known, version } }
    return {
      id: briefing.offered.id,
      role: 'user',
      content: [{ type: 'text', text: notice }],
      source: { kind: 'plugin', plugin: 'dsh-watchkeep', form: 'notice', summary },
    }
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
  stage.ctx.on('agent/pre-step', async ({ agent, step, signal }, next) => {
    const decision = await next()
    // A turn that opens with no message ends there, and news of the memory must not revive it.
    if (decision.kind !== 'enter' || (step === 1 && decision.messages.length === 0)) return decision
    const message = await stage.guard(update)(agent.session, signal)
    return message ? { ...decision, messages: [...decision.messages, message] } : decision
  })
  stage.on('session/event', (session, { type, data, surfaceOp }) => {
    const briefing = briefings.get(session)
    if (!briefing || type !== 'user/message') return
    if (surfaceOp?.op === 'replace')
      briefings.delete(session) // a compaction
    else if (briefing.offered && data.id === briefing.offered.id)
      briefing.told = briefing.offered.told
  })
}
