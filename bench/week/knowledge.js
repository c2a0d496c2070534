// What one session knows: only what it read or wrote, and what was in the text that reached it.
import { endingOf, linesOf, markOf, marksIn } from './project.js'

/**
 * @typedef {Map<string, string>} Files contents by path
 * @typedef {{ by: string, unattributed: boolean }} Doing
 *   `unattributed`: it happened during this session's own command, so no author can be known
 */

/** @type {(all: Set<string>, some: Set<string>) => string[]} */
export const without = (all, some) => [...all].filter(each => !some.has(each))

/**
 * What a change does, as "+line" and "-line". Line endings count as a line.
 * @param {string | undefined} before
 * @param {string | undefined} after
 */
export function difference(before, after) {
  const [old, now] = [before, after].map(
    content => new Set([...linesOf(content), ...(endingOf(content) === '\n' ? [] : ['(CRLF)'])]),
  )
  return [
    ...without(old, now).map(line => `-${line}`),
    ...without(now, old).map(line => `+${line}`),
  ]
}

/** @param {string} entry of a difference */
export const reverse = entry => (entry[0] === '+' ? '-' : '+') + entry.slice(1)

/** @type {(text: string, file: string) => boolean} */
export const names = (text, file) => text.includes(JSON.stringify(file))

export class Knowledge {
  /** @type {Set<string>} The marks that have been before its eyes. */
  seen = new Set()
  /** @type {Map<string, string[]>} The lines that it believes a file to have. */
  pictures = new Map()
  /** @type {Set<string>} The files that it has read, if only in part. */
  read = new Set()
  /** @type {Map<string, Map<string, Doing>>} What others did to each file, and it was not shown. */
  unshown = new Map()
  /** @type {Set<string>} The files that its own scripts changed since it read them. */
  scripted = new Set()
  /** @type {Map<string, Doing & { before?: string, overdue?: boolean }>} Read files yet to be named. */
  untold = new Map()
  /** Whether anything but its own work has happened since its last request. */
  stirred = false
  inCommand = false

  /**
   * @param {string} id
   * @param {number} began by the oracle's clock
   */
  constructor(id, began) {
    this.id = id
    this.began = began
  }

  /** @type {(file: string, before: string | undefined, after: string | undefined, by: string) => void} */
  changedByAnother(file, before, after, by) {
    const doing = { by, unattributed: this.inCommand }
    const entries = this.unshown.get(file) ?? new Map()
    this.unshown.set(file, entries)
    for (const entry of difference(before, after))
      if (!entries.delete(reverse(entry))) entries.set(entry, doing)
    if (this.read.has(file) && !this.untold.has(file)) this.untold.set(file, { ...doing, before })
  }

  /** @type {(file: string, content: string | undefined) => void} */
  readWhole(file, content) {
    this.pictures.set(file, linesOf(content))
    for (const facts of [this.unshown, this.scripted, this.untold]) facts.delete(file)
  }

  /**
   * Takes in the lines that a text shows, wherever and however it shows them.
   * @param {string} text
   * @param {Files} files
   */
  learn(text, files) {
    const shown = new Set(marksIn(text))
    for (const mark of shown) this.seen.add(mark)
    /** @param {string} line */
    const shows = line => {
      const mark = markOf(line)
      return mark ? shown.has(mark) : text.includes(line)
    }
    for (const [file, entries] of this.unshown) {
      const gone = !files.has(file) && names(text, file)
      for (const entry of entries.keys()) if (gone || shows(entry.slice(1))) entries.delete(entry)
    }
    if (shown.size === 0) return
    for (const [file, picture] of this.pictures) {
      const kept = picture.filter(line => !shows(line))
      const lines = linesOf(files.get(file))
      lines.forEach((line, at) => shows(line) && kept.splice(at, 0, line))
      this.pictures.set(file, kept)
    }
  }

  /**
   * Drops what others did to a file and its own call has undone.
   * @param {string} file
   * @param {string | undefined} content
   */
  prune(file, content) {
    const present = new Set(difference(undefined, content))
    const marks = new Set(marksIn(content ?? ''))
    const entries = this.unshown.get(file) ?? new Map()
    for (const entry of entries.keys()) {
      const stands = present.has(`+${entry.slice(1)}`) || marks.has(markOf(entry) ?? '')
      if (stands !== (entry[0] === '+')) entries.delete(entry)
    }
  }
}
