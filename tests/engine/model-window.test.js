// Every model call fits the route's context window, with its reply.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { answered, inside, said, startHandoffs, tokensOf } from '../support/handoff.js'
import { createSandbox } from '../support/index.js'
import {
  CONTEXT,
  documentOf,
  factsOf,
  idIn,
  MEMORY,
  numbered,
  startMemory,
} from '../support/memory.js'
import { startAsking, userScript } from '../support/policies.js'
import { LOGS, sessionLog } from '../support/session-logs.js'
import { LEARNABLE, proposing, startLearner } from '../support/skills.js'

const WINDOWS = [4096, 8192, 16_384, 32_768]
const SENTENCES = {
  English: n => `Item ${n} is kept in the "cold" store beside the others. `,
  Chinese: n => `第 ${n} 项存放在冷库里，和其他的东西放在一起。`,
}
const CUT_OFF = { finish: 'max-tokens', text: '{"add": [' }
const TOO_SMALL = /no call was made: the 1500-token context window.*set provider and model/

const paragraph = (sentence, first, count) => numbered(count, n => sentence(first + n)).join('')
const largeMemory = sentence => documentOf(numbered(700, n => sentence(`m${n}`).trim()))

function setWindow(engine, contextWindow) {
  engine.handlers['model/info'] = () => ({ contextWindow })
}

function assertAllFit(engine, window) {
  const calls = engine.of('model/complete')
  assert.ok(calls.length > 0)
  for (const { system, prompt, maxTokens } of calls) {
    assert.ok(maxTokens >= 1024, `${maxTokens} tokens for the reply`)
    const total = tokensOf(system + prompt) + maxTokens
    assert.ok(total <= window, `${total} tokens in a window of ${window}`)
  }
}

async function startPass(t, window, files) {
  const sandbox = createSandbox(t, { files })
  const rig = await startMemory(sandbox)
  setWindow(rig.engine, window)
  return { ...rig, sandbox, session: await rig.open() }
}

for (const [language, sentence] of Object.entries(SENTENCES)) {
  for (const window of WINDOWS) {
    const setting = `${language}, in ${window} tokens`
    const files = { [MEMORY]: largeMemory(sentence), [CONTEXT]: paragraph(sentence, 9000, 400) }

    test(`memory passes read every sentence once: ${setting}`, async t => {
      const { engine, session, script, calls } = await startPass(t, window, files)
      const [messages, each] = [5, language === 'English' ? 60 : 130]
      numbered(messages, n => session.say(paragraph(sentence, n * each, each)))
      for (let passes = 1; /still pending/.test((await session.update()).text); passes++) {
        assert.ok(passes < 10, 'the backlog does not shrink')
      }
      const read = calls().map(({ prompt }) => inside('conversation', prompt)[0])
      const whole = read.join('').match(/Item \d+ is[^.\n]*\.|第 \d+ 项[^。\n]*。/g)
      assert.deepEqual(
        whole,
        numbered(messages * each, n => sentence(n).trim()),
      )
      session.say(paragraph(sentence, 0, each))
      script(CUT_OFF, CUT_OFF)
      await session.update()
      assertAllFit(engine, window)
    })

    test(`a skills pass and its follow-up fit: ${setting}`, async t => {
      const events = numbered(12, n => said(paragraph(sentence, n * 60, 60)))
      const logs = ['monday', 'friday'].map(id => [
        `${LOGS}/${id}/session.jsonl`,
        sessionLog(id, events),
      ])
      const skills = numbered(40, n => [
        `.agents/skills/task-${n}/SKILL.md`,
        `---\nname: task-${n}\ndescription: ${paragraph(sentence, 0, 5)}\n---\nDo it.`,
      ])
      const { engine, learn, calls } = await startLearner(t, {
        files: { ...LEARNABLE, ...files, ...Object.fromEntries([...logs, ...skills]) },
      })
      setWindow(engine, window)
      const { text } = await learn({ need_sessions: ['monday', 'friday'] }, proposing())
      assert.match(text, /^Skill created/)
      assertAllFit(engine, window)
      assert.match(calls()[0].prompt, /- monday — .*\n- friday — /)
      for (const part of [sentence(0), sentence(719).trim()]) {
        assert.equal(calls()[1].prompt.split('<archived-session')[2].includes(part), true, part)
      }
    })

    test(`a handoff's summary fits: ${setting}`, async t => {
      const settings = { handoffKeepTokens: 0 }
      const { engine, open, asked, once } = await startHandoffs(t, { files, settings })
      setWindow(engine, window)
      const steps = numbered(40, n =>
        answered(paragraph(sentence, n * 60, 60), ['read', { file_path: `src/part-${n}.c` }]),
      )
      const session = await open([said('Sort the store.'), ...steps, answered('All sorted.')])
      once('model/complete', () => CUT_OFF)
      await session.command()
      assertAllFit(engine, window)
      assert.match(inside('conversation', asked().prompt)[0], /Sort the store[^]*All sorted\.$/)
    })

    test(`what an agent is given leaves most of its window free: ${setting}`, async t => {
      const { engine, session } = await startAsking(createSandbox(t, { files }))
      const { sections, known } = await engine.call('memory/briefing', { session, window })
      const [memory, context] = ['memory', 'context'].map(
        name => inside(`project-${name}`, sections[name])[0],
      )
      assert.ok(tokensOf(memory + context) <= window / 3 + 50)
      assert.ok(memory.includes(sentence('m0').trim()) && context.includes(sentence(9000)))
      assert.match(memory, /memory truncated/)
      assert.equal(known, files[MEMORY])
      const { notice } = await engine.call('memory/changes', { session, known: '', window })
      assert.ok(tokensOf(notice) <= window / 3 + 50)
    })
  }
}

test('an agent with a large window is given the same as with an unknown one', async t => {
  const files = { [MEMORY]: largeMemory(SENTENCES.Chinese), [CONTEXT]: 'Basil is next.' }
  const { engine, session } = await startAsking(createSandbox(t, { files }))
  assert.deepEqual(
    await engine.call('memory/briefing', { session, window: 128_000 }),
    await engine.call('memory/briefing', { session }),
  )
})

test("/handoff leaves room in the new session's window, with a threshold or none", async t => {
  for (const settings of [{}, { handoffAdaptive: false }]) {
    const { open, delivered } = await startHandoffs(t, { settings })
    const measured = { tokens: 15_000, surfaceTokens: 9000, window: 16_384 }
    assert.equal((await (await open(undefined, measured)).command()).kind, 'success')
    assert.ok(tokensOf(delivered().text) <= (16_384 - 6000) / 2)
    assert.match(delivered().text, /Please keep the plant list/)
  }
})

test('a pass that sees part of the memory sees what is spoken of, and harms no other', async t => {
  const facts = [...numbered(900), 'Deploy with `ship --canary`.', '标签必须用蓝色墨水打印。']
  const { sandbox, session, script } = await startPass(t, 4096, { [MEMORY]: documentOf(facts) })
  const unseen = (await sandbox.json(['memory'])).entries[800]
  session.say('We deploy without the canary now. 标签改用黑色墨水。')
  script(({ prompt }) => {
    assert.ok(idIn(prompt, facts[901]) && !prompt.includes(unseen.id))
    return {
      revise: [{ id: idIn(prompt, facts[900]), text: 'Deploy with `ship`.' }],
      retire: [{ id: unseen.id }],
    }
  })
  assert.match((await session.update()).text, /1 revised; 1 operation skipped/)
  assert.deepEqual(await factsOf(sandbox), facts.with(900, 'Deploy with `ship`.'))
})

test('a working context is replaced only if it was shown whole', async t => {
  const long = paragraph(SENTENCES.English, 0, 200)
  const { sandbox, session, script } = await startPass(t, 4096, { [CONTEXT]: long })
  const reply = { context: { summary: 'Basil is next.' } }
  session.say('Add basil.')
  script(reply, reply)
  assert.match((await session.update()).text, /not rewritten.*shorten or delete CONTEXT\.md/)
  assert.equal(sandbox.read(CONTEXT), long)
  sandbox.write(CONTEXT, 'Short.')
  session.say('Add basil.')
  await session.update()
  assert.match(sandbox.read(CONTEXT), /Basil is next\./)
})

test('after a refused call, the next is smaller', async t => {
  const { session, script, calls } = await startPass(t, 16_384)
  numbered(12, n => session.say(paragraph(SENTENCES.English, n * 60, 60)))
  script({ finish: 'error', failure: 'maximum context length exceeded' })
  await session.update()
  await session.update()
  assert.ok(calls()[1].prompt.length < 0.6 * calls()[0].prompt.length)
})

test("a script's own wording is counted, and only the prompt that is sent is logged", async t => {
  const files = { [MEMORY]: largeMemory(SENTENCES.English) }
  const { engine, sandbox, session, calls } = await startPass(t, 8192, files)
  const twice = `return function(facts, next)
    local answer = next(facts)
    return wk.merge(answer, { prompt = answer.prompt:rep(2) })
  end`
  sandbox.write(userScript(sandbox, 'prompts/memory'), twice)
  session.say('Remember the basil.')
  await session.update()
  assertAllFit(engine, 8192)
  assert.equal(calls()[0].prompt.split('Remember the basil.').length, 3)
  await engine.close()
  assert.equal((await sandbox.json(['policy', 'log', 'prompts/memory'])).decisions.length, 1)
})

test('a window too small for the instructions is named, and nothing is called or lost', async t => {
  const pass = await startPass(t, 1500)
  pass.session.say('Remember the basil.')
  assert.match((await pass.session.update()).text, TOO_SMALL)
  const learner = await startLearner(t)
  setWindow(learner.engine, 1500)
  assert.match((await learner.learn()).text, TOO_SMALL)
  const handoffs = await startHandoffs(t)
  setWindow(handoffs.engine, 1500)
  assert.match((await (await handoffs.open()).command()).text, TOO_SMALL)
  for (const { engine } of [pass, learner, handoffs]) {
    assert.deepEqual(engine.of('model/complete'), [])
  }
  setWindow(pass.engine, 4096)
  await pass.session.update()
  assert.match(pass.calls()[0].prompt, /Remember the basil\./)
})

test('a large window is asked the same as an unknown one', async t => {
  const asked = []
  for (const window of [undefined, 0, 128_000]) {
    const files = { [MEMORY]: largeMemory(SENTENCES.English) }
    const { session, script, calls } = await startPass(t, window, files)
    numbered(14, n => session.say(paragraph(SENTENCES.English, n * 60, 60)))
    script(CUT_OFF)
    await session.update()
    asked.push(calls())
  }
  assert.deepEqual(
    asked[0].map(({ maxTokens }) => maxTokens),
    [8192, 32_768],
  )
  assert.deepEqual(asked.slice(1), [asked[0], asked[0]])
})
