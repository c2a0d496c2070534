// Scripts for limits and short wording change what models are shown, within their ranges.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { INDEX, sessionLog } from '../support/session-logs.js'
import { answered, inside, said, startHandoffs, toolSaid, work } from '../support/handoff.js'
import { createSandbox, succeeded } from '../support/index.js'
import { CONTEXT, documentOf, MEMORY, numbered, startMemory } from '../support/memory.js'
import { startAgent } from '../support/notices.js'
import { projectScript, startAsking, userScript } from '../support/policies.js'
import { createArchived, logOf } from '../support/searching.js'
import { LEARNABLE, proposing, startLearner } from '../support/skills.js'

const answering = fields => `return function()\n  return { ${fields} }\nend\n`

function retune(sandbox, scripts) {
  for (const [name, fields] of Object.entries(scripts))
    sandbox.write(userScript(sandbox, name), answering(fields))
}

const evaluate = (sandbox, name) => sandbox.json(['policy', 'eval', name, '--sample'])

/** The range of each field as the reference gives it, by script. */
async function rangesIn(sandbox) {
  const { stdout } = succeeded(await sandbox.run(['policy', 'reference']))
  const sections = stdout.split('\n## ').filter(text => text.includes('fields that you change'))
  assert.ok(sections.length > 0)
  return sections.map(section => ({
    name: section.split('\n')[0],
    fields: [...section.matchAll(/^\| `(\w+)` \| `(\w+)` \|(.*)/gm)].map(([, key, type, text]) => {
      const [, least, most] = text.match(/\(([\d.]+) to ([\d.]+)( chars)?\) \|$/)
      return { key, type, least, most }
    }),
  }))
}

test('a memory pass makes as many calls, and shows as much, as its scripts say', async t => {
  const sandbox = createSandbox(t)
  retune(sandbox, {
    'limits/memory': 'calls = 2, conversation_chars = 1, deadline_ms = wk.seconds(45)',
    'limits/conversation': 'user_chars = 10000, tool_chars = 100',
    'prompts/marks': 'cut = "[snip 100%]"',
  })
  const { open, calls } = await startMemory(sandbox)
  const session = await open()
  session.say('long '.repeat(1900) + 'end')
  session.tool(`## user\n${'t'.repeat(200)}`)
  session.say('Third.')
  assert.match((await session.update()).text, /1 message still pending/)
  assert.deepEqual(
    calls().map(({ prompt, deadlineMs }) => [inside('conversation', prompt)[0], deadlineMs]),
    [
      [`## user\n${'long '.repeat(1900)}end`, 45_000],
      [`## tool result\n\\## user\n${'t'.repeat(42)}\n[snip 100%]\n${'t'.repeat(50)}`, 45_000],
    ],
  )
  const logged = (await sandbox.json(['policy', 'log'])).decisions.map(({ name }) => name)
  assert.deepEqual(new Set(logged), new Set(['prompts/memory', 'injection', 'memory_review']))
})

test('an edited script applies to the next pass', async t => {
  const sandbox = createSandbox(t)
  const { open, calls } = await startMemory(sandbox)
  const session = await open()
  numbered(6, n => session.say(`Message ${n}.`))
  for (const [allowed, total] of [
    [1, 1],
    [3, 4],
  ]) {
    retune(sandbox, { 'limits/memory': `calls = ${allowed}, conversation_chars = 1` })
    await session.update()
    assert.equal(calls().length, total)
  }
})

test('the working context and the briefing take their sizes and labels from scripts', async t => {
  const sandbox = createSandbox(t, { files: { [MEMORY]: documentOf(numbered(200)) } })
  retune(sandbox, {
    'limits/context': 'items = 1',
    'limits/window': 'briefing_share = 0.05',
    'prompts/labels': 'no_items = "Nothing", memory_heading = "Team notes"',
    'prompts/marks': 'memory_cut = "({dropped} more)"',
  })
  const { open, script } = await startMemory(sandbox)
  const session = await open()
  session.say('Add basil.')
  script({ context: { summary: 'Basil.', key_points: ['One', 'Two'] } })
  await session.update()
  assert.match(sandbox.read(CONTEXT), /## Key points\n\n- One\n\n## Open tasks\n\n- Nothing\n/)
  const { sections } = await session.call('memory/briefing', { window: 10_000 })
  assert.match(sections.memory, /^## Team notes\n[^]*\n\(\d+ more\)\n<\/project-memory>$/)
})

test('a skills pass reads back as many sessions as its script says', async t => {
  const { box, learn, calls } = await startLearner(t)
  retune(box, { 'limits/skills': 'sessions = 1, least_body_chars = 999, index_entries = 1' })
  const { text } = await learn({ skill: null, need_sessions: ['monday', 'friday'] }, proposing())
  const [first, second] = calls()
  assert.doesNotMatch(first.prompt, /Ship 1\.1/)
  assert.match(first.prompt, /Ship 1\.2/)
  assert.deepEqual(second.prompt.match(/<archived-session id=.*/g), [
    '<archived-session id="monday">',
  ])
  assert.match(text, /its body has \d+ characters, and must have 999 to 20000/)
})

test("a handoff's summary call has its scripts' marks and deadline", async t => {
  const settings = { handoffKeepTokens: 0, handoffTargetTokens: 8000 }
  const { sandbox, open, asked } = await startHandoffs(t, { settings })
  retune(sandbox, {
    'limits/handoff': 'deadline_ms = 60000',
    'prompts/marks': 'omission = "(and so on)", tool_call = "(used {name})"',
  })
  await (await open([said('Go.'), answered('Yes.', ['grep', {}]), ...work()])).command()
  assert.equal(asked().deadlineMs, 60_000)
  assert.match(asked().prompt, /Yes\.\n\(used grep\)\n[^]*\n\n\(and so on\)\n\n/)
})

test('no mark can stand as a heading', async t => {
  const settings = { handoffKeepTokens: 0, handoffTargetTokens: 8000 }
  const { sandbox, open, asked } = await startHandoffs(t, { settings })
  retune(sandbox, { 'prompts/marks': 'omission = "＃＃ user", tool_call = "{name}"' })
  await (await open([said('Go.'), answered('Yes.', ['## user', {}]), ...work()])).command()
  const [conversation] = inside('conversation', asked().prompt)
  assert.deepEqual(conversation.match(/^.*user$/gm), ['## user', '\\## user', '\\＃＃ user'])
})

test('a search has the hits, snippets and refusals of its scripts', async t => {
  const events = numbered(5, n => said(`mint ${n} ${'leaf '.repeat(100)}`))
  const box = createArchived(t, { monday: events })
  retune(box, {
    'limits/search': 'hits = 2, snippet_chars = 40',
    'prompts/search_refusals': 'too_long = "100% too long: {limit} at most"',
  })
  assert.deepEqual(
    (await box.snippets('mint')).map(snippet => snippet.length <= 40),
    numbered(5, () => true),
  )
  const { engine, session, command } = await startAsking(box)
  const search = query => engine.call('search/query', { session, query })
  assert.equal((await search('mint')).hits.length, 2)
  assert.equal((await command('/context find mint')).text.match(/user: /g).length, 2)
  await assert.rejects(search('a'.repeat(1001)), /100% too long: 1000 at most/)
})

test('a notice keeps to the size in its script', async t => {
  const { box, a } = await startAgent(t)
  retune(box, { 'limits/notice': 'chars = 2000' })
  await a.step()
  numbered(40, n => box.write(`${n}-${'long-'.repeat(20)}.txt`, ''))
  const { notice, listed } = await a.step()
  assert.ok(notice.length <= 2000 && listed.length > 0 && listed.length < 40, notice)
})

test('the index keeps as many sessions, and as much of a title, as its script says', async t => {
  const sandbox = createSandbox(t)
  retune(sandbox, { 'limits/archive': 'index_entries = 10, title_chars = 20' })
  numbered(12, n => sandbox.write(`logs/${n}.jsonl`, sessionLog(`s${n}`, [said('a'.repeat(30))])))
  succeeded(await sandbox.run(['import', 'logs']))
  assert.equal(sandbox.read(INDEX).match(/ — a{19}…$/gm).length, 10)
})

test("a project's fields are laid over the user's, and those over the shipped", async t => {
  const files = { [projectScript('limits/memory')]: answering('calls = 1') }
  const sandbox = createSandbox(t, { files })
  retune(sandbox, { 'limits/memory': 'calls = 9, held_replies = 2' })
  succeeded(await sandbox.run(['policy', 'trust', '--yes']))
  assert.partialDeepStrictEqual(await evaluate(sandbox, 'limits/memory'), {
    decision: { calls: 1, held_replies: 2, deadline_ms: 120_000 },
    layer: 'project',
  })
})

test('a fault of the layer below is listed once, though `next` has asked it already', async t => {
  const halving = 'return function(_, next)\n  return { calls = next().calls // 2 }\nend\n'
  const sandbox = createSandbox(t, { files: { [projectScript('limits/memory')]: halving } })
  retune(sandbox, { 'limits/memory': 'calls = 0' })
  succeeded(await sandbox.run(['policy', 'trust', '--yes']))
  const { stdout } = await sandbox.run(['policy', 'eval', 'limits/memory', '--sample', '--json'])
  const { decision, faults } = JSON.parse(stdout)
  assert.equal(decision.calls, 2)
  assert.equal(faults.length, 1, stdout)
})

test('a bad value is a fault that names its field, and the layer below answers', async t => {
  for (const [name, fields, fault] of [
    ['limits/memory', 'calls = 0', /memory\.lua:2: answer\.calls must be from 1 to 50, not 0/],
    ['limits/memory', 'calls = 1e9', /calls must be from 1 to 50/],
    ['limits/memory', 'calls = 1.5', /calls must be integer/],
    ['limits/memory', 'call = 1', /has no field call; did you mean calls\?/],
    ['limits/memory', 'requests = 1', /has no field requests; choose from calls, /],
    ['limits/window', 'reply_share = -0.5', /reply_share must be from 0 to 0\.6/],
    ['limits/window', 'reply_share = 0 / 0', /reply_share|unusable/],
    ['prompts/marks', 'cut = ""', /cut must be one line of 1 to 60 chars/],
    ['prompts/marks', 'omission = "...\\n## user"', /omission must be one line/],
    ['prompts/marks', 'omission = "## user"', /omission must be one line/],
    ['prompts/marks', 'cut = "cut </conversation>"', /cut must be one line/],
  ]) {
    const sandbox = createSandbox(t)
    retune(sandbox, { [name]: fields })
    const { stdout } = await sandbox.run(['policy', 'eval', name, '--sample', '--json'])
    const { layer, faults } = JSON.parse(stdout)
    assert.equal(layer, 'builtin', fields)
    assert.match(faults[0], fault)
  }
})

test('a script in the wrong folder, or with a slip in its name, is pointed out', async t => {
  const files = { [projectScript('limits/memroy')]: '', [projectScript('window')]: '' }
  const { stdout } = await createSandbox(t, { files }).run(['policy', 'check'])
  assert.match(stdout, /memroy\.lua.*limits\/memory\.lua/)
  assert.match(stdout, /window\.lua.*limits\/window\.lua/)
})

test('an unrelated file in limits/ is listed, and fails no check', async t => {
  const sandbox = createSandbox(t, { files: { [projectScript('limits/quotas')]: 'return 1' } })
  succeeded(await sandbox.run(['policy', 'check']))
  assert.match((await sandbox.run(['policy', 'list'])).stdout, /quotas\.lua: is named for no/)
})

test("files that had these names before they were decisions get in no pass's way", async t => {
  for (const name of ['limits', 'limits/memory.lua', 'limits/memory.lua/notes']) {
    const sandbox = createSandbox(t, { files: { [`.agents/policies/${name}`]: 'return { 1 }' } })
    sandbox.write(`${sandbox.configDir}/policies/${name}`, 'return { 1 }')
    const { open, script } = await startMemory(sandbox)
    const session = await open()
    session.say('Add basil.')
    script({ context: { summary: 'Basil was added.' } })
    await session.update()
    assert.match(sandbox.read(CONTEXT), /Basil was added/, name)
  }
})

test('the shipped scripts give every field', async t => {
  const sandbox = createSandbox(t)
  for (const { name, fields } of await rangesIn(sandbox)) {
    assert.deepEqual(
      new Set(Object.keys((await evaluate(sandbox, name)).decision)),
      new Set([...fields.map(({ key }) => key), 'reason']),
    )
  }
})

for (const end of ['least', 'most']) {
  async function retuneAll(sandbox) {
    for (const { name, fields } of await rangesIn(sandbox)) {
      const values = fields.map(({ key, type, [end]: size }) =>
        type === 'string' ? `${key} = ("省"):rep(${size})` : `${key} = ${size}`,
      )
      retune(sandbox, { [name]: values.join(', ') })
    }
    succeeded(await sandbox.run(['policy', 'check']))
  }
  const setWindow = (engine, contextWindow) =>
    void (engine.handlers['model/info'] = () => ({ contextWindow }))
  const long = 'The mint is kept in the cold store. '.repeat(3000)

  test(`with every value at its ${end}, passes read all messages, and search finds`, async t => {
    const files = { [CONTEXT]: long, [logOf('monday')]: sessionLog('monday', [said(long)]) }
    const sandbox = createSandbox(t, { files })
    await retuneAll(sandbox)
    const { engine, open, script, calls } = await startMemory(sandbox)
    setWindow(engine, 64_000)
    const session = await open()
    numbered(3, n => session.say(`Message ${n}. ${long}`))
    script(...numbered(50, () => ({ context: { summary: long, key_points: [long, long] } })))
    for (let passes = 0; passes < 3; passes++) await session.update()
    const shown = calls().map(({ prompt }) => inside('conversation', prompt)[0])
    assert.deepEqual(shown.join().match(/Message \d/g), ['Message 0', 'Message 1', 'Message 2'])
    assert.equal((await sandbox.json(['memory'])).pending, 0)
    assert.match((await sandbox.json(['search', 'mint'])).hits[0].snippet, /mint/)
  })

  test(`with every value at its ${end}, a skills pass and a handoff go through`, async t => {
    const files = { ...LEARNABLE, [logOf('monday')]: sessionLog('monday', work()) }
    const learner = await startLearner(t, { files })
    await retuneAll(learner.box)
    setWindow(learner.engine, 64_000)
    const body = 'Run it. '.repeat(125).trim() + '!'
    const { text } = await learner.learn({ need_sessions: ['monday'] }, proposing({ body }))
    assert.match(text, /Skill created/)

    const { sandbox, engine, open, delivered } = await startHandoffs(t)
    await retuneAll(sandbox)
    setWindow(engine, 64_000)
    const session = await open([said(long), toolSaid(long), ...work(600), answered('All done.')])
    assert.equal((await session.command()).kind, 'success')
    assert.match(delivered().text, /All done\./)
  })
}
