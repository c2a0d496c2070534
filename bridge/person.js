// Shows the person what the engine has for them, and keeps it from the model.
/** @import { Session } from './dsh.js' */
/** @import { Stage } from './stage.js' */
import { showInChat } from './host.js'

/** @typedef {{ kind: 'success' | 'error', text: string }} Outcome */

/**
 * @param {Stage} stage
 * @param {Session} session
 * @param {Outcome} outcome
 */
export async function tellPerson({ ctx }, session, { kind, text }) {
  if (ctx.get('headlessStartup')) process.stderr.write(`watchkeep: ${text}\n`)
  else await showInChat(ctx, session, { kind, text })
}
