// Speaks to `watchkeep mcp` line by line, as no library would let a test.
import assert from 'node:assert/strict'
import readline from 'node:readline'
import { until, within } from '../../rig/wait.js'

/** The `_meta` by which a request of revision 2026-07-28 does without a handshake. */
export const stateless = (capabilities = {}, version = '2026-07-28') => ({
  'io.modelcontextprotocol/protocolVersion': version,
  'io.modelcontextprotocol/clientCapabilities': capabilities,
})

/** Every line that the server prints must be JSON-RPC; `received` has them all. */
export function startMcp(sandbox, { args = [], ...options } = {}) {
  const server = sandbox.launch(['mcp', ...args], options)
  const received = []
  readline.createInterface({ input: server.child.stdout }).on('line', line => {
    received.push(JSON.parse(line))
    assert.equal(received.at(-1).jsonrpc, '2.0')
  })
  const write = text => server.child.stdin.write(text)
  const send = message => write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  const responseTo = id =>
    until(() => received.find(message => message.id === id && !message.method), `response ${id}`)
  let requests = 0
  function request(method, params) {
    const id = `request-${++requests}`
    send({ id, method, params })
    return responseTo(id)
  }
  /** Resolves to the tool's `text` and `isError`. */
  async function use(name, given, meta) {
    const params = { name, arguments: given, _meta: { ...stateless(), ...meta } }
    const { result } = await request('tools/call', params)
    return { text: result.content[0].text, isError: result.isError }
  }
  return {
    received,
    write,
    send,
    responseTo,
    request,
    initialize: (protocolVersion = '2025-11-25', capabilities = {}) =>
      request('initialize', { protocolVersion, capabilities, clientInfo: { name: 'test' } }),
    use,
    search: (query, meta) => use('project_search', { query }, meta),
    close() {
      server.child.stdin.end()
      return within(server.done, 'watchkeep mcp to exit')
    },
  }
}
