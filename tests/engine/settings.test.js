import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createSandbox, startEngine } from '../support/index.js'

/** Gives an engine these sources, strongest first, and returns what a terminal command then sees. */
async function inForce(t, ...layers) {
  const box = createSandbox(t)
  const engine = await startEngine(box)
  await engine.call('session/open', { session: 's', cwd: box.project })
  const sources = layers.map((values, index) => ({ name: `source ${index}`, values }))
  const { problems } = await engine.call('settings/update', { sources })
  return { ...(await box.json(['status'])).settings, problems, box }
}

test('a bad value is named and ignored, and the other keys hold', async t => {
  const { values, problems, box } = await inForce(
    t,
    {
      maxTokens: 3,
      debounceMs: 1.5,
      usePolling: 'yes',
      max_notice_paths: 9,
      maxDifLines: 9,
      ignoredDirectories: ['a/b'],
      consolidateTurns: 2.6,
      taskMode: 'manual',
    },
    { maxTokens: 512 },
  )
  assert.deepEqual(
    problems.map(problem => problem.replace('Ignored in source 0: ', '')),
    [
      'maxDifLines is not a setting; did you mean maxDiffLines?',
      'max_notice_paths is not a setting; did you mean maxNoticePaths?',
      'debounceMs must be a whole number of at least 0, not 1.5',
      'ignoredDirectories must be a list of bare folder names, with no slashes and not "." or "..", not ["a/b"]',
      'maxTokens must be a number of at least 256, not 3',
      'usePolling must be true or false, not "yes"',
    ],
  )
  assert.deepEqual([values.maxTokens, values.debounceMs, values.consolidateTurns], [512, 75, 3])
  const doctor = await box.run(['doctor'])
  assert.equal(doctor.code, 1)
  assert.match(doctor.stdout, /Correct or remove maxTokens in source 0/)
})

test('values that contradict each other are ignored', async t => {
  const { values, problems } = await inForce(t, { maxWaitMs: 50, model: 'alone' })
  assert.deepEqual([values.maxWaitMs, values.model], [500, ''])
  assert.match(
    problems.join('\n'),
    /maxWaitMs \(50\) must be at least debounceMs \(75\)\n.*set both or neither/,
  )
  assert.equal((await inForce(t, { maxWaitMs: 50 }, { debounceMs: 0 })).values.maxWaitMs, 50)
})

test("the earlier plugin's names count, and today's name wins beside them", async t => {
  const { values, problems } = await inForce(t, {
    memoryEnabled: false,
    handoffLang: 'ZH',
    handoffBudgetRecentTokens: 5,
    handoffKeepTokens: 7,
  })
  assert.deepEqual(problems, [])
  assert.deepEqual(
    [values.autoConsolidate, values.handoffLanguage, values.handoffKeepTokens],
    [false, 'zh', 7],
  )
})

test('handoffThreshold is auto, a ratio or a token count', async t => {
  for (const [written, ...expected] of [
    ['auto', true, 0.4, 0],
    ['0.6', false, 0.6, 0],
    [60, false, 0.6, 0],
    ['95%', false, 0.95, 0],
    ['400K', false, 0.4, 400_000],
    ['96', false, 0.4, 96],
    ['5', true, 0.4, 0],
  ]) {
    const { values, problems } = await inForce(t, { handoffThreshold: written })
    assert.deepEqual(
      [values.handoffAdaptive, values.handoffThresholdRatio, values.handoffThresholdTokens],
      expected,
    )
    assert.equal(problems.length, written === '5' ? 1 : 0)
  }
})
