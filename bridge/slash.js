// Has the engine run a slash command. The page locks its message box until a command is answered,
// so one that the engine calls slow is answered then, and its outcome is shown when it comes.
/** @import { Session } from './dsh.js' */
/** @import { Link } from './link.js' */
/** @import { Outcome } from './person.js' */
/** @import { Stage } from './stage.js' */
import { randomUUID } from 'node:crypto'
import { messageOf } from './faults.js'
import { tellPerson } from './person.js'

/** @type {Map<string, (text: string) => void>} What answers each running command, by ticket. */
const running = new Map()

/** @param {{ ticket: string, text: string }} params those of `command/slow` */
export const answerEarly = ({ ticket, text }) => running.get(ticket)?.(text)

/** @type {(why: unknown) => Outcome} */
const refusal = why => ({ kind: 'error', text: `Watchkeep cannot answer: ${messageOf(why)}.` })

/**
 * Never rejects.
 * @param {Stage} stage
 * @param {Link} link
 * @param {Session} session
 * @param {{ name: string, input: string }} command
 * @returns {Promise<Outcome>}
 */
export async function runCommand(stage, link, session, command) {
  const { engine } = link
  if (!engine.connection) return refusal(engine.lastFailure)
  const [ticket, early] = [randomUUID(), Promise.withResolvers()]
  const ask = async () => {
    link.report()
    return link.request('command/run', { ...command, ticket }, session)
  }
  const ended = ask()
    .catch(refusal)
    .finally(() => running.delete(ticket))
  running.set(ticket, meanwhile => {
    early.resolve({ kind: 'success', text: meanwhile })
    void ended.then(
      stage.guard(({ kind, text }) =>
        tellPerson(stage, session, { kind, text: `/${command.name}: ${text}` }),
      ),
    )
  })
  const answer = await engine.wait(Promise.race([early.promise, ended]))
  return answer ?? refusal('the engine is not answering and will be restarted')
}
