// A project's change record and kept copies, as they are stored.
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { startEngine } from '../../rig/engine.js'

/** @typedef {import('../../rig/sandbox.js').Sandbox} Sandbox */

/**
 * Opens a session there, which makes the folder.
 * @param {Sandbox} box one that has no other project
 */
export async function stateFolderOf(box) {
  const engine = await startEngine(box)
  await engine.call('session/open', { session: 'first', cwd: box.project })
  await engine.close()
  const projects = path.join(box.stateDir, 'v1/projects')
  return path.join(projects, fs.readdirSync(projects)[0])
}

let serial = 0

/**
 * @param {string} stateFolder
 * @param {string} name from the project's root
 * @param {string | Buffer} content
 * @returns {string} the copy's file
 */
export function storeCopy(stateFolder, name, content, mode = 0o644) {
  const bytes = Buffer.from(content)
  const digest = createHash('sha256').update(bytes).digest('hex')
  const by = { host: 'dsh', session: 'a' }
  const head = { path: name, bytes: bytes.length, digest, mode, time: 0, ...by }
  const file = path.join(stateFolder, 'copies', `${String(++serial).padStart(17, '0')}-0a.kept`)
  fs.mkdirSync(path.dirname(file), { recursive: true })
  fs.writeFileSync(file, Buffer.concat([Buffer.from(`${JSON.stringify(head)}\n`), bytes]))
  return file
}

/**
 * @param {Sandbox} box
 * @param {string[]} args more for `watchkeep changes`
 * @param {import('../../rig/process.js').RunOptions} [options]
 * @returns {Promise<string[]>} such as "modified a.txt b"
 */
export async function changesIn(box, args = [], options = {}) {
  const { changes } = await box.json(['changes', ...args], options)
  return changes.map((/** @type {any} */ { action, path, session }) =>
    [action, path, session ?? '?'].join(' '),
  )
}
