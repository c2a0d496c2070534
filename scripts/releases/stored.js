// The use that leaves behind one of everything that a release stores.
import { said, sessionLog } from '../../tests/support/session-logs.js'
import { CONTEXT, json, proposal, steering, stepsOf, SUMMARY, USER_POLICIES } from './steps.js'

const [monday, friday, held, pending] = ['monday', 'friday', 'held', 'pending'].map(stepsOf)
const MEMORY = '.agents/memory/MEMORY.md'
const START = '# Project Memory\n\n## Beds\n\n- Mint stays in a pot.\n- 罗勒怕冷。\n'
/** Three records of this take the journal past the size at which it is rotated. */
const SEED_LIST = Array.from({ length: 200 }, (_, n) => `- Seed ${n}: ${'sow '.repeat(225)}.\n`)

/** @param {string} reason */
const declining = reason =>
  `return function(facts)\n  if facts.turns == ${reason.length} then\n` +
  `    return { run = false, reason = "${reason}" }\n  end\nend\n`

/** @type {import('../../rig/releases/player.js').Step[]} */
export const STORING = [
  { write: { [MEMORY]: START } },
  json('memory add', 'Water at dawn.'),
  { write: { [MEMORY]: `${START}${SEED_LIST.join('')}` } },
  json('memory add', 'Seeds are listed.'),
  json('memory add', 'The list is too long.'),
  json('memory restore 2'),
  json('memory add --section Tools', 'Oil the spade in `tools.txt`.'),
  {
    write: {
      '.agents/policies/consolidate.lua': declining('the team declines'),
      '.agents/policies/settings.lua': 'return { maxNoticePaths = 21 }\n',
      '.agents/policies/redact.lua': 'return { "GARDEN%-%d+" }\n',
      [`${USER_POLICIES}/consolidate.lua`]: declining('the user declines it'),
      [`${USER_POLICIES}/settings.lua`]: 'return { maxDiffLines = 33 }\n',
      '../exported.jsonl': sessionLog('imported', [said('Net the gooseberries.')]),
    },
  },
  json('policy trust --yes'),
  json('import ../exported.jsonl'),
  {
    call: 'initialize',
    params: {
      protocol: 1,
      settings: { forceDedupeMs: 0, autoConsolidate: false, handoffKeepTokens: 0 },
    },
  },

  monday.open(),
  monday.talk('Prune the quince.', 'The quince is pruned.'),
  monday.call('archive/write', { full: true }),
  { replies: [{ add: [{ text: 'Prune in winter.' }], context: CONTEXT }] },
  monday.slash('/context-update'),
  monday.call('session/close'),

  friday.open(),
  friday.talk('Mulch the rhubarb.', 'The rhubarb is mulched.'),
  friday.work(),
  friday.call('archive/write', { full: true }),
  { replies: [{ add: [{ text: 'Mulch in spring.' }], context: CONTEXT }] },
  friday.slash('/context-update'),
  { replies: [proposal('prune-trees', ['monday', 'friday'])] },
  friday.slash('/autolearn'),
  { replies: [proposal('turn-compost', ['monday'])] },
  friday.slash('/autolearn'),
  friday.slash('/autolearn reject turn-compost'),
  { replies: [proposal('mulch-beds', ['friday'])] },
  friday.slash('/autolearn'),
  friday.call('skills/idle', { events: [said('One.'), said('Two.')] }),
  { replies: [SUMMARY] },
  friday.slash('/handoff now'),
  friday.call('session/close'),

  pending.open(),
  pending.read('plants.txt'),
  pending.read('tools.txt'),
  pending.read('beds.txt'),
  pending.talk('Sow the parsnips.', 'The parsnips are sown.'),
  { replies: [{ context: CONTEXT }] },
  pending.slash('/context-update'),

  held.open(),
  held.talk('Stake the dahlias.', 'The dahlias are staked.'),
  { replies: [steering('Dahlias need stakes.')] },
  held.slash('/context-update'),
  held.call('session/close'),

  pending.talk('Thin the carrots.', 'The carrots are thinned.'),
  pending.call('archive/write', { full: true }),
  { call: 'settings/update', params: { sources: [{ name: 'host', values: { maxTokens: 4321 } }] } },
  pending.call('memory/collect'),
]

/** What the release says of its own data. A later one must say the same. */
export const READINGS = {
  memory: json('memory'),
  log: json('memory log'),
  review: json('memory review'),
  skills: json('skills list'),
  status: json('status'),
  decisions: json('policy log --full --limit 1000'),
}
