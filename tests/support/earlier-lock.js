// The lock of dsh-project-context, written from a description of its files and sharing nothing
// with the engine's.
import { randomUUID } from 'node:crypto'
import fs from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'

const STALE_MS = 30_000
const TIMEOUT_MS = 35_000

/** Creates the file and gives its token, unless it exists. @param {string} file */
async function create(file) {
  const token = `${process.pid}-${randomUUID()}\n`
  try {
    await fs.writeFile(file, token, { flag: 'wx', mode: 0o600 })
    return token
  } catch (/** @type {any} */ error) {
    if (error.code !== 'EEXIST') throw error
    return undefined
  }
}

/**
 * Through one handle, or the age could be a dead lock's and the token its successor's.
 * @param {string} file
 */
async function look(file) {
  let handle
  try {
    handle = await fs.open(file)
    const { ino, mtimeMs } = await handle.stat()
    return { ino, stale: Date.now() - mtimeMs > STALE_MS, token: await handle.readFile('utf8') }
  } catch (/** @type {any} */ error) {
    if (error.code !== 'ENOENT') throw error
    return undefined
  } finally {
    await handle?.close()
  }
}

/**
 * Deletes the lock, under the claim, if it is still the one that was seen.
 * @param {string} lock
 * @param {{ ino?: number, token: string }} seen
 */
async function remove(lock, seen) {
  const claim = await create(`${lock}.steal`)
  if (!claim) return
  const now = await look(lock)
  if (now?.token === seen.token && now.ino === (seen.ino ?? now.ino)) await fs.unlink(lock)
  await fs.unlink(`${lock}.steal`)
}

/**
 * @param {string} target
 * @param {() => unknown} work
 */
export async function withEarlierLock(target, work) {
  const lock = `${target}.lock`
  const deadline = Date.now() + TIMEOUT_MS
  let token
  while (!(token = await create(lock))) {
    const seen = await look(lock)
    if (seen?.stale) await remove(lock, seen)
    if (Date.now() > deadline) throw new Error(`timed out waiting for ${lock}`)
    await sleep(40 + Math.random() * 60)
  }
  try {
    await work()
  } finally {
    await remove(lock, { token })
  }
}
