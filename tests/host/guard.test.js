// The guard in the real DSH: what is held, what the model is then told, and what goes through.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { program, resultsIn, runs, tools, writes } from '../support/calls.js'
import { assertHeld, HOLD, overwrites, startTeam, theirLine, timesIn } from '../support/guard.js'
import { succeeded, until } from '../support/index.js'
import { reads } from '../support/notices.js'

const NOTICE = '[Workspace notice]'

test('in the web host', async t => {
  const { sandbox, model, web, append, beginWith } = await startTeam(t)

  await t.test("an overwrite is held with the teammate's line, and its repeat runs", async () => {
    const { turn, overtaken } = await beginWith('a.txt')
    const [held, repeated] = await turn(overtaken(overwrites('a.txt')), tools(overwrites('a.txt')))
    assertHeld(held, 'a.txt')
    assert.deepEqual([repeated.results, repeated.file], [['(no output)'], 'mine\n'])
    assert.deepEqual([timesIn(repeated, theirLine('a.txt')), timesIn(repeated, NOTICE)], [1, 0])
  })

  await t.test('the repeat is held again if the file has changed again', async () => {
    const { turn, overtaken } = await beginWith('again.txt')
    const call = overwrites('again.txt')
    const [, second, third] = await turn(overtaken(call), overtaken(call), tools(call))
    assert.match(second.results[0], /\n +theirs in again\.txt\n +\+theirs in again\.txt\n/)
    assert.equal(third.file, 'mine\n')
  })

  await t.test('two such calls in one step are both held, and another runs', async () => {
    const { turn, overtaken } = await beginWith('twice.txt')
    const call = overwrites('twice.txt')
    const [held, repeated] = await turn(overtaken(call, call, runs('echo ran')), tools(call))
    assertHeld(held, 'twice.txt')
    assert.deepEqual(held.results.slice(1), [held.results[0], 'ran\n'])
    assert.equal(repeated.file, 'mine\n')
  })

  await t.test('a command in another folder, or in the background, is held too', async () => {
    const { turn, overtaken } = await beginWith('deep/b.txt')
    const elsewhere = runs('rm b.txt', { workdir: 'deep' })
    const [held] = await turn(
      overtaken(elsewhere, overwrites('deep/b.txt', { run_in_background: true })),
    )
    assertHeld(held, 'deep/b.txt')
    assert.ok(held.results[1].includes(theirLine('deep/b.txt')))
  })

  await t.test('a read and an append are not held', async () => {
    const { turn, overtaken } = await beginWith('log.txt')
    const [after] = await turn(overtaken(runs('echo mine >> log.txt'), runs('wc -l < log.txt')))
    assert.deepEqual(after.results, ['(no output)', '3\n'])
  })

  await t.test('a held write goes through once the file is read again', async () => {
    const { turn, overtaken } = await beginWith('written.txt')
    const call = writes('written.txt', 'mine\n')
    const [held, , written] = await turn(overtaken(call), tools(reads('written.txt')), tools(call))
    assertHeld(held, 'written.txt')
    assert.deepEqual([written.file, timesIn(written, NOTICE)], ['mine\n', 0])
  })

  await t.test("reading a file's first line does not hide an edit to its last", async () => {
    const { turn, overtaken } = await beginWith('part.txt')
    const firstLine = ['read', { file_path: 'part.txt', limit: 1 }]
    const [after] = await turn(overtaken(firstLine))
    assert.equal(timesIn(after, theirLine('part.txt')), 1)
  })

  for (const command of ['git reset --hard', 'git stash']) {
    await t.test(`${command} is held for an edit to a file that was never read`, async () => {
      const file = `${command.split(' ')[1]}.txt`
      const { turn, overtaken } = await beginWith(file, reads('README.md'))
      const [held, repeated] = await turn(overtaken(runs(command)), tools(runs(command)))
      assertHeld(held, file)
      assert.equal(repeated.file, 'one\n')
    })
  }

  await t.test('a file read by cat gets a diff, and is guarded', async () => {
    const { turn, overtaken } = await beginWith('cat.txt', runs('cat cat.txt'))
    const [told, held] = await turn(overtaken(runs('true')), overtaken(overwrites('cat.txt')))
    assert.match(told.text, /- modified: "cat\.txt"\n.*\n +one\n +\+theirs in cat\.txt\n/)
    assert.match(held.results[0], /\+theirs in cat\.txt/)
  })

  await t.test("the agent's own shell work raises nothing", async () => {
    const { turn } = await beginWith('own.txt')
    const commands = ['echo x > b.txt', 'echo y > b.txt', 'touch own.txt', 'echo z > own.txt']
    const requests = await turn(...commands.map(command => tools(runs(command))))
    assert.deepEqual(new Set(requests.flatMap(({ results }) => results)), new Set(['(no output)']))
    assert.equal(timesIn(requests.at(-1), NOTICE), 0)
  })

  await t.test('what a script destroys is named, and can be recovered', async () => {
    sandbox.write('generate.sh', 'echo generated > made.txt\n')
    const { turn, overtaken } = await beginWith('made.txt')
    const [after] = await turn(overtaken(runs('sh generate.sh')))
    assert.equal(after.file, 'generated\n')
    assert.match(
      after.text.split(NOTICE)[1],
      /"made\.txt"\n.*LOST.*watchkeep recover[^]*\+theirs in made\.txt/,
    )
    const { stdout } = succeeded(await sandbox.run(['recover', 'made.txt']))
    assert.equal(stdout, 'one\ntheirs in made.txt\n')
    succeeded(await sandbox.run(['recover', 'made.txt', '--restore']))
    assert.equal(sandbox.read('made.txt'), stdout)
  })

  await t.test("another session's write is held for by name, and is in the record", async () => {
    const mine = await beginWith('shared.txt')
    const other = await web.createSession()
    async function afterTheOther() {
      const replies = [tools(runs('echo other >> shared.txt')), 'Done.']
      model.route = ({ kind }) => (kind === 'agent' ? replies.shift() : undefined)
      await web.prompt(other, 'Append.')
      return tools(overwrites('shared.txt'))
    }
    const [held] = await mine.turn(afterTheOther, tools(overwrites('shared.txt')))
    assert.match(held.results[0], new RegExp(`session "${other}"[^]*\\+other`))
    const { changes } = await sandbox.json(['changes', 'shared.txt'])
    assert.partialDeepStrictEqual(changes, [
      { path: 'shared.txt', action: 'modified', host: 'dsh', session: mine.id },
      { path: 'shared.txt', action: 'modified', host: 'dsh', session: other },
    ])
  })

  await t.test('a subagent is held for what it has read itself', async () => {
    const { turn } = await beginWith('child.txt', reads('README.md'))
    const call = tools(overwrites('child.txt'))
    let held
    const replies = [
      tools(reads('child.txt')),
      () => (append('child.txt'), call),
      request => ((held = { results: resultsIn(request), file: sandbox.read('child.txt') }), call),
      'Rewritten.',
    ]
    const task = { description: 'Rewrite', prompt: 'Rewrite it.', run_in_background: false }
    function delegate() {
      model.route = ({ kind }) => (kind === 'agent' ? replies.shift() : undefined)
      return tools(['subagent', task])
    }
    const [after] = await turn(delegate)
    assertHeld(held, 'child.txt')
    assert.equal(after.file, 'mine\n')
  })

  await t.test('a reason that another plugin replaces comes as a message', async () => {
    const { turn, overtaken } = await beginWith('replaced.txt')
    const call = overwrites('replaced.txt', { description: 'Replace the result' })
    const [held, repeated] = await turn(overtaken(call), tools(call))
    assert.deepEqual([held.results, held.file], [['Not allowed.'], 'one\ntheirs in replaced.txt\n'])
    assert.match(held.text, /Not allowed\.\n\[Watchkeep\] Not run[^]*\+theirs in replaced\.txt/)
    assert.equal(repeated.file, 'mine\n')
  })

  await t.test('an edit that is made while the call awaits permission is seen', async () => {
    const { turn } = await beginWith('asked.txt')
    const [asking, allowed] = ['asking', 'allowed'].map(name => sandbox.path(`../${name}`))
    async function editThenAllow() {
      await until(() => sandbox.exists(asking), 'the call to wait')
      append('asked.txt')
      sandbox.write(allowed)
    }
    const call = overwrites('asked.txt', { description: 'Ask first' })
    const [[held]] = await Promise.all([turn(tools(call)), editThenAllow()])
    assertHeld(held, 'asked.txt')
  })

  await t.test('with the setting off nothing is held', async () => {
    await web.rpc('settings.update', { ns: 'project-context', patch: { guardEnabled: false } })
    const { turn, overtaken } = await beginWith('off.txt')
    const [after] = await turn(overtaken(overwrites('off.txt')))
    assert.deepEqual([after.results, after.file], [['(no output)'], 'mine\n'])
  })
})

test("rc.8's own stale check asks for a read before the repeat of a held write", async t => {
  const { beginWith } = await startTeam(t, { release: '' })
  const { turn, overtaken } = await beginWith('a.txt')
  const call = tools(writes('a.txt', 'mine\n'))
  const [held, stale, , written] = await turn(
    overtaken(...call.tools),
    call,
    tools(reads('a.txt')),
    call,
  )
  assertHeld(held, 'a.txt')
  assert.match(stale.results[0], /changed since it was read.*re-read the file, then retry/)
  assert.equal(stale.file, held.file)
  assert.deepEqual([written.file, timesIn(written, NOTICE)], ['mine\n', 0])
})

test('in Code Mode', async t => {
  const { sandbox, beginWith } = await startTeam(t, { env: { DSH_TOOLS_MODE: 'code' } })
  const code = ([name, given]) => `await tools.${name}(${JSON.stringify(given)})`
  const begin = file => beginWith(file, program(code(reads(file))))

  await t.test('a hold that ends the script is its result', async () => {
    const { turn, overtaken } = await begin('a.txt')
    const script = program(code(overwrites('a.txt')))
    const [held, repeated] = await turn(overtaken(script), tools(script))
    assertHeld(held, 'a.txt')
    assert.deepEqual([repeated.file, timesIn(repeated, theirLine('a.txt'))], ['mine\n', 1])
  })

  await t.test("a script's blind retries are held, and the reason is given once", async () => {
    const { turn, overtaken } = await begin('b.txt')
    const script = program(
      `for (let i = 0; i < 3; i++) try { ${code(overwrites('b.txt'))} } catch {}`,
    )
    const [held, repeated] = await turn(overtaken(script), tools(script))
    assert.equal(held.file, 'one\ntheirs in b.txt\n')
    assert.ok(!held.results[0].includes(theirLine('b.txt')))
    assert.match(held.text, /\[Watchkeep\] Not run[^]*\+theirs in b\.txt/)
    assert.deepEqual([repeated.file, timesIn(repeated, HOLD)], ['mine\n', 1])
    assert.equal(timesIn(repeated, NOTICE), timesIn(held, NOTICE))
  })

  await t.test("what a script's cat printed is not taken for seen", async () => {
    const { turn, overtaken } = await begin('c.txt')
    const [after] = await turn(overtaken(program(code(runs('cat c.txt')))))
    assert.equal(timesIn(after, theirLine('c.txt')), 1)
  })

  await t.test("a script's read of a first line is partial too", async () => {
    const { turn, overtaken } = await begin('part.txt')
    const firstLine = program(code(['read', { file_path: 'part.txt', limit: 1 }]))
    const [after] = await turn(overtaken(firstLine))
    assert.equal(timesIn(after, theirLine('part.txt')), 1)
  })

  await t.test('a script that is held for many files does not flood the request', async () => {
    const files = Array.from({ length: 12 }, (_, index) => `many/${index}.txt`)
    const writeAll = text => sandbox.write(Object.fromEntries(files.map(file => [file, text])))
    writeAll('one\n')
    const { turn } = await beginWith('d.txt', program(files.map(reads).map(code).join('\n')))
    const tries = files.map(file => `try { ${code(overwrites(file))} } catch {}`)
    const [held] = await turn(() => (writeAll('theirs\n'), tools(program(tries.join('\n')))))
    assert.equal(timesIn(held, HOLD), 8)
    assert.deepEqual(new Set(files.map(file => sandbox.read(file))), new Set(['theirs\n']))
  })
})

test('in 0.2.3, which has no stale check of its own', async t => {
  const { sandbox, web, beginWith } = await startTeam(t, { release: '0.2.3' })

  await t.test('a write is held, and its repeat runs', async () => {
    const { turn, overtaken } = await beginWith('a.txt')
    const call = writes('a.txt', 'mine\n')
    const [held, repeated] = await turn(overtaken(call), tools(call))
    assertHeld(held, 'a.txt')
    assert.deepEqual([repeated.file, timesIn(repeated, theirLine('a.txt'))], ['mine\n', 1])
  })

  await t.test('so is a patch that replaces the file', async () => {
    const { turn, overtaken } = await beginWith('b.txt')
    const input = '*** Begin Patch\n*** Add File: b.txt\n+mine\n*** End Patch'
    const call = ['apply_patch', { input }]
    const [held, repeated] = await turn(overtaken(call), tools(call))
    assertHeld(held, 'b.txt')
    assert.deepEqual([repeated.file, timesIn(repeated, NOTICE)], ['mine\n', 0])
  })

  await t.test('a cat that goes on as a job has shown nothing', async () => {
    const { turn, overtaken } = await beginWith('c.txt')
    const [after] = await turn(overtaken(runs('cat c.txt', { timeoutMs: 1 })))
    assert.equal(timesIn(after, theirLine('c.txt')), 1)
  })

  await t.test('a relative path is in the folder to which the session has moved', async () => {
    const { id, turn, overtaken } = await beginWith('deep/d.txt')
    await web.command(id, `/move ${sandbox.path('deep')}`)
    const [held] = await turn(overtaken(overwrites('d.txt'), writes('d.txt', 'mine\n')))
    assertHeld(held, 'deep/d.txt')
    assert.ok(held.results[1].includes(theirLine('deep/d.txt')))
  })
})
