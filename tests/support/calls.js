// Tool calls for the scripted model to make in the real DSH, and what came of them.
import fs from 'node:fs'
import path from 'node:path'
import { binary, repository } from '../../rig/paths.js'

/** Bash runs without DSH's sandbox, which not every machine can give it. */
export const UNCONFINED = { DSH_PERMISSION_MODE: 'danger-full-access' }

export const tools = (...calls) => ({ tools: calls })
export const runs = (command, more) => ['bash', { command, description: 'Run it', ...more }]
export const writes = (file, content) => ['write', { file_path: file, content }]
export const edits = (file, from, to) => [
  'edit',
  { file_path: file, old_string: from, new_string: to },
]
export const program = code => ['run_code', { code, description: 'Run it' }]

/** The row that loads one of tests/fixtures/plugins. */
export function plugin(id, config) {
  const name = path.join(repository, `tests/fixtures/plugins/${id}.js`)
  return `- insert: [${JSON.stringify({ id, name, config })}]\n`
}

/** The results of the calls that the model made last before this request. */
export function resultsIn({ body: { messages } }) {
  const since = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant'))
  return since.filter(({ role }) => role === 'tool').map(({ content }) => content)
}

/** Gives the variables for a host whose messages to the engine are kept, and ways to read those. */
export function tapEngine(sandbox) {
  const file = sandbox.path('../tap.jsonl')
  const tapped = path.join(repository, 'tests/fixtures/tapped-engine.js')
  let taken = 0
  function newMessages() {
    const lines = fs.readFileSync(file, 'utf8').split('\n').slice(taken, -1)
    taken += lines.length
    return lines.map(line => JSON.parse(line))
  }
  const newEvents = (...names) =>
    newMessages()
      .map(({ params }) => params)
      .filter(params => params?.feature === 'workspace' && names.includes(params.event))
  return { env: { WATCHKEEP_BIN: tapped, ENGINE: binary, TAP: file }, newMessages, newEvents }
}
