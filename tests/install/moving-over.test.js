// One user's way from the two earlier plugins to Watchkeep, and away from it again.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { compatFolder, copyCompat, createHost, repository, succeeded } from '../support/index.js'
import { EARLIER, editBehindItsBack, writeStandIn } from './support.js'

const PROFILE_PATCH = `- id: workspace-change-awareness
  name: dsh-workspace-change-awareness
  config:
    ignoredDirectories: [.git, drafts]
`

test('moving over from the earlier plugins, and removing Watchkeep', async t => {
  const host = await createHost(t, { profiles: [] })
  const { sandbox, model, home } = host
  const patchFile = path.join(home.dir, 'profiles/web/cordis.patch.yml')
  const findings = async () =>
    (await sandbox.json(['doctor'])).findings.filter(({ area }) => area === 'install')

  copyCompat(sandbox, 'v0.1.0')
  const stored = sandbox.snapshot('.agents')
  const settings = sandbox.read(path.join(compatFolder, 'settings/v0.1.0-settings.yaml'))
  sandbox.write(path.join(home.dir, 'settings.yaml'), settings)
  const standIns = Object.keys(EARLIER).map(name => writeStandIn(sandbox, name))
  succeeded(await home.plugin('web', 'add', ...standIns))
  sandbox.write(patchFile, PROFILE_PATCH)

  let web = await home.web()
  const session = await web.createSession()
  await web.prompt(session, 'This is from before the move.')
  await web.stop()

  await t.test('DSH does not boot with both, and the command from doctor mends that', async () => {
    await home.install('web', repository)
    await assert.rejects(home.web(), /duplicate loader entry id/)
    const [{ remedy }] = await findings()
    const [, profile, words] = /^Run: dsh plugin --profile (\S+) (.+)$/.exec(remedy)
    succeeded(await home.plugin(profile, ...words.split(' ')))
  })

  await t.test(
    'DSH skips a patch with an earlier name until the named line is deleted',
    async () => {
      const config = async () => (await home.run(['--profile', 'web', '--dump-config'])).stdout
      assert.doesNotMatch(await config(), /drafts/)
      const [{ problem, remedy }, ...others] = await findings()
      assert.deepEqual(others, [])
      assert.ok(problem.includes(patchFile), problem)
      const line = Number(/^Delete line (\d+)/.exec(remedy)[1])
      sandbox.write(
        patchFile,
        PROFILE_PATCH.split('\n')
          .toSpliced(line - 1, 1)
          .join('\n'),
      )
      assert.match(await config(), /drafts/)
      assert.deepEqual(await findings(), [])
    },
  )

  await t.test('the old session, memory, settings and patch all carry over', async () => {
    web = await home.web()
    await web.prompt(session, 'And this is after it.')
    sandbox.write({ 'drafts/ignored.txt': 'x', 'src/seen.txt': 'x' })
    const { text } = await editBehindItsBack(host, web, session)
    assert.match(text, /This is from before the move/)
    assert.match(text, /created: "src\/seen\.txt"/)
    assert.doesNotMatch(text, /ignored\.txt/)
    const memory = stored['memory/MEMORY.md'].replace('# Project Memory', '').trim()
    assert.ok(text.includes(memory), 'the memory is in the request')
    assert.match((await web.command(session, '/handoff status')).text, /60 ?%/)
  })

  await t.test('after removal every session still loads, and nothing stored is gone', async () => {
    model.scriptFor('aux', '## 目标\n继续。')
    const handoff = await web.outcome(session, '/handoff')
    assert.equal(handoff.kind, 'success', handoff.text)
    const sessions = (await web.sessions()).map(({ sessionId }) => sessionId)
    assert.equal(sessions.length, 2)
    for (const id of sessions) await web.idle(id)
    await web.stop()

    succeeded(await home.plugin('web', 'remove', 'dsh-watchkeep'))
    web = await home.web()
    assert.equal(await web.command(session, '/context'), undefined)
    for (const id of sessions) {
      model.script('Still here.')
      assert.equal((await web.prompt(id, 'Are you there?')).text, 'Still here.')
    }
    const now = sandbox.snapshot('.agents')
    const changed = Object.keys(stored).filter(name => now[name] !== stored[name])
    assert.deepEqual(changed, ['memory/HANDOFF.md', 'memory/session-logs/INDEX.md'])
  })
})
