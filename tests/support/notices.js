// Sessions that read, write and take turns, for tests of what they are told.
import { producerOf } from '../../bridge/host.js'
import { createSandbox } from '../../rig/sandbox.js'
import { versionOf } from '../../rig/versions.js'
import { watch } from './watched.js'

export { versionOf }

/**
 * The lines of a notice that list a path.
 * @param {string | null} notice
 */
export const listedIn = notice => notice?.split('\n').filter(line => line.startsWith('- ')) ?? []

/**
 * @param {import('../../rig/sandbox.js').Sandbox} box
 * @param {import('../../rig/engine.js').Engine} engine
 * @param {string} session one that is open
 */
export function agentOf(box, engine, session) {
  /** @type {(method: string, params?: object) => Promise<any>} */
  const call = (method, params) => engine.call(`workspace/${method}`, { session, ...params })
  return {
    call,
    /** @param {string[]} files */
    read: (...files) => Promise.all(files.map(file => call('observe', { path: box.path(file) }))),
    /**
     * Writes a file as the session's own tool would.
     * @param {string} file
     * @param {string} content
     */
    write(file, content) {
      box.write(file, content)
      const path = box.path(file)
      return call('observe', { path, version: versionOf(path), wrote: true })
    },
    /** @param {() => unknown} command */
    async shell(command) {
      await call('shell', { running: true })
      command()
      await call('shell', { running: false })
    },
    /**
     * Checks, and acknowledges the notice.
     * @param {object} [options]
     */
    async step(options) {
      const result = await call('check', options)
      if (result.notice) await call('ack', { receipt: result.receipt })
      return { ...result, listed: listedIn(result.notice) }
    },
  }
}

/**
 * A project with an engine, and in it the session `a`.
 * @param {import('../../rig/scope.js').Scope} scope
 * @param {import('../../rig/sandbox.js').SandboxOptions & { settings?: Record<string, unknown> }} [options]
 */
export async function startAgent(scope, { settings, ...options } = {}) {
  const box = createSandbox(scope, options)
  const { engine } = await watch(box, settings)
  return {
    box,
    engine,
    a: agentOf(box, engine, 'a'),
    /**
     * @param {string} session
     * @param {object} [params] more for `session/open`
     */
    async open(session, params) {
      await engine.call('session/open', { session, cwd: box.project, ...params })
      return agentOf(box, engine, session)
    },
  }
}

const ROW = 'workspace-change-awareness'

/** Host settings under which the plugin makes no model call of its own. */
export const QUIET = { 'project-context': { autoConsolidate: false, autoLearn: false } }

/** @param {object} config for the workspace row */
export const rowPatch = config => `- ${JSON.stringify({ id: ROW, config })}\n`

/** @param {string} file */
export const reads = file => ['read', { file_path: file }]

/** @param {any[]} events of a DSH session */
export const noticesIn = events =>
  events
    .filter(({ type, data }) => type === 'user/message' && producerOf(data) === ROW)
    .map(event => event.data)

/** @param {any} message */
export const textOf = message => message.content[0].text
