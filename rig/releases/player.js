// Plays steps against the binary. The same steps record a release, and later test the engine.
import { until } from '../wait.js'
import { withPlace } from './frozen.js'
import { startReleasedHost } from './host.js'

/**
 * A step does one thing. Those from `call` on have an outcome.
 * @typedef {object} Step
 * @property {Record<string, string>} [write] files, by path from the project
 * @property {string[]} [git]
 * @property {{ session: string, events: object[] }} [append] adds to a session's log in the host
 * @property {unknown[]} [replies] what the model says next
 * @property {boolean} [interrupting] whether a new turn spoils each handoff from now on
 * @property {string} [call] a method; a param such as "$receipt" is that key of an earlier result
 * @property {object} [params]
 * @property {string} [raw] a line for the engine, as it is
 * @property {string[]} [run] a command
 * @property {string} [input] its standard input
 * @property {string[]} [help] the command whose subcommands and flags are listed
 * @property {string} [lua] statements for the REPL, which print names
 * @property {string} [watch] a file that changes while `watch --json` runs
 */

/** @param {import('../sandbox.js').Sandbox} sandbox */
export function createPlayer(sandbox) {
  /** @type {ReturnType<typeof startReleasedHost> | undefined} */
  let starting
  const host = () => (starting ??= startReleasedHost(sandbox))
  /** @type {Record<string, unknown>} */
  const latest = {}

  /** @type {(method: string, params?: object) => Promise<object>} */
  async function call(method, params = {}) {
    const filled = Object.entries(params).map(([key, value]) => [
      key,
      value === `$${key}` ? latest[key] : value,
    ])
    const { engine } = await host()
    try {
      const result = await engine.call(method, Object.fromEntries(filled))
      Object.assign(latest, result)
      return { result }
    } catch (/** @type {any} */ error) {
      if (!Number.isInteger(error.code)) throw error
      return { error: { code: error.code, message: error.message } }
    }
  }

  /** @type {(args: string[], input?: string) => Promise<object>} */
  async function run(args, input) {
    const { code, stdout } = await sandbox.run(args, { input })
    if (!args.includes('--json')) return { code }
    return { code, json: JSON.parse(stdout || 'null') }
  }

  /** @param {string[]} command */
  async function help(command) {
    const { code, stdout } = await sandbox.run([...command, '--help'])
    const listed = stdout.slice(stdout.search(/^(Commands|Options):$/m))
    return { code, names: listed.match(/(?<=^ {2})[a-z-]+/gm) }
  }

  /** @param {string} input */
  async function lua(input) {
    const { code, stdout } = await sandbox.run(['repl'], { input })
    return { code, names: stdout.trim().split('\n').sort() }
  }

  /** @param {string} file */
  async function watch(file) {
    const running = sandbox.launch(['watch', '--json'])
    let edits = 0
    await until(() => {
      if (running.stdout.includes('\n') || running.exited) return true
      sandbox.write(file, `edit ${++edits}\n`)
    }, 'a line from watch')
    await running.stop()
    return { json: JSON.parse(running.stdout.split('\n')[0]) }
  }

  /** @type {(step: Step) => Promise<any>} */
  async function play(written) {
    /** @type {Step} */
    const step = JSON.parse(withPlace(sandbox, JSON.stringify(written)))
    if (step.call) return call(step.call, step.params)
    if (step.raw) return (await host()).engine.raw(step.raw)
    if (step.run) return run(step.run, step.input)
    if (step.help) return help(step.help)
    if (step.lua) return lua(step.lua)
    if (step.watch) return watch(step.watch)
    if (step.write) sandbox.write(step.write)
    else if (step.git) sandbox.git(...step.git)
    else if (step.append) (await host()).append(step.append.session, step.append.events)
    else if (step.replies) (await host()).replies.push(...step.replies)
    else if (step.interrupting) (await host()).interrupting = true
    else throw new Error(`not a step: ${JSON.stringify(step)}`)
  }

  return {
    host,
    play,
    /** @param {Step[]} steps */
    async playAll(steps) {
      const played = []
      for (const step of steps) played.push({ step, outcome: await play(step) })
      return played
    },
  }
}
