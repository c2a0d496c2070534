import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { createSandbox, ownPidOf } from '../support/index.js'
import { startMemory } from '../support/memory.js'

test("status and /context show each host's own daily cap", async t => {
  const box = createSandbox(t)
  const thrifty = await startMemory(box, { maxDailyTokens: 11_000 })
  const lavish = await startMemory(box, { maxDailyTokens: 990_000 })
  const sessions = [await thrifty.open(), await lavish.open()]
  assert.match((await sessions[0].command('context')).text, /0 of 11000 tokens today/)
  assert.match((await sessions[1].command('context')).text, /0 of 990000 tokens today/)
  const { stdout } = await box.run(['status'])
  assert.ok(stdout.includes(`process ${ownPidOf(thrifty.engine)} has a cap of 11000`), stdout)
  assert.ok(stdout.includes(`process ${ownPidOf(lavish.engine)} has a cap of 990000`), stdout)

  await lavish.engine.close()
  const { model, settings } = await box.json(['status'])
  assert.deepEqual([model.limit, settings.values.maxDailyTokens], [11_000, 11_000])
})

test('a torn line in the ledger does not hide the next call', async t => {
  const box = createSandbox(t)
  const session = await (await startMemory(box)).open()
  const pass = () => {
    session.say('Mint spreads.')
    return session.update()
  }
  await pass()
  fs.appendFileSync(fs.globSync(`${box.stateDir}/**/spend/*.jsonl`)[0], '{"calls":1,"pur')
  await pass()
  assert.equal((await box.json(['status'])).model.calls, 2)
})
