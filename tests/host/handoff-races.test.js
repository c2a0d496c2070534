// Each race of a handoff in the real host, made by holding the model's reply or the host's call.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { DOCUMENT } from '../support/handoff.js'
import { OVER_THRESHOLD, startHandoffHost } from '../support/handoff-host.js'
import { until } from '../support/index.js'
import { ERRORS } from '../support/session-logs.js'

const never = () => new Promise(() => {})

test('races with a handoff', async t => {
  const host = await startHandoffHost(t)
  const { sandbox, model, web, before, script, longSession, cross, settled, newSessions } = host
  const summaries = () => model.of('aux').length

  /** Sends a message whose turn stays open until `release`. */
  function heldTurn(id) {
    const [asked, released] = [Promise.withResolvers(), Promise.withResolvers()]
    return {
      async start() {
        script(id, () => (asked.resolve(), released.promise))
        await web.send(id, '还有一件事。')
        await asked.promise
      },
      started: asked.promise,
      async release() {
        released.resolve({ text: '办好了。', promptTokens: OVER_THRESHOLD })
        await web.idle(id)
      },
    }
  }

  /** The next turn's end hands off, with what was said meanwhile. */
  async function assertHandsOff(id) {
    assert.match(await settled(id), /has handed off/)
    const [child, ...others] = await newSessions()
    assert.deepEqual([child.title, child.hidden, others], ['↪ handoff · Mock title', false, []])
    const { text } = await host.firstRequest(child.id)
    await web.idle(child.id)
    sandbox.remove(DOCUMENT)
    return text
  }

  async function assertAbandoned(id, turn, inspect) {
    await turn.started
    assert.match(await settled(id), /has not handed off$/)
    await inspect(await newSessions())
    assert.deepEqual([sandbox.exists(DOCUMENT), sandbox.exists(ERRORS)], [false, false])
    await turn.release()
    assert.match(await assertHandsOff(id), /还有一件事。\n\n## assistant\n办好了。/)
  }

  await t.test('a message that was queued during the turn', async () => {
    const id = await longSession()
    const [turn, calls] = [heldTurn(id), summaries()]
    script(id, async () => {
      void turn.start()
      await until(async () => JSON.stringify(await web.events(id)).includes('还有一件事'))
      return { text: '完成。', promptTokens: OVER_THRESHOLD }
    })
    await web.send(id, '收尾。')
    await assertAbandoned(id, turn, fresh => assert.deepEqual([fresh, summaries()], [[], calls]))
  })

  await t.test('a message just before the summary', async () => {
    const id = await longSession()
    const [turn, calls] = [heldTurn(id), summaries()]
    before('listChildren', turn.start)
    void cross(id)
    await assertAbandoned(id, turn, fresh => assert.deepEqual([fresh, summaries()], [[], calls]))
  })

  await t.test('a message during the summary', async () => {
    const id = await longSession()
    const turn = heldTurn(id)
    model.scriptFor('aux', () => turn.start().then(() => '## Goal\nA summary.'))
    void cross(id)
    await assertAbandoned(id, turn, fresh => assert.deepEqual(fresh, []))
  })

  await t.test('a message while the new session is prepared', async () => {
    const id = await longSession()
    const turn = heldTurn(id)
    before('selectModel', turn.start)
    void cross(id)
    await assertAbandoned(id, turn, fresh =>
      assert.partialDeepStrictEqual(fresh, [
        { title: 'handoff deferred · Mock title', hidden: true, blank: true },
      ]),
    )
  })

  for (const cancels of [true, false]) {
    await t.test(
      `a message during delivery, when cancelling ${cancels ? 'works' : 'fails'}`,
      async () => {
        const id = await longSession()
        const turn = heldTurn(id)
        const childAsked = Promise.withResolvers()
        model.script(() => (childAsked.resolve(), never()))
        before('delivered', () => childAsked.promise.then(turn.start))
        before('cancel', () => cancels)
        void cross(id)
        await assertAbandoned(id, turn, async ([child]) => {
          assert.deepEqual([child.title, child.hidden], ['handoff deferred · Mock title', cancels])
          if (!cancels) assert.equal(child.running, true)
          if (!cancels) await web.rpc('session.cancel', { sessionId: child.id })
          await web.idle(child.id)
        })
      },
    )
  }

  await t.test('a whole turn that ends during the summary', async () => {
    const id = await longSession()
    const calls = summaries()
    model.scriptFor(
      'aux',
      () => cross(id, '插一句。').then(() => '## Goal\nThe stale summary.'),
      '## Goal\nThe new summary.',
    )
    await cross(id)
    assert.match(await assertHandsOff(id), /The new summary.*插一句/s)
    assert.equal(summaries(), calls + 2)
  })

  for (const listed of [true, false]) {
    await t.test(
      `a background subagent, when listing them ${listed ? 'works' : 'fails'}`,
      async () => {
        const id = await longSession()
        const finished = Promise.withResolvers()
        model.script(() => finished.promise)
        script(id, { tools: [['subagent', { description: 'Count', prompt: 'Count the plants.' }]] })
        before('listChildren', () => listed)
        await cross(id)
        assert.match(await settled(id), /Skipped since .*: a background subagent is running/)
        assert.deepEqual(await newSessions(), [])

        script(id, { text: '一共七盆。', promptTokens: OVER_THRESHOLD })
        before('listChildren', () => listed)
        finished.resolve('Seven.')
        await until(async () => /has handed off/.test(await host.status(id)), 'the handoff')
        assert.match(await assertHandsOff(id), /一共七盆/)
      },
    )
  }

  await t.test('/handoff during a turn, with another message queued behind it', async () => {
    const id = await longSession()
    const [first, second] = [heldTurn(id), heldTurn(id)]
    await web.command(id, '/handoff off')
    await first.start()
    assert.match((await web.outcome(id, '/handoff')).text, /when it ends/)
    void second.start()
    await until(async () => JSON.stringify(await web.events(id)).split('还有一件事').length > 3)
    void first.release()
    await second.started
    assert.match(await settled(id), /hands off when this turn ends/)
    assert.deepEqual(await newSessions(), [])
    await second.release()
    await assertHandsOff(id)
    await web.command(id, '/handoff on')
  })

  await t.test('Stop starts no other agent, even after /handoff', async () => {
    const id = await longSession()
    script(id, { tools: [['glob', { pattern: '*.txt' }]], promptTokens: OVER_THRESHOLD })
    await heldTurn(id).start()
    await web.outcome(id, '/handoff')
    await web.rpc('session.cancel', { sessionId: id })
    await web.idle(id)
    assert.match(await settled(id), /Context: 150\d{3} .*has not handed off$/s)
    assert.deepEqual(await newSessions(), [])
  })

  await t.test('a failed summary leaves the session whole, and backs off', async () => {
    const id = await longSession()
    model.scriptFor('aux', { status: 500, error: 'overloaded' })
    await cross(id)
    assert.match(await settled(id), /Last attempt: the model call failed/)
    assert.match(sandbox.read(ERRORS), /^\S+ \[handoff\] .*overloaded.*\n$/)
    const calls = summaries()
    assert.equal((await cross(id)).text, '完成。')
    assert.match(await settled(id), /failed less than 5 minutes ago/)
    assert.deepEqual([summaries(), await newSessions()], [calls, []])
    assert.equal((await web.outcome(id, '/handoff now')).kind, 'success')
    await assertHandsOff(id)
  })
})
