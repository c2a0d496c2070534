// A seeded stand-in for a team's history. At full size: 21 sessions, 600,000 events and 300 MB.
// Most lines are tiny stream chunks, most bytes are tool results, and the talk mixes English with
// Chinese.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

import { zip } from '../../rig/zip.js'

export const SESSIONS = 21
export const EVENTS_PER_SESSION = 28_600

const FIRST_DAY = Date.UTC(2026, 2, 2)
const DAY_MS = 86_400_000
const STEPS_PER_TURN = 8
const SYLLABLES = [...'bcdfghklmnprstvw'].flatMap(onset =>
  ['a', 'e', 'i', 'o', 'u', 'ar', 'en', 'ol'].map(rime => onset + rime),
)

/** Invents words, sentences and source files. */
class Author {
  /** @param {number} seed */
  constructor(seed) {
    this.state = Math.imul(seed + 1, 0x9e3779b1)
  }

  /** @param {number} bound @returns {number} a whole number below it */
  below(bound) {
    this.state ^= this.state << 13
    this.state ^= this.state >>> 17
    this.state ^= this.state << 5
    return (this.state >>> 0) % bound
  }

  /** A place in a 16,000-word vocabulary, the low ones far likelier, as in real text. */
  rank() {
    return this.below(2 << this.below(14))
  }

  english() {
    let word = ''
    for (let rest = this.rank() * 7 + 130; rest > 0; rest >>= 7) word += SYLLABLES[rest & 127]
    return word
  }

  chinese() {
    const rank = this.rank()
    const codes = [rank * 31, rank * 17 + 5].map(code => 0x4e00 + (code % 6000))
    return String.fromCharCode(...codes.slice(0, rank % 4 ? 2 : 1))
  }

  /** @param {number} count */
  words(count) {
    return Array.from({ length: count }, () =>
      this.below(5) < 3 ? this.chinese() : ` ${this.english()}`,
    )
  }

  sourceLine() {
    if (this.below(5) === 0) return `// ${this.words(9).join('')}`
    const [name, object, method, folder, file] = Array.from({ length: 5 }, () => this.english())
    const call = `${object}.${method}("${folder}/${file}", ${this.below(100)})`
    return `${' '.repeat(2 * this.below(4))}let ${name} = await ${call};`
  }

  /** A stretch of the code base that all sessions read. @param {number} length in lines */
  source(length) {
    const start = this.below(CODE_BASE.length - length)
    return CODE_BASE.slice(start, start + length).join('\n')
  }
}

const programmer = new Author(SESSIONS ** 2)
const CODE_BASE = Array.from({ length: 80_000 }, () => programmer.sourceLine())

/** @param {string} text */
const textBlocks = text => [{ type: 'text', text }]

/**
 * One step of an agent: a streamed reply, then a file read.
 * @param {Author} author
 * @param {number} count steps so far
 * @returns {Generator<[string, object]>} each event's type and data
 */
function* stepEvents(author, count) {
  const place = { turn: Math.floor(count / STEPS_PER_TURN) + 1, step: (count % STEPS_PER_TURN) + 1 }
  if (place.step === 1) {
    const content = textBlocks(author.words(40).join(''))
    yield ['user/message', { id: `m${count}`, role: 'user', content, source: { kind: 'user' } }]
  }
  yield ['step/start', place]
  const reply = author.words(20 + author.below(120))
  for (const text of reply) {
    yield ['assistant/chunk', { ...place, chunk: { type: 'text-delta', index: 0, text } }]
  }
  const message = { role: 'assistant', content: textBlocks(reply.join('')) }
  yield ['assistant/message', { ...place, message, usage: { outputTokens: reply.length } }]

  const callId = `call_${count}`
  const request = JSON.stringify({ file_path: `src/${author.english()}.js` })
  yield ['tool/call', { ...place, callId, name: 'read', arguments: request }]
  const file = author.source(author.below(4) ? 5 + author.below(150) : 500 + author.below(2750))
  const content = [{ type: 'tool-result', content: textBlocks(file), isError: false }]
  yield ['tool/result', { ...place, message: { content, source: { kind: 'tool', callId } } }]
  yield ['step/end', place]
}

/**
 * @param {number} number decides the id, the date and the content
 * @param {number} [events]
 * @returns {{ id: string, lines: string[] }} the header comes first
 */
export function session(number, events = EVENTS_PER_SESSION) {
  const author = new Author(number)
  const id = `session-${String(number).padStart(2, '0')}`
  let time = FIRST_DAY + number * DAY_MS
  const lines = [JSON.stringify({ type: 'session', version: 0, id, createdAt: time, cwd: '/app' })]
  for (let count = 0; lines.length <= events; count++) {
    for (const [type, data] of stepEvents(author, count)) {
      time += author.below(40)
      lines.push(JSON.stringify({ type, seq: lines.length - 1, time, data }))
    }
  }
  return { id, lines }
}

/**
 * Writes one export for each session, ready for `watchkeep import`.
 * @param {string} folder
 * @param {{ sessions?: number, events?: number }} [size]
 * @returns {{ zips: string[], events: number, bytes: number }} `bytes` counts them unpacked
 */
export function writeCorpus(folder, { sessions = SESSIONS, events = EVENTS_PER_SESSION } = {}) {
  mkdirSync(folder, { recursive: true })
  const corpus = { zips: /** @type {string[]} */ ([]), events: 0, bytes: 0 }
  for (let number = 0; number < sessions; number++) {
    const { id, lines } = session(number, events)
    const log = Buffer.from(`${lines.join('\n')}\n`)
    const path = join(folder, `${id}.zip`)
    writeFileSync(path, zip({ 'session.jsonl': log }))
    corpus.zips.push(path)
    corpus.events += lines.length - 1
    corpus.bytes += log.length
  }
  return corpus
}
