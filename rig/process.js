// Child processes with captured output, which never outlive their scope.
import { execFileSync, spawn } from 'node:child_process'
import fs from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { fromEngine, place } from './target.js'
import { within } from './wait.js'
import { wineProgram } from './wine/programs.js'

const GRACE_BEFORE_KILL_MS = 10_000
const GRACE_FOR_PIPES_MS = 2_000
/** Wine turns SIGINT into Ctrl-C, which a program can handle, and dies at SIGTERM. */
const ASK_TO_END = place === 'wine' ? 'SIGINT' : 'SIGTERM'

/**
 * @typedef {{ code: number | null, signal: string | null, stdout: string, stderr: string }} Outcome
 * @typedef {{ cwd?: string, env?: NodeJS.ProcessEnv }} LaunchOptions
 * @typedef {LaunchOptions & { input?: string | Buffer, timeoutMs?: number }} RunOptions
 * @typedef {ReturnType<typeof launch>} Process
 */

/**
 * Starts a program. `stdout`, `stderr` and `exited` are live; `done` gives the outcome.
 * @param {import('./scope.js').Scope} scope
 * @param {string} program
 * @param {string[]} args
 * @param {LaunchOptions} [options]
 */
export function launch(scope, program, args, { cwd, env } = {}) {
  const child = spawn(program, args, { cwd, env })
  const closed = new Promise(resolve => child.once('close', resolve))
  const printed = { stdout: '', stderr: '' }
  const running = {
    child,
    pid: /** @type {number} */ (child.pid),
    get stdout() {
      return fromEngine(printed.stdout)
    },
    get stderr() {
      return fromEngine(printed.stderr)
    },
    exited: false,
    /** @type {Promise<Outcome>} */
    done: new Promise((resolve, reject) => {
      child.once('error', reject)
      child.once('exit', async (code, signal) => {
        // A process that the child left behind could hold the pipes open for ever.
        await Promise.race([closed, sleep(GRACE_FOR_PIPES_MS, null, { ref: false })])
        child.stdout.destroy()
        child.stderr.destroy()
        running.exited = true
        resolve({ code, signal, stdout: running.stdout, stderr: running.stderr })
      })
    }),
    /**
     * @param {NodeJS.Signals} [signal]
     * @returns {Promise<Outcome>}
     */
    stop(signal = ASK_TO_END) {
      child.kill(signal)
      const force = setTimeout(() => child.kill('SIGKILL'), GRACE_BEFORE_KILL_MS)
      return running.done.finally(() => clearTimeout(force))
    },
  }
  child.stdout.setEncoding('utf8').on('data', text => (printed.stdout += text))
  child.stderr.setEncoding('utf8').on('data', text => (printed.stderr += text))
  // A program may exit without reading its input; its outcome tells what happened.
  child.stdin.on('error', () => {})
  scope.after(() => running.stop())
  return running
}

/**
 * Runs a program to its end.
 * @param {import('./scope.js').Scope} scope
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export function run(scope, program, args, { input, timeoutMs, ...options } = {}) {
  const running = launch(scope, program, args, options)
  running.child.stdin.end(input)
  return within(running.done, `${program} ${args.join(' ')} to exit`, timeoutMs)
}

/**
 * Passes on an outcome with exit code 0, and throws the output of any other.
 * @param {Outcome} outcome
 */
export function succeeded(outcome) {
  if (outcome.code === 0) return outcome
  const { code, signal, stdout, stderr } = outcome
  throw new Error(`the command ended with ${signal ?? code}\n${stdout}${stderr}`)
}

/**
 * The id that a running engine knows itself by. Under Wine that is not the one that signals take.
 * @param {{ pid: number }} running
 */
export function ownPidOf({ pid }) {
  if (place !== 'wine') return pid
  return Number(execFileSync(...wineProgram('windows-pid', String(pid))))
}

/** The ids of a process's children, oldest first. @param {{ pid: number }} parent */
export const childrenOf = ({ pid }) =>
  (fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? []).map(Number)
