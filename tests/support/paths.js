// Where the things under test are.
import fs from 'node:fs'
import path from 'node:path'

export const repository = path.resolve(import.meta.dirname, '../..')

/** The engine under test. $WATCHKEEP_BIN selects another build, such as the sanitised one. */
export const binary = path.resolve(
  process.env.WATCHKEEP_BIN || path.join(repository, 'build/watchkeep'),
)

/** The entry script of the pinned DSH. */
export function dshScript() {
  const script = path.join(repository, 'node_modules/@deepseek-ai/dsh/lib/bin.js')
  if (!fs.existsSync(script)) throw new Error('DSH is not installed: run scripts/setup')
  return fs.realpathSync(script)
}
