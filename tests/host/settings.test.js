// settings.yaml, which only DSH before 0.1.7 reads.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { startHost, until } from '../support/index.js'

const rows = turns => `
- id: project-context
  config: { consolidateTurns: 3, autolearnTurns: 4 }
- id: project-memory
  config: { autolearnTurns: 5, maxMemoryChars: ${turns}, maxTokens: 1 }
- id: project-autolearn
  config: [autoLearn: false]
`

test("the host's settings reach the engine in order of precedence, and live", async t => {
  const settings = 'project-context:\n  consolidateTurns: 2\n  autoLearn: maybe\n'
  const { sandbox, home, web } = await startHost(t, { release: '', patch: rows(5000), settings })
  const id = await web.createSession()
  const inForce = async () => (await sandbox.json(['status'])).settings.values

  assert.match(
    (await web.command(id, '/context')).text,
    /consolidateTurns = 2, from .*settings.yaml/,
  )
  const values = await inForce()
  assert.deepEqual(
    [values.autolearnTurns, values.maxMemoryChars, values.autoLearn],
    [4, 5000, true],
  )
  assert.match(web.process.stderr, /settings.yaml: autoLearn must be true or false, not "maybe"/)
  assert.match(web.process.stderr, /project-memory row: maxTokens must be/)
  assert.match(web.process.stderr, /project-autolearn row: config must hold "key: value" lines/)

  const file = path.join(home.dir, 'settings.yaml')
  const write = patch => web.rpc('settings.update', { ns: 'project-context', patch })
  await assert.rejects(write({ consolidateTurns: 0, maxTokens: 300 }), {
    code: 'settings-rejected',
    message: /consolidateTurns must be a number of at least 1, not 0/,
  })
  assert.equal(fs.readFileSync(file, 'utf8'), settings)
  await write({ maxTokens: 300 }) // the bad value that is already there does not stand in its way
  await until(async () => (await inForce()).maxTokens === 300, 'the written value')

  home.replace('settings.yaml', 'project-context:\n  forceDedupeMs: 9\n  handoffKeepTokens: -1\n')
  await until(async () => (await inForce()).forceDedupeMs === 9, 'the edited settings.yaml')
  assert.equal((await inForce()).consolidateTurns, 3)

  const patch = path.join(home.dir, 'cordis.patch.yml')
  home.replace('cordis.patch.yml', fs.readFileSync(patch, 'utf8').replace(rows(5000), rows(6000)))
  await until(async () => (await inForce()).maxMemoryChars === 6000, 'the edited row')
  assert.equal((await web.prompt(id, 'Still there?')).reason.kind, 'completed')
})

test('a section that the host refuses is named, with what to do', async t => {
  const { web } = await startHost(t, {
    release: '',
    settings: 'project-context:\n  # handoffLanguage: zh\n',
  })
  const id = await web.createSession()
  const remedy = /"project-context" must be an object of keys. Mend or remove it in settings.yaml/
  assert.match((await web.command(id, '/handoff off')).text, remedy)
  assert.match((await web.command(id, '/context')).text, remedy)
  assert.match(web.process.stderr, remedy)
})
