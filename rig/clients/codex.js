// Codex in a sandbox, whose only way out is a scripted model.
import { startModel } from '../model.js'
import { streamResponse } from '../responses-wire.js'
import { API_KEY, call, driveClient, jsonLines, pinnedPackage, textsIn } from './client.js'
import { connectAppServer } from './codex-app-server.js'

/** @param {import('../model.js').Model} model */
const offlineConfig = model => `model_provider = "scripted"
check_for_update_on_startup = false
sandbox_mode = "workspace-write"
approval_policy = "never"
analytics.enabled = false
feedback.enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "${model.url}/v1"
env_key = "SCRIPTED_API_KEY"
wire_api = "responses"
`

/** @type {import('../model.js').Describer} */
function describe(headers, body) {
  const turn = JSON.parse(headers['x-codex-turn-metadata']?.toString() ?? '{}')
  const { request_kind, thread_source = 'user', thread_id: sessionId } = turn
  const hasTools = [body, ...body.input].some(part => part.tools?.length)
  /** @type {import('../model.js').Kind} */
  let kind = 'aux'
  if (request_kind === 'compaction') kind = 'compaction'
  else if (thread_source === 'subagent') kind = 'subagent'
  else if (thread_source === 'user' && hasTools) kind = 'agent'
  return { kind, sessionId, headers, body, text: textsIn(body.input).join('\n') }
}

/**
 * The default model has one working tool, `exec`, whose JavaScript calls the others.
 * @type {(tool: string, args: object | string) => import('../model.js').Answer}
 */
const script = (tool, args) => call('exec', `text(await tools.${tool}(${JSON.stringify(args)}))`)

/** @param {string[]} lines */
const patch = (...lines) =>
  script('apply_patch', ['*** Begin Patch', ...lines, '*** End Patch'].join('\n'))

/** @type {(mark: string, text: string) => string} */
const marked = (mark, text) => text.trimEnd().replace(/^/gm, mark)

/** @type {import('./client.js').Steps} */
const STEPS = {
  read: file => script('exec_command', { cmd: `cat ${file}` }),
  shell: cmd => script('exec_command', { cmd }),
  edit: (file, from, to) =>
    patch(`*** Update File: ${file}`, '@@', marked('-', from), marked('+', to)),
  write: (file, content) => patch(`*** Add File: ${file}`, marked('+', content)),
  mcp: (server, tool, args) => script(`mcp__${server}__${tool}`, args),
  delegate: message => [
    call('collaboration.spawn_agent', { task_name: 'helper', message, fork_turns: 'none' }),
    call('collaboration.wait_agent', { timeout_ms: 120_000 }),
  ],
}

/** @param {import('../sandbox.js').Sandbox} sandbox */
export async function createCodex(sandbox) {
  const endpoints = { '/v1/responses': { describe, stream: streamResponse } }
  const model = await startModel(sandbox, { endpoints })
  sandbox.after(model.throwErrors)
  const dir = `${sandbox.home}/.codex`
  sandbox.env.SCRIPTED_API_KEY = API_KEY
  sandbox.write(`${dir}/config.toml`, offlineConfig(model))
  const client = driveClient(
    sandbox,
    'codex',
    `${pinnedPackage('@openai/codex')}/bin/codex.js`,
    `${dir}/sessions`,
  )

  const codex = {
    ...client,
    dir,
    model,
    step: STEPS,
    /** A reply with this many `promptTokens` brings on a compaction. */
    fullContext: 265_000,
    /**
     * Runs one headless turn.
     * @param {string} text
     * @param {import('./client.js').PromptOptions} [options]
     * @returns {Promise<import('./client.js').Turn>}
     */
    async prompt(text, { resume, args = [], ...options } = {}) {
      const session = resume ? ['resume', resume] : []
      const outcome = await client.run(['exec', '--json', ...args, ...session, text], options)
      const events = jsonLines(outcome.stdout)
      const reply = events.findLast(event => event.item?.type === 'agent_message')
      return { ...outcome, events, id: events[0]?.thread_id, text: reply?.item.text }
    },
    appServer: () => connectAppServer(client.launch(['app-server'])),
    /**
     * Trusts every hook, as the user does when Codex asks.
     * @returns {Promise<any[]>} the hooks as Codex listed them before, each with its `trustStatus`
     */
    async trustHooks() {
      const server = await codex.appServer()
      const { data } = await server.request('hooks/list', { cwds: [sandbox.project] })
      /** @type {any[]} */
      const hooks = data[0].hooks
      const value = Object.fromEntries(
        hooks.map(hook => [hook.key, { trusted_hash: hook.currentHash }]),
      )
      const edits = [{ keyPath: 'hooks.state', value, mergeStrategy: 'upsert' }]
      await server.request('config/batchWrite', { edits })
      await server.close()
      return hooks
    },
    /** Replaces the user's hooks, and trusts them. @param {import('./client.js').Hooks} hooks */
    async setHooks(hooks) {
      sandbox.write(`${dir}/hooks.json`, JSON.stringify({ hooks }))
      await codex.trustHooks()
    },
    /** Installs Watchkeep as a user does, who then has to trust its hooks. */
    async addWatchkeep() {
      await client.addWatchkeep()
      await codex.trustHooks()
    },
  }
  return codex
}
