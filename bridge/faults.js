// DSH fails the turn when a listener throws, and exits on any unhandled rejection.

/** @param {unknown} error */
export const messageOf = error => (error instanceof Error ? error.message : String(error))

/**
 * Wraps a function so that what it throws or rejects with is reported, and it gives undefined.
 * @template {any[]} Args
 * @param {(error: unknown) => void} report
 * @param {(...args: Args) => any} action
 * @returns {(...args: Args) => any}
 */
export function contained(report, action) {
  return (...args) => {
    try {
      const result = action(...args)
      return result instanceof Promise ? result.catch(report) : result
    } catch (error) {
      return report(error)
    }
  }
}
