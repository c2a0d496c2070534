import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startHost, succeeded } from '../support/index.js'
import { projectScript, userScript } from '../support/policies.js'

const settings = { 'project-context': { autoConsolidate: false, autoLearn: false } }

const NOTICE = `return function(facts, next)
  local answer = next(facts)
  answer.text = "Heads up!\\n" .. answer.text
  return answer
end
`

test('a notice.lua in one running session', async t => {
  const { sandbox, model, web } = await startHost(t, { git: true, settings })
  const session = await web.createSession()
  await web.prompt(session, 'Hello.')

  /** The start of the notice that a new file brings. */
  async function noticeOf(file) {
    sandbox.write(file, 'basil\n')
    model.script('Noted.')
    await web.prompt(session, 'Go on.')
    const whole = model.of('agent').at(-1).text
    assert.ok(whole.includes(`- created: "${file}"`), whole)
    return whole.match(/(Heads up!\n)?\[Workspace notice\]/g).at(-1)
  }
  const [SHIPPED, OURS] = ['[Workspace notice]', 'Heads up!\n[Workspace notice]']

  await t.test("saved in the user's folder, it changes the next notice", async () => {
    assert.equal(await noticeOf('a.txt'), SHIPPED)
    sandbox.write(userScript(sandbox, 'notice'), NOTICE)
    assert.equal(await noticeOf('b.txt'), OURS)
  })

  await t.test('a broken edit leaves it running, and /context says where', async () => {
    sandbox.write(userScript(sandbox, 'notice'), NOTICE.replace('end\n', ''))
    assert.equal(await noticeOf('c.txt'), OURS)
    assert.match((await web.command(session, '/context')).text, /notice\.lua:5: 'end' expected/)
    sandbox.remove(userScript(sandbox, 'notice'))
  })

  await t.test('in the project it does nothing, and /policy says why', async () => {
    sandbox.write(projectScript('notice'), NOTICE)
    assert.equal(await noticeOf('d.txt'), SHIPPED)
    assert.match(
      (await web.command(session, '/policy')).text,
      /Approval is waiting[^]*\+.*Heads up/,
    )
  })

  await t.test('replay shows which past notices it would have changed', async () => {
    const { changes } = await sandbox.json(['policy', 'replay', 'notice'])
    const lastListed = changes.map(({ facts }) => facts.changes.at(-1).path)
    assert.deepEqual(lastListed, ['a.txt', 'd.txt'])
    const { stdout } = succeeded(await sandbox.run(['policy', 'replay']))
    assert.match(stdout, /text:\n +\+Heads up!\n +\[Workspace notice\]/)
  })

  await t.test('/policy trust puts it in force', async () => {
    const listed = (await web.commands(session)).find(({ name }) => name === 'policy')
    assert.equal(listed.input.hint, '[trust]')
    assert.equal((await web.command(session, '/policy trust')).kind, 'success')
    assert.equal(await noticeOf('e.txt'), OURS)
  })

  await t.test('an endless loop costs the session nothing but its wording', async () => {
    sandbox.write(projectScript('notice'), 'return function() while true do end end')
    await web.command(session, '/policy')
    assert.equal((await web.command(session, '/policy trust')).kind, 'success')
    assert.equal(await noticeOf('f.txt'), SHIPPED)
  })
})
