// Calls `watchkeep hook` as Claude Code and Codex do, without either of them.
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { toEngine } from '../../rig/target.js'

const PATIENT = { WATCHKEEP_HOOK_WAIT_MS: '30000' }
const served = new WeakSet()

/** Runs one hook, which must exit with 0, and returns what it printed as JSON, or `{}`. */
export async function callHook(sandbox, host, input, { env } = {}) {
  if (!served.has(sandbox)) {
    served.add(sandbox)
    sandbox.after(() => sandbox.run(['stop']))
  }
  const options = { input: JSON.stringify(input), env: { ...PATIENT, ...env } }
  const { code, stdout, stderr } = await sandbox.run(['hook', host], options)
  assert.equal(code, 0, stderr)
  return stdout.trim() ? JSON.parse(stdout) : {}
}

/** The text that a hook's output adds to the model's next request. */
export const contextOf = output => output.hookSpecificOutput?.additionalContext ?? ''

/**
 * One session of `host`. `send(event, fields)` makes any hook call, and the other methods the
 * usual ones; each resolves to the hook's output.
 */
export function hookSession(sandbox, host, { id = randomUUID(), cwd = '.', transcript, env } = {}) {
  transcript ??= `${sandbox.root}/transcripts/${id}.jsonl`
  const common = {
    session_id: id,
    transcript_path: toEngine(transcript),
    cwd: toEngine(sandbox.path(cwd)),
  }
  const send = (event, fields) =>
    callHook(sandbox, host, { ...common, hook_event_name: event, ...fields }, { env })
  return {
    id,
    transcript,
    send,
    start: (source = 'startup') => send('SessionStart', { source }),
    prompt: (prompt = 'Go on.') => send('UserPromptSubmit', { prompt }),
    stop: (fields = {}) => send('Stop', { stop_hook_active: false, ...fields }),
    end: () => send('SessionEnd', { reason: 'other' }),
  }
}
