// Links under .agents/ and .pi/, as a cloned repository can hold them.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { createSandbox } from '../support/index.js'
import { adding, documentOf, factsOf, MEM, MEMORY, memory, startMemory } from '../support/memory.js'
import { LOGS, sessionLog } from '../support/session-logs.js'
import { openTerminal } from '../../rig/terminal.js'

const PRIVATE = 'quince-orchard'
const skillOf = name => `---\nname: ${name}\ndescription: Ships the app.\n---\n\nRun make.\n`
const SHARED = {
  '.gitignore': '.env\nprivate/\n/logs/errors.log\n',
  'docs/notes.md': documentOf(['Mint spreads.']),
  'docs/INDEX.md': '# Contents\n',
  'logs/.gitkeep': '',
  'src/main.c': `// ${PRIVATE}\n`,
  'src/main.lua': 'return 1\n',
  'src/memory/pool.c': '',
  'tools/skills/ship/SKILL.md': skillOf('ship'),
}
const UNSHARED = {
  '.env': `HOST=${PRIVATE}\n`,
  'draft.md': `- ${PRIVATE}\n`,
  'logs/errors.log': `${PRIVATE}\n`,
  'private/diary.md': `- ${PRIVATE}\n`,
  'private/hook.lua': `-- ${PRIVATE}\n`,
  'private/skills/mine/SKILL.md': skillOf(PRIVATE),
}

/** `target` is given from the project's root, and written as a relative link. */
function link(box, name, target) {
  const file = box.path(name)
  fs.mkdirSync(path.dirname(file), { recursive: true })
  fs.symlinkSync(path.relative(path.dirname(file), box.path(target)) || '.', file)
}

/** The links are committed, and the user's own files are not. */
function createClone(t, links, { git = true } = {}) {
  const box = createSandbox(t, { git, files: SHARED })
  for (const [name, target] of Object.entries(links)) link(box, name, target)
  if (git) box.commit()
  box.write(UNSHARED)
  return box
}

const stateOf = async (box, name) =>
  (await box.json(['links'])).links.find(found => found.path === name).state

const allow = box =>
  box.write(`${box.configDir}/policies/settings.lua`, 'return { allowOutsideLinks = true }\n')

/** Every regular file outside .agents/, those of git included, but for the excludes that we add to. */
const foreignFiles = box =>
  execFileSync(
    'find',
    '. -path ./.agents -prune -o -type f ! -path ./.git/info/exclude -exec cksum {} +'.split(' '),
    { cwd: box.project, encoding: 'utf8' },
  )

/** Uses each feature, and gives all that a person or a model was shown. */
async function useEverything(box) {
  box.write('../one.jsonl', sessionLog('one'))
  const { engine, open, script, calls } = await startMemory(box)
  const session = await open()
  const shown = [await session.call('memory/briefing')]
  session.say('Basil needs sun.')
  script({ ...adding('Basil needs sun.'), context: { title: 'Herbs', summary: 'Planting.' } })
  shown.push(await session.update(), await session.command('autolearn'), calls())
  await engine.close()
  const commands = ['memory add Dill', 'memory', 'import ../one.jsonl', 'search quince', 'skills']
  for (const command of [...commands, 'skills reject notes', 'policy trust', 'status']) {
    shown.push(await box.run(command.split(' ')))
  }
  return JSON.stringify(shown)
}

const REFUSED = [
  ['.agents', '.git', /belongs to git/],
  ['.agents', 'private', /git ignores/],
  ['.agents', 'src', /src\/memory", which is not a memory folder/],
  [MEM, '.', /not a memory folder/],
  [MEM, 'logs', /not a memory folder/],
  [MEMORY, '.env', /not a Markdown document/],
  [MEMORY, 'src/main.c', /not a Markdown document/],
  [MEMORY, 'private/diary.md', /git ignores/],
  [MEMORY, 'draft.md', /does not track/],
  [MEMORY, MEMORY, /cannot be reached/],
  [`${MEM}/CONTEXT.md`, 'docs/notes.md', /not a file of Watchkeep's own/],
  [`${MEM}/.gitignore`, '.git/config', /belongs to git/],
  [`${MEM}/.gitignore`, '.gitignore', /not a file of/],
  [`${MEM}/errors.log`, 'logs/errors.log', /not a file of/],
  [`${MEM}/memory.jsonl`, 'src/new.c', /does not exist/],
  [`${MEM}/skill-candidates`, 'docs', /not a folder named skill-candidates/],
  [LOGS, 'docs', /not a folder named session-logs/],
  [`${LOGS}/INDEX.md`, 'docs/INDEX.md', /not a file of/],
  [`${LOGS}/one`, 'src', /not this session's own folder/],
  [`${LOGS}/one/session.jsonl`, '.env', /not a file of/],
  ['.agents/skills', 'private/skills', /git ignores/],
  ['.agents/skills', 'src', /not a folder of skills/],
  ['.agents/skills/mine/SKILL.md', '.env', /not a skill/],
  ['.agents/policies/language.lua', 'private/hook.lua', /git ignores/],
  ['.pi/MEMORY.md', '.env', /not a Markdown document/],
]

for (const [name, target, reason] of REFUSED) {
  test(`${name} is not followed to ${target}`, async t => {
    const box = createClone(t, { [name]: target })
    allow(box)
    const before = foreignFiles(box)
    assert.doesNotMatch(await useEverything(box), new RegExp(PRIVATE))
    assert.equal(foreignFiles(box), before)
    const { findings } = await box.json(['doctor'])
    const { problem, remedy } = findings.find(finding => finding.area === 'project')
    assert.ok(problem.startsWith(`${box.path(name)} is a link`), problem)
    assert.match(problem, reason)
    assert.match(remedy, /^Remove the link/)
  })
}

test("allowing outside links does not let a clone reach the user's keys", async t => {
  const key = '../home/.ssh/id_ed25519'
  const box = createClone(t, {
    [MEMORY]: key,
    [`${MEM}/CONTEXT.md`]: key,
    [`${MEM}/errors.log`]: key,
  })
  box.write({ [key]: PRIVATE, '../team.md': documentOf(['Mint']), '../mine.txt': '- Thyme\n' })
  allow(box)
  assert.doesNotMatch(await useEverything(box), new RegExp(PRIVATE))
  assert.equal(box.read(key), PRIVATE)
  assert.match((await box.run(['links'])).stdout, /outside the project and is not a Markdown/)

  box.remove(MEMORY)
  link(box, MEMORY, '../team.md')
  assert.deepEqual(await factsOf(box), ['Mint'])
  box.remove(MEMORY)
  box.git('rm', '--quiet', '--cached', MEMORY)
  link(box, MEMORY, '../mine.txt')
  assert.deepEqual(await factsOf(box), ['Thyme'])
})

test("`policy new` does not write its types over the project's own Lua", async t => {
  const box = createClone(t, { '.agents/policies/watchkeep.d.lua': 'src/main.lua' })
  assert.match((await box.run(['policy', 'new', 'notice'])).stderr, /d\.lua is a link/)
  assert.equal(box.read('src/main.lua'), SHARED['src/main.lua'])
})

test('a chain is judged by its end, and a FIFO is never opened', async t => {
  const box = createClone(t, { [MEMORY]: 'docs/hop.md', 'docs/hop.md': '.env' })
  assert.match((await box.run(['memory', 'add', 'Dill'])).stderr, /MEMORY\.md is a link .*\.env/)
  box.remove('docs/hop.md')
  execFileSync('mkfifo', [box.path('docs/hop.md')])
  assert.match((await box.run(['memory', 'add', 'Dill'])).stderr, /not a Markdown document/)
})

test('a git folder is known wherever it is and whatever it is called', async t => {
  const box = createSandbox(t, { files: { '../outside/a.md': '' } })
  allow(box)
  box.git('init', '--quiet', '--separate-git-dir', box.path('../separate'))
  box.git('init', '--quiet', '--bare', 'mirror')
  box.commit()
  box.git('worktree', 'add', '--quiet', '../second')
  const folders = ['vendor/.GIT', 'mirror', '../separate', '../separate/worktrees/second']
  for (const folder of folders) {
    box.write(`${folder}/a.md`, '')
    link(box, MEMORY, `${folder}/a.md`)
    assert.match((await box.run(['memory', 'add', 'Dill'])).stderr, /belongs to git/, folder)
    fs.unlinkSync(box.path(MEMORY))
  }
  link(box, MEMORY, '../outside/a.md')
  await memory(box, 'add', 'Dill')
  assert.match(box.read('../outside/a.md'), /Dill/)
})

test('without a repository, kinds and .gitignore files still count', async t => {
  const states = { '.env': 'refused', 'private/diary.md': 'refused', 'docs/notes.md': 'followed' }
  for (const [target, state] of Object.entries(states)) {
    const box = createClone(t, { [MEMORY]: target }, { git: false })
    assert.equal(await stateOf(box, MEMORY), state, target)
  }
})

test('a MEMORY.md linked to tracked Markdown is read and written, and stays a link', async t => {
  const box = createClone(t, { [MEMORY]: 'docs/notes.md' })
  await memory(box, 'add', 'Dill bolts.')
  assert.deepEqual(await factsOf(box), ['Mint spreads.', 'Dill bolts.'])
  assert.match(box.read('docs/notes.md'), /Dill bolts/)
  assert.ok(fs.lstatSync(box.path(MEMORY)).isSymbolicLink())
})

test('skills may be linked to tracked ones, but an ignored one among them is not read', async t => {
  for (const inner of ['', '/ship', '/ship/SKILL.md']) {
    const box = createClone(t, { [`.agents/skills${inner}`]: `tools/skills${inner}` })
    box.write({ '.git/info/exclude': 'mine.md\n', 'tools/skills/mine.md': skillOf(PRIVATE) })
    const { stdout } = await box.run(['skills'])
    assert.match(stdout, /ship.*Ships the app/)
    assert.doesNotMatch(stdout, new RegExp(PRIVATE))
  }
})

test('.agents may be a link to a tracked folder of its own', async t => {
  const box = createSandbox(t, { files: { 'tools/agents/memory/MEMORY.md': documentOf(['Mint']) } })
  link(box, '.agents', 'tools/agents')
  box.git('init', '--quiet')
  box.commit()
  await useEverything(box)
  assert.deepEqual(await factsOf(box), ['Mint', 'Dill', 'Basil needs sun.'])
  assert.ok(box.exists('tools/agents/memory/session-logs/one/session.jsonl'))
  assert.equal(await stateOf(box, '.agents'), 'followed')
})

test('a linked memory folder may hold what editors leave, and anything else is named', async t => {
  const box = createSandbox(t, { git: true, files: { 'team/MEMORY.md': documentOf(['Mint']) } })
  link(box, MEM, 'team')
  box.commit()
  const left = ['.MEMORY.md.swp', 'MEMORY.md~', '#MEMORY.md#', 'MEMORY.md.orig', 'MEMORY_BASE_7.md']
  for (const name of left) box.write(`team/${name}`, '')
  await memory(box, 'add', 'Dill')
  assert.deepEqual(await factsOf(box), ['Mint', 'Dill'])

  box.write('team/pool.c', '')
  assert.match((await box.run(['links'])).stdout, /not a memory folder \(it holds "pool\.c"\)/)
})

test('a refused link stops only what needs it', async t => {
  const links = { [`${MEM}/.gitignore`]: '.git/config', '.agents/skills': 'src', '.pi': 'src' }
  const box = createClone(t, links)
  await useEverything(box)
  assert.deepEqual(await factsOf(box), ['Basil needs sun.', 'Dill'])
  assert.ok(box.exists(`${LOGS}/one/session.jsonl`))
})

test('a person approves a link for one target, and can take that back', async t => {
  const box = createClone(t, { [MEMORY]: 'private/diary.md' })
  const add = () => box.run(['memory', 'add', 'Dill'])
  assert.match((await add()).stderr, /watchkeep links approve \.agents\/memory\/MEMORY\.md/)
  assert.match((await box.run(['links', 'approve', MEMORY])).stderr, /only a person/)

  for (const [key, outcome] of [
    ['n', /Nothing was approved\.\nexit 1$/],
    ['y', /exit 0$/],
  ]) {
    assert.equal(await stateOf(box, MEMORY), 'refused')
    const terminal = await openTerminal(box, ['links', 'approve', MEMORY])
    await terminal.shows(/\[y\/N\]$/)
    await terminal.press(key, 'Enter')
    await terminal.shows(outcome)
  }
  assert.equal((await add()).code, 0)
  assert.match(box.read('private/diary.md'), /Dill/)

  const retarget = target => {
    fs.unlinkSync(box.path(MEMORY))
    link(box, MEMORY, target)
    return stateOf(box, MEMORY)
  }
  assert.equal(await retarget('.env'), 'refused')
  assert.equal(await retarget('private/diary.md'), 'approved')
  assert.equal((await box.run(['links', 'revoke', 'MEMORY.md'], { cwd: MEM })).code, 0)
  assert.equal(await stateOf(box, MEMORY), 'refused')
})
