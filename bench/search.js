// A whole `watchkeep search` process against `rg` over the same logs, and the cost of the index.
import fs from 'node:fs'
import path from 'node:path'
import { EVENTS_PER_SESSION, SESSIONS, writeCorpus } from './support/corpus.js'
import {
  createSandbox,
  median,
  repeat,
  size,
  startEngine,
  succeeded,
  table,
  targets,
  time,
  withScope,
} from './support/index.js'
import { numbered, said, toLines } from '../tests/support/session-logs.js'

const RUNS = size(21, 3)
const INDEXING_PATIENCE_MS = 600_000
const PLANTED = 'The quokka says 回滚 first.'
const QUERIES = {
  'A rare word': 'quokka',
  'A rare Chinese word': '回滚',
  'A word in most messages': 'cebe',
  'Chinese in most messages': '丟世',
  'Two words in every file read': 'let await',
}

await withScope(async scope => {
  const sandbox = createSandbox(scope)
  const corpus = writeCorpus(path.join(sandbox.root, 'corpus'), {
    sessions: size(SESSIONS, 4),
    events: size(EVENTS_PER_SESSION, 3000),
  })
  succeeded(await sandbox.run(['import', '--no-md', ...corpus.zips]))
  const logs = fs.globSync(sandbox.path('.agents/memory/session-logs/*/session.jsonl'))

  const engine = await startEngine(sandbox)
  await engine.call('session/open', { session: 'bench', cwd: sandbox.project, watch: false })
  const inSessionMs = await time(() =>
    engine.call('search/query', { session: 'bench', query: 'a' }),
  )
  await engine.close()
  fs.rmSync(sandbox.cacheDir, { recursive: true })

  /** @param {string} query */
  const search = async query =>
    succeeded(await sandbox.run(['search', query], { timeoutMs: INDEXING_PATIENCE_MS })).stdout
  const buildMs = await time(() => search('quokka'))
  fs.appendFileSync(logs[0], toLines(numbered([said(PLANTED)])))
  const catchUpMs = await time(() => search('quokka'))
  table(`Indexing ${corpus.events} events, ${Math.round(corpus.bytes / 1e6)} MB`, [
    {
      'First search ms': buildMs,
      'First search in a session ms': inSessionMs,
      'After one more message ms': catchUpMs,
      'Index MB': fs.statSync(fs.globSync(`${sandbox.cacheDir}/**/*.db`)[0]).size / 1e6,
    },
  ])

  const rows = []
  for (const [name, query] of Object.entries(QUERIES)) {
    // rg has the easier job: it looks for the first word alone, and only counts lines.
    const grep = ['--ignore-case', '--fixed-strings', '--count', query.split(' ')[0], ...logs]
    if ((await search(query)).startsWith('No matches')) throw new Error(`${query} was not found`)
    const pairs = await repeat(RUNS, async () => [
      await time(() => search(query)),
      await time(async () => succeeded(await sandbox.exec('rg', grep))),
    ])
    const [ours, theirs] = [0, 1].map(side => median(pairs.map(pair => pair[side])))
    rows.push({ Query: name, 'Watchkeep ms': ours, 'rg ms': theirs, 'x rg': theirs / ours })
  }
  table('Searching, as whole processes', rows)

  const slowest = Math.max(...rows.map(row => row['Watchkeep ms']))
  targets([
    { name: 'The slowest search', value: slowest, unit: 'ms', atMost: 50 },
    {
      name: 'The least lead over rg',
      value: Math.min(...rows.map(row => row['x rg'])),
      atLeast: 1,
    },
    { name: 'In a session, with no index', value: inSessionMs, unit: 'ms', atMost: 2000 },
  ])
})
