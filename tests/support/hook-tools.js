// Tool calls as Claude Code and Codex tell their hooks of them. Each `work` stands for the tool.
import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { toEngine } from '../../rig/target.js'
import { contextOf, hookSession } from './hooks.js'

/** The reason why a PreToolUse hook refused its call, or ''. */
export const refusalOf = ({ hookSpecificOutput: said = {} }) =>
  said.permissionDecision === 'deny' ? said.permissionDecisionReason : ''

function agentOf(sandbox, session, fields = {}) {
  const send = (event, more) => session.send(event, { ...fields, ...more })
  return {
    ...session,
    send,
    /** Resolves to the hook's `output`, and `end(response)` for the PostToolUse hook. */
    async announce(tool_name, tool_input, more) {
      const call = { tool_name, tool_input, tool_use_id: randomUUID(), ...more }
      const output = await send('PreToolUse', call)
      return {
        id: call.tool_use_id,
        output,
        refusal: refusalOf(output),
        askPermission: () => send('PermissionRequest', { tool_name, tool_input }),
        end: (tool_response, rest) => send('PostToolUse', { ...call, tool_response, ...rest }),
        fail: error => send('PostToolUseFailure', { ...call, error, is_interrupt: false }),
      }
    },
    log(record) {
      fs.mkdirSync(path.dirname(session.transcript), { recursive: true })
      fs.appendFileSync(session.transcript, `${JSON.stringify(record)}\n`)
    },
  }
}

async function begin(agent, fields) {
  if (fields) await agent.send('SubagentStart')
  else await agent.start().then(() => agent.prompt())
}

/** With `fields`, a subagent of `session`. */
export async function startClaude(sandbox, session = hookSession(sandbox, 'claude'), fields) {
  const agent = agentOf(sandbox, session, fields)
  const file_path = name => toEngine(sandbox.path(name))
  const textOf = name => sandbox.read(name).replace('\uFEFF', '').replaceAll('\r\n', '\n')
  const claude = {
    ...agent,
    file_path,
    /** `between` runs after the tool and before its hook. */
    async read(name, { lines, between } = {}) {
      const call = await agent.announce('Read', { file_path: file_path(name), limit: lines })
      const all = textOf(name).split('\n')
      const given = all.slice(0, lines)
      const file = { content: given.join('\n'), numLines: given.length, totalLines: all.length }
      await between?.()
      await call.end({ type: 'text', file: { filePath: file_path(name), startLine: 1, ...file } })
    },
    /** `waiting` runs before the tool, as during a permission prompt. */
    async edit(name, oldString, newString, { waiting, between } = {}) {
      const input = { file_path: file_path(name), old_string: oldString, new_string: newString }
      const call = await agent.announce('Edit', input)
      await waiting?.(call)
      const originalFile = textOf(name)
      sandbox.write(name, sandbox.read(name).replace(oldString, newString))
      await between?.()
      await call.end({ oldString, newString, originalFile, replaceAll: false, userModified: false })
    },
    async shell(command, work, response) {
      const call = await agent.announce('Bash', { command })
      if (call.refusal) return call
      await work?.()
      await call.end({ stdout: '', stderr: '', interrupted: false, ...response })
      return call
    },
    /** Ends the step, and resolves to what its request is told. */
    next: async (tool_calls = []) => contextOf(await agent.send('PostToolBatch', { tool_calls })),
  }
  await begin(claude, fields)
  if (!fields) await claude.next() // until a step has ended, notices come with each call
  return claude
}

export const patchOf = (...lines) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n')

export async function startCodex(sandbox, session = hookSession(sandbox, 'codex'), fields) {
  const agent = agentOf(sandbox, session, fields)
  /** Resolves to the call, with all that its hooks have `told` the model. */
  async function run(tool, command, work, more) {
    const call = await agent.announce(tool, { command }, more)
    const after = call.refusal ? {} : await call.end((await work?.()) ?? '')
    return { ...call, told: [call.output, after].map(contextOf).filter(Boolean).join('\n') }
  }
  const codex = {
    ...agent,
    shell: (command, work) => run('Bash', command, work),
    cat: name => run('Bash', `cat ${name}`, () => sandbox.read(name)),
    patch: (lines, work, more) =>
      run(
        'apply_patch',
        patchOf(...lines),
        async () => {
          await work()
          return 'Exit code: 0\nWall time: 0.1 seconds\nOutput:\nSuccess.\n'
        },
        more,
      ),
    request: (kind = 'sampling') => agent.send('PreModelRequest', { kind }),
  }
  await begin(codex, fields)
  await codex.request()
  return codex
}
