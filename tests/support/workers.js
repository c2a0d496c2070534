// The policy workers of a running engine.
import fs from 'node:fs'
import { childrenOf } from '../../rig/process.js'
import { place } from '../../rig/target.js'

/** @type {(pid: number, file: string) => string} empty once the process has gone */
function procFile(pid, file) {
  try {
    return fs.readFileSync(`/proc/${pid}/${file}`, 'utf8')
  } catch {
    return ''
  }
}

/**
 * Their ids on Linux. Wine lets go of what a program starts, so there a worker is known by a
 * variable that it has from the engine's launcher.
 * @param {{ pid: number }} engine
 */
export function workersOf(engine) {
  if (place !== 'wine') return childrenOf(engine)
  return fs
    .readdirSync('/proc')
    .map(Number)
    .filter(pid => pid && procFile(pid, 'cmdline').split('\0')[1] === 'policy-worker')
    .filter(pid => procFile(pid, 'environ').split('\0').includes(`LINUX_PID=${engine.pid}`))
}

/** Whether it has ended, collected or not. @param {number} pid */
export const hasEnded = pid => !/\) [^Z] /.test(procFile(pid, 'stat'))
