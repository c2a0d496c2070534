// Scripts that were copied from a release's examples or shipped policies still work.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { createProject, readRecording, releasesFolder } from '../../rig/releases/frozen.js'
import { createPlayer } from '../../rig/releases/player.js'
import { createSandbox, succeeded } from '../support/index.js'
import { startAsking } from '../support/policies.js'
import { RELEASE, replay } from '../support/released.js'

const frozen = folder => path.join(releasesFolder, RELEASE, folder)
const decisions = readRecording(RELEASE, 'decisions')

/** Facts as the release's engine gave them, with some changed. */
const factsOf = (name, changes) => ({
  ...decisions.find(decision => decision.name === name).facts,
  ...changes,
})
const changed = path => ({ changes: [{ path, action: 'created' }] })

/** For each example, the questions that it answers itself, and what only it would say. */
const EXAMPLES = {
  'cheaper-memory': [['consolidate', factsOf('consolidate', { pending: 2 }), /only 2 messages/]],
  'company-secrets': [],
  'generated-and-migrations': [
    ['notice', changed('db/migrations/1.sql'), /WARNING: a database migration/],
    ['changes', changed('db/migrations/1.sql'), /a migration has changed/],
  ],
  'japanese-handoff': [
    ['language', factsOf('language', { messages: ['みずをやってください'] }), /"ja"/],
    ['pending_question', factsOf('pending_question', { text: 'どちらにしますか。' }), /ますか/],
    ['user_messages', { messages: ['一', '必ず水', '三'] }, /\[1,2,3\]/],
    ['prompts/handoff', factsOf('prompts/handoff', { language: 'ja' }), /[ぁ-ん]/],
    ['prompts/summary', factsOf('prompts/summary', { language: 'ja' }), /[ぁ-ん]|Japanese/],
  ],
  'polite-questions': [
    ['pending_question', factsOf('pending_question', { text: 'Done.\nAnything else?' }), /false/],
  ],
  'review-risky-skills': [
    ['skill_review', factsOf('skill_review', { body: 'Run `terraform apply`.' }), /it runs/],
  ],
  'terse-notices': [['notice', changed('a.txt'), /re-read before use/]],
}

/** Copies frozen scripts into the project, where they must pass their checks and tests. */
async function adopt(sandbox, folder) {
  fs.cpSync(frozen(folder), sandbox.path('.agents/policies'), { recursive: true })
  succeeded(await sandbox.run(['policy', 'check']))
  const { passed, tests } = await sandbox.json(['policy', 'test'])
  assert.ok(passed > 0 && passed === tests.length, JSON.stringify(tests.filter(({ ok }) => !ok)))
  succeeded(await sandbox.run(['policy', 'trust', '--yes']))
}

for (const example of fs.readdirSync(frozen('examples'))) {
  test(`the example ${example} passes its tests, and works in a serving engine`, async t => {
    const sandbox = createSandbox(t)
    await adopt(sandbox, `examples/${example}`)
    const { engine, session, ask, command } = await startAsking(sandbox)
    for (const [name, facts, expected] of EXAMPLES[example]) {
      const { decision, layer, faults } = await ask(name, facts)
      assert.deepEqual({ name, layer, faults }, { name, layer: 'project', faults: [] })
      assert.match(JSON.stringify(decision), expected)
    }
    if (example === 'cheaper-memory')
      assert.equal((await sandbox.json(['status'])).settings.values.consolidateTurns, 15)
    if (example === 'company-secrets') {
      await command('/memory add Ask EMP-123456 for the key.')
      const { sections } = await engine.call('memory/briefing', { session })
      assert.match(sections.memory, /Ask \[redacted\] for the key/)
    }
  })
}

test('copies of the shipped policies make every decision of a day with a host', async t => {
  const { committed, exchanges } = readRecording(RELEASE, 'protocol')
  const sandbox = createProject(t, committed)
  await adopt(sandbox, 'policies')
  const player = createPlayer(sandbox)
  const broken = await replay(player, exchanges)
  assert.deepEqual(
    broken.filter(text => !text.endsWith('.layer was builtin, and is project')),
    [],
  )

  const made = (await sandbox.json(['policy', 'log', '--limit', '1000'])).decisions
  for (const name of new Set(decisions.map(decision => decision.name))) {
    const layers = made.filter(decision => decision.name === name).map(({ layer }) => layer)
    assert.deepEqual([name, ...new Set(layers)], [name, 'project'])
  }
})
