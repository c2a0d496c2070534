// Counting the use of skills, and retiring those that have none.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { onWindows } from '../../rig/target.js'
import { createSandbox, succeeded } from '../support/index.js'
import { said } from '../support/session-logs.js'
import { LEARNABLE, RELEASE, proposing, startLearner, toolRun } from '../support/skills.js'

const COUNTS = '.git/watchkeep/skills/use.json'
const fileOf = name => `.agents/skills/${name}/SKILL.md`
const skillsCalled = (...names) =>
  Object.fromEntries(
    names.map(name => [fileOf(name), `---\nname: ${name}\ndescription: Use it.\n---\n\nDo it.\n`]),
  )
const usesIn = async box =>
  Object.fromEntries((await box.json(['skills'])).skills.map(({ name, uses }) => [name, uses]))
const start = (t, files) =>
  startLearner(t, { box: createSandbox(t, { git: true, files }), settings: { autoLearn: false } })

test('each way of using a skill counts once a session, and a mention does not', async t => {
  const names = ['called', 'typed', 'read', 'printed', 'mentioned']
  const { box, idle, open } = await start(t, skillsCalled(...names))
  const events = [
    said('Please /typed now. See docs/mentioned and /mentioned/x, or $mentioned.'),
    ...toolRun('skill', { name: 'called' }),
    ...toolRun('skill', { name: 'missing' }),
    ...toolRun('read', { file_path: fileOf('read') }),
    ...toolRun('bash', { command: "cd .agents/skills && sed -n '1,200p' printed/SKILL.md" }),
    ...toolRun('bash', { command: `git add ${fileOf('mentioned')}; ls .agents/skills/mentioned` }),
  ]
  await idle(events)
  await idle(events)
  const restarted = await startLearner(t, { box })
  await restarted.idle(events)
  assert.deepEqual(await usesIn(box), { called: 1, typed: 1, read: 1, printed: 1, mentioned: 0 })

  await open('next')
  await idle(toolRun('skill', { name: 'called' }), 'next')
  await open('secret', { private: true })
  await idle(events, 'secret')
  assert.match(
    (await box.run(['skills'])).stdout,
    /- called: Use it\.\n {2}Used in 2 sessions, last/,
  )
  assert.equal(box.git('status', '--porcelain'), '')
})

test('retirement is proposed only after both time and sessions have passed without use', async t => {
  const { box, idle, open, command } = await start(t, skillsCalled('idle', 'busy'))
  const unused = async () => (await box.json(['skills'])).unused.map(({ name }) => name)
  function ageBy(days) {
    const counts = JSON.parse(box.read(COUNTS))
    for (const count of Object.values(counts)) count.since -= days * 86_400_000
    box.write(COUNTS, JSON.stringify(counts))
  }
  let sessions = 0
  async function work(count, text = 'Work.') {
    for (let n = 0; n < count; n++) {
      await open(`s${++sessions}`)
      await idle([said(text)], `s${sessions}`)
    }
  }
  await work(1)
  ageBy(400)
  assert.deepEqual(await unused(), [], 'the project was resting')
  box.write(skillsCalled('new'))
  await work(20, '/busy')
  assert.deepEqual(await unused(), ['idle'])
  assert.match((await command('list')).text, /- idle: not used in 400 days and 21 sessions/)
  assert.match((await box.run(['status'])).stdout, /Proposed for retirement.*: idle/)
  assert.ok(box.exists(fileOf('idle')))

  await command('keep idle')
  ageBy(61)
  assert.deepEqual(await unused(), ['new'])
})

test('a retired skill is not learned again, and comes back whole', async t => {
  const folder = '.agents/skills/release-app'
  const others = {
    '.agents/memory/expired-skills/old/SKILL.md': 'Old.',
    '.agents/skills/flat.md': 'Do.',
  }
  const { box, learn, command } = await startLearner(t, { files: { ...LEARNABLE, ...others } })
  await learn(proposing())
  box.write({ [`${folder}/bin/up.sh`]: 'upload\r\n', [`${folder}/logo.png`]: Buffer.of(0, 255) })
  if (!onWindows) fs.chmodSync(box.path(`${folder}/bin/up.sh`), 0o755)
  const { mode } = fs.statSync(box.path(`${folder}/bin/up.sh`))
  const before = box.snapshot('.agents/skills')

  for (const name of ['release-app', 'flat']) succeeded(await box.run(['skills', 'retire', name]))
  assert.deepEqual(fs.readdirSync(box.path('.agents/skills')), [])
  assert.match((await learn(proposing({ name: 'ship' }))).text, /retired release-app/)
  assert.match((await command('restore ship')).text, /no retired skill ship; .*flat, release-app/)
  assert.match((await command('retire ../memory')).text, /not a skill name/)

  box.write(fileOf('release-app'), RELEASE.body)
  assert.match((await command('restore release-app')).text, /is in the way/)
  box.remove(folder)
  for (const name of ['release-app', 'flat']) succeeded(await box.run(['skills', 'restore', name]))
  assert.deepEqual(box.snapshot('.agents/skills'), before)
  assert.equal(fs.statSync(box.path(`${folder}/bin/up.sh`)).mode, mode)
  assert.deepEqual((await box.json(['skills'])).retired, [])
  assert.equal(box.read('.agents/memory/expired-skills/old/SKILL.md'), 'Old.')
})
