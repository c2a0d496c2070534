// What the scenes are played with: the real DSH, and a model that says its lines.
import { startHost, succeeded, until } from '../../rig/index.js'
import { act } from './narrator.js'
import { playTurn, show } from './turn.js'

/** @typedef {Awaited<ReturnType<typeof createStage>>} Stage */

/**
 * A step in which the model calls one of DSH's tools.
 * @type {(name: string, args: object) => import('./turn.js').Step}
 */
export const calls = (name, args) => ({
  does: `calls ${name}: ${Object.values(args)[0]}`,
  reply: { tools: [[name, args]] },
})

/**
 * @param {import('../../rig/sandbox.js').Sandbox} sandbox
 * @param {string} agent what the onlooker calls it
 */
export async function createStage(sandbox, agent) {
  // A pass that began by itself would take a reply that is meant for another scene.
  const settings = 'return { autoConsolidate = false, autoLearn = false }\n'
  sandbox.write(`${sandbox.configDir}/policies/settings.lua`, settings)
  // The one command is scripted, and not every machine can give it DSH's sandbox.
  const env = { DSH_PERMISSION_MODE: 'danger-full-access' }
  const { model, web } = await startHost(sandbox, { sandbox, env })
  /** @type {string[]} */
  const sessions = []
  let session = ''

  /** @param {string} line */
  async function command(line) {
    const result = await web.outcome(session, line)
    if (result?.kind !== 'success') throw new Error(`${line}: ${result?.text ?? 'no such command'}`)
    return result.text.replaceAll(`${sandbox.project}/`, '')
  }

  /** @param {string} prompt */
  async function ask(prompt) {
    const { reason, text } = await web.prompt(session, prompt)
    if (reason?.kind !== 'completed') throw new Error(`the turn ended: ${JSON.stringify(reason)}`)
    return text
  }

  return {
    web,
    sessions,
    command,

    /** @param {string} title what the model will name it */
    async openSession(title) {
      act('you', '(open a new session)')
      model.scriptFor('title', title)
      session = await web.createSession()
      sessions.push(session)
    },

    /**
     * @param {string} what
     * @param {Record<string, string>} changed
     */
    changeOutside(what, changed) {
      act('meanwhile', what)
      sandbox.write(changed)
    },

    /**
     * @param {string} name
     * @param {string} expected its content, or the scene did not happen
     */
    showFile(name, expected) {
      const content = sandbox.read(name)
      if (content !== expected) throw new Error(`${name} holds:\n${content}`)
      act('you', `$ cat ${name}\n${content.trimEnd()}`)
    },

    /** @param {string[]} args */
    async terminal(...args) {
      act('you', `$ watchkeep ${args.join(' ')}`)
      return succeeded(await sandbox.run(args)).stdout
    },

    /**
     * Runs a slash command that makes one model call.
     * @param {string} line
     * @param {import('../../rig/model.js').Reply} reply the model's
     */
    async pass(line, reply) {
      act('you', line)
      model.scriptFor('aux', reply)
      act('watchkeep', await command(line))
    },

    /**
     * @param {string} prompt
     * @param {import('./turn.js').Script} script
     */
    turn(prompt, script) {
      act('you', prompt)
      return playTurn({ name: agent, model, ask }, prompt, script)
    },

    /**
     * Waits for the session that `start` brings about to speak to the model.
     * @param {() => Promise<void>} start
     * @param {{ proof: import('./turn.js').Proof, answer: string }} script
     */
    async successor(start, { proof, answer }) {
      model.script(answer)
      await start()
      const request = await until(
        () => model.of('agent').find(({ sessionId = '' }) => !sessions.includes(sessionId)),
        'the fresh session to start',
      )
      show(request, proof)
      act(agent, answer)
    },
  }
}
