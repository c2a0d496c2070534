import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { place } from '../../rig/target.js'
import { ompName } from '../support/compat.js'
import { copyCompat, createSandbox, startEngine } from '../support/index.js'
import { assertMode } from '../support/modes.js'

const MEMORY = '.agents/memory'
const PI_SESSION = 'session-logs/0190aaaa-0000-7000-8000-000000000001/session.jsonl'

const ompFolder = box => path.join(box.home, `.omp/agent/memories/${ompName(box)}`)
const open = (engine, box, session = 'one') =>
  engine.call('session/open', { session, cwd: box.project, watch: false })

/** Opens a session in a new engine, and gives what that told the host's log. */
async function openOnce(box) {
  const engine = await startEngine(box)
  await open(engine, box)
  return (await engine.close()).stderr
}

function age(box, file, minutes) {
  const then = new Date(Date.now() - minutes * 60_000)
  fs.utimesSync(box.path(file), then, then)
}

function link(box, name, target) {
  fs.mkdirSync(path.dirname(box.path(name)), { recursive: true })
  fs.symlinkSync(target, box.path(name))
}

const keptAside = (box, name) =>
  Object.entries(box.snapshot(MEMORY))
    .filter(([file]) => new RegExp(`^${name}\\.broken-[0-9a-f]{8}$`).test(file))
    .map(([, content]) => content)

test('a project of the pi harness is moved in', async t => {
  const box = createSandbox(t)
  copyCompat(box, 'legacy')
  const [before, omp] = [box.snapshot(), box.snapshot(ompFolder(box))]
  const log = await openOnce(box)

  await t.test('memory, context and sessions keep their bytes', () => {
    for (const name of ['MEMORY.md', 'CONTEXT.md', PI_SESSION]) {
      assert.equal(box.read(`${MEMORY}/${name}`), before[`.pi/${name}`])
    }
  })
  await t.test('the raw session is owner-only and hidden from git', () => {
    // Wine adds the folder's entries to a list that is set later, even to one that inherits nothing.
    if (place !== 'wine') assertMode(box.path(MEMORY, PI_SESSION, '..'), 0o700)
    assert.match(box.read(`${MEMORY}/session-logs/.gitignore`), /^\*$/m)
  })
  await t.test('what clashes stays on both sides and is reported', async () => {
    assert.deepEqual(Object.keys(box.snapshot('.pi')), [
      'session-logs/clash',
      'skills/lend-book/SKILL.md',
    ])
    assert.ok(box.exists(`${MEMORY}/session-logs/clash/note.txt`))
    assert.match(log, /\.pi\/session-logs\/clash stays/)
    assert.match(log, /\.pi\/skills\/lend-book stays/)
    assert.match((await box.run(['doctor'])).stdout, /\.pi\/skills\/lend-book has not been moved/)
  })
  await t.test('skills arrive whole, and the existing one wins', () => {
    assert.deepEqual(box.snapshot('.agents/skills'), {
      'lend-book/SKILL.md': before['.agents/skills/lend-book/SKILL.md'],
      'renew-loan/SKILL.md': before[`${MEMORY}/skills/renew-loan/SKILL.md`],
      'shelve-book/SKILL.md':
        '---\nname: shelve-book\ndescription: "Put a returned book back on its shelf."\n---\n\n' +
        before['.pi/skills/shelve-book/SKILL.md'],
      'shelve-book/shelves.txt': before['.pi/skills/shelve-book/shelves.txt'],
      'stamp-book/SKILL.md': omp['skills/stamp-book/SKILL.md'],
    })
    assert.ok(!box.exists(`${MEMORY}/skills`))
    assert.deepEqual(box.snapshot(ompFolder(box)), omp)
  })
  await t.test('opening again changes nothing, and a deleted copy stays deleted', async () => {
    box.remove('.agents/skills/stamp-book')
    const migrated = box.snapshot()
    await openOnce(box)
    assert.deepEqual(box.snapshot(), migrated)
  })
})

test('the .omp memory is imported only into a project that has none', async t => {
  const box = createSandbox(t)
  copyCompat(box, 'legacy')
  box.remove('.pi/MEMORY.md')
  box.write(path.join(ompFolder(box), 'MEMORY.md'), ' \n')
  await openOnce(box)
  const summary = box.read(path.join(ompFolder(box), 'memory_summary.md'))
  assert.equal(box.read(`${MEMORY}/MEMORY.md`), summary)

  box.remove(`${MEMORY}/MEMORY.md`)
  box.write(`${MEMORY}/memory.jsonl`, '{"ts":"","op":"replace","text":"- Ours."}\n')
  await openOnce(box)
  assert.ok(!box.exists(`${MEMORY}/MEMORY.md`))
})

test('an .omp memory that cannot be read is logged, and tried again at the next session', async t => {
  const box = createSandbox(t)
  const source = path.join(ompFolder(box), 'MEMORY.md')
  fs.mkdirSync(source, { recursive: true })
  const engine = await startEngine(box)
  await open(engine, box)
  assert.match(box.read(`${MEMORY}/errors.log`), /\[migration\] .*MEMORY\.md is not a regular file/)

  box.remove(source)
  box.write(source, '- Readable now.\n')
  await open(engine, box, 'two')
  assert.equal(box.read(`${MEMORY}/MEMORY.md`), '- Readable now.\n')

  box.write('.pi/CONTEXT.md', 'late')
  await open(engine, box, 'three')
  assert.ok(box.exists('.pi/CONTEXT.md'), 'a migration that succeeded is not repeated')
})

for (const version of ['v0.1.0', 'v0.5.0']) {
  test(`opening a ${version} project changes no file`, async t => {
    const box = createSandbox(t)
    copyCompat(box, version)
    const before = box.snapshot()
    await openOnce(box)
    assert.deepEqual(box.snapshot(), before)
  })
}

test('nothing is made in an empty project, and commands that read move nothing', async t => {
  const box = createSandbox(t)
  await openOnce(box)
  assert.deepEqual(fs.readdirSync(box.project), [])

  copyCompat(box, 'legacy')
  const before = box.snapshot()
  for (const command of [['status'], ['doctor'], ['search', 'loan'], ['skills', 'list']]) {
    await box.run(command)
  }
  assert.deepEqual(box.snapshot(), before)
})

test('of two files the later wins, the new place on a tie, and the loser is kept', async t => {
  const files = {}
  for (const name of ['MEMORY.md', 'CONTEXT.md', 'session-logs/a/session.jsonl']) {
    Object.assign(files, { [`.pi/${name}`]: 'from pi', [`${MEMORY}/${name}`]: 'already here' })
  }
  files['.pi/session-logs/a/session.md'] = files[`${MEMORY}/session-logs/a/session.md`] = 'same'
  const box = createSandbox(t, { files })
  age(box, `${MEMORY}/MEMORY.md`, 5)
  age(box, '.pi/session-logs/a/session.jsonl', 5)
  for (const folder of ['.pi', MEMORY]) fs.utimesSync(box.path(folder, 'CONTEXT.md'), 1e9, 1e9)
  await openOnce(box)

  assert.equal(box.read(`${MEMORY}/MEMORY.md`), 'from pi')
  assert.deepEqual(keptAside(box, 'MEMORY.md'), ['already here'])
  for (const name of ['CONTEXT.md', 'session-logs/a/session.jsonl']) {
    assert.equal(box.read(`${MEMORY}/${name}`), 'already here')
    assert.deepEqual(keptAside(box, name), ['from pi'])
  }
  assert.deepEqual(keptAside(box, 'session-logs/a/session.md'), [])
  assert.equal(box.read(`${MEMORY}/errors.log`).match(/\[migration\] .* is kept as/g).length, 3)
  assert.ok(!box.exists('.pi'))
})

test('only temporary files over an hour old are deleted', async t => {
  const stale = [`${MEMORY}/MEMORY.md.12.tmp`, `.pi/x.7.${crypto.randomUUID()}.tmp`]
  const others = [`${MEMORY}/notes.tmp`, `${MEMORY}/tasks/a.12.tmp`, '.pi/x.7.draft.tmp']
  const fresh = `${MEMORY}/CONTEXT.md.13.tmp`
  const box = createSandbox(t)
  for (const file of [...stale, ...others, fresh]) {
    box.write(file, 'x')
    age(box, file, file === fresh ? 50 : 70)
  }
  await openOnce(box)
  assert.deepEqual(Object.keys(box.snapshot()), [...others, fresh].sort())
})

test('skills are taken as people saved them, and other folders are left alone', async t => {
  const saved = '\uFEFF---\r\nname: saved\r\ndescription: On Windows\r\n---\r\nBody\r\n'
  const untouched = { 'skills/Bad_Name/SKILL.md': 'text', 'skills/blank/SKILL.md': '\uFEFF\n' }
  const box = createSandbox(t, {
    files: {
      '.pi/skills/saved/SKILL.md': saved,
      '.pi/skills/titled/SKILL.md': '\r\n# Ship: "fast"\r\n\r\nRun it.',
      '.pi/skills/titled/bin/run.sh': 'true',
      [`${MEMORY}/skills/saved/SKILL.md`]: saved,
    },
  })
  for (const [name, content] of Object.entries(untouched)) box.write(`.pi/${name}`, content)
  fs.chmodSync(box.path('.pi/skills/titled/bin/run.sh'), 0o755)
  await openOnce(box)

  assert.equal(box.read('.agents/skills/saved/SKILL.md'), saved)
  assert.equal(
    box.read('.agents/skills/titled/SKILL.md'),
    '---\nname: titled\ndescription: "Ship: \\"fast\\""\n---\n\n# Ship: "fast"\n\nRun it.\n',
  )
  assertMode(box.path('.agents/skills/titled/bin/run.sh'), 0o755)
  assert.deepEqual(box.snapshot('.pi'), untouched)
  assert.ok(!box.exists(`${MEMORY}/skills`))
})

test('a link that leads out of the project is not followed', async t => {
  const box = createSandbox(t)
  const outside = { 'MEMORY.md': 'theirs', 'skills/one/SKILL.md': 'theirs', 'a.1.tmp': 'old' }
  for (const [name, content] of Object.entries(outside)) box.write(`../outside/${name}`, content)
  age(box, '../outside/a.1.tmp', 70)
  link(box, '.pi', box.path('../outside'))
  assert.match(await openOnce(box), /\.pi is a link/)
  assert.deepEqual(box.snapshot('../outside'), outside)
  assert.ok(!box.exists('.agents'))
})

test('folders that a link makes one are not taken for copies of each other', async t => {
  const files = { 'skills/one/SKILL.md': 'Shared.', 'session-logs/a/session.jsonl': '{}' }
  const box = createSandbox(t)
  for (const [name, content] of Object.entries(files)) box.write(`.pi/${name}`, content)
  link(box, '.agents/skills', '../.pi/skills')
  link(box, `${MEMORY}/session-logs`, '../../.pi/session-logs')
  await openOnce(box)
  for (const [name, content] of Object.entries(files)) {
    assert.equal(box.read(`.pi/${name}`), content)
  }
})

test('several engines starting at once end with what one would', async t => {
  const [alone, crowded] = [createSandbox(t), createSandbox(t)]
  for (const box of [alone, crowded]) copyCompat(box, 'legacy')
  await Promise.all([alone, crowded, crowded, crowded, crowded].map(openOnce))
  assert.deepEqual(crowded.snapshot(), alone.snapshot())
})
