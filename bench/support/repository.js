// A large git repository to watch: three levels of folders, with ten small files in each leaf.
import fs from 'node:fs'
import path from 'node:path'
import { createSandbox } from '../../rig/index.js'
import { size } from './measure.js'

/** BENCH_FILES=1000000 asks for another size. */
export const FILES = Number(process.env.BENCH_FILES ?? size(100_000, 5_000))

const IGNORE_RULES = ['node_modules/', 'dist/', 'coverage/', '.env', '*.log', '*.o', '*.py[cod]']

/** @param {number} index */
export function fileAt(index) {
  const leaf = Math.floor(index / 10)
  const folder = `pkg${Math.floor(leaf / 500)}/mod${Math.floor(leaf / 25) % 20}/dir${leaf % 25}`
  return `${folder}/file${index % 10}.ts`
}

/**
 * Like a real project it has something ignored, so a watcher must also read the index.
 * @param {import('../../rig/sandbox.js').Sandbox} sandbox
 * @param {number} files
 */
function populate(sandbox, files) {
  for (let index = 0; index < files; index++) {
    const file = sandbox.path(fileAt(index))
    if (index % 10 === 0) fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.writeFileSync(file, `export const value = ${index % 997}\n`.repeat(8))
  }
  sandbox.write({ '.gitignore': `${IGNORE_RULES.join('\n')}\n`, 'dist/bundle.js': '' })
  sandbox.git('init', '--quiet')
  sandbox.commit('Start the project')
}

/**
 * BENCH_KEEP=FOLDER keeps the repository there, for the next run to use again.
 * @param {import('../../rig/scope.js').Scope} scope
 */
export function createRepository(scope, files = FILES) {
  const { BENCH_KEEP } = process.env
  const kept = BENCH_KEEP ? path.resolve(BENCH_KEEP, `watchkeep-bench-${files}`) : undefined
  const sandbox = createSandbox(scope, { kept })
  if (sandbox.exists('.git/refs/heads/main')) {
    fs.rmSync(sandbox.path('.agents'), { recursive: true, force: true })
    sandbox.git('reset', '--hard', '--quiet')
    sandbox.git('clean', '-d', '--force', '--quiet')
  } else {
    populate(sandbox, files)
  }
  return sandbox
}
