// Keeps every kind of thread in one engine busy at once: the watcher's scans, the stat pool, and
// jobs that diff, lock and search. The suite `threads` runs it under ThreadSanitizer.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { LOGS, said, sessionLog } from '../support/session-logs.js'
import { createSandbox } from '../support/index.js'
import { watch } from '../support/watched.js'

// Enough for the watcher and the stat pool each to share their work among several threads.
const FOLDERS = 200
const ROUNDS = 3
const SESSIONS = ['a', 'b', 'c']

const inEachFolder = (top, text) =>
  Object.fromEntries(Array.from({ length: FOLDERS }, (_, n) => [`${top}/${n}/file.txt`, text]))

// Polling is what sends the stats of read files to the pool.
for (const usePolling of [true, false]) {
  test(`checks, memory and search are right while they overlap (usePolling: ${usePolling})`, async t => {
    const read = inEachFolder('read', 'first\n')
    const box = createSandbox(t, { git: true, files: { ...read, '.gitignore': '*.log\n' } })
    box.write({
      'build.log': '',
      [`${LOGS}/old/session.jsonl`]: sessionLog('old', [said('Mint.')]),
    })
    const { engine, check } = await watch(box, { usePolling })
    for (const session of SESSIONS.slice(1)) {
      await engine.call('session/open', { session, cwd: box.project })
    }
    for (const session of SESSIONS) {
      await check(session)
      await Promise.all(
        Object.keys(read).map(file =>
          engine.call('workspace/observe', { session, path: box.path(file) }),
        ),
      )
    }

    for (let round = 0; round < ROUNDS; round++) {
      const written = {
        ...inEachFolder('read', `round ${round}\n`),
        ...inEachFolder(`new-${round}`, ''),
      }
      box.write(written)
      box.git('add', `new-${round}`)
      const work = async session => {
        const input = `add Session ${session} sowed row ${round}`
        const [{ changes }, added] = await Promise.all([
          check(session),
          engine.call('command/run', { session, name: 'memory', input }),
          engine.call('search/query', { session, query: 'mint' }),
        ])
        assert.deepEqual(changes.map(change => change.path).sort(), Object.keys(written).sort())
        assert.equal(added.kind, 'success')
      }
      await Promise.all(SESSIONS.map(work))
    }
    assert.equal((await box.json(['memory'])).entries.length, ROUNDS * SESSIONS.length)
    assert.equal((await box.json(['search', 'mint'])).hits.length, 1)
  })
}
