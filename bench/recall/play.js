// Puts a session before an engine, and keeps what that shows its model and the next session.
/** @import { Sandbox } from '../../rig/sandbox.js' */
/** @import { Scope } from '../../rig/scope.js' */
/** @import { Session } from './sessions.js' */
import { launch } from '../../rig/process.js'
import { createSandbox, startEngine, succeeded } from '../support/index.js'
import { linesOf } from './logs.js'

/**
 * @typedef {'memory' | 'skills' | 'handoff'} Purpose
 * @typedef {(purpose: Purpose, prompts: string[]) => string} Model answers the last of them
 */

// The sessions are a fraction of a window long, so a handoff keeps a like fraction as it is.
const SETTINGS = { forceDedupeMs: 0, handoffKeepTokens: 2000 }
const MEASURED = { tokens: 150_000, surfaceTokens: 140_000, window: 200_000, preamble: '' }
const PAGE_EVENTS = 500

/**
 * An engine whose host has these events for the session `id`.
 * @param {Sandbox} box
 * @param {{ program: string, id: string, events: string[], model: Model }} given
 */
async function startHost(box, { program, id, events, model }) {
  /** @type {Record<Purpose, string[]>} */
  const prompts = { memory: [], skills: [], handoff: [] }
  /** @type {Purpose} */
  let purpose = 'memory'
  /** @param {{ session: string, from: number }} asked */
  function conversation({ session, from }) {
    const [all, next] = [session === id ? events : [], from + PAGE_EVENTS]
    return { events: all.slice(from, next), next: next < all.length ? next : undefined }
  }
  const handlers = {
    'memory/conversation': conversation,
    'handoff/conversation': conversation,
    'model/route': () => ({ latest: { provider: 'scripted', model: 'large' } }),
    'model/info': () => ({}),
    'model/complete': (/** @type {{ system: string, prompt: string }} */ { system, prompt }) => {
      prompts[purpose].push(`${system}\n\n${prompt}`)
      return { finish: 'stop', text: model(purpose, prompts[purpose]) }
    },
    'handoff/measure': () => MEASURED,
    'handoff/turns': () => ({ lastStart: 1, running: false }),
    'handoff/subagents': () => ({ running: false }),
    'handoff/create': () => ({ child: 'successor' }),
    'handoff/permissions': () => ({ copied: true }),
    ...Object.fromEntries(
      ['model', 'deliver', 'rename'].map(name => [`handoff/${name}`, () => {}]),
    ),
  }
  const where = { cwd: box.project, env: box.env }
  const engine = await startEngine(
    { ...box, launch: args => launch(box, program, args, where) },
    { settings: SETTINGS, handlers },
  )
  /** @param {string} session */
  const open = session => engine.call('session/open', { session, cwd: box.project, watch: false })
  await open(id)
  return {
    engine,
    prompts,
    /** @type {(name: string, input: string, why: Purpose) => Promise<string>} */
    async command(name, input, why) {
      purpose = why
      const { kind, text } = await engine.call('command/run', { session: id, name, input })
      if (kind === 'error') throw new Error(`/${name} in ${id}: ${text}`)
      return text
    },
    async briefNewSession() {
      await open('new')
      const { sections } = await engine.call('memory/briefing', { session: 'new' })
      return Object.values(sections).join('\n\n')
    },
  }
}

/** @type {(box: Sandbox, program: string, lines: string[]) => Promise<void>} */
async function archive(box, program, lines) {
  box.write('../session.jsonl', `${lines.join('\n')}\n`)
  succeeded(await box.exec(program, ['import', '../session.jsonl']))
}

/** @param {Awaited<ReturnType<typeof startHost>>} host */
async function updateMemory(host) {
  let outcome
  do outcome = await host.command('context-update', '', 'memory')
  while (outcome.includes('still pending'))
}

/**
 * As a session of DSH, the only host that release 1.0.0 knows.
 * @type {(scope: Scope, program: string, session: Session, model: Model) => Promise<{ prompts: Record<Purpose, string[]>, briefing: string, carried: string }>}
 */
export async function playInDsh(scope, program, session, model) {
  const box = createSandbox(scope, { files: session.files })
  const lines = linesOf(session, 'dsh')
  await archive(box, program, lines)
  const host = await startHost(box, { program, id: session.id, events: lines.slice(1), model })
  await updateMemory(host)
  await host.command('autolearn', '', 'skills')
  await host.command('handoff', '', 'handoff')
  const carried = host.engine.of('handoff/deliver')[0].text
  return { prompts: host.prompts, briefing: await host.briefNewSession(), carried }
}

/**
 * The memory prompts for the log of the session's own host.
 * @type {(scope: Scope, program: string, session: Session) => Promise<string[]>}
 */
export async function learnFromLog(scope, program, session) {
  const box = createSandbox(scope, { files: session.files })
  await archive(box, program, linesOf(session, session.host))
  const host = await startHost(box, { program, id: 'other', events: [], model: () => '{}' })
  await host.command('memory', 'learn --yes', 'memory')
  return host.prompts.memory
}

/**
 * Runs all three features over one long session.
 * @type {(scope: Scope, program: string, session: Session, model: Model) => Promise<number>} the engine's pid
 */
export async function workThrough(scope, program, session, model) {
  const events = linesOf(session, 'dsh').slice(1)
  const host = await startHost(createSandbox(scope), { program, id: session.id, events, model })
  await updateMemory(host)
  await host.command('handoff', '', 'handoff')
  return host.engine.pid
}
