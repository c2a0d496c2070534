import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { createSandbox, onWindows } from '../support/index.js'

const EARLIER = ['dsh-workspace-change-awareness', 'dsh-project-context']
const profile = (...bundles) => JSON.stringify({ dsh: { profile: { bundles } } })

/** What doctor says of a DSH home holding `files`. */
async function examine(t, files, { folder = '.dsh', env } = {}) {
  const sandbox = createSandbox(t, { env })
  const dshHome = sandbox.path(sandbox.home, folder)
  for (const [name, text] of Object.entries(files)) sandbox.write(path.join(dshHome, name), text)
  const { ok, findings } = await sandbox.json(['doctor'])
  return { ok, dshHome, findings: findings.filter(({ area }) => area === 'install') }
}

const withPatch = (t, patch) =>
  examine(t, {
    'profiles/web/package.json': profile('dsh-watchkeep'),
    'profiles/web/cordis.patch.yml': patch,
  })

test('there is nothing to say without DSH, or of a clean profile', async t => {
  assert.deepEqual((await examine(t, {})).findings, [])
  const patch = `# name: dsh-project-context
- id: project-memory # was name: dsh-project-context/memory
  name: dsh-watchkeep/memory
- insert: [{ id: mine, name: dsh-project-context-extras }]
`
  assert.deepEqual((await withPatch(t, patch)).findings, [])
})

test('an earlier plugin beside Watchkeep is a problem, with the command that removes it', async t => {
  const files = { "profiles/Jo's web/package.json": profile(...EARLIER, 'dsh-watchkeep') }
  const { ok, findings } = await examine(t, files, { folder: 'else', env: { DSH_HOME: '~/else' } })
  assert.equal(ok, false)
  const quoted = onWindows ? `'Jo''s web'` : `'Jo'\\''s web'` // PowerShell's way, and sh's
  assert.deepEqual(
    findings.map(({ remedy }) => remedy),
    [`Run: dsh plugin --profile ${quoted} remove ${EARLIER.join(' ')}`],
  )
})

test('a profile that has only the earlier plugin gets a note, and its patch is left alone', async t => {
  const patch = '- id: project-context\n  name: dsh-project-context\n'
  const { findings } = await examine(t, {
    'profiles/web/package.json': profile('dsh-project-context'),
    'profiles/web/cordis.patch.yml': patch,
    'cordis.patch.yml': patch,
  })
  assert.deepEqual(
    findings.map(({ advice, remedy }) => [advice, remedy]),
    [[true, 'Run: dsh plugin --profile web remove dsh-project-context']],
  )
})

for (const [form, patch, remedy] of [
  ['on its own line', '- id: x\n  name: dsh-project-context\n', /^Delete line 2\./],
  [
    'quoted, with a comment, a byte-order mark and CRLF',
    '\ufeff- id: x\r\n\r\n  name: "dsh-project-context/memory" # old\r\n',
    /^Delete line 3\./,
  ],
  [
    'as the first key, where the line cannot go',
    '- name: dsh-workspace-change-awareness\n  id: x\n',
    /^Delete `name: dsh-workspace-change-awareness` from line 1\./,
  ],
  [
    'in a flow mapping',
    "- { id: x, name: 'dsh-project-context/handoff' }\n",
    /^Delete `name: dsh-project-context\/handoff` from line 1\./,
  ],
  [
    'in an inserted row',
    '- insert:\n    - id: x\n      name: dsh-project-context\n',
    /^Delete that row/,
  ],
  [
    'after an insert',
    '- insert:\n  - id: y\n    name: y\n- id: x\n  name: dsh-project-context',
    /^Delete line 5\./,
  ],
]) {
  test(`an earlier name is found ${form}`, async t => {
    const { ok, findings } = await withPatch(t, patch)
    assert.equal(ok, false)
    assert.equal(findings.length, 1)
    assert.match(findings[0].remedy, remedy)
  })
}

test("the home's own patch is examined too", async t => {
  const { dshHome, findings } = await examine(t, {
    'profiles/web/package.json': profile('dsh-watchkeep'),
    'cordis.patch.yml': '- id: project-context\n  name: dsh-project-context\n',
  })
  assert.equal(findings.length, 1)
  assert.ok(findings[0].problem.startsWith(`${dshHome}/cordis.patch.yml:2 `))
})

test('a damaged profile is named', async t => {
  const { findings } = await examine(t, { 'profiles/web/package.json': '{"dsh":' })
  assert.match(findings[0].problem, /profiles\/web\/package\.json is not valid JSON/)
})
