// A session gives git nothing to show, and nothing to stop at.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { createSandbox, succeeded } from '../support/index.js'
import { adding, CONTEXT, documentOf, MEM, MEMORY, memory, startMemory } from '../support/memory.js'
import { sessionLog } from '../support/session-logs.js'
import { addWorktree, gitStatus } from '../support/worktrees.js'

const IGNORE = `${MEM}/.gitignore`
const EXCLUDE = '.git/info/exclude'
const TRACKED = { [MEMORY]: documentOf(['Prices are whole cents.']) }
const WORK = { context: { title: 'Refunds', summary: 'Under way.', open_tasks: ['Finish them.'] } }

/** An import, and a session whose pass gives this reply. */
async function work(box, reply, cwd = box.project) {
  const id = `s${Math.random().toString(36).slice(2)}`
  const host = await startMemory(box)
  const session = await host.open(id, { cwd })
  await session.call('memory/briefing')
  session.say('Refunds need two approvals.')
  host.script(reply)
  assert.equal((await session.update()).kind, 'success')
  await session.call('session/close')
  box.write(`../${id}.jsonl`, sessionLog(id))
  succeeded(await box.run(['import', box.path(`../${id}.jsonl`)], { cwd }))
}

const IGNORE_FILES = {
  'no .gitignore': {},
  "the first plugin's .gitignore": {
    [IGNORE]: '# project-context: local artifacts, do not commit\nerrors.log\n',
  },
  "a .gitignore of the team's": { [IGNORE]: '\ufeffscratch/\r\n' },
}

for (const [name, files] of Object.entries(IGNORE_FILES)) {
  test(`a tracked MEMORY.md with ${name}`, async t => {
    const box = createSandbox(t, { git: true, files: { ...TRACKED, ...files } })
    const tree = addWorktree(box, 'oak')
    for (const cwd of [tree, box.project]) {
      await work(box, { ...adding(`Refunds need ${cwd.length} approvals.`), ...WORK }, cwd)
      assert.ok(box.exists(`${cwd}/${CONTEXT}`))
      box.write(`${cwd}/${MEM}/skill-candidates/refund.md`, 'Not yet reviewed.\n')
      assert.equal(gitStatus(box, tree) + gitStatus(box), '')
    }

    box.write({
      [`${tree}/${IGNORE}`]: '*.log\n',
      [`${tree}/${MEMORY}`]: documentOf(['Use tabs.']),
    })
    box.git('-C', tree, 'add', '--all')
    box.git('-C', tree, 'commit', '--quiet', '--message', 'Change the memory')
    box.git('pull', '--quiet', '--no-rebase', '--no-ff', '--no-edit', '.', 'oak')
    box.git('worktree', 'remove', tree)
    assert.equal(gitStatus(box), '')
  })
}

test('on a branch from before the memory, nothing shows and the way back is free', async t => {
  const box = createSandbox(t, { git: true })
  box.git('branch', 'old')
  await memory(box, 'add', 'Prices are whole cents.')
  assert.match(gitStatus(box), /memory\/\.gitignore/)
  box.commit()
  box.git('checkout', '--quiet', 'old')
  assert.equal(gitStatus(box), '')

  await work(box, WORK)
  assert.equal(box.exists(MEMORY), false)
  await work(box, adding('Refunds need two approvals.'))
  assert.equal(gitStatus(box), '')
  box.git('checkout', '--quiet', 'main')
})

test('a stashed memory comes back after a session', async t => {
  const box = createSandbox(t, { git: true })
  await memory(box, 'add', 'Prices are whole cents.')
  for (const stash of [['stash', '--include-untracked'], ['stash']]) {
    box.git(...stash)
    await work(box, WORK)
    box.git('stash', 'pop')
    box.commit()
    await memory(box, 'add', `Use ${stash.length} tabs.`)
  }
})

test('a committed CONTEXT.md stays tracked, and a team can ask for one', async t => {
  const kept = createSandbox(t, { git: true, files: { ...TRACKED, [CONTEXT]: 'Our notes.\n' } })
  await work(kept, WORK)
  assert.equal(gitStatus(kept), '')
  kept.write(CONTEXT, 'More notes.\n')
  assert.equal(gitStatus(kept), `M ${CONTEXT}`)

  const asked = createSandbox(t, { git: true, files: { ...TRACKED, [IGNORE]: '!CONTEXT.md\n' } })
  await work(asked, WORK)
  assert.equal(gitStatus(asked), `?? ${CONTEXT}`)
})

test("the clone's own excludes keep their bytes, and gain each line once", async t => {
  const box = createSandbox(t, { git: true, files: TRACKED })
  const own = '\ufeff# mine\r\nnotes.txt'
  box.write({ [EXCLUDE]: own, 'notes.txt': '' })
  await work(box, WORK)
  const completed = box.read(EXCLUDE)
  assert.ok(completed.startsWith(`${own}\n`))
  await work(box, WORK)
  assert.equal(box.read(EXCLUDE), completed)
  assert.equal(gitStatus(box), '')

  box.remove('.git/info')
  await work(box, WORK)
  assert.equal(gitStatus(box), '?? notes.txt')
})

test('excludes that are a link are left alone, and a linked memory folder is clean too', async t => {
  const shared = createSandbox(t, { git: true, files: TRACKED })
  shared.write('../excludes', '*.swp\n')
  fs.rmSync(shared.path(EXCLUDE), { force: true })
  fs.mkdirSync(shared.path('.git/info'), { recursive: true })
  fs.symlinkSync(shared.path('../excludes'), shared.path(EXCLUDE))
  await work(shared, WORK)
  assert.equal(shared.read('../excludes'), '*.swp\n')
  assert.equal(gitStatus(shared), '')

  const linked = createSandbox(t, {
    git: true,
    files: { 'docs/memory/MEMORY.md': TRACKED[MEMORY] },
  })
  fs.mkdirSync(linked.path('.agents'))
  fs.symlinkSync('../docs/memory', linked.path(MEM), 'dir')
  linked.commit()
  await work(linked, WORK)
  assert.ok(linked.exists('docs/memory/CONTEXT.md'))
  assert.equal(gitStatus(linked), '')
})
