// A day of the benchmark's seeded week: two agents and a person in one repository.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { TODAY } from '../../bench/week/hosts.js'
import { planWeek } from '../../bench/week/plan.js'
import { Week } from '../../bench/week/play.js'

test("in a day of mixed work nobody's edit is lost, and no call is held for nothing", async t => {
  const tally = await new Week(t, TODAY).playAll(planWeek(7, 1))
  assert.equal(tally.explain('lost', 'older.lost', 'hold.needless'), '')
  assert.ok(tally.of('hold.saved').length > 0, 'the day has calls that must be held')
  assert.ok(tally.of('recovered').length > 0, 'and edits that only `recover` has')
})
