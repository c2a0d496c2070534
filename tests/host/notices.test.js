// Notices in the real DSH: where they land in the log, and what counts as the agent's own doing.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { producerOf } from '../../bridge/host.js'
import { edits, plugin, runs, tools, UNCONFINED } from '../support/calls.js'
import { createHost, createSandbox, startHost, succeeded, until } from '../support/index.js'
import { listedIn, noticesIn, QUIET, reads, rowPatch, textOf } from '../support/notices.js'

// On a loaded machine a step must not give up on the engine.
const patch = rowPatch({ maxWaitMs: 60_000 })
const env = UNCONFINED

test('in the web host', async t => {
  const files = { 'a.txt': 'one\n', 'b.txt': 'one\n' }
  const options = { git: true, files, env, settings: QUIET }
  const host = await startHost(t, { ...options, patch: patch + plugin('gatekeeper') })
  const { sandbox, model, home } = host
  let { web } = host
  const id = await web.createSession()
  async function turn(session, ...replies) {
    model.script(...replies)
    const outcome = await web.prompt(session, 'Go on.')
    const notices = noticesIn(outcome.events)
    return { ...outcome, notices, listed: notices.map(notice => listedIn(textOf(notice))) }
  }

  await t.test('an outside edit is logged after the prompt, and reaches the model', async () => {
    const first = await turn(id, tools(reads('a.txt'), reads('missing.txt')), 'Read.')
    assert.deepEqual(first.notices, [])
    sandbox.write('a.txt', 'two\n')
    const { events, notices } = await turn(id, 'Noted.')
    const logged = events.filter(event => event.type === 'user/message')
    assert.deepEqual(
      logged.map(event => producerOf(event.data)),
      ['user', 'workspace-change-awareness'],
    )
    assert.equal(notices[0].source.form, 'notice')
    assert.equal(notices[0].source.summary, 'Workspace changes: 1')
    assert.match(model.of('agent').at(-1).text, /- modified: "a\.txt"\n.*\n +-one\n +\+two/)
    assert.deepEqual((await turn(id, 'Nothing new.')).notices, [])
  })

  await t.test('a step that is rejected consumes nothing', async () => {
    sandbox.write('a.txt', 'two!\n')
    const { reason, events } = await web.prompt(id, 'Reject this.')
    assert.deepEqual([reason.kind, noticesIn(events)], ['blocked', []])
    assert.deepEqual((await turn(id, 'Noted.')).listed, [['- modified: "a.txt"']])
  })

  await t.test('a write whose result is blocked is reported', async () => {
    const writes = ['write', { file_path: 'blocked.txt', content: '' }]
    assert.deepEqual((await turn(id, tools(writes), 'Done.')).listed, [
      ['- created: "blocked.txt"'],
    ])
  })

  await t.test("one session's edit is told only to the other", async () => {
    const other = await web.createSession()
    await turn(other, tools(reads('a.txt')), 'Read.')
    const writes = ['write', { file_path: 'new.txt', content: 'new\n' }]
    const own = await turn(
      id,
      tools(reads('a.txt')),
      tools(edits('a.txt', 'two!', 'three'), writes),
    )
    assert.deepEqual(own.notices, [])
    const { notices, listed } = await turn(other, 'Noted.')
    assert.deepEqual(listed, [['- modified: "a.txt"', '- created: "new.txt"']])
    assert.ok(textOf(notices[0]).includes(`written by session "${id}"`))
  })

  await t.test("the agent's own shell work raises nothing", async () => {
    const format = runs('echo "four;" > a.txt && mkdir out && touch out/1 out/2')
    const { notices } = await turn(
      id,
      tools(edits('a.txt', 'three', 'four'), format),
      tools(runs('git commit --quiet --allow-empty --message Empty')),
      'Done.',
    )
    assert.deepEqual(notices, [])
  })

  await t.test('what else changes during a command is told once, and labelled', async () => {
    sandbox.write('../meddle.sh', 'echo five > a.txt && git checkout --quiet -b side\n')
    const { notices } = await turn(id, tools(runs('sh ../meddle.sh')), tools(runs('true')), 'Done.')
    assert.equal(notices.length, 1)
    assert.match(textOf(notices[0]), /to "side" .* while your shell command ran/)
    assert.match(textOf(notices[0]), /"a\.txt"\n.*your shell command ran\)\n.*\n +-four;\n +\+five/)
  })

  await t.test('a change during the final answer earns two extra steps at most', async () => {
    const whileEditing = (file, answer) => () => (sandbox.write(file, `${answer}\n`), answer)
    assert.equal((await turn(id, whileEditing('b.txt', 'Unread.'))).text, 'Unread.')
    const answers = ['First.', 'Second.', 'Third.'].map(answer => whileEditing('a.txt', answer))
    const { text, notices, listed, events } = await turn(id, ...answers)
    assert.equal(text, 'Third.')
    assert.deepEqual(listed, [
      ['- modified: "b.txt"'],
      ['- modified: "a.txt"'],
      ['- modified: "a.txt"'],
    ])
    assert.match(textOf(notices[2]), /\+Second\..*final answer again/s)
    const queued = JSON.stringify(events.filter(event => event.type === 'agent/inbox/spliced'))
    assert.ok(queued.includes(notices[2].id), 'the notice that was queued is the one logged')
    assert.match(textOf((await turn(id, 'Noted.')).notices[0]), /-Second\.\n +\+Third\./)
  })

  await t.test('a fork is reminded once to re-read what its parent saw', async () => {
    const { sessionId: fork } = await web.rpc('session.fork', { sessionId: id })
    const { notices } = await turn(fork, 'Noted.')
    assert.match(textOf(notices.at(-1)), /any file may have changed/)
    assert.deepEqual((await turn(fork, 'Nothing.')).notices, [])
  })

  await t.test('a compaction brings one reminder', async () => {
    model.scriptFor('compaction', 'The files were read.')
    assert.equal((await web.command(id, '/compact')).kind, 'success')
    const { notices } = await turn(id, tools(reads('a.txt')), 'Read again.')
    assert.equal(notices.length, 1)
    assert.match(textOf(notices[0]), /compacted/)
  })

  await t.test('a new host tells a resumed session what changed meanwhile', async () => {
    succeeded(await web.stop())
    sandbox.write({ 'a.txt': 'while away\n', 'b.txt': 'unread\n' })
    web = await home.web()
    const { notices, listed } = await turn(id, 'Noted.')
    assert.deepEqual(listed, [['- modified: "a.txt"']])
    assert.match(textOf(notices[0]), /resumed/)
    assert.match(textOf(notices[0]), /-Third\.\n +\+while away/)
  })

  await t.test('the row can be turned off and on under a live session', async () => {
    const profilePatch = path.join(home.dir, 'profiles/web/cordis.patch.yml')
    // Written in place, the host may read it while it is empty and miss the event that follows.
    function replacePatch(rows) {
      sandbox.write(`${profilePatch}.new`, rows)
      fs.renameSync(`${profilePatch}.new`, profilePatch)
    }
    replacePatch('- id: workspace-change-awareness\n  disabled: true\n')
    const watched = async () => (await sandbox.json(['status'])).workspace.watched.length
    await until(async () => (await watched()) === 0)
    sandbox.write('a.txt', 'while off\n')
    assert.deepEqual((await turn(id, 'Nothing.')).notices, [])

    replacePatch('[]\n')
    const { notices } = await until(async () => {
      const outcome = await turn(id, 'Noted.')
      return outcome.notices.length > 0 && outcome
    })
    assert.equal(notices.length, 1)
    assert.match(textOf(notices[0]), /tracking has only now begun/)
    assert.deepEqual((await turn(id, 'Nothing.')).notices, [])
  })
})

test('in Code Mode, a write under a call that failed is reported', async t => {
  const options = { patch, env: { ...env, DSH_TOOLS_MODE: 'code' }, settings: QUIET }
  const { model, home } = await createHost(t, { ...options, profiles: ['headless'] })
  const program = (file, ending) => {
    const code = `await tools.write({ file_path: '${file}', content: 'text' }); ${ending}`
    return tools(['run_code', { code, description: 'Write a file' }])
  }
  model.script(program('kept.txt', 'return 1'), program('lost.txt', 'throw new Error()'), 'Done.')
  succeeded(await home.headless('Write two files.'))
  const listed = model.of('agent').map(({ text }) => text.match(/^- created: .*/gm))
  assert.deepEqual(listed, [null, null, ['- created: "lost.txt"']])
})

test("a remote provider's files are checked through the host", async t => {
  const names = ['changed', 'gone', 'same', 'slow', 'unreachable']
  const files = Object.fromEntries(names.map(name => [`../far/${name}`, 'one']))
  const sandbox = createSandbox(t, { files })
  const farFiles = plugin('far-files', { storage: sandbox.path('../far') })
  const rows = `- { id: fs-sandbox, disabled: true }\n${farFiles}`
  const options = { sandbox, env, settings: QUIET, profiles: ['headless'] }
  const { model, home } = await createHost(t, {
    ...options,
    patch: rowPatch({ maxWaitMs: 2000 }) + rows,
  })
  function changeThem() {
    sandbox.remove('../far/gone')
    for (const name of ['changed', 'slow', 'unreachable']) sandbox.write(`../far/${name}`, name)
    return tools(reads('same'))
  }
  model.script(tools(...names.map(reads)), changeThem, 'Done.')
  succeeded(await home.headless('Read the files.'))
  const listed = model.of('agent').map(({ text }) => text.match(/^- [a-z ]+: ".*"$/gm))
  assert.deepEqual(listed, [
    null,
    null,
    [
      '- modified: "changed"',
      '- deleted: "gone"',
      '- could not verify: "slow"',
      '- could not verify: "unreachable"',
    ],
  ])
})
