// What the scenes are played with: the real DSH, and a model that says its lines.
import { startHost, succeeded, until } from '../../rig/index.js'
import { act, quote } from './narrator.js'

/**
 * @typedef {Awaited<ReturnType<typeof createStage>>} Stage
 *
 * @typedef {object} Proof what the agent must have been told, or the scene did not happen
 * @property {string} caption
 * @property {string} from the quotation starts here, in the newest message that holds this
 * @property {string} [upTo] and is cut short after this
 * @property {string[]} holds
 *
 * @typedef {[name: string, args: object]} Call
 *
 * @typedef {object} Step
 * @property {() => void} [meanwhile] happens while the model is answering
 * @property {Call} tool what it answers
 * @property {Proof} [proof] in the request that follows
 */

/**
 * @param {import('../../rig/model.js').Request} request
 * @param {Proof} proof
 */
function show(request, { caption, from, upTo, holds }) {
  /** @type {string[]} */
  const messages = request.body.messages.map((/** @type {any} */ { content }) => content ?? '')
  const message = messages.findLast(text => text.includes(from))
  if (!message) throw new Error(`no message to the model holds ${JSON.stringify(from)}`)
  const rest = message.slice(message.indexOf(from))
  const told = upTo && rest.includes(upTo) ? `${rest.split(upTo)[0]}${upTo}\n…` : rest
  const missing = holds.find(part => !told.includes(part))
  if (missing) throw new Error(`the agent was not told ${JSON.stringify(missing)} in:\n${told}`)
  quote(caption, told, holds)
}

/**
 * @param {import('../../rig/scope.js').Scope} scope
 * @param {Record<string, string>} files
 */
export async function createStage(scope, files) {
  // A pass that began by itself would take a reply that is meant for another scene.
  const settings = { 'project-context': { autoConsolidate: false, autoLearn: false } }
  // The one command is scripted, and not every machine can give it DSH's sandbox.
  const env = { DSH_PERMISSION_MODE: 'danger-full-access' }
  const { sandbox, model, web } = await startHost(scope, { git: true, files, settings, env })
  /** @type {string[]} */
  const sessions = []
  let session = ''

  /** @param {string} line */
  async function command(line) {
    const result = await web.command(session, line)
    if (result?.kind !== 'success') throw new Error(`${line}: ${result?.text ?? 'no such command'}`)
    return result.text.replaceAll(`${sandbox.project}/`, '')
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
      succeeded(await sandbox.run(args))
    },

    /**
     * Runs a slash command that makes one model call.
     * @param {string} line
     * @param {string} reply the model's
     */
    async pass(line, reply) {
      act('you', line)
      model.scriptFor('aux', reply)
      act('watchkeep', await command(line))
    },

    /**
     * @param {string} prompt
     * @param {{ steps?: Step[], proof?: Proof, answer: string }} script
     */
    async turn(prompt, { steps = [], proof, answer }) {
      act('you', prompt)
      const replies = [...steps, undefined].map((step, index) => {
        const before = steps[index - 1]
        return (/** @type {import('../../rig/model.js').Request} */ request) => {
          if (before?.proof) show(request, before.proof)
          if (!step) return answer
          step.meanwhile?.()
          const [name, args] = step.tool
          act('agent', `(calls ${name}: ${Object.values(args)[0]})`)
          return { tools: [step.tool] }
        }
      })
      model.script(...replies)
      const { reason, text } = await web.prompt(session, prompt)
      if (model.errors.length > 0) throw model.errors.shift()
      if (reason?.kind !== 'completed') throw new Error(`the turn ended: ${JSON.stringify(reason)}`)
      if (proof) show(model.of('agent').slice(-1)[0], proof)
      act('agent', text)
    },

    /**
     * Waits for the session that `start` brings about to speak to the model.
     * @param {() => Promise<void>} start
     * @param {{ proof: Proof, answer: string }} script
     */
    async successor(start, { proof, answer }) {
      model.script(answer)
      await start()
      const request = await until(
        () => model.of('agent').find(({ sessionId = '' }) => !sessions.includes(sessionId)),
        'the fresh session to start',
      )
      show(request, proof)
      act('agent', answer)
    },
  }
}
