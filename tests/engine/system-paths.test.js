// Paths as Windows spells them, and what a checkout or a log made there looks like.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { toObservation } from '../../bridge/files.js'
import { createSandbox, startEngine, succeeded, toEngine } from '../support/index.js'
import { documentOf, factsOf, MEMORY, memory } from '../support/memory.js'
import { agentOf, startAgent, versionOf } from '../support/notices.js'
import { LOGS, readArchive, readIndex, sessionLog } from '../support/session-logs.js'

const withCrlf = text => text.replaceAll('\n', '\r\n')
const skillOf = name => `---\nname: ${name}\ndescription: Ships the app.\n---\n\nRun make.\n`

/** Of a real path: as Node, VS Code, the long form, Git and a path from the drive's root have it. */
function spellingsOf(file) {
  const usual = toEngine(file)
  const lowerDrive = usual[0].toLowerCase() + usual.slice(1)
  return [usual, lowerDrive, `\\\\?\\${usual}`, usual.replaceAll('\\', '/'), usual.slice(2)]
}

test('a log made on Windows is archived with its paths as they were', async t => {
  const cwd = 'C:\\Users\\张三\\garden'
  const log = sessionLog('made-there', undefined, { cwd })
  const box = createSandbox(t, { files: { 'a.jsonl': log } })
  succeeded(await box.run(['import', 'a.jsonl']))
  const { jsonl, markdown } = readArchive(box, 'made-there')
  assert.equal(jsonl, log)
  assert.ok(markdown.includes(cwd), markdown)
})

test('a date that Windows has no calendar for is still written', async t => {
  const createdAt = Date.parse('9996-02-29T23:59:59.999Z')
  const box = createSandbox(t, {
    files: { 'a.jsonl': sessionLog('far', undefined, { createdAt }) },
  })
  succeeded(await box.run(['import', 'a.jsonl']))
  assert.equal(readIndex(box)[0].date, '9996-02-29')
  assert.match(readArchive(box, 'far').markdown, /9996-02-29T23:59:59\.999Z/)
})

test("an unreadable log is known as the project's by the name that DSH gives its folder", async t => {
  const box = createSandbox(t)
  const project = `${box.root}/花园🌱`
  fs.mkdirSync(project)
  const above = toEngine(`${box.root}/`)
    .replace(/[/\\:]+/g, '-')
    .replace(/^-/, '')
  box.write(`${box.home}/.dsh/sessions/--${above}~82B1~56ED~D83C~DF31--/s/session.jsonl`, 'torn')
  const { stdout } = await box.run(['import', '--from-dsh', '--json', '--project', project])
  assert.equal(JSON.parse(stdout).failed, 1)
})

test('a checkout with CRLF has the same memory, skills and approved settings', async t => {
  const settings = '.agents/policies/settings.lua'
  const box = createSandbox(t, {
    git: true,
    files: {
      [MEMORY]: documentOf(['Mint spreads.']),
      '.agents/skills/ship/SKILL.md': skillOf('ship'),
      [settings]: '-- Ours.\nreturn {\n  archiveEnabled = false,\n}\n',
    },
  })
  await memory(box, 'add', 'Sage likes sun.')
  succeeded(await box.run(['policy', 'trust', '--yes']))
  const views = () =>
    Promise.all([factsOf(box), box.json(['skills']), box.json(['policy', 'list'])])
  const before = await views()
  const shared = [MEMORY, '.agents/skills/ship/SKILL.md', settings, '.agents/memory/.gitignore']
  for (const file of shared) box.write(file, withCrlf(box.read(file)))
  const ignoring = box.read('.agents/memory/.gitignore')

  assert.deepEqual(await views(), before)
  await memory(box, 'add', 'Thyme is slow.')
  assert.equal(box.read(MEMORY), withCrlf(documentOf(await factsOf(box))))
  assert.equal(box.read('.agents/memory/.gitignore'), ignoring)
})

test('Windows: every spelling of a project is the same checkout', async t => {
  const box = createSandbox(t, { files: { '.agents/policies/settings.lua': 'return {}\n' } })
  succeeded(await box.run(['policy', 'trust', '--yes']))
  const expected = await box.json(['policy', 'list'])
  const [usual] = spellingsOf(box.project)
  const others = [usual.toUpperCase(), `${usual}\\`, `${usual.slice(0, 2)}.`, '~\\..\\project']
  for (const spelt of [...spellingsOf(box.project), ...others]) {
    assert.deepEqual(await box.json(['policy', 'list', '--project', spelt]), expected, spelt)
  }
})

test('Windows: a read file is told of by one name, however the host spelt it', async t => {
  const box = createSandbox(t, { files: { 'src/a.txt': 'one\n' } })
  const engine = await startEngine(box)
  const files = spellingsOf(box.path('src/a.txt'))
  for (const [index, cwd] of spellingsOf(box.project).entries()) {
    const session = `s${index}`
    await engine.call('session/open', { session, cwd })
    const agent = agentOf(box, engine, session)
    await agent.call('observe', { path: files.at(index - 1) })
    box.write('src/a.txt', `saved ${'!'.repeat(index)}\n`)
    const { listed, notice } = await agent.step()
    assert.equal(listed.length, 1, notice)
    assert.match(listed[0], /"src\/a\.txt"/)
    assert.match(notice, /\+saved/)
  }
  for (const cwd of ['C:project', 'C:', 'project\\src']) {
    await assert.rejects(engine.call('session/open', { session: 'x', cwd }), /an absolute path/)
  }
})

test('Windows: --from-dsh finds sessions by any spelling of their folder', async t => {
  const box = createSandbox(t)
  const folders = [...spellingsOf(box.project), toEngine(box.path('gone')).toLowerCase()]
  for (const [index, cwd] of [...folders, toEngine(`${box.project}-two`)].entries()) {
    const log = sessionLog(`s${index}`, undefined, { cwd })
    box.write(`${box.home}/harness/sessions/--any--/s${index}/session.jsonl`, log)
  }
  const { created } = await box.json(['import', '--from-dsh'], { env: { DSH_HOME: '~\\harness' } })
  assert.equal(created, folders.length)
})

test('Windows: an id that is no name there gets a folder of its own', async t => {
  const ids = ['CON', 'nul.txt', 'COM1.a b', 'a', 'a.', '...', 'a:b', '..\\up', 'C:x', 'INDEX.md.']
  const box = createSandbox(t)
  ids.forEach((id, index) => box.write(`logs/${index}.jsonl`, sessionLog(id)))
  assert.equal((await box.json(['import', '.\\logs\\'])).created, ids.length)
  const stored = readIndex(box).map(({ id }) => box.read(`${LOGS}/${id}/session.jsonl`))
  assert.deepEqual(stored.toSorted(), ids.map(id => sessionLog(id)).toSorted())
  for (const { id } of readIndex(box)) assert.doesNotMatch(id, /^(con|nul|com1)(\.|$)|\.$|[:\\]/i)
  assert.equal((await box.json(['import', 'logs'])).skipped, ids.length)
})

test('Windows: a skill cannot be named after a device', async t => {
  const { code, stderr } = await createSandbox(t).run(['skills', 'approve', 'aux'])
  assert.notEqual(code, 0)
  assert.match(stderr, /Windows keeps it for a device/)
})

test('Windows: an entry cites a path with backslashes, but none outside the project', async t => {
  const box = createSandbox(t, { files: { 'src/plan.js': '', '../outside.txt': '' } })
  await memory(box, 'add', 'See `src\\plan.js`, `..\\outside.txt` and `src\\plan.js::$DATA`.')
  box.remove('src')
  box.remove('../outside.txt')
  const { stale } = await box.json(['memory'])
  assert.deepEqual(
    stale.map(({ path }) => path),
    ['src/plan.js'],
  )
})

test('Windows: a link that git made a plain file of is not written to', async t => {
  const box = createSandbox(t, { git: true, files: { [MEMORY]: '../../NOTES.md' } })
  box.git('config', 'core.symlinks', 'false')
  const blob = box.git('hash-object', '-w', MEMORY)
  box.git('update-index', '--add', '--cacheinfo', `120000,${blob},${MEMORY}`)
  for (const words of [
    ['memory', 'add', 'Mint spreads.'],
    ['links', 'approve', '.agents\\memory\\MEMORY.md'],
  ]) {
    const { code, stderr } = await box.run(words)
    assert.equal(code, 1)
    assert.match(stderr, /as a plain file.*core\.symlinks true/)
  }
  assert.equal(box.read(MEMORY), '../../NOTES.md')

  box.git('update-index', '--cacheinfo', `100644,${blob},${MEMORY}`)
  await memory(box, 'add', 'Mint spreads.')
})

test("Windows: without XDG variables the user's folders are in AppData", async t => {
  const box = createSandbox(t, { files: { '.agents/policies/settings.lua': 'return {}\n' } })
  const env = { XDG_CONFIG_HOME: '', XDG_STATE_HOME: '', XDG_CACHE_HOME: '' }
  box.write(
    `${box.home}/AppData/Roaming/watchkeep/policies/settings.lua`,
    'return { autoLearn = 7 }\n',
  )
  await memory(box, 'add', 'Mint spreads.')
  succeeded(await box.run(['policy', 'trust', '--yes'], { env }))
  succeeded(await box.run(['search', 'mint'], { env }))
  assert.match((await box.run(['doctor'], { env })).stdout, /autoLearn/)
  for (const kind of ['state', 'cache']) {
    assert.equal(
      fs.readdirSync(`${box.home}/AppData/Local/watchkeep/${kind}/v1/projects`).length,
      1,
    )
  }
})

test('Windows: a drive that is not there is an error, not a hang', async t => {
  const box = createSandbox(t)
  const free = [...'QRSTUV'].find(letter => !fs.existsSync(`${letter}:/`))
  const { stdout } = await box.run(['doctor'], { env: { XDG_STATE_HOME: `${free}:\\state` } })
  assert.match(stdout, new RegExp(`cannot be stored: ${free}:/`))
})

test('Windows: wildcards, which its shells leave to the program, are expanded', async t => {
  const names = ['a (1).jsonl', '会话.JSONL', 'long.jsonl', 'a (1)xjsonl']
  const box = createSandbox(t)
  names.forEach((name, index) =>
    box.write(`${box.home}/Downloads/${name}`, sessionLog(`s${index}`)),
  )
  const created = async word => (await box.json(['import', word])).created
  assert.equal(await created('~\\Downloads\\??.jsonl'), 1)
  assert.equal(await created('~\\Downloads\\A (*).jsonl'), 1)
  assert.equal(await created('~\\Downloads\\*.jsonl'), 1)
  assert.match((await box.run(['import', '*.zip'])).stderr, /\*\.zip: no such file/)

  succeeded(await box.run(['policy', 'new', 'notice']))
  assert.equal((await box.json(['policy', 'test', '.agents\\policies\\*_test.lua'])).passed, 1)
})

test('Windows: a folder that PowerShell 5 completed and quoted is found', async t => {
  const box = createSandbox(t, { files: { 'old logs/a.jsonl': sessionLog('a') } })
  // It passes ".\old logs\", where the backslash escapes the quote.
  assert.equal((await box.json(['import', '.\\old logs"'])).created, 1)
})

test('a home folder that is named by way of the project is not taken for part of it', async t => {
  const box = createSandbox(t)
  const home = `${box.project}/../home`
  const env = { HOME: home, USERPROFILE: home }
  assert.equal((await box.json(['memory'], { env })).state, 'none')
})

test("a file's number is the engine's, though Node gives its top bit as a sign", () => {
  class LocalFileSystem {}
  const observe = (provider, version) =>
    toObservation(provider, { targetKey: 'a', displayPath: 'a' }, { version }, { name: 'read' })
  const [signed] = new BigInt64Array([0x8001000000000abcn])
  const { version, remote } = observe(new LocalFileSystem(), `-1:${signed}:3:-4:5`)
  assert.equal(version, `${2n ** 64n - 1n}:${0x8001000000000abcn}:3:-4:5`)
  assert.equal(remote, false)
  assert.equal(observe({}, '1:-2:3:4:5').version, '1:-2:3:4:5')
})

test('a file dated after 2038 has the version that its host saw', async t => {
  const { box, a } = await startAgent(t, { files: { 'a.txt': 'one\n' } })
  const date = new Date('2040-01-01')
  fs.utimesSync(box.path('a.txt'), date, date)
  await a.call('observe', { path: box.path('a.txt'), version: versionOf(box.path('a.txt')) })
  assert.deepEqual((await a.step()).listed, [])
})
