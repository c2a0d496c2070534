// Projects with something to search.
import fs from 'node:fs'
import { createSandbox } from '../../rig/sandbox.js'
import { withSlashes } from '../../rig/target.js'
import { LOGS, sessionLog } from './session-logs.js'

/** @param {string} id */
export const logOf = id => `${LOGS}/${id}/session.jsonl`

/** @param {...object} content */
export const answered = (...content) => ({
  type: 'assistant/message',
  data: { message: { role: 'assistant', content } },
})

/**
 * @param {import('../../rig/scope.js').Scope} scope
 * @param {Record<string, { type: string }[]>} sessions their events, by id
 * @param {import('../../rig/sandbox.js').Files} [files]
 */
export function createArchived(scope, sessions, files) {
  const box = createSandbox(scope, { files })
  for (const [id, events] of Object.entries(sessions)) box.write(logOf(id), sessionLog(id, events))
  /** @param {string} query @returns {Promise<any[]>} */
  async function hits(query, limit = 10) {
    const { code, stdout, stderr } = await box.run([
      'search',
      '--json',
      `--limit=${limit}`,
      '--',
      query,
    ])
    if (code !== 0) throw new Error(`searching for ${query} ended with ${code}\n${stderr}`)
    return JSON.parse(stdout).hits
  }
  return {
    ...box,
    hits,
    /** @param {string} query */
    snippets: async query => (await hits(query)).map(hit => hit.snippet),
    indexFiles: () => fs.globSync(`${box.cacheDir}/**/search-*`).map(withSlashes),
  }
}
