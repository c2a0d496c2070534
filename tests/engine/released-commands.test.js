// A program that was written for a release's commands still works.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { layOut, readRecording } from '../../rig/releases/frozen.js'
import { createPlayer } from '../../rig/releases/player.js'
import { createSandbox } from '../support/index.js'
import { RELEASE, replay } from '../support/released.js'

test('the help still has every command and flag', async t => {
  const player = createPlayer(createSandbox(t))
  assert.deepEqual(await replay(player, readRecording(RELEASE, 'help')), [])
})

test('every command keeps its exit code and its JSON, on success and on failure', async t => {
  const player = createPlayer(layOut(t, RELEASE))
  assert.deepEqual(await replay(player, readRecording(RELEASE, 'commands')), [])
})
