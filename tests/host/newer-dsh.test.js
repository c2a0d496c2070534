// The plugin in the real DSH, made to behave as its later releases do. Each begins with an upgrade.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { migrationRefusal } from '../../rig/newer-dsh/sources.js'
import { inside } from '../support/handoff.js'
import { createHost, repository, startHost, succeeded, until } from '../support/index.js'
import { extendsPrevious, memory } from '../support/memory.js'
import { listedIn, noticesIn, reads, rowPatch, textOf } from '../support/notices.js'
import { privateIds } from '../support/private.js'
import { readArchive } from '../support/session-logs.js'

const HEADINGS = ['Goal', 'Current state', 'Decisions', 'Files', 'Next steps', 'Open questions']
const SUMMARY = HEADINGS.map(heading => `## ${heading}\nWatering.`).join('\n')
const FACT = 'Deploy with `${{ secrets.TOKEN }}` set.'
const RULE = 'Never reorder the rows.'
const LONG_ANSWER = 'The beds are watered. '.repeat(150)
const SPOILER = JSON.stringify(path.join(repository, 'tests/fixtures/plugins/own-kinds.js'))
const SETTINGS = {
  // With an alias and a retired key, as the earlier plugin left them.
  'project-context': {
    memoryEnabled: false,
    taskMode: 'off',
    autoLearn: false,
    forceDedupeMs: 0,
    handoffKeepTokens: 200,
  },
  'llm-deepseek': {
    models: ['deepseek-v4-flash', 'deepseek-v4-pro'].map(id => ({ id, contextWindow: 50_000 })),
  },
}

async function startGarden(t, release) {
  const host = await startHost(t, {
    release,
    git: true,
    files: { 'beds.txt': 'mint\n', 'old.txt': 'weeds\n' },
    env: { DSH_PERMISSION_MODE: 'danger-full-access' },
    patch: `${rowPatch({ maxWaitMs: 60_000 })}- insert: [{ id: own-kinds, name: ${SPOILER} }]\n`,
    settings: SETTINGS,
    route({ kind, text }) {
      if (kind === 'aux') return text.startsWith('You keep the memory') ? '{}' : SUMMARY
    },
  })
  const { sandbox, model } = host
  await memory(sandbox, 'add', FACT)
  const requestsOf = id => model.of('agent').filter(request => request.sessionId === id)

  async function turn(id, said, ...replies) {
    model.script(...replies)
    const { reason, events } = await host.web.prompt(id, said)
    assert.equal(reason.kind, 'completed', JSON.stringify(reason))
    const notices = noticesIn(events)
    return { events, notices, listed: notices.flatMap(notice => listedIn(textOf(notice))) }
  }

  /** Gives the new session's first request. */
  async function handOff(id) {
    await turn(id, 'Go on.', LONG_ANSWER)
    await turn(id, 'Finish.')
    const known = (await host.web.sessions()).map(item => item.sessionId)
    const { kind, text } = await host.web.outcome(id, '/handoff')
    assert.equal(kind, 'success', text)
    const first = await until(() => model.of('agent').find(r => !known.includes(r.sessionId)))
    await host.web.idle(first.sessionId)
    return first
  }

  async function conversationOfPass(id) {
    assert.equal((await host.web.outcome(id, '/context-update')).kind, 'success')
    return inside('conversation', model.of('aux').at(-1).text)[0]
  }
  return Object.assign(host, { requestsOf, turn, handOff, conversationOfPass })
}

const timesIn = (request, text) => request.text.split(text).length - 1
const baselineOf = async (sandbox, web, id) => {
  await web.command(id, '/handoff status')
  return (await sandbox.json(['policy', 'log', 'handoff'])).decisions.at(-1).facts.baseline
}

for (const [release, format] of [
  ['0.1.5', 3],
  ['0.1.7', 4],
  ['0.2.3', 4],
]) {
  test(`from 0.1.0-rc.8 to ${release}`, async t => {
    const host = await startGarden(t, '')
    const { sandbox, model, home, requestsOf, turn, handOff, conversationOfPass } = host

    const old = await host.web.createSession()
    await turn(old, RULE, { tools: [reads('beds.txt')] }, 'Read.')
    await memory(sandbox, 'add', 'Water at dawn.')
    await turn(old, 'Anything new?', () => (sandbox.write('beds.txt', 'mint\nsage\n'), 'No.'))
    const heir = (await handOff(old)).sessionId
    await conversationOfPass(old)
    const baseline = await baselineOf(sandbox, host.web, old)
    const spoilt = await host.web.createSession()
    await host.web.command(spoilt, '/spoil')
    await host.web.stop()
    const logs = home.logs().filter(({ header }) => header.id !== spoilt)
    assert.deepEqual(
      logs.map(({ rows }) => migrationRefusal(rows)),
      [undefined, undefined],
    )

    host.web = await home.web(release)
    const id = await host.web.createSession()

    await t.test('settings.yaml is taken over whole, and /handoff saves', async () => {
      const inForce = async () => (await sandbox.json(['status'])).settings.values
      assert.equal((await host.web.command(id, '/handoff off')).kind, 'success')
      assert.partialDeepStrictEqual(await inForce(), {
        autoConsolidate: false,
        handoffEnabled: false,
      })
      await host.web.rpc('settings.update', { ns: 'project-context', patch: { maxTokens: 300 } })
      await until(async () => (await inForce()).maxTokens === 300, 'the edited value')
      assert.doesNotMatch((await host.web.command(id, '/context')).text, /lacks|Ignored/)
    })

    await t.test('an earlier session opens, and a pass reads just what is new', async () => {
      await turn(old, 'After the upgrade.', 'Welcome back.')
      assert.match(requestsOf(old).at(-1).text, /\+sage[^]*replaces all[^]*Water at dawn/)
      assert.equal(
        await conversationOfPass(old),
        '## user\nAfter the upgrade.\n\n## assistant\nWelcome back.',
      )
      await host.web.command(old, '/session-log')
      assert.equal(readArchive(sandbox, old).header.version, format)
    })

    await t.test(
      'the system prompt still counts towards what a new session starts with',
      async () => {
        assert.ok(baseline > 5000)
        assert.ok(Math.abs((await baselineOf(sandbox, host.web, old)) - baseline) < baseline / 10)
      },
    )

    await t.test("a handoff from before the upgrade passes the user's words on", async () => {
      const { text, sessionId } = await handOff(heir)
      assert.equal(inside('user-message', text)[0], RULE)
      assert.equal(inside('user-message', (await handOff(sessionId)).text)[0], RULE)
    })

    await t.test('memory and the search tool are in the first request', async () => {
      await turn(id, 'Hello.', { tools: [reads('beds.txt')] }, 'Read.')
      const [first] = requestsOf(id)
      assert.equal(timesIn(first, FACT), 1)
      const { function: tool } = first.body.tools.find(t => t.function.name === 'project_search')
      assert.match(tool.description, /earlier agent sessions/)
      assert.match(tool.parameters.properties.query.description, /words/)
    })

    await t.test('notices and changes of the memory are appended under our own kinds', async () => {
      await memory(sandbox, 'add', 'Weed on Fridays.')
      sandbox.write('beds.txt', 'thyme\n')
      const edit = () => (sandbox.write('beds.txt', 'dill\n'), 'Done.')
      const { events } = await turn(id, 'Go on.', edit, 'Done again.')
      assert.deepEqual(
        events.filter(({ type }) => type === 'user/message').map(({ data }) => data.source.kind),
        ['user', 'workspace-change-awareness', 'dsh-watchkeep', 'workspace-change-awareness'],
      )
      assert.match(requestsOf(id).at(-1).text, /\+thyme[^]*Weed on Fridays[^]*\+dill/)
      assert.ok(extendsPrevious(requestsOf(id)).every(Boolean))
    })

    await t.test(
      "a fork is reminded to re-read, and does not bring its parent's talk",
      async () => {
        await conversationOfPass(id)
        const { sessionId: fork } = await host.web.rpc('session.fork', { sessionId: id })
        const { notices } = await turn(fork, 'In the fork.')
        assert.match(textOf(notices.at(-1)), /any file may have changed/)
        assert.match(await conversationOfPass(fork), /^## user\nIn the fork\./)
      },
    )

    await t.test('a fork of a private session is private, though it names no parent', async () => {
      const hidden = await host.web.createSession()
      await turn(hidden, 'Between us.', 'Noted.')
      await host.web.command(hidden, '/private')
      const { sessionId: fork } = await host.web.rpc('session.fork', { sessionId: hidden })
      await turn(fork, 'In the fork.', 'Noted.')
      assert.deepEqual(await privateIds(sandbox), [hidden, fork])
    })

    await t.test('every request around a compaction has the memory once', async () => {
      const full = await host.web.createSession()
      model.script('x '.repeat(20_000), { text: 'y '.repeat(20_000), promptTokens: 45_000 })
      await turn(full, 'One.')
      await memory(sandbox, 'add', 'Mulch in May.')
      for (const said of ['Two.', 'Three.', 'Four.']) await turn(full, said)
      assert.ok(model.of('compaction').length > 0)
      assert.deepEqual(
        requestsOf(full).map(request => timesIn(request, FACT)),
        [1, 1, 1, 1],
      )
      assert.deepEqual(
        requestsOf(full).map(request => timesIn(request, 'Mulch in May.')),
        [0, 1, 1, 1],
      )
    })

    await t.test("a handoff keeps the session's model, and the user's default", async () => {
      const route = { provider: 'deepseek-official', model: 'deepseek-v4-pro' }
      await host.web.rpc('session.selectModel', { sessionId: id, ...route })
      await host.web.rpc('settings.replace', { ns: 'agent-default-model', section: {} })
      assert.equal((await handOff(id)).body.model, route.model)
      const { namespaces } = await host.web.rpc('settings.describe')
      assert.deepEqual(namespaces.find(({ ns }) => ns === 'agent-default-model').user, {})
      assert.deepEqual((await sandbox.json(['status'])).server.undelivered, [])
    })

    await t.test('a session that 1.0.0 spoilt is refused until it is repaired', async () => {
      await assert.rejects(host.web.send(spoilt, 'Go on.'), /unclassified message source/)
      await host.web.stop()
      // The layer leaves its own logs in format 0, so they are repaired too.
      succeeded(await sandbox.run(['repair', '--yes']))
      host.web = await home.web(release)
      await turn(spoilt, 'Go on.')
      assert.match(requestsOf(spoilt).at(-1).text, /Carry on\./)
    })
  })
}

test("a linked plugin takes the host's schema library, not an older one above its folder", async t => {
  const { sandbox, home } = await createHost(t, { release: '0.1.7', profiles: [] })
  const library = path.dirname(
    createRequire(fs.realpathSync(home.script)).resolve('@deepseek-ai/schemastery/package.json'),
  )
  const scope = sandbox.path('node_modules/@deepseek-ai')
  fs.cpSync(library, path.join(scope, 'schemastery'), { recursive: true })
  fs.symlinkSync(path.join(library, '../cosmokit'), path.join(scope, 'cosmokit'))
  fs.cpSync(path.join(repository, 'bridge/host.js'), sandbox.path('host.mjs'))
  const probe = `import { editableConfig } from './host.mjs'
    console.log(editableConfig(['model'])?.dict.model.meta.volatile)`
  sandbox.write('probe.mjs', probe)
  const layer = `${pathToFileURL(repository)}/rig/newer-dsh/preload.js?0.1.7`
  const args = ['--import', layer, '--import', './probe.mjs', home.script, '--version']
  assert.match(succeeded(await sandbox.exec(process.execPath, args)).stdout, /^true\n/)
})

test('what only 0.2.3 does', async t => {
  const { sandbox, model, web, turn, handOff } = await startGarden(t, '0.2.3')
  const [id, other] = [await web.createSession(), await web.createSession()]
  await turn(id, 'Read.', { tools: [reads('beds.txt'), reads('old.txt')] }, 'Read.')
  await turn(other, 'Read.', { tools: [reads('beds.txt')] }, 'Read.')

  await t.test("a patch is the session's own work, and others are told whose", async () => {
    const input =
      '*** Begin Patch\n*** Add File: beds.txt\n+sage\n*** Delete File: old.txt\n*** End Patch'
    assert.deepEqual((await turn(id, 'Patch.', { tools: [['apply_patch', { input }]] })).listed, [])
    const { notices } = await turn(other, 'Anything new?')
    assert.match(textOf(notices[0]), new RegExp(`beds\\.txt"\n.*written by session "${id}"`))
  })

  await t.test('a change is told before the step whose write the host would not stop', async () => {
    sandbox.write('beds.txt', 'by a teammate\n')
    const write = ['write', { file_path: 'beds.txt', content: 'mine\n' }]
    const overwrite = ({ text }) => (assert.match(text, /\+by a teammate/), { tools: [write] })
    assert.deepEqual((await turn(id, 'Write.', overwrite)).listed, ['- modified: "beds.txt"'])
    assert.equal(sandbox.read('beds.txt'), 'mine\n')
  })

  await t.test('a command that goes on as a job is not credited with later changes', async () => {
    const slow = ['bash', { command: 'sleep 600', description: 'Wait', timeoutMs: 1 }]
    function editMeanwhile({ text }) {
      assert.match(text, /moved to background job/)
      sandbox.write('beds.txt', 'theirs\n')
      return 'Waiting.'
    }
    const { notices } = await turn(id, 'Run.', { tools: [slow] }, editMeanwhile)
    assert.match(textOf(notices[0]), /\+theirs/)
    assert.doesNotMatch(textOf(notices[0]), /shell command/)
  })

  await t.test('a session that moves is watched there, and hands off there', async () => {
    const worktree = path.join(sandbox.root, 'worktree')
    sandbox.git('worktree', 'add', '--quiet', '-b', 'side', worktree)
    await web.command(id, `/move ${worktree}`)
    await until(async () => {
      const { watched } = (await sandbox.json(['status'])).workspace
      return watched.some(({ root, files }) => root === worktree && files > 0)
    }, 'the worktree to be watched')
    sandbox.write({ [`${worktree}/here.txt`]: '', 'left-behind.txt': '', 'beds.txt': 'later\n' })
    const { listed, notices } = await turn(id, 'Go on.')
    assert.deepEqual(listed, [`- modified: "${sandbox.path('beds.txt')}"`, '- created: "here.txt"'])
    assert.doesNotMatch(textOf(notices[0]), /HEAD/)

    const { sessionId } = await handOff(id)
    assert.equal((await web.sessions()).find(item => item.sessionId === sessionId).cwd, worktree)
    assert.deepEqual(inside('modified-files', model.of('aux').at(-1).text), ['beds.txt\nold.txt'])
  })
})
