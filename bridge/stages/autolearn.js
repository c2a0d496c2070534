// Turns skills passes on.
/** @import { Agent, Session } from '../dsh.js' */
import { defineStage } from '../stage.js'

const WAIT_MS = 3000

export const name = 'project-autolearn'
export const apply = defineStage(name, 'skills', stage => {
  // What people said while this row was off does not count towards a pass.
  stage.mirror.listenAfresh()
  stage.command('autolearn')

  /** @type {WeakSet<Session>} */
  const begun = new WeakSet()
  /**
   * The host lists its skills at the first step, so those of other worktrees must be there by then.
   * @param {{ agent: Agent, signal: AbortSignal }} position
   */
  async function awaitSkills({ agent: { session }, signal }) {
    if (begun.has(session) || !stage.answering) return
    begun.add(session)
    await stage.wait(stage.raise('before_request', session), { timeoutMs: WAIT_MS, signal })
  }
  stage.ctx.on(
    'agent/pre-step',
    async (position, next) => {
      await stage.guard(awaitSkills)(position)
      return next()
    },
    { prepend: true },
  )
})
