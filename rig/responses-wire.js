// The Responses API, which Codex speaks to its model.
import { randomUUID } from 'node:crypto'
import { startEvents } from './named-events.js'

/**
 * A tool is named `name` or `namespace.name`. Arguments given as text make a free-form call.
 * @type {import('./model.js').Streamer}
 */
export function streamResponse(response, answer, nextCallNumber) {
  const { text, reasoning, tools = [], model, promptTokens = 0 } = answer
  const output = []
  if (reasoning) {
    const summary = [{ type: 'summary_text', text: reasoning }]
    output.push({ type: 'reasoning', id: `rs_${randomUUID()}`, summary })
  }
  if (text) {
    const content = [{ type: 'output_text', text }]
    output.push({ type: 'message', id: `msg_${randomUUID()}`, role: 'assistant', content })
  }
  for (const [fullName, args] of tools) {
    const [name, namespace] = fullName.split('.').reverse()
    const call = { call_id: `call_${nextCallNumber()}`, name, namespace }
    if (typeof args === 'string') output.push({ type: 'custom_tool_call', ...call, input: args })
    else output.push({ type: 'function_call', ...call, arguments: JSON.stringify(args) })
  }

  const send = startEvents(response)
  const about = { id: `resp_${randomUUID()}`, object: 'response', model }
  send('response.created', { response: { ...about, status: 'in_progress', output: [] } })
  output.forEach((item, output_index) => send('response.output_item.done', { output_index, item }))
  const usage = { input_tokens: promptTokens, output_tokens: 1, total_tokens: promptTokens + 1 }
  send('response.completed', { response: { ...about, status: 'completed', output, usage } })
  response.end()
}
