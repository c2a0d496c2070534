// For tests of the memory: its files, and an engine whose host and model are scripted.
/** @import { Sandbox } from '../../rig/sandbox.js' */
import fs from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { startEngine } from '../../rig/engine.js'
import { binary } from '../../rig/paths.js'
import { succeeded } from '../../rig/process.js'

export { ERRORS } from './session-logs.js'

export const MEM = '.agents/memory'
export const MEMORY = `${MEM}/MEMORY.md`
export const JOURNAL = `${MEM}/memory.jsonl`
export const CONTEXT = `${MEM}/CONTEXT.md`

/** @param {string[]} facts */
export const documentOf = facts => `# Project Memory\n\n${facts.map(f => `- ${f}\n`).join('')}`
/** @type {(count: number, say?: (n: number) => any) => any[]} */
export const numbered = (count, say = n => `Fact number ${n}.`) =>
  Array.from({ length: count }, (_, n) => say(n))
/** @param {string} text */
export const record = (text, op = 'replace') =>
  `${JSON.stringify({ ts: '2026-03-02T09:15:00.000Z', op, text })}\n`
/** @param {string[]} texts */
export const adding = (...texts) => ({ add: texts.map(text => ({ text })) })

/** @param {Sandbox} sandbox */
export const recordsOf = sandbox =>
  sandbox
    .read(JOURNAL)
    .trim()
    .split('\n')
    .map(line => JSON.parse(line))
/** @param {Sandbox} sandbox */
export const factsOf = async sandbox =>
  (await sandbox.json(['memory'])).entries.map((/** @type {any} */ entry) => entry.text)
/** @type {(sandbox: Sandbox, pattern: RegExp) => string[]} */
export const namesIn = (sandbox, pattern) =>
  fs.readdirSync(sandbox.path(MEM)).filter(name => pattern.test(name))

/**
 * Runs `watchkeep memory …`, which must succeed, and gives what it printed.
 * @type {(sandbox: Sandbox, ...words: string[]) => Promise<string>}
 */
export const memory = async (sandbox, ...words) =>
  succeeded(await sandbox.run(['memory', ...words])).stdout

/** @type {(sandbox: Sandbox, file: string, seconds: number) => void} */
export function setAge(sandbox, file, seconds) {
  const time = Date.now() / 1000 - seconds
  fs.utimesSync(sandbox.path(file), time, time)
}

/** @type {(sandbox: Sandbox, content: string) => void} */
export const editByHand = (sandbox, content) => sandbox.write(MEMORY, content)

const SYSTEM_CALLS = 'rename,renameat,renameat2'
// The leak checker cannot run under a tracer.
export const TRACED = { ASAN_OPTIONS: `${process.env.ASAN_OPTIONS ?? ''}:detect_leaks=0` }

/**
 * Runs `memory add`, and kills it once the journal has the entry but MEMORY.md has not.
 * @type {(sandbox: Sandbox, fact: string) => Promise<void>}
 */
export async function addAndDie(sandbox, fact) {
  /** @type {(cwd: string, ...options: string[]) => Promise<unknown>} */
  const traced = (cwd, ...options) => {
    const strace = ['-o', sandbox.path('../trace'), '-e', `trace=${SYSTEM_CALLS}`, ...options]
    return sandbox.exec('strace', [...strace, binary, 'memory', 'add', fact], { cwd, env: TRACED })
  }
  // Once the user's key exists, a rehearsal in a copy makes the same calls as the real run.
  fs.mkdirSync(sandbox.path('../first'))
  succeeded(await sandbox.run(['memory', 'add', 'x'], { cwd: '../first' }))
  await sandbox.exec('cp', ['-r', '.', '../rehearsal'])
  await traced('../rehearsal')
  const calls = sandbox.read('../trace').split('\n')
  const nth = calls.findIndex(call => call.includes('/MEMORY.md"')) + 1
  for (const folder of ['../first', '../rehearsal']) sandbox.remove(folder)
  await traced('.', '-e', `inject=${SYSTEM_CALLS}:error=EINTR:signal=KILL:when=${nth}`)
  sandbox.remove(`${MEMORY}.lock`)
}

/**
 * The id that a prompt shows before this entry.
 * @type {(prompt: string, text: string) => string | undefined}
 */
export const idIn = (prompt, text) =>
  prompt
    .split('\n')
    .find(line => line.endsWith(`] ${text}`))
    ?.match(/^\[(\S+)\]/)?.[1]

let lastTime = Date.now() - 3_600_000

/**
 * A reply is text, an object to send as JSON, `{ finish, … }` as the host would answer, or a
 * function of the call that gives one of those. With none queued the model says `{}`.
 * @param {Sandbox} sandbox
 * @param {Record<string, unknown>} [settings]
 * @param {Map<string, any>} [logs] each session's events, from an earlier engine's host
 */
export async function startMemory(sandbox, settings = {}, logs = new Map()) {
  /** @type {any[]} */
  const replies = []
  /** @type {import('../../rig/engine.js').Handlers} */
  const handlers = {
    'memory/conversation': ({ session, from }) => {
      const page = logs.get(session).slice(from, from + 50)
      const next = from + 50 < logs.get(session).length ? from + 50 : undefined
      return { events: page.map((/** @type {object} */ event) => JSON.stringify(event)), next }
    },
    'model/route': () => ({ latest: { provider: 'scripted', model: 'latest' } }),
    'model/info': () => ({ efforts: ['off', 'high'] }),
    'model/complete': async call => {
      let reply = replies.shift() ?? {}
      if (typeof reply === 'function') reply = await reply(call)
      if (reply.finish) return reply
      return { finish: 'stop', text: typeof reply === 'string' ? reply : JSON.stringify(reply) }
    },
  }
  const engine = await startEngine(sandbox, {
    settings: { forceDedupeMs: 0, ...settings },
    handlers,
  })

  async function open(session = 'one', more = {}) {
    if (!logs.has(session)) logs.set(session, [])
    await engine.call('session/open', { session, cwd: sandbox.project, watch: false, ...more })
    /** @type {(type: string, data: object) => void} */
    const log = (type, data) =>
      logs.get(session).push({ type, seq: logs.get(session).length, time: ++lastTime, data })
    /** @param {string} text */
    const content = text => [{ type: 'text', text }]
    /** @type {(method: string, params?: object) => Promise<any>} */
    const call = (method, params) => engine.call(method, { session, ...params })
    /** @type {(name: string, input?: string) => Promise<any>} */
    const command = (name, input) => call('command/run', { name, input })
    return {
      call,
      command,
      /** @param {string} text */
      say: (text, kind = 'user') =>
        log('user/message', { content: content(text), source: { kind } }),
      /** @param {string} text */
      answer: text => log('assistant/message', { message: { content: content(text) } }),
      /** @param {string} text */
      tool: text =>
        log('tool/result', {
          message: { content: [{ type: 'tool-result', content: content(text) }] },
        }),
      /** @param {string} trigger */
      on: async trigger => (await call('memory/consolidate', { trigger })).outcome,
      update: () => command('context-update'),
    }
  }

  return {
    engine,
    logs,
    open,
    /** @param {unknown[]} more */
    script: (...more) => void replies.push(...more),
    calls: () => engine.of('model/complete'),
  }
}

/**
 * Whether each of these model requests begins with all the messages of the one before it.
 * @param {import('../../rig/model.js').Request[]} requests
 */
export const extendsPrevious = requests =>
  requests.slice(1).map(({ body }, index) => {
    const earlier = requests[index].body
    const start = body.messages.slice(0, earlier.messages.length)
    return isDeepStrictEqual([start, body.tools], [earlier.messages, earlier.tools])
  })

/** @type {(sandbox: Sandbox, fact: string) => Promise<string>} */
export const idOf = async (sandbox, fact) =>
  (await sandbox.json(['memory'])).entries.find((/** @type {any} */ { text }) => text === fact).id

/**
 * Runs one pass over a new message, which the model answers so.
 * @type {(host: Awaited<ReturnType<typeof startMemory>>, session: any, reply: object) => Promise<void>}
 */
export async function passWith(host, session, reply) {
  session.say('Some talk.')
  host.script(reply)
  await session.update()
}
