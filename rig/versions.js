import fs from 'node:fs'
import { onWindows } from './target.js'

/**
 * The version that DSH gives a local file.
 * @param {string} path
 */
export function versionOf(path) {
  const { dev, ino, size, mtimeNs, ctimeNs } = fs.statSync(path, { bigint: true })
  // Under Wine these tests run on Linux, whose times are finer than a Windows host's.
  const tick = onWindows ? 100n : 1n
  const numbers = [dev, ino].map(number => BigInt.asUintN(64, number))
  return [...numbers, size, mtimeNs - (mtimeNs % tick), ctimeNs - (ctimeNs % tick)].join(':')
}
