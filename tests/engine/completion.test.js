import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { binary, createSandbox, repository, succeeded } from '../support/index.js'

const PRESS_TAB = `source "$0"
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_watchkeep "$1"
echo "\${COMPREPLY[@]}"`

test('bash completes commands and options from their definitions', async t => {
  const sandbox = createSandbox(t)
  const script = path.join(repository, 'cmake/completion/watchkeep.bash')
  const offered = async (...words) =>
    succeeded(await sandbox.exec('bash', ['-c', PRESS_TAB, script, binary, ...words])).stdout.trim()

  const { stdout: help } = await sandbox.run(['--help'])
  const listed = [...help.matchAll(/^ {2}([a-z]+) /gm)].map(match => match[1])
  assert.ok(listed.includes('doctor'))
  assert.equal(await offered(''), listed.sort().join(' '))
  assert.equal(await offered('doc'), 'doctor')
  assert.equal(await offered('--project', '.', 'doc'), 'doctor')
  assert.equal(await offered('doctor', '--'), '--help --json --project')
  assert.equal(await offered('serve', '--j'), '')
  assert.equal(await offered('--project', ''), '', 'a value is left to file name completion')
  assert.equal(await offered('no-such-command', ''), '')
})
