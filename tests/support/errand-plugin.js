// A DSH plugin whose /errand runs one turn in a top-level agent of its own and then disposes of it,
// as a scheduler would. DSH's own profiles dispose only of subagents.
import { randomUUID } from 'node:crypto'

export const inject = ['agents', 'agentDefaultModel', 'commands']

/** @param {any} ctx */
export function apply(ctx) {
  /** @param {any} invocation */
  async function handler({ agent: { session }, rawInput }) {
    const { provider, model } = ctx.agentDefaultModel.currentSelection()
    const errand = await ctx.agents.create({
      sessionId: `session-${randomUUID()}`,
      meta: { cwd: session.header.cwd },
      agentOptions: { provider, model },
    })
    const content = [{ type: 'text', text: rawInput }]
    errand.agent.followup({ id: randomUUID(), role: 'user', content, source: { kind: 'user' } })
    await errand.agent.whenIdle()
    await errand.dispose()
    return { kind: 'success', text: errand.agent.session.id }
  }
  ctx.commands.register({ name: 'errand', description: 'Errand', input: { hint: 'task' }, handler })
}
