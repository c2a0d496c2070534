import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createSandbox, succeeded, until } from '../support/index.js'
import { assertMode } from '../support/modes.js'
import { declining, projectScript, userScript } from '../support/policies.js'
import { openTerminal } from '../../rig/terminal.js'

const repl = (sandbox, ...lines) => sandbox.run(['repl'], { input: lines.join('\n') })
const printed = async (sandbox, ...lines) => succeeded(await repl(sandbox, ...lines)).stdout

test('piped input prints values and nothing else', async t => {
  const output = await printed(
    createSandbox(t),
    '\uFEFFlocal plant = {\r',
    '  name = "罗勒", days = { 2, 4 },\r',
    '}\r',
    '',
    'plant',
    '1 +',
    '2',
    '_ * 2, wk.length("🌱")',
    'local function twice(n) return n * 2 end',
    'print(twice(4), plant.days)',
    'plant.self = plant',
    'plant.self.self',
    'exit',
    'error("not reached")',
  )
  assert.deepEqual(output.trimEnd().split('\n'), [
    '{ days = { 2, 4 }, name = "罗勒" }',
    '3',
    '6',
    '2',
    '8\t{ 2, 4 }',
    '{ days = { 2, 4 }, name = "罗勒", self = <cycle> }',
  ])
})

test('an error is told, the rest still runs, and the exit code is 1', async t => {
  const lines = ['x = = 1', 'io.open("a")', 'handof{}', 'handoff{ tokns = 1 }', '7', 'if true then']
  const { code, stdout, stderr } = await repl(createSandbox(t), ...lines)
  assert.equal(code, 1)
  assert.equal(stdout, '7\n')
  assert.equal(stderr.match(/^error: /gm).length, 5)
  assert.match(stderr, /global 'io'/)
  assert.match(stderr, /did you mean tokens\?/)
})

test('every decision answers its sample facts, and has help', async t => {
  const sandbox = createSandbox(t)
  const names = (await sandbox.json(['policy', 'list'])).policies
    .map(({ name }) => name)
    .filter(name => name !== 'settings' && name !== 'redact')
  const calls = names.flatMap(name => [`${name.replace('/', '.')}()`, `help("${name}")`])
  const output = await printed(sandbox, 'help', ...calls)
  for (const name of names) assert.ok(output.includes(`-- builtin: policies/${name}.lua`), name)
  assert.match(output, /elapsed_ms \(number\)/)
})

test('help takes a decision itself, and shows the fields inside its facts', async t => {
  const lines = ['help(notice)', 'help(redact)', 'sample(handoff).window']
  const short = 'prompts.handoff{ language = "zh" }.language'
  const { code, stdout } = await repl(createSandbox(t), ...lines, short)
  assert.equal(code, 0)
  assert.match(stdout, /^ {4}action \("created"\|"modified"/m)
  assert.match(stdout, /Secret formats[^]*\n128000\n"zh"\n$/)
})

test('it runs the working copy, unapproved, and logs nothing', async t => {
  const sandbox = createSandbox(t, {
    files: {
      [projectScript('language')]: 'return function(facts) print("saw", #facts.messages) end',
      [projectScript('settings')]: 'return { consolidateTurns = 2 }',
      [projectScript('redact')]: 'return { "ACME%-%d+" }',
      [projectScript('consolidate')]: declining('ours'),
    },
  })
  const output = await printed(
    sandbox,
    'consolidate{ turns = 1 }',
    'language{ messages = { "请添加罗勒" } }.language',
    'settings().consolidateTurns',
    'redact("ACME-12 and more")',
  )
  assert.deepEqual(output.trimEnd().split('\n'), [
    '{ reason = "ours", run = false }',
    '-- project: .agents/policies/consolidate.lua',
    'saw\t1',
    '"zh"',
    '2',
    '"[redacted] and more"',
  ])
  assert.deepEqual((await sandbox.json(['policy', 'log'])).decisions, [])
})

test('a script that never ends is stopped, and the prompt keeps its state', async t => {
  const endless = 'return function()\n  while true do end\nend'
  const sandbox = createSandbox(t, { files: { [projectScript('consolidate')]: endless } })
  const { code, stdout, stderr } = await repl(sandbox, 'kept = 5', 'consolidate().run', 'kept')
  assert.equal(stdout, 'true\n5\n')
  assert.match(stderr, /^fault: \.agents\/policies\/consolidate\.lua:2: ran for more than 250 ms/)
  assert.equal(code, 1)
})

test('facts come from the decision log and from an archived session', async t => {
  const said = (seq, type, data) => ({ type, seq, time: 1_790_000_000_000 + seq * 1000, data })
  const content = text => [{ type: 'text', text }]
  const events = [
    { type: 'session', version: 0, id: 'basil', createdAt: 1_790_000_000_000 },
    said(0, 'request/context', { contextWindow: 128_000 }),
    said(1, 'user/message', {
      role: 'user',
      source: { kind: 'user' },
      content: content('添加罗勒'),
    }),
    said(2, 'assistant/message', {
      message: { role: 'assistant', content: content('要不要打印标签？') },
      usage: { inputTokens: 1000, cacheReadTokens: 5000 },
    }),
  ]
  const log = events.map(event => `${JSON.stringify(event)}\n`).join('')
  const sandbox = createSandbox(t, { files: { 'basil.jsonl': log } })
  succeeded(await sandbox.run(['import', 'basil.jsonl']))
  for (const turns of [3, 4]) {
    const input = JSON.stringify({ turns, elapsed_ms: 0 })
    succeeded(await sandbox.run(['policy', 'eval', 'consolidate'], { input }))
  }
  const output = await printed(
    sandbox,
    'logged("consolidate").turns, logged("consolidate", 2).turns',
    'sessions()[1].id',
    'language(archived("language")).language',
    'pending_question(archived("pending_question", "basil")).pending',
    'archived("handoff")',
    'archived("consolidate")',
  )
  assert.deepEqual(output.trimEnd().split('\n'), [
    '4',
    '3',
    '"basil"',
    '"zh"',
    'true',
    '{ baseline = 6000, tokens = 6000, window = 128000 }',
    '{ elapsed_ms = 1000, turns = 1 }',
  ])
  const { stderr } = await repl(sandbox, 'archived("language", "mint")', 'logged("consolidate", 3)')
  assert.match(stderr, /no archived session has the id mint.*\n.*holds 2 consolidate decisions/)
})

test('at a terminal', async t => {
  const sandbox = createSandbox(t)
  let terminal = await openTerminal(sandbox, ['repl'], { env: { LANG: 'C' } })
  const enter = async (line, expected) => {
    await terminal.type(line)
    await terminal.press('Enter')
    return terminal.shows(expected)
  }
  await terminal.shows(/wk>$/)

  await t.test('Chinese is edited by the character, in any locale', async () => {
    await terminal.type('"罗勒薄荷"')
    await terminal.press('Left', 'BSpace', 'BSpace')
    await enter('叶', /wk> "罗勒叶"\n"罗勒叶"\nwk>$/)
  })

  await t.test('an unfinished statement goes on over lines', async () => {
    await enter('plant = {', /\.\.\.$/)
    await enter('days = 2 }', /}\nwk>$/)
    await enter('plant', /\{ days = 2 \}\nwk>$/)
  })

  await t.test('Tab completes names, fields, decisions and facts', async () => {
    const complete = async (typed, expected) => {
      await terminal.type(typed)
      await terminal.press('Tab')
      await terminal.shows(expected)
    }
    await complete('conso', /wk> consolidate$/)
    await complete('{ tur', /consolidate\{ turns =$/)
    await complete('plant.d', /plant\.days$/)
    await complete(', ', /elapsed_ms .*[^]*trigger[^]*\nwk> consolidate\{ turns = plant\.days,$/)
    await complete('settings = { consolidateT', /consolidateTurns =$/)
    await enter('1 }, elapsed_ms = 1e6 }', /run = true \}\n-- builtin: .*consolidate\.lua\nwk>$/)
    await complete('sample("pend', /sample\("pending_question"$/)
  })

  await t.test('Ctrl-C drops the line, and stops running code', async () => {
    await terminal.press('C-c')
    await terminal.shows(/\nwk>$/)
    await enter('print("look" .. "ing") while true do end', /looking$/)
    await terminal.press('C-c')
    await terminal.shows(/error: interrupted\nwk>$/)
  })

  await t.test('a script saved meanwhile decides the next call', async () => {
    sandbox.write(userScript(sandbox, 'consolidate'), declining('saved'))
    await enter('consolidate()', /"saved".*\n-- user: ~\/\.config\/.*\nwk>$/)
    sandbox.write(userScript(sandbox, 'consolidate'), '\nreturn return')
    await enter('reload', /not ok - .*consolidate\.lua:2: .*\n.*1 failed\nwk>$/)
  })

  await t.test(
    'Ctrl-D leaves, and the history is there next time, for its owner only',
    async () => {
      await enter('"薄荷" .. 6 * 7', /"薄荷42"\nwk>$/)
      await terminal.press('C-d')
      await terminal.shows(/exit 0$/)
      assertMode(`${sandbox.stateDir}/v1/repl-history`, 0o600)
      terminal = await openTerminal(sandbox, ['repl'])
      await terminal.shows(/wk>$/)
      await terminal.press('Up', 'Enter')
      await terminal.shows(/"薄荷42"\nwk>$/)
    },
  )
})

/** A REPL at a terminal, which is waiting at its prompt. */
async function atPrompt(sandbox, options) {
  const terminal = await openTerminal(sandbox, ['repl'], options)
  await terminal.shows(/wk>$/)
  return terminal
}

test('the line editor', async t => {
  const terminal = await atPrompt(createSandbox(t))
  /** A list names keys, and a string is typed. */
  const enter = async (expected, ...inputs) => {
    for (const input of [...inputs, ['Enter']]) {
      await (Array.isArray(input) ? terminal.press(...input) : terminal.type(input))
    }
    await terminal.shows(new RegExp(`\\n${expected}\\nwk>$`))
  }

  await t.test('takes an emoji for one character', async () => {
    await enter(0x1f331, 'utf8.codepoint("🌿🌱🌵")', ['Left', 'Left', 'BSpace', 'Left', 'BSpace'])
  })

  await t.test('moves and erases', async () => {
    await enter(123, '2', ['C-a'], '1', ['C-e'], '3')
    await enter(46, '456', ['Left', 'Left', 'DC'])
    await enter(17, '10 + wrong', ['C-w'], '7')
    await enter(7, '789', ['C-a', 'Right', 'C-k'])
    await enter(8, 'wrong wrong', ['C-u'], '8')
  })

  await t.test('keeps the new line while it shows old ones, and searches them', async () => {
    await enter(99, '9', ['Up', 'Up', 'Down', 'Down'], '9')
    await enter(17, ['C-r'], '0 +')
  })

  await t.test('takes a pasted statement of several lines', async () => {
    await enter(42, 'sum = (40 +\r2)\rsum')
  })

  await t.test('redraws a line that wraps at the foot of the screen', async () => {
    await enter(60, 'for row = 1, 60 do print(row) end')
    await terminal.type(`#"${'x'.repeat(250)}"`)
    await terminal.shows(/\n60\nwk> #"x{94}\nx{100}\nx{56}"$/)
    await terminal.press('C-a', ...Array(94).fill('Right'))
    await terminal.type('y')
    await terminal.shows(/\n60\nwk> #"x{92}yx\nx{100}\nx{57}"$/)
    await terminal.press('C-u')
    await terminal.shows(/\n60\nwk>$/)
  })

  await t.test('takes a line that is longer than the screen', async () => {
    await enter(6000, `#"${'x'.repeat(6000)}"`)
  })

  await t.test('ends at a second Ctrl-C, if the first cannot stop the code', async () => {
    await terminal.type('print("stu" .. "ck") string.find(("a"):rep(200), ("a*"):rep(20) .. "b")\r')
    await terminal.shows(/stuck$/)
    await until(async () => {
      await terminal.press('C-c')
      return /exit \d+/.test(await terminal.screen())
    }, 'the REPL to end')
    assert.doesNotMatch(await terminal.screen(), /exit 0/)
  })
})

test('the history of earlier releases is offered, and kept to 1,000 lines', async t => {
  const sandbox = createSandbox(t)
  const file = `${sandbox.stateDir}/v1/repl-history`
  const older = Array.from({ length: 999 }, (_, number) => `${number}\n`)
  const latest = String.raw`#"罗勒\134n"\040+\0401`
  sandbox.write(file, `_HiStOrY_V2_\n${older.join('')}${latest}\n`)
  const terminal = await atPrompt(sandbox)
  await terminal.press('Up', 'Enter')
  await terminal.shows(/\n8\nwk>$/)
  await terminal.type('#"\\\\" + 1\r')
  await terminal.shows(/\n2\nwk>$/)
  const added = String.raw`#"\134\134"\040+\0401`
  assert.equal(sandbox.read(file), `_HiStOrY_V2_\n${older.slice(1).join('')}${latest}\n${added}\n`)
})

test('lines are edited at a terminal that terminfo does not know', async t => {
  const terminal = await atPrompt(createSandbox(t), { env: { TERM: 'not-yet-invented' } })
  await terminal.type('13')
  await terminal.press('Left', '2', 'Enter')
  await terminal.shows(/\n123\nwk>$/)
})
