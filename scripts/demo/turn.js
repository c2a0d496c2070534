// Plays one turn of an agent, and shows what its model was really sent.
import { textsIn } from '../../rig/clients/client.js'
import { act, quote } from './narrator.js'

/**
 * @typedef {object} Proof what the agent must have been told, or the scene did not happen
 * @property {string} caption
 * @property {string} from the quotation starts here, in the newest message that holds this
 * @property {string} [upTo] and is cut short after this
 * @property {string[]} holds
 *
 * @typedef {object} Step
 * @property {() => unknown} [meanwhile] happens while the model is answering
 * @property {string} does for the onlooker
 * @property {import('../../rig/model.js').Answer} reply
 * @property {Proof} [proof] in the request that follows
 *
 * @typedef {{ steps?: Step[], proof?: Proof, answer: string }} Script the proof is in the last request
 *
 * @typedef {object} Player
 * @property {string} name
 * @property {import('../../rig/model.js').Model} model
 * @property {(prompt: string) => Promise<string | undefined>} ask gives the turn's last reply
 */

/**
 * @param {import('../../rig/model.js').Request} request
 * @param {Proof} proof
 */
export function show({ body }, { caption, from, upTo, holds }) {
  const message = textsIn(body.messages ?? body.input).findLast(text => text.includes(from))
  if (!message) throw new Error(`no message to the model holds ${JSON.stringify(from)}`)
  const rest = message.slice(message.indexOf(from))
  const told = upTo && rest.includes(upTo) ? `${rest.split(upTo)[0]}${upTo}\n…` : rest
  const missing = holds.find(part => !told.includes(part))
  if (missing) throw new Error(`the agent was not told ${JSON.stringify(missing)} in:\n${told}`)
  quote(caption, told, holds)
}

/**
 * @param {Player} player
 * @param {string} prompt
 * @param {Script} script
 */
export async function playTurn({ name, model, ask }, prompt, { steps = [], proof, answer }) {
  const replies = [...steps, undefined].map((step, index) => {
    const before = steps[index - 1]
    return async (/** @type {import('../../rig/model.js').Request} */ request) => {
      if (before?.proof) show(request, before.proof)
      if (!step) return answer
      await step.meanwhile?.()
      act(name, `(${step.does})`)
      return step.reply
    }
  })
  model.script(...replies)
  const said = await ask(prompt).finally(model.throwErrors)
  if (said !== answer) throw new Error(`the turn ended with ${JSON.stringify(said)}`)
  if (proof) show(model.of('agent').slice(-1)[0], proof)
  act(name, said)
}
