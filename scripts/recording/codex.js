// Records tests/fixtures/codex with the real Codex, one home for each history form:
//   scripts/offline node scripts/recording/codex.js
// Every record is kept, with neutral paths and without Codex's own prompts.
import fs from 'node:fs'
import path from 'node:path'
import { jsonLines } from '../../rig/clients/client.js'
import { call, createClients } from '../../rig/clients/index.js'
import { repository, succeeded, until, withScope } from '../../rig/index.js'

/** @typedef {import('../../rig/clients/index.js').Clients} Clients */

const FIXTURES = `${repository}/tests/fixtures/codex`
const STAND_IN = '[host prompt]'
const LONGEST_KEPT = 240
const SHORT_PROMPT = /^(<tools>|<turn_aborted>|This is an incremental|The following tools)/
const DEFINITIONS = new Set(['tools', 'state'])
const BULKY = new Set(['permission_profile', 'file_system_sandbox_policy'])
const FILES = {
  'plants.txt': 'basil\n',
  'AGENTS.md': 'Prefer perennials.\n',
  '.agents/skills/weed/SKILL.md': '---\nname: weed\ndescription: Weed\n---\nPull the bindweed.\n',
}
const PIXEL =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
const PLAN = { plan: [{ step: 'Sow the dill', status: 'in_progress' }] }

/** At the first Stop it asks for another step. */
const HOOKS = {
  SessionStart: `echo 'The beds face south.'`,
  Stop: `mkdir ~/stopped 2>/dev/null && echo '{"decision":"block","reason":"Check the shed."}'; true`,
}

/** @type {(clients: Clients, historyMode: string) => Promise<void>} */
async function play({ codex }, historyMode) {
  const { model, step } = codex
  const server = await codex.appServer()
  /** @param {string} text */
  const typed = text => ({ type: 'text', text })
  /** @type {(threadId: string, ...input: object[]) => Promise<string>} */
  const say = (threadId, ...input) => server.turn('turn/start', { threadId, input })
  /** @type {(method: string, params: object) => Promise<string>} */
  const open = async (method, params) => (await server.request(method, params)).thread.id
  const config = { 'tools.update_plan.enabled': true }

  const main = await open('thread/start', { historyMode, config })
  model.script(
    { reasoning: 'Musing on herbs.', ...step.read('plants.txt') },
    step.edit('plants.txt', 'basil', 'mint'),
    call('exec', `await tools.update_plan(${JSON.stringify(PLAN)})`),
    'Mint is listed.',
    'The shed is fine.',
  )
  await say(main, typed('Swap in mint. $weed'), { type: 'image', url: PIXEL })
  await server.request('thread/name/set', { threadId: main, name: 'Herb bed' })
  if (historyMode === 'paginated') {
    model.script('Nettles are listed.')
    const beforeTurnId = await say(main, typed('Add nettles.'))
    await server.request('thread/revert', { threadId: main, beforeTurnId })
  }
  model.script(
    call('collaboration.spawn_agent', { task_name: 'counter', message: 'Count the pots.' }),
    call('collaboration.wait_agent', { timeout_ms: 120_000 }),
    '有七个花盆。',
  )
  model.scriptFor('subagent', 'Seven terracotta ones.')
  await say(main, typed('数一数花盆。'))

  const fork = await open('thread/fork', { threadId: main })
  model.script(async () => {
    const { params } = await until(() =>
      server.notifications.findLast(sent => sent.method === 'turn/started'),
    )
    await server.request('turn/interrupt', { threadId: fork, turnId: params.turn.id })
    return 'Too late.'
  })
  await say(fork, typed('Dig a pond.'))
  model.scriptFor('compaction', 'So far: a summary of the herbs.')
  await server.turn('thread/compact/start', { threadId: fork })
  model.scriptFor('subagent', 'Nothing is amiss.')
  await server.turn('review/start', { threadId: fork, target: { type: 'uncommittedChanges' } })
  model.script('Thyme is listed.')
  await say(fork, typed('Add thyme.'))
  await server.request('thread/archive', { threadId: fork })

  const direct = await open('thread/start', { historyMode, config, model: 'gpt-5.5' })
  model.script(
    call('exec_command', { cmd: 'cat plants.txt' }),
    call('apply_patch', '*** Begin Patch\n*** Add File: tools.txt\n+trowel\n*** End Patch'),
    call('update_plan', PLAN),
    'The tools are listed.',
  )
  await say(direct, typed('List the tools.'))
  await server.close()
}

/** @type {(key: string, value: any) => any} */
function withoutPrompts(key, value) {
  if (DEFINITIONS.has(key) && typeof value === 'object') return STAND_IN
  if (BULKY.has(key)) return undefined
  if (typeof value !== 'string') return value
  if (value.startsWith('Review the current')) return 'Review the changes.'
  // An opening tag or heading is what tells injected text from a person's.
  const opening = value.match(/^(<\w+>(\n<name>)?|# AGENTS\.md instructions)/)?.[0] ?? ''
  return value.length > LONGEST_KEPT || SHORT_PROMPT.test(value) ? opening + STAND_IN : value
}

/** @type {(clients: Clients, form: string) => void} */
function save({ sandbox, codex }, form) {
  const names = fs.globSync(['*sessions/**/*.jsonl', 'session_index.jsonl'], { cwd: codex.dir })
  /** @type {Record<string, any[]>} the records of each rollout that has been written, by its id */
  const written = {}
  /** @param {any[]} rows */
  const textOf = rows => rows.map(row => `${JSON.stringify(row, withoutPrompts)}\n`).join('')
  for (const name of names.sort((a, b) => path.basename(a).localeCompare(path.basename(b)))) {
    const rows = jsonLines(
      sandbox
        .read(`${codex.dir}/${name}`)
        .replaceAll(sandbox.project, '/home/user/garden')
        .replaceAll(sandbox.home, '/home/user')
        .replaceAll(sandbox.root, '/home/user'),
    )
    const base = rows[0].payload?.history_base
    if (base) {
      const shared = written[base.thread_id].filter(row => row.ordinal < base.end_ordinal_exclusive)
      base.end_byte_offset = Buffer.byteLength(textOf(shared))
    }
    written[path.basename(name, '.jsonl').slice(-36)] = rows
    sandbox.write(`${FIXTURES}/${form}/${name}`, textOf(rows))
  }
}

fs.rmSync(FIXTURES, { recursive: true, force: true })
for (const form of ['paginated', 'legacy']) {
  await withScope(async scope => {
    const clients = await createClients(scope, { files: FILES })
    const hooks = Object.entries(HOOKS).map(([event, command]) => [
      event,
      [{ hooks: [{ type: 'command', command }] }],
    ])
    await clients.codex.setHooks(Object.fromEntries(hooks))
    await play(clients, form)
    save(clients, form)
    if (form === 'legacy') {
      succeeded(await clients.codex.run(['migrate-rollouts', '--apply']))
      save(clients, 'migrated')
    }
  })
}
