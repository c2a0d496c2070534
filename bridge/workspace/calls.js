// Asks the engine before each command and each write, and tells it when the call has ended.
/** @import { Session, ToolCall } from '../dsh.js' */
/** @import { Stage } from '../stage.js' */
/** @import { Holds } from './holds.js' */
import { textOf, unknownFormat } from '../host.js'
import { describeCall, isWholeOutput, refusal } from '../tools.js'

/**
 * @param {Stage} stage
 * @param {Holds} holds
 */
export function guardCalls(stage, holds) {
  /** @type {WeakMap<Session, Map<string, { kind: string, output?: string }>>} By the call's id. */
  const running = new WeakMap()

  /**
   * Gives the result that the call gets in place of running, if it is held.
   * @param {ToolCall} call
   */
  async function announce(call) {
    const use = describeCall(stage.ctx, call)
    if (!use) return undefined
    const { session } = call.agent
    const ask = () => stage.raise('before_tool', session, { ...use, call: call.callId })
    const hold = await stage.inTime(ask, call.signal)
    // In an unknown format the reason might never reach the model, and the hold never end.
    if (hold?.text && !unknownFormat(session)) {
      holds.add(session, call.rootCallId ?? call.callId, hold)
      return refusal(hold.text)
    }
    running.set(session, (running.get(session) ?? new Map()).set(call.callId, { kind: use.kind }))
  }

  /**
   * @param {ToolCall} call
   * @param {any} result
   */
  function keepOutput(call, result) {
    const entry = running.get(call.agent.session)?.get(call.callId)
    // A script may drop what its calls print.
    if (entry && !call.parent && isWholeOutput(call, result)) entry.output = textOf(result)
  }

  // Not `tools/pre-execute`: after that a call may wait minutes for a person's approval.
  stage.ctx.on('tools/execute', async (call, next) => {
    if (!call.agent) return next()
    const refused = await stage.guard(announce)(call)
    if (refused) return refused
    const result = await next()
    stage.guard(keepOutput)(call, result)
    return result
  })

  // Only now is the result final: other plugins may cut or replace it, as DSH does with a long one.
  stage.on('tools/result', (call, result) => {
    const session = call.agent?.session
    const entry = running.get(session)?.get(call.callId)
    if (!entry || stage.signal.aborted) return
    running.get(session)?.delete(call.callId)
    const { kind, output } = entry
    const shown = output !== undefined && !result.isError && textOf(result).includes(output)
    stage.tell('after_tool', session, { kind, call: call.callId, shown })
  })
}
