// A host that was written for a release's protocol still works.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createProject, readRecording } from '../../rig/releases/frozen.js'
import { createPlayer } from '../../rig/releases/player.js'
import { breaks, RELEASE, replay } from '../support/released.js'

test('a recorded day with a host plays again', async t => {
  const { committed, exchanges } = readRecording(RELEASE, 'protocol')
  const sandbox = createProject(t, committed)
  const player = createPlayer(sandbox)
  const broken = await replay(player, exchanges)
  const { engine } = await player.host()
  await engine.close()

  await t.test('every method, slash command and setting answers in its shape', () => {
    assert.deepEqual(broken, [])
  })

  await t.test('the engine makes each of its own requests, with their params', () => {
    const found = readRecording(RELEASE, 'requests').flatMap(({ method, params }) =>
      breaks([params], engine.of(method), method),
    )
    assert.deepEqual(found, [])
  })

  await t.test('each decision is given its facts, and answers in its shape', async () => {
    const { decisions } = await sandbox.json(['policy', 'log', '--full', '--limit', '1000'])
    const found = readRecording(RELEASE, 'decisions').flatMap(({ name, facts, answer }) => {
      const made = decisions.filter(decision => decision.name === name)
      return breaks([{ facts, answer }], made, name)
    })
    assert.deepEqual(found, [])
  })
})
