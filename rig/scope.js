// Clean-up for fixtures, inside and outside the test runner.

/**
 * Whatever runs clean-ups at its end: a test's `t`, `{ after }` from node:test for a fixture that
 * a whole file shares, or the argument of `withScope`.
 * @typedef {{ after(cleanUp: () => unknown): void }} Scope
 */

/** A scope that ends when `close` is called. Clean-ups run newest first, even if one throws. */
export function createScope() {
  /** @type {(() => unknown)[]} */
  const cleanUps = []
  return {
    /** @param {() => unknown} cleanUp */
    after(cleanUp) {
      cleanUps.push(cleanUp)
    },
    async close() {
      const errors = []
      for (const cleanUp of cleanUps.splice(0).reverse()) {
        try {
          await cleanUp()
        } catch (error) {
          errors.push(error)
        }
      }
      if (errors.length > 0) throw errors[0]
    },
  }
}

/**
 * Runs `work` with a scope of its own.
 * @template T
 * @param {(scope: Scope) => Promise<T>} work
 */
export async function withScope(work) {
  const scope = createScope()
  try {
    return await work(scope)
  } finally {
    await scope.close()
  }
}
