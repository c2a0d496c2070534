// Policy scripts in a sandbox, and an engine to ask.
import { startEngine } from '../../rig/engine.js'

/** @typedef {import('../../rig/sandbox.js').Sandbox} Sandbox */

/** The shipped consolidate.lua runs a pass on these facts. */
export const DUE = { turns: 6, elapsed_ms: 300_000 }

/**
 * @param {Sandbox} sandbox
 * @param {string} name
 */
export const userScript = (sandbox, name) => `${sandbox.configDir}/policies/${name}.lua`

/** @param {string} name */
export const projectScript = name => `.agents/policies/${name}.lua`

/**
 * A consolidate.lua that declines every pass.
 * @param {string} reason
 */
export const declining = reason =>
  `return function()\n  return { run = false, reason = "${reason}" }\nend\n`

/**
 * An engine with one session open in the sandbox's project.
 * @param {Sandbox} sandbox
 * @param {import('../../rig/engine.js').EngineOptions} [options]
 */
export async function startAsking(sandbox, options) {
  const engine = await startEngine(sandbox, options)
  const session = 'session-1'
  await engine.call('session/open', { session, cwd: sandbox.project })
  return {
    engine,
    session,
    ask: (name = 'consolidate', /** @type {object} */ facts = DUE) =>
      engine.call('policy/eval', { session, name, facts }),
    /** @param {string} line a slash command, such as `/policy trust` */
    command(line) {
      const [name, ...words] = line.slice(1).split(' ')
      return engine.call('command/run', { session, name, input: words.join(' ') })
    },
  }
}
