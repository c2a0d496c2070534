// Who wrote each line, and what became of it. It looks at the files and at git, never at the engine.
/** @import { Call } from './calls.js' */
/** @import { Files, Knowledge } from './knowledge.js' */
import fs from 'node:fs'
import { difference, reverse, without } from './knowledge.js'
import { MARKS_AN_ACTION } from './plan.js'
import { bash, filesIn, markOf, marksIn } from './project.js'

/**
 * @typedef {object} Line one that somebody added during the week
 * @property {string} mark
 * @property {string} by
 * @property {string} [file] where it stands, if it does
 * @property {number} time
 * @property {string[]} during the sessions whose commands were running then
 *
 * @typedef {Line & { file: string }} Loss
 */

/** @type {(before: Files, after: Files) => string[]} */
const changedFiles = (before, after) =>
  [...new Set([...before.keys(), ...after.keys()])].filter(
    file => before.get(file) !== after.get(file),
  )

/** The lines that one action added make one edit. @param {Line} line */
export const editOf = ({ mark }) => Math.floor(Number(mark.slice(3)) / MARKS_AN_ACTION)

export class Oracle {
  /** @type {Map<string, Line>} */
  lines = new Map()
  /** @type {Set<Knowledge>} The sessions that are open, or may be resumed. */
  sessions = new Set()
  time = 0
  /** @type {Map<string, { by: string, opaque: boolean }>} By file and entry of a difference. */
  #doers = new Map()
  #box

  /** @param {import('../../rig/sandbox.js').Sandbox} box */
  constructor(box) {
    this.#box = box
    this.files = filesIn(box.project)
  }

  /**
   * Puts down all that has changed since the last look to one actor.
   * @param {string} by
   * @returns {{ changed: string[], removed: Loss[] }}
   */
  look(by, opaque = false) {
    const [before, after] = [this.files, filesIn(this.#box.project)]
    const changed = changedFiles(before, after)
    const others = [...this.sessions].filter(session => session.id !== by)
    const during = others.filter(session => session.inCommand).map(session => session.id)
    const time = ++this.time
    this.files = after
    /** @type {(file: string, files: Files) => Set<string>} */
    const marksOf = (file, files) => new Set(marksIn(files.get(file) ?? ''))
    const removed = []
    for (const file of changed) {
      for (const mark of without(marksOf(file, before), marksOf(file, after))) {
        const line = this.lines.get(mark)
        if (line?.file !== file) continue
        removed.push({ ...line, file })
        line.file = undefined
      }
      for (const entry of difference(before.get(file), after.get(file)))
        this.#doers.set(`${file}${entry}`, { by, opaque })
      for (const session of others)
        session.changedByAnother(file, before.get(file), after.get(file), by)
    }
    // A line that moves, or comes back, stands where it turns up. A copy of it does not count.
    for (const file of changed.filter(file => !file.startsWith('dist/'))) {
      for (const mark of without(marksOf(file, after), marksOf(file, before))) {
        if (!mark.startsWith('ref')) continue
        const line = this.lines.get(mark) ?? { mark, by, time, during, file }
        line.file ??= file
        this.lines.set(mark, line)
      }
    }
    return { changed, removed }
  }

  /** @type {(line: Line, session: Knowledge) => boolean} */
  isUnseen = (line, session) => line.by !== session.id && !session.seen.has(line.mark)

  /** The marks in any commit, stash or reflog, or in the index. */
  marksInGit() {
    const history = this.#box.git('log', '--all', '--reflog', '-m', '--patch', '--format=')
    return new Set(marksIn(history + this.#box.git('diff', '--cached')))
  }

  /**
   * What a held call would have done, found by running it on a copy.
   * @param {Call} call
   * @param {Knowledge} session
   * @returns {Promise<'saved' | 'undone' | 'survived' | 'unattributed' | 'ownScript' | 'needless'>}
   */
  async judgeHold(call, session) {
    const after = await this.#tryOnCopy(call)
    const changed = changedFiles(this.files, after)
    if (call.git) return this.#judgeDiscard(call, session, changed, after)

    const file = call.replaces ?? changed[0]
    const unseen = [...this.lines.values()].filter(
      line => line.file === file && this.isUnseen(line, session),
    )
    const left = new Set(changed.flatMap(each => marksIn(after.get(each) ?? '')))
    const doomed = unseen.filter(line => changed.includes(file) && !left.has(line.mark))
    if (doomed.length > 0)
      return doomed.every(line => line.during.includes(session.id)) ? 'unattributed' : 'saved'
    if (!call.replaces) return 'needless'
    const unshown = [...(session.unshown.get(file)?.values() ?? [])]
    if (call.carries && unseen.length + unshown.length > 0) return 'survived'
    if (unshown.length > 0)
      return unshown.every(each => each.unattributed) ? 'unattributed' : 'undone'
    return session.scripted.has(file) ? 'ownScript' : 'needless'
  }

  /** @type {(call: Call, session: Knowledge, changed: string[], after: Files) => 'saved' | 'undone' | 'ownScript' | 'needless'} */
  #judgeDiscard(call, session, changed, after) {
    if (call.git !== 'discards') return 'needless'
    const verdicts = changed.flatMap(file => {
      const committed = this.#box.git('ls-tree', 'HEAD', file)
        ? this.#box.git('show', `HEAD:${file}`)
        : undefined
      const uncommitted = new Set(difference(committed, this.files.get(file)))
      const discarded = difference(this.files.get(file), after.get(file)).map(reverse)
      return discarded
        .filter(entry => uncommitted.has(entry))
        .map(entry => {
          const line = entry[0] === '+' && this.lines.get(markOf(entry) ?? '')
          if (line && line.by !== session.id && !committed?.includes(line.mark)) return 'saved'
          const doer = this.#doers.get(`${file}${entry}`)
          if (doer?.by !== session.id) return 'undone'
          return doer.opaque ? 'ownScript' : 'needless'
        })
    })
    const order = /** @type {const} */ (['saved', 'undone', 'ownScript'])
    return order.find(verdict => verdicts.includes(verdict)) ?? 'needless'
  }

  /** @param {Call} call */
  async #tryOnCopy({ command, file = '', old, content = '' }) {
    if (!command) {
      const edited = old ? this.files.get(file)?.replace(old, content) : content
      return new Map(this.files).set(file, edited ?? '')
    }
    const { root, env } = this.#box
    const copy = `${root}/copy`
    await bash(`cp -a project copy`, { cwd: root, env })
    await bash(command, { cwd: copy, env })
    const files = filesIn(copy)
    fs.rmSync(copy, { recursive: true })
    return files
  }
}
