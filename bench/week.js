// A seeded week of mixed work by two agents and a person, against this engine and release 1.0.0.
// BENCH_SEED chooses the week. BENCH_EXPLAIN=misses prints each miss after the steps that led to it;
// it also takes `all`, for every step, or kinds of finding from ROWS, such as `hold.survived,untold`.
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import * as bench from './support/index.js'
import { firstRelease, TODAY } from './week/hosts.js'
import { planWeek } from './week/plan.js'
import { Week } from './week/play.js'

const { BENCH_SEED = '1', BENCH_EXPLAIN, BENCH_FIRST_RELEASE } = process.env
const DAYS = bench.size(5, 1)
const MISSES = ['lost', 'older.lost', 'unattributed.lost', 'hold.needless']

/** What became of a destroyed edit. @param {string} prefix of the kinds */
const fates = prefix => ({
  'Lost for good': `${prefix}lost`,
  'Named, and given back by `recover`': `${prefix}recovered`,
  'Not named, but `recover` has it': `${prefix}kept`,
  'Still in git': `${prefix}inGit`,
})

/** Each table's rows, with the kind of finding that a row counts. */
const ROWS = {
  "Others' edits, made during the session, that it destroyed unseen": fates(''),
  'Apart: edits older than the session, that it destroyed unseen': fates('older.'),
  Holds: {
    "It would have destroyed another's lines": 'hold.saved',
    "It would have undone another's removal, formatting or output": 'hold.undone',
    Needless: 'hold.needless',
    'Apart: `mv` or `sed -i`, and the unseen edit would have survived': 'hold.survived',
  },
  "Apart: changes with no known author, made during the agent's own command": {
    ...fates('unattributed.'),
    'Destroyed by that same command': 'withinCommand',
    "Holds for another's change": 'hold.unattributed',
    "Holds for its own script's change": 'hold.ownScript',
    'Changes to read files that were never told': 'unattributed.untold',
  },
  Telling: {
    'Changes to read files that were never told': 'untold',
    'Notices when nobody else had done anything': 'ownNotice',
    'Extra steps at the end of a turn': 'extraStep',
  },
}

if (!/^\d+$/.test(BENCH_SEED))
  throw new Error(`BENCH_SEED must be a whole number, not ${BENCH_SEED}`)
if (!BENCH_FIRST_RELEASE) throw new Error('run this as scripts/bench week, which builds 1.0.0')

const plan = planWeek(Number(BENCH_SEED), DAYS)
const releases = [firstRelease(BENCH_FIRST_RELEASE), TODAY]
const tallies = await Promise.all(
  releases.map(release => bench.withScope(scope => new Week(scope, release).playAll(plan))),
)
const [then, now] = tallies

/** @param {string[]} texts */
const tokensOf = texts => texts.reduce((sum, text) => sum + countTokens(text), 0)

/** @type {(name: string, figure: (tally: typeof now) => number) => Record<string, string | number>} */
const row = (name, figure) => ({
  '': name,
  ...Object.fromEntries(releases.map((release, at) => [release.name, figure(tallies[at])])),
})

if (BENCH_EXPLAIN === 'all') console.log(now.transcript())
else if (BENCH_EXPLAIN)
  console.log(now.explain(...(BENCH_EXPLAIN === 'misses' ? MISSES : BENCH_EXPLAIN.split(','))))

bench.table(`Seed ${BENCH_SEED}, days: ${DAYS}. Tokens are those of o200k_base`, [
  row("The agents' calls", tally => tally.calls),
  row('Notices', tally => tally.notices.length),
  row('Holds', tally => tally.reasons.length),
  row('Tokens of notices', tally => tokensOf(tally.notices)),
  row("Tokens of notices and holds' reasons", tally =>
    tokensOf([...tally.notices, ...tally.reasons]),
  ),
])
for (const [title, rows] of Object.entries(ROWS)) {
  bench.table(
    title,
    Object.entries(rows).map(([name, kind]) => row(name, tally => tally.of(kind).length)),
  )
}
bench.targets([
  { name: "Others' edits lost for good", value: now.of('lost').length, unit: 'edits', atMost: 0 },
  { name: 'Needless holds', value: now.of('hold.needless').length, unit: 'holds', atMost: 0 },
  {
    name: 'Tokens of notices, to 1.0.0',
    value: tokensOf(now.notices) / tokensOf(then.notices),
    atMost: 0.5,
  },
])
