// Claude Code in a sandbox, whose only way out is a scripted model.
import { createRequire } from 'node:module'
import { streamMessage } from '../messages-wire.js'
import { startModel } from '../model.js'
import { API_KEY, call, driveClient, jsonLines, pinnedPackage, textsIn } from './client.js'

const PACKAGE = '@anthropic-ai/claude-code'
const HEADLESS = ['--output-format', 'stream-json', '--verbose']
const PERMISSIONS = ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash,mcp__watchkeep']

/** The native program, which the package's install script would have linked. */
function findProgram() {
  const { resolve } = createRequire(`${pinnedPackage(PACKAGE)}/`)
  return resolve(`${PACKAGE}-linux-${process.arch}/claude`)
}

/** @type {import('../model.js').Describer} */
function describe(headers, body) {
  const lastPrompt = body.messages.findLast((/** @type {any} */ { role }) => role === 'user')
  /** @type {import('../model.js').Kind} */
  let kind = 'aux'
  if (textsIn(lastPrompt).join().includes('Your task is to create a detailed summary')) {
    kind = 'compaction'
  } else if (headers['x-claude-code-agent-id']) kind = 'subagent'
  else if (body.tools?.length) kind = 'agent'
  const sessionId = headers['x-claude-code-session-id']?.toString()
  return { kind, sessionId, headers, body, text: textsIn(body.messages).join('\n') }
}

/** @type {(sandbox: import('../sandbox.js').Sandbox) => import('./client.js').Steps} */
const stepsIn = ({ path }) => ({
  read: file => call('Read', { file_path: path(file) }),
  shell: command => call('Bash', { command }),
  edit: (file, from, to) =>
    call('Edit', { file_path: path(file), old_string: from, new_string: to }),
  write: (file, content) => call('Write', { file_path: path(file), content }),
  mcp: (server, tool, args) => call(`mcp__${server}__${tool}`, args),
  delegate: prompt => [
    call('Agent', {
      description: 'Delegate',
      prompt,
      subagent_type: 'general-purpose',
      run_in_background: false,
    }),
  ],
})

/** @param {import('../sandbox.js').Sandbox} sandbox */
export async function createClaude(sandbox) {
  const endpoints = { '/v1/messages': { describe, stream: streamMessage } }
  const model = await startModel(sandbox, { endpoints })
  sandbox.after(model.throwErrors)
  const dir = `${sandbox.home}/.claude`
  Object.assign(sandbox.env, {
    ANTHROPIC_API_KEY: API_KEY,
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_TMPDIR: sandbox.env.TMPDIR,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_ERROR_REPORTING: '1',
    DISABLE_TELEMETRY: '1',
  })
  sandbox.write(`${dir}/settings.json`, '{}\n')

  const claude = {
    ...driveClient(sandbox, 'claude', findProgram(), `${dir}/projects`),
    dir,
    model,
    step: stepsIn(sandbox),
    /** A reply with this many `promptTokens` brings on a compaction. */
    fullContext: 990_000,
    /**
     * Runs one headless turn.
     * @param {string} text
     * @param {import('./client.js').PromptOptions} [options]
     * @returns {Promise<import('./client.js').Turn>}
     */
    async prompt(text, { resume, args = [], ...options } = {}) {
      const session = resume ? ['--resume', resume] : []
      const line = ['-p', text, ...HEADLESS, ...PERMISSIONS, ...session, ...args]
      const outcome = await claude.run(line, options)
      const events = jsonLines(outcome.stdout)
      const result = events.findLast(event => event.type === 'result')
      return { ...outcome, events, id: result?.session_id, text: result?.result }
    },
    /** Replaces the user's settings with these hooks. @param {import('./client.js').Hooks} hooks */
    async setHooks(hooks) {
      sandbox.write(`${dir}/settings.json`, JSON.stringify({ hooks }))
    },
  }
  return claude
}
