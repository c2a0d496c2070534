import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startHandoffs } from '../support/handoff.js'

const ratio = handoffThresholdRatio => ({
  handoffAdaptive: false,
  handoffThresholdRatio,
  handoffThresholdTokens: 0,
})

test('each form saves its setting', async t => {
  const { engine, open } = await startHandoffs(t)
  const session = await open()
  for (const [input, values] of [
    ['off', { handoffEnabled: false }],
    [' ON ', { handoffEnabled: true }],
    ['0.4', ratio(0.4)],
    ['60%', ratio(0.6)],
    ['95', ratio(0.95)],
    ['auto', { handoffAdaptive: true }],
    ['threshold 400k', { handoffAdaptive: false, handoffThresholdTokens: 400_000 }],
    ['threshold 40', ratio(0.4)],
    ['threshold auto', { handoffAdaptive: true }],
    ['target 32.5K', { handoffTargetTokens: 32_500 }],
    ['keep\u30000', { handoffKeepTokens: 0 }],
    ['budget  summary 8000', { handoffTargetTokens: 8000 }],
    ['budget recent 200k', { handoffKeepTokens: 200_000 }],
    ['thinking session', { handoffSummaryThinking: 'session' }],
    ['pending wait', { handoffPendingQuestion: 'wait' }],
    ['lang zh', { handoffLanguage: 'zh' }],
    ['lang auto', { handoffLanguage: 'auto' }],
  ]) {
    assert.match((await session.command(input)).text, /^Saved\./, input)
    assert.deepEqual(engine.of('settings/save').at(-1), { values })
  }
})

test('a bad argument gives the usage or the range, and changes nothing', async t => {
  const { engine, open, once, effects } = await startHandoffs(t)
  const session = await open()
  for (const [expected, ...inputs] of [
    [/^Usage:\n/, 'soon', 'now please', 'status x', 'on off', 'budget', 'budget all 5', '%s'],
    [
      /from 0\.1 to 0\.95/,
      '0.05',
      '1',
      '96',
      '100%',
      '-0.5',
      '400k',
      '0.4 x',
      '1.2.3',
      'threshold',
      'threshold 5%',
    ],
    [/from 8000 to 200000/, 'target 7999', 'target 201k', 'target', 'target 0x4000', 'target 1e4'],
    [/from 0 to 200000/, 'keep -1', 'keep k', 'keep 5 6', `keep ${'9'.repeat(400)}`],
    [/off or session/, 'thinking high'],
    [/defer or wait/, 'pending'],
    [/auto.*en.*zh/, 'lang klingon', 'lang fr'],
  ]) {
    for (const input of inputs) {
      const { kind, text } = await session.command(input)
      assert.equal(kind, 'error', input)
      assert.match(text, expected, input)
    }
  }
  assert.deepEqual([engine.of('settings/save'), effects()], [[], []])
  once('settings/save', () => Promise.reject(new Error('the file is read-only')))
  assert.deepEqual(await session.command('off'), {
    kind: 'error',
    text: 'The setting was not saved: the file is read-only.',
  })
})

test('the status shows what is in force, and a change governs the next decision', async t => {
  const { open } = await startHandoffs(t)
  const session = await open()
  assert.equal(
    await session.status(),
    `Automatic handoff: on
Context: 95000 / 200000 tokens (48%)
Threshold: 90000 tokens
Mode: adaptive, target 64000 tokens
Keep: 20000 tokens
Thinking: off
Pending question: defer
Language: auto (now en)
This session: has not handed off`,
  )
  await session.command('60%')
  assert.match(
    await session.status(),
    /Threshold: 120000 tokens\nMode: fixed, at 60% of the window/,
  )
  assert.equal((await session.endTurn()).outcome, 'idle')
  await session.command('auto')
  assert.equal((await session.endTurn()).outcome, 'done')
  const small = await open(undefined, { window: 32_768 })
  assert.match(await small.status(), /^Threshold: none: the window is too small/m)
})
