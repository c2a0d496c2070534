// Which of 100 planted facts the model is shown, and at what cost, against release 1.0.0.
// BENCH_EXPLAIN=1 lists the facts that are missed. BENCH_ANSWERS names a folder: each prompt is
// written there, a file NAME.reply beside NAME.prompt is taken for the model's answer, and what a
// new session and a successor would then be given is written there too.
/** @import { Model, Purpose } from './recall/play.js' */
/** @import { Session } from './recall/sessions.js' */
import fs from 'node:fs'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { learnFromLog, playInDsh, workThrough } from './recall/play.js'
import { SESSIONS, standsIn } from './recall/sessions.js'
import * as bench from './support/index.js'

const { BENCH_ANSWERS, BENCH_EXPLAIN, BENCH_FIRST_RELEASE } = process.env
if (!BENCH_FIRST_RELEASE) throw new Error('run this as scripts/bench recall, which builds 1.0.0')

const HEADINGS = ['Goal', 'Current state', 'Decisions', 'Files', 'Next steps', 'Open questions']
/** @type {Purpose[]} */
const PURPOSES = ['memory', 'skills', 'handoff']
const sessions = SESSIONS.slice(0, bench.size(SESSIONS.length, 2))
const facts = sessions.flatMap((session, at) => session.facts.map(fact => ({ ...fact, at })))

/** It keeps nothing, and asks to read the session. @type {(session: Session) => Model} */
const scripted = session => (purpose, prompts) => {
  if (purpose === 'handoff') return HEADINGS.map(heading => `## ${heading}\nNone.`).join('\n')
  if (purpose === 'memory') return '{}'
  return JSON.stringify({ skill: null, need_sessions: prompts.length === 1 ? [session.id] : [] })
}

/** @type {(folder: string) => (session: Session) => Model} */
const answeredIn = folder => session => (purpose, prompts) => {
  const name = `${folder}/${session.id}.${purpose}-${prompts.length}`
  fs.writeFileSync(`${name}.prompt`, prompts[prompts.length - 1])
  if (!fs.existsSync(`${name}.reply`)) return scripted(session)(purpose, prompts)
  return fs.readFileSync(`${name}.reply`, 'utf8')
}

/** @type {<T>(play: (scope: import('../rig/scope.js').Scope, session: Session) => Promise<T>) => Promise<T[]>} */
async function forEachSession(play) {
  const results = []
  for (const session of sessions) results.push(await bench.withScope(scope => play(scope, session)))
  return results
}

/** A handoff's model is shown one part of a session, and the successor another. @param {string} program */
const shownBy = program =>
  forEachSession(async (scope, session) => {
    const { prompts, carried } = await playInDsh(scope, program, session, scripted(session))
    return { ...prompts, handoff: [...prompts.handoff, carried] }
  })

/** @param {string[][]} texts of each session */
const missedIn = texts => facts.filter(fact => !standsIn(fact, texts[fact.at].join('\n')))
/** @param {string[][]} texts */
const percentIn = texts => (100 * (facts.length - missedIn(texts).length)) / facts.length
/** @param {string[][]} texts */
const tokensOf = texts => texts.flat().reduce((sum, text) => sum + countTokens(text), 0)

/** @param {number} times @returns {Promise<number>} the engine's CPU milliseconds */
function cpuFor(times) {
  const once = sessions.flatMap(({ steps }) => steps)
  const session = { ...sessions[0], steps: Array(times).fill(once).flat() }
  return bench.withScope(async scope => {
    const pid = await workThrough(scope, bench.binary, session, scripted(session))
    return bench.usageOf(pid).cpuMs
  })
}

if (BENCH_ANSWERS) {
  fs.mkdirSync(BENCH_ANSWERS, { recursive: true })
  await forEachSession(async (scope, session) => {
    const model = answeredIn(BENCH_ANSWERS)(session)
    const { briefing, carried } = await playInDsh(scope, bench.binary, session, model)
    fs.writeFileSync(`${BENCH_ANSWERS}/${session.id}.new-session`, briefing)
    fs.writeFileSync(`${BENCH_ANSWERS}/${session.id}.successor`, carried)
  })
}

const [then, now] = [await shownBy(BENCH_FIRST_RELEASE), await shownBy(bench.binary)]
const ownLogs = await forEachSession((scope, session) => learnFromLog(scope, bench.binary, session))
/** @type {(shown: typeof now, purposes: Purpose[]) => string[][]} */
const textsFor = (shown, purposes) => shown.map(each => purposes.flatMap(name => each[name]))
/** @param {Purpose[]} purposes */
const tokenRatio = purposes =>
  tokensOf(textsFor(now, purposes)) / tokensOf(textsFor(then, purposes))

bench.table(
  `${facts.length} facts in ${sessions.length} sessions. Tokens are those of o200k_base`,
  [...PURPOSES.map(purpose => [purpose]), PURPOSES].map(purposes => ({
    Prompts: purposes.join(', '),
    'Facts in 1.0.0, %': percentIn(textsFor(then, purposes)),
    'Facts now, %': percentIn(textsFor(now, purposes)),
    'Tokens in 1.0.0': tokensOf(textsFor(then, purposes)),
    'Tokens now': tokensOf(textsFor(now, purposes)),
    Ratio: tokenRatio(purposes),
  })),
)

const memoryNow = textsFor(now, ['memory'])
if (BENCH_EXPLAIN) {
  for (const [where, texts] of Object.entries({ DSH: memoryNow, 'own log': ownLogs })) {
    for (const { at, source, statement } of missedIn(texts)) {
      console.log(`Missed (${where}): ${sessions[at].id}, ${source}: ${statement}`)
    }
  }
}

const [short, long] = [await cpuFor(1), await cpuFor(10)]
bench.targets([
  { name: 'Facts in the memory prompts', value: percentIn(memoryNow), unit: '%', atLeast: 98 },
  { name: "The same, from each host's own log", value: percentIn(ownLogs), unit: '%', atLeast: 98 },
  { name: "Tokens of the memory prompts, to 1.0.0's", value: tokenRatio(['memory']), atMost: 0.5 },
  { name: 'CPU for ten times the conversation', value: long / short, atMost: 13 },
])
