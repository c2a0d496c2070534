// The scripts on a scripted Mac: `uname`, `xcode-select`, `brew` and scripts/release are stand-ins,
// and PATH has no tool of GNU's until `brew` has been asked for it.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { binary, createSandbox, succeeded } from '../support/index.js'
import { BUILD_TIMEOUT_MS, copySource, TOOLS } from './support.js'

const FROM_APPLE = ['bash', 'sh', 'dirname', 'sed', 'grep', 'git']
const FROM_THE_USER = ['node', 'npm']
const COREUTILS = 'cat cut install ln mkdir mktemp nproc realpath rm sha256sum sort tee'

const which = name => execFileSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim()

// Its bash is a copy, so that it can be told from Apple's.
const brew = (prefix, log) => `PATH='${process.env.PATH}'
[ "$1" = --prefix ] && exec echo '${prefix}'
shift 2
echo "$@" >>'${log}'
give() { mkdir -p "$1"; to=$1; shift; for tool; do ln -s "$(command -v "$tool")" "$to"; done; }
for formula; do
  keg='${prefix}/opt/'$formula
  case $formula in
    bash) mkdir -p "$keg/bin" && cp "$(command -v bash)" "$keg/bin" ;;
    coreutils) give "$keg/libexec/gnubin" ${COREUTILS} ;;
    findutils) give "$keg/libexec/gnubin" find xargs ;;
    gnu-sed | gnu-tar) give "$keg/libexec/gnubin" "\${formula#gnu-}" ;;
    cmake | flock | tmux) give "$keg/bin" "$formula" ;;
    pkgconf) give "$keg/bin" pkg-config ;;
    *) echo "No available formula with the name $formula" >&2 && exit 1 ;;
  esac
done`

const RELEASE = `set -euo pipefail
source "$(dirname "$0")/lib/setup.sh"
need_compiler
echo "release $1 in $BASH"
install -D '${binary}' "$root/dist/$1/watchkeep"`

function createMac(t, machine = 'arm64') {
  const sandbox = createSandbox(t)
  const source = copySource(sandbox)
  const [bin, prefix, log] = ['bin', 'homebrew', 'brew.log'].map(name => `${sandbox.root}/${name}`)
  const program = (file, shell, body) => {
    sandbox.write(file, `#!/usr/bin/env ${shell}\n${body}\n`)
    fs.chmodSync(file, 0o755)
  }
  program(`${bin}/uname`, 'sh', `[ "$1" = -m ] && echo ${machine} || echo Darwin`)
  program(`${bin}/xcode-select`, 'sh', 'echo /Library/Developer/CommandLineTools')
  program(`${bin}/brew`, 'sh', brew(prefix, log))
  program(`${source}/scripts/release`, 'bash', RELEASE)
  for (const name of [...FROM_APPLE, ...FROM_THE_USER])
    fs.symlinkSync(which(name), `${bin}/${name}`)

  return {
    sandbox,
    source,
    bin,
    installs: () => (sandbox.exists(log) ? sandbox.read(log).trim().split('\n') : []),
    run: (script, args = [], env = {}) =>
      sandbox.exec(path.join(source, 'scripts', script), args, {
        cwd: source,
        env: { PATH: bin, WATCHKEEP_TOOLS: TOOLS, ...env },
        timeoutMs: BUILD_TIMEOUT_MS,
      }),
  }
}

for (const [machine, target] of [
  ['arm64', 'darwin-arm64'],
  ['x86_64', 'darwin-x64'],
]) {
  test(`on ${machine}, build installs what it lacks once, and builds ${target}`, async t => {
    const { sandbox, source, installs, run } = createMac(t, machine)
    const { stdout } = succeeded(await run('build'))
    assert.equal(stdout, `release ${target} in ${sandbox.root}/homebrew/opt/bash/bin/bash\n`)
    succeeded(await sandbox.exec(`${source}/build/watchkeep`, ['--version']))
    succeeded(await run('build'))
    assert.deepEqual(installs(), [
      'bash coreutils findutils gnu-sed gnu-tar flock',
      'cmake pkgconf',
    ])
  })
}

test('start plays the demo', async t => {
  const { stdout } = succeeded(await createMac(t).run('start', ['--demo']))
  assert.match(stdout, /- modified: "src\/pricing\.js"/)
})

test("test runs a Mac's suites, and names those that need Linux", async t => {
  const { run } = createMac(t)
  const files = ['policies', 'tests/engine/released-fixtures.test.js']
  assert.match(succeeded(await run('test', files)).stdout, /\n[1-9]\d* passed, 0 failed\n$/)
  for (const args of [['policies', 'fuzz'], ['core'], ['--sanitize', 'engine']]) {
    const { code, stdout, stderr } = await run('test', args)
    assert.deepEqual([code, stdout], [1, ''])
    assert.match(stderr, /only Linux can run/)
  }
})

test('nothing is installed for --help or where that is forbidden, and what is missing is named', async t => {
  const { sandbox, bin, installs, run } = createMac(t)
  assert.match(succeeded(await run('start', ['--help'])).stdout, /^Usage: scripts\/start/)
  const forbidden = await run('build', [], { WATCHKEEP_NO_APT: '1' })
  assert.match(forbidden.stderr, /first run: brew install bash coreutils/)
  sandbox.remove(`${bin}/xcode-select`)
  assert.match((await run('build')).stderr, /first run: xcode-select --install/)
  sandbox.remove(`${bin}/brew`)
  assert.match((await run('build')).stderr, /install Homebrew first/)
  assert.deepEqual(installs(), [])
})
