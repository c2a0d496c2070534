// A host as the engine's handoff sees it, with sessions that are only lists of events.
import { createSandbox, startEngine } from './index.js'
import { said, toolSaid } from './session-logs.js'

export { said, toolSaid }
export const DOCUMENT = '.agents/memory/HANDOFF.md'
export const SUMMARY = '## Goal\nKeep the plant list.\n\n## Next steps\nAdd basil.'
export const ROUTE = { provider: 'garden', model: 'large', effort: 'high' }

/** @param {string} text @param {[name: string, args: object][]} calls */
export const answered = (text, ...calls) => ({
  type: 'assistant/message',
  data: {
    message: {
      content: [
        { type: 'text', text },
        ...calls.map(([name, args]) => ({
          type: 'tool-call',
          name,
          arguments: JSON.stringify(args),
        })),
      ],
    },
  },
})

/**
 * A call and its result.
 * @param {string} name @param {object} args @param {string} output
 */
export const used = (name, args, output) => [answered('', [name, args]), toolSaid(output)]

/** @param {string} command @param {string} output */
export const ran = (command, output) => used('bash', { command }, output)

/** A question of the agent's, with what the user typed. @param {string} question @param {string} custom */
export const asking = (question, custom) =>
  used(
    'ask_user_question',
    { questions: [{ id: 'q', question }] },
    JSON.stringify({ answers: [{ id: 'q', selected: [], custom }] }),
  )

/** @param {[content: string, status: string][]} items */
export const todosSet = (...items) =>
  answered('', ['todo_write', { todos: items.map(([content, status]) => ({ content, status })) }])

/** @param {string} objective @param {string} phase */
export function goalSet(objective, phase) {
  const blockedReason = phase === 'blocked' ? { message: 'The kiln is cold.' } : undefined
  return { type: 'goal/change', data: { goal: { objective, phase, blockedReason } } }
}

/** Answers of about 1,200 estimated tokens each, which start `step 0`, `step 1` and so on. */
export const work = (count = 30) =>
  Array.from({ length: count }, (_, index) => answered(`step ${index} ${'work '.repeat(598)}.`))

/** The engine's estimate. @param {string} text */
export const tokensOf = text =>
  [...text].reduce((sum, c) => sum + (c > '\x7f' ? 1 : '"\\'.includes(c) ? 0.6 : 0.4), 0)

/** What stands in each pair of these tags. @param {string} tag @param {string} text */
export const inside = (tag, text) =>
  [...text.matchAll(new RegExp(`^<${tag}>\\n(.*?)\\n</${tag}>$`, 'gms'))].map(match => match[1])

/**
 * @param {import('../../rig/scope.js').Scope} scope
 * @param {{ settings?: object, files?: import('../../rig/sandbox.js').Files }} [options]
 */
export async function startHandoffs(scope, { settings = {}, files } = {}) {
  const sandbox = createSandbox(scope, { files })
  /** @type {Map<string, any>} */
  const sessions = new Map()
  const values = { ...settings }
  let children = 0

  /** @param {object} more */
  const configure = more =>
    engine.call('settings/update', {
      sources: [{ name: 'test', values: Object.assign(values, more) }],
    })

  /** A session that is over the default threshold. */
  async function open(events = [said('Please keep the plant list.'), ...work()], more = {}) {
    const {
      id = `session-${sessions.size + 1}abcdefghij`,
      subagent,
      ...measured
    } = /** @type {any} */ (more)
    const session = {
      id,
      events: [...events],
      measured: { tokens: 95_000, surfaceTokens: 89_000, window: 200_000, ...measured },
      turns: { lastStart: 1, running: false },
      startTurn: () =>
        Object.assign(session.turns, { lastStart: session.turns.lastStart + 2, running: true }),
      endTurn(reason = 'completed') {
        session.turns.running = false
        return engine.call('handoff/consider', {
          session: id,
          seq: session.turns.lastStart + 1,
          reason,
        })
      },
      command: (input = '') => engine.call('command/run', { session: id, name: 'handoff', input }),
      status: async () => (await session.command('status')).text,
    }
    sessions.set(id, session)
    await engine.call('session/open', { session: id, cwd: sandbox.project, watch: false, subagent })
    return session
  }

  /** @type {import('../../rig/engine.js').Handlers} */
  const handlers = {
    'model/route': () => ({ latest: ROUTE }),
    'model/info': () => ({ efforts: ['off', 'high'] }),
    'model/complete': () => ({ text: SUMMARY, finish: 'stop' }),
    'settings/save': ({ values }) => configure(values),
    'host/events': ({ session, from }) => {
      const { events } = sessions.get(session)
      return { header: { createdAt: 0 }, events: asLines(events.slice(from)), total: events.length }
    },
    'handoff/measure': ({ session }) => ({
      preamble: 'x'.repeat(15_000),
      ...sessions.get(session).measured,
    }),
    'handoff/turns': ({ session }) => sessions.get(session).turns,
    'handoff/conversation': ({ session, from }) => {
      const { events } = sessions.get(session)
      return {
        events: asLines(events.slice(from, from + 20)),
        next: from + 20 < events.length ? from + 20 : undefined,
      }
    },
    'handoff/subagents': () => ({ running: false }),
    'handoff/create': () => ({ child: `child-${++children}` }),
    'handoff/permissions': () => ({ copied: true }),
    ...Object.fromEntries(
      ['model', 'deliver', 'rename', 'cancel', 'hide'].map(call => [`handoff/${call}`, () => {}]),
    ),
  }
  const engine = await startEngine(sandbox, { settings, handlers })

  /** The first message of the newest session. */
  const delivered = () => engine.of('handoff/deliver').at(-1)

  return {
    sandbox,
    engine,
    open,
    configure,
    delivered,
    /** The newest summary call. */
    asked: () => engine.of('model/complete').at(-1),
    /** Opens the newest session, with its first message and these events after it. */
    follow(events = work()) {
      const { child, text, source } = delivered()
      const data = { role: 'user', content: [{ type: 'text', text }], source }
      return open([{ type: 'user/message', data }, ...events], { id: child })
    },
    /** The calls that have changed something in the host, in order. */
    effects: () =>
      engine.received
        .filter(({ method }) =>
          /^handoff\/(create|permissions|model|deliver|rename|cancel|hide)$/.test(method),
        )
        .map(({ method, params }) => params.title ?? method.slice('handoff/'.length)),
    /**
     * Runs `action` before the next call of `method` is answered. What it returns replaces the answer.
     * @param {string} method
     * @param {() => unknown} action
     */
    once(method, action) {
      const usual = handlers[method]
      handlers[method] = async params => {
        handlers[method] = usual
        return (await action()) ?? usual(params)
      }
    },
  }
}

/** @param {object[]} events */
const asLines = events => events.map(event => JSON.stringify(event))
