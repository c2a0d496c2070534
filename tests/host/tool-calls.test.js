// What the engine is told of each of the real DSH's tool calls.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import {
  edits,
  plugin,
  program,
  resultsIn,
  runs,
  tapEngine,
  tools,
  UNCONFINED,
  writes,
} from '../support/calls.js'
import { createHost, createSandbox, startHost, succeeded } from '../support/index.js'
import { QUIET, reads, rowPatch } from '../support/notices.js'

const files = { 'a.txt': 'one\n', 'deep/er/b.txt': 'one\n' }

function prepare(t, { env, rows = '' } = {}) {
  const sandbox = createSandbox(t, { files })
  const tap = tapEngine(sandbox)
  /** Each call since last asked, with the details of both its events. */
  function told() {
    const calls = new Map()
    for (const details of tap.newEvents('before_tool', 'after_tool')) {
      const use = { ...calls.get(details.call), ...details }
      for (const key of ['event', 'feature', 'session', 'call']) delete use[key]
      calls.set(details.call, use)
    }
    return [...calls.values()]
  }
  const patch = rowPatch({ maxWaitMs: 60_000 }) + rows
  const options = { sandbox, patch, settings: QUIET, env: { ...UNCONFINED, ...tap.env, ...env } }
  return { sandbox, options, told, tap }
}

async function runHeadless(t, options, ...calls) {
  const { model, home } = await createHost(t, { ...options, profiles: ['headless'] })
  model.script(tools(...calls), 'Done.')
  succeeded(await home.headless('Go on.'))
  return resultsIn(model.of('agent')[1])
}

test('in the web host', async t => {
  const { sandbox, options, told } = prepare(t, { rows: plugin('gatekeeper') })
  const { model, web } = await startHost(t, options)
  const id = await web.createSession()
  async function step(session, ...calls) {
    let results
    model.script(tools(...calls), request => ((results = resultsIn(request)), 'Done.'))
    assert.equal((await web.prompt(session, 'Go on.')).reason.kind, 'completed')
    return { uses: told(), results }
  }
  const shell = { kind: 'shell', dialect: 'bash', background: false }

  await t.test('a command is told with the folder in which it really runs', async () => {
    fs.symlinkSync(sandbox.path('deep/er'), sandbox.path('link'))
    const folders = [undefined, 'deep', sandbox.path('deep/er'), 'link']
    const { uses, results } = await step(id, ...folders.map(workdir => runs('pwd -P', { workdir })))
    assert.deepEqual(
      uses,
      results.map(cwd => ({ ...shell, command: 'pwd -P', cwd: cwd.trim(), shown: true })),
    )
  })

  await t.test('output is shown only if the model gets all of it', async () => {
    const { uses, results } = await step(
      id,
      runs('cat a.txt; false'),
      runs('cat a.txt', { run_in_background: true }),
      runs('sleep 600', { timeoutMs: 1 }),
      runs('seq 100000'),
      runs('seq 11000'), // the tool keeps it whole, and DSH cuts it afterwards
      runs('cat a.txt', { workdir: 'missing' }),
    )
    assert.deepEqual(
      uses.map(({ shown }) => shown),
      [true, false, false, false, false, false],
    )
    assert.equal(uses[1].background, true)
    assert.doesNotMatch(results[4], /\n5500\n|output truncated/)
    assert.equal(uses[5].cwd, undefined)
  })

  await t.test('a write names its file and not its content, and a read is not told', async () => {
    const { uses } = await step(
      id,
      reads('a.txt'),
      ['grep', { pattern: 'one' }],
      edits('deep/../a.txt', 'one', 'two'),
      writes(sandbox.path('new.txt'), 'new\n'),
      writes('blocked.txt', ''),
    )
    const write = (name, effect, shown) => {
      return { kind: 'write', files: [{ path: sandbox.path(name), effect }], shown }
    }
    assert.deepEqual(uses, [
      write('a.txt', 'edit', true),
      write('new.txt', 'overwrite', true),
      write('blocked.txt', 'overwrite', false),
    ])
  })

  await t.test("bad arguments get the tool's own error", async () => {
    const { results } = await step(
      id,
      ['bash', { description: 'No command' }],
      runs(['ls']),
      runs('ls', { workdir: 7 }),
      ['write', { file_path: null, content: '' }],
      ['edit', []],
      runs('echo "\ud800 ran"'),
    )
    for (const result of results.slice(0, -1)) assert.match(result, /^Error: invalid arguments/)
    assert.match(results.at(-1), / ran\n$/)
  })

  await t.test("a persistent shell's folder is not guessed", async () => {
    const minimal = await web.createSession({ agentPreset: 'minimal' })
    const commands = ['cd deep', 'cat er/b.txt', 'seq 5000']
    const { uses } = await step(minimal, ...commands.map(command => ['bash', { command }]))
    assert.deepEqual(
      uses,
      commands.map(command => ({ ...shell, command, shown: command !== 'seq 5000' })),
    )
  })

  await t.test('the editor tool is told by its command', async () => {
    const minimal = await web.createSession({ agentPreset: 'minimal' })
    const path = sandbox.path('edited.txt')
    const calls = [
      { command: 'create', path, file_text: 'one\n' },
      { command: 'view', path },
      { command: 'str_replace', path, old_str: 'one', new_str: 'two' },
      { command: 'insert', path, insert_line: 0, new_str: 'zero' },
      { command: 'insert', path: 'edited.txt', insert_line: 0, new_str: 'refused' },
    ]
    const { uses } = await step(minimal, ...calls.map(given => ['str_replace_editor', given]))
    assert.deepEqual(
      uses.map(use => use.files),
      ['touch', 'edit', 'edit'].map(effect => [{ path, effect }]),
    )
  })
})

test("a script's calls are told one by one, and none is shown", async t => {
  const { sandbox, options, told } = prepare(t, { env: { DSH_TOOLS_MODE: 'code' } })
  const code = `await tools.bash({ command: 'cat a.txt', description: 'Read' })
    await tools.write({ file_path: 'new.txt', content: '' })`
  await runHeadless(t, options, program(code))
  const shell = { command: 'cat a.txt', dialect: 'bash', cwd: sandbox.project, background: false }
  assert.deepEqual(told(), [
    { kind: 'shell', ...shell, shown: false },
    {
      kind: 'write',
      files: [{ path: sandbox.path('new.txt'), effect: 'overwrite' }],
      shown: false,
    },
  ])
})

test('a read that leaves something out is partial', async t => {
  const { sandbox, options, tap } = prepare(t)
  sandbox.write({
    'three.txt': 'one\ntwo\nthree',
    'empty.txt': '',
    'long.txt': 'line\n'.repeat(3000),
    'wide.txt': 'x'.repeat(3000),
  })
  const read = (file, range) => ['read', { file_path: file, ...range }]
  const view = (file, range) => {
    return ['str_replace_editor', { command: 'view', path: sandbox.path(file), view_range: range }]
  }
  const whole = [
    read('three.txt'),
    read('three.txt', { offset: 1, limit: 3 }),
    read('empty.txt'),
    view('three.txt'),
    view('three.txt', [1, 3]),
    view('three.txt', [1, -1]),
  ]
  const parts = [
    read('three.txt', { offset: 2 }),
    read('three.txt', { limit: 2 }),
    read('long.txt'),
    read('wide.txt'),
    view('three.txt', [2, -1]),
    view('three.txt', [1, 2]),
    view('long.txt'),
  ]
  const { model, home } = await createHost(t, { ...options, profiles: ['headless'] })
  model.script(tools(...whole), tools(...parts), 'Done.')
  succeeded(await home.headless('Read them.'))
  const confirmed = tap
    .newMessages()
    .filter(({ method, params }) => method === 'workspace/observe' && !params.provisional)
  assert.deepEqual(
    confirmed.map(({ params }) => params.partial),
    [...whole.map(() => undefined), ...parts.map(() => true)],
  )
})

test('with a remote file provider no file or command is told', async t => {
  const rows = `- { id: fs-sandbox, disabled: true }\n${plugin('far-files', { storage: '/nowhere' })}`
  const { options, told } = prepare(t, { rows })
  await runHeadless(t, options, writes('a.txt', ''), runs('true'))
  assert.deepEqual(told(), [{ kind: 'shell', shown: true }])
})

test('with a remote shell no command is told', async t => {
  const rows = `- { id: bash-sandbox, disabled: true }\n${plugin('far-shell')}`
  const { options, told } = prepare(t, { rows })
  const inBackground = runs('rm a.txt', { run_in_background: true })
  await runHeadless(t, options, runs('rm a.txt'), inBackground)
  assert.deepEqual(told(), [{ kind: 'shell', shown: true }])
})
