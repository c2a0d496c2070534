// A host that knows only the methods of release 1.0.0. Teach it no others: it stands for the hosts
// that are already installed.
import { startEngine } from '../engine.js'

const MARCH_2 = Date.parse('2026-03-02T09:15:00.000Z')

const PAGE = 20
const PREAMBLE = 'You tend a garden. '.repeat(20)

/**
 * @param {import('../sandbox.js').Sandbox} sandbox
 * @param {Record<string, any[]>} [logs] each session's events so far
 */
export async function startReleasedHost(sandbox, logs = {}) {
  /** @type {unknown[]} What the model says next: texts, or objects that it writes as JSON. */
  const replies = []
  const turns = { lastStart: 1, running: false }
  let children = 0

  /** @type {(session: string) => any[]} */
  const logOf = session => (logs[session] ??= [])
  /** @type {(params: { session: string, from: number }) => { events: string[], next?: number }} */
  const page = ({ session, from }) => ({
    events: logOf(session)
      .slice(from, from + PAGE)
      .map(event => JSON.stringify(event)),
    next: from + PAGE < logOf(session).length ? from + PAGE : undefined,
  })

  /** @type {import('../engine.js').Handlers} */
  const handlers = {
    'model/route': () => ({ latest: { provider: 'scripted', model: 'large', effort: 'high' } }),
    'model/info': () => ({ contextWindow: 200_000, maxTokens: 32_000, efforts: ['off', 'high'] }),
    'model/complete': () => {
      const reply = replies.shift()
      if (!reply) return { text: '', finish: 'error', failure: 'no reply is scripted' }
      const text = typeof reply === 'string' ? reply : JSON.stringify(reply)
      return { text, finish: 'stop', tokens: 1000 }
    },
    'settings/save': async ({ values }) => {
      await engine.call('settings/update', { sources: [{ name: 'saved', values }] })
    },
    'host/stat': ({ paths }) => ({ versions: paths.map(() => 'second') }),
    'host/events': params => ({
      header: { version: 0, createdAt: MARCH_2, cwd: '/srv/garden' },
      events: page(params).events,
      total: logOf(params.session).length,
    }),
    'memory/conversation': page,
    'handoff/conversation': page,
    'handoff/measure': () => ({
      tokens: 95_000,
      surfaceTokens: 89_000,
      window: 200_000,
      preamble: PREAMBLE,
    }),
    'handoff/turns': () => turns,
    'handoff/subagents': () => ({ running: false }),
    'handoff/create': () => ({ child: `child-${++children}` }),
    'handoff/permissions': () => ({ copied: true }),
    'handoff/model': () => {},
    'handoff/deliver': () => {
      if (host.interrupting) turns.lastStart += 2
    },
    'handoff/cancel': () => {},
    'handoff/rename': () => {},
    'handoff/hide': () => {},
  }
  const engine = await startEngine(sandbox, { handlers, initialize: false })
  const host = {
    engine,
    logs,
    replies,
    /** Whether the person starts a turn just as a handoff is delivered. */
    interrupting: false,
    /** @type {(session: string, events: object[]) => void} */
    append(session, events) {
      const log = logOf(session)
      for (const event of events) {
        const time = MARCH_2 + 1000 * Object.values(logs).flat().length
        log.push({ ...event, seq: log.length, time })
      }
    },
  }
  return host
}
