// The HTTP API behind DSH's page. Tests call it by the names of 0.1.0-rc.8. Later releases, which
// print an address with a token, have other names and shapes; that half has not met a real one.
import { randomUUID } from 'node:crypto'
import { PATIENCE_MS } from './wait.js'

/** @typedef {(method: string, payload?: any) => Promise<any>} Rpc */

/**
 * @param {string} origin
 * @param {Record<string, string>} headers
 * @returns {Rpc}
 */
const poster =
  (origin, headers) =>
  async (method, payload = {}) => {
    const response = await fetch(`${origin}/api/${method}`, {
      method: 'POST',
      // On a loaded machine the host can drop a kept-alive connection just as it is reused.
      headers: { 'content-type': 'application/json', connection: 'close', ...headers },
      body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
      signal: AbortSignal.timeout(PATIENCE_MS),
    })
    if (!response.ok) throw new Error(`${method}: HTTP ${response.status} ${await response.text()}`)
    const { result } = /** @type {any} */ (await response.json())
    if (result.ok) return result.value
    throw Object.assign(new Error(`${method}: ${result.error.message}`), {
      code: result.error.code,
    })
  }

/**
 * @param {Rpc} post
 * @returns {Rpc}
 */
function inLaterDialect(post) {
  const list = () => post('session/list', { args: { _request: {} } })
  /** @type {Rpc} */
  const request = (method, payload) => post(method, { args: { request: payload } })

  /** @type {Record<string, (payload: any) => Promise<any>>} */
  const differing = {
    'session.list': list,
    'session.prompt': payload => request('session/prompt', { requestId: randomUUID(), ...payload }),
    async 'session.history'({ sessionId, ...range }) {
      const row = (await list()).items.find(
        (/** @type {any} */ item) => item.sessionId === sessionId,
      )
      const { records, hasMore } = await request('session/page', {
        address: { kind: 'session', sessionId },
        throughSeq: row?.projections?.asOfSeq ?? -1,
        ...range,
      })
      return { events: records, hasMore }
    },
    'commands/list': payload => post('commands/list', payload),
    'commands/execute': ({ args: { agentId, line } }) =>
      post('commands/execute', { args: { agentId, line, submittedAttachments: [] } }),
  }
  return (method, payload = {}) =>
    differing[method]?.(payload) ?? request(method.replace('.', '/'), payload)
}

/** @param {string} address as `dsh web` prints it */
export async function connectApi(address) {
  const { origin, search } = new URL(address)
  if (!search) return { origin, headers: {}, rpc: poster(origin, {}) }
  const signedIn = await fetch(address, { redirect: 'manual' })
  const cookies = signedIn.headers.getSetCookie().map(cookie => cookie.split(';')[0])
  const headers = { origin, cookie: cookies.join('; ') }
  return { origin, headers, rpc: inLaterDialect(poster(origin, headers)) }
}
