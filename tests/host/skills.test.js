import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { createHost, repository, startHost, succeeded, until } from '../support/index.js'
import { ERRORS } from '../support/session-logs.js'
import { CANDIDATES, MEMORY, NO_SKILL, proposing, RELEASE, RESTORE } from '../support/skills.js'

const SKILL = '.agents/skills/release-app/SKILL.md'
const LONGER_THAN_DISPOSAL_MS = 6000

const isSkillsCall = request => request.kind === 'aux' && request.text.includes('<existing-skills>')
const idsIn = (request, pattern) => [...request.text.matchAll(pattern)].map(([, id]) => id)

/** A model that reads two sessions once the index has them, and then proposes what it read. */
function distil(request) {
  const [listed, read] = [/^- (session-\S+) — /gm, /<archived-session id="(.*)">/g].map(pattern =>
    idsIn(request, pattern),
  )
  if (read.length > 0) return JSON.stringify(proposing({ evidence: read }))
  return JSON.stringify(listed.length === 2 ? { skill: null, need_sessions: listed } : NO_SKILL)
}

test('a workflow of two headless runs is a skill in the third', async t => {
  let remembered = 0
  const { sandbox, model, home } = await createHost(t, {
    git: true,
    profiles: ['headless'],
    settings: { 'project-context': { autolearnTurns: 1, forceDedupeMs: 0 } },
    async route(request) {
      if (request.kind !== 'aux') return undefined
      if (!isSkillsCall(request)) {
        return JSON.stringify({
          add: [{ section: 'Releases', text: `Shipped 1.${++remembered}.` }],
        })
      }
      if (request.text.includes('<archived-session')) await sleep(LONGER_THAN_DISPOSAL_MS)
      return distil(request)
    },
  })
  for (const version of ['1.1', '1.2']) {
    model.script(`Ran make dist and uploaded ${version}.`)
    succeeded(await home.headless(`Ship ${version}.`))
  }
  assert.ok(sandbox.read(SKILL).endsWith(`\n${RELEASE.body}\n`))
  const { text } = model.requests.findLast(isSkillsCall)
  assert.match(text, /Shipped 1\.2/, 'the pass sees what memory learned at the same exit')
  assert.match(text, /## user\nShip 1\.1\.\n\n## assistant\nRan make dist and uploaded 1\.1\./)
  assert.match(text, /## user\nShip 1\.2\.\n\n## assistant\nRan make dist and uploaded 1\.2\./)

  const earlier = model.of('agent').length
  model.script({ tools: [['skill', { name: 'release-app' }]] }, 'Shipped.')
  succeeded(await home.headless('Ship 1.3.'))
  const [listing, loading] = model.of('agent').slice(earlier)
  assert.ok(listing.text.includes(RELEASE.description) && !listing.text.includes(RELEASE.body))
  assert.ok(loading.text.includes(RELEASE.body))
  assert.ok(!sandbox.exists(ERRORS))
})

test('a command that worked in one worktree is a skill in another, where its use counts', async t => {
  const worked = 'SIGN=1 sh build.sh'
  const { sandbox, model, home } = await createHost(t, {
    git: true,
    files: { 'build.sh': 'test -n "$SIGN"\n' },
    profiles: ['headless'],
    settings: { 'project-context': { autoConsolidate: false, autolearnTurns: 1 } },
    route(request) {
      if (!isSkillsCall(request)) return undefined
      const evidence = idsIn(request, /<session-commands id="(.*)">/g)
      return JSON.stringify(proposing({ evidence }))
    },
  })
  for (const name of ['one', 'two']) sandbox.git('worktree', 'add', '--quiet', `../${name}`)
  const run = command => ({ tools: [['bash', { command, description: 'Build' }]] })
  model.script(run('sh build.sh'), run(worked), 'Built.')
  succeeded(await home.headless('Build it.', { cwd: '../one' }))
  assert.deepEqual(model.requests.find(isSkillsCall).text.match(/^\$ .*/gm), [
    `$ ${worked} # after a failure`,
  ])
  succeeded(await sandbox.run(['skills', 'approve', 'release-app'], { cwd: '../one' }))
  sandbox.git('worktree', 'remove', '../one')

  const earlier = model.of('agent').length
  model.script({ tools: [['skill', { name: 'release-app' }]] }, 'Shipped.', 'Shipped.')
  succeeded(await home.headless('Ship it.', { cwd: '../two' }))
  succeeded(await home.headless('Now /release-app again.', { cwd: '../two' }))
  const [listing, loading, typed] = model.of('agent').slice(earlier)
  assert.ok(listing.text.includes(RELEASE.description))
  assert.ok(loading.text.includes(RELEASE.body) && typed.text.includes(RELEASE.body))
  assert.equal(sandbox.git('-C', '../two', 'status', '--porcelain'), '')
  assert.equal((await sandbox.json(['skills'])).skills[0].uses, 2)
})

test('disposal of an agent starts a pass, after its memory pass and its archive', async t => {
  const { sandbox, model, web } = await startHost(t, {
    patch: `- insert: [{ id: errand, name: '${repository}/tests/support/errand-plugin.js' }]\n`,
    route(request) {
      if (request.kind !== 'aux') return undefined
      const evidence = idsIn(request, /^- (session-\S+) — /gm)
      const learned = { add: [{ section: 'Releases', text: 'Upload last.' }] }
      return JSON.stringify(isSkillsCall(request) ? proposing({ evidence }) : learned)
    },
  })
  model.script('Shipped.')
  // One turn makes no memory pass due, so its idle has nothing to learn from.
  const { text: id } = await web.command(await web.createSession(), '/errand Ship 1.1.')
  await until(() => sandbox.exists(`${CANDIDATES}/release-app.md`), 'a candidate')
  assert.ok(sandbox.read(`${CANDIDATES}/release-app.md`).includes(`evidence: ${id}`))
  assert.match(model.requests.find(isSkillsCall).text, /Upload last/)
  assert.ok(!sandbox.exists(ERRORS))
})

test('the web host', async t => {
  const { sandbox, model, home, web } = await startHost(t, {
    git: true,
    settings: { 'project-context': { autoConsolidate: false, forceDedupeMs: 0 } },
  })
  const [first, second] = [await web.createSession(), await web.createSession()]
  const listed = async () => (await web.rpc('skill.list', { sessionId: second })).skills
  const isListed = async ({ name, description }) =>
    (await listed()).some(skill => skill.name === name && skill.description === description)

  await t.test('counts what people say in top-level sessions', async () => {
    const task = { description: 'Build', prompt: 'Build it.', run_in_background: false }
    model.script({ tools: [['subagent', task]] }, 'Built.', 'Shipped.')
    await web.prompt(first, 'Ship 1.1.')
    assert.match((await web.outcome(first, '/autolearn')).text, /^No call made/)
    await until(async () => (await sandbox.json(['status'])).skills.turns === 1)
  })

  await t.test('learns after a turn, without holding up the next', async () => {
    const held = Promise.withResolvers()
    model.scriptFor('aux', () => held.promise)
    sandbox.write(MEMORY, '# Project Memory\n\n- Releases are built with `make dist`.\n')
    await web.prompt(second, 'Ship 1.2.')
    await until(() => model.of('aux').length > 0)
    assert.equal((await web.prompt(second, 'Still there?')).reason.kind, 'completed')
    held.resolve(JSON.stringify(proposing({ evidence: [first, second] })))
    await until(() => isListed(RELEASE), 'DSH to list the skill')
    assert.equal(model.of('aux')[0].body.max_tokens, 21024)
    assert.match((await web.command(second, '/context')).text, /Skill created: release-app/)
  })

  await t.test('lists a candidate only once it is approved', async () => {
    const command = (await web.commands(second)).find(({ name }) => name === 'autolearn')
    assert.match(command.input.hint, /approve/)
    // Unquoted, YAML would make a number of this name and a mapping of this description.
    const skill = {
      ...RESTORE,
      name: '2024',
      description: '恢复: "dump" #1 \\ {{x}}',
      evidence: [first],
    }
    model.scriptFor('aux', JSON.stringify({ skill }))
    assert.match((await web.outcome(second, '/autolearn')).text, /^Candidate saved/)
    assert.match((await web.command(second, '/autolearn list')).text, /- 2024: 恢复/)
    assert.equal(await isListed(skill), false)
    assert.equal((await web.command(second, '/autolearn approve 2024')).kind, 'success')
    await until(() => isListed(skill), 'DSH to list the approved skill')
    assert.equal((await web.prompt(second, 'Go on.')).reason.kind, 'completed')
    assert.match(model.of('agent').at(-1).text, /2024.*恢复/)
    assert.equal(model.of('aux').length, 2)
    assert.ok(!sandbox.exists(ERRORS))
  })

  await t.test('does not count what people say while its row is off', async () => {
    const counted = async () => (await sandbox.json(['status'])).skills.turns
    async function sayWithRow(disabled) {
      const rows = [{ id: 'project-autolearn', disabled }]
      home.replace('profiles/web/cordis.patch.yml', JSON.stringify(rows))
      const isOff = async () =>
        !(await web.commands(first)).some(({ name }) => name === 'autolearn')
      await until(async () => (await isOff()) === disabled, 'the row to change')
      await web.prompt(first, 'Go on.')
    }
    await until(async () => (await counted()) === 1, 'the message before to be counted')
    await sayWithRow(true)
    await sayWithRow(false)
    await until(async () => (await counted()) > 1)
    assert.equal(await counted(), 2)
  })
})
