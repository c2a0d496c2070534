// CONTEXT.md and HANDOFF.md are overwritten only if we wrote them.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { DOCUMENT, startHandoffs } from '../support/handoff.js'
import { copyCompat } from '../support/index.js'
import { CONTEXT, ERRORS, MEM, namesIn, startMemory } from '../support/memory.js'

const NOTES = '# Notes for agents\n\nThe valve is behind the poster.\n'
const FILES = [CONTEXT, DOCUMENT]
const BY_HAND = { [CONTEXT]: NOTES, [DOCUMENT]: NOTES }

/** `writeBoth` runs a pass and a handoff, and gives what the handoff said. */
async function start(t, files) {
  const { sandbox, open } = await startHandoffs(t, { files })
  const host = await startMemory(sandbox)
  const session = await host.open()
  async function writeBoth(summary = 'Sowing.') {
    session.say('Go on.')
    host.script({ context: { summary } })
    assert.match((await session.update()).text, /working context rewritten/)
    return (await (await open()).command('')).text
  }
  const setAside = () => namesIn(sandbox, /\.broken-/).map(name => sandbox.read(`${MEM}/${name}`))
  return { sandbox, host, session, writeBoth, setAside }
}

test('notes by hand are set aside once, and the person is told where', async t => {
  const { sandbox, writeBoth, setAside } = await start(t, BY_HAND)
  await writeBoth()
  await writeBoth('Watering.')
  assert.deepEqual(setAside(), [NOTES, NOTES])
  assert.match(sandbox.read(CONTEXT), /Watering\./)
  const [status, doctor] = [await sandbox.run(['status']), await sandbox.run(['doctor'])]
  for (const told of [status.stdout, doctor.stdout, sandbox.read(ERRORS)]) {
    for (const name of namesIn(sandbox, /\.broken-/)) assert.ok(told.includes(name), told)
  }
})

test('ours are set aside if they were edited, but not if only line ends changed', async t => {
  const { sandbox, writeBoth, setAside } = await start(t)
  await writeBoth()
  for (const file of FILES) {
    const written = fs.readFileSync(sandbox.path(file), 'utf8')
    sandbox.write(file, `\uFEFF${written.replaceAll('\n', '\r\n')}`)
  }
  await writeBoth()
  assert.deepEqual(setAside(), [])

  for (const file of FILES) sandbox.write(file, sandbox.read(file).replace(/Sowing|basil/, 'Mint'))
  const edited = FILES.map(file => sandbox.read(file))
  await writeBoth()
  assert.deepEqual(setAside(), edited)
})

test('what earlier releases wrote is ours, in any language', async t => {
  const head = (title, created, log) =>
    `# ${title}\n\n- ${created}2026-09-18T09:20:00.000Z\n- ${log}${MEM}/session-logs/a/session.md\n\n文\n`
  const { sandbox, writeBoth, setAside } = await start(t)
  const cutShort = () =>
    `${sandbox.read(CONTEXT).split('## Open')[0].replace(/\d{4}/, '2020')}_[context truncated: 90 characters dropped]_\n`
  for (const leave of [
    () => copyCompat(sandbox, 'v0.1.0'),
    () => copyCompat(sandbox, 'v0.5.0'),
    () => sandbox.write(CONTEXT, cutShort()),
    () => sandbox.write(DOCUMENT, head('DSH 会话 a 的交接文档', '生成时间：', '会话日志：')),
    () => sandbox.write(DOCUMENT, head('DSH セッション a の引き継ぎ文書', '作成日時：', 'ログ：')),
  ]) {
    leave()
    await writeBoth()
    assert.deepEqual(setAside(), [])
  }
})

test('a section added to a CONTEXT.md of an earlier release is an edit', async t => {
  const { sandbox, writeBoth, setAside } = await start(t)
  copyCompat(sandbox, 'v0.1.0')
  fs.appendFileSync(sandbox.path(CONTEXT), `\n${NOTES}`)
  const edited = sandbox.read(CONTEXT)
  await writeBoth()
  assert.deepEqual(setAside(), [edited])
})

for (const [where, ...commands] of [
  ['the index'],
  ['HEAD', ['commit', '--quiet', '--message', 'Notes'], ['rm', '--quiet', '--cached', ...FILES]],
]) {
  test(`files in ${where} are left alone, and everything follows ours elsewhere`, async t => {
    const { sandbox, host, session, writeBoth, setAside } = await start(t, BY_HAND)
    for (const command of [['init', '--quiet'], ['add', ...FILES], ...commands])
      sandbox.git(...command)
    await writeBoth()
    const said = await writeBoth('Watering.')
    assert.deepEqual([FILES.map(file => sandbox.read(file)), setAside()], [[NOTES, NOTES], []])

    const { memory, handoff } = await sandbox.json(['status'])
    assert.ok([memory.context.path, handoff.path].every(path => path.startsWith(sandbox.stateDir)))
    assert.match(sandbox.read(handoff.path), /Add basil/)
    assert.ok(said.includes(handoff.path))
    assert.match(host.calls()[1].prompt, /Sowing\./)
    assert.match((await session.call('memory/briefing')).sections.context, /Watering\./)

    for (const file of ['.git', ...FILES]) sandbox.remove(file)
    assert.ok((await writeBoth('Weeding.')).includes(sandbox.path(DOCUMENT)))
    assert.match(sandbox.read(CONTEXT), /Weeding\./)
    assert.equal(sandbox.exists(memory.context.path), false)
  })
}

test('notes that CONTEXT.md links to are not written over', async t => {
  const { sandbox, writeBoth } = await start(t, { 'NOTES.md': NOTES, [`${MEM}/.gitignore`]: '' })
  fs.symlinkSync('../../NOTES.md', sandbox.path(CONTEXT))
  await writeBoth()
  assert.equal(sandbox.read(CONTEXT), NOTES)
})
