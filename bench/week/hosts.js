// What a release's bridge says to its engine. It waits for an answer only where that bridge does.
/** @import { Sandbox } from '../../rig/sandbox.js' */
/** @import { Call } from './calls.js' */
import { launch } from '../../rig/process.js'
import { binary, startEngine } from '../../rig/index.js'

/**
 * @typedef {{ text: string, receipt: string }} Offer
 * @typedef {(method: string, params?: object) => Promise<any>} Send to the engine, for the session
 * @typedef {ReturnType<typeof today> } Dialect
 *
 * @typedef {object} Release
 * @property {string} name
 * @property {string} program
 * @property {(send: Send, cwd: string) => Dialect} dialect
 * @property {Record<string, unknown>} [settings]
 */

/**
 * @param {Send} send
 * @param {string} cwd
 */
function today(send, cwd) {
  /** @type {(event: string, details?: object) => Promise<Offer | undefined>} */
  const raise = async (event, details) =>
    (await send('session/event', { event, ...details })).workspace
  let turns = 0
  return {
    /** @type {() => unknown} */
    greet: () => send('host/features', { on: ['workspace'] }),
    /** @type {(moment: 'started' | 'turn_began' | 'compacted' | 'leaving' | 'ending') => void} */
    tell: moment => void raise(moment),
    endTurn() {
      void raise('turn_ended', { seq: ++turns, reason: 'completed' })
      void raise('idle', { exiting: false })
    },
    /** @param {boolean} extraStep */
    beforeRequest: extraStep => raise('before_request', { extraStep }),
    turnStopping: () => raise('turn_stopping'),
    /** @param {Offer} offer */
    deliver: ({ receipt }) => void raise('delivered', { receipt }),
    /** @type {(id: string, call: Call) => Promise<Offer | undefined>} */
    async beforeTool(id, { tool, command, file }) {
      if (tool === 'read') return undefined
      const use = { kind: 'shell', call: id, command, dialect: 'bash', cwd, background: false }
      if (tool === 'shell') return raise('before_tool', use)
      const files = [{ path: `${cwd}/${file}`, effect: tool === 'edit' ? 'edit' : 'overwrite' }]
      return raise('before_tool', { kind: 'write', call: id, files })
    },
    /** @type {(id: string, call: Call, shown: boolean) => void} */
    afterTool(id, { tool }, shown) {
      const kind = tool === 'shell' ? 'shell' : 'write'
      if (tool !== 'read') void raise('after_tool', { kind, call: id, shown })
    },
  }
}

/** @type {(send: Send) => Dialect} */
function first(send) {
  /** @param {object} params */
  async function check(params) {
    const { notice, receipt } = await send('workspace/check', params)
    return notice ? { text: notice, receipt } : undefined
  }
  const moments = {
    started: () => send('ping'),
    turn_began: () => send('workspace/turn', { running: true }),
    compacted: () => send('workspace/compacted'),
    leaving: () => send('workspace/unwatch'),
    ending() {},
  }
  return {
    greet() {},
    tell: moment => void moments[moment](),
    endTurn: () => void send('workspace/turn', { running: false }),
    beforeRequest: extraStep => check({ extraStep }),
    turnStopping: () => check({ stopping: true }),
    deliver: ({ receipt }) => void send('workspace/ack', { receipt }),
    async beforeTool(_, { tool }) {
      if (tool === 'shell') await send('workspace/shell', { running: true })
      return undefined
    },
    afterTool(_, { tool }) {
      if (tool === 'shell') void send('workspace/shell', { running: false })
    },
  }
}

/** @type {Release} */
export const TODAY = { name: 'Watchkeep', program: binary, dialect: today }

/** @type {(program: string) => Release} */
export const firstRelease = program => ({ name: '1.0.0', program, dialect: first })

/**
 * One agent's host, with an engine of its own and one session at a time.
 * @param {Sandbox} box
 * @param {Release} release
 */
export async function startHost(box, { program, dialect, settings }) {
  const where = { cwd: box.project, env: box.env }
  const engine = await startEngine(
    program === binary ? box : { ...box, launch: args => launch(box, program, args, where) },
    { settings },
  )
  /** @type {Promise<unknown>[]} */
  const unanswered = []
  /** @type {string | undefined} */
  let session

  /** @type {Send} */
  function send(method, params) {
    const answered = engine.call(method, { session, ...params }).then(answer => {
      if (answer?.workspace?.problem) throw new Error(answer.workspace.problem)
      return answer
    })
    unanswered.push(answered)
    return answered
  }

  const host = {
    ...dialect(send, box.project),
    /** Others act seconds later, by when the engine has taken in all that was sent. */
    settled: () => Promise.all(unanswered.splice(0)),
    /** @type {(id: string, resume: boolean) => void} */
    open(id, resume) {
      session = id
      const facts = { cwd: box.project, resume, running: false, subagent: false, watch: true }
      void send('session/open', facts)
      host.tell('started')
    },
    /** @param {object} observation */
    observe: observation => void send('workspace/observe', observation),
    async end() {
      host.tell('ending')
      await host.settled()
      await send('session/close')
    },
    async exit() {
      host.tell('leaving')
      await host.settled()
      await engine.close()
    },
  }
  await host.greet()
  return host
}
