// A rule stated in one host is in another's first request, in another worktree.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { createClients } from '../../rig/clients/index.js'
import { createHost, succeeded, until } from '../../rig/index.js'
import { adding, documentOf, MEMORY } from '../support/memory.js'

test('a rule crosses hosts and worktrees, and git status stays clean', async t => {
  const files = { [MEMORY]: documentOf(['Prices are whole cents.']) }
  const { sandbox, claude, codex } = await createClients(t, { files })
  const settings = { 'project-context': { autoLearn: false } }
  const { model, home } = await createHost(t, { sandbox, settings, profiles: ['headless'] })
  for (const client of [claude, codex]) await client.addWatchkeep()
  assert.equal(sandbox.git('ls-files', MEMORY), MEMORY)
  const [here, there] = [sandbox.project, path.join(sandbox.root, 'there')]
  sandbox.git('worktree', 'add', '-q', '-b', 'there', there)
  const firstRequest = async (of, run) => {
    const before = of.of('agent').length
    succeeded(await run())
    return of.of('agent')[before].text
  }

  await t.test('from DSH to Codex, by a pass', async () => {
    const context = { summary: 'Fixing the clutch.' }
    model.scriptFor('aux', JSON.stringify({ ...adding('`make check` goes first.'), context }))
    succeeded(await home.headless('Fix the clutch. Always run make check first.', { cwd: here }))
    const text = await firstRequest(codex.model, () =>
      codex.prompt('Oil the horn. Never push to main.', { cwd: there }),
    )
    assert.match(text, /Prices are whole cents[^]*`make check` goes first/)
    assert.doesNotMatch(text, /clutch/)
  })

  await t.test('from Codex to Claude Code, with no model for a pass', async () => {
    await until(async () => (await sandbox.json(['memory'])).pending > 0)
    const text = await firstRequest(claude.model, () => claude.prompt('Hello.', { cwd: here }))
    assert.match(text, /<project-statements>\n- [\d-]+: "Never push to main\."\n</)
    assert.doesNotMatch(text, /the horn/)
  })

  await t.test('from Codex to a one-shot task of DSH, which waits for the pass', async () => {
    const context = { summary: 'Oiling the horn.' }
    model.scriptFor(
      'aux',
      JSON.stringify({ ...adding('Main takes no pushes.'), context }),
      '{}',
      '{}',
    )
    const text = await firstRequest(model, () => home.headless('Hello.', { cwd: here }))
    assert.match(text, /Main takes no pushes/)
    assert.doesNotMatch(text, /the horn/)
  })

  for (const tree of [here, there]) {
    assert.equal(sandbox.git('-C', tree, 'status', '--porcelain', '-uall'), '')
  }
})
