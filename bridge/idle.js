// Work that follows a turn. A headless run exits once its agent is idle, so there the exit waits
// for that work. Anywhere else nothing does: not a prompt, not a step, not a flush.
/** @import { Agent } from './dsh.js' */
/** @import { Stage } from './stage.js' */
import { isSubagent } from './host.js'

const EXIT_WAIT_MS = 90_000

/** A skills pass learns from the memory that the same idle has written. */
export const ORDER = { memory: 1, skills: 2 }

/**
 * @typedef {(agent: Agent, exiting: boolean) => Promise<unknown>} Work
 * @typedef {{ stage: Stage, order: number, work: Work }} Task
 */

/** @type {WeakMap<Agent, Task[]>} What the stages have asked for at this very idle. */
const gathering = new WeakMap()

/**
 * @param {Agent} agent
 * @param {boolean} exiting
 * @param {AbortSignal} [cancelled]
 */
async function runGathered(agent, exiting, cancelled) {
  await Promise.resolve() // the other stages hear of the idle first
  const tasks = (gathering.get(agent) ?? []).toSorted((a, b) => a.order - b.order)
  gathering.delete(agent)
  const deadline = performance.now() + EXIT_WAIT_MS
  for (const { stage, work } of tasks) {
    if (stage.signal.aborted) continue
    const done = Promise.resolve(stage.guard(work)(agent, exiting))
    const timeoutMs = Math.max(0, deadline - performance.now())
    await (exiting ? stage.wait(done, { timeoutMs, signal: cancelled }) : done)
  }
}

/**
 * Runs `work` whenever a top-level agent becomes idle, after the work of stages of a lower `order`.
 * @param {Stage} stage
 * @param {number} order
 * @param {Work} work
 */
export function afterIdle(stage, order, work) {
  stage.on('agent/status', ({ agent, status }) => {
    if (status !== 'idle' || isSubagent(agent.session)) return
    const others = gathering.get(agent)
    gathering.set(agent, [...(others ?? []), { stage, order, work }])
    if (others) return
    if (!stage.ctx.get('headlessStartup')) return runGathered(agent, false)
    try {
      // The host awaits maintenance, but allows one at a time: hence the gathering.
      return agent.runMaintenance((/** @type {AbortSignal} */ signal) =>
        runGathered(agent, true, signal),
      )
    } catch {
      return runGathered(agent, false) // the agent is already at work again
    }
  })
}
