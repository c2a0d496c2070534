// What tests of private sessions look for.
/** @import { Sandbox } from '../../rig/sandbox.js' */
import fs from 'node:fs'
import path from 'node:path'

/**
 * Every file of the sandbox that has the word in it, in the project, its git folder and the home.
 * @param {Sandbox} sandbox
 * @param {string} word
 * @param {string[]} [spared] folders under the sandbox's root that are a host's or the test's own
 */
export function filesHolding(sandbox, word, spared = []) {
  return fs
    .readdirSync(sandbox.root, { recursive: true, withFileTypes: true })
    .filter(entry => entry.isFile())
    .map(entry => path.relative(sandbox.root, path.join(entry.parentPath, entry.name)))
    .filter(name => !spared.some(folder => name.startsWith(path.normalize(`${folder}/`))))
    .filter(name => {
      try {
        return fs.readFileSync(path.join(sandbox.root, name)).includes(word)
      } catch (error) {
        if (/** @type {NodeJS.ErrnoException} */ (error).code === 'ENOENT') return false // a lock
        throw error
      }
    })
}

/** @type {(sandbox: Sandbox) => Promise<string[]>} */
export const privateIds = async sandbox =>
  (await sandbox.json(['private', '--list'])).sessions.map((/** @type {any} */ mark) => mark.id)
