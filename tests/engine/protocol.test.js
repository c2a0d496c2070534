import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { createSandbox, ownPidOf, startEngine } from '../support/index.js'
import { binary } from '../../rig/paths.js'

test('bad input gets an error, and the engine goes on', async t => {
  const box = createSandbox(t)
  const engine = await startEngine(box)
  const request = fields => JSON.stringify({ jsonrpc: '2.0', id: 7, ...fields })
  const cases = [
    ['{"jsonrpc":', -32700, /not JSON/],
    [Buffer.from([0xff, 0x00, 0x7b]), -32700, /not JSON/],
    ['['.repeat(100_000), -32700, /not JSON/],
    ['[1]', -32600, /one JSON-RPC object/],
    ['null', -32600, /one JSON-RPC object/],
    [request({ method: 3 }), -32600, /method must be a string/],
    [request({ id: {}, method: 'ping' }), -32600, /id must be/],
    [request({ method: 'no/such' }), -32601, /"no\/such"/],
    [request({ method: 'ping', params: [1] }), -32602, /must be an object/],
    [request({ method: 'initialize', params: { protocol: 2 } }), -32602, /protocol 1, not 2/],
    [
      request({ method: 'session/open', params: { session: 's', cwd: 'here' } }),
      -32602,
      /cwd must be an absolute path/,
    ],
    [
      request({ method: 'session/close', params: { session: 'gone' } }),
      -32602,
      /"gone" is not open/,
    ],
    [request({ method: 'settings/update', params: { sources: [3] } }), -32602, /must be an object/],
  ]
  for (const [line, code, message] of cases) {
    const { error } = await engine.raw(line)
    assert.equal(error.code, code, String(line).slice(0, 80))
    assert.match(error.message, message)
  }
  assert.deepEqual(await engine.call('ping'), {})
})

test('a file of requests saved on Windows is answered to its last line', async t => {
  const box = createSandbox(t)
  const requests = [
    { id: 1, method: 'initialize', params: { protocol: 1 } },
    { id: 2, method: 'session/open', params: { session: 's', cwd: box.project } },
    { id: 3, method: 'ping' },
  ]
  box.write('../requests', `\uFEFF${requests.map(line => JSON.stringify(line)).join('\r\n\r\n')}`)
  const { code } = await box.exec('sh', ['-c', '"$0" serve <../requests >../answers', binary])
  assert.equal(code, 0)
  const answers = box.read('../answers').trim().split('\n').map(JSON.parse)
  assert.deepEqual(answers.map(({ id, error }) => [id, error]).sort(), [
    [1, undefined],
    [2, undefined],
    [3, undefined],
  ])
})

test('status tells a serving engine from one that was killed', async t => {
  const box = createSandbox(t)
  const engine = await startEngine(box)
  await engine.call('session/open', { session: 's', cwd: box.project })
  const pid = ownPidOf(engine)
  const pids = async () => {
    const { serving, crashed } = (await box.json(['status'])).server
    return { serving: serving.map(({ pid }) => pid), crashed: crashed.map(({ pid }) => pid) }
  }
  assert.deepEqual(await pids(), { serving: [pid], crashed: [] })
  await engine.kill()
  assert.deepEqual(await pids(), { serving: [], crashed: [pid] })

  const next = await startEngine(box)
  await next.call('session/open', { session: 's', cwd: box.project })
  await next.close()
  assert.deepEqual(await pids(), { serving: [], crashed: [] })
})

test('long-unused state goes only if its project has gone too', async t => {
  const box = createSandbox(t, { files: { 'kept/a': '', 'gone/a': '', 'lately-gone/a': '' } })
  const records = () =>
    Object.entries(box.snapshot(box.stateDir)).filter(([name]) =>
      name.endsWith('host-settings.json'),
    )
  const serve = async (...names) => {
    const engine = await startEngine(box)
    for (const name of names)
      await engine.call('session/open', { session: name, cwd: box.path(name) })
    await engine.close()
  }
  await serve('kept', 'gone')
  const longAgo = new Date(Date.now() - 100 * 86_400_000)
  for (const name of ['.', ...fs.readdirSync(box.stateDir, { recursive: true })])
    fs.utimesSync(box.path(box.stateDir, name), longAgo, longAgo)
  await serve('lately-gone')
  box.remove('gone')
  box.remove('lately-gone')
  await serve('.')
  assert.deepEqual(
    records()
      .map(([, text]) => JSON.parse(text).root)
      .sort(),
    [box.project, box.path('kept'), box.path('lately-gone')],
  )
})
