import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { inside } from '../support/handoff.js'
import { createHost, createSandbox, repository, succeeded, until } from '../support/index.js'
import { addCheckout } from '../../rig/profiles.js'
import { HANDOFF, mended, NOTICE, repairCounts, store, textOf } from '../support/spoilt-logs.js'

const PLUGIN = JSON.stringify(path.join(repository, 'tests/fixtures/plugins/own-kinds.js'))
const HEADINGS = ['Goal', 'Current state', 'Decisions', 'Files', 'Next steps', 'Open questions']
const SUMMARY = HEADINGS.map(heading => `## ${heading}\nWatering.`).join('\n')

const refusal = async (sandbox, options) => (await sandbox.json(['repair', '--yes'], options)).error

test('a session that was spoilt in DSH is repaired, and goes on', async t => {
  const { sandbox, model, home } = await createHost(t, {
    profiles: [],
    patch: `- insert: [{ id: own-kinds, name: ${PLUGIN} }]\n`,
    settings: {
      'project-context': { autoConsolidate: false, autoLearn: false, handoffKeepTokens: 200 },
    },
  })
  let web = await home.web()
  const session = await web.createSession()
  await web.command(session, '/spoil')
  const { sessionId: fork } = await web.rpc('session.fork', { sessionId: session })
  await web.prompt(fork, 'Try another way.')

  await t.test('not while DSH runs', async () => {
    assert.match(await refusal(sandbox), new RegExp(`DSH is running \\(process ${web.process.pid}`))
    assert.match((await sandbox.run(['doctor'])).stdout, /2 session logs.*\n.*watchkeep repair/)
  })

  await t.test('though a DSH on another home is no obstacle', async t => {
    const other = createSandbox(t)
    store(other, 's')
    assert.deepEqual(await repairCounts(other), [1, 0, 0])
  })

  await t.test('once it has stopped, only the sources change', async () => {
    await web.stop()
    const files = home.logs().map(log => log.file)
    const expected = files.map(file =>
      [NOTICE, HANDOFF].reduce(
        (text, source) => text.replaceAll(JSON.stringify(source), JSON.stringify(mended(source))),
        textOf(file),
      ),
    )
    const { repaired, results } = await sandbox.json(['repair', '--yes'])
    assert.deepEqual([repaired, ...results.map(result => result.sources)], [2, 5, 5])
    assert.deepEqual(files.map(textOf), expected)
    succeeded(await sandbox.run(['doctor']))
    // As a killed repair leaves it.
    fs.writeFileSync(`${files[0]}.0b7e.watchkeep-draft`, 'half a copy')
  })

  await t.test('DSH lists both sessions, and goes on with all that they held', async () => {
    await addCheckout(home, 'web')
    web = await home.web()
    const listed = (await web.sessions()).map(item => item.sessionId)
    assert.deepEqual(listed.sort(), [session, fork].sort())
    for (const id of [session, fork]) {
      model.script('Watered. '.repeat(800))
      assert.equal((await web.prompt(id, 'Go on.')).reason.kind, 'completed')
      assert.match(model.of('agent').at(-1).text, /Carry on\..*First notice.*Steered notice/s)
    }
  })

  await t.test("the next handoff still carries the user's messages", async () => {
    await web.prompt(session, 'Finish.')
    model.scriptFor('aux', SUMMARY)
    await web.outcome(session, '/handoff now')
    const { text } = await until(
      () => model.of('agent').find(({ sessionId }) => ![session, fork].includes(sessionId)),
      "the new session's first request",
    )
    assert.deepEqual(inside('user-message', text).slice(0, 2), HANDOFF.userMessages)
  })
})

test('a headless task on the default home stops a repair by any path to it', async t => {
  const { sandbox, model, home } = await createHost(t, { profiles: [] })
  fs.symlinkSync(home.dir, sandbox.path('link'))
  const refusals = []
  model.script(async () => {
    for (const DSH_HOME of ['', home.dir, 'link']) {
      refusals.push(await refusal(sandbox, { env: { DSH_HOME } }))
    }
    return 'Done.'
  })
  fs.mkdirSync(path.join(home.dir, 'sessions'))
  succeeded(await home.headless('Wait.', { env: { DSH_HOME: undefined } }))
  assert.equal(refusals.filter(error => /DSH is running/.test(error)).length, 3)
  assert.deepEqual(await repairCounts(sandbox), [0, 1, 0])
})
