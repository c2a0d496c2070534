// What a hook that has nothing to say costs its host, beside spawning `cat`; and what the background
// engine costs while nobody calls. It runs the command lines that `install` writes for the release.
import { execFileSync, spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import * as bench from './support/index.js'
import { createRepository, fileAt, FILES } from './support/repository.js'

/**
 * @typedef {import('../rig/sandbox.js').Sandbox} Sandbox
 * @typedef {{ hook_event_name: string, [field: string]: unknown }} HookEvent
 * @typedef {ReturnType<typeof startSession>} Session
 */

/**
 * Each hook is followed by `cat` with the same input, so that a busy moment slows both alike.
 * @typedef {(box: Sandbox, session: Session, calls: HookEvent[]) => { hook: number, cat: number }[]} Timer
 */

const STEPS = bench.size(300, 20)
const FILES_READ = 50
const PROJECTS = 10
const SETTLE_MS = bench.size(15_000, 3_000)
const IDLE_MS = bench.size(60_000, 2_000)
const HOOK_FILES = { claude: '.claude/settings.json', codex: '.codex/hooks.json' }

const target = `${process.platform}-${process.arch}`
execFileSync(path.join(bench.repository, 'scripts/release'), [target], { stdio: 'ignore' })
const release = path.join(bench.repository, 'dist', target, 'watchkeep')
const spawner = path.join(bench.repository, 'build/bench-spawn')
const cat = execFileSync('sh', ['-c', 'command -v cat'], { encoding: 'utf8' }).trim()

/**
 * Runs a command line as the hosts do: through a shell, with the input on a pipe.
 * @param {Sandbox} box
 * @param {string} line
 * @param {string} input
 * @param {NodeJS.ProcessEnv} [env]
 */
function runLine(box, line, input, env) {
  const options = { input, cwd: box.project, env: { ...box.env, ...env } }
  const start = performance.now()
  const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', line], options)
  const ms = performance.now() - start
  if (status !== 0) throw new Error(`${line} failed\n${stderr}`)
  return { ms, printed: stdout.toString() }
}

/**
 * Starts a session and its first turn.
 * @param {Sandbox} box
 * @param {keyof typeof HOOK_FILES} host
 * @param {string} cwd
 */
function startSession(box, host, cwd) {
  const { hooks } = JSON.parse(box.read(`${box.home}/${HOOK_FILES[host]}`))
  const id = randomUUID()
  const common = { session_id: id, transcript_path: `${box.root}/${id}.jsonl`, cwd }
  box.write(common.transcript_path, '')
  /** @param {HookEvent} event */
  const inputOf = event => JSON.stringify({ ...common, ...event })
  /** @type {(event: HookEvent) => string} */
  const lineOf = event => hooks[event.hook_event_name][0].hooks[0].command
  const session = {
    inputOf,
    lineOf,
    /** @type {(event: HookEvent, env?: NodeJS.ProcessEnv) => ReturnType<typeof runLine>} */
    send: (event, env) => runLine(box, lineOf(event), inputOf(event), env),
  }
  const patient = { WATCHKEEP_HOOK_WAIT_MS: '60000' }
  session.send({ hook_event_name: 'SessionStart', source: 'startup' }, patient)
  session.send({ hook_event_name: 'UserPromptSubmit', prompt: 'Look around.' }, patient)
  return session
}

/**
 * The hook calls of one step in which the agent reads a file, or runs a command.
 * @param {Sandbox} box
 * @param {string} host
 * @param {'read' | 'command'} kind
 * @param {number} step
 * @returns {HookEvent[]}
 */
function callsOf(box, host, kind, step) {
  const file = fileAt((step % FILES_READ) * 97)
  const content = box.read(file)
  const command = kind === 'read' ? `cat ${file}` : 'npm test -- --silent | tail -n 20'
  const printed = kind === 'read' ? content : 'ok\n'
  /** @type {object} */
  let use = { tool_name: 'Bash', tool_input: { command } }
  /** @type {unknown} */
  let response = host === 'codex' ? printed : { stdout: printed, stderr: '', interrupted: false }
  if (host === 'claude' && kind === 'read') {
    const filePath = box.path(file)
    use = { tool_name: 'Read', tool_input: { file_path: filePath } }
    response = {
      type: 'text',
      file: { filePath, content, numLines: 9, startLine: 1, totalLines: 9 },
    }
  }
  use = { ...use, tool_use_id: randomUUID() }
  /** @type {HookEvent[]} */
  const calls = [
    { hook_event_name: 'PreToolUse', ...use },
    { hook_event_name: 'PostToolUse', ...use, tool_response: response },
  ]
  if (host === 'claude') {
    calls.push({
      hook_event_name: 'PostToolBatch',
      tool_calls: [{ ...use, tool_response: printed }],
    })
  }
  return calls
}

/** @type {Timer} */
function timeThroughShell(box, session, calls) {
  return calls.map(call => {
    const { ms, printed } = session.send(call)
    if (printed) throw new Error(`a hook was not quiet: ${printed}`)
    return { hook: ms, cat: runLine(box, cat, session.inputOf(call)).ms }
  })
}

/**
 * Node and a shell add the same to both sides, which flatters the ratio. Here the shell only splits
 * the hook's command line, once.
 * @type {Timer}
 */
function timeDirectly(box, session, calls) {
  const input = calls.map(call => `${session.inputOf(call)}\n`).join('')
  const line = `"$SPAWNER" ${cat} ${session.lineOf(calls[0])}`
  const lines = runLine(box, line, input, { SPAWNER: spawner }).printed.trimEnd().split('\n')
  return lines.map(figures => {
    const [hook, peer, printedBytes] = figures.split(' ').map(Number)
    if (printedBytes > 0) throw new Error('a hook was not quiet')
    return { hook, cat: peer }
  })
}

/**
 * @param {Sandbox} box
 * @param {keyof typeof HOOK_FILES} host
 * @param {Session} session
 * @param {Timer} time
 */
function measureQuietHooks(box, host, session, time) {
  /** @type {{ name: string, call: HookEvent }[]} */
  const planned = []
  for (let step = 0; step < STEPS; step++) {
    for (const kind of /** @type {const} */ (['read', 'command'])) {
      for (const call of callsOf(box, host, kind, step)) {
        planned.push({ name: `${host}: ${call.hook_event_name}, ${kind}`, call })
      }
    }
  }
  const calls = planned.map(({ call }) => call)
  const times = time(box, session, calls)
  return [...new Set(planned.map(({ name }) => name))].map(name => {
    const own = times.filter((_, at) => planned[at].name === name)
    const [hook, peer] = [own.map(pair => pair.hook), own.map(pair => pair.cat)]
    return {
      Hook: name,
      ms: bench.median(hook),
      'p95 ms': bench.percentile(hook, 0.95),
      'cat ms': bench.median(peer),
      'x cat': bench.median(hook) / bench.median(peer),
    }
  })
}

/**
 * @param {Sandbox} box
 * @param {number} pid
 */
async function measureIdleness(box, pid) {
  for (let project = 1; project < PROJECTS; project++) {
    const folder = `${box.root}/project-${project}`
    box.write(`${folder}/README.md`, 'A project.\n')
    box.git('init', '--quiet', folder)
    const session = startSession(box, project % 2 ? 'claude' : 'codex', folder)
    session.send({ hook_event_name: 'Stop', stop_hook_active: false })
  }
  await sleep(SETTLE_MS)
  const [before, wakeUps] = [bench.usageOf(pid), bench.wakeUpsOf(pid)]
  await sleep(IDLE_MS)
  const after = bench.usageOf(pid)
  return {
    'CPU ms': after.cpuMs - before.cpuMs,
    'Wake-ups': bench.wakeUpsOf(pid) - wakeUps,
    'Resident MB': after.residentMb,
  }
}

/**
 * @param {Sandbox} box
 * @param {number} pid
 */
function timeHookOfFrozen(box, pid) {
  const session = startSession(box, 'claude', box.project)
  process.kill(pid, 'SIGSTOP')
  try {
    return session.send({ hook_event_name: 'UserPromptSubmit', prompt: 'Go on.' }).ms
  } finally {
    process.kill(pid, 'SIGCONT')
  }
}

await bench.withScope(async scope => {
  const box = createRepository(scope)
  box.after(() => box.exec(release, ['stop']))
  for (const file of Object.values(HOOK_FILES)) {
    fs.mkdirSync(path.dirname(`${box.home}/${file}`))
  }
  // With no PATH, it finds none of this machine's own hosts.
  const install = ['install', 'claude', 'codex', '--yes']
  bench.succeeded(await box.exec(release, install, { env: { PATH: '' } }))

  const [rows, directRows] = /** @type {ReturnType<typeof measureQuietHooks>[]} */ ([[], []])
  for (const host of /** @type {const} */ (['claude', 'codex'])) {
    const session = startSession(box, host, box.project)
    await sleep(SETTLE_MS)
    rows.push(...measureQuietHooks(box, host, session, timeThroughShell))
    directRows.push(...measureQuietHooks(box, host, session, timeDirectly))
  }
  const { pid } = JSON.parse((await box.exec(release, ['status', '--json'])).stdout).background
  const idle = await measureIdleness(box, pid)
  bench.table(`Quiet hooks through sh: ${STEPS} of each, in a repository of ${FILES} files`, rows)
  bench.table('The same hooks, spawned from C with no shell', directRows)
  bench.table(`The engine with ${PROJECTS} projects open, idle for ${IDLE_MS / 1000} s`, [idle])
  bench.targets([
    {
      name: 'The slowest quiet hook, to cat',
      value: Math.max(...rows.map(row => row['x cat'])),
      atMost: 3,
    },
    {
      name: 'The same with no shell',
      value: Math.max(...directRows.map(row => row['x cat'])),
      atMost: 3,
    },
    { name: 'CPU while idle', value: idle['CPU ms'], unit: 'ms', atMost: 0 },
    { name: 'While idle', value: idle['Wake-ups'], unit: 'wake-ups', atMost: 0 },
    {
      name: 'A hook of a frozen engine',
      value: timeHookOfFrozen(box, pid),
      unit: 'ms',
      atMost: 1000,
    },
  ])
})
