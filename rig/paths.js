// Where the things under test are.
import fs from 'node:fs'
import path from 'node:path'

export const repository = path.resolve(import.meta.dirname, '..')

/**
 * The program that starts the engine under test. $WATCHKEEP_BIN selects another build, such as the
 * sanitised one, or an emulator's launcher.
 */
export const binary = path.resolve(
  process.env.WATCHKEEP_BIN || path.join(repository, 'build/watchkeep'),
)

/** The engine's own file, which under an emulator is not the program that starts it. */
export const engineFile = process.env.WATCHKEEP_EMULATED || binary

/**
 * The entry script of a DSH.
 * @param {string} [named] its folder or script; by default the pinned one
 */
export function dshScript(named) {
  const place = named || path.join(repository, 'node_modules/@deepseek-ai/dsh')
  if (!fs.existsSync(place)) {
    throw new Error(
      named ? `WATCHKEEP_DSH: there is no ${named}` : 'DSH is not installed: run scripts/setup',
    )
  }
  const real = fs.realpathSync(place)
  if (/\.[cm]?js$/.test(real)) return real
  const manifest = path.join(real, 'package.json')
  const script = fs.existsSync(manifest) && JSON.parse(fs.readFileSync(manifest, 'utf8')).bin?.dsh
  if (!script)
    throw new Error(
      `WATCHKEEP_DSH must name the folder of @deepseek-ai/dsh, or its script, not ${real}`,
    )
  return path.join(real, script)
}
