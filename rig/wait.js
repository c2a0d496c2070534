import { setTimeout as sleep } from 'node:timers/promises'

/** Long enough for a loaded machine: only a failing test waits this long. */
export const PATIENCE_MS = 120_000

/**
 * Polls until `probe` returns something truthy, and returns that.
 * @template T
 * @param {() => T | Promise<T>} probe
 * @param {string} [what] completes "waiting for …" in the error
 * @returns {Promise<NonNullable<Exclude<T, false>>>}
 */
export async function until(probe, what = String(probe), timeoutMs = PATIENCE_MS) {
  const deadline = Date.now() + timeoutMs
  for (let pauseMs = 5; ; pauseMs = Math.min(pauseMs * 2, 100)) {
    const value = await probe()
    if (value) return /** @type {any} */ (value)
    if (Date.now() > deadline) throw new Error(`gave up after ${timeoutMs} ms waiting for ${what}`)
    await sleep(pauseMs)
  }
}

/**
 * Settles as `promise` does, or rejects if that takes too long.
 * @template T
 * @param {Promise<T>} promise
 * @param {string} what completes "waiting for …" in the error
 * @returns {Promise<T>}
 */
export function within(promise, what, timeoutMs = PATIENCE_MS) {
  const late = new Error(`gave up after ${timeoutMs} ms waiting for ${what}`)
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, timeoutMs, late)
    promise.then(resolve, reject).finally(() => clearTimeout(timer))
  })
}
