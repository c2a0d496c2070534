// Who does what, and when. All chance is drawn here, so no outcome can shift what follows it.
import { FILES } from './project.js'

/** Of 1,000 calls by an agent. docs/performance.md says where these come from. */
const AGENT_MIX = {
  ...{ read: 220, cat: 70, excerpt: 90, grep: 30, search: 40, look: 50 },
  ...{ edit: 140, write: 25, create: 15, heredoc: 25, printf: 10, sed: 30, append: 20 },
  ...{ backUp: 6, scratch: 6, rename: 4, remove: 4, patchScript: 10, writeScript: 10, generate: 5 },
  ...{ test: 80, build: 10, format: 30 },
  ...{ commit: 32, branch: 12, restore: 10, stash: 4, testStashed: 4, reset: 5, clean: 3 },
}
/** Of 100 things that the person does. */
const PERSON_MIX = {
  ...{ edit: 58, longEdit: 5, crlf: 3, create: 6, remove: 1, format: 4, test: 4 },
  ...{ commit: 10, branch: 4, restore: 2, stash: 2, reset: 1 },
}
/** @type {Record<string, string[]>} One of these ends the task that began such a thing. */
const SEQUELS = { backUp: ['putBack', 'dropBackUp'], scratch: ['remove'], stash: ['pop'] }
const READS = ['read', 'cat', 'excerpt', 'grep']
const SLOW = ['test', 'build', 'format', 'testStashed', 'patchScript', 'generate']
const REACTIONS = { repeats: 55, rereads: 25, backsOff: 20 }
const AGENTS = ['ada', 'bo']
const TASKS_A_DAY = 10
const PERSON_ACTS_A_DAY = 40
/** The lines that one action may add. */
export const MARKS_AN_ACTION = 60

/**
 * @typedef {object} Action
 * @property {string} kind
 * @property {string} file
 * @property {string} name a new file's, or a branch's
 * @property {number} mark the first of the numbers that its new lines may carry
 * @property {number} place where in the file, from 0 to 1
 * @property {number} form which of its spellings, from 0 to 1
 * @property {boolean} sloppy a formatter would change its lines
 *
 * @typedef {object} Event
 * @property {string} actor
 * @property {'open' | 'resume' | 'end' | 'exit' | 'compact' | 'begin' | 'step' | 'answer' | 'act'} type
 * @property {Action[]} actions
 * @property {Event[]} answering what others do while the model answers
 * @property {Event[]} during what others do while the command runs
 * @property {string} reaction to a hold
 * @property {boolean} heeds it reads again a file that a notice names but does not show
 */

/** @param {number} seed */
function createChance(seed) {
  let state = seed
  // Mulberry32
  function next() {
    state = (state + 0x6d2b79f5) | 0
    let bits = Math.imul(state ^ (state >>> 15), 1 | state)
    bits = (bits + Math.imul(bits ^ (bits >>> 7), 61 | bits)) ^ bits
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32
  }
  return {
    next,
    /** @type {<T>(list: T[]) => T} */
    among: list => list[Math.floor(next() * list.length)],
    /** @param {Record<string, number>} weights */
    weighted(weights) {
      let rest = next() * Object.values(weights).reduce((sum, weight) => sum + weight)
      return Object.keys(weights).find(key => (rest -= weights[key]) < 0) ?? ''
    },
  }
}

/**
 * @param {number} seed
 * @param {number} days
 * @returns {Event[]}
 */
export function planWeek(seed, days) {
  const chance = createChance(seed)
  /** The files that there would be if every call ran, the busiest first. */
  const files = [...FILES]
  /** A day's work is on the files of its morning. */
  let mornings = FILES
  let actions = 0
  let branchMoves = 0

  // Half of all work falls on a quarter of the files.
  const someFile = () => mornings[Math.floor(chance.next() ** 2 * mornings.length)]

  /** @type {(kind: string, file: string) => Action} */
  function action(kind, file) {
    const number = ++actions
    const name = `src/part-${number}.js`
    if (kind === 'create') files.splice(Math.floor(chance.next() * files.length), 0, name)
    if (kind === 'rename' && files.includes(file)) files[files.indexOf(file)] = name
    if (kind === 'remove' && files.includes(file)) files.splice(files.indexOf(file), 1)
    return {
      kind,
      file: kind === 'scratch' ? `try-${number}.js` : file,
      name,
      mark: number * MARKS_AN_ACTION,
      place: chance.next(),
      form: chance.next(),
      sloppy: chance.next() < 0.4,
    }
  }

  /** @type {(actor: string, type: Event['type'], ...actions: Action[]) => Event} */
  const event = (actor, type, ...actions) => ({
    actor,
    type,
    actions,
    answering: [],
    during: [],
    reaction: chance.weighted(REACTIONS),
    heeds: chance.next() < 0.5,
  })

  /** @type {(begun: Action) => Action[]} */
  const sequelOf = ({ kind, file }) =>
    SEQUELS[kind] ? [action(chance.among(SEQUELS[kind]), file)] : []

  /** One turn, of 4 to 13 steps on three files. @param {string} agent */
  function task(agent) {
    const focus = [someFile(), someFile(), someFile()]
    const steps = []
    const sequels = []
    for (let left = 4 + Math.floor(chance.next() * 10); left > 0; left--) {
      const kind = chance.weighted(AGENT_MIX)
      const strays = READS.includes(kind) && chance.next() < 0.3
      const first = action(kind, strays ? someFile() : chance.among(focus))
      const parallel = READS.includes(kind) && chance.next() < 0.25
      steps.push(event(agent, 'step', first, ...(parallel ? [action(kind, someFile())] : [])))
      sequels.push(...sequelOf(first).map(sequel => event(agent, 'step', sequel)))
    }
    return [event(agent, 'begin'), ...steps, ...sequels, event(agent, 'answer')]
  }

  /** @type {(agent: string, day: number) => Event[]} */
  function agentsDay(agent, day) {
    const events = [event(agent, day > 0 && chance.next() < 0.5 ? 'resume' : 'open')]
    for (let done = 0; done < TASKS_A_DAY; done++) {
      const pause = done > 0 && chance.weighted({ none: 70, afresh: 15, compact: 10, restart: 5 })
      if (pause === 'afresh') events.push(event(agent, 'end'), event(agent, 'open'))
      if (pause === 'compact') events.push(event(agent, 'compact'))
      if (pause === 'restart') events.push(event(agent, 'exit'), event(agent, 'resume'))
      events.push(...task(agent))
    }
    return [...events, event(agent, 'exit')]
  }

  function personsDay() {
    const acts = Array.from({ length: PERSON_ACTS_A_DAY }, () =>
      action(chance.weighted(PERSON_MIX), someFile()),
    )
    for (const begun of [...acts]) acts.splice(acts.indexOf(begun) + 3, 0, ...sequelOf(begun))
    return acts.map(act => event('person', 'act', act))
  }

  /** Whoever moves the branch next starts a topic, goes back to main, or merges. @param {Action} move */
  function nameBranchMove(move) {
    move.name = `topic-${Math.floor(branchMoves / 3) + 1}`
    move.kind = ['startBranch', 'leaveBranch', 'merge'][branchMoves++ % 3]
  }

  /** @param {Record<string, Event[]>} queues by actor */
  function interleave(queues) {
    /** @type {string | undefined} The file that an agent last worked on. */
    let inHand

    /** @param {string} [busy] */
    function take(busy) {
      const waiting = Object.entries(queues).filter(
        ([actor, { length }]) => actor !== busy && length,
      )
      if (waiting.length === 0) return []
      const weights = Object.fromEntries(waiting.map(([actor, { length }]) => [actor, length]))
      const [next] = queues[chance.weighted(weights)].splice(0, 1)
      const [first] = next.actions
      if (first?.kind === 'branch') nameBranchMove(first)
      // The person looks over the agents' shoulders, and often mends what they are at.
      if (next.type === 'act' && first.kind === 'edit' && chance.next() < 1 / 3)
        first.file = inHand ?? first.file
      if (next.type === 'step') inHand = first.file
      return [next]
    }

    const day = []
    for (let [next] = take(); next; [next] = take()) {
      // A model takes longer than most commands, so that is when most of the rest happens.
      if (next.type === 'step' || next.type === 'answer')
        while (chance.next() < 0.4) next.answering.push(...take(next.actor))
      if (next.type === 'step' && SLOW.includes(next.actions[0].kind))
        while (chance.next() < 0.5) next.during.push(...take(next.actor))
      day.push(next)
    }
    return day
  }

  return Array.from({ length: days }, (_, day) => {
    mornings = [...files]
    const agents = Object.fromEntries(AGENTS.map(agent => [agent, agentsDay(agent, day)]))
    return interleave({ ...agents, person: personsDay() })
  }).flat()
}
