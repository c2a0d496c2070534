// Windows has no file modes, so there is nothing to compare there.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { onWindows } from '../../rig/target.js'

/** @type {(file: string, mode: number) => void} */
export function assertMode(file, mode) {
  if (!onWindows) assert.equal(fs.statSync(file).mode & 0o777, mode, file)
}
