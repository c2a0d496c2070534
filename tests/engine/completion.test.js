import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { binary, createSandbox, repository, succeeded } from '../support/index.js'

const PRESS_TAB = `source "$0"
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_watchkeep "$1"
echo "\${COMPREPLY[@]}"`

async function pressTab(sandbox, ...words) {
  const script = path.join(repository, 'cmake/completion/watchkeep.bash')
  const outcome = await sandbox.exec('bash', ['-c', PRESS_TAB, script, binary, ...words])
  return succeeded(outcome).stdout.trim()
}

/** The command named by `words` and every command under it, as --help describes them. */
async function* commandsInHelp(sandbox, words = []) {
  const { stdout } = succeeded(await sandbox.run([...words, '--help']))
  const terms = title =>
    new RegExp(`^${title}:\\n((?: .*\\n)+)`, 'm').exec(stdout)?.[1].match(/(?<=^ {2})\S+/gm) ?? []
  const names = terms('Commands').sort()
  yield { words, names, options: terms('Options').sort() }
  for (const name of names) yield* commandsInHelp(sandbox, [...words, name])
}

test('completion and the manual cover every command and option in --help', async t => {
  const sandbox = createSandbox(t)
  const roff = succeeded(await sandbox.run(['manual'])).stdout
  const [general, ...sections] = roff.replaceAll('\\&', '').replaceAll('\\-', '-').split('\n.SS ')
  const commands = await Array.fromAsync(commandsInHelp(sandbox))
  assert.ok(commands.some(({ words }) => words.join(' ') === 'policy trust'))

  for (const { words, names, options } of commands) {
    const name = ['watchkeep', ...words].join(' ')
    assert.equal(await pressTab(sandbox, ...words, ''), names.join(' '), name)
    assert.equal(await pressTab(sandbox, ...words, '--'), options.join(' '), name)
    if (names.length > 0) continue
    const section = sections.find(text => new RegExp(`^${name}\\s`).test(text))
    assert.ok(section, `the manual lacks ${name}`)
    for (const option of options) assert.ok((general + section).includes(option), name + option)
  }
})

test('bash completes a word begun, and leaves values to file name completion', async t => {
  const sandbox = createSandbox(t)
  const offered = (...words) => pressTab(sandbox, ...words)
  assert.equal(await offered('doc'), 'doctor')
  assert.equal(await offered('--project', '.', 'doc'), 'doctor')
  assert.equal(await offered('serve', '--j'), '')
  assert.equal(await offered('--project', ''), '')
  assert.equal(await offered('no-such-command', ''), '')
})
