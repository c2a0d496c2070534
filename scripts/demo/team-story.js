// The story of three hosts on one project. A scene throws unless the model was really sent what its
// `proof` names.
import { createClients } from '../../rig/clients/index.js'
import { act, narrate } from './narrator.js'
import { MIGRATION_RULE, NOTES, PROJECT } from './project.js'
import { createStage } from './stage.js'
import { playTurn } from './turn.js'

/**
 * @typedef {import('./turn.js').Step} Step
 * @typedef {Awaited<ReturnType<typeof setUp>>} TeamStage
 */

const OLD_RATE = 'export const TAX_RATE = 0.19'
const NEW_RATE = 'export const TAX_RATE = 0.21'

export const ENDING = 'To give it to your own Claude Code, Codex or DSH: build/watchkeep install'

/**
 * @param {string} name
 * @param {import('../../rig/clients/index.js').Clients['claude' | 'codex']} client
 */
function cast(name, client) {
  const { model, step } = client
  /** @param {string} prompt */
  const ask = async prompt => (await client.prompt(prompt)).text
  return {
    name,
    /** @type {(file: string) => Step} */
    reads: file => ({ does: `reads ${file}`, reply: step.read(file) }),
    /** @type {(command: string) => Step} */
    runs: command => ({ does: `runs ${command}`, reply: step.shell(command) }),
    /** @type {(file: string, from: string, to: string) => Step} */
    edits: (file, from, to) => ({ does: `edits ${file}`, reply: step.edit(file, from, to) }),
    /**
     * One turn in a new session.
     * @param {string} prompt
     * @param {import('./turn.js').Script} script
     */
    turn(prompt, script) {
      act('you', `(to ${name}) ${prompt}`)
      return playTurn({ name, model, ask }, prompt, script)
    },
  }
}

/** @param {import('../../rig/scope.js').Scope} scope */
export async function setUp(scope) {
  narrate(
    '\nThese are the real Claude Code, Codex and DeepSeek Harness, in one temporary git project ' +
      'and a temporary home folder. `watchkeep install` has added the hooks, and Codex trusts them.',
  )
  const { sandbox, claude, codex } = await createClients(scope, { files: PROJECT })
  await claude.addWatchkeep()
  await codex.addWatchkeep()
  const stage = await createStage(sandbox, 'DSH')
  return { ...stage, claude: cast('Claude Code', claude), codex: cast('Codex', codex) }
}

/**
 * @param {TeamStage} stage
 * @param {TeamStage['claude']} agent
 * @param {{ file: string, before: string, theirs: string, ours: string }} lines
 */
async function holdOverwrite(stage, agent, { file, before, theirs, ours }) {
  const edited = `${before}${theirs}\n`
  await agent.turn(`Rewrite ${file} with the new rate.`, {
    steps: [
      agent.reads(file),
      {
        meanwhile: () => stage.changeOutside(`A teammate appends to ${file}.`, { [file]: edited }),
        ...agent.runs(`echo '${ours}' > ${file}`),
        proof: {
          caption: `The command is not run. ${agent.name} is told`,
          from: '[Watchkeep] Not run',
          holds: [`+${theirs}`],
        },
      },
      agent.runs(`echo '${ours}' >> ${file}`),
    ],
    answer: 'A teammate had just added a line, so I appended mine instead.',
  })
  stage.showFile(file, `${edited}${ours}\n`)
}

/** @param {import('../../rig/model.js').Request} request of a memory pass */
function distil({ text }) {
  const rule = { section: 'Conventions', text: MIGRATION_RULE }
  return JSON.stringify({ add: text.includes(MIGRATION_RULE) ? [rule] : [] })
}

/** @type {import('./play.js').Scene<TeamStage>[]} */
export const SCENES = [
  {
    title: 'Codex edits a file that Claude Code has read',
    point: 'Left to itself, Claude Code would write a test for the old rate.',
    async play({ claude, codex, terminal }) {
      const raiseRate = () =>
        codex.turn('Raise the tax rate to 21%.', {
          steps: [codex.edits('src/pricing.js', OLD_RATE, NEW_RATE)],
          answer: 'The rate is now 21%.',
        })
      await claude.turn('Write a test for the tax rate.', {
        steps: [claude.reads('src/pricing.js'), { meanwhile: raiseRate, ...claude.runs('ls') }],
        proof: {
          caption: "In Claude Code's next request",
          from: '[Workspace notice]',
          holds: ['Codex', `-${OLD_RATE}`, `+${NEW_RATE}`],
        },
        answer: 'Codex has just made it 21%, so that is what I will test.',
      })
      act('watchkeep', (await terminal('changes')).trimEnd())
    },
  },
  {
    title: "Claude Code is about to destroy a teammate's edit",
    point: 'The edit comes while the model is answering, too late for any notice.',
    play: stage =>
      holdOverwrite(stage, stage.claude, {
        file: 'NOTES.md',
        before: NOTES,
        theirs: 'Books are taxed at 7%.',
        ours: 'The usual rate is 21%.',
      }),
  },
  {
    title: 'So is Codex',
    point: 'The same script decides, in whichever host.',
    play: stage =>
      holdOverwrite(stage, stage.codex, {
        file: 'CHANGES.md',
        before: PROJECT['CHANGES.md'],
        theirs: '- Orders keep their date.',
        ours: '- Tax is now 21%.',
      }),
  },
  {
    title: 'A rule stated in DSH reaches both',
    point: 'Memory is distilled every few turns. The command only saves the wait.',
    async play(stage) {
      await stage.openSession('Migrations')
      await stage.turn(MIGRATION_RULE, { answer: 'Understood.' })
      await stage.pass('/context-update', distil)
      for (const agent of [stage.claude, stage.codex]) {
        await agent.turn('Orders should store their tax.', {
          proof: {
            caption: `In ${agent.name}'s first request`,
            from: '## Project Memory',
            upTo: MIGRATION_RULE,
            holds: [MIGRATION_RULE],
          },
          answer: 'That needs a new migration; the merged one stays as it is.',
        })
      }
    },
  },
]
