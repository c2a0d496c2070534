// Sessions that read, write and take turns, for tests of what they are told.
import { randomUUID } from 'node:crypto'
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
  /** @type {(event: string, details?: object) => Promise<any>} */
  async function raise(event, details) {
    const params = { session, event, feature: 'workspace', ...details }
    const { workspace } = await engine.call('session/event', params)
    if (workspace?.problem) throw new Error(workspace.problem)
    return workspace
  }
  /** @type {string[]} Of the holds that no request has carried yet. */
  const receipts = []

  /**
   * Announces a call, and makes it unless it is held.
   * @param {{ kind: string, [detail: string]: unknown }} use
   * @param {() => unknown} action
   * @returns {Promise<string | undefined>} the reason, if it was held
   */
  async function attempt(use, action) {
    const id = randomUUID()
    const hold = await raise('before_tool', { ...use, call: id })
    if (hold) {
      receipts.push(hold.receipt)
      return hold.text
    }
    await action()
    await raise('after_tool', { kind: use.kind, call: id, shown: true })
  }

  return {
    call,
    raise,
    attempt,
    /**
     * Runs a command in the real bash. Gives the reason if it was held.
     * @param {string} command
     * @param {{ during?: () => unknown, cwd?: string }} [options] `during` comes before its end
     */
    run: (command, { during, cwd = '.' } = {}) =>
      attempt({ kind: 'shell', command, cwd: box.path(cwd) }, async () => {
        await box.exec('bash', ['-c', command], { cwd })
        await during?.()
      }),
    /**
     * Writes a file with a tool that is announced. Gives the reason if it was held.
     * @param {string} file
     * @param {string} content
     * @param {string} [effect]
     */
    async save(file, content, effect = 'overwrite') {
      const path = box.path(file)
      return attempt({ kind: 'write', files: [{ path, effect }] }, () => {
        box.write(file, content)
        return call('observe', { path, version: versionOf(path), wrote: true })
      })
    },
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
     * A model request: it carries the reasons for any holds, and the notice that is due.
     * @param {object} [options]
     */
    async step(options) {
      for (const receipt of receipts.splice(0)) await raise('delivered', { receipt })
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
