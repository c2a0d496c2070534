// `serve --socket` on Windows: the pipe's name, and who gets it.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createSandbox, startServer } from '../support/index.js'

const HASHED = /^\\\\\.\\pipe\\watchkeep-[0-9a-f]{16}$/

async function assertServes(server) {
  assert.deepEqual(await (await server.connect()).call('ping'), {})
}

test("the pipe's name depends on the state folder alone", async t => {
  const box = createSandbox(t)
  const first = await startServer(box)
  assert.match(first.path, HASHED)
  await assertServes(first)
  const elsewhere = await startServer(box, { env: { XDG_STATE_HOME: box.path('../other') } })
  assert.notEqual(elsewhere.path, first.path)
  await first.process.stop()
  const again = await startServer(box, { env: { XDG_CACHE_HOME: box.path('../other') } })
  assert.equal(again.path, first.path)
})

test("a pipe's name is used as it is, and any other path stands for one", async t => {
  const box = createSandbox(t)
  const name = `${box.root.split('/').at(-1)}-罗勒`
  const named = await startServer(box, { path: `//./pipe/${name}` })
  assert.equal(named.path, `\\\\.\\pipe\\${name}`)
  await assertServes(named)

  const byPath = await startServer(box, { path: '../new/s' })
  assert.match(byPath.path, HASHED)
  assert.equal(box.exists('../new'), false)
  for (const path of [named.path.toUpperCase(), box.path('../NEW/s')]) {
    await assert.rejects(startServer(box, { path }), /another engine is serving/)
  }
  await assert.rejects(startServer(box, { path: named.path.padEnd(300, 'x') }), /too long/)
})

test("of engines that start at once after one's death, just one serves", async t => {
  const box = createSandbox(t)
  await (await startServer(box)).process.stop('SIGKILL')
  const outcomes = await Promise.allSettled([1, 2, 3, 4].map(() => startServer(box)))
  const refused = outcomes.filter(({ status }) => status === 'rejected')
  assert.equal(refused.length, 3)
  for (const { reason } of refused) assert.match(reason.message, /another engine is serving/)
  await assertServes(outcomes.find(({ value }) => value).value)
})

test('clients that come at once are all served', async t => {
  const server = await startServer(createSandbox(t))
  await Promise.all([1, 2, 3, 4, 5, 6].map(() => assertServes(server)))
})
