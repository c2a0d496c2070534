// What the stages share: the engine, the sessions that are open in it, and the settings.
/** @import { Context, Session } from './dsh.js' */
/** @import { Connection } from './connection.js' */
/** @import { Stage } from './stage.js' */
import path from 'node:path'
import { EventMirror } from './conversation.js'
import { Engine } from './engine.js'
import { contained, messageOf } from './faults.js'
import { directoryOf, headerOf, isSubagent, parentOf } from './host.js'
import { Lifecycle } from './lifecycle.js'
import { HostSettings } from './settings.js'

const PROTOCOL = 1
const GRACE_MS = 700 // on top of maxWaitMs, before a silent engine counts as stuck
const MAX_DIAGNOSTIC_CHARS = 400

const OF_TOOL_CALLS = new Set(['before_tool', 'after_tool', 'workspace/observe'])

export class Link {
  /** @type {Set<Stage>} */
  stages = new Set()
  /** @type {HostSettings} */
  settings
  lifecycle = new Lifecycle(this)
  mirror = new EventMirror()
  engine = new Engine({
    onStart: connection => this.#greet(connection),
    onDiagnostic: line => this.warn(line),
    onFailure: (reason, everAnswered) =>
      everAnswered ? this.warn(`${reason}; restarting it`) : this.tellUser(reason),
  })

  /** @type {WeakMap<Session, string>} How each session began, if that was after we were loaded. */
  #beginnings = new WeakMap()
  /** @type {Map<string, { session: Session, connection: Connection, directory: string }>} */
  #opened = new Map()
  /** @type {WeakSet<Session>} */
  #closed = new WeakSet()
  /** @type {Set<string>} */
  #told = new Set()
  /** @type {string | undefined} The features that the running engine takes to be on. */
  #featuresSent
  #ctx
  #logger

  /** @param {Context} ctx */
  constructor(ctx) {
    this.#ctx = ctx
    this.#logger = ctx.logger
    this.settings = new HostSettings(ctx, this.#sendSettings, this.tellUser)
  }

  /** To the host's log. DSH shows that nowhere by default, so it can be copied to the terminal. */
  warn = (/** @type {unknown} */ problem) => {
    const line = messageOf(problem)
      .replace(/^watchkeep: /, '')
      .replace(/\s+/g, ' ')
      .slice(0, MAX_DIAGNOSTIC_CHARS)
    this.#logger.warn('%s', line)
    if (process.env.WATCHKEEP_VERBOSE) process.stderr.write(`watchkeep: ${line}\n`)
  }

  /**
   * @param {Session} session
   * @param {string} source
   */
  began(session, source) {
    this.#beginnings.set(session, source)
  }

  /** @param {string} id */
  sessionById(id) {
    return this.#opened.get(id)?.session
  }

  /**
   * The running engine, with `session` open in it. The engine takes messages in order, so nothing
   * needs to wait for the open to be answered.
   * @param {Session} [session]
   */
  connect(session) {
    const { connection, lastFailure } = this.engine
    if (!connection) throw new Error(lastFailure ?? 'the engine has stopped')
    if (!session) return connection
    const features = this.#sendFeatures(connection)
    if (this.#closed.has(session)) throw new Error(`session ${session.id} has ended`)
    const earlier = this.#opened.get(session.id)
    const directory = path.resolve(directoryOf(this.#ctx, session) ?? '.')
    this.#opened.set(session.id, { session, connection, directory })
    if (earlier?.connection !== connection) {
      const beginning = this.#beginnings.get(session)
      const subagent = isSubagent(session)
      // A person's fork remembers files as they were at some earlier turn.
      const forked = !subagent && headerOf(session).isSeeded
      connection.notify('session/open', {
        session: session.id,
        cwd: path.resolve(session.header.cwd ?? '.'),
        directory,
        resume: earlier !== undefined || beginning === 'resume' || forked,
        running: earlier === undefined && beginning === undefined,
        subagent,
        parent: parentOf(
          session,
          Array.from(this.#opened.values(), entry => entry.session),
        ),
        watch: features.includes('workspace'),
      })
    } else if (earlier.directory !== directory) {
      connection.notify('session/move', { session: session.id, directory })
    }
    return connection
  }

  /**
   * Like `connect`. A tool call sends several messages, and leaves looking for a change of features
   * or of folder to the step's other messages.
   * @param {string} method
   * @param {{ event?: string }} params
   * @param {Session} [session]
   */
  connectFor(method, params, session) {
    const entry = session && this.#opened.get(session.id)
    const isOpen = entry && entry.session === session && entry.connection === this.engine.connection
    return isOpen && OF_TOOL_CALLS.has(params.event ?? method)
      ? entry.connection
      : this.connect(session)
  }

  /**
   * Rejects if the engine refuses, is down or ends.
   * @param {string} method
   * @param {object} params
   * @param {Session} [session] is opened if need be, and its id is added to `params`
   * @returns {Promise<any>}
   */
  async request(method, params, session) {
    return this.connectFor(method, params, session).request(method, {
      session: session?.id,
      ...params,
    })
  }

  /** @param {Session} session */
  close(session) {
    this.#closed.add(session)
    const entry = this.#opened.get(session.id)
    if (entry?.session !== session) return
    this.#opened.delete(session.id)
    entry.connection.notify('session/close', { session: session.id })
  }

  /** Tells the engine what only the host knows of its health. */
  report() {
    const { connection, restarts, lastFailure } = this.engine
    const missing = [...this.stages].flatMap(stage => stage.missing())
    connection?.notify('host/report', { restarts, lastFailure, missing })
  }

  async stop() {
    await Promise.all([...this.stages].map(stage => stage.stop()))
    await this.engine.stop()
  }

  /** @param {Connection} connection */
  #greet(connection) {
    connection.notify('initialize', { protocol: PROTOCOL, oneLog: true })
    this.#featuresSent = undefined
    this.#sendSettings()
    this.report()
    for (const { session } of this.#opened.values()) this.connect(session)
    this.lifecycle.reconnect()
    for (const stage of this.stages) stage.engineRestarted()
  }

  /**
   * Rows come and go, and so do the host's services that they need.
   * @param {Connection} connection
   */
  #sendFeatures(connection) {
    const on = [...this.stages].flatMap(stage => stage.featureOn ?? [])
    if (this.#featuresSent !== on.join()) connection.notify('host/features', { on })
    this.#featuresSent = on.join()
    return on
  }

  #sendSettings = contained(this.warn, async () => {
    const sources = this.settings.sources()
    const updated = this.engine.connection?.request('settings/update', { sources })
    const answer = await updated
    if (!answer) return
    this.engine.patienceMs = answer.maxWaitMs + GRACE_MS
    for (const problem of answer.problems) this.tellUser(problem)
  })

  /** What the page draws the settings card from; null while there is no engine. */
  async card() {
    const sources = this.settings.sources()
    const asked = this.engine.connection?.request('settings/form', { sources })
    const answer = asked && (await this.engine.wait(asked))
    return answer ? this.settings.describe(answer.fields) : null
  }

  /**
   * For what only the user can mend. The host's log is not shown in a terminal.
   * @param {string} message
   */
  tellUser = message => {
    if (this.#told.has(message)) return
    this.#told.add(message)
    process.stderr.write(`watchkeep: ${message}\n`)
  }
}
