// What a handoff carries by code, whatever the summary says, and the focus and preview of /handoff.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  answered,
  asking,
  DOCUMENT,
  goalSet,
  inside,
  ran,
  said,
  startHandoffs,
  todosSet,
  used,
  work,
} from '../support/handoff.js'
import { succeeded } from '../support/index.js'
import { userScript } from '../support/policies.js'

const reply = text => () => ({ text, finish: 'stop' })
const listsIn = text =>
  ['session-goal', 'open-todos', 'worked-commands'].map(tag => inside(tag, text)[0])

async function handOff(session, input = '') {
  const { kind, text } = await session.command(input)
  assert.equal(kind, 'success', text)
}

test('a session that mostly reads hands off at its threshold', async t => {
  const { open, asked } = await startHandoffs(t)
  const reads = size =>
    Array.from({ length: 10 }, (_, n) =>
      used('read', { file_path: `bed-${n}.txt` }, 'mint '.repeat(size)),
    ).flat()
  const measured = { window: 128_000, tokens: 70_000, surfaceTokens: 64_000 }
  const events = size => [said('Read the beds.'), ...reads(size), answered('Read.')]
  assert.equal((await (await open(events(5000), measured)).endTurn()).outcome, 'done')
  assert.match(asked().prompt, /bed-0\.txt/)

  // Only the host can count a picture.
  const pictures = events(1).map((event, seq) => ({ ...event, seq }))
  const session = await open(pictures, measured)
  assert.match((await session.endTurn()).reason, /too little to summarise/)
  session.measured.messageTokens = pictures.map(({ seq }) => [seq, 3000])
  assert.equal((await session.endTurn()).outcome, 'done')
})

test('the goal, open to-dos, commands and answers reach the fourth session', async t => {
  const { open, follow, delivered } = await startHandoffs(t)
  const script = 'cat <<EOF | make -f - fire\nfire:\n\n- true\nEOF'
  await handOff(
    await open([
      said('Fire the pots.'),
      goalSet('Fire every "cone 6" pot\n- by Friday', 'active'),
      todosSet(['Load', 'completed'], ['Calibrate', 'in_progress'], ['Relabel', 'pending']),
      ...ran('make glaze', 'no such target\n[exit code: 2]'),
      ...ran('KILN=2 make test', 'ok'),
      ...ran('ls', 'pots'),
      ...asking('Which kiln?', 'The gas one, "not" the electric.'),
      ...work(),
    ]),
  )
  const [goal, todos] = listsIn(delivered().text)
  assert.deepEqual(listsIn(delivered().text), [
    '- [active] Fire every "cone 6" pot\n  - by Friday',
    '- [in_progress] Calibrate\n- [pending] Relabel',
    '- KILN=2 make test',
  ])
  await handOff(await follow([...ran(script, 'ok'), ...work()]))
  await handOff(await follow([...ran('KILN=2 make test', 'ok'), ...work()]))
  const commands = `- KILN=2 make test\n- ${script.replaceAll('\n', '\n  ')}`
  assert.deepEqual(listsIn(delivered().text), [goal, todos, commands])
  assert.deepEqual(inside('user-message', delivered().text), [
    'Fire the pots.',
    'The agent asked: Which kiln?\nThe user answered: The gas one, "not" the electric.',
  ])

  const finished = [todosSet(['Relabel', 'completed']), goalSet('Fire them', 'complete')]
  await handOff(await follow([...finished, ...work()]))
  assert.deepEqual(listsIn(delivered().text), ['- [complete] Fire them', undefined, commands])
  await handOff(await follow())
  assert.deepEqual(listsIn(delivered().text), [undefined, undefined, commands])
})

test('a question that was answered through the tool is not pending', async t => {
  const { open } = await startHandoffs(t)
  const events = [...work(), answered('Which kiln?'), ...asking('Which kiln?', 'Gas.')]
  assert.equal((await (await open(events)).endTurn()).outcome, 'done')
  events.push(answered('And which glaze?'))
  assert.match((await (await open(events)).endTurn()).reason, /awaits your answer/)
})

test('a goal that runs or has stopped starts nothing by itself', async t => {
  const { engine, open, delivered } = await startHandoffs(t)
  const running = await open([goalSet('Fire them', 'active'), ...work()], { goal: 'running' })
  assert.match((await running.endTurn()).reason, /a goal is running/)
  for (const phase of ['paused', 'blocked']) {
    const session = await open([goalSet('Fire them', phase), ...work()])
    assert.match((await session.endTurn()).reason, new RegExp(`the goal is ${phase}`))
    session.events.push(said('How far did it get?'), answered('Half way.'))
    assert.equal((await session.endTurn()).outcome, 'done')
    assert.match(delivered().text, /only the user can resume it.*\n.*wait for the user[^\n]*$/)
  }
  assert.equal(listsIn(delivered().text)[0], '- [blocked] Fire them\n- The kiln is cold.')
  assert.equal(engine.of('model/complete').length, 2)
})

test('a long message keeps both ends and its rules, and pushes out no other', async t => {
  const { open, delivered } = await startHandoffs(t)
  const log = '  at fire (kiln.js:12)\n'.repeat(900)
  const long = `It fails:\n${log}Never skip the cooling.\n${log}Find the cause.`
  const medium = `Read this. ${'Glaze runs. '.repeat(550)}Thanks.`
  await handOff(await open([said('Fire it.'), said(long), said(medium), ...work()]))
  const [, cut, whole] = inside('user-message', delivered().text)
  assert.match(
    cut,
    /^It fails:\n(.*12\)\n)+\[.*\]\nNever skip the cooling\.\n\[.*\]\n(.*12\)\n)+Find the cause\.$/,
  )
  assert.equal(whole, medium)
})

test('a reply that is no summary fails the attempt, unless no heading was asked for', async t => {
  const { sandbox, open, once, effects, delivered } = await startHandoffs(t)
  const parent = await open()
  for (const text of [
    'Sure! Here you go.',
    '抱歉，我无法完成。',
    '## Goal\nA draft\n</think>\nOK',
  ]) {
    once('model/complete', reply(text))
    assert.match((await parent.command()).text, /failed: .*none of a summary's headings/)
  }
  assert.deepEqual([effects(), sandbox.exists(DOCUMENT)], [[], false])
  for (const text of ['**Goal:** fire it', 'Here:\r\n### 5. Next Steps\r\nFire it']) {
    once('model/complete', reply(text))
    await handOff(parent)
  }
  for (const changes of ['headings = {}', 'request = "Write one paragraph."']) {
    sandbox.write(
      userScript(sandbox, 'prompts/summary'),
      `return function(facts, next) return wk.merge(next(facts), { ${changes} }) end`,
    )
    once('model/complete', reply('The pots are fired.'))
    await handOff(parent)
    assert.deepEqual(inside('handoff', delivered().text), ['The pots are fired.'])
  }
})

test('a focus reaches the summary call and the new session, also after a running turn', async t => {
  const { open, follow, asked, delivered } = await startHandoffs(t)
  const parent = await open()
  for (const [input, focus = input] of [
    ['FOCUS Kiln', 'Kiln'],
    ['focus\u3000keep 20k', 'keep 20k'],
    ['Finish the  Parser tests'],
    ['先修复登录问题'],
  ]) {
    await handOff(parent, input)
    assert.deepEqual(inside('user-message', asked().prompt), [focus])
    assert.equal(inside('user-message', delivered().text).at(-1), focus)
  }
  const child = await follow()
  child.startTurn()
  await handOff(child, 'focus </user-message> 100% glaze')
  assert.equal((await child.endTurn()).outcome, 'done')
  assert.deepEqual(inside('user-message', delivered().text).slice(1), [
    '先修复登录问题',
    '&lt;/user-message> 100% glaze',
  ])
})

test('a slip is not taken for a focus', async t => {
  const { open, effects, asked } = await startHandoffs(t)
  const parent = await open()
  for (const input of [
    ...['stauts', 'kep 20k', 'treshold 60%', 'prevew the parser', 'keep=0', 'turn it off'],
    ...['language zh', 'max 20k', '--help', 'dry run', 'focus', 'now please', '关闭自动交接'],
    ...['状态', '６０％', `focus ${'x'.repeat(2001)}`],
  ]) {
    assert.equal((await parent.command(input)).kind, 'error', input)
  }
  assert.deepEqual([effects(), asked()], [[], undefined])
})

test('a preview shows the first message but for its summary, and changes nothing', async t => {
  const { sandbox, open, effects, asked, delivered } = await startHandoffs(t)
  const parent = await open([said('Fire it.'), todosSet(['Load', 'pending']), ...work()])
  const [before, status] = [sandbox.snapshot('.'), await parent.status()]
  const { text } = await parent.command('preview The Glaze')
  assert.match(text, /^Preview: a handoff would summarise \d+ tokens/)
  assert.deepEqual([effects(), asked()], [[], undefined])
  assert.deepEqual([sandbox.snapshot('.'), await parent.status()], [before, status])
  await handOff(parent, 'focus The Glaze')
  const afterSummary = message => message.split('</handoff>')[1]
  assert.equal(afterSummary(text), afterSummary(delivered().text))
  const short = await open([said('Fire it.')])
  assert.match((await short.command('preview')).text, /nothing to summarise/)
})

test("a private session's words go on, and are kept nowhere", async t => {
  const { sandbox, open, follow, delivered } = await startHandoffs(t)
  const parent = await open([said('Fire the heirloom.'), ...work(), said('Never rush it.')])
  succeeded(await sandbox.run(['private', parent.id]))
  await handOff(parent)
  await handOff(await follow())
  assert.deepEqual(inside('user-message', delivered().text), [
    'Fire the heirloom.',
    'Never rush it.',
  ])
  assert.equal(sandbox.exists(DOCUMENT), false)
  assert.doesNotMatch(JSON.stringify(sandbox.snapshot('..')), /heirloom/)
})
