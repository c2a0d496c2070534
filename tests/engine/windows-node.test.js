// Windows' own Node, under Wine: the launcher, the bridge, and the tests as Windows would run them.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { wine } from '../../rig/wine/programs.js'
import { createSandbox, engineFile, repository, toEngine } from '../support/index.js'
import { factsOf } from '../support/memory.js'

/** That Node cannot open a pipe of Linux, so it writes to a file. */
async function windowsNode(box, args, options) {
  const script = 'exec "$@" </dev/null >"$0" 2>&1'
  const printed = box.path('../printed')
  const command = [wine, process.env.WATCHKEEP_WINDOWS_NODE, ...args]
  const { code } = await box.exec('sh', ['-c', script, printed, ...command], options)
  return { code, printed: box.read(printed) }
}

test('the launcher finds the packaged engine, and passes on arguments and the exit code', async t => {
  const box = createSandbox(t)
  const installed = `${box.home}/程序 文件/dsh-watchkeep`
  for (const part of ['bin', 'bridge', 'package.json'])
    fs.cpSync(`${repository}/${part}`, `${installed}/${part}`, { recursive: true })
  box.write(`${installed}/dist/win32-x64/watchkeep.exe`, fs.readFileSync(engineFile))
  const watchkeep = (...args) => windowsNode(box, [toEngine(`${installed}/bin/watchkeep`), ...args])

  const fact = '薄荷 is "mint" & lives in C:\\pots\\'
  const added = await watchkeep('memory', 'add', fact)
  assert.equal(added.code, 0, added.printed)
  assert.deepEqual(await factsOf(box), [fact])
  const refused = await watchkeep('--no-such-flag')
  assert.equal(refused.code, 2)
  assert.match(refused.printed, /--no-such-flag/)
})

// The first starts the engine through the bridge. None needs git, which Wine lacks.
for (const name of ['handoff-newer-host', 'released-fixtures', 'spend']) {
  test(`the tests of ${name} pass there`, async t => {
    const args = ['--import', './rig/left-out.js', '--test', `tests/engine/${name}.test.js`]
    const env = { WATCHKEEP_BIN: toEngine(engineFile) }
    const options = { cwd: repository, env, timeoutMs: 600_000 }
    const { code, printed } = await windowsNode(createSandbox(t), args, options)
    assert.equal(code, 0, printed)
    assert.match(printed, /^# pass [1-9]/m)
  })
}
