// The check of what reached a request says nothing without cause, and names a passing cause as one.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { engineOf, startHost, until } from '../support/index.js'
import { memory } from '../support/memory.js'
import { QUIET, reads, rowPatch } from '../support/notices.js'

const TOO_LONG = { status: 400, error: "This model's maximum context length is 50000 tokens." }

test('in the web host', async t => {
  const { sandbox, model, web } = await startHost(t, {
    release: '',
    files: { 'a.txt': 'one\n' },
    patch: rowPatch({ maxWaitMs: 2000 }),
    settings: QUIET,
  })
  const lastRequest = () => model.of('agent').at(-1).text
  const answering = id => until(async () => (await web.command(id, '/memory')).kind === 'success')

  async function undelivered(id) {
    await answering(id)
    const { server } = await sandbox.json(['status'])
    return server.undelivered.map(({ what, reason }) => `${what}: ${reason}`)
  }

  async function promptWithEngineStopped() {
    const id = await web.createSession()
    await answering(id)
    const engine = engineOf(web)
    process.kill(engine, 'SIGSTOP')
    await web.prompt(id, 'Hello.')
    process.kill(engine, 'SIGCONT')
    return id
  }

  await t.test('an empty memory is not missed', async () => {
    assert.deepEqual(await undelivered(await promptWithEngineStopped()), [])
  })

  await t.test('nor is anything by a bare preset, a retry or a cancelled step', async () => {
    await memory(sandbox, 'add', 'First fact.')
    const bare = await web.createSession({ agentPreset: 'minimal' })
    await web.prompt(bare, 'Hello.')
    assert.deepEqual(await undelivered(bare), [])

    const id = await web.createSession()
    model.script({ status: 503 }, { tools: [reads('a.txt')] }, 'Read.')
    await web.prompt(id, 'Read.')
    assert.deepEqual(await undelivered(id), [])

    sandbox.write('a.txt', 'two\n')
    model.script(() => new Promise(() => {}))
    await web.send(id, 'Wait.')
    await until(() => lastRequest().includes('Wait.'))
    await web.rpc('session.cancel', { sessionId: id })
    await web.idle(id)
    assert.deepEqual(await undelivered(id), [])
  })

  await t.test('a step that could not wait for the memory is reported', async () => {
    const id = await promptWithEngineStopped()
    assert.doesNotMatch(lastRequest(), /First fact/)
    await until(async () => (await undelivered(id)).length > 0)
    assert.deepEqual(await undelivered(id), ['memory: the engine did not answer in time'])
    await web.prompt(id, 'Again.')
    assert.deepEqual(await undelivered(id), [])
  })

  await t.test('what a compaction takes from a retried request is only advice', async () => {
    const id = await web.createSession()
    model.script({ tools: [reads('a.txt')] }, 'x '.repeat(4000))
    await web.prompt(id, 'Read.')
    sandbox.write('a.txt', 'three\n')
    await memory(sandbox, 'add', 'Second fact.')
    model.script(TOO_LONG, 'Done.')
    await web.prompt(id, 'Go on.')
    assert.doesNotMatch(lastRequest(), /First fact|\+three/)
    assert.match((await undelivered(id)).join('\n'), /^memory: .*compacted.*\nnotices: .*compacted/)
    const { code, stdout } = await sandbox.run(['doctor'])
    assert.equal(code, 0)
    assert.doesNotMatch(stdout, /Update Watchkeep/)
  })
})
