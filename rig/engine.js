// A JSON-RPC client for `watchkeep serve`, standing where the bridge does.
import readline from 'node:readline'
import { until, within } from './wait.js'

const METHOD_NOT_FOUND = -32601
const INTERNAL_ERROR = -32603

/**
 * @typedef {Record<string, (params: any) => unknown>} Handlers
 * @typedef {object} EngineOptions
 * @property {Record<string, unknown>} [settings] sent with `initialize`
 * @property {Handlers} [handlers] answer the engine's own requests and notifications, by method.
 *   One may be async; one that throws sends an error, with the thrown `code` if that is a number.
 * @property {object | false} [initialize] more params for `initialize`, or false not to call it
 * @property {NodeJS.ProcessEnv} [env]
 * @typedef {Awaited<ReturnType<typeof startEngine>>} Engine
 */

/**
 * Starts an engine in a sandbox. Unless it was killed, it must exit cleanly when the test ends.
 * @param {import('./sandbox.js').Sandbox} sandbox
 * @param {EngineOptions} [options]
 */
export async function startEngine(sandbox, { settings, handlers = {}, initialize = {}, env } = {}) {
  const running = sandbox.launch(['serve'], { env })
  /** @type {Map<unknown, { resolve(result: any): void, reject(error: Error): void }>} */
  const pending = new Map()
  /** @type {any[]} Replies that no `call` waits for. */
  const unclaimed = []
  /** @type {{ method: string, params: any }[]} */
  const received = []
  /** @type {string[]} */
  const noise = []
  let lastId = 0
  let killed = false

  /** @param {string | Buffer} bytes */
  const write = bytes => void running.child.stdin.write(bytes)
  /** @param {object} message */
  const send = message => write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  const gone = () => new Error(`the engine exited without answering\n${running.stderr}`)

  /** @param {{ id?: unknown, method: string, params: any }} request */
  async function serve({ id, method, params }) {
    received.push({ method, params })
    const handler = handlers[method]
    if (id === undefined) return void handler?.(params)
    if (!handler) return send({ id, error: { code: METHOD_NOT_FOUND, message: `no ${method}` } })
    try {
      send({ id, result: (await handler(params)) ?? null })
    } catch (/** @type {any} */ { code, message }) {
      send({ id, error: { code: Number.isInteger(code) ? code : INTERNAL_ERROR, message } })
    }
  }

  readline.createInterface({ input: running.child.stdout }).on('line', line => {
    let message
    try {
      message = JSON.parse(line)
    } catch {
      return void noise.push(line)
    }
    if (message.method) return void serve(message)
    const caller = pending.get(message.id)
    pending.delete(message.id)
    if (!caller) unclaimed.push(message)
    else if (message.error) caller.reject(Object.assign(new Error(), message.error))
    else caller.resolve(message.result)
  })
  const failPending = () => pending.forEach(caller => caller.reject(gone()))
  running.done.then(failPending, failPending)

  const engine = {
    process: running,
    pid: running.pid,
    handlers,
    /** Every request and notification from the engine, oldest first. */
    received,
    /**
     * The params of each of those with this method.
     * @param {string} method
     */
    of: method => received.filter(entry => entry.method === method).map(entry => entry.params),
    /**
     * Resolves to the result, or rejects with an Error that has the reply's `code` and `message`.
     * @param {string} method
     * @param {unknown} [params]
     * @returns {Promise<any>}
     */
    call(method, params = {}) {
      if (running.exited) return Promise.reject(gone())
      const id = `call-${++lastId}`
      const reply = new Promise((resolve, reject) => pending.set(id, { resolve, reject }))
      send({ id, method, params })
      return within(reply, `a reply to ${method}`)
    },
    /**
     * @param {string} method
     * @param {unknown} [params]
     */
    notify: (method, params = {}) => send({ method, params }),
    /** Sends bytes just as they are. */
    write,
    /**
     * Sends one line as it is, and resolves to the whole message that answers it.
     * @param {string | Buffer} line
     */
    raw(line) {
      write(line)
      write('\n')
      return until(() => {
        if (running.exited && unclaimed.length === 0) throw gone()
        return unclaimed.shift()
      }, 'a reply to a raw line')
    },
    /** Ends the input, and checks that the engine exits 0 having printed only JSON lines. */
    async close() {
      running.child.stdin.end()
      const outcome = await within(running.done, 'the engine to exit')
      const ending = outcome.signal ?? outcome.code
      if (ending !== 0) throw new Error(`the engine ended with ${ending}\n${outcome.stderr}`)
      if (noise.length > 0)
        throw new Error(`the engine printed other than JSON: ${noise.join('\n')}`)
      return outcome
    },
    /** @param {NodeJS.Signals} [signal] */
    kill(signal = 'SIGKILL') {
      killed = true
      return running.stop(signal)
    },
  }
  sandbox.after(() => killed || engine.close())
  if (initialize) await engine.call('initialize', { protocol: 1, settings, ...initialize })
  return engine
}
