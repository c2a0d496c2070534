// The project_search tool. The engine words both its description and its results.
/** @import { Session } from './dsh.js' */
/** @import { Stage } from './stage.js' */
import { askOnce } from './connection.js'
import { editableTools } from './host.js'

const NAME = 'project_search'

/** @typedef {{ description: string, query: string }} Wording */

/** @param {Wording} wording */
const schemaOf = ({ description, query }) => ({
  name: NAME,
  description,
  parameters: {
    type: 'object',
    properties: { query: { type: 'string', description: query } },
    required: ['query'],
  },
})

/**
 * @param {Stage} stage
 * @param {Wording} wording
 */
function registerTool(stage, wording) {
  /** @type {(args: any, exec: any) => Promise<string>} */
  const execute = async (args, { agent, signal }) => {
    const asked = stage.request('search/query', { query: args?.query }, agent.session)
    const result = await stage.wait(
      asked.catch(refusal => ({ refusal })),
      { signal },
    )
    if (!result || result.refusal) throw result?.refusal ?? new Error('Watchkeep is not answering')
    return result.text
  }
  const output = {
    schema: { type: 'string' },
    render: (/** @type {unknown} */ _args, /** @type {string} */ text) => [{ type: 'text', text }],
  }
  stage.ctx.inject(
    ['tools'],
    stage.guard(ctx => void ctx.get('tools').register({ ...schemaOf(wording), output, execute })),
  )
}

/**
 * Puts in the project's own wording, where the host allows that. It is asked for once a session,
 * which keeps the prompt cache. Until there is one, no tool is offered.
 * @param {Stage} stage
 */
function describeTool(stage) {
  /** @type {WeakMap<Session, Wording>} */
  const wordings = new WeakMap()
  const wordingFor = stage.guard(async (session, signal) => {
    if (!wordings.has(session) && stage.answering) {
      const wording = await stage.wait(stage.request('search/describe', {}, session), { signal })
      if (wording) wordings.set(session, wording)
    }
    return wordings.get(session)
  })
  stage.ctx.on('system-prompt/assemble', async (_assembly, { agent, signal }, next) => {
    const assembly = await next()
    const tools = editableTools(assembly)
    if (!agent || !tools?.some(tool => tool.name === NAME)) return assembly
    const wording = await wordingFor(agent.session, signal)
    const own = wording ? [schemaOf(wording)] : []
    return { ...assembly, tools: tools.flatMap(tool => (tool.name === NAME ? own : tool)) }
  })
}

/**
 * @param {Stage} stage
 * @returns {() => Promise<void>} tries again, for when there was no engine to word the tool
 */
export function offerSearch(stage) {
  // Not through the running engine: a one-shot task lists its tools without waiting for us.
  let wording = askOnce('search/tool', {})
  if (wording) registerTool(stage, wording)
  describeTool(stage)
  return async () => {
    if (wording) return
    wording = await stage.request('search/tool', {})
    registerTool(stage, wording)
  }
}
