import assert from 'node:assert/strict'
import { test } from 'node:test'
import { inside } from '../support/handoff.js'
import { OVER_THRESHOLD, startHandoffHost } from '../support/handoff-host.js'
import { until } from '../support/index.js'

const OBJECTIVE = 'Convert every glaze recipe'

test('what the web host knows of the work goes on with it', async t => {
  const beds = Array.from({ length: 10 }, (_, n) => `bed-${n}.txt`)
  const rows = 'mint and basil, watered on Monday\n'.repeat(700)
  const host = await startHandoffHost(t, { files: Object.fromEntries(beds.map(b => [b, rows])) })
  const { model, web, script, longSession, settled, newSessions, firstRequest } = host
  await web.command(await host.emptySession(), '/handoff lang en')
  const goalOf = async id => (await web.command(id, '/goal')).text
  const successor = async parent => {
    await until(async () => /has handed off/.test(await settled(parent)), 'the handoff')
    const [{ id }] = await newSessions()
    const { text } = await firstRequest(id)
    await web.idle(id)
    return { id, text }
  }

  await t.test('a session that mostly reads hands off, with its to-dos and commands', async () => {
    const parent = await host.emptySession()
    const todos = [{ content: 'Calibrate the thermocouple', status: 'pending' }]
    script(
      parent,
      { tools: [['todo_write', { todos }]] },
      { tools: [['bash', { command: 'sh -n /dev/null', description: 'Check it' }]] },
      { tools: beds.map(file_path => ['read', { file_path }]) },
      { text: 'Read. Let me know if you need anything else.', promptTokens: OVER_THRESHOLD },
    )
    await web.prompt(parent, 'Read the beds.')
    const { text } = await successor(parent)
    assert.deepEqual(inside('open-todos', text), ['- [pending] Calibrate the thermocouple'])
    assert.deepEqual(inside('worked-commands', text), ['- sh -n /dev/null'])
    assert.match(text, /take the next step/)
  })

  await t.test('a running goal stays; once paused it moves, and resumes there', async () => {
    const parent = await longSession('Tidy the recipes, please.')
    const [inRound, mayEnd] = [Promise.withResolvers(), Promise.withResolvers()]
    const round = { text: 'One more is done.', promptTokens: OVER_THRESHOLD }
    script(parent, round, round, () => (inRound.resolve(), mayEnd.promise))
    await web.command(parent, `/goal ${OBJECTIVE}`)
    await inRound.promise
    assert.match(await settled(parent), /a goal is running/)
    assert.match((await web.command(parent, '/handoff focus The blue glaze')).text, /goal pause/)
    await web.command(parent, '/goal pause')
    mayEnd.resolve(round)

    const { id, text } = await successor(parent)
    assert.deepEqual(inside('session-goal', text), [`- [paused] ${OBJECTIVE}`])
    assert.equal(inside('user-message', text).at(-1), 'The blue glaze')
    assert.doesNotMatch(text, /take the next step/)
    assert.match(await goalOf(id), /paused/)
    const requests = () => model.of('agent').filter(({ sessionId }) => sessionId === id)
    assert.equal(requests().length, 1)

    script(id, async () => (await web.command(id, '/goal pause'), 'Done.'))
    await web.command(id, '/goal resume')
    await until(() => requests()[1]?.text.includes('<goal_round>'), 'a round')
    await web.idle(id)
  })

  for (const [phase, reply, ending] of [
    ['blocked', () => 'One is done.', /wait for the user/],
    ['active', () => ({ text: 'Cut', finish: 'length' }), /take the next step/],
  ]) {
    await t.test(`a goal that is ${phase} and at rest starts no round there`, async () => {
      const parent = await longSession('Tidy the recipes, please.')
      const goal = { objective: OBJECTIVE, max_goal_rounds: 1 }
      script(parent, { tools: [['create_goal', goal]] }, 'Set.', reply)
      await web.prompt(parent, 'Keep at it.')
      await until(async () => /disarmed/.test(await goalOf(parent)), 'the goal to stop')
      await web.command(parent, '/handoff')
      const { id, text } = await successor(parent)
      assert.ok(inside('session-goal', text)[0].startsWith(`- [${phase}] ${OBJECTIVE}`))
      assert.match(text, ending)
      assert.match(await goalOf(id), new RegExp(`${phase}.*Rounds: 0/1.*disarmed`, 's'))
    })
  }
})
