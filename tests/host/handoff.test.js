import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { producerOf } from '../../bridge/host.js'
import { DOCUMENT, inside } from '../support/handoff.js'
import { OVER_THRESHOLD, startHandoffHost } from '../support/handoff-host.js'
import {
  compatFolder,
  createHost,
  engineOf,
  startHost,
  succeeded,
  until,
} from '../support/index.js'
import { ERRORS } from '../support/session-logs.js'

const HEADINGS = ['Goal', 'Current state', 'Decisions', 'Files', 'Next steps', 'Open questions']
const SUMMARY = HEADINGS.map(heading => `## ${heading}\n无`).join('\n')
const RULES = ['Never reorder the rows.', '提交前必须运行测试。']

test('handoff in the web host', async t => {
  const host = await startHandoffHost(t, { files: { 'plants.txt': 'mint\n' } })
  const { sandbox, model, web, home, script, longSession, cross, settled, newSessions } = host
  const section = async name =>
    (await web.rpc('settings.describe')).namespaces.find(({ ns }) => ns === name)
  let parent, child

  await t.test(
    'a Chinese session goes on with the same preset, permissions and model',
    async () => {
      parent = await web.createSession()
      await web.rpc('agentPreset.select', { sessionId: parent, agentPreset: 'cordis' })
      await web.command(parent, '/permission read-only')
      const route = {
        provider: 'deepseek-official',
        model: 'deepseek-v4-pro',
        reasoningEffort: 'low',
      }
      await web.rpc('session.selectModel', { sessionId: parent, ...route })
      await web.rpc('settings.replace', { ns: 'agent-default-model', section: {} })
      const usual = await section('agent-default-model')
      script(parent, { tools: [['read', { file_path: 'plants.txt' }]] })
      await longSession(RULES.join('\n'), parent)
      model.scriptFor('aux', () => (sandbox.write('plants.txt', 'mint\nbasil\n'), SUMMARY))
      await cross(parent)
      await settled(parent)

      ;[child] = await newSessions()
      assert.partialDeepStrictEqual(child, {
        title: '↪ handoff · Mock title',
        cwd: sandbox.project,
        agentPreset: 'cordis',
        permissions: { currentValue: 'read-only' },
      })
      assert.ok((await web.rpc('workspace.list')).items[0].sessionIds.includes(child.id))
      const { body, text } = await host.firstRequest(child.id)
      assert.deepEqual([body.model, body.reasoning_effort], ['deepseek-v4-pro', 'low'])
      const afterwards = await section('agent-default-model')
      assert.deepEqual([afterwards.value, afterwards.user], [usual.value, usual.user])

      assert.equal(
        inside('handoff', text)[0]
          .match(/^## .*/gm)
          .join(),
        '## 目标,## 当前状态,## 决策,## 文件,## 下一步,## 未决问题',
      )
      assert.equal(inside('user-message', text)[0], RULES.join('\n'))
      assert.deepEqual(inside('recent-conversation', text), [
        '## user\n收尾。\n\n## assistant\n完成。',
      ])
      assert.match(model.of('aux')[0].text, /<read-files>\nplants\.txt\n.*请用中文撰写摘要/s)
      assert.match(sandbox.read(/完整日志：(.*)/.exec(text)[1]), /收尾/)
      assert.match(sandbox.read(DOCUMENT), /^# DSH 会话/)
    },
  )

  await t.test('the new session is told of a file that changed around the handoff', async () => {
    assert.match((await host.firstRequest(child.id)).text, /- modified: "plants\.txt".*\+basil/s)
  })

  await t.test('its first message is not logged as a person’s', async () => {
    await web.idle(child.id)
    const kinds = (await web.events(child.id))
      .filter(({ type }) => type === 'user/message')
      .map(({ data }) => producerOf(data))
    assert.deepEqual([kinds[0], kinds.includes('user')], ['project-handoff', false])
  })

  await t.test('the parent does not hand off again, even with a new engine', async () => {
    process.kill(engineOf(web), 'SIGKILL')
    await until(
      async () => /Restarted/.test((await web.command(parent, '/context')).text),
      'a new engine',
    )
    await cross(parent)
    assert.match(await settled(parent), new RegExp(`has handed off to ${child.id}`))
    assert.deepEqual(await newSessions(), [])
  })

  await t.test('the rules reach the fourth session, once each', async () => {
    for (const round of [2, 3]) {
      await longSession(`第 ${round} 段。`, child.id)
      await cross(child.id)
      await settled(child.id)
      ;[child] = await newSessions()
      await host.firstRequest(child.id)
      await web.idle(child.id)
    }
    const { text } = await host.firstRequest(child.id)
    assert.deepEqual(
      RULES.map(rule => text.split(rule).length - 1),
      [1, 1],
    )
  })

  await t.test(
    'after plan mode the new session waits, and a chosen default model stays',
    async () => {
      const id = await longSession()
      const chosen = { provider: 'deepseek-official', model: 'deepseek-v4-pro' }
      await web.rpc('settings.replace', { ns: 'agent-default-model', section: chosen })
      await web.command(id, '/plan')
      await cross(id)
      await settled(id)
      const { text, body } = await host.firstRequest((await newSessions())[0].id)
      assert.match(text, /计划模式.*\n.*等待用户回复/)
      assert.equal(body.model, 'deepseek-v4-flash')
      assert.deepEqual((await section('agent-default-model')).user, chosen)
    },
  )

  await t.test('/handoff takes arguments, and saves to settings.yaml', async () => {
    const listed = (await web.commands(parent)).find(({ name }) => name === 'handoff')
    assert.match(listed.input.hint, /status/)
    assert.equal(
      (await web.command(parent, '/handoff 60%')).text,
      'Saved. The threshold is fixed, at 60% of the window.',
    )
    const stored = () => sandbox.read(path.join(home.dir, 'settings.yaml'))
    const saved = stored()
    assert.match(saved, /handoffThresholdRatio: 0\.6/)
    assert.equal((await web.command(parent, '/handoff target 5')).kind, 'error')
    assert.equal(stored(), saved)
    assert.match(await host.status(parent), /^Threshold: 600000 tokens$/m)
    assert.doesNotMatch((await web.command(parent, '/context')).text, /lacks/)
    assert.equal(sandbox.exists(ERRORS), false)
  })

  await t.test(
    'after a restart of DSH the parent points to its successor, and gets no other',
    async () => {
      await web.command(parent, '/handoff auto')
      const { length } = await web.sessions()
      const { seq } = (await web.events(parent)).at(-1)
      await web.stop()
      const again = await home.web()
      script(parent, { text: '完成。', promptTokens: OVER_THRESHOLD })
      await again.prompt(parent, '还在吗？')
      const isPointer = event =>
        event.seq > seq && event.data.text?.includes('handed off to “↪ handoff · Mock title”')
      await until(async () => (await again.events(parent)).some(isPointer), 'the pointer')
      assert.match(
        (await again.outcome(parent, '/handoff status')).text,
        /has handed off to session-/,
      )
      assert.equal((await again.sessions()).length, length)
    },
  )
})

test('the summary call is told of the files that a program in Code Mode used', async t => {
  const options = { files: { 'plants.txt': 'mint\n' }, env: { DSH_TOOLS_MODE: 'code' } }
  const { model, web, longSession } = await startHandoffHost(t, options)
  const id = await longSession()
  const code = `await tools.read({ file_path: 'plants.txt' })
await tools.write({ file_path: 'labels.txt', content: 'Mint' })`
  model.script({ tools: [['run_code', { code, description: 'Make labels' }]] }, 'Done.')
  await web.prompt(id, 'Make the labels.')
  model.scriptFor('aux', SUMMARY)
  assert.equal((await web.outcome(id, '/handoff')).kind, 'success')
  const [{ text }] = model.of('aux')
  assert.deepEqual(inside('read-files', text), ['plants.txt'])
  assert.deepEqual(inside('modified-files', text), ['labels.txt'])
})

test('the files that a new session inherits outlive the engine', async t => {
  const options = { files: { 'plants.txt': 'mint\n' } }
  const { sandbox, model, web, longSession, newSessions } = await startHandoffHost(t, options)
  const parent = await longSession()
  model.script({ tools: [['read', { file_path: 'plants.txt' }]] }, 'Done.')
  await web.prompt(parent, 'Read the list.')
  const thought = Promise.withResolvers()
  model.script(() => thought.promise)
  model.scriptFor('aux', SUMMARY)
  assert.equal((await web.outcome(parent, '/handoff')).kind, 'success')
  const [child] = await newSessions()
  await until(
    () => fs.globSync(`${sandbox.stateDir}/**/read-files/+([0-9a-f])`).length === 2,
    'the read files of both sessions to be saved',
  )

  process.kill(engineOf(web), 'SIGKILL')
  sandbox.write('plants.txt', 'basil\n')
  await until(async () => /Restarted/.test((await web.command(child.id, '/context')).text))
  thought.resolve({ tools: [['bash', { command: 'true', description: 'Wait' }]] })
  await web.idle(child.id)
  assert.match(model.of('agent').at(-1).text, /- modified: "plants\.txt".*\+basil/s)
})

test('a headless run over its threshold just ends', async t => {
  const settings = { 'project-context': { autoConsolidate: false, autoLearn: false } }
  const { sandbox, model, home } = await createHost(t, { settings, profiles: ['headless'] })
  model.script({ text: 'Done.', promptTokens: 150_000 })
  assert.equal(succeeded(await home.headless('Water the mint.')).stdout.trim(), 'Done.')
  assert.deepEqual([home.logs().length, model.of('aux'), sandbox.exists(ERRORS)], [1, [], false])
})

for (const [option, file, memoryCap] of [
  ['settings', 'v0.1.0-settings.yaml', 40_000],
  ['patch', 'v0.5.0-cordis.patch.yml', 54_000],
]) {
  test(`the earlier plugin's ${file} means what it did`, async t => {
    const written = fs.readFileSync(path.join(compatFolder, 'settings', file), 'utf8')
    const { sandbox, web } = await startHost(t, { [option]: written })
    const id = await web.createSession()
    await web.prompt(id, 'Hello.')
    assert.match(
      (await web.command(id, '/handoff status')).text,
      /Threshold: 600000 tokens\nMode: fixed, at 60%.*\nKeep: 0 tokens\n.*\nPending question: wait\nLanguage: zh\n/,
    )
    assert.partialDeepStrictEqual((await sandbox.json(['status'])).settings.values, {
      autoConsolidate: false,
      autoLearn: false,
      handoffTargetTokens: 32_000,
      maxMemoryChars: memoryCap,
    })
    assert.doesNotMatch(web.process.stderr, /Ignored/)
  })
}
