// A day of the benchmark's seeded week: two agents and a person in one repository.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { TODAY } from '../../bench/week/hosts.js'
import { planWeek } from '../../bench/week/plan.js'
import { Week } from '../../bench/week/play.js'

// A slow machine must not make the engine answer before it has caught up.
const patient = { ...TODAY, settings: { debounceMs: 0, maxWaitMs: 60_000 } }

test("in a day of mixed work nobody's edit is lost, and no call is held for nothing", async t => {
  const tally = await new Week(t, patient).playAll(planWeek(7, 1))
  assert.equal(tally.explain('lost', 'older.lost', 'hold.needless'), '')
  assert.ok(tally.of('hold.saved').length > 0, 'the day has calls that must be held')
  assert.ok(tally.of('recovered').length > 0, 'and edits that only `recover` has')
})
