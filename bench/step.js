// What Watchkeep, with every stage on, adds to a whole agent step in the real DSH on a large git
// repository. Two hosts, one with the plugin and one without, do the same work and take turns step
// by step, so that a slow spell of the machine falls on both. A step is timed from the model's reply
// to the host's next request.
import { setTimeout as sleep } from 'node:timers/promises'
import {
  childrenOf,
  median,
  percentile,
  size,
  startHost,
  table,
  targets,
  time,
  usageOf,
  within,
  withScope,
} from './support/index.js'
import { createRepository, fileAt, FILES } from './support/repository.js'

/**
 * @typedef {import('../rig/model.js').Answer} Answer
 * @typedef {import('../rig/sandbox.js').Sandbox} Sandbox
 * @typedef {Awaited<ReturnType<typeof startAgent>>} Agent
 * @typedef {{ kind: string, bare: number, watched: number }} Step
 */

const WARM_UP_TURNS = size(2, 1)
const TURNS = size(20, 2)
const STEPS_A_TURN = 30
// What a host does in the background after a step must not fall into the other host's step.
const THINKING_MS = 10
// Git ignores the first, or what the bare host writes would be news to the other.
const OWN_FOLDERS = { bare: 'dist', watched: 'pkg0' }

/**
 * A host whose model holds each request until it is told what to reply.
 * @param {import('../rig/scope.js').Scope} scope
 * @param {string} cwd
 * @param {string[]} profiles those that get the plugin
 */
async function startAgent(scope, cwd, profiles) {
  const { model, web } = await startHost(scope, { profiles })
  let session = ''
  let arrived = (/** @type {string} */ text) => void text
  let reply = (/** @type {Answer} */ answer) => void answer
  model.route = ({ kind, text }) => {
    model.requests.length = 0
    if (kind !== 'agent') return kind === 'aux' ? '{}' : undefined
    arrived(text)
    return new Promise(resolve => (reply = answer => void resolve(answer)))
  }
  /** @type {(cause: () => unknown) => Promise<string>} */
  async function requestAfter(cause) {
    const request = new Promise(resolve => (arrived = text => void resolve(text)))
    await cause()
    return within(request, 'a request to the model')
  }
  return {
    async beginTurn() {
      session = await web.createSession({ cwd })
      await requestAfter(() => web.send(session, 'Look around.'))
    },
    /** Resolves to the text of the next request. @param {Answer} answer */
    step: answer => requestAfter(() => reply(answer)),
    endTurn: () => (reply({ text: 'Done.' }), web.idle(session)),
    /** Of the host and its engine. */
    cpuMs: () =>
      [web.process.pid, ...childrenOf(web.process)].reduce((sum, id) => sum + usageOf(id).cpuMs, 0),
  }
}

/**
 * @typedef {object} Work
 * @property {[string, object]} call
 * @property {string} output what the next request must hold
 *
 * @typedef {object} Place
 * @property {string} file one that the session has not seen yet
 * @property {string} line its first
 * @property {string} own how the names of this session's own files begin
 * @property {number} step
 */

/** @param {string} command */
const bash = command => /** @type {Work['call']} */ (['bash', { command, description: 'Run it' }])

/** @type {Record<string, (place: Place) => Work>} */
const KINDS = {
  'Reading a file': ({ file, line }) => ({ call: ['read', { file_path: file }], output: line }),
  'A command that prints': ({ step }) => ({
    call: bash(`printf 'ran-%s' ${step}`),
    output: `ran-${step}`,
  }),
  'A command that reads': ({ file, line }) => ({ call: bash(`cat ${file}`), output: line }),
  'A command that overwrites': ({ own, step }) => ({
    call: bash(`echo ${step} > ${own}.out && printf 'ran-%s' ${step}`),
    output: `ran-${step}`,
  }),
  'Writing a file': ({ own, step }) => ({
    call: ['write', { file_path: `${own}.txt`, content: `${step}\n` }],
    output: ' file\n</content>',
  }),
}
const [READ, PRINT, CAT, OVERWRITE, WRITE] = Object.keys(KINDS)
const CYCLE = [READ, READ, PRINT, READ, CAT, READ, READ, OVERWRITE, READ, WRITE]

/**
 * @param {Sandbox} repository
 * @param {number} step
 * @param {string} own
 */
function placeOf(repository, step, own) {
  const file = fileAt(step * Math.floor(FILES / STEPS_A_TURN))
  return { file, line: repository.read(file).split('\n')[0], own, step }
}

/**
 * One turn of each agent, in a new session.
 * @param {Record<'bare' | 'watched', Agent>} agents
 * @param {Sandbox} repository
 * @param {string} name of the turn
 */
async function timeTurn(agents, repository, name) {
  /** @type {('bare' | 'watched')[]} */
  const sides = ['bare', 'watched']
  /** @type {Step[]} */
  const steps = []
  for (const side of sides) await agents[side].beginTurn()
  for (let index = 0; index < STEPS_A_TURN; index++) {
    const step = { kind: CYCLE[index % CYCLE.length], bare: 0, watched: 0 }
    for (const side of sides.reverse()) {
      const { call, output } = KINDS[step.kind](
        placeOf(repository, index, `${OWN_FOLDERS[side]}/${name}`),
      )
      let text = ''
      await sleep(THINKING_MS)
      step[side] = await time(async () => (text = await agents[side].step({ tools: [call] })))
      if (!text.includes(output) || /^(Error: |\[Workspace )/m.test(text)) {
        throw new Error(`${call[0]} failed, or raised a notice\n${text.slice(-1000)}`)
      }
    }
    steps.push(step)
  }
  for (const side of sides) await agents[side].endTurn()
  return steps
}

/**
 * A plugin that failed to start would add nothing at all, and nor would a guard that is not asked.
 * @param {Agent} agent
 * @param {Sandbox} repository
 */
async function requireWatchkeep(agent, repository) {
  await agent.beginTurn()
  repository.write('made-outside.txt')
  const text = await agent.step({ tools: [bash('true')] })
  await agent.step({ tools: [bash('cat made-outside.txt')] })
  repository.write('made-outside.txt', 'changed outside\n')
  const refusal = await agent.step({ tools: [bash('rm made-outside.txt')] })
  await agent.endTurn()
  if (!text.includes('[Workspace notice]')) throw new Error('Watchkeep gave no notice')
  if (!refusal.includes('[Watchkeep] Not run')) throw new Error('the guard held nothing')
  if (!repository.exists('.agents/memory/session-logs')) throw new Error('nothing was archived')
}

/**
 * The median of the differences, and the range that holds the true one 19 times in 20.
 * @param {Step[]} steps
 */
function added(steps) {
  const differences = steps.map(({ bare, watched }) => watched - bare)
  const margin = Math.min(0.5, 0.98 / Math.sqrt(steps.length))
  const range = [0.5 - margin, 0.5 + margin].map(end => percentile(differences, end).toFixed(1))
  return { ms: median(differences), range: range.join(' to ') }
}

await withScope(async scope => {
  const repository = createRepository(scope)
  // A kept repository still has the last run's ignored files, which DSH would not write over.
  repository.git('clean', '--force', '-x', '--quiet', '--', 'dist/warm-*', 'dist/turn-*')
  const agents = {
    bare: await startAgent(scope, repository.project, []),
    watched: await startAgent(scope, repository.project, ['web']),
  }
  for (let turn = 0; turn < WARM_UP_TURNS; turn++)
    await timeTurn(agents, repository, `warm-${turn}`)
  const cpuBefore = { bare: agents.bare.cpuMs(), watched: agents.watched.cpuMs() }
  /** @type {Step[]} */
  const steps = []
  for (let turn = 0; turn < TURNS; turn++)
    steps.push(...(await timeTurn(agents, repository, `turn-${turn}`)))
  /** @param {'bare' | 'watched'} side */
  const cpuOf = side => (agents[side].cpuMs() - cpuBefore[side]) / steps.length
  const cpu = { 'DSH alone, ms': cpuOf('bare'), 'With Watchkeep, ms': cpuOf('watched') }
  await requireWatchkeep(agents.watched, repository)

  const groups = { ...Object.groupBy(steps, ({ kind }) => kind), All: steps }
  table(
    `The median agent step on ${FILES.toLocaleString('en-US')} files`,
    Object.entries(groups).map(([name, group]) => ({
      Step: name,
      Count: group.length,
      'DSH alone, ms': median(group.map(({ bare }) => bare)),
      'With Watchkeep, ms': median(group.map(({ watched }) => watched)),
      'Added, ms': added(group).ms,
      '95% interval': added(group).range,
    })),
  )
  table('CPU time a step, with background work and the start and end of sessions', [cpu])
  targets([
    { name: 'Added to a step, at the median', value: added(steps).ms, unit: 'ms', atMost: 3 },
  ])
})
