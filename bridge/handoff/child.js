// The host calls that make a handoff's new session.
/** @import { Context, Session } from '../dsh.js' */
import {
  callSessionApi,
  directoryOf,
  ownMessage,
  permissionPresetOf,
  selectSessionModel,
} from '../host.js'

/**
 * @param {Context} ctx
 * @param {Session} parent
 * @returns {Promise<string>} the new session's id
 */
export async function create(ctx, parent) {
  const cwd = directoryOf(ctx, parent)
  const workspace = await Promise.resolve()
    .then(() => ctx.get('workspaceRegistry')?.resolveByPath(cwd))
    .catch(() => undefined)
  const agent = ctx.get('agents')?.get(parent.id)
  const agentPreset =
    (agent && ctx.get('agentPresets')?.composedPreset(agent.ctx)) ?? parent.header.agentPreset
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

/** One at a time, or a second handoff would take the first one's model for the default. */
let lastSelection = Promise.resolve()

/**
 * @param {Context} ctx
 * @param {{ child: string, provider: string, model: string, effort?: string }} route
 */
export function selectModel(ctx, { child, provider, model, effort }) {
  const selection = { provider, model, ...(effort && { reasoningEffort: effort }) }
  const selected = lastSelection.then(() => selectSessionModel(ctx, child, selection))
  lastSelection = selected.catch(() => {})
  return selected
}

/**
 * @param {Context} ctx
 * @param {{ child: string, text: string, source: { kind: string } }} delivery
 */
export async function deliver(ctx, { child, text, source }) {
  const agent = ctx.get('agents')?.get(child)
  if (agent?.followup) return void (await agent.followup(ownMessage(agent.session, text, source)))
  // A prompt is logged as a person's, so it is only for a session that is not in memory.
  const content = [{ type: 'text', text }]
  await callSessionApi(ctx, 'prompt', { sessionId: child, mode: 'queue', content })
}
