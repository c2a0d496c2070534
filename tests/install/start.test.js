import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import {
  binary,
  createHost,
  createSandbox,
  repository,
  succeeded,
  until,
} from '../support/index.js'
import { launch } from '../../rig/process.js'
import { connectWeb } from '../../rig/web.js'
import { BUILD_TIMEOUT_MS, editBehindItsBack, TOOLS } from './support.js'

const START = path.join(repository, 'scripts/start')

const demo = (t, env, flag = '--demo') =>
  createSandbox(t).exec(START, [flag], {
    env: { WATCHKEEP_TOOLS: TOOLS, WATCHKEEP_BIN: binary, ...env },
    timeoutMs: BUILD_TIMEOUT_MS,
  })

for (const release of ['', '0.1.5', '0.1.7', '0.2.3']) {
  test(`the demo prints what the agent was told in each scene, on ${release || 'plain DSH'}`, async t => {
    const { stdout } = succeeded(await demo(t, { WATCHKEEP_DSH_AS: release }))
    assert.equal(stdout.includes(`as ${release} does`), release !== '')
    const told = stdout.match(/^ {2}│.*$/gm).join('\n')
    for (const expected of [
      /- modified: "src\/pricing\.js"[^]*\+export const TAX_RATE = 0\.21/,
      /\[Watchkeep\] Not run[^]*\+Books are taxed at 7%\./,
      /The schema changed/,
      /## Project Memory[^]*Never edit a merged migration/,
      /Find the highest number in migrations/,
      /What tax do we charge/,
      /Handoff from session[^]*Add refunds/,
    ]) {
      assert.match(told, expected)
    }
    assert.match(stdout, /\$ cat NOTES\.md\n +Prices are in cents, plus 21% tax\.\n/)
  })
}

test('the team demo prints what Claude Code and Codex were told', async t => {
  const { stdout } = succeeded(await demo(t, {}, '--team-demo'))
  const quotations = stdout.match(/^ {2}┌[^└]*/gm)
  const expected = [
    /Claude Code's next request[^]*in Codex\)[^]*\+export const TAX_RATE = 0\.21/,
    /Claude Code is told[^]*Not run[^]*\+Books are taxed at 7%\./,
    /Codex is told[^]*Not run[^]*\+- Orders keep their date\./,
    /Claude Code's first request[^]*Never edit a merged migration/,
    /Codex's first request[^]*Never edit a merged migration/,
  ]
  assert.equal(quotations.length, expected.length)
  expected.forEach((pattern, index) => assert.match(quotations[index], pattern))
})

test('the demo fails loudly when a scene does not happen', async t => {
  const { code, stderr } = await demo(t, { WATCHKEEP_BIN: '/bin/false' })
  assert.equal(code, 1)
  assert.match(stderr, /The demo failed: scene 1 did not happen/)
})

test('start serves DSH web on a project, with the plugin and a home of its own', async t => {
  const host = await createHost(t, { profiles: [] })
  const { sandbox, home } = host
  const env = {
    ...sandbox.env,
    WATCHKEEP_TOOLS: TOOLS,
    WATCHKEEP_DSH_HOME: home.dir,
    DSH_HOME: path.join(sandbox.root, 'untouched'),
  }
  const args = [sandbox.project, '--', '--no-open', '--port', '0']
  const start = launch(sandbox, START, args, { cwd: sandbox.root, env })
  const web = await connectWeb(start, sandbox.project)
  await until(() => start.stdout.includes('Watchkeep is ready'))
  const [{ sessionId, cwd }] = await web.sessions()
  assert.equal(cwd, sandbox.project)

  const { text } = await editBehindItsBack(host, web, sessionId)
  assert.match(text, /- modified: "notes\.txt"/)
  assert.equal((await start.stop()).code, 0)
  assert.ok(!sandbox.exists(env.DSH_HOME))
})

test('start refuses a project that is not there', async t => {
  const { code, stderr } = await createSandbox(t).exec(START, ['nowhere'])
  assert.equal(code, 2)
  assert.match(stderr, /nowhere is not a folder/)
})
