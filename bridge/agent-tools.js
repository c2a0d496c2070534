// The tools that Watchkeep gives an agent. The engine words their descriptions and their results.
/** @import { Session } from './dsh.js' */
/** @import { Stage } from './stage.js' */
import { askOnce } from './connection.js'
import { editableTools } from './host.js'

/** @typedef {{ name: string, description: string, parameters: object }} Tool */

/** @type {WeakMap<object, Tool[] | undefined>} Asking starts a process, so stages share the answer. */
const listings = new WeakMap()

/**
 * Not through the running engine: a one-shot task lists its tools without waiting for us.
 * @param {Stage} stage
 */
function listAtOnce({ lifecycle }) {
  if (!listings.has(lifecycle)) listings.set(lifecycle, askOnce('tools/list', {})?.tools)
  return listings.get(lifecycle)
}

/**
 * @param {Stage} stage
 * @param {Tool} tool
 */
function registerTool(stage, tool) {
  /** @type {(args: any, exec: any) => Promise<string>} */
  const execute = async (args, { agent, signal }) => {
    const asked = stage.request('tools/call', { name: tool.name, arguments: args }, agent.session)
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
    stage.guard(ctx => void ctx.get('tools').register({ ...tool, output, execute })),
  )
}

/**
 * Puts in the project's own wording, where the host allows that. It is asked for once a session,
 * which keeps the prompt cache. Until there is one, no tool is offered.
 * @param {Stage} stage
 * @param {string} name
 */
function describeTool(stage, name) {
  /** @type {WeakMap<Session, Tool>} */
  const described = new WeakMap()
  const describeFor = stage.guard(async (session, signal) => {
    if (!described.has(session) && stage.answering) {
      const tool = await stage.wait(stage.request('tools/describe', { name }, session), { signal })
      if (tool) described.set(session, tool)
    }
    return described.get(session)
  })
  stage.ctx.on('system-prompt/assemble', async (_assembly, { agent, signal }, next) => {
    const assembly = await next()
    const tools = editableTools(assembly)
    if (!agent || !tools?.some(tool => tool.name === name)) return assembly
    const own = (await describeFor(agent.session, signal)) ?? []
    return { ...assembly, tools: tools.flatMap(tool => (tool.name === name ? own : tool)) }
  })
}

/**
 * @param {Stage} stage
 * @param {string} name
 */
export function offerTool(stage, name) {
  let isRegistered = false
  /** @param {Tool[] | undefined} tools */
  function register(tools) {
    const tool = tools?.find(listed => listed.name === name)
    if (!tool || isRegistered) return
    isRegistered = true
    registerTool(stage, tool)
  }
  register(listAtOnce(stage))
  describeTool(stage, name)
  return {
    isRegistered: () => isRegistered,
    /** For when there was no engine to word the tool. */
    async tryAgain() {
      if (!isRegistered) register((await stage.request('tools/list', {})).tools)
    },
  }
}
