// Too little disk or memory, and files or lines that are too large.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { startHandoffs } from '../support/handoff.js'
import { binary, createSandbox, startEngine, withSlashes } from '../support/index.js'
import { adding, ERRORS, factsOf, MEM, MEMORY, startMemory } from '../support/memory.js'
import { launch } from '../../rig/process.js'
import { INDEX, sessionLog } from '../support/session-logs.js'

const GIGABYTE = 2 ** 30

/** A sandbox whose `watchkeep` is started by another program. */
function wrapped(box, program, ...prefix) {
  const where = { cwd: box.project, env: box.env }
  return {
    ...box,
    run: args => box.exec(program, [...prefix, binary, ...args]),
    launch: args => launch(box, program, [...prefix, binary, ...args], where),
  }
}

function inflate(box, file) {
  box.write(file, '')
  fs.truncateSync(box.path(file), 3 * GIGABYTE)
}

async function assertNoPassIsPaidFor(box, cause) {
  const { open, calls } = await startMemory(box)
  const session = await open()
  session.say('Basil needs sun.')
  await session.on('end')
  assert.match((await session.update()).text, cause)
  assert.deepEqual(calls(), [])
}

test('a full disk is named, and no model call is paid for', async t => {
  const plain = createSandbox(t, { files: { '.agents/.gitkeep': '' } })
  const disk = ['--size', '4096', '--tmpfs', plain.path('.agents')]
  const box = wrapped(plain, 'bwrap', '--dev-bind', '/', '/', ...disk)
  const doctor = await box.run(['doctor'])
  assert.equal(doctor.code, 1)
  assert.match(doctor.stdout, /the disk that holds .*\.agents is full/)
  assert.match((await box.run(['status'])).stdout, /^Storage .* is full/m)
  await assertNoPassIsPaidFor(box, /no model call was made.* is full/)
})

test('no model call is paid for under a limit that only a write reveals', async t => {
  const box = wrapped(createSandbox(t), 'bash', '-c', `trap '' XFSZ; ulimit -f 16; exec "$0" "$@"`)
  await assertNoPassIsPaidFor(box, /no model call was made.*File too large/)
})

test('a project that is moved under a session is not made again', async t => {
  const box = createSandbox(t)
  const { open, script, calls } = await startMemory(box)
  const session = await open()
  session.say('Basil needs sun.')
  script(adding('Basil needs sun.'))
  fs.renameSync(box.project, box.path('../moved'))
  assert.match((await session.update()).text, /no model call was made.* no longer exists/)
  assert.deepEqual([calls(), fs.existsSync(box.project)], [[], false])

  fs.renameSync(box.path('../moved'), box.project)
  await session.update()
  assert.deepEqual(await factsOf(box), ['Basil needs sun.'])
})

test('no summary is paid for when the handoff could not be stored', async t => {
  const { open, asked } = await startHandoffs(t, { files: { [MEM]: 'not a folder' } })
  assert.match((await (await open()).command()).text, /no model call was made.* is not a folder/)
  assert.equal(asked(), undefined)
})

test('a huge file in the project is refused by its limit, and other work goes on', async t => {
  const box = createSandbox(t, { files: { 'one.jsonl': sessionLog('one') } })
  for (const file of [`${MEM}/.gitignore`, INDEX, ERRORS]) inflate(box, file)
  const added = await box.run(['memory', 'add', 'Mint spreads.'])
  assert.match(added.stderr, /\.gitignore is larger than 1048576 bytes/)
  assert.deepEqual(await factsOf(box), ['Mint spreads.'])
  assert.match((await box.run(['import', 'one.jsonl'])).stderr, /INDEX\.md is larger than \d+/)
  assert.match((await box.run(['doctor'])).stdout, /\.gitignore is larger[^]*INDEX\.md is larger/)

  const { open, script } = await startMemory(box)
  const session = await open()
  session.say('Hello.')
  script({ finish: 'error', failure: 'no credit' })
  assert.equal(await session.on('end'), 'failed')
  assert.match(box.read(ERRORS), /^\[\.\.\.truncated.*\n.*no credit/)
})

test('huge files in the state folder are named, and do not lift the daily cap', async t => {
  const box = createSandbox(t)
  const first = await startMemory(box)
  const session = await first.open()
  session.say('Mint spreads.')
  first.script(adding('Mint spreads.'))
  await session.update()
  await first.engine.close()
  const files = fs.globSync(`${box.stateDir}/v1/projects/**/*.{json,jsonl}`).map(withSlashes)
  for (const file of files) inflate(box, file)

  const { stdout } = await box.run(['doctor'])
  for (const file of files) assert.ok(stdout.includes(`${file} is larger than`), file)
  assert.doesNotMatch((await box.run(['status'])).stdout, /traceback/)
  const later = await (await startMemory(box)).open('later')
  later.say('Dill bolts.')
  const { detail } = await later.call('memory/consolidate', { trigger: 'end' })
  assert.match(detail, /\.jsonl is larger than \d+ bytes/)
  assert.match(box.read(MEMORY), /Mint spreads/)
})

test('a line too long for the memory there is gets a refusal, and the engine goes on', async t => {
  const engine = await startEngine(wrapped(createSandbox(t), 'prlimit', '--data=300000000'))
  const line = JSON.stringify({ id: 1, method: 'ping', params: { padding: 'x'.repeat(100e6) } })
  assert.match((await engine.raw(line)).error.message, /at most 30000000 bytes/)
  assert.deepEqual(await engine.call('ping'), {})
})

test('a request whose id is null is answered', async t => {
  const engine = await startEngine(createSandbox(t))
  engine.notify('ping', { id: null })
  const answer = await engine.raw(' {"jsonrpc": "2.0", "id": null, "method": "ping"}')
  assert.deepEqual(answer, { jsonrpc: '2.0', id: null, result: {} })
  assert.equal((await engine.raw('{"id":null,"method":"no/such"}')).error.code, -32601)
})
