// A session's goal, which DSH pursues in rounds that it starts by itself.
/** @import { Context, Session } from '../dsh.js' */

/**
 * @param {Context} ctx
 * @param {string} id the session's
 */
function goalOf(ctx, id) {
  const agent = ctx.get('agents')?.get(id)
  try {
    return agent && ctx.get('goals')?.get(agent)
  } catch {
    return undefined // a goal that the host cannot read, as from a damaged log, starts no round
  }
}

/**
 * An active goal rests too, after a restart or a Stop, until someone resumes it.
 * @param {Context} ctx
 * @param {Session} session
 * @returns {'running' | 'at rest' | undefined} nothing if it has none that is unfinished
 */
export function goalState(ctx, session) {
  const goal = goalOf(ctx, session.id)
  if (!goal || goal.phase === 'complete') return undefined
  const hasRounds = goal.activation === 'armed' && goal.roundsStarted < goal.maxGoalRounds
  return goal.phase === 'active' && hasRounds ? 'running' : 'at rest'
}

/**
 * Gives the new session the goal at rest, so that `/goal resume` works there. A new goal is armed,
 * so nothing may be awaited before it is stopped.
 * @param {Context} ctx
 * @param {Session} parent
 * @param {string} childId
 */
export function copyGoal(ctx, parent, childId) {
  const [goal, child] = [goalOf(ctx, parent.id), ctx.get('agents')?.get(childId)]
  if (!goal || !child) throw new Error('the goal cannot be read, or the new session is not loaded')
  const goals = ctx.get('goals')
  const { objective, maxGoalRounds } = goal
  const { id, revision } = goals.create(child, { objective, maxGoalRounds })
  goals.disarm(child)
  if (goal.phase === 'paused') goals.pause(child, { id, revision })
  if (goal.phase === 'blocked') goals.block(child, { id, revision }, goal.blockedReason)
}
