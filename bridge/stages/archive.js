// Tells the engine when to archive a session, and hands over the events that it asks for.
/** @import { Session, SessionEvent } from '../dsh.js' */
/** @import { Stage } from '../stage.js' */
import { editableConfig, eventsOf, headerOf } from '../host.js'
import { offerSearch } from '../search.js'
import { SETTING_KEYS } from '../setting-keys.js'
import { defineStage } from '../stage.js'

const BATCH_CHARS = 512 * 1024 // small enough that neither side's loop is held up
const FLUSH_MS = 90_000
const EXIT_MS = 4000 // the host allows its disposers five seconds

/**
 * The host copies a session's whole list of events whenever it is read after an append. This keeps
 * a list of the same objects up to date instead, so that a turn costs only what it adds.
 */
class EventMirror {
  /** @type {WeakMap<Session, SessionEvent[]>} */
  #lists = new WeakMap()

  /**
   * @param {Session} session
   * @param {SessionEvent} event
   */
  add(session, event) {
    const list = this.#lists.get(session)
    if (list?.length === event.seq) list.push(event)
  }

  /** @param {Session} session */
  of(session) {
    let list = this.#lists.get(session)
    // Some events are never announced, such as the one that marks a resume.
    if (!list || list.length !== session.seq) {
      list = [...eventsOf(session)]
      this.#lists.set(session, list)
    }
    return list
  }
}

/**
 * @param {Session} session
 * @param {SessionEvent[]} all
 * @param {number} from
 */
function batchOf(session, all, from) {
  const events = []
  for (let seq = from, chars = 0; seq < all.length && chars < BATCH_CHARS; seq++) {
    const line = JSON.stringify(all[seq])
    events.push(line)
    chars += line.length
  }
  return { header: headerOf(session), events, total: all.length }
}

/** @param {Stage} stage */
function setUp(stage) {
  const mirror = new EventMirror()
  /** @type {WeakSet<Session>} Those that have run. One that was only opened is not archived. */
  const tracked = new WeakSet()
  /** @type {WeakSet<Session>} */
  const idle = new WeakSet()
  /** @type {Set<Session>} Those with events since their last full write. */
  const behind = new Set()
  /** @type {Map<Session, Promise<void>>} The engine answers a session's writes in order. */
  const writing = new Map()
  let nextEngine = Promise.withResolvers()

  /** @param {Session} session */
  function write(session, full = true) {
    if (!tracked.has(session)) return
    if (full) behind.delete(session)
    const done = stage
      .request('archive/write', { full }, session)
      .catch(stage.warn)
      .then(answer => {
        if (!answer?.written) behind.add(session)
        if (writing.get(session) === done) writing.delete(session)
      })
    writing.set(session, done)
  }

  /**
   * @param {Session} session
   * @param {number} timeoutMs
   */
  function written(session, timeoutMs) {
    const done = writing.get(session)
    return done && stage.wait(done, { timeoutMs })
  }

  const catchUp = () => [...behind].forEach(session => write(session))

  stage.handleForSession('host/events', (session, { from }) => {
    tracked.add(session)
    return batchOf(session, mirror.of(session), from)
  })
  stage.on('session/event', (session, event) => {
    mirror.add(session, event)
    if (event.type.startsWith('turn/') || event.type.startsWith('step/')) tracked.add(session)
    if (tracked.has(session)) behind.add(session)
    if (event.type === 'turn/end') write(session, false)
    // The host's title can come after the turn, and a person can rename a session at any time.
    if (event.type === 'session/title' && idle.has(session)) write(session)
  })
  stage.on('agent/status', ({ agent: { session }, status }) => {
    if (status !== 'idle') return void idle.delete(session)
    idle.add(session)
    write(session)
  })
  stage.on('agent/disposed', ({ agent }) => write(agent.session))
  stage.on('session/flush', session => written(session, FLUSH_MS))
  stage.command({
    name: 'session-log',
    description: "Write this session's archive now, or import old logs",
    hint: '[import <path…>]',
  })
  const offerSearchAgain = offerSearch(stage)

  return {
    engineRestarted() {
      catchUp()
      nextEngine.resolve(undefined)
      nextEngine = Promise.withResolvers()
      return offerSearchAgain()
    },
    /** @param {Session} session */
    async sessionEnding(session) {
      const restarted = nextEngine.promise
      write(session)
      await writing.get(session)
      // The host does not wait for this, so the session can be held for the next engine.
      if (behind.has(session) && !stage.answering) {
        await restarted
        await writing.get(session)
      }
      behind.delete(session)
    },
    stop() {
      catchUp()
      return Promise.all([...writing.keys()].map(session => written(session, EXIT_MS)))
    },
  }
}

export const name = 'project-context'
/** The earlier plugin kept all its settings under this row's name, so newer hosts edit them here. */
export const Config = editableConfig(SETTING_KEYS)
export const apply = defineStage(name, setUp)
