// Makes the engine's model calls through the host's own `llm` service.
/** @import { Context } from './dsh.js' */
import { userMessage } from './host.js'

/** @param {any} selection */
const routeOf = selection =>
  selection?.provider && selection.model
    ? { provider: selection.provider, model: selection.model, effort: selection.reasoningEffort }
    : undefined

/** @param {Record<string, unknown>} usage */
const tokensOf = usage =>
  ['inputTokens', 'cacheReadTokens', 'cacheWriteTokens', 'outputTokens']
    .map(kind => Number(usage[kind] ?? 0))
    .reduce((sum, count) => sum + count)

/**
 * Failures come back as finish reasons, not as exceptions. No `sessionId` is passed: that would
 * flush the session first, and deadlock with a flush that waits for this call.
 * @param {any} llm
 * @param {any} call
 * @param {AbortSignal} gone
 */
async function complete(llm, call, gone) {
  const deadline = AbortSignal.timeout(call.deadlineMs)
  // It goes into no log, and this is the one source that every host knows.
  const message = userMessage(call.prompt, { kind: 'user' })
  const chunks = llm.stream({
    provider: call.provider,
    model: call.model,
    system: call.system,
    messages: [message],
    maxTokens: call.maxTokens,
    ...(call.effort && { reasoningEffort: call.effort }),
    signal: AbortSignal.any([deadline, gone]),
  })
  /** @type {{ text: string, finish: string, failure?: string, tokens?: number }} */
  const reply = { text: '', finish: 'error' }
  for await (const chunk of chunks) {
    if (chunk.type === 'text-delta') reply.text += chunk.text
    if (chunk.type === 'usage') reply.tokens = tokensOf(chunk.usage)
    if (chunk.type === 'finish') {
      const { kind, failure } = chunk.reason
      reply.finish = kind
      reply.failure = failure && `${failure.message} (${failure.code})`
    }
  }
  if (deadline.aborted) reply.failure = `no reply within ${call.deadlineMs / 1000} s`
  return reply
}

/**
 * @param {Context} ctx
 * @param {import('./link.js').Link} link
 */
export function offerModelCalls(ctx, link) {
  const { handlers } = link.engine
  handlers.set('model/route', ({ session }) => ({
    latest: routeOf(link.sessionById(session)?.requestHeader()?.config),
    default:
      routeOf(ctx.get('agents')?.get(session)?.options) ??
      routeOf(ctx.get('agentDefaultModel')?.currentSelection()),
  }))
  handlers.set('model/info', async ({ provider, model }) => {
    const info = await ctx.get('llm').resolveModelInfo(provider, model)
    return {
      contextWindow: info.context?.contextWindow,
      maxTokens: info.defaultMaxTokens,
      efforts: info.reasoning?.efforts.map((/** @type {{ id: string }} */ effort) => effort.id),
    }
  })
  handlers.set('model/complete', (call, gone) => complete(ctx.get('llm'), call, gone))
}
