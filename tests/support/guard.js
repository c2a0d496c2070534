// A session in the real DSH that works beside a teammate.
import assert from 'node:assert/strict'
import { startHost } from '../../rig/host.js'
import { plugin, resultsIn, runs, tools, UNCONFINED } from './calls.js'
import { QUIET, reads, rowPatch } from './notices.js'

export const HOLD = '[Watchkeep] Not run'

export const overwrites = (file, more) => runs(`printf 'mine\\n' > ${file}`, more)

/** What the teammate appends to a file, as a diff shows it. */
export const theirLine = file => `+theirs in ${file}`

export const timesIn = ({ text }, part) => text.split(part).length - 1

export async function startTeam(t, { env, config, ...options } = {}) {
  const host = await startHost(t, {
    git: true,
    files: { 'README.md': 'Hello\n' },
    settings: QUIET,
    ...options,
    env: { ...UNCONFINED, ...env },
    // On a loaded machine a call must not give up on the engine.
    patch: rowPatch({ maxWaitMs: 60_000, ...config }) + plugin('gatekeeper'),
  })
  const { sandbox, model, web } = host
  const append = file => sandbox.write(file, `${sandbox.read(file)}theirs in ${file}\n`)

  /** A new session that has read a new, committed file. */
  async function beginWith(file, reading = reads(file)) {
    sandbox.write(file, 'one\n')
    sandbox.commit(`Add ${file}`)
    const id = await web.createSession()

    /** Gives the request that follows each reply, with its `results` and the `file` as it then was. */
    async function turn(...replies) {
      const requests = []
      const recording = reply => request => {
        requests.push({ ...request, results: resultsIn(request), file: sandbox.read(file) })
        return typeof reply === 'function' ? reply(request) : reply
      }
      model.script(...[...replies, 'Done.'].map(recording))
      assert.equal((await web.prompt(id, 'Go on.')).reason.kind, 'completed')
      return requests.slice(1)
    }
    await turn(tools(reading))
    return {
      id,
      turn,
      /** A reply during which the teammate appends to the file. */
      overtaken:
        (...calls) =>
        () => (append(file), tools(...calls)),
    }
  }
  return { ...host, append, beginWith }
}

/** The request's first result is a refusal that shows the teammate's line, which is still there. */
export function assertHeld(request, file) {
  assert.match(request.results[0], /^Error: /)
  assert.ok(request.results[0].includes(theirLine(file)), request.results[0])
  assert.equal(request.file, `one\ntheirs in ${file}\n`)
}
