// DSH's file service and file tools, in the engine's terms.
/** @import { ToolCall } from './dsh.js' */
/** @import { Observation } from './observations.js' */
import { once } from 'node:events'
import { isLocal } from './host.js'
import { isWrite } from './tools.js'

const LOCAL_VERSION = /^-?\d+:-?\d+:\d+:-?\d+:-?\d+$/

/**
 * Node gives the top bit of a device's or a file's number as a sign. NTFS sets that bit in a record
 * that has been used again and again, and network file systems set it at random.
 * @param {string} version
 */
const unsigned = version =>
  version
    .split(':')
    .map((field, index) => (index < 2 ? BigInt.asUintN(64, BigInt(field)) : field))
    .join(':')

/**
 * @param {object} provider
 * @param {{ targetKey: string, displayPath: string }} target
 * @param {{ kind: string, version?: string }} seen
 * @param {ToolCall} call
 * @returns {Observation}
 */
export function toObservation(provider, target, { kind, version }, call) {
  const absent = kind === 'absent'
  const remote = !(isLocal(provider) && (absent || LOCAL_VERSION.test(String(version))))
  const wrote = isWrite(call, absent)
  const path = remote ? target.displayPath : target.targetKey
  const alias = path === target.displayPath ? undefined : target.displayPath
  if (version && !remote && !absent) version = unsigned(version)
  return { path, alias, version, absent, wrote, remote }
}

/**
 * Each file's version: false if it is absent, and null if the provider could not tell.
 * @param {any} provider
 * @param {{ paths: string[], concurrency: number, timeoutMs: number }} request
 * @param {string | undefined} cwd
 */
export async function statAll(provider, { paths, concurrency, timeoutMs }, cwd) {
  const signal = AbortSignal.timeout(timeoutMs)
  /** @type {(string | false | null)[]} */
  const versions = paths.map(() => null)
  const queue = paths.entries()
  async function work() {
    for (const [index, path] of queue) {
      if (signal.aborted) return
      try {
        const info = await provider.stat(await provider.resolve(path, { cwd, signal }), signal)
        versions[index] = info?.version ?? false
      } catch {
        // Stays null, which the model is told.
      }
    }
  }
  const workers = Array.from({ length: Math.min(concurrency, paths.length) }, work)
  // A provider may ignore the signal, and one slow file must not cost the answers for the rest.
  await Promise.race([Promise.all(workers), once(signal, 'abort')])
  return { versions }
}
