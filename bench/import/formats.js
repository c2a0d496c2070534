// The benchmark's sessions as Claude Code and Codex would have logged them, with their bookkeeping
// and their second copies of what tools print.
import { randomUUID } from 'node:crypto'
import { session } from '../support/corpus.js'

/**
 * @typedef {{ kind: 'prompt' | 'reply' | 'call' | 'result', text: string, timestamp: string }} Step
 * @typedef {(steps: Step[]) => object[]} Format
 */

const CWD = '/app'
const USAGE = { input_tokens: 9000, cache_read_input_tokens: 81_000, output_tokens: 120 }

/** @type {Record<string, ((data: any) => [Step['kind'], string]) | undefined>} */
const STEPS = {
  'user/message': data => ['prompt', data.content[0].text],
  'assistant/message': data => ['reply', data.message.content[0].text],
  'tool/call': data => ['call', JSON.parse(data.arguments).file_path],
  'tool/result': data => ['result', data.message.content[0].content[0].text],
}

/** @type {Format} */
function claude(steps) {
  const sessionId = randomUUID()
  let parentUuid = /** @type {string | null} */ (null)
  return steps.flatMap(({ kind, text, timestamp }, index) => {
    /** @param {object} fields @returns {object} */
    function linked(fields) {
      const [parent, uuid] = [parentUuid, randomUUID()]
      parentUuid = uuid
      const place = { uuid, timestamp, cwd: CWD, sessionId, version: '2.1.358', gitBranch: 'main' }
      return { parentUuid: parent, isSidechain: false, ...fields, ...place }
    }
    /** @param {object} block */
    function reply(block) {
      const message = { id: `msg_${index}`, role: 'assistant', content: [block], usage: USAGE }
      return linked({ message, type: 'assistant' })
    }
    if (kind === 'reply') return [reply({ type: 'text', text })]
    if (kind === 'call') {
      const input = { file_path: text }
      const used = { type: 'tools-used', tools: ['Read'], sessionId }
      return [used, reply({ type: 'tool_use', id: `toolu_${index}`, name: 'Read', input })]
    }
    const result = { tool_use_id: `toolu_${index - 1}`, type: 'tool_result', content: text }
    const message = { role: 'user', content: kind === 'prompt' ? text : [result] }
    const extra =
      kind === 'prompt' ? { promptSource: 'typed' } : { toolUseResult: { file: { content: text } } }
    const request = { type: 'api-request', id: randomUUID(), params: USAGE, timestamp, sessionId }
    return [linked({ type: 'user', message, ...extra }), request]
  })
}

/** @type {Format} */
function codex(steps) {
  const id = randomUUID()
  const meta = { id, session_id: id, timestamp: steps[0].timestamp, cwd: CWD }
  /** @type {(item: object) => [string, object]} */
  const completed = item => ['event_msg', { type: 'item_completed', thread_id: id, item }]
  /** @type {(role: string, type: string, text: string) => [string, object]} */
  const said = (role, type, text) => [
    'response_item',
    { type: 'message', role, content: [{ type, text }] },
  ]
  /** @type {(step: Step, index: number) => [string, object][]} */
  function records({ kind, text }, index) {
    if (kind === 'prompt') {
      const item = { type: 'UserMessage', id: `m${index}`, content: [{ type: 'text', text }] }
      return [said('user', 'input_text', text), completed(item)]
    } else if (kind === 'reply') {
      const item = { type: 'AgentMessage', id: `m${index}`, content: [{ type: 'Text', text }] }
      return [completed(item), said('assistant', 'output_text', text)]
    } else if (kind === 'call') {
      const input = `text(await tools.exec_command({"cmd":"cat ${text}"}))`
      return [
        ['response_item', { type: 'custom_tool_call', call_id: `c${index}`, name: 'exec', input }],
        ['token_usage_record', { thread_id: id, usage: USAGE }],
      ]
    }
    const command = ['/bin/bash', '-lc', `cat ${steps[index - 1].text}`]
    const output = [{ type: 'input_text', text }]
    return [
      completed({ type: 'CommandExecution', id: `e${index}`, command, aggregated_output: text }),
      ['response_item', { type: 'custom_tool_call_output', call_id: `c${index - 1}`, output }],
    ]
  }
  const payload = { ...meta, cli_version: '0.177.3', history_mode: 'paginated' }
  return [
    { timestamp: meta.timestamp, type: 'session_meta', payload },
    ...steps.flatMap((step, index) =>
      records(step, index).map(([type, payload]) => ({ timestamp: step.timestamp, type, payload })),
    ),
  ].map(({ timestamp, ...rest }, ordinal) => ({ timestamp, ordinal, ...rest }))
}

/** @type {(format: Format) => (number: number, events: number) => string[]} */
const linesAs = format => (number, events) => {
  const steps = session(number, events).lines.flatMap(line => {
    const { type, time, data } = JSON.parse(line)
    const step = STEPS[type]?.(data)
    return step ? [{ kind: step[0], text: step[1], timestamp: new Date(time).toISOString() }] : []
  })
  return format(steps).map(record => JSON.stringify(record))
}

/** The lines of one session's log, by host. */
export const FORMATS = {
  DSH: (/** @type {number} */ number, /** @type {number} */ events) =>
    session(number, events).lines,
  'Claude Code': linesAs(claude),
  Codex: linesAs(codex),
}
