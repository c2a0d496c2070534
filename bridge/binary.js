// Where the engine's binary is.
import { existsSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

const packageRoot = fileURLToPath(new URL('..', import.meta.url))

/** The one named by the user, else this checkout's or package's own, else the one on PATH. */
export function findBinary() {
  const own = ['build/watchkeep', 'bin/watchkeep'].map(path => packageRoot + path)
  return process.env.WATCHKEEP_BIN || own.find(existsSync) || 'watchkeep'
}

/** @param {string} binary */
export function missingBinary(binary) {
  return (
    `the engine was not found (looked for ${binary}). Build it with ${packageRoot}scripts/build, ` +
    'or set WATCHKEEP_BIN to a watchkeep binary'
  )
}
