// The real DSH, set up so that a few turns make a session ready to hand off.
import { once } from 'node:events'
import http from 'node:http'
import path from 'node:path'
import { repository, startHost, until } from './index.js'

export const OVER_THRESHOLD = 150_000

/** Lets a test act before the host makes one of the calls in fixtures/held-calls. */
async function startGate(/** @type {import('../../rig/scope.js').Scope} */ scope) {
  /** @type {Map<string, () => unknown>} */
  const actions = new Map()
  const server = http.createServer(async ({ url = '' }, response) => {
    const action = actions.get(url.slice(1))
    actions.delete(url.slice(1))
    response.writeHead((await action?.()) === false ? 500 : 200).end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  scope.after(() => server.close().closeAllConnections())
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address())
  const plugin = JSON.stringify(path.join(repository, 'tests/fixtures/held-calls/index.js'))
  return {
    patch: `- insert: [{ id: held-calls, name: ${plugin}, config: { url: "http://127.0.0.1:${port}" } }]\n`,
    /**
     * Holds the next such call until `action` is done, and fails it if that gives false.
     * @param {'selectModel' | 'cancel' | 'listChildren' | 'delivered'} call
     * @param {() => unknown} action
     */
    before: (call, action) => void actions.set(call, action),
  }
}

/**
 * @param {import('../../rig/scope.js').Scope} scope
 * @param {import('../../rig/host.js').HostOptions} [options]
 */
export async function startHandoffHost(scope, options) {
  const { patch, before } = await startGate(scope)
  const settings = {
    'project-context': { autoConsolidate: false, autoLearn: false, handoffKeepTokens: 200 },
  }
  const host = await startHost(scope, { patch, settings, ...options })
  const { model, web } = host
  /** @type {Map<string, import('../../rig/model.js').Reply[]>} */
  const scripts = new Map()
  const known = new Set()
  model.route = ({ kind, sessionId = '' }) =>
    kind === 'agent' ? scripts.get(sessionId)?.shift() : undefined

  /** @type {(id: string, ...replies: import('../../rig/model.js').Reply[]) => void} */
  const script = (id, ...replies) => void scripts.set(id, [...(scripts.get(id) ?? []), ...replies])
  /** @param {string} id */
  const status = async id => (await web.outcome(id, '/handoff status'))?.text ?? ''

  return {
    ...host,
    before,
    /** Replies for one session. Any other gets those of `model.script`. */
    script,
    status,
    async emptySession() {
      const id = await web.createSession()
      known.add(id)
      return id
    },
    /** A session with enough to summarise, still under its threshold. */
    async longSession(
      first = '请整理植物清单。',
      /** @type {string | undefined} */ id = undefined,
    ) {
      id ??= await web.createSession()
      known.add(id)
      for (const prompt of [first, '继续。', '再继续。']) {
        script(id, '已浇水。'.repeat(800))
        await web.prompt(id, prompt)
      }
      return id
    },
    /** A turn that takes the session over its threshold. @param {string} id */
    cross(id, text = '收尾。') {
      script(id, { text: '完成。', promptTokens: OVER_THRESHOLD })
      return web.prompt(id, text)
    },
    /** Waits until no attempt is running, and gives the status. @param {string} id */
    settled: id =>
      until(async () => {
        const text = await status(id)
        return !text.includes('under way') && text
      }, 'the attempt to end'),
    /** The top-level sessions that have appeared since the last call, oldest first. */
    async newSessions() {
      const { archivedSessionIds } = await web.rpc('workspace.list')
      const items = (await web.sessions()).filter(
        item => !known.has(item.sessionId) && item.origin !== 'subagent',
      )
      return items
        .toSorted((a, b) => a.updatedAt - b.updatedAt)
        .map(({ sessionId: id, projections, ...item }) => {
          known.add(id)
          return { ...item, ...projections.values, id, hidden: archivedSessionIds.includes(id) }
        })
    },
    /** @param {string} id */
    firstRequest: id =>
      until(() => model.of('agent').find(request => request.sessionId === id), 'its first request'),
  }
}
