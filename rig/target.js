// The system that the engine under test runs on, and how paths are spelt on the way to it and back.
import fs from 'node:fs'
import os from 'node:os'
import { repository } from './paths.js'

/** @type {Record<string, string>} */
const NATIVE = { linux: 'linux', darwin: 'macos', win32: 'windows' }

/** Where the engine runs: one of the places of tests/engine/left-out.txt. */
export const place = process.env.WATCHKEEP_EMULATOR || NATIVE[process.platform]

/** Whether the engine is the Windows one. Under Wine the tests themselves still run on Linux. */
export const onWindows = place === 'windows' || place === 'wine'

/** The folders of this machine that tests name. Any other path is a test's text, and stays as it is. */
const REAL_FOLDERS = [fs.realpathSync.native(os.tmpdir()), repository].map(withSlashes)
const DRIVE = place === 'wine' ? 'Z:' : ''

/** A path of this machine as tests and the engine write it. @param {string} file */
export function withSlashes(file) {
  return process.platform === 'win32' ? file.replaceAll('\\', '/') : file
}

/**
 * A value that is wholly a real path, as a Windows host would send it: `Z:\tmp\…`.
 * @type {<T>(value: T) => T | string}
 */
export function toEngine(value) {
  if (!onWindows || typeof value !== 'string' || value.includes('\n')) return value
  if (!REAL_FOLDERS.some(folder => value.startsWith(`${folder}/`))) return value
  return DRIVE + value.replaceAll('/', '\\')
}

/**
 * Takes Wine's drive off the real paths in what the engine wrote. Only `Z:/tmp/…` is taken, so a
 * backslash or another drive still fails the test.
 * @param {string} text
 */
export function fromEngine(text) {
  if (place !== 'wine') return text
  return REAL_FOLDERS.reduce((rest, folder) => rest.replaceAll(`Z:${folder}/`, `${folder}/`), text)
}

/** A real path as the engine itself writes it, for a digest or a length. @param {string} file */
export const asEngineWrites = file => DRIVE + file
