// A memory that is longer than agents are given.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { contextOf, hookSession } from '../support/hooks.js'
import { createSandbox } from '../support/index.js'
import {
  adding,
  documentOf,
  factsOf,
  MEMORY,
  memory,
  numbered,
  startMemory,
} from '../support/memory.js'

const SHELVES = numbered(
  420,
  n => `Shelf ${n} ${'holds bisque ware, checked weekly; '.repeat(3)}ok.`,
)
const OLD_RULE = 'Never fire the kiln alone.'
// Not worded as a rule, and longer than any room that a shelf leaves.
const NEW_RULE = `Glaze comes from the blue tins${', and the rota says who stirs it'.repeat(4)}.`

async function start(t, facts = [...SHELVES, OLD_RULE]) {
  const sandbox = createSandbox(t, { git: true, files: { [MEMORY]: documentOf(facts) } })
  const host = await startMemory(sandbox)
  const session = await host.open()
  const briefing = async more => (await session.call('memory/briefing', more)).sections.memory
  return { sandbox, host, session, briefing }
}

const WAYS = {
  'memory add': ({ sandbox }) => memory(sandbox, 'add', NEW_RULE),
  'memory add --scope personal': ({ sandbox }) =>
    memory(sandbox, 'add', '--scope', 'personal', NEW_RULE),
  async 'the tool'({ session }) {
    const given = { action: 'remember', text: NEW_RULE }
    return (await session.call('tools/call', { name: 'project_memory', arguments: given })).text
  },
  async 'a pass'({ host, session }) {
    session.say('About the glaze.')
    host.script(adding(NEW_RULE))
    return (await session.update()).text
  },
}

for (const [name, add] of Object.entries(WAYS)) {
  test(`${name} gets a rule to every host, and names what gave way`, async t => {
    const world = await start(t)
    const { sandbox, briefing } = world
    const before = await briefing()
    const said = await add(world)
    const after = await briefing()
    const gaveWay = SHELVES.filter(shelf => before.includes(shelf) && !after.includes(shelf))
    assert.ok(gaveWay.length > 0)
    assert.deepEqual(
      said.match(/Shelf \d+/g),
      gaveWay.map(shelf => shelf.match(/Shelf \d+/)[0]),
    )
    const firsts = [after]
    for (const host of ['claude', 'codex']) {
      firsts.push(contextOf(await hookSession(sandbox, host).start()))
    }
    for (const first of firsts) assert.ok(first.includes(NEW_RULE) && first.includes(OLD_RULE))
    assert.equal((await factsOf(sandbox)).length, SHELVES.length + 2)

    const { left_out } = await sandbox.json(['memory'])
    assert.deepEqual(
      left_out.map(({ text }) => text),
      SHELVES.filter(shelf => !after.includes(shelf)),
    )
    assert.match((await sandbox.run(['status'])).stdout, new RegExp(`full.*${left_out[0].id}`))
  })
}

test('a memory of nothing but rules takes one more, in a small window too', async t => {
  const { sandbox, briefing } = await start(
    t,
    SHELVES.map(shelf => `Always note: ${shelf}`),
  )
  await memory(sandbox, 'add', NEW_RULE)
  const fitted = await briefing({ window: 6000 })
  assert.ok(fitted.includes(NEW_RULE) && fitted.length < 9000)
})

test('a list nested under one item is given as far as it fits', async t => {
  const { sandbox, briefing } = await start(t, [['Shelves:', ...SHELVES].join('\n  - ')])
  await memory(sandbox, 'add', NEW_RULE)
  const given = await briefing()
  assert.ok(given.includes(NEW_RULE) && given.includes(SHELVES[300]))
  assert.ok(!given.includes(SHELVES[419]))
})
