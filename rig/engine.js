// A JSON-RPC client for `watchkeep serve`, standing where the bridge does.
import readline from 'node:readline'
import { succeeded } from './process.js'
import { connectTo } from './socket.js'
import { fromEngine, onWindows, toEngine } from './target.js'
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
 * @property {NodeJS.ProcessEnv} [env] for an engine that is started
 * @typedef {Awaited<ReturnType<typeof startEngine>>} Engine
 */

/** @type {((key: string, value: unknown) => unknown) | undefined} */
const spell = onWindows ? (_, value) => toEngine(value) : undefined

/**
 * The client's side of one connection.
 * @param {{ input: NodeJS.ReadableStream, output: NodeJS.WritableStream, ended: Promise<unknown> }} wire
 * @param {Handlers} handlers
 * @param {() => Error} gone says why no answer will come, once the wire has ended
 */
function speakOver({ input, output, ended }, handlers, gone) {
  /** @type {Map<unknown, { resolve(result: any): void, reject(error: Error): void }>} */
  const pending = new Map()
  /** @type {any[]} Replies that no `call` waits for. */
  const unclaimed = []
  /** @type {{ method: string, params: any }[]} */
  const received = []
  /** @type {string[]} */
  const noise = []
  let lastId = 0
  let hasEnded = false

  /** @param {string | Buffer} bytes */
  const write = bytes => void output.write(bytes)
  /** @param {object} message */
  const send = message => write(`${JSON.stringify({ jsonrpc: '2.0', ...message }, spell)}\n`)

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

  const lines = readline.createInterface({ input })
  // A connection that is reset has ended, and `ended` says so.
  lines.on('error', () => {})
  lines.on('line', line => {
    let message
    try {
      message = JSON.parse(fromEngine(line))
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
  function failPending() {
    hasEnded = true
    pending.forEach(caller => caller.reject(gone()))
  }
  ended.then(failPending, failPending)

  return {
    handlers,
    /** The lines from the engine that were not JSON. */
    noise,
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
      if (hasEnded) return Promise.reject(gone())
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
        if (hasEnded && unclaimed.length === 0) throw gone()
        return unclaimed.shift()
      }, 'a reply to a raw line')
    },
  }
}

/**
 * Starts an engine in a sandbox. Unless it was killed, it must exit cleanly when the test ends.
 * @param {import('./sandbox.js').Sandbox} sandbox
 * @param {EngineOptions} [options]
 */
export async function startEngine(sandbox, { settings, handlers = {}, initialize = {}, env } = {}) {
  const running = sandbox.launch(['serve'], { env })
  const wire = { input: running.child.stdout, output: running.child.stdin, ended: running.done }
  const gone = () => new Error(`the engine exited without answering\n${running.stderr}`)
  const client = speakOver(wire, handlers, gone)
  let killed = false
  const engine = {
    ...client,
    process: running,
    pid: running.pid,
    /** Ends the input, and checks that the engine exits 0 having printed only JSON lines. */
    async close() {
      running.child.stdin.end()
      const outcome = await within(running.done, 'the engine to exit')
      const ending = outcome.signal ?? outcome.code
      if (ending !== 0) throw new Error(`the engine ended with ${ending}\n${outcome.stderr}`)
      if (client.noise.length > 0)
        throw new Error(`the engine printed other than JSON: ${client.noise.join('\n')}`)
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

/**
 * Starts an engine on a socket. It must exit cleanly at SIGTERM when the test ends, unless it has
 * gone by then.
 * @param {import('./sandbox.js').Sandbox} sandbox
 * @param {{ path?: string, env?: NodeJS.ProcessEnv }} [options]
 */
export async function startServer(sandbox, { path, env } = {}) {
  const running = sandbox.launch(['serve', '--socket', ...(path ? [path] : [])], { env })
  await until(() => running.stdout.endsWith('\n') || running.exited, 'the engine to listen')
  if (running.exited) throw new Error(`the engine did not listen\n${running.stderr}`)
  const address = running.stdout.trimEnd()
  if (onWindows) {
    const signal = running.stop
    // There, opening this pipe stands for SIGTERM.
    running.stop = async (name = 'SIGTERM') => {
      if (name !== 'SIGTERM' || running.exited) return signal(name)
      const asker = await connectTo(`${address}-stop`)
      return within(running.done, 'the engine to stop').finally(() => asker.destroy())
    }
  }
  sandbox.after(async () => running.exited || succeeded(await running.stop()))
  const server = {
    process: running,
    pid: running.pid,
    path: address,
    /**
     * One more client, with the calls that `startEngine` gives.
     * @param {EngineOptions} [options]
     */
    async connect({ settings, handlers = {}, initialize = {} } = {}) {
      const socket = await connectTo(server.path)
      const ended = new Promise(resolve => socket.once('close', resolve))
      sandbox.after(() => socket.destroy())
      const gone = () => new Error(`the connection ended without an answer\n${running.stderr}`)
      const client = {
        ...speakOver({ input: socket, output: socket, ended }, handlers, gone),
        socket,
        /** Ends the input, and waits for the engine to close the sessions and hang up. */
        async close() {
          socket.end()
          await within(ended, 'the engine to hang up')
        },
        /** Goes without a word, as a process that is killed does. */
        kill: () => void socket.destroy(),
      }
      if (initialize) await client.call('initialize', { protocol: 1, settings, ...initialize })
      return client
    },
  }
  return server
}
