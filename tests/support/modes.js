// Who may open a file that the engine wrote.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { place } from '../../rig/target.js'

/** @type {(file: string, mode: number) => void} */
export function assertMode(file, mode) {
  const isOwnerOnly = (mode & 0o077) === 0
  if (place === 'windows') {
    const entries = execFileSync('icacls', [file], { encoding: 'utf8' }).match(/:\(.*/g) ?? []
    const readers = entries.filter(entry => /[(,](F|M|R|RX|RD)[,)]/.test(entry))
    if (isOwnerOnly) assert.equal(readers.length, 3, file) // The user, SYSTEM and Administrators.
    const inherits = entries.some(entry => entry.includes('(I)'))
    assert.equal(inherits, !isOwnerOnly, file)
  } else if (place === 'wine') {
    // Wine turns an access list into a mode, and gives the group what the user has.
    assert.equal(fs.statSync(file).mode & 0o606, mode & 0o606, file)
  } else {
    assert.equal(fs.statSync(file).mode & 0o777, mode, file)
  }
}

/** Lets every user read the file. @param {string} file */
export function expose(file) {
  if (place === 'windows') execFileSync('icacls', [file, '/grant', '*S-1-1-0:R'])
  else fs.chmodSync(file, 0o644)
}
