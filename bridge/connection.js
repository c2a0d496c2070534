// One run of `watchkeep serve`, and JSON-RPC in both directions over its pipes.
import { spawn, spawnSync } from 'node:child_process'
import path from 'node:path'
import { createInterface } from 'node:readline'
import { findBinary, missingBinary } from './binary.js'
import { messageOf } from './faults.js'

const METHOD_NOT_FOUND = -32601
const FAILED = -32000
const ASK_ONCE_MS = 1000
// The engine runs in a root, so that it holds no folder or drive that the user may want to remove.
// On Windows it would otherwise open a console window when the host is a desktop app.
const OUT_OF_THE_WAY = { cwd: path.parse(process.execPath).root, windowsHide: true }

/**
 * @typedef {(params: any, gone: AbortSignal) => unknown} Handler
 *   Answers a request from the engine. `gone` aborts when that engine has ended.
 * @typedef {object} Listener
 * @property {Map<string, Handler>} handlers
 * @property {(line: string) => void} onDiagnostic
 * @property {() => void} onHeard
 */

/**
 * For a host callback that cannot wait: blocks while an engine of its own answers one request.
 * @param {string} method
 * @param {object} params
 * @returns {any} undefined if there is no answer
 */
export function askOnce(method, params) {
  try {
    const { stdout } = spawnSync(findBinary(), ['serve'], {
      ...OUT_OF_THE_WAY,
      input: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
      encoding: 'utf8',
      timeout: ASK_ONCE_MS,
      killSignal: 'SIGKILL',
    })
    return JSON.parse(stdout).result
  } catch {
    return undefined
  }
}

/** The engine runs in a root, where a relative DSH_HOME would name another folder. */
function engineEnv() {
  const { DSH_HOME = '' } = process.env
  if (!DSH_HOME.trim() || DSH_HOME.startsWith('~')) return process.env
  return { ...process.env, DSH_HOME: path.resolve(DSH_HOME) }
}

export class Connection {
  /** @type {Map<number, { resolve(result: any): void, reject(error: Error): void }>} */
  #pending = new Map()
  #lastId = 0
  #lastDiagnostic = ''
  #gone = new AbortController()
  #child
  #listener

  /**
   * @param {string} binary
   * @param {Listener} listener
   */
  constructor(binary, listener) {
    this.#listener = listener
    // Detached, so that Ctrl-C reaches only the host, which then ends the engine in good order.
    const child = spawn(binary, ['serve'], { ...OUT_OF_THE_WAY, env: engineEnv(), detached: true })
    this.#child = child
    /** Resolves to why the process ended. @type {Promise<string>} */
    this.ended = new Promise(resolve => {
      child.on('error', (/** @type {NodeJS.ErrnoException} */ error) =>
        resolve(error.code === 'ENOENT' ? missingBinary() : error.message),
      )
      child.on('close', (code, signal) => resolve(this.#describeExit(code, signal)))
    })
    void this.ended.then(reason => {
      this.#gone.abort()
      for (const caller of this.#pending.values()) caller.reject(new Error(reason))
    })
    child.stdin.on('error', () => {}) // a closed pipe is reported by the exit that follows
    createInterface({ input: child.stdout }).on('line', line => this.#receive(line))
    createInterface({ input: child.stderr }).on('line', line => {
      this.#lastDiagnostic = line
      listener.onDiagnostic(line)
    })
  }

  /**
   * @param {string} method
   * @param {object} params
   * @returns {Promise<any>}
   */
  request(method, params) {
    const id = ++this.#lastId
    return new Promise((resolve, reject) => {
      this.#gone.signal.throwIfAborted()
      this.#send({ id, method, params })
      this.#pending.set(id, { resolve, reject })
    })
  }

  /**
   * @param {string} method
   * @param {object} params
   */
  notify(method, params) {
    this.#send({ method, params })
  }

  /** The engine finishes what it was asked, saves its state and exits. */
  end() {
    this.#child.stdin.end()
  }

  kill() {
    this.#child.kill('SIGKILL')
  }

  /** @param {object} message */
  #send(message) {
    const { stdin } = this.#child
    if (stdin.writable) stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  }

  /** @param {string} line */
  #receive(line) {
    let message
    try {
      message = { ...JSON.parse(line) }
    } catch {
      return this.#listener.onDiagnostic('the engine printed a line that is not JSON')
    }
    this.#listener.onHeard()
    if (message.method) return void this.#serve(message)
    const caller = this.#pending.get(message.id)
    this.#pending.delete(message.id)
    if (message.error) caller?.reject(new Error(message.error.message))
    else caller?.resolve(message.result)
  }

  /** @param {{ id?: number, method: string, params: unknown }} request */
  async #serve({ id, method, params }) {
    const handler = this.#listener.handlers.get(method)
    try {
      if (!handler) throw new Error(`the host does not offer ${method}`)
      const result = (await handler(params, this.#gone.signal)) ?? null
      if (id !== undefined) this.#send({ id, result })
    } catch (error) {
      const failure = { code: handler ? FAILED : METHOD_NOT_FOUND, message: messageOf(error) }
      if (id !== undefined) this.#send({ id, error: failure })
    }
  }

  /**
   * @param {number | null} code
   * @param {string | null} signal
   */
  #describeExit(code, signal) {
    if (signal) return `the engine was ended by ${signal}`
    return `the engine exited with code ${code}${this.#lastDiagnostic && `: ${this.#lastDiagnostic}`}`
  }
}
