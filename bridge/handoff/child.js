// The host calls that make a handoff's new session.
/** @import { Context, Session } from '../dsh.js' */
import { isDeepStrictEqual } from 'node:util'
import { callSessionApi, permissionPresetOf, storedSettings, userMessage } from '../host.js'

const DEFAULT_MODEL_SECTION = 'agent-default-model'

/**
 * @param {Context} ctx
 * @param {Session} parent
 * @returns {Promise<string>} the new session's id
 */
export async function create(ctx, parent) {
  const { cwd, agentPreset: firstPreset } = parent.header
  const workspace = await Promise.resolve()
    .then(() => ctx.get('workspaceRegistry')?.resolveByPath(cwd))
    .catch(() => undefined)
  const agent = ctx.get('agents')?.get(parent.id)
  const agentPreset = (agent && ctx.get('agentPresets')?.composedPreset(agent.ctx)) ?? firstPreset
  const { sessionId } = await callSessionApi(ctx, 'create', {
    ...(workspace && workspace.path === cwd ? { workspaceId: workspace.id } : { cwd }),
    ...(agentPreset && { agentPreset }),
  })
  return sessionId
}

/**
 * @param {Context} ctx
 * @param {Session} parent
 * @param {string} childId
 * @returns {Promise<boolean>} whether the child now has the parent's preset
 */
export async function copyPermissions(ctx, parent, childId) {
  const presets = ctx.get('permissionPresets')
  const child = ctx.get('sessions')?.get(childId)
  const preset = presets && permissionPresetOf(presets, parent)
  if (!child || !preset || preset === 'custom') return false
  await presets.set(child, preset)
  return permissionPresetOf(presets, child) === preset
}

/**
 * The host also saves a selection as the user's default, so that is put back as it was.
 * @param {Context} ctx
 * @param {object} selection
 */
async function selectKeepingDefault(ctx, selection) {
  const [defaults, settings] = [ctx.get('agentDefaultModel'), ctx.get('settings')]
  const section = () => storedSettings(ctx, DEFAULT_MODEL_SECTION)
  const [selected, stored] = [defaults?.currentSelection(), section()]
  try {
    await callSessionApi(ctx, 'selectModel', selection)
  } finally {
    // Saving the old selection would pin a default that the user had left to the profile.
    if (stored && !isDeepStrictEqual(stored.user, section()?.user)) {
      await settings.replace(DEFAULT_MODEL_SECTION, stored.user ?? {})
    } else if (!isDeepStrictEqual(selected, defaults?.currentSelection())) {
      await defaults.saveSelection(selected)
    }
  }
}

/** One at a time, or a second handoff would take the first one's model for the default. */
let lastSelection = Promise.resolve()

/**
 * @param {Context} ctx
 * @param {{ child: string, provider: string, model: string, effort?: string }} route
 */
export function selectModel(ctx, { child, provider, model, effort }) {
  const selection = {
    sessionId: child,
    provider,
    model,
    ...(effort && { reasoningEffort: effort }),
  }
  const selected = lastSelection.then(() => selectKeepingDefault(ctx, selection))
  lastSelection = selected.catch(() => {})
  return selected
}

/**
 * @param {Context} ctx
 * @param {{ child: string, text: string, source: object }} delivery
 */
export async function deliver(ctx, { child, text, source }) {
  const message = userMessage(text, source)
  const { content } = message
  const agent = ctx.get('agents')?.get(child)
  // A prompt is logged as a person's, so it is only for a session that is not in memory.
  if (agent?.followup) await agent.followup(message)
  else await callSessionApi(ctx, 'prompt', { sessionId: child, mode: 'queue', content })
}
