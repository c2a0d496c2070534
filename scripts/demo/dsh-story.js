// The story of the demo in DSH. A scene throws unless the model was really sent what its `proof` names.
import { createSandbox, until } from '../../rig/index.js'
import { act, narrate } from './narrator.js'
import { MIGRATION_RULE, NOTES, POLICY, POLICY_FILE, PROJECT, pricing } from './project.js'
import { calls, createStage } from './stage.js'

const TAX_QUESTION = 'What tax do we charge?'
const CENTS_RULE = 'Keep all amounts in whole cents.'
const THEIR_NOTE = 'Books are taxed at 7%.'
const OUR_NOTE = 'Prices are in cents, plus 21% tax.'

const MEMORY_REPLY = {
  add: [{ section: 'Conventions', text: MIGRATION_RULE }],
  context: {
    title: 'Tax rate',
    summary: 'The tax rate rose to 21%, and orders now store their tax.',
  },
}

const SKILL = {
  name: 'add-migration',
  description: 'Use when the database schema must change.',
  body: `1. Find the highest number in migrations/ and create the next file, NNN_topic.sql.
2. Write the change as plain SQL. Leave every earlier migration as it is.
3. Run \`make migrate\`, then the tests.`,
  reason: 'Both sessions changed the schema.',
}

const SUMMARY = `## Goal
Add refunds to the shop.
## Next steps
Write migrations/003_refunds.sql.`

export const ENDING = 'To work on a project of your own with a real model: scripts/start PROJECT'

/** @param {import('../../rig/scope.js').Scope} scope */
export async function setUp(scope) {
  narrate('\nThis is the real DeepSeek Harness with Watchkeep added, in a temporary git project.')
  const files = { ...PROJECT, [POLICY_FILE]: POLICY }
  const stage = await createStage(createSandbox(scope, { git: true, files }), 'agent')
  if (stage.web.release) narrate(`It behaves towards the plugin as ${stage.web.release} does.`)
  return stage
}

/** @type {import('./play.js').Scene<import('./stage.js').Stage>[]} */
export const SCENES = [
  {
    title: "A file changes behind the agent's back",
    point: 'Left to itself, the agent would go on trusting what it read.',
    async play(stage) {
      await stage.openSession('Tax rate')
      await stage.turn(TAX_QUESTION, {
        steps: [calls('read', { file_path: 'src/pricing.js' })],
        answer: '19%.',
      })
      stage.changeOutside('A teammate saves a new rate in src/pricing.js.', {
        'src/pricing.js': pricing('0.21'),
      })
      await stage.turn('Write a test for that rate.', {
        proof: {
          caption: "In the agent's next request",
          from: '[Workspace notice]',
          holds: ['-export const TAX_RATE = 0.19', '+export const TAX_RATE = 0.21'],
        },
        answer: 'The rate has just become 21%, so that is what I will test.',
      })
    },
  },
  {
    title: "The agent is about to destroy a teammate's edit",
    point: 'The edit comes while the model is answering, too late for any notice.',
    async play(stage) {
      const command = `printf '%s\\n' '${OUR_NOTE}' > NOTES.md`
      const overwrite = calls('bash', { command, description: 'Rewrite the notes' })
      await stage.turn('Rewrite NOTES.md with the new rate, and drop any other rates.', {
        steps: [
          calls('read', { file_path: 'NOTES.md' }),
          {
            meanwhile: () =>
              stage.changeOutside('A teammate appends a line to NOTES.md.', {
                'NOTES.md': `${NOTES}${THEIR_NOTE}\n`,
              }),
            ...overwrite,
            proof: {
              caption: 'The command is not run. This is its result',
              from: '[Watchkeep] Not run',
              holds: [`+${THEIR_NOTE}`],
            },
          },
          overwrite,
        ],
        answer:
          'Done. A teammate had just added a 7% rate for books, which I dropped as you asked.',
      })
      stage.showFile('NOTES.md', `${OUR_NOTE}\n`)
    },
  },
  {
    title: 'The team adds a rule of its own',
    point:
      "Every judgement and sentence is a Lua script. A project's scripts run once you approve.",
    async play(stage) {
      act('the team', `keeps this in ${POLICY_FILE}:\n\n${POLICY}`)
      await stage.terminal('policy', 'trust', '--yes')
      stage.changeOutside('A teammate adds a migration.', {
        'migrations/002_tax.sql': 'ALTER TABLE orders ADD tax INTEGER;\n',
      })
      await stage.turn(`Run the tests. ${MIGRATION_RULE}`, {
        proof: {
          caption: 'In the next request, with no restart',
          from: '[Workspace notice]',
          holds: ['migrations/002_tax.sql', 'run `make migrate`'],
        },
        answer: 'Understood. I will migrate first.',
      })
    },
  },
  {
    title: 'The next session remembers',
    point: 'Memory is distilled every few turns. The command only saves the wait.',
    async play(stage) {
      await stage.pass('/context-update', JSON.stringify(MEMORY_REPLY))
      await stage.openSession('Refunds')
      await stage.turn(`We need refunds. ${CENTS_RULE}`, {
        proof: {
          caption: "In the new session's first request",
          from: '## Project Memory',
          upTo: MEMORY_REPLY.context.summary,
          holds: [MIGRATION_RULE, MEMORY_REPLY.context.summary],
        },
        answer: 'That needs a new migration; the merged ones stay as they are.',
      })
    },
  },
  {
    title: 'Repeated work becomes a skill',
    point: 'A skill goes live only if two archived sessions bear it out.',
    async play(stage) {
      const skill = { ...SKILL, evidence: stage.sessions }
      await stage.pass('/autolearn', JSON.stringify({ skill }))
      await until(async () => {
        const offered = await stage.web.rpc('skill.list', { sessionId: stage.sessions.at(-1) })
        return JSON.stringify(offered).includes(SKILL.name)
      }, 'DSH to find the new skill')
      await stage.turn('Go ahead.', {
        steps: [calls('skill', { name: SKILL.name })],
        proof: {
          caption: 'The skill, as DSH loads it',
          from: '<skill_instructions>',
          upTo: '</skill_instructions>',
          holds: SKILL.body.split('\n'),
        },
        answer: 'The next file is migrations/003_refunds.sql.',
      })
    },
  },
  {
    title: 'The agent searches earlier sessions',
    point: 'Every session is archived in the project, and the agent has a tool to search them.',
    async play(stage) {
      await stage.turn('Has the tax rate come up before?', {
        steps: [calls('project_search', { query: 'tax charge' })],
        proof: {
          caption: 'What the search returns',
          from: '<project-search-results>',
          holds: [TAX_QUESTION],
        },
        answer: 'Yes, you asked about it in the first session.',
      })
    },
  },
  {
    title: 'A fresh session takes over',
    point: 'This happens by itself before the context fills. Your own words go along unchanged.',
    async play(stage) {
      // This conversation is so short that it would be carried whole, leaving nothing to summarise.
      await stage.command('/handoff keep 0')
      await stage.successor(() => stage.pass('/handoff', SUMMARY), {
        proof: {
          caption: "The fresh session's first message",
          from: 'Handoff from session',
          upTo: '</user-message>',
          holds: ['Add refunds to the shop.', CENTS_RULE],
        },
        answer: 'Carrying on with migrations/003_refunds.sql, in whole cents.',
      })
    },
  },
]
