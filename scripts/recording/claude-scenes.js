// What is said in the recorded sessions of Claude Code.
import { setTimeout as delay } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import { API_KEY, call, jsonLines } from '../../rig/clients/client.js'
import { launch } from '../../rig/process.js'
import { until } from '../../rig/wait.js'

/**
 * @typedef {import('../../rig/clients/index.js').Clients['claude']} Claude
 * @typedef {(claude: Claude, sandbox: import('../../rig/sandbox.js').Sandbox) => Promise<void>} Scene
 */

export const FILES = {
  'tax.js': 'export const RATE = 0.19\n',
  '.claude/commands/ship.md': 'Ship $ARGUMENTS by the checklist.\n',
  '.claude/skills/mint/SKILL.md':
    '---\nname: mint\ndescription: Mint coins\n---\nStrike each coin.\n',
}

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='
const IMAGE = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: PIXEL } }
const [UP, ENTER, TAB, ERASE_LINE] = ['\x1b[A', '\r', '\t', '\x15']
const DIALOG_MS = 1500 // a dialog ignores keys just after it has changed

/** @type {(claude: Claude, text: string) => any} the first record that holds the text */
const logged = (claude, text) =>
  claude
    .logs()
    .flatMap(log => log.rows)
    .find(row => row.uuid && JSON.stringify(row).includes(text))

/** Starts a session that takes prompts as an editor sends them. @param {Claude} claude */
function openStream(claude) {
  const formats = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose']
  const permissions = ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash,Skill']
  const running = claude.launch(['-p', ...formats, ...permissions])
  const results = () => jsonLines(running.stdout).filter(event => event.type === 'result')
  const stream = {
    send: (/** @type {object} */ event) => running.child.stdin.write(`${JSON.stringify(event)}\n`),
    put: (/** @type {unknown} */ content) =>
      stream.send({ type: 'user', message: { role: 'user', content } }),
    /** @param {unknown} content */
    async say(content, turns = 1) {
      const expected = results().length + turns
      stream.put(content)
      await until(() => results().length >= expected, `the answer to ${JSON.stringify(content)}`)
    },
    async close() {
      running.child.stdin.end()
      await running.done
    },
  }
  return stream
}

/** @type {Scene} */
async function speakers(claude) {
  const { model, step } = claude
  /** @type {(command: string) => object[]} */
  const hook = command => [{ hooks: [{ type: 'command', command }] }]
  const block = JSON.stringify({ decision: 'block', reason: 'A hook objects.' })
  await claude.setHooks({
    SessionStart: hook('echo A hook adds context.'),
    Stop: hook(`test -e .stopped || { touch .stopped; echo '${block}'; }`),
  })
  const stream = openStream(claude)
  const tools = [
    ...(step.read('tax.js').tools ?? []),
    ...(call('Skill', { skill: 'mint' }).tools ?? []),
  ]
  model.script(
    { reasoning: 'Private musing.', text: 'Looking.', tools },
    'A coin.',
    'Still a coin.',
  )
  await stream.say([{ type: 'text', text: 'What is in this picture?' }, IMAGE])
  await stream.say('/ship v2')
  await stream.say('/cost')
  await stream.say('<system-reminder>I typed this tag.</system-reminder>')

  model.script(async () => {
    stream.put('And mind the cents.')
    await until(() => claude.logs()[0].rows.some(row => row.content === 'And mind the cents.'))
    return step.edit('tax.js', '0.19', '0.21')
  }, 'Raised.')
  await stream.say('Raise the rate.')

  model.script(() => {
    stream.send({ type: 'control_request', request_id: '1', request: { subtype: 'interrupt' } })
    return until(() => logged(claude, '[Request interrupted')).then(() => 'Too late.')
  })
  await stream.say('Write an essay.')

  const task = { description: 'Count', prompt: 'Count the coins.', run_in_background: true }
  model.script(call('Agent', { ...task, subagent_type: 'general-purpose' }), 'Started.', 'Seven.')
  model.scriptFor('subagent', step.shell('echo 7'), () =>
    until(() => logged(claude, 'Started.')).then(() => 'There are seven.'),
  )
  await stream.say('Have them counted.', 2)
  await stream.close()
}

/** A compaction, a rewind and a fork. @type {Scene} */
async function branches(claude) {
  const { model } = claude
  model.script('Cents it is.', 'Euros it is.', 'Floats it is.', 'Integers it is.', 'Forked.')
  model.scriptFor('compaction', '<summary>Prices are in cents.</summary>')
  const { id } = await claude.prompt('Keep prices in cents.')
  await claude.prompt('/compact', { resume: id })
  await claude.prompt('Charge in euros.', { resume: id })
  await claude.prompt('Use floats.', { resume: id })
  const { uuid } = logged(claude, 'Euros it is.')
  await claude.prompt('Use integers.', { resume: id, args: ['--resume-session-at', uuid] })
  await claude.prompt('Try decimals.', { resume: id, args: ['--fork-session'] })
}

/**
 * Starts a session in a terminal.
 * @param {Claude} claude
 * @param {import('../../rig/sandbox.js').Sandbox} sandbox
 */
function openTerminal(claude, sandbox, flags = '') {
  const settings = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [API_KEY] },
    projects: { [sandbox.project]: { hasTrustDialogAccepted: true } },
  }
  sandbox.write(`${sandbox.home}/.claude.json`, JSON.stringify(settings))
  const command = `stty cols 120 rows 40; '${claude.program}' ${flags}`
  const env = { ...sandbox.env, TERM: 'xterm-256color' }
  const running = launch(sandbox, 'script', ['-qefc', command, '/dev/null'], {
    cwd: sandbox.project,
    env,
  })
  /** @param {string} keys @param {string} shown is then waited for, whatever its spacing */
  async function press(keys, shown) {
    const from = running.stdout.length
    const screen = () => stripVTControlCharacters(running.stdout.slice(from)).replace(/\s/g, '')
    running.child.stdin.write(keys)
    await until(() => screen().includes(shown.replace(/\s/g, '')), `"${shown}" on the screen`)
  }
  async function exit() {
    await press('/exit', 'exit')
    running.child.stdin.write(ENTER)
    await running.done
  }
  return { press, exit }
}

/** What only the terminal can do. @type {Scene} */
async function terminal(claude, sandbox) {
  const { press, exit } = openTerminal(claude, sandbox)
  /** @param {string} text @param {string} reply */
  async function say(text, reply) {
    claude.model.script(reply)
    await press(text, text.slice(-2))
    await press(ENTER, 'done')
    await until(() => logged(claude, reply))
  }
  await press('', 'shift+tab')
  await say('Open the shop.', 'Opened.')
  await press('!', 'shell mode')
  await say('echo $((6 * 7))', 'I see.')
  await say('/ship v3', 'Shipped.')
  await say('<bash-input>only typed</bash-input>', 'Noted.')
  await say('Paint it red.', 'Red it is.')
  await press('/rewind', 'rewind')
  await press(ENTER, 'navigate')
  await press(UP, 'red')
  await press(ENTER, 'Never mind')
  await press(ENTER, 'shift+tab')
  await press(ERASE_LINE, 'ctrl+y')
  await say('Make it blue.', 'Blue it is.')
  await press('/rename Shop front', 'front')
  await press(ENTER, 'renamed')
  await exit()
}

/** What a person types into the terminal's dialogs. @type {Scene} */
async function dialogs(claude, sandbox) {
  const { press, exit } = openTerminal(claude, sandbox, '--permission-mode default')
  /** @param {string[]} inputs @param {string} next is then waited for in the log */
  async function answer(inputs, next) {
    for (const keys of [...inputs, ENTER]) {
      await delay(DIALOG_MS)
      await press(keys, '')
    }
    await until(() => logged(claude, next))
  }
  const options = ['Red', 'Blue'].map(label => ({ label, description: label }))
  /** @param {string} question */
  const ask = question =>
    call('AskUserQuestion', {
      questions: [{ question, header: 'Paint', multiSelect: false, options }],
    })
  const { model, step } = claude
  model.script(step.shell('touch a'), step.shell('touch b'), ask('Door?'), ask('Wall?'), 'Painted.')
  await press('', 'shortcuts')
  await answer(['Make a file.'], 'touch a')
  await answer([UP, TAB, 'Never name a file a.'], 'touch b')
  await answer([TAB, 'And always log it.'], 'Door?')
  await answer(['3', 'Only ever green.'], 'Wall?')
  await answer([], 'Painted.')
  await exit()
}

export const SCENES = { speakers, branches, terminal, dialogs }
