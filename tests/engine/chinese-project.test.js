// A first day's work from end to end, where names are hardest for Windows.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createSandbox, startEngine, succeeded } from '../support/index.js'
import { MEMORY } from '../support/memory.js'
import { agentOf } from '../support/notices.js'
import { LOGS, said, sessionLog } from '../support/session-logs.js'

test('a git project with a Chinese name remembers, imports, searches and gives a notice', async t => {
  const disk = createSandbox(t)
  const project = disk.path('我的 花园')
  const files = { '.gitignore': '缓存/\n', '文档/计划.md': '薄荷\n罗勒\n' }
  const box = createSandbox(disk, { kept: project, git: true, files })

  succeeded(await box.run(['memory', 'add', '薄荷需要每天浇水。'], { cwd: '文档' }))
  assert.match(box.read(MEMORY), /\n- 薄荷需要每天浇水。\n/)
  assert.equal((await box.json(['memory'])).entries[0].text, '薄荷需要每天浇水。')

  box.write('../下载/会话.jsonl', sessionLog('spring', [said('春天修剪葡萄藤。')]))
  assert.equal((await box.json(['import', box.path('../下载/会话.jsonl')])).created, 1)
  assert.match(box.read(`${LOGS}/spring/session.md`), /2026-03-02[^]*春天修剪葡萄藤。/)
  const { hits } = await box.json(['search', '葡萄'])
  assert.deepEqual(
    hits.map(({ session, snippet }) => [session, snippet]),
    [['spring', '春天修剪葡萄藤。']],
  )

  const engine = await startEngine(box)
  await engine.call('session/open', { session: 'a', cwd: project })
  const agent = agentOf(box, engine, 'a')
  await agent.read('文档/计划.md')
  await agent.step()
  box.write({ '文档/计划.md': '薄荷\n百里香\n', '文档/新.md': '新\n', '缓存/忽略.txt': '' })
  const { notice, changes } = await agent.step()
  assert.deepEqual(changes.map(({ action, path }) => `${action} ${path}`).sort(), [
    'created 文档/新.md',
    'modified 文档/计划.md',
  ])
  assert.match(
    notice,
    /- modified: "文档\/计划\.md"\n {4}@@.*\n {5}薄荷\n {4}-罗勒\n {4}\+百里香\n/,
  )
})
