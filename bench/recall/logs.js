// A session as each host would have logged it.
/** @import { Session, Step } from './sessions.js' */
import { randomUUID } from 'node:crypto'

/**
 * @typedef {object} Use one call of a tool
 * @property {string} name
 * @property {object | string} input
 * @property {string} output
 * @property {boolean} [failed]
 * @property {object} [details] what Claude Code logs beside the output
 */

const STARTED = Date.parse('2026-03-02T09:15:00.000Z')
const STEP_MS = 5000
const CWD = '/app'

/** @param {number} index */
const timestampOf = index => new Date(STARTED + index * STEP_MS).toISOString()

/** @param {Step} step */
const questionsOf = ({ ask, options = [] }) => [
  { id: 'q', header: 'Question', question: ask, options: options.map(label => ({ label })) },
]

/** @param {Step} step @returns {Use} */
function inDsh(step) {
  const { output = '', content = '', answer = '' } = step
  if (step.shell) {
    const ending = step.exit ? `\n[exit code: ${step.exit}]` : ''
    const input = { command: step.shell }
    return { name: 'bash', input, output: `${output || '(no output)'}${ending}` }
  }
  if (step.read) return { name: 'read', input: { file_path: step.read }, output: content }
  if (step.write) {
    return { name: 'write', input: { file_path: step.write, content }, output: 'Created file' }
  }
  if (step.edit) {
    const input = { file_path: step.edit, old_string: step.old, new_string: step.new }
    return { name: 'edit', input, output: `The file ${step.edit} has been updated successfully.` }
  }
  if (step.search) return { name: 'grep', input: { pattern: step.search }, output }
  if (step.fetch) return { name: 'web_fetch', input: { url: step.fetch }, output }
  if (step.todos) {
    return { name: 'todo_write', input: { todos: step.todos }, output: 'Updated todo list.' }
  }
  const reply = step.options?.includes(answer) ? { selected: [answer] } : { custom: answer }
  return {
    name: 'ask_user_question',
    input: { questions: questionsOf(step) },
    output: JSON.stringify({ answers: [{ id: 'q', selected: [], ...reply }] }),
  }
}

/** @type {Record<string, string>} */
const CLAUDE_NAMES = {
  bash: 'Bash',
  read: 'Read',
  write: 'Write',
  edit: 'Edit',
  grep: 'Grep',
  web_fetch: 'WebFetch',
  todo_write: 'TodoWrite',
  ask_user_question: 'AskUserQuestion',
}

/** @param {Step} step @returns {Use} */
function inClaude(step) {
  const { name, input, output } = inDsh(step)
  const use = { name: CLAUDE_NAMES[name], input, output }
  if (step.exit) return { ...use, output: `Exit code ${step.exit}\n${step.output}`, failed: true }
  if (step.shell) return { ...use, output: step.output || '(Bash completed with no output)' }
  if (!step.ask) return use
  return {
    ...use,
    output: `User has answered your questions: "${step.ask}"="${step.answer}".`,
    details: { questions: questionsOf(step), answers: { [step.ask]: step.answer } },
  }
}

/** @type {(mark: string, text?: string) => string} */
const marked = (mark, text = '') => text.replace(/^/gm, mark)

/** Codex reads, searches and fetches through the shell. @param {Step} step @returns {Use} */
function inCodex(step) {
  if (step.todos) {
    const plan = step.todos.map(({ content, status }) => ({ step: content, status }))
    return { name: 'update_plan', input: { plan }, output: 'Plan updated' }
  }
  if (step.ask) {
    const output = JSON.stringify({ answers: { q: { answers: [step.answer] } } })
    return { name: 'request_user_input', input: { questions: questionsOf(step) }, output }
  }
  if (step.write || step.edit) {
    const change = step.write
      ? `Add File: ${step.write}\n${marked('+', step.content)}`
      : `Update File: ${step.edit}\n@@\n${marked('-', step.old)}\n${marked('+', step.new)}`
    const output = `Success. Updated the following files:\nM ${step.write ?? step.edit}`
    return { name: 'apply_patch', input: `*** Begin Patch\n*** ${change}\n*** End Patch`, output }
  }
  let cmd = step.shell ?? `sed -n '1,400p' ${step.read}`
  if (step.search) cmd = `rg -n ${JSON.stringify(step.search)}`
  if (step.fetch) cmd = `curl -s ${step.fetch}`
  const head = `Wall time: 0.4 seconds\nProcess exited with code ${step.exit ?? 0}\nOutput:`
  return { name: 'exec_command', input: { cmd }, output: `${head}\n${step.output ?? step.content}` }
}

/** @param {string} text */
const asBlocks = text => [{ type: 'text', text }]

/** @type {(step: Step, id: string) => [type: string, data: object][]} */
function dshRecords(step, id) {
  if (step.user) {
    const source = { kind: 'user' }
    return [['user/message', { role: 'user', content: asBlocks(step.user), source }]]
  }
  if (step.assistant)
    return [['assistant/message', { message: { content: asBlocks(step.assistant) } }]]
  if (step.goal) {
    return [
      ['goal/change', { operation: 'create', goal: { objective: step.goal, phase: 'active' } }],
    ]
  }
  const { name, input, output } = inDsh(step)
  const call = { type: 'tool-call', id, name, arguments: JSON.stringify(input) }
  const result = { type: 'tool-result', toolCallId: id, isError: false, content: asBlocks(output) }
  return [
    ['assistant/message', { message: { content: [call] } }],
    ['tool/result', { message: { content: [result] } }],
  ]
}

/** @param {Session} session */
function dsh({ id, steps }) {
  const events = steps
    .flatMap((step, index) => dshRecords(step, `call_${index}`))
    .map(([type, data], seq) => ({ type, seq, time: STARTED + seq * STEP_MS, data }))
  return [{ type: 'session', version: 0, id, createdAt: STARTED, cwd: CWD }, ...events]
}

/** @type {(step: Step, id: string) => object[]} */
function claudeRecords(step, id) {
  /** @param {object[]} content */
  const reply = content => ({ type: 'assistant', message: { id, role: 'assistant', content } })
  if (step.assistant) return [reply(asBlocks(step.assistant))]
  if (step.user) return [{ type: 'user', message: { role: 'user', content: step.user } }]
  const { name, input, output, failed, details } = inClaude(step)
  const content = [{ type: 'tool_result', tool_use_id: id, content: output, is_error: failed }]
  return [
    reply([{ type: 'tool_use', id, name, input }]),
    { type: 'user', message: { role: 'user', content }, toolUseResult: details },
  ]
}

/** @param {Session} session */
function claude({ id, steps }) {
  const records = steps.flatMap((step, index) => claudeRecords(step, `toolu_${index}`))
  const uuids = records.map(() => randomUUID())
  return records.map((record, index) => ({
    parentUuid: uuids[index - 1] ?? null,
    isSidechain: false,
    ...record,
    ...{ uuid: uuids[index], timestamp: timestampOf(index), cwd: CWD, sessionId: id },
  }))
}

/** @type {(step: Step, id: string) => [type: string, payload: object][]} */
function codexRecords(step, id) {
  const text = step.user ?? step.assistant
  if (text) {
    const [role, type] = step.user ? ['user', 'input_text'] : ['assistant', 'output_text']
    return [
      ['response_item', { type: 'message', role, content: [{ type, text }] }],
      ['event_msg', { type: step.user ? 'user_message' : 'agent_message', message: text }],
    ]
  }
  const { name, input, output } = inCodex(step)
  const call =
    typeof input === 'string'
      ? { type: 'custom_tool_call', input }
      : { type: 'function_call', arguments: JSON.stringify(input) }
  return [
    ['response_item', { ...call, name, call_id: id }],
    ['response_item', { type: `${call.type}_output`, call_id: id, output }],
  ]
}

/** @param {Session} session */
function codex({ id, steps }) {
  /** @type {[string, object]} */
  const meta = ['session_meta', { id, timestamp: timestampOf(0), cwd: CWD }]
  return [meta, ...steps.flatMap((step, index) => codexRecords(step, `call_${index}`))].map(
    ([type, payload], index) => ({ timestamp: timestampOf(index), type, payload }),
  )
}

/** @type {Record<string, (session: Session) => object[]>} */
const FORMATS = { dsh, claude, codex }

/** @type {(session: Session, host: string) => string[]} */
export const linesOf = (session, host) => FORMATS[host](session).map(row => JSON.stringify(row))
