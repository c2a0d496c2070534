// The agent goes on when the engine dies, hangs or is missing.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { binary, createHost, repository, startHost, succeeded, until } from '../support/index.js'
import { listedIn, noticesIn, QUIET, reads, rowPatch, textOf } from '../support/notices.js'
import { stateOf } from '../support/processes.js'

const files = { 'a.txt': 'one\n', 'b.txt': 'one\n' }

const enginePid = async sandbox => (await sandbox.json(['status'])).server.serving[0]?.pid

test('in the web host', async t => {
  const patch = rowPatch({ maxWaitMs: 2000 })
  const env = { WATCHKEEP_VERBOSE: '1' }
  const { sandbox, model, web } = await startHost(t, { files, patch, env, settings: QUIET })
  const id = await web.createSession()
  async function turn(...replies) {
    model.script(...replies)
    const { events, reason } = await web.prompt(id, 'Go on.')
    assert.equal(reason.kind, 'completed')
    return noticesIn(events)
  }
  const successorOf = pid =>
    until(async () => ![pid, undefined].includes(await enginePid(sandbox)), 'a new engine')
  await turn({ tools: [reads('a.txt')] }, 'Read.')

  await t.test(
    'an engine killed in mid-turn is replaced, and no read file is forgotten',
    async () => {
      const pid = await enginePid(sandbox)
      const isSaved = name => /read-files\/\w+$/.test(name)
      await until(() => fs.readdirSync(sandbox.stateDir, { recursive: true }).some(isSaved))
      async function killAndEdit() {
        process.kill(pid, 'SIGKILL')
        await successorOf(pid)
        // Answered after the reads that the new engine is told again.
        await web.command(id, '/context')
        sandbox.write({ 'a.txt': 'two\n', 'b.txt': 'two\n' })
        return { tools: [reads('missing.txt')] }
      }
      const notices = await turn({ tools: [reads('b.txt')] }, killAndEdit, 'Done.')
      assert.equal(notices.length, 1)
      assert.match(textOf(notices[0]), /resumed/)
      // Only a read file gets a diff.
      assert.match(textOf(notices[0]), /- modified: "a\.txt"\n( .*\n)+- modified: "b\.txt"\n +@@/)
      assert.match((await web.command(id, '/context')).text, /Restarted 1 time.*SIGKILL/)
      assert.match(web.process.stderr, /^watchkeep: .*SIGKILL; restarting it$/m)
    },
  )

  await t.test('a stopped engine is waited for once, and catches up when it goes on', async () => {
    const pid = await enginePid(sandbox)
    process.kill(pid, 'SIGSTOP')
    sandbox.write('a.txt', 'three\n')
    // A wait at each of these steps would outlast the engine, which is killed after ten seconds.
    const steps = Array.from({ length: 6 }, () => ({ tools: [reads('b.txt')] }))
    assert.deepEqual(await turn(...steps, 'Done.'), [])
    assert.equal(stateOf(pid), 'T')
    process.kill(pid, 'SIGCONT')
    await until(async () => (await web.command(id, '/context')).kind === 'success')
    assert.deepEqual((await turn('Noted.')).map(textOf).map(listedIn), [['- modified: "a.txt"']])
  })

  await t.test('an engine that stays stopped is killed and replaced', async () => {
    const pid = await enginePid(sandbox)
    process.kill(pid, 'SIGSTOP')
    sandbox.write('b.txt', 'four\n')
    assert.deepEqual(await turn('Done.'), [])
    await successorOf(pid)
    assert.equal(stateOf(pid), undefined)
    assert.ok(listedIn(textOf((await turn('Noted.'))[0])).includes('- modified: "b.txt"'))
    assert.match((await web.command(id, '/context')).text, /stopped answering/)
  })

  await t.test('a stopped engine does not outlive a host that is killed', async () => {
    const pid = await enginePid(sandbox)
    process.kill(pid, 'SIGSTOP')
    await web.stop('SIGKILL')
    await until(() => stateOf(pid) === undefined, 'the engine to end')
  })
})

test('a headless run ends well though its engine is stopped', async t => {
  const options = { files, settings: QUIET, profiles: ['headless'] }
  const { sandbox, model, home } = await createHost(t, options)
  let pid
  async function stopEngine() {
    pid = await until(() => enginePid(sandbox))
    process.kill(pid, 'SIGSTOP')
    return { tools: [reads('a.txt')] }
  }
  model.script(stopEngine, 'Done.')
  assert.match(succeeded(await home.headless('Read it.')).stdout, /Done\./)
  assert.equal(stateOf(pid), undefined)
})

test('a check that is always answered too late still reaches the model, once', async t => {
  const env = { WATCHKEEP_BIN: path.join(repository, 'tests/fixtures/slow-checks.js') }
  const options = { files, settings: QUIET, profiles: ['headless'] }
  const { sandbox, model, home } = await createHost(t, {
    ...options,
    env: { ...env, ENGINE: binary },
  })
  const isTold = ({ text }) => text.includes('- created: "new.txt"')
  model.route = async request => {
    if (request.kind !== 'agent') return undefined
    if (model.of('agent').length === 1) {
      await until(async () => /Watching/.test((await sandbox.run(['status'])).stdout))
      sandbox.write('new.txt')
    }
    // One more step, which the answer to the check before the notice was logged is just in time for.
    const isOver = model.of('agent').filter(isTold).length === 2 || model.of('agent').length > 10
    return isOver ? 'Done.' : { tools: [reads('a.txt')] }
  }
  succeeded(await home.headless('Read it.'))
  assert.ok(model.of('agent').findIndex(isTold) >= 2)
  assert.equal(model.of('agent').at(-1).text.split('- created: "new.txt"').length - 1, 1)
})

test('with no binary the agent works, and the user is told once how to build it', async t => {
  const env = { WATCHKEEP_BIN: '/nowhere/watchkeep' }
  const { model, home } = await createHost(t, { files, env, profiles: ['headless'] })
  model.script({ tools: [reads('a.txt')] }, 'Done.')
  const { stdout, stderr } = succeeded(await home.headless('Read it.'))
  assert.match(stdout, /Done\./)
  assert.equal(stderr.match(/scripts\/build/g).length, 1)
})
