// What Watchkeep and the hosts keep for themselves is no news, wherever under the root it lies.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { toEngine } from '../../rig/target.js'
import { startCodex } from '../support/hook-tools.js'
import { contextOf, hookSession } from '../support/hooks.js'
import { createSandbox, onWindows } from '../support/index.js'
import { watch } from '../support/watched.js'

/** Watchkeep's three folders below these, and then the DSH home. */
const under = (config, state, cache, dsh) => [
  ...[config, state, cache].map(base => `${base}/watchkeep`),
  dsh,
]

const DEFAULTS = onWindows
  ? [
      'AppData/Roaming/watchkeep',
      'AppData/Local/watchkeep/state',
      'AppData/Local/watchkeep/cache',
      '.dsh',
    ]
  : under('.config', '.local/state', '.cache', '.dsh')
const VARIABLES = ['XDG_CONFIG_HOME', 'XDG_STATE_HOME', 'XDG_CACHE_HOME', 'DSH_HOME']

/** Plays two turns, in which files appear in those folders and the user edits one of their own. */
async function expectOnlyTheUsersEdit(box, { engine, news, observe }, [config, state, cache, dsh]) {
  for (const turn of ['first', 'second']) {
    await engine.call('workspace/turn', { session: 'a', running: true })
    await observe('a.txt')
    box.write({
      [`${config}/policies/notes.txt`]: turn,
      [`${state}/v1/other.json`]: turn,
      [`${cache}/v1/projects/other/search.db`]: turn,
      [`${dsh}/sessions/--home--/1/session.jsonl.zstd`]: turn,
      [`${dsh}/storages/workspaces.json`]: turn,
      'a.txt': turn,
    })
    assert.deepEqual(await news(), { 'a.txt': 'modified' })
    await engine.call('workspace/turn', { session: 'a', running: false })
  }
  assert.deepEqual(await news(), {})
}

/** The project is also the home folder, and the variables are given or unset. */
function createHome(t, values = []) {
  const box = createSandbox(t, { files: { 'a.txt': '' } })
  box.env.HOME = box.project
  if (onWindows) {
    box.env.USERPROFILE = box.project
    box.env.APPDATA = box.path('AppData/Roaming')
    box.env.LOCALAPPDATA = box.path('AppData/Local')
  }
  for (const [index, name] of VARIABLES.entries()) {
    if (values[index]) box.env[name] = values[index].replace('$HOME', box.project)
    else delete box.env[name]
  }
  return box
}

test('in the home folder, with folders that do not exist yet', async t => {
  const box = createHome(t)
  await expectOnlyTheUsersEdit(box, await watch(box), DEFAULTS)
})

test('where variables put them, however those are spelt', async t => {
  const box = createHome(t, ['$HOME/c/', '$HOME//s', '$HOME/../project/./k', '~/host'])
  await expectOnlyTheUsersEdit(box, await watch(box), under('c', 's', 'k', 'host'))
})

test('where variables name the root itself', async t => {
  const box = createHome(t, ['$HOME', '$HOME', '$HOME', '$HOME'])
  await expectOnlyTheUsersEdit(box, await watch(box), under('.', '.', '.', '.'))
})

test('through links from outside, made before or after the session began', async t => {
  const box = createSandbox(t, { files: { 'a.txt': '' } })
  const link = (name, target) => {
    fs.mkdirSync(path.dirname(path.join(box.home, name)), { recursive: true })
    fs.symlinkSync(box.path(target), path.join(box.home, name))
  }
  fs.mkdirSync(box.path('s'))
  link('.local/state', 's')
  link('.config/watchkeep', 'c/watchkeep')
  const watched = await watch(box)
  link('.cache/watchkeep/v1', 'k/watchkeep/v1')
  link('.dsh/sessions', 'host/sessions')
  link('.dsh/storages', 'host/storages')
  await expectOnlyTheUsersEdit(box, watched, under('c', 's', 'k', 'host'))
})

test('their neighbours, and what people write in the DSH home, are still news', async t => {
  const box = createHome(t)
  const { news } = await watch(box)
  const told = [
    `${DEFAULTS[0]}-notes/a`,
    '.cache/a',
    '.dsh/AGENTS.md',
    '.dsh/skills/a/SKILL.md',
    'app/.agents/notes.md',
  ]
  for (const name of [...told, '.dsh/newer/state', 'app/.agents/memory/memory.jsonl'])
    box.write(name)
  assert.deepEqual(Object.keys(await news()).sort(), told.sort())
})

test('so is what people write in the homes of Claude Code and Codex, and no more', async t => {
  const box = createHome(t)
  const { news } = await watch(box)
  const told = ['.claude/CLAUDE.md', '.claude/skills/a/SKILL.md', '.codex/config.toml']
  const own = ['.claude.json', '.claude/projects/a/1.jsonl', '.codex/state_5.sqlite-wal']
  for (const name of [...told, ...own]) box.write(name)
  assert.deepEqual(Object.keys(await news()).sort(), told)
})

for (const home of ['.codex', '.']) {
  test(`a hook's CODEX_HOME counts, as ${home} in the project`, async t => {
    const box = createSandbox(t, { git: true, files: { 'a.txt': '' } })
    const env = { CODEX_HOME: toEngine(box.path(home)) }
    const codex = await startCodex(box, hookSession(box, 'codex', { env }))
    box.write({ [`${home}/logs_2.sqlite-wal`]: '', [`${home}/sessions/a.jsonl`]: '', 'b.txt': '' })
    const notice = contextOf(await codex.prompt())
    assert.match(notice, /b\.txt/)
    assert.doesNotMatch(notice, /sqlite|a\.jsonl/)
  })
}

test('a session that is opened in the folder of the policies is told of them', async t => {
  const box = createSandbox(t)
  fs.mkdirSync(box.configDir, { recursive: true })
  const { news } = await watch(box, {}, box.configDir)
  box.write(path.join(box.configDir, 'policies/notes.txt'))
  assert.deepEqual(await news(), { 'policies/notes.txt': 'created' })
})
