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
 * @typedef {{ tool: string, bare: number, watched: number }} Step
 */

const WARM_UP_TURNS = size(2, 1)
const TURNS = size(20, 2)
const STEPS_A_TURN = 30
const SHELL_EVERY = 5
// What a host does in the background after a step must not fall into the other host's step.
const THINKING_MS = 10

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
 * @param {Sandbox} repository
 * @param {number} step
 * @returns {{ call: [string, object], output: string }}
 */
function toolCall(repository, step) {
  if (step % SHELL_EVERY === SHELL_EVERY - 1) {
    const command = `printf 'ran-%s' ${step}`
    return { call: ['bash', { command, description: 'Print' }], output: `ran-${step}` }
  }
  const file = fileAt(step * Math.floor(FILES / STEPS_A_TURN))
  const output = repository.read(file).split('\n')[0]
  return { call: ['read', { file_path: repository.path(file) }], output }
}

/**
 * One turn of each agent, in a new session.
 * @param {Record<'bare' | 'watched', Agent>} agents
 * @param {Sandbox} repository
 */
async function timeTurn(agents, repository) {
  /** @type {('bare' | 'watched')[]} */
  const sides = ['bare', 'watched']
  /** @type {Step[]} */
  const steps = []
  for (const side of sides) await agents[side].beginTurn()
  for (let index = 0; index < STEPS_A_TURN; index++) {
    const { call, output } = toolCall(repository, index)
    const step = { tool: call[0], bare: 0, watched: 0 }
    for (const side of sides.reverse()) {
      let text = ''
      await sleep(THINKING_MS)
      step[side] = await time(async () => (text = await agents[side].step({ tools: [call] })))
      if (!text.includes(output)) throw new Error(`${call[0]} failed\n${text.slice(-1000)}`)
    }
    steps.push(step)
  }
  for (const side of sides) await agents[side].endTurn()
  return steps
}

/**
 * A plugin that failed to start would add nothing at all.
 * @param {Agent} agent
 * @param {Sandbox} repository
 */
async function requireWatchkeep(agent, repository) {
  await agent.beginTurn()
  repository.write('made-outside.txt')
  const text = await agent.step({ tools: [toolCall(repository, 0).call] })
  await agent.endTurn()
  if (!text.includes('made-outside.txt')) throw new Error('Watchkeep gave no notice')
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
  const agents = {
    bare: await startAgent(scope, repository.project, []),
    watched: await startAgent(scope, repository.project, ['web']),
  }
  for (let turn = 0; turn < WARM_UP_TURNS; turn++) await timeTurn(agents, repository)
  const cpuBefore = { bare: agents.bare.cpuMs(), watched: agents.watched.cpuMs() }
  /** @type {Step[]} */
  const steps = []
  for (let turn = 0; turn < TURNS; turn++) steps.push(...(await timeTurn(agents, repository)))
  /** @param {'bare' | 'watched'} side */
  const cpuOf = side => (agents[side].cpuMs() - cpuBefore[side]) / steps.length
  const cpu = { 'DSH alone, ms': cpuOf('bare'), 'With Watchkeep, ms': cpuOf('watched') }
  await requireWatchkeep(agents.watched, repository)

  const groups = {
    'Reading a file': steps.filter(({ tool }) => tool === 'read'),
    'Running a command': steps.filter(({ tool }) => tool === 'bash'),
    All: steps,
  }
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
