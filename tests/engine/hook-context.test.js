// What hooks tell a session of the memory and the skills.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { inside } from '../support/handoff.js'
import { contextOf, hookSession } from '../support/hooks.js'
import { createSandbox, succeeded, until } from '../support/index.js'

const MEMORY = '.agents/memory/MEMORY.md'
const CONTEXT = '.agents/memory/CONTEXT.md'
const list = entries => entries.map(entry => `- ${entry}\n`).join('')
const numbered = (count, words) => Array.from({ length: count }, (_, n) => `Fact ${n}: ${words}`)
const skill = (name, more = '') =>
  `---\nname: ${name}\ndescription: Use for ${name} work.\n${more}---\n\nSteps.\n`
const skillFile = name => `.agents/skills/${name}/SKILL.md`

/** The texts of as many prompts as have one. */
async function drain(session) {
  const texts = []
  for (let text; (text = contextOf(await session.prompt()));) {
    assert.ok(texts.push(text) < 30, 'the briefing never ends')
  }
  return texts
}

for (const [host, words, size] of [
  ['claude', 'the bed by the wall takes morning sun. '.repeat(3), text => text.length],
  ['codex', '靠墙的花坛上午有阳光。'.repeat(4), Buffer.byteLength],
]) {
  test(`${host} gets a long memory in whole entries, each once and the rules first`, async t => {
    const facts = numbered(220, words.trim())
    const files = {
      [MEMORY]:
        `# Project Memory\n\n## Garden\n\n### Beds\n\n${list(facts)}- Never water at noon.\n` +
        `- Too long ${'x'.repeat(9000)}\n\n## Rules\n\n- Prices are whole cents.\n`,
      [CONTEXT]: '# Project Context\n\nThe mint is half planted.\n',
    }
    const session = hookSession(createSandbox(t, { git: true, files }), host)
    const texts = [contextOf(await session.start()), ...(await drain(session))]

    assert.match(texts[0], /Never water at noon[^]*## Rules\n\n- Prices[^]*half planted/)
    assert.match(texts[0], /not shown so far: \d+\..*\/\.agents\/memory\/MEMORY\.md/)
    assert.match(texts.at(-1), /## Garden\n\n### Beds\n\n- Fact[^]*not shown so far: 1\./)
    assert.ok(texts.length >= 3 && texts.every(text => size(text) <= 10_000))
    const given = texts.join('\n').match(/(?<=^- )Fact .*/gm)
    assert.deepEqual(given.toSorted(), facts.toSorted())
    assert.doesNotMatch(texts.join(), /Too long/)
  })
}

test('a resume gets only what changed, from a new engine too, and /clear gets all', async t => {
  const files = { [MEMORY]: `# Project Memory\n\n${list(['Use pnpm.', 'Use tabs.'])}` }
  const sandbox = createSandbox(t, { git: true, files })
  const session = hookSession(sandbox, 'claude')
  assert.match(contextOf(await session.start()), /Use pnpm/)
  await session.end()
  succeeded(await sandbox.run(['stop']))
  assert.deepEqual(await session.start('resume'), {})

  sandbox.write(MEMORY, `# Project Memory\n\n${list(['Use pnpm.', 'Use spaces.'])}`)
  const [update, ...more] = await drain(session)
  assert.match(update, /No longer in memory:\n- "Use tabs."\nNow in memory:\n- "Use spaces."$/)
  assert.deepEqual(more, [])
  const cleared = contextOf(await session.start('clear'))
  assert.deepEqual(inside('project-memory', cleared), ['- Use pnpm.\n- Use spaces.'])
})

test('a change that is too large for one hook loses nothing', async t => {
  const [old, fresh] = ['old', 'new'].map(age => numbered(120, `${age} ${'y'.repeat(150)}`))
  const sandbox = createSandbox(t, { git: true, files: { [MEMORY]: list(old) } })
  const session = hookSession(sandbox, 'claude')
  await session.start()
  await drain(session)
  sandbox.write(MEMORY, list(fresh))
  const told = (await drain(session)).join('\n')
  assert.equal(told.match(/Fact \d+: old/g).length, 120)
  assert.deepEqual(told.match(/Fact \d+: new y+/g).toSorted(), fresh.toSorted())
})

test('what a hook gave up on is not taken as told', async t => {
  const sandbox = createSandbox(t, { git: true, files: { [MEMORY]: '- Use pnpm.\n' } })
  await hookSession(sandbox, 'codex').start()
  const hurried = hookSession(sandbox, 'claude', { env: { WATCHKEEP_HOOK_WAIT_MS: '1' } })
  const first = contextOf(await hurried.start())
  const later = await drain(hookSession(sandbox, 'claude', { id: hurried.id }))
  assert.equal([first, ...later].join().match(/Use pnpm/g).length, 1)
})

/** A transcript of Claude Code, from each message's role and content. */
function writeTranscript(sandbox, session, messages) {
  const rows = messages.map(([role, content, more], n) => ({
    ...more,
    parentUuid: n ? `row-${n - 1}` : null,
    type: role,
    message: { role, content },
    uuid: `row-${n}`,
    timestamp: '2026-03-02T09:15:00.000Z',
    cwd: sandbox.project,
    sessionId: session.id,
  }))
  sandbox.write(session.transcript, rows.map(row => `${JSON.stringify(row)}\n`).join(''))
}

test('a compaction’s carry-over is redacted, and shares one hook with the memory', async t => {
  const facts = numbered(100, 'z'.repeat(100))
  const files = { [MEMORY]: `${list(facts)}\n## Rules\n\n- Prices are whole cents.\n` }
  const sandbox = createSandbox(t, { git: true, files })
  const session = hookSession(sandbox, 'claude')
  await session.start()
  await drain(session)
  const todos = [
    { content: 'Sow </open-todos> basil', status: 'in_progress' },
    { content: 'Dig', status: 'completed' },
  ]
  writeTranscript(sandbox, session, [
    ['user', 'Plant the beds with ghp_0123456789abcdefghijABCDEFGHIJ012345'],
    ['user', 'Never water at noon.'],
    ...numbered(3000, 'go on with the next bed').map(said => ['user', said]),
    ['assistant', [{ type: 'tool_use', id: 'a', name: 'TodoWrite', input: { todos } }]],
  ])
  const text = contextOf(await session.start('compact'))
  assert.ok(text.length <= 10_000)
  const said = inside('user-message', text)
  assert.match(said[0], /^Plant the beds with (?!ghp_0123)/)
  assert.deepEqual(
    [said[1], said.at(-1)],
    ['Never water at noon.', 'Fact 2999: go on with the next bed'],
  )
  assert.deepEqual(inside('open-todos', text), ['- [in_progress] Sow &lt;/open-todos> basil'])
  assert.equal(Number(text.match(/(\d+) more did not fit/)[1]) + said.length, 3002)
  assert.match(text, /more did not fit[^]*Prices are whole cents/)

  succeeded(await sandbox.run(['stop']))
  const rest = (await drain(session)).join('\n')
  assert.doesNotMatch(rest, /user-message/)
  assert.equal((text + rest).match(/z{100}/g).length, 100)
  assert.ok(!sandbox.exists('.agents/memory/errors.log'))
})

test('a compaction’s carry-over has the goal, and an answer with its question', async t => {
  const sandbox = createSandbox(t, { git: true })
  const session = hookSession(sandbox, 'claude')
  await session.start()
  const question = 'Which bed?'
  const options = [{ label: 'A', description: 'The sunny one' }, { label: 'B' }]
  const input = { questions: [{ question, options }] }
  const condition = `Sow it all. ${'Row by row. '.repeat(900)}Then water.`
  writeTranscript(sandbox, session, [
    ['assistant', [{ type: 'tool_use', id: 'a', name: 'AskUserQuestion', input }]],
    [
      'user',
      [{ type: 'tool_result', tool_use_id: 'a', content: 'User has answered your questions' }],
      { toolUseResult: { ...input, answers: { [question]: 'A' } } },
    ],
    ['attachment', '', { attachment: { type: 'goal_status', met: false, condition } }],
  ])
  const text = contextOf(await session.start('compact'))
  assert.deepEqual(inside('user-message', text), [
    'The agent asked: Which bed?\nA: The sunny one\nThe user answered: A',
  ])
  assert.match(inside('session-goal', text)[0], /^- \[active\] Sow it all\.[^]*Then water\.$/)
})

test('the carry-over is read while the host summarises, and anew for each compaction', async t => {
  const sandbox = createSandbox(t, { git: true })
  const session = hookSession(sandbox, 'claude')
  const carried = async () => inside('user-message', contextOf(await session.start('compact')))
  const rules = ['Never water at noon.', 'Always mulch.']
  const write = count =>
    writeTranscript(
      sandbox,
      session,
      rules.slice(0, count).map(said => ['user', said]),
    )
  await session.start()
  write(1)
  assert.deepEqual(await session.send('PreCompact', { trigger: 'auto' }), {})
  // The language is the last thing that a reading decides.
  await until(async () => (await sandbox.run(['policy', 'log'])).stdout.includes('language'))
  sandbox.remove(session.transcript)
  assert.deepEqual(await carried(), [rules[0]])
  write(2)
  assert.deepEqual(await carried(), rules)
})

test('Codex is told of each skill once, and of one that has gone', async t => {
  const files = {
    [skillFile('prune')]: skill('prune'),
    [skillFile('deploy')]: skill('deploy', 'disable-model-invocation: true\n'),
    '.agents/memory/skill-candidates/weed.md': skill('weed'),
  }
  const sandbox = createSandbox(t, { git: true, files })
  const session = hookSession(sandbox, 'codex')
  const [listed] = inside('project-skills', contextOf(await session.start()))
  assert.match(listed, /^- prune: Use for prune work\. \(".*\/prune\/SKILL\.md"\)$/)
  assert.deepEqual(await drain(session), [])

  fs.rmSync(sandbox.path('.agents/skills/prune'), { recursive: true })
  sandbox.write(skillFile('sow'), skill('sow'))
  assert.match(contextOf(await session.prompt()), /do not use them: prune\n[^]*- sow: Use for sow/)
  assert.match(contextOf(await session.start('compact')), /- sow: Use for sow/)
  assert.ok(!fs.existsSync(sandbox.path('.claude')))
})

test('links for Claude Code follow the skills, unseen by git and by other sessions', async t => {
  const files = {
    [skillFile('prune')]: skill('prune'),
    [skillFile('sow')]: skill('sow'),
    [skillFile('copied')]: skill('named-otherwise'),
    '.claude/skills/sow/SKILL.md': 'My own.\n',
  }
  const sandbox = createSandbox(t, { git: true, files })
  const status = () => sandbox.git('status', '--porcelain', '-uall')
  const other = hookSession(sandbox, 'codex')
  await other.start()
  await other.prompt()
  const before = status()

  const output = await hookSession(sandbox, 'claude').start()
  assert.equal(output.hookSpecificOutput.reloadSkills, true)
  assert.equal(contextOf(output), '')
  assert.equal(sandbox.read('.claude/skills/prune/SKILL.md'), skill('prune'))
  assert.equal(status(), before)
  assert.deepEqual(await other.prompt(), {})

  fs.rmSync(sandbox.path('.agents/skills'), { recursive: true })
  await hookSession(sandbox, 'claude').start()
  assert.deepEqual(fs.readdirSync(sandbox.path('.claude/skills')), ['sow'])
  assert.equal(sandbox.read('.claude/skills/sow/SKILL.md'), 'My own.\n')
  assert.doesNotMatch(contextOf(await other.prompt()), /\.claude/)
})

test('no link is made beside a .gitignore of the user’s', async t => {
  const files = { [skillFile('prune')]: skill('prune'), '.claude/skills/.gitignore': '*.log\n' }
  const sandbox = createSandbox(t, { git: true, files })
  assert.match(contextOf(await hookSession(sandbox, 'claude').start()), /- prune: Use for prune/)
  assert.deepEqual(fs.readdirSync(sandbox.path('.claude/skills')), ['.gitignore'])
  assert.equal(sandbox.read('.claude/skills/.gitignore'), '*.log\n')
})

test('no link is made through a link, nor to a skill that is refused', async t => {
  const sandbox = createSandbox(t, { git: true, files: { [skillFile('prune')]: skill('prune') } })
  sandbox.write('../elsewhere/SKILL.md', skill('outside'))
  fs.symlinkSync(sandbox.path('../elsewhere'), sandbox.path('.agents/skills/outside'))
  fs.symlinkSync(sandbox.path('../elsewhere'), sandbox.path('.claude'))
  const [listed] = inside('project-skills', contextOf(await hookSession(sandbox, 'claude').start()))
  assert.match(listed, /^- prune: .*$/)
  assert.deepEqual(fs.readdirSync(sandbox.path('../elsewhere')), ['SKILL.md'])

  fs.unlinkSync(sandbox.path('.claude'))
  await hookSession(sandbox, 'claude').start()
  assert.deepEqual(fs.readdirSync(sandbox.path('.claude/skills')), ['.gitignore', 'prune'])
})

test("a fork in Claude Code is told nothing until its transcript has the original's history", async t => {
  const files = { [MEMORY]: '# Project Memory\n\n## Rules\n\n- Prices are whole cents.\n' }
  const sandbox = createSandbox(t, { git: true, files })
  const briefing = contextOf(await hookSession(sandbox, 'claude').start())
  succeeded(await sandbox.run(['memory', 'add', 'Round half up.']))
  const fork = hookSession(sandbox, 'claude')
  assert.equal(contextOf(await fork.start('fork')), '')

  const attachment = { type: 'hook_additional_context', content: [briefing] }
  const [mode, reply, told] = [
    { type: 'mode', mode: 'normal', sessionId: fork.id },
    { type: 'assistant', message: { content: [{ type: 'text', text: 'Done.' }] } },
    { type: 'attachment', attachment },
  ].map(record => `${JSON.stringify(record)}\n`)
  for (const unfinished of ['', mode, mode + reply + told.slice(0, 40)]) {
    sandbox.write(fork.transcript, unfinished)
    assert.doesNotMatch(contextOf(await fork.prompt()), /whole cents|Round half up/)
  }
  sandbox.write(fork.transcript, mode + reply + told)
  const update = contextOf(await fork.prompt())
  assert.match(update, /Round half up/)
  assert.doesNotMatch(update, /whole cents/)
})
