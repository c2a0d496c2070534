// What memory costs a long session in the real DSH, and what a pass and a write cost as it grows.
import {
  createSandbox,
  medianTime,
  size,
  startHost,
  table,
  targets,
  withScope,
} from './support/index.js'
import {
  CONTEXT,
  documentOf,
  extendsPrevious,
  idIn,
  MEMORY,
  memory,
  numbered,
  startMemory,
} from '../tests/support/memory.js'

const TURNS = size(100, 20)
const CHANGES = 10
const MEMORY_CHARS = 30_000
const RUNS = size(15, 3)

/** @param {number} n */
const fact = n =>
  `Run \`make bed-${String(n).padStart(5, '0')}\` before sowing, because the plan for that bed is generated.`

/** @param {number} chars */
const memoryOf = chars => documentOf(numbered(Math.ceil(chars / (fact(0).length + 3)), fact))

/**
 * One addition and one revision, as a model would ask for them.
 * @param {string} prompt
 * @param {number} n
 */
const change = (prompt, n) => ({
  add: [{ text: `Bed ${n} drains badly, so it is watered every third day and never at night.` }],
  revise: [{ id: idIn(prompt, fact(n)), text: `${fact(n)} It takes a minute.` }],
})

/** @param {import('../rig/scope.js').Scope} scope */
async function longSession(scope) {
  const context = `# Project Context\n\n## Summary\n\n${'Sowing the spring beds. '.repeat(60)}\n`
  const files = { [MEMORY]: memoryOf(MEMORY_CHARS), [CONTEXT]: context }
  const off = { autoConsolidate: false, autoLearn: false, handoffEnabled: false, forceDedupeMs: 0 }
  const { sandbox, model, web } = await startHost(scope, {
    files,
    settings: { 'project-context': off },
  })
  const session = await web.createSession()
  let [changed, resent, changes] = [0, files[MEMORY].length + context.length, 0]
  for (let turn = 1; turn <= TURNS; turn++) {
    await web.prompt(session, `Turn ${turn}.`)
    if (turn % (TURNS / CHANGES) !== 1) continue
    const before = sandbox.read(MEMORY).split('\n')
    model.scriptFor('aux', ({ text }) => JSON.stringify(change(text, turn)))
    await web.outcome(session, '/context-update')
    const after = sandbox.read(MEMORY).split('\n')
    const differing = [...before, ...after].filter(
      line => before.includes(line) !== after.includes(line),
    )
    changes += Math.sign(differing.length)
    changed += differing.join('\n').length
    resent += after.join('\n').length + context.length
  }
  const requests = model.of('agent')
  /** @type {string[]} */
  const messages = requests.at(-1)?.body.messages.map((/** @type {any} */ m) => m.content ?? '')
  const ours = /## Project Memory[^]*<\/project-context>|^Project memory changed[^]*/
  const injected = messages.flatMap(message => message.match(ours) ?? [])
  if (changes !== CHANGES || injected.length !== CHANGES + 1) {
    throw new Error(`${changes} changes led to ${injected.length} injected texts`)
  }
  return {
    extending: extendsPrevious(requests).filter(Boolean).length / (requests.length - 1),
    injected: injected.join('').length,
    least: files[MEMORY].length + context.length + changed,
    resent,
  }
}

/**
 * @param {import('../rig/scope.js').Scope} scope
 * @param {number} chars
 */
async function passOver(scope, chars) {
  const sandbox = createSandbox(scope, { files: { [MEMORY]: memoryOf(chars) } })
  const host = await startMemory(sandbox, { maxMemoryChars: 200_000 })
  const session = await host.open()
  let [passes, added, reply] = [0, 0, '']
  const passMs = await medianTime(RUNS, async () => {
    session.say('Go on.')
    host.script(
      (/** @type {any} */ call) => (reply = JSON.stringify(change(call.prompt, passes++))),
    )
    const { text } = await session.update()
    if (!text.startsWith('Updated: 1 added, 1 revised')) throw new Error(text)
  })
  return {
    'Memory, chars': chars,
    'Reply, chars': reply.length,
    'Output cap, tokens': host.calls().at(-1).maxTokens,
    'Pass without the model, ms': passMs,
    'First request, ms': await medianTime(RUNS, () => session.call('memory/briefing')),
    'Later steps, ms': await medianTime(RUNS, () => session.call('memory/version')),
    'memory add, ms': await medianTime(RUNS, () => memory(sandbox, 'add', `Added ${added++}.`)),
  }
}

const session = await withScope(longSession)
table(`Injected over ${TURNS} turns with ${CHANGES} changes`, [
  { Text: 'One copy of memory and context, and the changed lines', Chars: session.least },
  { Text: 'Watchkeep', Chars: session.injected },
  { Text: 'A new copy at each change (computed)', Chars: session.resent },
])

const passes = []
for (const chars of [3000, MEMORY_CHARS, 180_000]) {
  passes.push(await withScope(scope => passOver(scope, chars)))
}
table('The same change to a growing memory', passes)

targets([
  {
    name: 'Requests that extend the one before',
    value: 100 * session.extending,
    unit: '%',
    atLeast: 100,
  },
  {
    name: 'Injected text / one copy and the changes',
    value: session.injected / session.least,
    atMost: 1.2,
  },
  {
    name: 'Output cap for the largest memory / the smallest',
    value: passes[2]['Output cap, tokens'] / passes[0]['Output cap, tokens'],
    atMost: 1,
  },
])
