// A model with a window of 16,384 tokens, half of which DSH's own prompt and tools take.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { tokensOf } from '../support/handoff.js'
import { startHost, until } from '../support/index.js'
import { documentOf, MEMORY, numbered } from '../support/memory.js'

const WINDOW = 16_384
const FACTS = numbered(600, n => `Keep bed ${n} watered and mulched all through the summer.`)

function route({ kind, text }) {
  if (kind !== 'aux') return undefined
  if (text.startsWith('You keep the memory')) return '{}'
  return text.includes('<existing-skills>') ? '{"skill": null}' : '## Goal\nWater the beds.'
}

test('a full memory overflows no request, of the agent or of ours', async t => {
  const models = [{ id: 'deepseek-v4-flash' }, { id: 'deepseek-v4-pro', contextWindow: WINDOW }]
  const { model, web } = await startHost(t, {
    files: { [MEMORY]: documentOf(FACTS) },
    settings: { 'llm-deepseek': { models } },
    route,
  })
  const sessionId = await web.createSession()
  const small = { provider: 'deepseek-official', model: 'deepseek-v4-pro' }
  await web.rpc('session.selectModel', { sessionId, ...small })
  for (const said of numbered(8, n => `Water bed ${n}.`)) {
    model.script('The bed is watered. '.repeat(190))
    await web.prompt(sessionId, said)
  }
  for (const line of ['/context-update', '/autolearn', '/handoff']) {
    const { kind, text } = await web.command(sessionId, line)
    assert.equal(kind, 'success', text)
  }
  await until(() => model.of('agent').at(-1).sessionId !== sessionId, 'the new session')

  assert.ok(model.of('compaction').length > 0)
  for (const { body, text } of model.of('agent')) {
    assert.equal(text.split(FACTS[0]).length, 2, 'the memory is there once')
    // As the host counts.
    assert.ok(JSON.stringify(body).length / 4 < WINDOW)
  }
  for (const { body, text } of model.of('aux')) {
    assert.ok(tokensOf(text) + body.max_tokens <= WINDOW)
  }
})
