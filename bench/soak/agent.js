// One line of work: a session, and those it hands off to. Its ledger is edited behind its back.
/** @import { Run } from './main.js' */
/** @import { Host } from '../../rig/host.js' */
import { noticesIn, textOf } from '../../tests/support/notices.js'
import { until } from '../support/index.js'

const TURNS_BEFORE_HANDOFF = 40
const TURNS_BETWEEN_READS = 12
const TURNS_BETWEEN_FACTS = 5
// A killed engine takes a moment to come back, and steps do not wait for it.
const NOTICE_WITHIN_MS = 20_000

/**
 * @param {Run} run
 * @param {Host} host
 * @param {string} ledger a file that only this agent reads
 */
export async function work(run, { sandbox, model, web }, ledger) {
  let [session, turns] = [await web.createSession(), 0]
  run.sessions.set(session, web)

  /** @param {string} text */
  async function prompt(text) {
    const { reason, events } = await web.prompt(session, text)
    model.requests.length = 0
    turns++
    run.count('Turns')
    if (reason?.kind !== 'completed') run.fault('Failed turns', JSON.stringify(reason))
    return noticesIn(events).map(textOf)
  }

  function nextMessage() {
    if (turns % TURNS_BETWEEN_FACTS > 0) return 'Go on.'
    run.facts.push(`fact-${run.facts.length}`)
    return `Remember ${run.facts.at(-1)}.`
  }

  async function expectNotice() {
    sandbox.write(ledger, `edit ${run.count('Edits of a file that was read')}\n`)
    const deadline = Date.now() + NOTICE_WITHIN_MS
    do {
      const notices = await prompt(nextMessage())
      if (notices.some(text => text.includes(`: "${ledger}"`))) return
      if (notices.some(text => /any file may have changed/.test(text))) {
        run.count('Edits covered only by a reminder to re-read')
        return void (await prompt(`Read ${ledger}`))
      }
    } while (Date.now() < deadline)
    run.fault('Lost changes', `${ledger} in ${session}`)
    await prompt(`Read ${ledger}`)
  }

  async function handOff() {
    const { kind, text = '' } = (await web.outcome(session, '/handoff')) ?? {}
    if (kind !== 'success') return void run.count('Handoffs that failed cleanly')
    const child = /session-[\da-f-]+/.exec(text)?.[0] ?? ''
    await until(async () => (await web.events(child)).some(({ type }) => type === 'turn/end'))
    run.count('Handoffs')
    run.sessions.set(child, web)
    ;[session, turns] = [child, 0]
  }

  sandbox.write(ledger, 'new\n')
  await prompt(`Read ${ledger}`)
  while (run.going()) {
    await expectNotice()
    if (turns % TURNS_BETWEEN_READS === 0) await prompt(`Read ${ledger}`)
    if (turns >= TURNS_BEFORE_HANDOFF) await handOff()
  }
  return session
}
