// PowerShell's ways to spell a path, on the system that the engine runs on.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { place } from '../../rig/target.js'
import { startAgent } from '../support/notices.js'

test('the guard finds the file that a PowerShell command would destroy', async t => {
  const { box, engine, a } = await startAgent(t)
  box.write('src/plants.txt', 'mint\n')
  await a.read('src/plants.txt')
  box.write('src/plants.txt', 'mint\nbasil\n')

  const drive = place === 'wine' ? 'z:' : ''
  let calls = 0
  const before = command =>
    engine.call('session/event', {
      session: 'a',
      event: 'before_tool',
      kind: 'shell',
      call: `call-${calls++}`,
      dialect: 'powershell',
      cwd: box.project,
      command,
    })

  for (const command of [
    String.raw`Set-Content .\src\plants.txt x`,
    `'x' > '${drive}${box.path('src/plants.txt').replaceAll('/', '\\')}'`,
    'cd src; del *.TXT',
    'mv src/plants.txt old.txt',
    'rm -Recurse -Force src',
    `[IO.File]::WriteAllText("$PWD/src/plants.txt", 'x')`,
  ]) {
    assert.match(JSON.stringify(await before(command)), /basil/, command)
  }
  for (const command of [
    String.raw`Add-Content src\plants.txt x`,
    String.raw`del src\plants.txt -WhatIf`,
  ]) {
    assert.doesNotMatch(JSON.stringify(await before(command)), /basil/, command)
  }
})
