// Everything that differs between versions of DSH. Features are detected, never versions, and at
// the time of use: a service may come later than the plugin.
/** @import { Context, Session, SessionEvent } from './dsh.js' */
import { randomUUID } from 'node:crypto'

export const SESSION_API = 'a session API (apiProxy or sessionController)'

/** @type {[has: (ctx: Context) => unknown, what: string][]} */
const HANDOFF_FEATURES = [
  [ctx => ctx.get('tokenMeter'), 'tokenMeter: only /handoff hands off'],
  [
    ctx => ctx.get('permissionPresets'),
    'permissionPresets: after a handoff the new session waits for you',
  ],
  [ctx => ctx.get('agentPresets'), 'agentPresets: a handoff takes the preset a session began with'],
  [
    ctx => ctx.get('workspaceRegistry'),
    "workspaceRegistry: a handoff's session joins no workspace, and an undone one stays listed",
  ],
  [ctx => ctx.get('subagents'), 'subagents: a handoff goes by the events it has seen of them'],
]

/**
 * What a handoff would use and this host lacks, each with what that turns off.
 * @param {Context} ctx
 */
export function missingForHandoff(ctx) {
  if (!hasSessionApi(ctx)) return [`${SESSION_API}: there is no handoff`]
  return HANDOFF_FEATURES.filter(([has]) => !has(ctx)).map(([, what]) => what)
}

/**
 * The newest hosts build their forms from a plugin's exports, and register nothing at run time.
 * @param {Context} ctx
 */
export const canRegisterSettings = ctx => typeof ctx.get('settings')?.register === 'function'

/**
 * @param {Context} ctx
 * @param {string} [refusal] why the section could not be registered
 */
export function missingForSettings(ctx, refusal) {
  if (refusal) return [`a usable settings section: ${refusal}`]
  if (canRegisterSettings(ctx)) return []
  return [
    "settings.register: the card and /handoff save nothing; use the profile's rows or settings.lua",
  ]
}

/**
 * What settings.yaml holds for a section, if that is registered and the host can tell.
 * @param {Context} ctx
 * @param {string} section
 * @returns {{ user?: Record<string, unknown> } | undefined}
 */
export const storedSettings = (ctx, section) =>
  ctx
    .get('settings')
    ?.describe?.()
    .find((/** @type {{ ns: string }} */ { ns }) => ns === section)

/**
 * Every event of a session; an event's index is its `seq`.
 * @param {Session} session
 * @returns {readonly SessionEvent[]}
 */
export function eventsOf(session) {
  return session.snapshotEvents?.() ?? session.events
}

/** @param {Session} session */
export function headerOf({ header }) {
  return { ...header, isSeeded: header.isSeeded ?? header.seedLength > 0 }
}

/** @param {Session} session */
export const isSubagent = session => session.header.origin === 'subagent'

/**
 * A message in the user's role, which `source` tells apart from a person's.
 * @param {string} text
 * @param {object} source
 */
export const userMessage = (text, source) => ({
  id: randomUUID(),
  role: 'user',
  content: [{ type: 'text', text }],
  source,
})

/** @param {Context} ctx */
export const hasSessionApi = ctx => Boolean(ctx.get('sessionController') ?? ctx.get('apiProxy'))

/**
 * Rejects on failure, whichever way the host reports one.
 * @param {Context} ctx
 * @param {'create' | 'rename' | 'selectModel' | 'prompt' | 'cancel'} method
 * @param {object} payload
 * @returns {Promise<any>}
 */
export async function callSessionApi(ctx, method, payload) {
  const controller = ctx.get('sessionController')
  const api = controller ?? ctx.get('apiProxy')?.sessions
  if (!api?.[method]) throw new Error(`this host has no ${method} call for sessions`)
  if (controller && method === 'prompt') {
    return api.prompt({ requestId: randomUUID(), ...payload }, new AbortController().signal)
  }
  if (controller) return api[method](payload)
  const { result } = await api[method]({ rpcId: randomUUID(), payload })
  if (!result.ok) throw new Error(result.error.message)
  return result.value
}

/**
 * @param {any} presets the permissionPresets service
 * @param {Session} session
 * @returns {string} `custom` for a mix that is no preset
 */
export const permissionPresetOf = (presets, session) =>
  presets.current(session.snapshotEvents ? session : session.events)

/**
 * When each continuable subagent that has not reported back was started. Only newer hosts log that.
 * @param {Session} session
 * @returns {number[] | undefined} undefined if the log has no such entries at all
 */
export function unsettledSubagents(session) {
  /** @type {Map<string, number> | undefined} */
  let started
  for (const { type, time, data } of eventsOf(session)) {
    if (type === 'subagent/catalog') {
      started ??= new Map()
      if (data.mode === 'continuable') started.set(data.childId ?? data.sessionId ?? data.id, time)
    } else if (type === 'user/message' && data.source?.kind === 'subagent-settled') {
      started?.delete(data.source.senderSessionId)
    }
  }
  return started && [...started.values()]
}
