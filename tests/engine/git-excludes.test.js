// Each way in which git's configuration can choose the excludes, against `git check-ignore`.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { createSandbox } from '../support/index.js'
import { watch } from '../support/watched.js'

const NAMES = ['one', 'two', 'three']
const excluding = name => `[core]\n\texcludesFile = ~/${name}.rules\n`
const includeIf = (condition, file = 'one.inc') => `[includeIf "${condition}"]\n\tpath = ${file}\n`
const REMOTE = '[remote "origin"]\n\turl = https://example.invalid/team/app.git\n'

/**
 * The name that ends up ignored, if any; text to append to files in the home folder, or in the
 * project's .git; and variables, in which `~` stands for the home folder.
 */
const CASES = {
  'the XDG file': ['one', { '.config/git/config': excluding('one') }],
  '~/.gitconfig over the XDG file': [
    'two',
    { '.config/git/config': excluding('one'), '.gitconfig': excluding('two') },
  ],
  'the default file under XDG_CONFIG_HOME': [
    'one',
    { 'xdg/git/ignore': 'one\n', '.config/git/ignore': 'two\n' },
    { XDG_CONFIG_HOME: '~/xdg' },
  ],
  'an empty XDG_CONFIG_HOME': ['two', { '.config/git/ignore': 'two\n' }, { XDG_CONFIG_HOME: '' }],
  'an empty value': [
    null,
    { '.config/git/ignore': 'two\n', '.gitconfig': '[core]\nexcludesFile =\n' },
  ],
  GIT_CONFIG_GLOBAL: [
    'one',
    { '.gitconfig': excluding('two') },
    { GIT_CONFIG_GLOBAL: '~/one.inc' },
  ],
  'GIT_CONFIG_GLOBAL=/dev/null': [
    null,
    { '.gitconfig': excluding('two'), '.config/git/config': excluding('one') },
    { GIT_CONFIG_GLOBAL: '/dev/null' },
  ],
  GIT_CONFIG_SYSTEM: ['one', {}, { GIT_CONFIG_SYSTEM: '~/one.inc', GIT_CONFIG_NOSYSTEM: 'false' }],
  GIT_CONFIG_NOSYSTEM: [null, {}, { GIT_CONFIG_SYSTEM: '~/one.inc', GIT_CONFIG_NOSYSTEM: 'yes' }],
  GIT_CONFIG_COUNT: [
    'one',
    { '.git/config': excluding('two') },
    {
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: 'Core.excludesFile',
      GIT_CONFIG_VALUE_0: '~/one.rules',
    },
  ],
  'config.worktree': [
    'one',
    {
      '.git/config': `${excluding('two')}[extensions]\nworktreeConfig\n`,
      '.git/config.worktree': excluding('one'),
    },
  ],
  'config.worktree without its extension': [null, { '.git/config.worktree': excluding('one') }],
  'an include within an include': [
    'one',
    {
      '.gitconfig': '[include]\npath = ~/a/b\npath = missing\n',
      'a/b': '[include]\npath = ../one.inc\n',
    },
  ],
  'an entry after an include': [
    'two',
    { '.gitconfig': `[include]\npath = one.inc\n${excluding('two')}` },
  ],
  'hasconfig:': [
    'one',
    {
      '.gitconfig': includeIf('hasconfig:remote.*.url:https://example.invalid/team/**'),
      '.git/config': REMOTE,
    },
  ],
  'hasconfig: for another remote': [
    null,
    {
      '.gitconfig': includeIf('hasconfig:remote.*.url:https://example.invalid/*'),
      '.git/config': REMOTE,
    },
  ],
  'gitdir:': [
    'one',
    { '.gitconfig': includeIf('gitdir:project/') + includeIf('gitdir:PROJECT/', 'two.inc') },
  ],
  'gitdir/i:': [
    'one',
    { '.gitconfig': includeIf('gitdir/i:PROJECT/.git') + includeIf('gitdir:~/', 'two.inc') },
  ],
  'gitdir: from the including file': [
    'one',
    {
      '../outer.inc': includeIf('gitdir:./project/', '~/one.inc'),
      '.gitconfig': '[include]\npath = ../outer.inc\n',
    },
  ],
  'onbranch:': [
    'one',
    { '.gitconfig': includeIf('onbranch:ma*') + includeIf('onbranch:main/', 'two.inc') },
  ],
  'a file saved on Windows': [
    'one',
    { '.config/git/config': '\uFEFF; mine\r\n\r\n[CORE]\r\n  ExcludesFile = ~/one.rules \r\n' },
  ],
  'quotes, comments and a continued line': [
    'three',
    {
      '.gitconfig':
        '[alias]\nx = "!f() { echo \\"[a]\\"; }; f"\n[core] excludesfile = ~/"my #"\\\n rules # mine\n',
      'my # rules': 'three\n',
    },
  ],
  'a subsection of core': [null, { '.gitconfig': '[core "x"]\nexcludesFile = ~/one.rules\n' }],
}

function append(box, files) {
  for (const [name, text] of Object.entries(files)) {
    const file = path.join(name.startsWith('.git/') ? box.project : box.home, name)
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.appendFileSync(file, text)
  }
}

function createRepository(t) {
  const box = createSandbox(t, { git: true })
  for (const name of NAMES)
    append(box, { [`${name}.rules`]: name, [`${name}.inc`]: excluding(name) })
  return box
}

async function expectIgnored(box, news, ignored) {
  for (const name of NAMES) fs.appendFileSync(box.path(name), 'x')
  const { stdout, stderr } = await box.exec('git', ['check-ignore', ...NAMES])
  assert.equal(stdout + stderr, ignored ? `${ignored}\n` : '')
  assert.deepEqual(Object.keys(await news()).sort(), NAMES.filter(name => name !== ignored).sort())
}

for (const [way, [ignored, files, variables = {}]] of Object.entries(CASES)) {
  test(`excludes are git's with ${way}`, async t => {
    const box = createRepository(t)
    append(box, files)
    for (const [name, value] of Object.entries(variables))
      box.env[name] = value.replace('~', box.home)
    const { news } = await watch(box)
    await expectIgnored(box, news, ignored)
  })
}

test('a change of configuration, remote or branch applies from the next check', async t => {
  const box = createRepository(t)
  const { news } = await watch(box)
  const steps = [
    ['one', () => append(box, { '.gitconfig': excluding('one') })],
    [
      'one',
      () =>
        append(box, {
          '.gitconfig':
            includeIf('hasconfig:remote.*.url:**/app.git', 'two.inc') +
            includeIf('onbranch:topic', 'three.inc'),
        }),
    ],
    ['two', () => append(box, { '.git/config': REMOTE })],
    ['three', () => box.git('switch', '--create', 'topic')],
    ['one', () => append(box, { 'three.inc': excluding('one') })],
  ]
  for (const [ignored, change] of steps) {
    change()
    await news()
    await expectIgnored(box, news, ignored)
  }
})

test('an include that is a circle or a FIFO, or a broken line, leaves the rules before it', async t => {
  const box = createRepository(t)
  await box.exec('mkfifo', [path.join(box.home, 'fifo')])
  const includes = '[include]\npath = fifo\npath = .gitconfig\npath = .gitconfig\n'
  append(box, { '.gitconfig': `${excluding('one')}${includes}[broken\n` })
  const { news } = await watch(box)
  box.write({ one: '', two: '' })
  assert.deepEqual(await news(), { two: 'created' })
})
