// One project in which every stage has run, with made-up credentials planted along the way.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { startHost, succeeded, until } from '../support/index.js'
import { noticesIn } from '../support/notices.js'
import { ERRORS, INDEX, LOGS } from '../support/session-logs.js'
import { RELEASE } from '../support/skills.js'

// Every secret holds this right after its prefix, so even a cut one can be found.
const MARK = 'zq7x'
const key = place => `sk-${MARK}${place}0123456789abcdef`
const token = place => `ghp_${MARK}${place}0123456789abcdefghijkl`
const TEAM_SECRET = `greenhouse-${MARK}-4471`
const PRIVATE_KEY = `-----BEGIN PRIVATE KEY-----\n${MARK}AAAAB3NzaC1yc2E\n-----END PRIVATE KEY-----`
/** Text whose first `limit` chars end within the key, too early for its pattern to match. */
const across = (limit, secret) => `${'. '.repeat(limit).slice(0, limit - 9)} ${secret}`

/** Each file under a folder, with whether it holds a part of a secret. */
const scan = folder =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter(entry => entry.isFile())
    .map(entry => path.join(entry.parentPath, entry.name))
    .map(file => ({ file, leaks: fs.readFileSync(file, 'latin1').toLowerCase().includes(MARK) }))

test('after every stage has run', async t => {
  const files = { 'deploy.env': 'REGION=north\n', 'notes.txt': 'Ship on Fridays.\n' }
  const settings = {
    'project-context': {
      autoConsolidate: false,
      autoLearn: false,
      forceDedupeMs: 0,
      handoffKeepTokens: 400,
    },
  }
  const { sandbox, model, home, web } = await startHost(t, { git: true, files, settings })
  sandbox.write(
    path.join(sandbox.configDir, 'policies/redact.lua'),
    'return { "greenhouse%-%w+%-%d+" }',
  )
  const run = async (id, line) => {
    const { kind, text } = await web.command(id, line)
    assert.equal(kind, 'success', text)
    return text
  }

  const first = await web.createSession()
  sandbox.write('deploy.env', `REGION=north\nAPI_KEY=${MARK}fromafile\n`)
  model.scriptFor('title', `Deploy with ${key('title')}`)
  model.script(
    {
      tools: [
        ['read', { file_path: 'deploy.env' }],
        ['bash', { command: 'cat deploy.env; exit 1', description: 'Fail with the key shown' }],
        ['read', { file_path: 'notes.txt' }],
        ['read', { file_path: token('path') }],
      ],
    },
    across(4000, key('reply')),
  )
  await web.prompt(first, `Always deploy with ${key('prompt')} and ${TEAM_SECRET}.\n${PRIVATE_KEY}`)
  sandbox.write('notes.txt', `Ship on Fridays.\nUse ${token('diff')}\n`)
  const { events } = await web.prompt(first, across(4000, key('cut')))
  const notice = JSON.stringify(noticesIn(events))

  const context = {
    title: key('a'),
    summary: `Uses ${key('b')}`,
    key_points: [token('c')],
    open_tasks: [TEAM_SECRET],
  }
  model.scriptFor(
    'aux',
    JSON.stringify({ add: [{ text: `Deploys go north, with ${key('memory')}.` }], context }),
  )
  await run(first, '/context-update')

  const second = await web.createSession()
  model.script(
    { tools: [['project_search', { query: 'deploy' }]] },
    `Shall I use ${token('question')}?`,
  )
  await web.prompt(
    second,
    `How do we deploy? Never share ${key('second')}. ${'Be brief. '.repeat(150)}`,
  )
  const found = model.of('agent').at(-1).body.messages.at(-1).content
  await run(second, '/session-log')

  const skill = {
    ...RELEASE,
    description: `${RELEASE.description} ${key('d')}`,
    body: `${RELEASE.body}\n4. Log in with ${token('skill')}.`,
    reason: TEAM_SECRET,
    evidence: [first, second],
  }
  model.scriptFor(
    'aux',
    JSON.stringify({ skill: null, need_sessions: [first] }),
    JSON.stringify({ skill }),
  )
  await run(second, '/autolearn')

  model.scriptFor('aux', { status: 401, error: `bad key ${key('error')}` })
  const refusal = (await web.outcome(first, '/handoff')).text
  const handoffs = []
  for (const parent of [first, second]) {
    model.scriptFor('aux', `## Goal\nDeploy with ${key('summary')} and ${TEAM_SECRET}.`)
    const child = /Handed off to (\S+)/.exec(await run(parent, '/handoff'))[1]
    const request = await until(() =>
      model.of('agent').find(({ sessionId }) => sessionId === child),
    )
    await web.idle(child)
    handoffs.push({ child, request })
  }
  const searched = await run(first, '/context find deploy')
  const ids = [first, second, ...handoffs.map(({ child }) => child)]
  await web.stop()

  await t.test('no credential is in anything that was derived', async () => {
    const told = {
      notice: [notice, /Use \[redacted-token\]/],
      found: [found, /deploy with \[redacted-key\]/i],
      searched: [searched, /\[redacted-key\]/],
      refusal: [refusal, /bad key \[redacted-key\]/],
      calls: [
        model
          .of('aux')
          .map(request => request.text)
          .join(),
        /API_KEY=\[redacted\]/,
      ],
      handoffs: [
        handoffs.map(({ request }) => request.text).join(),
        /Deploys go north.*Shall I use \[redacted-token\]/s,
      ],
      decisions: [
        succeeded(await sandbox.run(['policy', 'log', '--json'])).stdout,
        /\[redacted-key\]/,
      ],
    }
    for (const [name, [text, redacted]] of Object.entries(told)) {
      assert.match(text, redacted, name)
      assert.doesNotMatch(text, new RegExp(`.{0,40}${MARK}`), name)
    }
    const derived = [
      'MEMORY.md',
      'CONTEXT.md',
      'HANDOFF.md',
      'memory.jsonl',
      '../skills/release-app/SKILL.md',
    ]
    for (const file of [...derived.map(name => `.agents/memory/${name}`), INDEX, ERRORS]) {
      assert.match(sandbox.read(file), /\[redacted/, file)
    }
    assert.ok(scan(sandbox.cacheDir).length > 0)
  })

  await t.test('the raw copies are owner-only, and git does not see them', () => {
    const raw = [sandbox.path('.agents'), sandbox.stateDir, sandbox.cacheDir]
      .flatMap(scan)
      .filter(({ leaks }) => leaks)
    assert.ok(raw.some(({ file }) => file === sandbox.path(LOGS, first, 'session.jsonl')))
    for (const { file } of raw) {
      assert.match(
        file,
        /\/session-logs\/[^/]+\/session\.(jsonl|md)$|\/state\/watchkeep\/.*\/read-files\//,
      )
      assert.equal(fs.statSync(file).mode & 0o077, 0, file)
    }
    sandbox.git('add', '.agents')
    assert.doesNotMatch(sandbox.git('diff', '--cached'), new RegExp(MARK))
    sandbox.git('fsck', '--strict')
  })

  await t.test('every session loads and goes on once the plugin is removed', async () => {
    succeeded(await home.plugin('web', 'remove', 'dsh-watchkeep'))
    const bare = await home.web()
    for (const id of ids) {
      assert.equal((await bare.prompt(id, 'Still there?')).reason.kind, 'completed')
      assert.equal(await bare.command(id, '/handoff status'), undefined)
    }
    const seen = ids.map(id => model.of('agent').findLast(request => request.sessionId === id).text)
    assert.match(seen[0], /- modified: "notes\.txt"/)
    assert.match(seen[1], /## Project Memory/)
    assert.match(seen[2], /<handoff>/)
  })
})
