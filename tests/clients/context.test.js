// The memory, the skills and what is carried over, as the real clients send them to the model.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { CLIENTS, call, createClients } from '../../rig/clients/index.js'
import { succeeded, until } from '../../rig/index.js'
import { inside } from '../support/handoff.js'
import { timesIn } from '../support/index.js'

const files = {
  '.agents/memory/MEMORY.md': '# Project Memory\n\n## Rules\n\n- Prices are whole cents.\n',
  '.agents/memory/CONTEXT.md': '# Project Context\n\nThe tax table is half done.\n',
  '.agents/memory/skill-candidates/ship.md': `---\nname: ship\ndescription: Use to cut a release.\n---\n\n${'Tag the commit, then publish. '.repeat(8)}\n`,
}
const ONCE = ['Prices are whole cents.', 'The tax table is half done.', 'Use to cut a release.']
const counts = request => ONCE.map(part => timesIn(request.text, part))

async function start(t, name) {
  const clients = await createClients(t, { files })
  succeeded(await clients.sandbox.run(['skills', 'approve', 'ship']))
  await clients[name].addWatchkeep()
  return { ...clients, client: clients[name] }
}

const FORK = {
  claude: (client, id) => client.prompt('Branch off.', { resume: id, args: ['--fork-session'] }),
  codex: (client, id) => client.run(['exec', 'fork', id, 'Branch off.']),
}

for (const name of CLIENTS) {
  test(`${name} is briefed once: at the start, in subagents, on resume and in a fork`, async t => {
    const { sandbox, client } = await start(t, name)
    const { model, step } = client
    const remember = text => sandbox.run(['memory', 'add', text]).then(succeeded)
    const inheriting = [
      call('collaboration.spawn_agent', { task_name: 'heir', message: 'Look again.' }),
      call('collaboration.wait_agent', { timeout_ms: 30_000 }),
    ]
    model.script(
      async () => (await remember('Deploy on Tuesdays.'), step.shell('true')),
      ...step.delegate('Look around.'),
      ...(name === 'codex' ? inheriting : [call('Skill', { skill: 'ship' })]),
      'Done',
    )
    const { id } = succeeded(await client.prompt('Begin.'))
    if (name === 'claude') assert.match(model.of('agent').at(-1).text, /Tag the commit/)
    assert.equal(model.of('subagent').length, name === 'codex' ? 2 : 1)

    succeeded(await sandbox.run(['stop']))
    succeeded(await client.prompt('Again.', { resume: id }))
    const steps = model.of('agent').map(request => request.text)
    steps.slice(1).forEach((text, index) => assert.ok(text.startsWith(steps[index]), `${index}`))

    await remember('Round half up.')
    // No model answers as fast as this one, which could outrun the writing of the fork's transcript.
    const onceLogged = async ({ sessionId }) => {
      const rows = () => client.logs().find(({ file }) => file.includes(sessionId))?.rows ?? []
      const isPrompt = row => row.type === 'user' && JSON.stringify(row).includes('Branch off.')
      if (name === 'claude') await until(() => rows().some(isPrompt))
      return step.shell('true')
    }
    model.script(onceLogged, 'Done')
    succeeded(await FORK[name](client, id))
    assert.equal(timesIn(model.of('agent').at(-1).text, 'Round half up.'), 1)
    const [first, ...later] = [...model.of('agent'), ...model.of('subagent')]
    assert.deepEqual(counts(first), [1, 1, 1])
    for (const request of later) {
      assert.deepEqual([...counts(request), timesIn(request.text, 'on Tuesdays.')], [1, 1, 1, 1])
    }
  })
}

const plan = (first, second) =>
  call(
    'exec',
    `// The user's plan
    await tools.update_plan({ explanation: "Next step: 'tax'", plan: [
      { step: "Read the table", status: "${first}" },
      { status: '${second}', step: 'Fix the "EU" rate, if it\\'s wrong' },
    ] })`,
  )
const TODOS = {
  claude: {
    options: { env: { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' } },
    make: ['Read the table', `Fix the "EU" rate, if it's wrong`].map(subject =>
      call('TaskCreate', { subject, description: subject }),
    ),
    finishFirst: call('TaskUpdate', { taskId: '1', status: 'completed' }),
  },
  codex: {
    options: { args: ['-c', 'tools.update_plan.enabled=true'] },
    make: [plan('pending', 'pending')],
    finishFirst: plan('completed', 'pending'),
  },
}

for (const name of CLIENTS) {
  test(`${name} keeps rules, to-dos, commands and files over compactions, and hands on`, async t => {
    const { sandbox, client, claude, codex } = await start(t, name)
    const { model, step } = client
    const { options, make, finishFirst } = TODOS[name]
    const filling = reply => ({ ...reply, promptTokens: client.fullContext })
    const carried = () => {
      const { text } = model.of('agent').at(-1)
      return {
        said: inside('user-message', text),
        todos: inside('open-todos', text)
          .join()
          .match(/(?<=^- \[pending\] (#\d )?)[^#].*/gm),
        commands: inside('worked-commands', text),
        changed: inside('modified-files', text).join().split('\n').sort(),
      }
    }
    const rule = 'Never touch legacy/, and keep $PRICE "as is".'
    const open = `Fix the "EU" rate, if it's wrong`
    const summaries = ['One', 'Two', 'Three'].map(word => `<summary>${word}.</summary>`)
    model.scriptFor('compaction', ...summaries)

    model.script(...make, step.shell('sh -n /dev/null'), step.shell('sh -n missing.sh'))
    model.script(step.write('a.txt', 'one\n'), filling(step.shell('echo 2 > b.txt')), 'OK')
    const { id } = succeeded(await client.prompt(rule, options))
    const changed = ['"a.txt"', '"b.txt"']
    const done = { changed, commands: ['- sh -n /dev/null'] }
    assert.deepEqual(carried(), { said: [rule], todos: ['Read the table', open], ...done })

    const pause = [step.shell('true'), step.shell('true'), step.shell('true')]
    model.script(
      ...pause,
      filling(finishFirst),
      ...pause,
      filling(step.write('c.txt', '3\n')),
      'OK',
    )
    succeeded(await client.prompt('不要改标签。', { ...options, resume: id }))
    assert.equal(model.of('compaction').length, 3)
    const latest = {
      ...done,
      said: [rule, '不要改标签。'],
      todos: [open],
      changed: [...changed, '"c.txt"'],
    }
    assert.deepEqual(carried(), latest)
    assert.deepEqual(counts(model.of('agent').at(-1)).slice(0, 2), [1, 1])

    const handoff = () => sandbox.run(['handoff', id.slice(0, 18)])
    await until(async () => (await handoff()).stdout.includes('c.txt'))
    const other = name === 'claude' ? codex : claude
    const reading = name === 'claude' ? ['exec', '-'] : ['-p']
    succeeded(await other.run(reading, { input: (await handoff()).stdout }))
    const { text } = other.model.of('agent').at(-1)
    assert.deepEqual(inside('user-message', text), latest.said)
    assert.ok(inside('open-todos', text)[0].endsWith(open))

    succeeded(await sandbox.run(['import', other.logs()[0].file]))
    const again = await sandbox.json(['handoff', other.model.of('agent').at(-1).sessionId])
    assert.deepEqual(inside('user-message', again.text), latest.said)
    assert.deepEqual(inside('worked-commands', again.text), done.commands)
    assert.ok(inside('open-todos', again.text)[0].endsWith(open))
    assert.ok(!sandbox.exists('.agents/memory/errors.log'))
  })
}

for (const name of CLIENTS) {
  test(`a subagent of ${name} gets the memory back after its own compaction`, async t => {
    const { model, step, fullContext, prompt } = (await start(t, name)).client
    const idle = step.shell('true')
    model.script(...step.delegate('Look around.'), 'Done')
    model.scriptFor(
      'subagent',
      idle,
      idle,
      idle,
      { ...idle, promptTokens: fullContext },
      idle,
      'OK',
    )
    model.scriptFor('compaction', '<summary>Nothing yet.</summary>')
    succeeded(await prompt('Begin.'))
    assert.match(model.of('subagent').at(-1).text, /Nothing yet/)
    assert.deepEqual(counts(model.of('subagent').at(-1)).slice(0, 2), [1, 1])
    assert.deepEqual(counts(model.of('agent').at(-1)), [1, 1, 1])
  })
}
