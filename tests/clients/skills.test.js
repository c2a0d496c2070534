// Skills with the real clients: one from another worktree, its use, and the commands for the next.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { CLIENTS, call, createClients } from '../../rig/clients/index.js'
import { succeeded, until } from '../../rig/index.js'
import { startLearner } from '../support/skills.js'

const FILE = '.agents/skills/ship/SKILL.md'
const BUILD = { 'build.sh': 'test -n "$SIGN"\n' }
const WORKED = 'SIGN=1 sh build.sh'
const TYPED = { claude: '/ship', codex: 'Use $ship, please.' }

for (const name of CLIENTS) {
  test(`${name} is offered another worktree's skill, and each way of using it counts`, async t => {
    const { sandbox, [name]: client } = await createClients(t, { files: BUILD })
    const { model, step } = client
    await client.addWatchkeep()
    sandbox.git('worktree', 'add', '--quiet', '../one')
    sandbox.write(
      `../one/${FILE}`,
      '---\nname: ship\ndescription: Use to cut a release.\n---\n\nTag the commit.\n',
    )
    const reading = step.shell(`sed -n '1,200p' ${FILE}`)
    const own = name === 'claude' ? call('Skill', { skill: 'ship' }) : reading
    const sessions = [
      ['Release.', own, reading, step.shell('sh build.sh'), step.shell(WORKED)],
      [TYPED[name]],
      ['Have a helper do it.', ...step.delegate('Release.')],
    ]
    model.scriptFor('subagent', own, 'Released.')
    for (const [index, [prompt, ...steps]] of sessions.entries()) {
      model.script(...steps, 'Done')
      succeeded(await client.prompt(prompt))
      const counted = async () => (await sandbox.json(['skills'])).skills[0].uses === index + 1
      await until(counted, `the use in "${prompt}"`)
      assert.match(model.of(index === 2 ? 'subagent' : 'agent').at(-1).text, /Tag the commit/)
    }
    assert.match(model.of('agent')[0].text, /Use to cut a release/)
    assert.equal(sandbox.git('status', '--porcelain', '.agents', '.claude/skills'), '')

    const { learn, calls } = await startLearner(t, { box: sandbox })
    await learn()
    assert.deepEqual(calls()[0].prompt.match(/^\$ .*/gm), [`$ ${WORKED} # after a failure`])
  })
}
