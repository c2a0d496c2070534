// What a decision costs in a serving engine, and `policy eval` as a whole process.
import { startAsking, userScript } from '../tests/support/policies.js'
import {
  binary,
  createSandbox,
  median,
  repeat,
  size,
  succeeded,
  table,
  targets,
  time,
  usageOf,
  withScope,
} from './support/index.js'

const CALLS = size(2000, 100)
const RUNS = size(40, 3)
const AMENDING = `return function(facts, next)
  return wk.merge(next(facts), { reason = "amended" })
end`

const changes = ['src/app.js', 'src/plants.js', 'README.md'].map(path => ({
  path,
  action: 'modified',
  read: true,
}))
const FACTS = {
  changes: { changes },
  notice: { changes },
  consolidate: { turns: 6, elapsed_ms: 300_000 },
  handoff: { window: 128_000, baseline: 6000, tokens: 70_000 },
  language: { messages: ['Please add basil to the plant list.', '请添加罗勒，每两天浇一次水。'] },
  pending_question: { text: 'Basil is added and the tests pass. The labels are in labels.txt.' },
}

await withScope(async scope => {
  const sandbox = createSandbox(scope)
  const { engine, ask } = await startAsking(sandbox)

  /**
   * The engine times the decision, from looking for scripts to the checked answer. The processor
   * time also has the request's JSON and the log entry, which is written after the reply.
   * @param {keyof typeof FACTS} name
   * @param {string} layer that must answer
   */
  async function measure(name, layer) {
    await ask(name, FACTS[name])
    const before = usageOf(engine.pid).cpuMs
    const outcomes = await repeat(CALLS, () => ask(name, FACTS[name]))
    if (outcomes.some(outcome => outcome.layer !== layer))
      throw new Error(`${layer} did not answer`)
    const cpuMs = (usageOf(engine.pid).cpuMs - before) / CALLS
    return { ms: median(outcomes.map(outcome => outcome.elapsedMs)), cpuMs }
  }

  /** @type {Record<string, any>[]} */
  const rows = []
  for (const name of /** @type {(keyof typeof FACTS)[]} */ (Object.keys(FACTS))) {
    const shipped = await measure(name, 'builtin')
    sandbox.write(userScript(sandbox, name), AMENDING)
    const overridden = await measure(name, 'user')
    rows.push({
      Decision: name,
      'Shipped ms': shipped.ms,
      'Overridden ms': overridden.ms,
      'Engine CPU ms, shipped, with JSON and log': shipped.cpuMs,
    })
  }
  table('One decision in a serving engine (median)', rows)

  /**
   * @param {string} program
   * @param {string[]} args
   * @param {object} [facts]
   */
  const processMs = (program, args, facts = {}) =>
    time(async () => succeeded(await sandbox.exec(program, args, { input: JSON.stringify(facts) })))
  sandbox.remove(userScript(sandbox, 'consolidate'))
  const rounds = await repeat(RUNS, async () => [
    await processMs(binary, ['policy', 'eval', 'consolidate'], FACTS.consolidate),
    await processMs(binary, ['policy', 'eval', 'handoff'], FACTS.handoff),
    await processMs(process.execPath, ['-e', '0']),
  ])
  const [shipped, overridden, node] = [0, 1, 2].map(at => median(rounds.map(round => round[at])))
  table('Whole processes (median)', [
    { Command: 'policy eval, shipped', ms: shipped },
    { Command: 'policy eval, overridden', ms: overridden },
    { Command: 'node -e 0', ms: node },
  ])

  /** @param {'Shipped ms' | 'Overridden ms'} column */
  const slowest = column => Math.max(...rows.map(row => row[column]))
  targets([
    { name: 'Slowest shipped decision', value: slowest('Shipped ms'), unit: 'ms', atMost: 0.1 },
    { name: 'Slowest overridden decision', value: slowest('Overridden ms'), unit: 'ms', atMost: 1 },
    { name: 'policy eval', value: shipped, unit: 'ms', atMost: 25 },
    { name: 'policy eval, to node -e 0', value: shipped / node, atMost: 0.5 },
  ])
})
