// Follows one session's file operations until the host's log proves that the model got them.
/** @import { ToolCall } from './dsh.js' */

/**
 * The parameters of `workspace/observe`.
 * @typedef {object} Observation
 * @property {string} path
 * @property {string} [alias] the path that the tool was given, if links lead from it to `path`
 * @property {string} [version]
 * @property {boolean} absent
 * @property {boolean} wrote
 * @property {boolean} remote
 * @property {boolean} [partial]
 */

export class Observations {
  /** @type {{ callId: string, outerId: string, observation: Observation }[] | undefined} Absent between steps. */
  #inStep
  /** @type {Set<string>} */
  #succeeded = new Set()
  /** @type {Set<string>} */
  #logged = new Set()
  /** @type {Map<string, Observation>} Confirmed, but not yet saved by the engine. */
  unsaved = new Map()

  stepStarted() {
    this.#inStep = []
    this.#succeeded.clear()
    this.#logged.clear()
  }

  /**
   * @param {ToolCall} call
   * @param {Observation} observation
   */
  add({ callId, rootCallId }, observation) {
    this.#inStep?.push({ callId, outerId: rootCallId ?? callId, observation })
  }

  /** @param {string} callId */
  gaveOnlyPart(callId) {
    for (const entry of this.#inStep ?? []) {
      if (entry.callId === callId) entry.observation.partial = true
    }
  }

  /** @param {string} callId */
  callSucceeded(callId) {
    this.#succeeded.add(callId)
  }

  /** @param {string} callId */
  resultLogged(callId) {
    this.#logged.add(callId)
  }

  /** Gives those that are now confirmed, oldest first. */
  stepEnded() {
    const confirmed = (this.#inStep ?? [])
      .filter(({ outerId }) => this.#succeeded.has(outerId) && this.#logged.has(outerId))
      .map(({ observation }) => observation)
    this.#inStep = undefined
    for (const observation of confirmed) this.unsaved.set(observation.path, observation)
    return confirmed
  }

  /** A step that is still open confirms nothing. */
  turnEnded() {
    this.#inStep = undefined
  }

  /** @param {Observation[]} observations */
  saved(observations) {
    for (const observation of observations) {
      if (this.unsaved.get(observation.path) === observation) this.unsaved.delete(observation.path)
    }
  }
}
