// Everything that differs between versions of DSH, but for its tools (tools.js) and the page's
// share (at the top of client.js).
// Features are detected, never versions, and at the time of use: a service may come later than the
// plugin. docs/dsh-versions.md says which release brought each difference.
/** @import { Agent, Context, Session, SessionEvent } from './dsh.js' */
/** @import { Stage } from './stage.js' */
import { randomUUID } from 'node:crypto'
import { realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { isDeepStrictEqual } from 'node:util'

// ---- Sessions

/**
 * Older hosts say how a session began in `agent/session-start`, newer ones in `agent/created`.
 * The latter is awaited, so nothing is returned to it.
 * @param {Stage} stage
 * @param {(agent: Agent, source: string) => unknown} listener
 */
export function onSessionStart(stage, listener) {
  const act = stage.guard(listener)
  for (const event of ['agent/session-start', 'agent/created']) {
    stage.on(event, ({ agent, source }) => {
      if (source) act(agent, source)
    })
  }
}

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

/** @type {(session: Session) => string | undefined} */
export const titleOf = session =>
  eventsOf(session).findLast(({ type }) => type === 'session/title')?.data.title

/** @param {Session} session */
export const isSubagent = session => session.header.origin === 'subagent'

/**
 * How many of a fork's events were copied from the session that it came from.
 * @param {Session} session
 * @returns {number}
 */
export const inheritedCount = session =>
  session.inheritedEventCount ?? session.header.seedLength ?? 0

/**
 * The session that a fork or a subagent comes from. From 0.2.2 a person's fork does not name it, so
 * it is the one that wrote the last event that the fork inherited.
 * @param {Session} session
 * @param {Session[]} others those that are open
 * @returns {string | undefined}
 */
export function parentOf(session, others) {
  const last = inheritedCount(session) - 1
  if (session.header.parentSession || last < 0) return session.header.parentSession
  const copy = eventsOf(session)[last]
  const wroteIt = (/** @type {Session} */ other) =>
    inheritedCount(other) <= last && isDeepStrictEqual(eventsOf(other)[last], copy)
  return others.find(wroteIt)?.id
}

/** The events that say that a session now works in another folder. */
export const MOVE_EVENTS = ['working-directory/change', 'workspace-root/change']

/**
 * Where a session works now. Its header keeps the folder that it began in.
 * @param {Context} ctx
 * @param {Session} session
 * @returns {string | undefined}
 */
export const directoryOf = (ctx, session) =>
  ctx.get('workingDirectory')?.get(session) ?? session.header.cwd

// ---- Messages

const FIRST_FORMAT_WITH_OWN_KINDS = 3
const NEWEST_KNOWN_FORMAT = 4

/**
 * Why no message of ours may go into this session's log, if so. Each format so far has refused
 * what an earlier one admitted, and one refused message costs the whole session.
 * @param {Session} session
 */
export function unknownFormat({ header: { version = 0 } }) {
  if (Number.isInteger(version) && version <= NEWEST_KNOWN_FORMAT) return undefined
  return `this DSH writes log format ${version}, and Watchkeep knows only up to ${NEWEST_KNOWN_FORMAT}`
}

/**
 * @param {string} text
 * @param {object} source
 */
export const userMessage = (text, source) => ({
  id: randomUUID(),
  role: 'user',
  content: [{ type: 'text', text }],
  source,
})

/**
 * A message in the user's role, whose source tells it apart from a person's. The early formats
 * accept any source, but can be migrated only with exactly this one; the later ones refuse it.
 * @param {Session} session whose format it is for
 * @param {string} text
 * @param {{ kind: string, summary?: string, [detail: string]: unknown }} source
 */
export function ownMessage(session, text, { kind, summary = kind, ...details }) {
  const refusal = unknownFormat(session)
  if (refusal) throw new Error(refusal)
  if ((session.header.version ?? 0) < FIRST_FORMAT_WITH_OWN_KINDS) {
    return userMessage(text, { kind: 'plugin', plugin: kind, form: 'notice', summary })
  }
  // The host refuses a message that holds an undefined value.
  const defined = Object.entries(details).filter(([, value]) => value !== undefined)
  return userMessage(text, { ...Object.fromEntries(defined), kind, form: 'notice', summary })
}

/**
 * Who made a message, however it is spelt: kind X, plugin X, or `plugin:X` after a migration.
 * @param {{ source?: { kind?: string, plugin?: string } }} message
 */
export function producerOf({ source }) {
  if (source?.kind === 'plugin') return source.plugin
  return source?.kind?.replace(/^plugin:/, '')
}

/** @param {{ content: { text?: string }[] }} message */
export const textOf = ({ content }) => content.map(block => block.text ?? '').join('\n')

/**
 * A summary that replaces earlier messages. Its source differs between formats, and this does not.
 * @param {SessionEvent} event
 */
export const isCompaction = ({ type, surfaceOp }) =>
  type === 'user/message' && surfaceOp?.op === 'replace'

/**
 * Adds a row to the chat that no model sees. An event of our own making could cost the session, so
 * the host writes it: as the result of a command, which exists only for that moment.
 * @param {Context} ctx
 * @param {Session} session
 * @param {{ kind: string, text: string }} outcome
 */
export async function showInChat(ctx, session, { kind, text }) {
  const [commands, agent] = [ctx.get('commands'), ctx.get('agents')?.get(session.id)]
  if (!commands || !agent) throw new Error(`this host cannot show anything in ${session.id}`)
  // The page cuts a row off at its edge, and unfolds only one that has a line break.
  const result = { kind, text: text.includes('\n') ? text : `${text}\n` }
  const name = 'watchkeep'
  const unregister = commands.register({ name, description: name, handler: () => result })
  let executed
  try {
    executed = commands.execute(agent, `/${name}`, [], new AbortController().signal)
  } finally {
    unregister()
  }
  if (!(await executed)) throw new Error('this host did not run the command that shows it')
}

// ---- Requests

/**
 * Such a host reads each runtime context again just before a request, and so sends it with the
 * request that follows a compaction.
 * @param {Context} ctx
 */
export const refreshesContext = ctx => Boolean(ctx.get('systemPrompt')?.refreshContext)

/**
 * The system prompt as events, where the request's header does not hold it. A later event replaces
 * some earlier ones, or adds the sections that have changed.
 * @param {Session} session
 */
function systemEvents(session) {
  /** @type {SessionEvent[]} */
  let live = []
  for (const event of eventsOf(session)) {
    const replaced = event.sourceEventSeqs
    if (event.surfaceOp?.op === 'replace') live = live.filter(({ seq }) => !replaced?.includes(seq))
    if (event.type === 'system/message') live.push(event)
  }
  return live
}

/**
 * What the next request would carry.
 * @param {Context} ctx
 * @param {Session} session
 * @returns {{ tokens?: number, surfaceTokens?: number, messageTokens: number[][], preamble: string }}
 *   `surfaceTokens` is the host's estimate of the conversation, without the system prompt
 */
export function measureRequest(ctx, session) {
  const { totalTokens, surfaceTokens, nodes = [] } = ctx.get('tokenMeter')?.measure(session) ?? {}
  const { system = '', tools = [] } = session.requestHeader() ?? {}
  const events = system ? [] : systemEvents(session)
  let systemTokens = 0
  for (const node of nodes) {
    if (events.some(({ seq }) => seq === node.seq)) systemTokens += node.tokens
  }
  const logged = events.map(({ data }) => textOf(data.message)).join('\n')
  return {
    tokens: totalTokens,
    surfaceTokens: surfaceTokens && surfaceTokens - systemTokens,
    messageTokens: nodes.map((/** @type {any} */ { seq, tokens }) => [seq, tokens]),
    preamble: system + logged + JSON.stringify(tools),
  }
}

// ---- Tools

/** The events that log the calls which a program makes in Code Mode. */
export const INNER_CALL_EVENTS = ['tool/code-dispatch', 'tool/ptc-dispatch']

/** @param {any} message that of a `tool/result` event */
export const isFailedResult = message => Boolean(message.isError ?? message.content[0]?.isError)

const LOCAL_PROVIDERS = [
  'LocalFileSystem',
  'LocalBashExecutor',
  'PwshLocalExecutor',
  'LocalSubprocessRuntime',
]

/**
 * Whether a provider of files, shells or processes works on the files that the engine sees.
 * @param {object | null | undefined} provider
 * @returns {boolean}
 */
export function isLocal(provider) {
  if (!provider) return false
  if (LOCAL_PROVIDERS.includes(provider.constructor?.name)) return true
  return isLocal(Object.getPrototypeOf(provider))
}

/**
 * The tools in a request, if the host lets a plugin change them.
 * @param {any} assembly
 * @returns {{ name: string }[] | undefined}
 */
export const editableTools = assembly => assembly.tools

// ---- Settings

/**
 * Older hosts keep registered sections in settings.yaml. Newer ones edit a row's own `config`.
 * @param {Context} ctx
 */
export const canRegisterSettings = ctx => typeof ctx.get('settings')?.register === 'function'

/**
 * What the user has stored for a section or a row, if the host can tell.
 * @param {Context} ctx
 * @param {string} section
 * @returns {{ user?: Record<string, unknown> } | undefined}
 */
export const storedSettings = (ctx, section) =>
  ctx
    .get('settings')
    ?.describe?.()
    .find((/** @type {{ ns: string }} */ { ns }) => ns === section)

/** The host's own copy first: beside a plugin that is only linked there is none, or an older one. */
function hostSchemastery() {
  for (const base of [process.argv[1], import.meta.filename]) {
    try {
      return createRequire(realpathSync(base))('@deepseek-ai/schemastery')
    } catch {
      // Not there. Without it a row's config is still read, and only saving fails.
    }
  }
}

/**
 * The `Config` export that lets a newer host edit a row, and move settings.yaml into it. Every
 * value is let through: the host would refuse all of them for one bad one, and the engine names it.
 * @param {string[]} keys
 */
export function editableConfig(keys) {
  const schema = hostSchemastery()
  if (!schema?.any().volatile) return undefined
  return schema.object(Object.fromEntries(keys.map(key => [key, schema.any().volatile()])))
}

/**
 * Calls `listener` with a row's plain values, now and whenever the host changes them in place.
 * @param {Context} row the row's own context: the host tells no other
 * @param {any} config
 * @param {(values: unknown) => void} listener
 */
export function followConfig(row, config, listener) {
  const fields = Object.entries(config ?? {})
  if (!fields.some(([, field]) => field?.get)) return listener(config)
  const read = () => {
    const values = fields.map(([key, field]) => [key, field?.get ? field.get() : field])
    listener(Object.fromEntries(values.filter(([, value]) => value !== undefined)))
  }
  row.on('loader/volatile-update', read)
  read()
}

/**
 * Answers the page's calls on `channel`, for the host's owner alone.
 * @param {Context} ctx
 * @param {string} channel
 * @param {(payload: any) => Promise<unknown>} answer
 */
export function answerPage(ctx, channel, answer) {
  /** @type {(endpoint: string, payload: unknown, signal: AbortSignal, caller?: any) => unknown} */
  const handler = async (_endpoint, payload, _signal, caller) => {
    if (caller && caller.principal?.kind !== 'owner') throw new Error('only for the owner')
    return { ok: true, value: await answer(payload) }
  }
  ctx.get('connection').rpc.handle(channel, handler, { authority: 'loopback' })
}

// ---- Handoff

export const SESSION_API = 'a session API (apiProxy or sessionController)'
const DEFAULT_MODEL_SECTION = 'agent-default-model'

/** @type {[service: string, without: string][]} */
const HANDOFF_SERVICES = [
  ['tokenMeter', 'only /handoff hands off'],
  ['permissionPresets', 'after a handoff the new session waits for you'],
  ['agentPresets', 'a handoff takes the preset a session began with'],
  ['workspaceRegistry', "a handoff's session joins no workspace, and an undone one stays listed"],
  ['subagents', 'a handoff goes by the events it has seen of them'],
]

/**
 * What a handoff would use and this host lacks, each with what that turns off.
 * @param {Context} ctx
 */
export function missingForHandoff(ctx) {
  if (!hasSessionApi(ctx)) return [`${SESSION_API}: there is no handoff`]
  return HANDOFF_SERVICES.filter(([service]) => !ctx.get(service)).map(row => row.join(': '))
}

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
 * Gives one session a model, and leaves the user's default as it was.
 * @param {Context} ctx
 * @param {string} sessionId
 * @param {{ provider: string, model: string, reasoningEffort?: string }} selection
 */
export async function selectSessionModel(ctx, sessionId, selection) {
  const model = ctx.get('agents')?.get(sessionId)?.model
  if (model?.select) return void (await model.select(selection))

  const defaults = ctx.get('agentDefaultModel')
  const section = () => storedSettings(ctx, DEFAULT_MODEL_SECTION)
  const [selected, stored] = [defaults?.currentSelection(), section()]
  try {
    await callSessionApi(ctx, 'selectModel', { sessionId, ...selection })
  } finally {
    // That call saves the default too, perhaps in the background. Saves are queued, so ours is last.
    await defaults?.saveSelection(selected)
    // Which pins a default that the user may have left to the profile.
    if (stored && !isDeepStrictEqual(stored.user, section()?.user)) {
      await ctx.get('settings').replace(DEFAULT_MODEL_SECTION, stored.user ?? {})
    }
  }
}

/**
 * Newer hosts refuse to hide a session that is at work, unless told to stop it.
 * @param {Context} ctx
 * @param {string} sessionId
 */
export const hideSession = (ctx, sessionId) =>
  ctx.get('workspaceRegistry')?.archiveSession(sessionId, { stopActivity: true })

/**
 * @param {any} presets the permissionPresets service
 * @param {Session} session
 * @returns {string} `custom` for a mix that is no preset
 */
export const permissionPresetOf = (presets, session) =>
  presets.current(session.snapshotEvents ? session : session.events)

/**
 * @param {Context} ctx
 * @param {Session} session
 * @param {AbortSignal} signal
 * @returns {Promise<{ id: string, kind: string, mode?: string }[]>}
 */
export function listSubagents(ctx, session, signal) {
  const subagents = ctx.get('subagents')
  if (subagents.listChildren) return subagents.listChildren(session.id, signal)
  return subagents.listDescendants(session.id, signal)
}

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
    } else if (type === 'user/message' && producerOf(data) === 'subagent-settled') {
      started?.delete(data.source.senderSessionId)
    }
  }
  return started && [...started.values()]
}
