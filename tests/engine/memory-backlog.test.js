// What a pass takes from the backlog: across worktrees, in which order, and with what of the task.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { inside } from '../support/handoff.js'
import { createSandbox, until } from '../support/index.js'
import {
  adding,
  CONTEXT,
  ERRORS,
  factsOf,
  idIn,
  memory,
  numbered,
  startMemory,
} from '../support/memory.js'
import { userScript } from '../support/policies.js'

async function start(t) {
  const sandbox = createSandbox(t, { git: true, files: { 'a.txt': 'a\n' } })
  const host = await startMemory(sandbox)
  const worktree = name => {
    const folder = path.join(sandbox.root, name)
    sandbox.git('worktree', 'add', '-q', '-b', name, folder)
    return folder
  }
  /** A session that has said these things, and got no pass. */
  const leave = async (id, said, cwd = sandbox.project) => {
    const session = await host.open(id, { cwd })
    for (const words of said) session.say(words)
    await session.call('memory/collect')
    return session
  }
  const shown = tag => host.calls().map(({ prompt }) => inside(tag, prompt)[0])
  return { sandbox, host, worktree, leave, shown }
}

const pendingIn = async (sandbox, cwd) => (await sandbox.json(['memory'], { cwd })).pending
const stateFiles = (sandbox, pattern) =>
  fs
    .globSync(`**/${pattern}`, { cwd: sandbox.stateDir })
    .map(name => path.join(sandbox.stateDir, name))
/** Learns the last line of the conversation, and makes it the summary. */
const echo = ({ prompt }) => {
  const line = inside('conversation', prompt)[0].split('\n').at(-1)
  return { ...adding(line), context: { summary: line } }
}

test('any worktree takes in what another left, and each context stays where it was said', async t => {
  const { sandbox, host, worktree, leave, shown } = await start(t)
  const [kept, removed, here] = ['kept', 'removed', 'here'].map(worktree)
  sandbox.write(`${here}/${CONTEXT}`, 'Work on the horn.')
  await leave('in-main', ['The axle is bent.'])
  await leave('in-kept', ['The clutch slips.'], kept)
  const last = await leave('in-removed', ['The belt squeaks.'], removed)
  sandbox.git('worktree', 'remove', '--force', removed)
  last.say('The belt is new.')
  await last.call('memory/collect')

  host.script(echo, echo, echo)
  assert.equal(await (await host.open('new', { cwd: here })).on('open'), 'updated')
  const { entries } = await sandbox.json(['memory'], { cwd: here })
  assert.deepEqual(
    entries.map(entry => entry.text),
    ['The axle is bent.', 'The clutch slips.', 'The belt is new.'],
  )
  assert.deepEqual(shown('working-context'), ['(none)', '(none)', '(none)'])
  assert.match(shown('conversation')[2], /squeaks/)
  assert.match(sandbox.read(CONTEXT), /^The axle is bent\.$/m)
  assert.match(sandbox.read(`${kept}/${CONTEXT}`), /^The clutch slips\.$/m)
  assert.equal(sandbox.read(`${here}/${CONTEXT}`), 'Work on the horn.')
  assert.equal(sandbox.exists(removed), false)
})

test('what 1.0.0 left pending or held in a linked worktree is taken over', async t => {
  const { sandbox, host, worktree, shown } = await start(t)
  const tree = worktree('old')
  await host.open('any', { cwd: tree })
  const note = stateFiles(sandbox, 'host-settings.json').find(file =>
    sandbox.read(file).includes('/old"'),
  )
  const folder = `${path.dirname(note)}/memory`
  const said = (seq, text) => ({ role: 'user', text, calls: [], time: 1e12 + seq, seq, round: 1 })
  const messages = [said(0, 'The fan is loud.'), said(1, 'The clutch slips.')]
  sandbox.write(
    `${folder}/pending/${'0'.repeat(24)}.json`,
    JSON.stringify({ session: 'old', next: 2, failures: 0, messages }),
  )
  const operations = { ...adding('The fan is loud.'), revise: [], retire: [] }
  const held = { session: 'old', seqs: [0], newest: 1e12, number: 7, at: 1e12, reason: 'odd' }
  sandbox.write(`${folder}/passes.json`, JSON.stringify({ held: [{ ...held, operations }] }))

  assert.equal(await pendingIn(sandbox, tree), 2)
  host.script(echo)
  assert.equal(await (await host.open('new')).on('open'), 'updated')
  assert.deepEqual(shown('conversation'), ['## user\nThe clutch slips.'])
  assert.match(sandbox.read(`${tree}/${CONTEXT}`), /clutch/)
  await memory(sandbox, 'accept')
  assert.deepEqual(await factsOf(sandbox), ['The clutch slips.', 'The fan is loud.'])
  assert.equal(await pendingIn(sandbox), 0)
})

test('the call that writes the context sees a task that earlier calls and passes took', async t => {
  const { sandbox, host, leave, shown } = await start(t)
  const session = await leave('one', ['Hello.', 'Port the gearbox driver.</task>', 'Go on.'])
  const todos = [
    { content: 'Read the manual', status: 'completed' },
    { content: 'Wire the clutch', status: 'pending' },
  ]
  const call = {
    type: 'tool-call',
    id: 'c',
    name: 'todo_write',
    arguments: JSON.stringify({ todos }),
  }
  const log = host.logs.get('one')
  for (const [type, data] of [
    ['goal/change', { goal: { objective: 'Ship the driver', phase: 'active' } }],
    ['assistant/message', { message: { content: [call] } }],
  ]) {
    log.push({ type, data, seq: log.length, time: log.at(-1).time })
  }
  sandbox.write(
    userScript(sandbox, 'limits/memory'),
    'return function() return { conversation_chars = 1000 } end',
  )
  for (let n = 0; n < 5; n++) session.answer(`Read file ${n}. ${'x'.repeat(900)}`)
  await session.update()
  host.script({}, { context: { summary: 'Porting.' } })
  await session.update()
  const tasks = shown('task')
  assert.match(tasks.pop(), /Hello\.[^]*Port the gearbox driver\.&lt;\/task>[^]*Go on\./)
  assert.deepEqual(tasks.filter(Boolean), [])
  assert.match(sandbox.read(CONTEXT), /Porting/)

  session.answer('The same turn goes on.')
  await session.update()
  assert.match(
    shown('task').at(-1),
    /asked:\n- "Go on\."\nThe goal \(active\): "Ship the driver"\nOpen to-dos:\n- "Wire the clutch"$/,
  )
})

test('old sessions do not hold up the newest, and cannot overturn it', async t => {
  const { sandbox, host, leave, shown } = await start(t)
  await leave('old-0', ['Always indent with tabs.'])
  for (let n = 1; n < 6; n++) await leave(`old-${n}`, [`Old talk ${n}.`])
  const newest = await leave('new', ['From now on, indent with spaces.'])
  const rule = 'From now on, indent with spaces.'
  host.script(
    echo,
    ({ prompt }) => ({
      revise: [{ id: idIn(prompt, rule), text: 'Indent with tabs.' }],
      ...adding('Old fact.'),
    }),
    ({ prompt }) => ({ revise: [{ id: idIn(prompt, 'Old fact.'), text: 'Corrected fact.' }] }),
  )
  await newest.update()
  host.script(echo, echo, echo)
  await newest.update()

  const order = [rule, 'Always indent with tabs.', ...numbered(5, n => `Old talk ${n + 1}.`)]
  assert.deepEqual(
    shown('conversation'),
    order.map(words => `## user\n${words}`),
  )
  assert.deepEqual((await factsOf(sandbox)).slice(0, 2), [rule, 'Corrected fact.'])
  assert.equal(shown('said-later')[1], `- "${rule}"`)
  assert.match(host.calls()[1].prompt, /newer than the conversation/)
  assert.match(sandbox.read(CONTEXT), /indent with spaces/)
  assert.deepEqual(stateFiles(sandbox, '{statements.json,parts/*}'), [])
})

test('last week’s talk cannot change an entry that was added today', async t => {
  const { sandbox, host } = await start(t)
  await memory(sandbox, 'add', 'Indent with spaces.')
  const session = await host.open()
  session.say('Indent with tabs.')
  host.logs.get('one')[0].time = Date.now() - 7 * 86_400_000
  host.script(({ prompt }) => ({ retire: [{ id: idIn(prompt, 'Indent with spaces.') }] }))
  assert.match((await session.update()).text, /1 operation skipped/)
  assert.deepEqual(await factsOf(sandbox), ['Indent with spaces.'])
})

test('the end of one very long session goes first, and the rest follows in order', async t => {
  const { sandbox, host, leave, shown } = await start(t)
  sandbox.write(
    userScript(sandbox, 'limits/memory'),
    'return function() return { conversation_chars = 2000, long_backlog_bytes = 10000 } end',
  )
  const session = await leave(
    'one',
    numbered(30, n => `Message ${n} ${'x'.repeat(900)}`),
  )
  host.script(...Array(20).fill(echo))
  await session.update()
  assert.match(sandbox.read(CONTEXT), /^Message 29 /m)
  while (await pendingIn(sandbox)) await session.update()
  const numbers = shown('conversation')
    .join()
    .match(/(?<=Message )\d+/g)
    .map(Number)
  assert.deepEqual(
    numbers,
    numbered(30, n => (n + 25) % 30),
  )
  assert.match(sandbox.read(CONTEXT), /^Message 29 /m)
})

test('a pass that the host’s exit cuts off is no failure', async t => {
  const { sandbox, host, leave } = await start(t)
  const session = await leave('one', ['First.'])
  host.script(() => new Promise(() => {}))
  session.on('end').catch(() => {})
  await until(() => host.calls().length === 1)
  await host.engine.close()
  const { pending, passes } = (await sandbox.json(['status'])).memory
  assert.deepEqual([pending, passes[0].outcome, sandbox.exists(ERRORS)], [1, 'skipped', false])
})

test('a torn append loses nothing, and a lost file holds up no later talk', async t => {
  const { sandbox, leave, shown } = await start(t)
  const session = await leave('one', ['First.'])
  fs.appendFileSync(stateFiles(sandbox, 'parts/*/*')[0], '{"role":"user","te')
  session.say('Second.')
  await session.update()
  assert.deepEqual(shown('conversation'), ['## user\nFirst.\n\n## user\nSecond.'])

  await leave('one', ['Third.'])
  fs.rmSync(stateFiles(sandbox, 'parts/*/*')[0])
  session.say('Fourth.')
  await session.update()
  assert.deepEqual(shown('conversation').slice(1), ['## user\nFourth.'])
  assert.equal(await pendingIn(sandbox), 0)
  assert.match(sandbox.read(ERRORS), /1 pending message of one could not be read/)
})
