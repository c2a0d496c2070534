// Drives DSH's web profile through the HTTP API that its own page uses.
import { spawnSync } from 'node:child_process'
import { until } from './wait.js'
import { connectApi } from './web-api.js'

/** @typedef {Awaited<ReturnType<typeof connectWeb>>} Web */
/** @typedef {{ kind: 'success' | 'error', text: string }} Outcome */

/**
 * Waits until a starting `dsh web` is ready.
 * @param {import('./process.js').Process} host
 * @param {string} project where sessions open by default
 */
export async function connectWeb(host, project) {
  const url = await until(() => {
    if (host.exited) throw new Error(`dsh web exited\n${host.stdout}${host.stderr}`)
    return /dsh web: (http:\/\/127\.0\.0\.1:\d+\S*)\s/.exec(host.stdout)?.[1]
  }, 'dsh web to print its address')
  const { origin, headers, rpc } = await connectApi(url)

  /**
   * Every event of a session, oldest first.
   * @param {string} sessionId
   */
  async function events(sessionId) {
    /** @type {any[]} */
    let all = []
    for (let hasMore = true; hasMore;) {
      const beforeSeq = all[0]?.seq
      const page = await rpc('session.history', { sessionId, beforeSeq, maxMessages: 500 })
      all = [...page.events.map((/** @type {any} */ entry) => entry.event), ...all]
      hasMore = page.hasMore
    }
    return all
  }

  /** @returns {Promise<any[]>} */
  const sessions = async () => (await rpc('session.list')).items

  /**
   * Queues a prompt without waiting.
   * @param {string} sessionId
   * @param {string} text
   */
  const send = (sessionId, text, mode = 'queue') =>
    rpc('session.prompt', { sessionId, mode, content: [{ type: 'text', text }] })

  /** @param {string} sessionId */
  const idle = sessionId =>
    until(
      async () => (await sessions()).some(item => item.sessionId === sessionId && !item.running),
      'an idle session',
    )

  /**
   * Runs a slash command, and gives its answer and its id. Gives neither if there is none of that name.
   * @param {string} sessionId
   * @param {string} line
   * @returns {Promise<{ commandId?: string, result?: Outcome }>}
   */
  const execute = async (sessionId, line) =>
    (await rpc('commands/execute', { args: { agentId: sessionId, line, images: [] } })) ?? {}

  return {
    url,
    process: host,
    stop: host.stop,
    rpc,
    events,
    sessions,
    send,
    idle,
    /**
     * Creates a session in the workspace at `cwd`, as the page does, and returns its id.
     * @param {{ cwd?: string, agentPreset?: string }} [options]
     * @returns {Promise<string>}
     */
    async createSession({ cwd = project, agentPreset } = {}) {
      const { workspaceId } = (await rpc('workspace.create', { path: cwd })).workspace
      return (await rpc('session.create', { workspaceId, agentPreset })).sessionId
    },
    /**
     * Sends a prompt and waits out the turn. Gives the last answer, why the turn ended, and the
     * events since the prompt.
     * @param {string} sessionId
     * @param {string} text
     */
    async prompt(sessionId, text) {
      const lastSeq = (await events(sessionId)).at(-1)?.seq ?? -1
      const since = async () => (await events(sessionId)).filter(event => event.seq > lastSeq)
      await send(sessionId, text)
      // An agent held by a maintenance task looks idle, and a cancelled turn may have no turn/end.
      await until(async () => (await since()).some(({ type }) => type === 'turn/start'), 'a turn')
      await idle(sessionId)
      const fresh = await since()
      /** @type {any[]} */
      const blocks =
        fresh.findLast(({ type }) => type === 'assistant/message')?.data.message.content ?? []
      return {
        text: blocks.map(block => (block.type === 'text' ? block.text : '')).join(''),
        reason: fresh.findLast(({ type }) => type === 'turn/end')?.data.reason,
        events: fresh,
      }
    },
    /**
     * Waits for the agent's `ask_user_question`, and answers as the page of 0.1.0-rc.8 does.
     * @param {string} sessionId
     * @param {{ id: string, selected: string[], custom?: string }[]} answers
     */
    async answer(sessionId, answers) {
      const stream = new WebSocket(`${origin.replace('http', 'ws')}/api/events.mux`)
      /** @type {string | undefined} */
      let rpcId
      stream.onmessage = ({ data }) => {
        const { payload, ...frame } = JSON.parse(data)
        if (payload.type === 'question/requested' && payload.sessionId === sessionId) {
          rpcId = frame.rpcId
        }
      }
      await until(() => rpcId, 'a question').finally(() => stream.close())
      const result = { ok: true, value: { sessionId, answer: { answers } } }
      const response = await fetch(`${origin}/api/respond`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', connection: 'close' },
        body: JSON.stringify({ type: 'client-response', rpcId, result }),
      })
      const receipt = await response.text()
      if (!receipt.includes('"accepted":true')) throw new Error(`respond: ${receipt}`)
    },
    /** @param {string} sessionId */
    commands: sessionId => rpc('commands/list', { args: { agentId: sessionId } }),
    /**
     * What the page is answered at once.
     * @param {string} sessionId
     * @param {string} line
     */
    command: async (sessionId, line) => (await execute(sessionId, line)).result,
    /**
     * Like `command`, but waits for the outcome of one that goes on in the background.
     * @param {string} sessionId
     * @param {string} line
     * @returns {Promise<Outcome | undefined>}
     */
    async outcome(sessionId, line) {
      const { commandId, result } = await execute(sessionId, line)
      if (!result?.text?.includes('goes on in the background')) return result
      const label = `${line.split(' ')[0]}: `
      const { data } = await until(async () => {
        const all = await events(sessionId)
        return all
          .slice(all.findIndex(event => event.data.commandId === commandId))
          .find(event => event.type === 'command/done' && event.data.text?.startsWith(label))
      }, `the outcome of ${line}`)
      return { kind: data.kind, text: data.text.slice(label.length).trimEnd() }
    },
    /**
     * The zip behind the Export button, subagents included.
     * @param {string} sessionId
     */
    async exportZip(sessionId) {
      const query = new URLSearchParams({ sessionId, includeDescendants: 'true' })
      const response = await fetch(`${origin}/api/session.export?${query}`, { headers })
      if (!response.ok) throw new Error(`session.export: HTTP ${response.status}`)
      return Buffer.from(await response.arrayBuffer())
    },
  }
}

/** The process id of the one engine that a host runs. @param {Web} web */
export function engineOf(web) {
  const args = ['-P', String(web.process.pid), '-x', 'watchkeep']
  const { error, stdout } = spawnSync('pgrep', args, { encoding: 'utf8' })
  if (error) throw error
  const engines = (stdout.match(/\d+/g) ?? []).map(Number)
  if (engines.length !== 1) throw new Error(`the host runs ${engines.length} engines`)
  return engines[0]
}
