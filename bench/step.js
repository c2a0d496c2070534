// What Watchkeep adds to a whole agent step in the real DSH, on a large git repository. Two hosts,
// one with the plugin and one without, take turns at the same work: each step reads one more file.
// A step is timed from one request to the model to the next, and the model answers at once.
import { median, percentile, size, startHost, table, targets, withScope } from './support/index.js'
import { createRepository, fileAt, FILES } from './support/repository.js'

const WARM_UP_TURNS = size(3, 1)
const TURNS = size(30, 3)
const STEPS_A_TURN = 25

/** @typedef {import('../tests/support/host.js').Host} Host */

/** @type {import('../tests/support/model.js').Route} */
const nothingToRemember = request => (request.kind === 'aux' ? '{}' : undefined)

/**
 * Runs one turn in a new session, and returns how long each step took.
 * @param {Host} host
 * @param {string} cwd
 */
async function timeSteps({ model, web }, cwd) {
  const session = await web.createSession({ cwd })
  /** @type {number[]} */
  const arrivals = []
  for (let step = 0; step < STEPS_A_TURN; step++) {
    const file = fileAt(step * Math.floor(FILES / STEPS_A_TURN))
    model.script(() => {
      arrivals.push(performance.now())
      return { tools: [['read', { file_path: `${cwd}/${file}` }]] }
    })
  }
  // Asking the host how far it is would slow it down, so wait for the last request instead.
  const lastRequest = new Promise(resolve => model.script(request => (resolve(request), 'Done.')))
  await web.send(session, 'Read the files.')
  const { text } = await lastRequest
  await web.idle(session)
  if (!text.includes('export const value')) throw new Error(`the files were not read\n${text}`)
  model.requests.length = 0
  return arrivals.slice(1).map((arrival, step) => arrival - arrivals[step])
}

/**
 * A plugin that failed to start would add nothing at all.
 * @param {Host} host
 * @param {import('../tests/support/sandbox.js').Sandbox} repository
 */
async function requireNotice({ model, web }, repository) {
  const session = await web.createSession({ cwd: repository.project })
  await web.prompt(session, 'Hello.')
  repository.write('made-outside.txt')
  await web.prompt(session, 'Again.')
  if (!model.of('agent').at(-1)?.text.includes('made-outside.txt')) {
    throw new Error('the host with Watchkeep gave no notice')
  }
}

await withScope(async scope => {
  const repository = createRepository(scope)
  const hosts = [
    await startHost(scope, { route: nothingToRemember, profiles: [] }),
    await startHost(scope, { route: nothingToRemember }),
  ]
  /** @type {number[][]} */
  const [bare, watched] = [[], []]
  for (let turn = -WARM_UP_TURNS; turn < TURNS; turn++) {
    for (const [index, steps] of [bare, watched].entries()) {
      const times = await timeSteps(hosts[index], repository.project)
      if (turn >= 0) steps.push(...times)
    }
  }
  await requireNotice(hosts[1], repository)

  table(
    `One agent step on ${FILES.toLocaleString('en-US')} files`,
    Object.entries({ 'DSH alone': bare, 'DSH with Watchkeep': watched }).map(([name, steps]) => ({
      Host: name,
      Steps: steps.length,
      'Median, ms': median(steps),
      '90th percentile, ms': percentile(steps, 0.9),
      '99th percentile, ms': percentile(steps, 0.99),
    })),
  )
  const added = median(watched) - median(bare)
  targets([{ name: 'Added to a step, at the median', value: added, unit: 'ms', atMost: 3 }])
})
