// A hold in the real DSH when something comes between it and the repeat, or the engine fails.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { engineOf } from '../../rig/web.js'
import { runs, tapEngine, tools } from '../support/calls.js'
import { assertHeld, HOLD, overwrites, startTeam, theirLine, timesIn } from '../support/guard.js'
import { createSandbox, until } from '../support/index.js'

test('between a hold and its repeat', async t => {
  const { sandbox, model, web, beginWith } = await startTeam(t)

  /** Holds an overwrite, and stays in that step until `release` is called. */
  async function holdAndWait(file) {
    const session = await beginWith(file)
    const [waiting, go] = ['waiting', 'go'].map(name => sandbox.path(`../${file}.${name}`))
    const wait = runs(`touch ${waiting}; until [ -e ${go} ]; do sleep 0.05; done`)
    model.script(session.overtaken(overwrites(file), wait))
    await web.send(session.id, 'Go on.')
    await until(() => sandbox.exists(waiting), 'the second call to start')
    return { ...session, release: () => sandbox.write(go) }
  }

  async function holdAndCancel(file) {
    const session = await holdAndWait(file)
    await web.rpc('session.cancel', { sessionId: session.id })
    await web.idle(session.id)
    return session
  }

  /** The request that leads to the repeat holds the reason once, and the repeat runs. */
  async function assertInformedRepeat({ turn }, file) {
    const [repeated] = await turn(tools(overwrites(file)))
    const asked = model.of('agent').at(-2)
    assert.equal(timesIn(asked, HOLD), 1)
    assert.equal(timesIn(asked, theirLine(file)), 1)
    assert.equal(repeated.file, 'mine\n')
  }

  await t.test('the turn is cancelled', async () => {
    await assertInformedRepeat(await holdAndCancel('a.txt'), 'a.txt')
  })

  await t.test('the step that would carry the reason is rejected', async () => {
    const session = await holdAndCancel('b.txt')
    assert.equal((await web.prompt(session.id, 'Reject this.')).reason.kind, 'blocked')
    await assertInformedRepeat(session, 'b.txt')
  })

  await t.test('the request that carries it fails, and the reason is compacted away', async () => {
    const session = await holdAndCancel('c.txt')
    model.script({ status: 400 })
    assert.equal((await web.prompt(session.id, 'Think it over.')).reason.kind, 'error')
    model.scriptFor('compaction', 'A file was read.')
    assert.equal((await web.command(session.id, '/compact')).kind, 'success')
    await assertInformedRepeat(session, 'c.txt')
    assert.doesNotMatch(model.of('agent').at(-2).text, /Error: \[Watchkeep\]/)
  })

  await t.test('the engine is replaced', async () => {
    const { id, release } = await holdAndWait('d.txt')
    const pid = engineOf(web)
    process.kill(pid, 'SIGKILL')
    const serving = async () => (await sandbox.json(['status'])).server.serving[0]?.pid
    await until(async () => ![pid, undefined].includes(await serving()), 'a new engine')
    // The new engine may hold it once more.
    model.script(tools(overwrites('d.txt')), tools(overwrites('d.txt')), 'Done.')
    release()
    await web.idle(id)
    assert.ok(model.of('agent').at(-3).text.includes(theirLine('d.txt')))
    assert.equal(sandbox.read('d.txt'), 'mine\n')
  })
})

test('a call runs when the engine', async t => {
  const { web, beginWith } = await startTeam(t, { config: { maxWaitMs: 2000 } })
  const ran = ({ results, file }) => assert.deepEqual([results, file], [['(no output)'], 'mine\n'])

  await t.test('is frozen, and the guard is back when it goes on', async () => {
    const first = await beginWith('a.txt')
    const pid = engineOf(web)
    const freeze = () => (process.kill(pid, 'SIGSTOP'), first.overtaken(overwrites('a.txt'))())
    ran((await first.turn(freeze))[0])
    process.kill(pid, 'SIGCONT')
    await until(async () => (await web.command(first.id, '/context')).kind === 'success')
    const { turn, overtaken } = await beginWith('b.txt')
    assertHeld((await turn(overtaken(overwrites('b.txt'))))[0], 'b.txt')
  })

  await t.test('is killed while the call waits for it', async () => {
    const { id, turn, overtaken } = await beginWith('c.txt')
    const pid = engineOf(web)
    // Frozen first, or its successor might be there in time to hold the call.
    const freeze = () => (process.kill(pid, 'SIGSTOP'), overtaken(overwrites('c.txt'))())
    async function kill() {
      const isCall = ({ type, data }) => type === 'tool/call' && data.name === 'bash'
      await until(async () => (await web.events(id)).some(isCall), 'the call')
      process.kill(pid, 'SIGKILL')
    }
    const [[after]] = await Promise.all([turn(freeze), kill()])
    ran(after)
  })
})

test('a hold that comes late is dropped, and never delivered', async t => {
  const sandbox = createSandbox(t, { git: true, files: { 'README.md': 'Hello\n' } })
  const { env, newEvents } = tapEngine(sandbox)
  const { beginWith } = await startTeam(t, { sandbox, env, config: { maxWaitMs: 2000 } })
  const { turn, overtaken } = await beginWith('a.txt')
  const [after, later] = await turn(overtaken(overwrites('a.txt # late')), tools(runs('true')))
  assert.deepEqual([after.results, after.file], [['(no output)'], 'mine\n'])
  assert.equal(timesIn(later, HOLD), 0)
  assert.equal(newEvents('delivered').length, timesIn(later, '[Workspace notice]'))
  assert.match(later.text, /"a\.txt"\n.*LOST[^]*\+theirs in a\.txt/)
})

test('in a log format from the future nothing is held', async t => {
  const { beginWith } = await startTeam(t, { release: 'future' })
  const { turn, overtaken } = await beginWith('a.txt')
  const [after] = await turn(overtaken(overwrites('a.txt')))
  assert.deepEqual([after.results, after.file], [['(no output)'], 'mine\n'])
})
