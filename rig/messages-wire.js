// The Messages API, which Claude Code and the newest DSH speak to their models.
import { randomUUID } from 'node:crypto'
import { startEvents } from './named-events.js'

/** @type {Record<string, string | undefined>} */
const STOP_REASONS = { length: 'max_tokens', stop: 'end_turn', tool_calls: 'tool_use' }

/** @type {(content: string | any[] | undefined) => string} */
const textOf = (content = '') =>
  typeof content === 'string' ? content : content.map(block => block.text ?? '').join('')

/**
 * The request in the shape of a chat completion, which is what tests read.
 * @param {any} body
 */
export function asChatRequest({ system, messages, tools, ...rest }) {
  const chat = system ? [{ role: 'system', content: textOf(system) }] : []
  for (const { role, content } of messages) {
    for (const block of typeof content === 'string' ? [{ text: content }] : content) {
      if (block.type === 'tool_result') chat.push({ role: 'tool', content: textOf(block.content) })
      else if (block.text) chat.push({ role, content: block.text })
    }
  }
  const functions = tools?.map((/** @type {any} */ { name, description, input_schema }) => ({
    function: { name, description, parameters: input_schema },
  }))
  return { ...rest, messages: chat, tools: functions }
}

/** @type {import('./model.js').Streamer} */
export function streamMessage(response, answer, nextCallNumber) {
  const { text, reasoning, tools = [], finish, model, promptTokens } = answer
  const send = startEvents(response)
  let index = 0
  /** @type {(block: object, delta: object) => void} */
  const sendBlock = (block, delta) => {
    send('content_block_start', { index, content_block: block })
    send('content_block_delta', { index, delta })
    send('content_block_stop', { index: index++ })
  }

  const usage = { input_tokens: promptTokens, output_tokens: 1 }
  // Claude Code joins the replies that share an id.
  const id = `msg_${randomUUID()}`
  send('message_start', {
    message: { id, type: 'message', role: 'assistant', model, content: [], usage },
  })
  if (reasoning)
    sendBlock({ type: 'thinking', thinking: '' }, { type: 'thinking_delta', thinking: reasoning })
  if (text) sendBlock({ type: 'text', text: '' }, { type: 'text_delta', text })
  for (const [name, args] of tools) {
    const block = { type: 'tool_use', id: `call_${nextCallNumber()}`, name, input: {} }
    sendBlock(block, { type: 'input_json_delta', partial_json: JSON.stringify(args) })
  }
  const reason = finish ?? (tools.length > 0 ? 'tool_calls' : 'stop')
  send('message_delta', { delta: { stop_reason: STOP_REASONS[reason] }, usage })
  send('message_stop')
  response.end()
}
