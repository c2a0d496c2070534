// Proposals for skills, and an engine whose model replies as scripted.
import { randomUUID } from 'node:crypto'
import { startEngine } from '../../rig/engine.js'
import { MEMORY } from './memory.js'
import { createSandbox } from '../../rig/sandbox.js'
import { INDEX, LOGS, sessionLog } from './session-logs.js'

export { MEMORY }

export const CANDIDATES = '.agents/memory/skill-candidates'
export const NO_SKILL = { skill: null, need_sessions: [] }

export const RELEASE = {
  name: 'release-app',
  description: 'Release the app: bump, tag and upload. Use when asked to ship a version.',
  body: `# Release the app

1. Run \`make bump VERSION=X\` and commit the changed manifest.
2. Build the bundle with \`make dist\`, which fails on a dirty tree.
3. Tag the commit, then upload with \`tools/upload.sh dist/app.zip\`.`,
  evidence: ['monday', 'friday'],
  candidate: false,
  reason: 'Both sessions shipped this way.',
}

export const RESTORE = {
  ...RELEASE,
  name: 'restore-database',
  description: 'Load last night’s dump into the local database. Use when test data is stale.',
  body: `# Restore the database

1. Stop the workers with \`bin/workers stop\`, or they hold their locks.
2. Fetch the dump with \`bin/dump fetch\` and load it with \`bin/dump load\`.
3. Run the migrations, and check that \`bin/health\` prints ok.`,
}

/** @param {object} [changes] */
export const proposing = changes => ({ skill: { ...RELEASE, ...changes }, need_sessions: [] })

/**
 * DSH's events for a call of a tool, and its result.
 * @param {string} name
 * @param {object} input
 */
export function toolRun(name, input, output = 'ok') {
  const id = `call-${randomUUID()}`
  const call = { type: 'tool-call', id, name, arguments: JSON.stringify(input) }
  const result = { type: 'tool-result', toolCallId: id, content: [{ type: 'text', text: output }] }
  return [
    { type: 'assistant/message', data: { message: { content: [call] } } },
    { type: 'tool/result', data: { message: { content: [result] } } },
  ]
}

/** A project with a memory and two archived sessions. */
export const LEARNABLE = {
  [MEMORY]: '# Project Memory\n\n- Releases are built with `make dist`.\n',
  [`${LOGS}/monday/session.jsonl`]: sessionLog('monday'),
  [`${LOGS}/friday/session.jsonl`]: sessionLog('friday'),
  [INDEX]: `# Session Index

- [monday](monday/session.md) — 2026-03-02 — Ship 1.1
- [friday](friday/session.md) — 2026-03-06 — Ship 1.2
`,
}

/**
 * A reply is an object for the model to write as JSON, a text, or a function that gives the whole
 * result of `model/complete`. When none is left the model proposes nothing.
 * @param {import('../../rig/scope.js').Scope} scope
 * @param {{ box?: import('../../rig/sandbox.js').Sandbox, files?: import('../../rig/sandbox.js').Files, settings?: object, cwd?: string }} [options]
 */
export async function startLearner(scope, { files = LEARNABLE, box, settings, cwd } = {}) {
  const sandbox = box ?? createSandbox(scope, { files })
  /** @type {any[]} */
  const replies = []
  const engine = await startEngine(sandbox, {
    settings: { forceDedupeMs: 0, ...settings },
    handlers: {
      'model/route': () => ({ latest: { provider: 'scripted', model: 'small' } }),
      'model/info': () => ({ efforts: ['off', 'high'] }),
      'model/complete': () => {
        const reply = replies.shift() ?? NO_SKILL
        return typeof reply === 'function' ? reply() : saying(reply)
      },
    },
  })
  /** @type {(session: string, more?: object) => Promise<unknown>} */
  const open = (session, more) =>
    engine.call('session/open', { session, cwd: sandbox.path(cwd ?? '.'), watch: false, ...more })
  /** @param {string} input */
  const command = input => engine.call('command/run', { session: 'now', name: 'autolearn', input })
  await open('now')
  return {
    box: sandbox,
    engine,
    replies,
    open,
    command,
    calls: () => engine.of('model/complete'),
    /** @param {object[]} [events] */
    idle: (events, session = 'now') => engine.call('skills/idle', { session, events }),
    /** @param {any[]} scripted */
    learn(...scripted) {
      replies.push(...scripted)
      return command('')
    },
  }
}

/** @param {string | object} reply */
export const saying = reply => ({
  finish: 'stop',
  text: typeof reply === 'string' ? reply : JSON.stringify(reply),
})
