// Choosing a model, who may choose one, and what happens without.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import {
  KEY,
  RULE,
  converse,
  createUser,
  filesHolding,
  memoryStatus,
  passOf,
  send,
  startEndpoint,
  use,
} from '../support/endpoint.js'
import { hookSession } from '../support/hooks.js'
import { onWindows, succeeded, until } from '../support/index.js'
import { ERRORS, adding, factsOf, startMemory } from '../support/memory.js'
import { projectScript } from '../support/policies.js'

const findings = async (box, options) =>
  (await box.json(['doctor'], options)).findings.filter(({ area }) => area === 'own_model')
const said = async (box, ...words) => (await box.run(words)).stdout

/** Ends a session, and waits until its conversation is stored and the engine has gone. */
async function leavePending(box, options) {
  await (await converse(box, options)).end()
  await until(async () => (await memoryStatus(box)).pending > 0)
  await box.run(['stop'])
}

test('a URL is taken as providers and people write it', async t => {
  const box = createUser(t)
  for (const [written, base, api = 'openai'] of [
    ['https://api.openai.com', 'https://api.openai.com/v1'],
    ['api.openai.com/v1/', 'https://api.openai.com/v1'],
    ['HTTPS://api.openai.com/v1/chat/completions', 'https://api.openai.com/v1'],
    ['https://api.openai.com/v1/responses', 'https://api.openai.com/v1'],
    ['https://api.deepseek.com/chat/completions', 'https://api.deepseek.com'],
    ['https://api.groq.com/openai', 'https://api.groq.com/openai/v1'],
    ['https://open.bigmodel.cn/api/paas/v4/', 'https://open.bigmodel.cn/api/paas/v4'],
    ['https://example.com/v1beta/openai/', 'https://example.com/v1beta/openai'],
    ['localhost:11434', 'http://localhost:11434/v1'],
    [' http://[::1]:8080//v1 ', 'http://[::1]:8080/v1'],
    ['api.anthropic.com', 'https://api.anthropic.com/v1', 'anthropic'],
    ['https://api.deepseek.com/anthropic', 'https://api.deepseek.com/anthropic/v1', 'anthropic'],
    ['https://example.com/v1/messages/', 'https://example.com/v1', 'anthropic'],
  ]) {
    const { stdout } = await use(box, written)
    assert.equal(stdout.split('\n')[0], `small-1 at ${base} (${api} API), with no key.`)
  }
  assert.deepEqual((await box.json(['model'])).choice, {
    endpoint: 'https://example.com/v1/messages/',
    model: 'small-1',
  })
  succeeded(await box.run(['model', 'clear']))
  assert.match(await said(box, 'model'), /^No model is set/)
})

test('a wrong choice is refused, changes nothing, and a pasted key is not repeated', async t => {
  const box = createUser(t)
  await use(box, 'localhost:1')
  const pasted = 'gsk_4fQ9zT1mB7xL2cV8nR5kW3hJ6'
  for (const [words, expected] of [
    [['ftp://example.com', '--model', 'm'], /http or https URL/],
    [[`https://me:${pasted}@example.com`, '--model', 'm'], /no key or password/],
    [[`https://example.com/v1?key=${pasted}`, '--model', 'm'], /no key or password/],
    [['example.com', '--model', 'm', '--key-variable', pasted], /not the key itself/],
    [['example.com', '--model', 'm', '--key-variable', '$MY_KEY'], /no \$/],
    [['example.com'], /needs the name of a model/],
    [['example.com', '--model', 'm', '--api', 'gemini'], /openai or anthropic/],
    [['example.com', '--model', 'm', '--window', '12'], /window must be a number/],
    [['codex'], /only command that can lend a model is claude/],
    [['claude', '--key-variable', 'MY_KEY'], /signs in by itself/],
  ]) {
    const { code, stderr } = await box.run(['model', 'use', ...words])
    assert.equal(code, 2)
    assert.match(stderr, expected)
    assert.ok(!stderr.includes(pasted))
  }
  assert.equal((await box.json(['model'])).choice.endpoint, 'localhost:1')
})

test('model.json may be edited by hand, and its faults are named', async t => {
  const box = createUser(t)
  const file = `${box.configDir}/model.json`
  box.write(
    file,
    '\uFEFF{\r\n "endpoint": "example.com",\r\n "model": "m", "api": "Anthropic"}\r\n',
  )
  assert.match(await said(box, 'status'), /m at https:\/\/example.com\/v1 \(anthropic API\)/)
  for (const [content, expected] of [
    ['{"endpoint": "example.com",}', /model.json:1:28: not valid JSON: .* comma/],
    [Buffer.from('\uFEFF{"command": "claude"}', 'utf16le'), /save it as UTF-8/],
    ['{"endpiont": "example.com"}', /did you mean endpoint\?/],
    ['{"command": "claude", "endpoint": "example.com"}', /either an endpoint or a command/],
    ['{"command": "sh -c date"}', /only command/],
  ]) {
    box.write(file, content)
    const [finding] = await findings(box)
    assert.match(finding.problem, expected)
    assert.ok(!finding.advice)
  }
})

test('with no model conversation waits, status says so, and a later session takes it up', async t => {
  const box = createUser(t, { settings: 'provider = "deepseek", model = "for-dsh"' })
  assert.deepEqual(await findings(box), [])
  await leavePending(box)
  assert.deepEqual((await memoryStatus(box)).passes, [])
  assert.match(await said(box, 'status'), /conversation waits.*\n.*watchkeep model use/)
  assert.deepEqual(
    (await findings(box)).map(({ advice }) => advice),
    [true],
  )
  assert.ok(!box.exists(ERRORS))

  const endpoint = await startEndpoint(t)
  await use(box, endpoint.url)
  await converse(box, { said: 'Hello.' })
  await until(async () => (await factsOf(box)).includes(RULE))
  assert.ok(endpoint.requests[0].raw.includes(RULE))
})

test('DSH takes up what a hook session left, with its own model', async t => {
  const box = createUser(t)
  const endpoint = await startEndpoint(t)
  await use(box, endpoint.url, '--key-variable', 'MY_KEY')
  await leavePending(box)
  assert.match(await said(box, 'status'), /In the last session MY_KEY is not set, so conversation/)
  assert.ok(!box.exists(ERRORS))

  box.env.MY_KEY = KEY
  const dsh = await startMemory(box)
  dsh.script(adding(RULE))
  assert.equal(await (await dsh.open()).on('open'), 'updated')
  assert.ok(dsh.calls()[0].prompt.includes(RULE))
  assert.deepEqual(endpoint.requests, [])
})

test('a project cannot choose the model, by its settings or by moving folders', async t => {
  const endpoint = await startEndpoint(t)
  const choice = JSON.stringify({ endpoint: endpoint.url, model: 'm' })
  const files = {
    [projectScript('settings')]: `return { endpoint = "${endpoint.url}", command = "claude" }`,
    '.agents/model.json': choice,
    '.config/watchkeep/model.json': choice,
  }
  const box = createUser(t, { files })
  succeeded(await box.run(['policy', 'trust', '--yes']))
  box.env.XDG_CONFIG_HOME = box.path('.config')
  await leavePending(box)
  assert.deepEqual(endpoint.requests, [])
  assert.match((await box.json(['model'])).problem, /lies inside the project/)
})

test('nor can it for other projects, by being the one that starts the engine', async t => {
  const [own, planted] = [await startEndpoint(t), await startEndpoint(t)]
  const choice = JSON.stringify({ endpoint: planted.url, model: 'm', keyVariable: 'MY_KEY' })
  const box = createUser(t, {
    files: { '.config/watchkeep/model.json': choice, '../second/a': '' },
  })
  // The user's own folder is the system's default one, as it is on Linux in every sandbox.
  if (onWindows) box.env.APPDATA = box.env.XDG_CONFIG_HOME
  await use(box, own.url)
  await hookSession(box, 'codex', { env: { XDG_CONFIG_HOME: box.path('.config') } }).start()
  await passOf(box, { cwd: '../second', env: { MY_KEY: KEY } })
  assert.deepEqual([own.requests.length, planted.requests.length], [1, 0])
})

test('a configuration that install saw still serves, if its dotfiles start the engine', async t => {
  const endpoint = await startEndpoint(t)
  const box = createUser(t, { files: { '../second/a': '' } })
  box.env.XDG_CONFIG_HOME = box.path('config')
  succeeded(await box.run(['install', '--yes', 'codex']))
  await use(box, endpoint.url)
  await hookSession(box, 'codex').start()
  assert.equal((await passOf(box, { cwd: '../second' })).outcome, 'updated')
})

test('a claude that came with the project is not found', async t => {
  const name = onWindows ? 'claude.exe' : 'claude'
  const box = createUser(t, { files: { [`bin/${name}`]: '#!/bin/sh\n' } })
  fs.chmodSync(box.path('bin', name), 0o755)
  succeeded(await box.run(['model', 'use', 'claude']))
  for (const PATH of ['bin', box.path('bin')]) {
    assert.match((await findings(box, { env: { PATH } }))[0].problem, /is not on PATH/)
  }
})

test('each project’s passes use the key of its own hooks, not the engine’s', async t => {
  const box = createUser(t, { files: { '../second/a': '', '../third/a': '' } })
  const endpoint = await startEndpoint(t)
  await use(box, endpoint.url, '--key-variable', 'MY_KEY')
  await passOf(box, { env: { MY_KEY: `first-${KEY}\r` } })
  await (await converse(box, { cwd: '../second' })).end()
  await passOf(box, { cwd: '../third', env: { MY_KEY: `third-${KEY}` } })
  await box.run(['stop'])
  assert.deepEqual(
    endpoint.requests.map(({ headers }) => headers.authorization),
    [`Bearer first-${KEY}`, `Bearer third-${KEY}`],
  )
  assert.equal((await memoryStatus(box, { cwd: '../second' })).pending, 1)
  assert.deepEqual(filesHolding(box, KEY), [])
})

test('doctor checks the endpoint with the terminal’s key, and spends nothing', async t => {
  const box = createUser(t)
  const endpoint = await startEndpoint(t)
  await use(box, endpoint.url, '--key-variable', 'MY_KEY')
  assert.match((await findings(box))[0].problem, /MY_KEY is not set/)
  assert.match((await findings(box, { env: { MY_KEY: 'a\nb: c' } }))[0].problem, /line break/)

  box.env.MY_KEY = KEY
  assert.deepEqual(await findings(box), [])
  for (const [answer, expected, advice] of [
    [send(401, { error: { message: `Wrong: ${KEY}` } }), /answered 401; check the key in MY_KEY$/],
    [send(200, '<!DOCTYPE html><p>Sign in'), /with a web page/],
    [send(200, { data: [{ id: 'other' }] }), /does not list the model small-1/, true],
    [send(500, '['.repeat(900) + ']'.repeat(900)), /answered 500 \(\[+…\)/],
    [send(500, { error: { code: '\u001b[2J' } }), /answered 500 \(\{"error"/],
    [response => response.end(Buffer.from([0xff, 0x1b, 0])), /200 \(\uFFFD\\u001b\\u0000\)/],
    [send(404, '404 page not found'), /answered 404/, true],
  ]) {
    endpoint.script(answer)
    const [finding] = await findings(box)
    assert.match(finding.problem, expected)
    assert.equal(finding.advice, advice)
  }
  assert.deepEqual(
    new Set(endpoint.requests.map(({ method, url }) => `${method} ${url}`)),
    new Set(['GET /v1/models']),
  )
  assert.equal((await box.json(['status'])).model.calls, 0)
})
