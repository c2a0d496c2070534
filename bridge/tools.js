// DSH's tools in the engine's terms: what a call is about to do, and what its result says.
/** @import { Context, ToolCall } from './dsh.js' */
import { realpathSync } from 'node:fs'
import path from 'node:path'
import { directoryOf, isLocal, textOf } from './host.js'

/**
 * The details of `before_tool`, but for the call's id.
 * @typedef {object} ToolUse
 * @property {'shell' | 'write'} kind
 * @property {string} [command]
 * @property {string} [dialect]
 * @property {string} [cwd]
 * @property {boolean} [background]
 * @property {{ path: string, effect: string }[]} [files]
 * @property {string} [patch]
 */

const SHELL_DIALECTS = new Map([
  ['bash', 'bash'],
  ['pwsh', 'powershell'],
])
const FILE_TOOL_EFFECTS = new Map([
  ['write', 'overwrite'],
  ['edit', 'edit'],
])
const EDITOR_EFFECTS = new Map([
  ['create', 'touch'], // it refuses a file that exists
  ['str_replace', 'edit'],
  ['insert', 'edit'],
])
// The editor, a persistent shell and `read` say these in their text alone.
const CLIPPED = /<response clipped>/
const TIMED_OUT = /^Your command timed out/
const LINE_CUT = /\(line truncated to \d+ chars\)$/

/** @param {ToolCall} call */
function effectOf({ name, arguments: given }) {
  if (name === 'str_replace_editor') return EDITOR_EFFECTS.get(given?.command)
  return FILE_TOOL_EFFECTS.get(name)
}

/**
 * Whether a tool call made the state that it reports. Only a patch can delete or move a file.
 * @param {ToolCall} call
 * @param {boolean} absent
 */
export const isWrite = (call, absent) =>
  call.name === 'apply_patch' || (!absent && effectOf(call) !== undefined)

/**
 * The folder in which a call works. DSH resolves its links, which decides where `..` leads.
 * @param {Context} ctx
 * @param {ToolCall} call
 * @param {string} [workdir]
 */
function folderOf(ctx, { agent }, workdir) {
  const directory = directoryOf(ctx, agent.session)
  if (!directory) return undefined
  try {
    const real = realpathSync.native(directory)
    return workdir ? realpathSync.native(path.resolve(real, workdir)) : real
  } catch {
    return undefined // the call will fail
  }
}

/**
 * A persistent shell has the same name as a plain one, but takes no `workdir`. It stays wherever
 * earlier commands have left it, and DSH does not know where that is.
 * @param {Context} ctx
 * @param {ToolCall} call
 */
const startsAfresh = (ctx, { name, agent }) =>
  Boolean(ctx.get('tools').get(name, agent)?.parameters?.properties?.workdir)

/**
 * @param {Context} ctx
 * @param {ToolCall} call
 * @returns {ToolUse | undefined}
 */
function describeCommand(ctx, call) {
  const { command, workdir, run_in_background: inBackground } = call.arguments ?? {}
  if (typeof command !== 'string') return undefined
  const afresh = startsAfresh(ctx, call)
  const background = afresh && inBackground === true
  const services = ['fs', 'shell', 'subprocess'].flatMap(name => call.agent.ctx.get(name) ?? [])
  if (!services.every(isLocal)) return background ? undefined : { kind: 'shell' }
  const cwd = afresh ? folderOf(ctx, call, workdir) : undefined
  return { kind: 'shell', command, dialect: SHELL_DIALECTS.get(call.name), cwd, background }
}

/**
 * @param {Context} ctx
 * @param {ToolCall} call
 * @returns {ToolUse | undefined}
 */
function describeWrite(ctx, call) {
  const effect = effectOf(call)
  if (!effect && call.name !== 'apply_patch') return undefined
  const cwd = folderOf(ctx, call)
  if (!cwd || !isLocal(call.agent.ctx.get('fs'))) return undefined
  const given = call.arguments ?? {}
  if (!effect) {
    return typeof given.input === 'string' ? { kind: 'write', patch: given.input, cwd } : undefined
  }
  const isEditor = call.name === 'str_replace_editor'
  const file = isEditor ? given.path : given.file_path
  // The editor refuses a relative path.
  if (typeof file !== 'string' || (isEditor && !path.isAbsolute(file))) return undefined
  return { kind: 'write', files: [{ path: path.resolve(cwd, file), effect }] }
}

/**
 * Gives nothing for a call that changes no file which the engine can see, or that its tool will
 * refuse. The arguments are the model's, and may be anything.
 * @param {Context} ctx
 * @param {ToolCall} call
 */
export const describeCall = (ctx, call) =>
  SHELL_DIALECTS.has(call.name) ? describeCommand(ctx, call) : describeWrite(ctx, call)

/**
 * Whether a call's result holds all that it printed. A command that became a job prints on.
 * @param {ToolCall} call
 * @param {{ isError: boolean, value?: any }} result
 */
export function isWholeOutput({ name }, { isError, value }) {
  if (isError) return false
  if (!SHELL_DIALECTS.has(name)) return true
  if (typeof value === 'string') return !CLIPPED.test(value) && !TIMED_OUT.test(value)
  if (value?.kind !== 'foreground' || value.timedOut || value.signal) return false
  return !value.stdout.truncated && !value.stderr.truncated
}

/**
 * Whether a file tool has left out some of the file that it read.
 * @param {ToolCall} call that succeeded
 * @param {{ value: any }} result
 */
export function isPartialRead({ name, arguments: given }, { value }) {
  if (name === 'read') {
    /** @type {{ lines: { text: string }[], totalLines: number }} */
    const { lines = [], totalLines } = value
    return lines.length < totalLines || lines.some(({ text }) => LINE_CUT.test(text))
  }
  if (name !== 'str_replace_editor' || given.command !== 'view') return false
  const [first, last] = given.view_range ?? [1, -1]
  const reachesEnd = last === -1 || value.includes(`a total of ${last} lines)`)
  return first > 1 || !reachesEnd || CLIPPED.test(value)
}

/**
 * The result of a call that is not run, as DSH words its own refusals.
 * @param {string} reason
 */
export const refusal = reason => ({
  isError: true,
  error: { message: reason },
  content: [{ type: 'text', text: `Error: ${reason}` }],
})

/** @param {any} message a tool's result, which the early formats wrap in a block of its own */
export const resultTextOf = ({ content }) => textOf({ content: content[0]?.content ?? content })
