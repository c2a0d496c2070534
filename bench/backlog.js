// What ten times the pending conversation costs the engine, in each way that it is handled.
import { createSandbox, size, table, targets, usageOf, withScope } from './support/index.js'
import { startMemory } from '../tests/support/memory.js'

const MESSAGES = size(3000, 300)
const MESSAGES_A_TURN = 10

/** @param {number} n */
const words = n => `Message ${n}: ${'some ordinary words about the work. '.repeat(6)}`

/**
 * @param {import('../rig/scope.js').Scope} scope
 * @param {number} count of messages
 */
async function costOf(scope, count) {
  const never = { consolidateTurns: 10_000, consolidateIntervalMs: 86_400_000 }
  const start = async () => {
    const sandbox = createSandbox(scope)
    const host = await startMemory(sandbox, never)
    /** @param {() => Promise<unknown>} work */
    const cpuMs = async work => {
      const before = usageOf(host.engine.pid).cpuMs
      await work()
      return usageOf(host.engine.pid).cpuMs - before
    }
    /** @param {number} expected */
    const expectPending = async expected => {
      const { pending } = await sandbox.json(['memory'])
      if (pending !== expected) throw new Error(`${pending} messages are pending, not ${expected}`)
    }
    return { session: await host.open(), cpuMs, expectPending }
  }

  const whole = await start()
  for (let n = 0; n < count; n++) whole.session.say(words(n))
  const atOnce = await whole.cpuMs(() => whole.session.call('memory/collect'))
  await whole.expectPending(count)
  const workedOff = await whole.cpuMs(async () => {
    while (/still pending/.test((await whole.session.update()).text));
  })
  await whole.expectPending(0)

  const { session, cpuMs, expectPending } = await start()
  const turnByTurn = await cpuMs(async () => {
    for (let n = 1; n <= count; n++) {
      if (n % MESSAGES_A_TURN === 1) session.say(words(n))
      else session.answer(words(n))
      if (n % MESSAGES_A_TURN === 0) await session.on('idle')
    }
  })
  await expectPending(count)
  return {
    'Stored at once': atOnce,
    'Stored and scheduled turn by turn': turnByTurn,
    'Worked off by passes': workedOff,
  }
}

/** @type {Record<string, number>} */
const small = await withScope(scope => costOf(scope, MESSAGES))
/** @type {Record<string, number>} */
const large = await withScope(scope => costOf(scope, 10 * MESSAGES))
const ways = Object.keys(small)
table(
  'CPU of the engine, ms',
  ways.map(way => ({
    Conversation: way,
    [`${MESSAGES} messages`]: small[way],
    [`${10 * MESSAGES} messages`]: large[way],
  })),
)
targets(
  ways.map(way => ({
    name: `${way}, ten times as much`,
    value: large[way] / small[way],
    atMost: 13,
  })),
)
