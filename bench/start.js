// What a short command costs a caller in Node, such as a hook, beside spawning `cat`. The targets
// are for the self-contained binary, which loads no shared library.
import { execFileSync, spawnSync } from 'node:child_process'
import path from 'node:path'
import * as bench from './support/index.js'

const RUNS = bench.size(1000, 20)
const ENTRIES = 40
const target = `${process.platform}-${process.arch}`

execFileSync(path.join(bench.repository, 'scripts/release'), [target], { stdio: 'ignore' })
const release = path.join(bench.repository, 'dist', target, 'watchkeep')

await bench.withScope(async scope => {
  const box = bench.createSandbox(scope, { git: true, files: { 'README.md': 'A project.\n' } })
  for (let entry = 1; entry <= ENTRIES; entry++) {
    await box.run(['memory', 'add', `Service ${entry} is deployed by make deploy-${entry}.`])
  }
  const cat = execFileSync('sh', ['-c', 'command -v cat'], { encoding: 'utf8' }).trim()
  const commands = {
    'cat MEMORY.md': [cat, '.agents/memory/MEMORY.md'],
    'release: --version': [release, '--version'],
    'release: memory --json': [release, 'memory', '--json'],
    'system build: --version': [bench.binary, '--version'],
    'system build: memory --json': [bench.binary, 'memory', '--json'],
  }

  /** @param {string[]} command */
  function timeOnce([program, ...args]) {
    const start = performance.now()
    const { status, stderr } = spawnSync(program, args, { cwd: box.project, env: box.env })
    if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed\n${stderr}`)
    return performance.now() - start
  }

  // The commands take turns, so that a busy moment slows them all alike.
  const rounds = await bench.repeat(RUNS, () => Object.values(commands).map(timeOnce))
  const medians = Object.keys(commands).map((_, at) => bench.median(rounds.map(times => times[at])))
  const [floor, version, memory] = medians
  bench.table(
    `Spawning from Node and waiting for the exit: medians of ${RUNS}, ${ENTRIES} entries of memory`,
    Object.keys(commands).map((Command, at) => ({
      Command,
      ms: medians[at],
      'x cat': medians[at] / floor,
    })),
  )
  bench.targets([
    { name: '--version, to cat', value: version / floor, atMost: 2 },
    { name: 'memory --json, to cat', value: memory / floor, atMost: 3 },
  ])
})
