// The soak's model: it remembers the facts that it is shown, when it answers at all.
/** @import { Answer, Request } from '../../rig/model.js' */

export const FACT = /fact-\d+\b/g

/** @type {Answer[]} */
const FAILURES = [
  { status: 500 },
  { text: 'I would rather not.' },
  { text: '{"add": [{"section": "Facts", "te', finish: 'length' },
  { reasoning: 'Let me think.', finish: 'length' },
]

/** @param {Request} request one of the plugin's own */
function answerAside({ text }) {
  if (text.includes('## Open questions')) return '## Goal\nKeep the ledger.'
  const [, memory, conversation] =
    /\n<memory>\n(.*)<\/memory>.*<working-context>.*\n<conversation>\n(.*)/s.exec(text) ?? []
  if (!conversation) return '{"skill": null}'
  const known = new Set(memory.match(FACT))
  const fresh = [...new Set(conversation.match(FACT))].filter(fact => !known.has(fact))
  return JSON.stringify({
    add: fresh.map(fact => ({ section: 'Facts', text: `Keep ${fact}.` })),
    context: { title: 'Ledgers', summary: `${known.size + fresh.length} facts so far.` },
  })
}

/** @param {Request} request */
function takeStep({ body: { messages } }) {
  const sinceAnswer = messages.slice(
    messages.findLastIndex((/** @type {any} */ { role }) => role === 'assistant') + 1,
  )
  for (const { content } of sinceAnswer) {
    const file = /^Read (\S+)$/.exec(content)?.[1]
    if (file) return /** @type {Answer} */ ({ tools: [['read', { file_path: file }]] })
  }
  return 'Done.'
}

export function createModel() {
  const model = {
    flaky: true,
    calls: 0,
    failures: 0,
    /** @param {Request} request */
    route(request) {
      if (request.kind === 'agent') return takeStep(request)
      if (request.kind !== 'aux') return undefined
      const fails = ++model.calls % 3 === 0 && model.flaky
      return fails ? FAILURES[model.failures++ % FAILURES.length] : answerAside(request)
    },
  }
  return model
}
