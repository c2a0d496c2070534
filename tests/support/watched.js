// A watched project as a host meets it, and what the kernel knows of the watcher.
import fs from 'node:fs'
import path from 'node:path'
import { startEngine } from '../../rig/engine.js'
import { place } from '../../rig/target.js'

/** @typedef {import('../../rig/sandbox.js').Sandbox} Sandbox */

const QUEUE_SIZE =
  process.platform === 'linux'
    ? Number(fs.readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'))
    : 4096

/** What `status` calls the events of the system under test. */
export const BACKEND =
  {
    'as-macos': 'libuv',
    macos: 'FSEvents',
    wine: 'ReadDirectoryChangesW',
    windows: 'ReadDirectoryChangesW',
  }[place] ?? 'inotify'

/** Whether there is a watch for each folder, which `kernelWatches` can count. */
export const onInotify = BACKEND === 'inotify'

/** @param {{ changes: { path: string, action: string }[] }} result of a check */
export const actionsOf = ({ changes }) =>
  Object.fromEntries(changes.map(change => [change.path, change.action]))

/**
 * Starts an engine and opens the session `a`.
 * @param {Sandbox} box
 * @param {Record<string, unknown>} [settings]
 */
export async function watch(box, settings = {}, cwd = box.project) {
  // On a loaded machine a check must not give up on a scan.
  const patient = { debounceMs: 0, maxWaitMs: 60_000, ...settings }
  const engine = await startEngine(box, { settings: patient })
  await engine.call('session/open', { session: 'a', cwd })

  /** Checks, and acknowledges the notice. */
  async function check(session = 'a') {
    const result = await engine.call('workspace/check', { session, full: true })
    if (result.notice) await engine.call('workspace/ack', { session, receipt: result.receipt })
    return result
  }
  return {
    engine,
    check,
    /** What changed since the last check, as an action by path. */
    news: async (session = 'a') => actionsOf(await check(session)),
    /** @param {string} file */
    observe: file => engine.call('workspace/observe', { session: 'a', path: box.path(file) }),
    /**
     * Makes changes while the engine is stopped and the kernel's queue has overflowed.
     * @param {() => unknown} change
     */
    overflowing(change) {
      // Windows cannot stop a process, but its queue is so short that it overflows anyway.
      const canStop = place !== 'windows'
      if (canStop) process.kill(engine.pid, 'SIGSTOP')
      try {
        // Two names by turns, because the kernel merges repeats.
        const fillers = ['filler-0', 'filler-1'].map(name => path.join(cwd, name))
        for (const filler of fillers) fs.writeFileSync(filler, '')
        for (let event = 0; event < 2 * QUEUE_SIZE; event++) fs.utimesSync(fillers[event % 2], 0, 0)
        for (const filler of fillers) fs.rmSync(filler)
        change()
      } finally {
        if (canStop) process.kill(engine.pid, 'SIGCONT')
      }
    },
  }
}

/**
 * How many inotify watches a process holds.
 * @param {{ pid: number }} process
 */
export function kernelWatches({ pid }) {
  const describe = (/** @type {string} */ descriptor) => {
    try {
      return fs.readFileSync(`/proc/${pid}/fdinfo/${descriptor}`, 'utf8').split('\n')
    } catch {
      return [] // closed meanwhile
    }
  }
  const lines = fs.readdirSync(`/proc/${pid}/fdinfo`).flatMap(describe)
  return lines.filter(line => line.startsWith('inotify wd')).length
}
