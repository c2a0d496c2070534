// What `npm pack` does before and after it packs dist/. pnpm runs the first for a git URL too.
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { binaryName, system } from '../../bridge/binary.js'

const TARGETS = ['linux-x64', 'linux-arm64', 'win32-x64', 'darwin-arm64', 'darwin-x64']
// Most of the binaries cannot be run here, so each is searched for what bindings/embedded.c holds.
const STAMP = /@\(#\)watchkeep ([^\0]+)\0/

const root = path.resolve(import.meta.dirname, '../..')
const dist = path.join(root, 'dist')
const local = path.join(dist, `local-${system}`)
const { version } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'))

/** @param {string} target */
const binaryOf = target => path.join(dist, target, binaryName(target))

const builtTargets = () => TARGETS.filter(target => fs.existsSync(binaryOf(target)))

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`Watchkeep cannot be packed: ${message}.`)
  process.exit(1)
}

/**
 * Standard output is left to npm, which prints the tarball's name there.
 * @param {string} program
 * @param {string[]} args
 */
function run(program, ...args) {
  // Nobody expects a package manager's script to ask for a password.
  const env = { ...process.env, WATCHKEEP_NO_APT: '1' }
  const { status } = spawnSync(program, args, { env, stdio: ['ignore', 2, 2] })
  if (status !== 0) fail(`${program} failed`)
}

/** @param {string} target */
function check(target) {
  const remedy = `Run scripts/release ${target}, or delete dist/${target}`
  const found = STAMP.exec(fs.readFileSync(binaryOf(target), 'latin1'))?.[1]
  if (!found) fail(`dist/${target} holds no engine of Watchkeep's. ${remedy}`)
  if (found !== version) fail(`dist/${target} holds version ${found}, not ${version}. ${remedy}`)
  if (!fs.existsSync(path.join(dist, target, 'LICENSES.txt'))) {
    fail(`dist/${target} lacks LICENSES.txt, which must travel with the binary. ${remedy}`)
  }
}

function packReleases() {
  const built = builtTargets()
  built.forEach(check)
  // A workflow's artifacts, for one, come without their modes.
  for (const target of built) fs.chmodSync(binaryOf(target), 0o755)
  console.error(`Packing the engines for ${built.join(', ')}.`)
  const absent = TARGETS.filter(target => !built.includes(target))
  if (absent.length > 0) console.error(`dist/ has none for ${absent.join(', ')}.`)
}

function packLocalBuild() {
  fs.mkdirSync(local, { recursive: true })
  run('strip', '-o', path.join(local, 'watchkeep'), path.join(root, 'build/watchkeep'))
  console.error(
    "Packing an engine that needs this system's libraries. " +
      'For a tarball that runs anywhere, run scripts/release first.',
  )
}

function removeLocalBuild() {
  if (!fs.existsSync(local)) return
  fs.rmSync(local, { recursive: true })
  if (fs.readdirSync(dist).length === 0) fs.rmdirSync(dist)
}

function prepare() {
  if (builtTargets().length === 0) {
    if (process.platform === 'win32') {
      fail("dist/ has no engine, and Windows cannot build one. Install a release's tarball")
    }
    run(path.join(root, 'scripts/build'))
  }
  // On macOS that build was a release.
  if (builtTargets().length > 0) packReleases()
  else packLocalBuild()
}

// Beforehand too, in case an earlier run was cut short.
removeLocalBuild()
if (process.argv[2] === 'before') prepare()
