// A client of `codex app-server`, which is how editors and Codex's own terminal drive it.
import readline from 'node:readline'
import { until, within } from '../wait.js'

/** @param {import('../process.js').Process} server */
export async function connectAppServer(server) {
  /** @type {((reply: any) => void)[]} */
  const waiting = []
  /** @type {any[]} */
  const notifications = []
  readline.createInterface({ input: server.child.stdout }).on('line', line => {
    const message = JSON.parse(line)
    if (message.method) notifications.push(message)
    else waiting[message.id](message)
  })
  /** @param {object} message */
  const send = message => server.child.stdin.write(`${JSON.stringify(message)}\n`)
  const exited = server.done.then(({ stderr }) => ({ error: { message: `it exited\n${stderr}` } }))

  /** @type {(method: string, params: object) => Promise<any>} */
  async function request(method, params) {
    const reply = new Promise(resolve => send({ id: waiting.push(resolve) - 1, method, params }))
    const { result, error } = await within(Promise.race([reply, exited]), `a reply to ${method}`)
    if (error) throw new Error(`codex app-server, ${method}: ${error.message}`)
    return result
  }

  await request('initialize', {
    clientInfo: { name: 'watchkeep-rig', version: '1.0.0' },
    capabilities: { experimentalApi: true },
  })
  send({ method: 'initialized' })
  return {
    request,
    notifications,
    /**
     * Sends a request that starts a turn, and waits for that turn to end.
     * @param {string} method
     * @param {{ threadId: string } & Record<string, unknown>} params
     * @returns {Promise<string>} the turn's id
     */
    async turn(method, params) {
      const from = notifications.length
      await request(method, params)
      const ending = await until(() =>
        notifications
          .slice(from)
          .find(
            sent => sent.method === 'turn/completed' && sent.params.threadId === params.threadId,
          ),
      )
      return ending.params.turn.id
    },
    close() {
      server.child.stdin.end()
      return within(server.done, 'codex app-server to exit')
    },
  }
}
