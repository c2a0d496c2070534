// Loaded before each test file. It leaves out, by name, the tests that the list says cannot run here.
import fs from 'node:fs'
import { createRequire, syncBuiltinESMExports } from 'node:module'
import path from 'node:path'
import { repository } from './paths.js'
import { place } from './target.js'

const SUITE = path.join(repository, 'tests/engine')
const LIST = path.join(SUITE, 'left-out.txt')
const PLACES = ['linux', 'qemu', 'wine', 'windows', 'macos', 'as-macos']

/** @typedef {{ file: string, name: string, reason?: string }} Entry it has a reason if it applies here */

/** The lines of one kind, each as its three fields. @param {string} kind */
function linesOf(kind) {
  const lines = fs.readFileSync(LIST, 'utf8').split(/\r?\n/)
  return lines
    .filter(line => line && !line.startsWith('#'))
    .map(line => {
      const fields = /^(need|test) +(\S+) +\| +(.+?) +\| +(.+)$/.exec(line)
      if (!fields) throw new Error(`${LIST}: this is neither a need nor a test: ${line}`)
      return fields.slice(1)
    })
    .filter(fields => fields[0] === kind)
    .map(fields => fields.slice(1))
}

/** @returns {Entry[]} */
function readList() {
  const needs = linesOf('need').map(([need, lacking, reason]) => {
    const places = lacking.split(/ +/)
    const unknown = places.find(name => !PLACES.includes(name))
    if (unknown) throw new Error(`${LIST}: ${unknown} is none of ${PLACES.join(', ')}`)
    return { need, places, reason }
  })
  return linesOf('test').map(([stem, wanted, name]) => {
    const file = path.join(SUITE, `${stem}.test.js`)
    const lacks = needs.filter(({ need }) => need === wanted)
    if (!fs.existsSync(file)) throw new Error(`${LIST}: there is no ${file}`)
    if (lacks.length === 0) throw new Error(`${LIST}: no line says where ${wanted} is lacking`)
    return { file, name, reason: lacks.find(({ places }) => places.includes(place))?.reason }
  })
}

/** @type {(entry: Entry, fullName: string) => boolean} */
const matches = ({ name }, fullName) =>
  name.endsWith('*') ? fullName.startsWith(name.slice(0, -1)) : fullName === name

/** @param {Entry[]} entries those of the running file */
function apply(entries) {
  const runner = createRequire(import.meta.url)('node:test')
  const unmatched = new Set(entries)

  /** @param {(entry: Entry) => boolean} isMatch */
  const tickOff = isMatch => entries.filter(isMatch).forEach(entry => unmatched.delete(entry))

  /** @type {(define: Function, prefix: string) => (name: string, ...rest: any[]) => unknown} */
  const leavingOut =
    (define, prefix) =>
    (name, ...rest) => {
      const fullName = prefix + name
      const reason = entries.find(entry => entry.reason && matches(entry, fullName))?.reason
      if (reason) {
        tickOff(entry => matches(entry, fullName) || entry.name.startsWith(`${fullName} > `))
        return define(name, { skip: `left out: ${reason}` })
      }
      const body = rest.pop()
      return define(name, ...rest, (/** @type {any} */ t) => {
        t.test = leavingOut(t.test.bind(t), `${fullName} > `)
        return body(t)
      })
    }

  // The runner then takes this file for the place of every test, so it is done only where needed.
  if (entries.some(entry => entry.reason)) {
    runner.test = leavingOut(runner.test, '')
    syncBuiltinESMExports()
  }
  if (process.execArgv.some(option => option.startsWith('--test-name-pattern'))) return
  runner.beforeEach((/** @type {any} */ t) => tickOff(entry => matches(entry, t.fullName)))
  process.once('exit', () => {
    for (const { name } of unmatched) {
      console.error(`${LIST} names a test that is not there: ${name}`)
      process.exitCode = 1
    }
  })
}

const entries = readList().filter(({ file }) => file === process.argv[1])
if (entries.length > 0) apply(entries)
