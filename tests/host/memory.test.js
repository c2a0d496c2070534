import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import {
  copyCompat,
  createHost,
  createSandbox,
  engineOf,
  startHost,
  succeeded,
  until,
} from '../support/index.js'
import {
  adding,
  CONTEXT,
  editByHand,
  ERRORS,
  extendsPrevious,
  factsOf,
  MEMORY,
  memory,
  numbered,
} from '../support/memory.js'
import { stateOf } from '../support/processes.js'

const settingsWith = more => ({
  'project-context': { autoLearn: false, forceDedupeMs: 0, ...more },
})
const replying = reply => JSON.stringify(reply)
const never = () => new Promise(() => {})
const requestsOf = (model, id) => model.of('agent').filter(request => request.sessionId === id)
const timesIn = (request, text) => request.text.split(text).length - 1

test('a fact from one headless run is in the first request of the next', async t => {
  const settings = { 'project-context': { autoLearn: false } }
  const files = Object.fromEntries(numbered(28, n => [`bed-${n}/plants.txt`, 'basil\n']))
  const options = { git: true, files, settings, profiles: ['headless'] }
  const { sandbox, model, home } = await createHost(t, options)
  const facts = ['Deploy with `${{ secrets.TOKEN }}` set.', '罗勒每两天浇一次水。']
  const read = [...Object.keys(files), '.git/HEAD', '.git/refs/heads/main']
  model.script({ tools: read.map(file_path => ['read', { file_path }]) })
  const outsideMemory = () =>
    fs
      .readdirSync(sandbox.project, { recursive: true })
      .filter(name => !/^\.agents($|\/memory)/.test(name))
      .sort()
  const before = outsideMemory()
  for (const fact of facts) {
    model.scriptFor('aux', replying({ ...adding(fact), context: { summary: 'Deploying {{it}}.' } }))
    assert.equal(succeeded(await home.headless(`Remember: ${fact}`)).stdout, 'OK\n')
  }
  model.scriptFor('aux', '{}')
  succeeded(await home.headless('What do you know?'))

  assert.doesNotMatch(model.of('agent')[0].text, /## Project (Memory|Context)/)
  const { text } = model.of('agent').at(-1)
  assert.ok(facts.every(fact => text.includes(fact)))
  assert.match(text, /## Project Memory[^]*## Project Context[^]*Deploying \{\{it\}\}/)
  assert.equal(model.of('aux').length, 3)
  const [first, , last] = model.of('aux')
  assert.partialDeepStrictEqual(first.body, { max_tokens: 8192, thinking: { type: 'disabled' } })
  assert.match(first.text, /\[tool: read\] bed-0\/plants\.txt/)
  assert.match(last.text, /<conversation>\n## user\nWhat do you know\?\n\n## assistant\nOK\n</)
  assert.equal(sandbox.snapshot()[ERRORS], undefined)
  assert.equal(
    sandbox.git('status', '--porcelain', '-uall'),
    `?? .agents/memory/.gitattributes\n?? .agents/memory/.gitignore\n?? ${MEMORY}`,
  )
  sandbox.git('fsck', '--strict')
  assert.deepEqual(outsideMemory(), before)
  assert.doesNotMatch(model.of('agent')[1].text, /- (modified|created):/)
})

test('what an agent is given', async t => {
  const sandbox = createSandbox(t)
  copyCompat(sandbox, 'v0.1.0')
  const settings = {
    ...settingsWith({ autoConsolidate: false, handoffEnabled: false }),
    'llm-deepseek': { models: [{ id: 'deepseek-v4-flash', contextWindow: 50_000 }] },
  }
  const { model, home, web: firstBoot } = await startHost(t, { sandbox, settings })
  let web = firstBoot
  const id = await web.createSession()
  const latest = () => requestsOf(model, id).at(-1)

  await t.test('each request extends the one before, and changes come last, once', async () => {
    for (let turn = 1; turn <= 10; turn++) {
      await web.prompt(id, `Turn ${turn}.`)
      if (turn === 3) await web.command(id, '/memory add Third {{fact}}.')
      if (turn === 5) sandbox.write(CONTEXT, 'Work of another session.')
      if (turn === 7) editByHand(sandbox, sandbox.read(MEMORY).replace('make check', 'make verify'))
    }
    const requests = requestsOf(model, id)
    assert.match(requests[0].text, /## Project Memory[^]*\{\{plant name\}\}[^]*## Project Context/)
    assert.deepEqual(extendsPrevious(requests), Array(9).fill(true))
    assert.match(requests[3].body.messages.at(-1).content, /changed[^]*Third \{\{fact\}\}/)
    assert.match(requests[7].body.messages.at(-1).content, /make check[^]*make verify/)
    assert.equal(timesIn(latest(), 'Project memory changed.'), 2)
    assert.equal(timesIn(latest(), '## Project Memory'), 1)
    assert.doesNotMatch(latest().text, /Work of another session|- (modified|created):/)
  })

  await t.test('a new engine goes on from what the session was told', async () => {
    const engine = engineOf(web)
    process.kill(engine, 'SIGKILL')
    await memory(sandbox, 'add', 'While it was down.')
    await until(async () => (await web.command(id, '/memory')).kind === 'success')
    await web.prompt(id, 'Go on.')
    assert.ok(extendsPrevious(requestsOf(model, id)).every(Boolean))
    assert.equal(timesIn(latest(), 'While it was down.'), 1)
    assert.equal(timesIn(latest(), '## Project Memory'), 1)
  })

  await t.test('a hand edit made during the model call survives', async () => {
    model.scriptFor('aux', () => {
      editByHand(sandbox, `${sandbox.read(MEMORY)}- By hand.\n`)
      return replying(adding('From the pass.'))
    })
    assert.deepEqual(await web.outcome(id, '/context-update'), {
      kind: 'success',
      text: 'Updated: 1 added.',
    })
    assert.deepEqual((await factsOf(sandbox)).slice(-2), ['By hand.', 'From the pass.'])
  })

  await t.test('a fork does not bring its parent’s conversation again', async () => {
    const { sessionId: fork } = await web.rpc('session.fork', { sessionId: id })
    await web.prompt(fork, 'In the fork.')
    await web.outcome(fork, '/context-update')
    assert.match(model.of('aux').at(-1).text, /<conversation>\n## user\nIn the fork\./)
  })

  await t.test('a compaction renews the text', async () => {
    assert.equal((await web.command(id, '/compact')).kind, 'success')
    await web.prompt(id, 'After the compaction.')
    assert.match(latest().text, /<project-memory>[^]*From the pass\.\n<\/project-memory>/)
    assert.equal(timesIn(latest(), '## Project Memory'), 1)
  })

  await t.test('the request that sets off a compaction has the memory too, once', async () => {
    const full = await web.createSession()
    model.script('x '.repeat(20_000), { text: 'y '.repeat(20_000), promptTokens: 45_000 })
    const compactions = model.of('compaction').length
    for (const said of numbered(4)) await web.prompt(full, said)
    assert.ok(model.of('compaction').length > compactions)
    const copies = requestsOf(model, full).map(request => timesIn(request, '## Project Memory'))
    assert.deepEqual(copies, [1, 1, 1, 1])
  })

  await t.test('a preset without runtime context gets no memory and no updates', async () => {
    const bare = await web.createSession({ agentPreset: 'minimal' })
    await web.prompt(bare, 'One.')
    await memory(sandbox, 'add', 'Before the restart.')
    await web.prompt(bare, 'Two.')
    assert.doesNotMatch(requestsOf(model, bare).at(-1).text, /Project memory/i)
  })

  await t.test('a resumed session loads, and is given the memory as it is now', async () => {
    const undone = await web.createSession()
    await web.prompt(undone, 'One.')
    const { id: entry } = await sandbox.json(['memory', 'add', 'Taken back while offline.'])
    await web.prompt(undone, 'Two.')
    await web.stop()
    await memory(sandbox, 'forget', entry)
    web = await home.web()
    await web.prompt(id, 'Resumed.')
    assert.match(latest().text, /Before the restart\.\n<\/project-memory>/)

    await web.prompt(undone, 'Resumed.')
    const [, afterUpdate] = requestsOf(model, undone).at(-1).text.split('Taken back')
    assert.match(afterUpdate, /replaces all[^]*Before the restart\.\n<\/project-memory>/)
  })
})

test('passes in the web host', async t => {
  const settings = settingsWith({ consolidateTurns: 2 })
  const { sandbox, model, home, web: firstBoot } = await startHost(t, { settings })
  let web = firstBoot
  const id = await web.createSession()

  await t.test('a pass starts at idle, and no prompt waits for it', async () => {
    const release = Promise.withResolvers()
    model.scriptFor('aux', () => release.promise)
    for (const said of numbered(2)) await web.prompt(id, said)
    await until(() => model.of('aux').length === 1)
    assert.equal((await web.prompt(id, 'During the pass.')).text, 'OK')
    release.resolve(replying(adding('First.')))
    await until(async () => /Pass at .*updated/.test((await web.command(id, '/context')).text))
  })

  await t.test('a host killed during a call leaves no engine, and loses nothing', async () => {
    model.scriptFor('aux', never)
    await web.createSession()
    await until(() => model.of('aux').length === 2)
    const engine = engineOf(web)
    await web.process.stop('SIGKILL')
    await until(async () => (await sandbox.json(['memory'])).running === false)
    await until(() => stateOf(engine) === undefined, 'the engine to end')

    web = await home.web()
    model.scriptFor('aux', replying(adding('Second.')))
    const next = await web.createSession()
    await until(async () => (await factsOf(sandbox)).length === 2)
    assert.match(model.of('aux')[2].text, /<conversation>\n## user\nDuring the pass\./)
    await web.prompt(next, 'Hello.')
    assert.match(requestsOf(model, next)[0].text, /- First\.\n- Second\./)
  })

  await t.test('a turn cut off by the host’s exit stays pending', async () => {
    const last = await web.createSession()
    model.script(never)
    await web.send(last, 'Cut off.')
    await until(() => requestsOf(model, last).length === 1)
    await web.stop()
    assert.match(JSON.stringify(sandbox.snapshot(sandbox.stateDir)), /Cut off\./)
  })
})
