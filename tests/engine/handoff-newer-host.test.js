// The bridge and the real engine inside a small fake of DSH 0.1.5 and later, for the failures and
// the missing services that the real host cannot be made to show.
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { EventEmitter } from 'node:events'
import { test } from 'node:test'
import { setImmediate } from 'node:timers/promises'
import { answerPage } from '../../bridge/host.js'
import * as plugin from '../../bridge/index.js'
import * as archive from '../../bridge/stages/archive.js'
import * as handoff from '../../bridge/stages/handoff.js'
import { answered, said, SUMMARY, work } from '../support/handoff.js'
import { binary, createSandbox, until } from '../support/index.js'
import { readArchive } from '../support/session-logs.js'

const ROUTE = { provider: 'garden', model: 'large', reasoningEffort: 'high' }
const HOUR_MS = 3_600_000

function newerHost(t) {
  const sandbox = createSandbox(t)
  Object.assign(process.env, sandbox.env, { WATCHKEEP_BIN: binary })
  const [bus, agents, commands, calls, disposers] = [
    new EventEmitter(),
    new Map(),
    new Map(),
    [],
    [],
  ]
  const later = []
  let defaultModel = { provider: 'garden', model: 'small' }

  function addAgent(id, preset) {
    const events = []
    const session = {
      id,
      preset,
      header: {
        id,
        version: 3,
        isSeeded: false,
        createdAt: 0,
        cwd: sandbox.project,
        agentPreset: 'first',
      },
      get seq() {
        return events.length
      },
      snapshotEvents: () => [...events],
      requestHeader: () => ({ config: ROUTE, system: 'x'.repeat(15_000) }),
      append(event) {
        events.push({ seq: events.length, time: Date.now(), ...event })
        bus.emit('session/event', session, events.at(-1))
      },
    }
    const followup = message => calls.push(['followup', message])
    agents.set(id, { id, session, status: 'idle', ctx: {}, followup })
    return agents.get(id)
  }

  const recorded =
    (name, answer) =>
    async (...args) => (calls.push([name, ...args]), answer?.(...args))
  const services = {
    agents,
    sessions: { get: id => agents.get(id)?.session },
    commands: {
      register: command => (
        commands.set(command.name, command),
        () => commands.delete(command.name)
      ),
      execute: async (_, line) => later.push(commands.get(line.slice(1)).handler()),
    },
    settings: {},
    sessionController: {
      create: recorded('create', () => ({ sessionId: addAgent('child', 'default').id })),
      selectModel: recorded(
        'selectModel',
        ({ provider, model }) => void (defaultModel = { provider, model }),
      ),
      rename: recorded('rename'),
      prompt: recorded('prompt'),
      cancel: recorded('cancel'),
    },
    agentDefaultModel: {
      currentSelection: () => defaultModel,
      saveSelection: next => (defaultModel = next),
    },
    agentPresets: { composedPreset: () => 'coder' },
    permissionPresets: {
      current: session => session.preset,
      set: (session, name) => (session.preset = name),
    },
    workspaceRegistry: {
      resolveByPath: async path => ({ id: 'garden', path }),
      archiveSession: recorded('hide'),
    },
    tokenMeter: { measure: () => ({ totalTokens: 95_000, surfaceTokens: 89_000 }) },
    subagents: { listChildren: async () => [] },
    llm: {
      resolveModelInfo: async () => ({ context: { contextWindow: 200_000 } }),
      stream: () => [
        { type: 'text-delta', text: SUMMARY },
        { type: 'finish', reason: { kind: 'stop' } },
      ],
    },
  }
  const ctx = {
    on: (event, listener) => bus.on(event, listener),
    get: name => services[name],
    provide: (name, service) => (services[name] = service),
    inject: (names, apply) => names.every(name => services[name]) && apply(ctx),
    effect: setUp => disposers.push(setUp()),
    logger: { warn() {} },
  }
  for (const row of [plugin, archive, handoff]) row.apply(ctx, {})
  sandbox.after(() => Promise.all(disposers.map(dispose => dispose())))

  const parent = addAgent(`session-greenery-${randomUUID()}`, 'read-only')
  // Long enough to reach the engine in several pages.
  const output = {
    type: 'tool/result',
    data: { message: { role: 'tool', content: [{ type: 'text', text: 'ok '.repeat(200_000) }] } },
  }
  for (const event of [
    said('Please keep the plant list.'),
    output,
    ...work(),
    answered('All done.'),
  ])
    parent.session.append(event)
  /** Gives its outcome, also where that comes later. */
  async function command(name, rawInput = '') {
    later.length = 0
    const answer = await commands.get(name).handler({ agent: parent, rawInput })
    if (!answer.text.includes('goes on in the background')) return answer
    const label = `/${name}: `
    const { kind, text } = await until(() => later.find(row => row.text.startsWith(label)))
    return { kind, text: text.slice(label.length) }
  }

  return {
    sandbox,
    services,
    calls,
    parent,
    addAgent,
    command,
    names: () => calls.map(([name]) => name),
    /** Runs a turn, and gives the status once nothing more comes of it. */
    turn() {
      parent.session.append({ type: 'turn/start', data: {} })
      parent.session.append({ type: 'turn/end', data: { reason: { kind: 'completed' } } })
      return until(async () => {
        const { text } = await command('handoff', 'status')
        return !text.includes('under way') && text
      })
    },
  }
}

test('a handoff goes through sessionController and snapshotEvents', async t => {
  const { sandbox, services, parent, calls, turn } = newerHost(t)
  assert.match(await turn(), /has handed off to child/)
  const [create, select, [, message], rename] = calls
  assert.deepEqual(create, ['create', { workspaceId: 'garden', agentPreset: 'coder' }])
  assert.deepEqual(select, ['selectModel', { sessionId: 'child', ...ROUTE }])
  assert.deepEqual(rename, ['rename', { sessionId: 'child', title: '↪ handoff · greenery' }])
  assert.match(message.content[0].text, /Please keep the plant list.*All done.*take the next step/s)
  assert.equal(services.sessions.get('child').preset, 'read-only')
  assert.equal(services.agentDefaultModel.currentSelection().model, 'small')
  assert.equal(readArchive(sandbox, parent.id).header.version, 3)
})

test("the user's default is put back where the host saves it in the background", async t => {
  const { services, turn } = newerHost(t)
  const { saveSelection } = services.agentDefaultModel
  let saves = Promise.resolve()
  services.agentDefaultModel.saveSelection = next =>
    (saves = saves.then(() => setImmediate()).then(() => saveSelection(next)))
  services.sessionController.selectModel = async ({ provider, model }) =>
    void services.agentDefaultModel.saveSelection({ provider, model })
  assert.match(await turn(), /has handed off/)
  await saves
  assert.equal(services.agentDefaultModel.currentSelection().model, 'small')
})

test('an undone session is hidden with its work stopped', async t => {
  const { services, parent, addAgent, calls, turn } = newerHost(t)
  services.sessionController.create = async () => {
    addAgent('child').followup = () => parent.session.append({ type: 'turn/start', data: {} })
    return { sessionId: 'child' }
  }
  await turn()
  assert.deepEqual(calls.at(-1), ['hide', 'child', { stopActivity: true }])
})

test('a host with only listDescendants tells of a running subagent', async t => {
  const { services, addAgent, turn } = newerHost(t)
  const rows = [{ kind: 'child', id: 'a', mode: 'continuable', depth: 1 }]
  services.subagents = { listDescendants: async () => rows }
  const subagent = Object.assign(addAgent('a'), { status: 'running' })
  assert.match(await turn(), /subagent is running/)
  subagent.status = 'idle'
  assert.match(await turn(), /has handed off/)
})

test('files that a program edited are listed under the later name of its calls', async t => {
  const { services, parent, turn } = newerHost(t)
  const { stream } = services.llm
  let prompt
  services.llm.stream = call => ((prompt = call.messages[0].content[0].text), stream())
  const data = { name: 'edit', arguments: { file_path: 'src/damper.js' } }
  parent.session.append({ type: 'tool/ptc-dispatch', data })
  await turn()
  assert.match(prompt, /<modified-files>\nsrc\/damper\.js\n/)
})

test('a session that is not in memory gets a prompt, and waits for the user', async t => {
  const { services, calls, turn } = newerHost(t)
  services.sessionController.create = async () => ({ sessionId: 'cold' })
  await turn()
  const [, { requestId, sessionId, mode, content }, signal] = calls.find(
    ([name]) => name === 'prompt',
  )
  assert.deepEqual(
    [typeof requestId, sessionId, mode, signal.aborted],
    ['string', 'cold', 'queue', false],
  )
  assert.match(content[0].text, /permissions could not be copied/)
})

test('a custom mix of permissions is not copied, and the child waits', async t => {
  const { services, parent, calls, turn } = newerHost(t)
  parent.session.preset = 'custom'
  await turn()
  assert.equal(services.sessions.get('child').preset, 'default')
  assert.match(calls[2][1].content[0].text, /wait for the user before starting new work\.$/)
})

test('a thrown error is a failure, and a host with no cancel leaves the child in sight', async t => {
  const { services, parent, addAgent, names, calls, turn, command } = newerHost(t)
  delete services.sessionController.cancel
  services.sessionController.create = async () => {
    addAgent('child').followup = () => parent.session.append({ type: 'turn/start', data: {} })
    return { sessionId: 'child' }
  }
  assert.match(await turn(), /has not handed off$/)
  assert.deepEqual(
    [names(), calls[1][1].title],
    [['selectModel', 'rename'], 'handoff deferred · greenery'],
  )
  services.sessionController.create = () => Promise.reject(new Error('no room'))
  assert.match((await command('handoff')).text, /could not create a session: no room/)
})

test('a loaded subagent counts only while it runs, and the log decides if the list cannot', async t => {
  const { services, parent, addAgent, turn } = newerHost(t)
  const rows = [
    { kind: 'child', id: 'a', mode: 'continuable', activity: 'running' },
    { kind: 'child', id: 'b', mode: 'one-shot' },
  ]
  const [continuable, oneShot] = [addAgent('a'), addAgent('b')]
  continuable.status = oneShot.status = 'running'
  services.subagents.listChildren = async () => rows
  assert.match(await turn(), /subagent is running/)
  for (const unreadable of [{}, [{ kind: 'diagnostic', id: 'c' }]]) {
    services.subagents.listChildren = async () => unreadable
    assert.match(await turn(), /cannot tell/)
  }

  const catalog = (childId, ageMs) =>
    parent.session.append({
      type: 'subagent/catalog',
      time: Date.now() - ageMs,
      data: { childId, mode: 'continuable' },
    })
  catalog('old', 2 * HOUR_MS)
  catalog('a', HOUR_MS / 2)
  services.subagents.listChildren = () => new Promise(() => {})
  assert.match(await turn(), /has not reported back/)

  delete services.subagents
  parent.session.append({
    type: 'user/message',
    data: { content: [], source: { kind: 'subagent-settled', senderSessionId: 'a' } },
  })
  assert.match(await turn(), /has handed off/)
})

test('an idle or one-shot subagent holds nothing back', async t => {
  const { services, addAgent, turn } = newerHost(t)
  addAgent('a')
  addAgent('b').status = 'running'
  services.subagents.listChildren = async () => [
    { kind: 'child', id: 'a', mode: 'continuable', activity: 'running' },
    { kind: 'child', id: 'b', mode: 'one-shot', activity: 'running' },
  ]
  assert.match(await turn(), /has handed off/)
})

test('a missing feature turns off only what needs it, and /context names it', async t => {
  const { sandbox, services, calls, turn, command } = newerHost(t)
  const lacking = async () =>
    [...(await command('context')).text.matchAll(/The host lacks (.*?):/g)].map(match => match[1])
  assert.deepEqual(await lacking(), ['settings.register'])
  assert.match(
    (await command('handoff', 'off')).text,
    /not saved: this host has no settings service/,
  )

  const optional = [
    'tokenMeter',
    'permissionPresets',
    'agentPresets',
    'workspaceRegistry',
    'subagents',
  ]
  for (const name of optional) delete services[name]
  assert.deepEqual(await lacking(), ['settings.register', ...optional])
  assert.match(await turn(), /has not handed off$/)
  assert.equal((await command('handoff')).kind, 'success')
  assert.deepEqual(calls[0], ['create', { cwd: sandbox.project, agentPreset: 'first' }])

  delete services.sessionController
  assert.match((await lacking())[1], /session API/)
  assert.match((await command('handoff')).text, /lacks a session API/)
  assert.equal((await command('session-log')).kind, 'success')
})

test("the card's data goes only to the owner, where the host names the caller", async () => {
  let handler
  const connection = { rpc: { handle: (_channel, given) => (handler = given) } }
  answerPage({ get: () => connection }, '/watchkeep', async () => 'card')
  const callAs = kind => handler('card', {}, undefined, { principal: { kind } })
  assert.deepEqual(await callAs('owner'), { ok: true, value: 'card' })
  await assert.rejects(callAs('guest'), /only for the owner/)
})
