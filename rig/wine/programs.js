// The small Windows programs of this folder, which scripts/lib/emulators.sh builds beside the launcher.
import path from 'node:path'
import { binary } from '../paths.js'

const BUILT = path.dirname(binary)

/** Starts any Windows program, in the engine's prefix. */
export const wine = path.join(BUILT, 'wine')

/** @type {(name: string, ...args: string[]) => [string, string[]]} */
export const wineProgram = (name, ...args) => [wine, [path.join(BUILT, `${name}.exe`), ...args]]
