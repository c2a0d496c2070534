// Import against a Node importer, its growth with the size of a log, each host's format beside
// DSH's, and the cost of a live turn.
import fs from 'node:fs'
import path from 'node:path'
import { FORMATS } from './import/formats.js'
import { measureTurns } from './import/turns.js'
import { EVENTS_PER_SESSION, SESSIONS, writeCorpus } from './support/corpus.js'
import {
  binary,
  createSandbox,
  median,
  repeat,
  repository,
  size,
  succeeded,
  table,
  targets,
  time,
  withScope,
} from './support/index.js'

const RUNS = size(5, 1)
const EVENTS = size(EVENTS_PER_SESSION, 3000)
const MEMORY_FILE_SYSTEM = '/dev/shm'
const NODE_IMPORTER = path.join(import.meta.dirname, 'import/node-importer.js')

await withScope(async scope => {
  /** @param {string} parent */
  function scratch(parent) {
    const folder = fs.mkdtempSync(path.join(parent, 'watchkeep-bench-'))
    scope.after(() => fs.rmSync(folder, { recursive: true }))
    return folder
  }
  const [memory, disk] = [scratch(MEMORY_FILE_SYSTEM), scratch(path.join(repository, 'build'))]
  const sandbox = createSandbox(scope)

  /**
   * Runs an importer into an empty project, and gives the medians.
   * @param {string} parent
   * @param {(project: string) => string[]} command
   */
  async function measure(parent, command, runs = RUNS) {
    const project = path.join(parent, 'project')
    const usage = path.join(memory, 'usage')
    const results = await repeat(runs, async () => {
      fs.rmSync(project, { recursive: true, force: true })
      fs.mkdirSync(project)
      const args = ['--format', '%U %S %M', '--output', usage, ...command(project)]
      const wallMs = await time(async () => succeeded(await sandbox.exec('time', args)))
      const [user, system, peakKb] = fs.readFileSync(usage, 'utf8').split(' ').map(Number)
      return { wallMs, cpuMs: (user + system) * 1000, peakMb: peakKb / 1024 }
    })
    return {
      'Wall ms': median(results.map(result => result.wallMs)),
      'CPU ms': median(results.map(result => result.cpuMs)),
      'Peak MB': median(results.map(result => result.peakMb)),
    }
  }
  /** @type {(zips: string[]) => (project: string) => string[]} */
  const ours = zips => project => [binary, 'import', '--project', project, ...zips]
  /** @type {(zips: string[]) => (project: string) => string[]} */
  const theirs = zips => project => [process.execPath, NODE_IMPORTER, project, ...zips]
  const lastPage = () =>
    fs.readFileSync(
      fs.globSync(`${memory}/project/{.agents/*/*/,}session-00/session.md`)[0],
      'utf8',
    )

  const corpus = writeCorpus(`${memory}/corpus`, { sessions: size(SESSIONS, 4), events: EVENTS })
  const node = await measure(memory, theirs(corpus.zips), size(3, 1))
  const expectedPage = lastPage()
  const watchkeep = await measure(memory, ours(corpus.zips))
  if (!lastPage().endsWith(expectedPage)) throw new Error('the two importers disagree')
  const nodeOnDisk = await measure(disk, theirs(corpus.zips), size(3, 1))
  const watchkeepOnDisk = await measure(disk, ours(corpus.zips), size(3, 1))
  const megabytes = Math.round(corpus.bytes / 1e6)
  /** @type {(peer: typeof node, own: typeof node) => number} */
  const speedUp = (peer, own) => peer['Wall ms'] / own['Wall ms']
  table(`Importing ${corpus.zips.length} zips: ${corpus.events} events, ${megabytes} MB`, [
    { Importer: 'Node, in memory', ...node },
    { Importer: 'Watchkeep, in memory', ...watchkeep, 'x Node': speedUp(node, watchkeep) },
    { Importer: 'Node, on disk', ...nodeOnDisk },
    {
      Importer: 'Watchkeep, on disk',
      ...watchkeepOnDisk,
      'x Node': speedUp(nodeOnDisk, watchkeepOnDisk),
    },
  ])

  const large = writeCorpus(`${memory}/large`, { sessions: 1, events: 10 * EVENTS })
  const usual = await measure(memory, ours(corpus.zips.slice(0, 1)))
  const tenfold = await measure(memory, ours(large.zips))
  table('Importing one log', [
    { Events: EVENTS, ...usual },
    { Events: large.events, ...tenfold },
  ])

  /**
   * Imports plain logs of one format.
   * @param {(number: number, events: number) => string[]} linesOf
   * @param {number} sessions
   * @param {number} events in each, as DSH counts them
   */
  async function measureFormat(linesOf, sessions, events) {
    const folder = fs.mkdtempSync(`${memory}/logs-`)
    let bytes = 0
    for (let number = 0; number < sessions; number++) {
      const log = Buffer.from(`${linesOf(number, events).join('\n')}\n`)
      fs.writeFileSync(`${folder}/${number}.jsonl`, log)
      bytes += log.length
    }
    const result = await measure(memory, ours([folder]))
    fs.rmSync(folder, { recursive: true })
    return { MB: bytes / 1e6, ...result, 'MB a second': bytes / 1e3 / result['Wall ms'] }
  }
  const formats = []
  for (const [Host, linesOf] of Object.entries(FORMATS)) {
    const many = await measureFormat(linesOf, size(SESSIONS, 4), EVENTS)
    const long = await measureFormat(linesOf, 1, 10 * EVENTS)
    formats.push({ Host, ...many, 'Peak MB, one log of 10x': long['Peak MB'] })
  }
  table("The same sessions in each host's format", formats)
  const [dsh, ...others] = formats

  const lengths = [EVENTS / 10, 10 * EVENTS]
  const [short, long] = await repeat(2, run => measureTurns(sandbox, lengths[run]))
  table(
    'Archiving a live session, 100 events a turn',
    [short, long].map((result, run) => ({
      'Earlier events': lengths[run],
      'First write ms': result.firstWriteMs,
      'Slowest ping meanwhile ms': result.slowestPingMs,
      'Turn ms': result.turnMs,
      'Bridge CPU ms a turn': result.bridgeCpuMs,
    })),
  )

  targets([
    { name: 'Import speed against Node', value: speedUp(node, watchkeep), atLeast: 5 },
    { name: 'Import memory', value: watchkeep['Peak MB'], unit: 'MB', atMost: 64 },
    { name: 'Memory for 10x the log', value: tenfold['Peak MB'] / usual['Peak MB'], atMost: 1.1 },
    { name: 'Time for 10x the log', value: tenfold['Wall ms'] / usual['Wall ms'], atMost: 12 },
    ...others.flatMap(({ Host, ...own }) => [
      {
        name: `${Host}'s bytes a second against DSH's`,
        value: own['MB a second'] / dsh['MB a second'],
        atLeast: 0.5,
      },
      {
        name: `${Host}'s import memory`,
        value: Math.max(own['Peak MB'], own['Peak MB, one log of 10x']),
        unit: 'MB',
        atMost: 64,
      },
    ]),
    { name: 'A turn in 100x the session', value: long.turnMs / short.turnMs, atMost: 1.5 },
    { name: 'Its CPU in the bridge', value: long.bridgeCpuMs / short.bridgeCpuMs, atMost: 1.5 },
  ])
})
