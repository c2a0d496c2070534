// Passes of hook sessions, through an endpoint. The errors are worded as providers word them.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { test } from 'node:test'
import {
  KEY,
  LEARNED,
  RULE,
  completion,
  converse,
  createUser,
  filesHolding,
  memoryStatus,
  message,
  passOf,
  send,
  setLimits,
  startEndpoint,
  use,
} from '../support/endpoint.js'
import { until, within } from '../support/index.js'
import { adding, ERRORS, factsOf } from '../support/memory.js'
import { LEARNABLE, RELEASE, proposing } from '../support/skills.js'

const refusal = (status, words, headers) => send(status, { error: { message: words } }, headers)
const spent = async box => (await box.json(['status'])).model.tokens

async function start(t, { path = '', options = [], ...user } = {}) {
  const endpoint = await startEndpoint(t)
  const box = createUser(t, user)
  box.env.MY_KEY = KEY
  await use(box, endpoint.url + path, '--key-variable', 'MY_KEY', ...options)
  return { box, endpoint, requests: endpoint.requests }
}

test('an OpenAI-compatible endpoint is asked, and its usage is counted', async t => {
  const path = '/openai/deployments/small?api-version=2024-10-21'
  const { box, endpoint, requests } = await start(t, { path })
  const usage = { prompt_tokens: 700, completion_tokens: 77, total_tokens: 777 }
  endpoint.script(completion(`<think>{"add": []}</think>\n${LEARNED}`, { usage }))
  assert.equal((await passOf(box, { said: `${RULE} 请记住。` })).outcome, 'updated')
  const [{ url, headers, body }] = requests
  assert.equal(url, '/openai/deployments/small/chat/completions?api-version=2024-10-21')
  assert.equal(headers.authorization, `Bearer ${KEY}`)
  assert.deepEqual([body.model, body.max_tokens], ['small-1', 8192])
  assert.deepEqual(
    body.messages.map(({ role }) => role),
    ['system', 'user'],
  )
  assert.match(body.messages[1].content, /请记住/)
  assert.deepEqual(await factsOf(box), [RULE])
  assert.equal(await spent(box), 777)
})

test('an Anthropic-compatible one too, within its own cap', async t => {
  const { box, endpoint, requests } = await start(t, { options: ['--api', 'anthropic'] })
  const usage = { input_tokens: 100, cache_read_input_tokens: 20, output_tokens: 3 }
  endpoint.script(
    refusal(400, 'max_tokens: 8192 > 4096, which is the maximum allowed number of output tokens'),
    message(LEARNED, { usage }),
  )
  assert.equal((await passOf(box)).outcome, 'updated')
  const { url, headers, body } = requests[1]
  assert.deepEqual([url, body.max_tokens, typeof body.system], ['/v1/messages', 4096, 'string'])
  assert.deepEqual([headers['x-api-key'], headers.authorization], [KEY, undefined])
  assert.equal(headers['anthropic-version'], '2023-06-01')
  assert.equal(await spent(box), 123)
})

test('a local server gets no key, and a prompt that fits its window', async t => {
  const { box, endpoint, requests } = await start(t)
  await use(box, `127.0.0.1:${endpoint.port}`, '--window', '4096')
  endpoint.script(completion([{ type: 'text', text: LEARNED }], { finish: null }))
  await passOf(box, { said: 'A long message. '.repeat(2000) })
  assert.equal(requests[0].headers.authorization, undefined)
  assert.ok(requests[0].raw.length / 4 + requests[0].body.max_tokens < 4096)
  assert.deepEqual(await factsOf(box), [RULE])
  assert.ok((await spent(box)) > 0)
})

test('the cap is renamed, then left out, as the model asks', async t => {
  const { box, endpoint, requests } = await start(t)
  endpoint.script(
    refusal(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
    refusal(400, 'max_tokens is too large: 8192. This model supports at most 4096.'),
  )
  assert.equal((await passOf(box)).outcome, 'updated')
  assert.deepEqual(
    requests.map(({ body }) => [body.max_tokens, body.max_completion_tokens]),
    [
      [8192, undefined],
      [undefined, 8192],
      [undefined, undefined],
    ],
  )
})

test('a busy server is asked again, no sooner than it says', async t => {
  const { box, endpoint, requests } = await start(t)
  setLimits(box, 'endpoint', 'first_pause_ms = 10')
  let date
  endpoint.script(
    refusal(529, 'Overloaded'),
    refusal(429, 'Rate limit reached', { 'retry-after': '1' }),
    response => {
      date = new Date(Date.now() + 2500).toUTCString()
      refusal(503, 'Loading model', { 'retry-after': date })(response)
    },
  )
  assert.equal((await passOf(box)).outcome, 'updated')
  assert.ok(requests[2].at - requests[1].at >= 1000)
  assert.ok(requests[3].at >= Date.parse(date))
})

const halfOfReply = response => {
  response
    .writeHead(200, { 'content-length': 999 })
    .write('{"choices": [', () => response.destroy())
}
const overlong = "This model's maximum context length is 8192 tokens. However, you requested 9000."
const noCredit = { error: { message: 'You exceeded your quota', code: 'insufficient_quota' } }

for (const [name, answer, expected, { count = 1, isFree = true } = {}] of [
  ['a wrong key', refusal(401, `Incorrect API key: ${KEY}`), /401; check the key in MY_KEY/],
  [
    'a key in an error',
    refusal(403, `${'x'.repeat(185)} ${KEY}`),
    /x \[redacted\]\); check the key/,
  ],
  [
    'an unknown model',
    send(404, { error: 'model not found' }),
    /\(model not found\).*model small-1/,
  ],
  ['a long wait', refusal(429, 'Slow down', { 'retry-after': '600' }), /requests for 600 s/],
  ['no credit', send(429, noCredit), /out of credit/],
  ['a long prompt', refusal(400, overlong), /too long for the model.*--window/],
  ['a gateway', send(502, '<html><h1>Bad Gateway</h1>'), /502 with a web page/, { count: 4 }],
  ['a sign-in page', send(200, '\n<!DOCTYPE html>'), /200 with a web page/, { isFree: false }],
  ['another API', send(200, { response: 'Hi' }), /no reply of the openai API/, { isFree: false }],
  ['an error with 200', refusal(200, 'Provider down'), /\(Provider down\)/, { isFree: false }],
  ['a broken connection', halfOfReply, /ended before the reply did/, { isFree: false }],
  ['half of the JSON', send(200, '{"choices": [{"mess'), /JSON is incomplete/, { isFree: false }],
  ['a huge reply', send(200, ' '.repeat(9 << 20)), /larger than any model's/, { isFree: false }],
  ['a filter', completion(null, { finish: 'content_filter' }), /declined/, { isFree: false }],
  ['silence', () => {}, /did not answer in time/, { isFree: false }],
  [
    'a reply at its cap',
    completion('{"add": [', { finish: 'length' }),
    /cut off at 32768 tokens; raise maxOutputTokens/,
    { count: 2, isFree: false },
  ],
]) {
  test(`a pass that meets ${name} says so, and keeps its conversation`, async t => {
    const { box, endpoint, requests } = await start(t)
    setLimits(box, 'endpoint', 'first_pause_ms = 10')
    if (name === 'silence') setLimits(box, 'memory', 'deadline_ms = 2000')
    endpoint.script(...Array(5).fill(answer))
    const pass = await passOf(box)
    assert.equal(pass.outcome, 'failed')
    assert.match(pass.detail, expected)
    assert.equal(requests.length, count)
    assert.equal((await spent(box)) === 0, isFree)
    assert.equal((await memoryStatus(box)).pending, 1)
    await box.run(['stop'])
    assert.deepEqual(filesHolding(box, KEY.slice(0, 10)), [])
  })
}

test('a redirect is not followed', async t => {
  const { box, endpoint } = await start(t)
  const elsewhere = await startEndpoint(t)
  endpoint.script(send(307, '', { location: `${elsewhere.url}/v1/chat/completions?t=${KEY}` }))
  const { detail } = await passOf(box)
  assert.ok(detail.includes(`if you trust ${elsewhere.url}/v1/chat/completions, make that`), detail)
  assert.deepEqual(elsewhere.requests, [])
})

test('a key in the model’s reply is not remembered', async t => {
  const { box, endpoint } = await start(t)
  endpoint.script(completion(JSON.stringify(adding(`The server saw ${KEY} today.`))))
  await passOf(box)
  assert.deepEqual(await factsOf(box), ['The server saw [redacted] today.'])
  await box.run(['stop'])
  assert.deepEqual(filesHolding(box, KEY), [])
})

test('the daily cap stops passes', async t => {
  const { box, endpoint, requests } = await start(t, { settings: 'maxDailyTokens = 5000' })
  endpoint.script(completion(LEARNED, { usage: { total_tokens: 5000 } }))
  await passOf(box)
  await (await converse(box)).end()
  await box.run(['stop'])
  const { pending, waiting } = await memoryStatus(box)
  assert.deepEqual([requests.length, pending], [1, 1])
  assert.match(waiting, /maxDailyTokens/)
})

test('a skills pass uses the endpoint too', async t => {
  const { box, endpoint } = await start(t, { files: LEARNABLE, settings: 'autoLearn = true' })
  const answer = response => {
    const isSkills = endpoint.requests.at(-1).raw.includes('need_sessions')
    completion(isSkills ? JSON.stringify(proposing()) : LEARNED)(response)
  }
  endpoint.script(answer, answer, answer)
  await passOf(box)
  await until(() => box.exists(`.agents/skills/${RELEASE.name}/SKILL.md`))
})

test('calls that hang hold up no other project, and stop ends them', async t => {
  const projects = Array.from({ length: 16 }, (_, n) => `../waiting-${n}`)
  const files = Object.fromEntries(projects.map(folder => [`${folder}/a`, '']))
  const { box, endpoint, requests } = await start(t, { files })
  const closed = []
  endpoint.script(
    refusal(429, 'Slow down', { 'retry-after': '100' }),
    ...projects.slice(1).map(() => response => closed.push(once(response, 'close'))),
  )
  for (const cwd of projects) await (await converse(box, { cwd })).end()
  await until(() => requests.length === projects.length)
  assert.equal((await passOf(box)).outcome, 'updated')

  const { stopped, killed } = await box.json(['stop'])
  assert.deepEqual([stopped, Boolean(killed)], [true, false])
  await within(Promise.all(closed), 'the calls to end')
  for (const cwd of projects.slice(0, 2)) {
    const { pending, passes } = await memoryStatus(box, { cwd })
    assert.equal(pending, 1)
    assert.match(passes[0].detail, /the engine was stopped/)
    assert.equal(passes[0].outcome, 'skipped')
    assert.doesNotMatch((await box.run(['doctor'], { cwd })).stdout, /pass failed/)
    assert.equal(box.exists(`${cwd}/${ERRORS}`), false)
  }
})

test('an engine with nothing else to do outlasts the pass that a quiet session began', async t => {
  const settings = 'backgroundIdleMs = 2000, consolidateIntervalMs = 1000'
  const { box, endpoint } = await start(t, { settings })
  endpoint.script(response => setTimeout(completion(LEARNED), 3000, response))
  await converse(box)
  await until(async () => (await memoryStatus(box)).passes[0])
  assert.deepEqual(await factsOf(box), [RULE])
})
