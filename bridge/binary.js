// Where the engine's binary is. The plugin and the `watchkeep` command both ask here.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'

// A program cannot be run from inside an Electron app's archive, so the app keeps it beside that.
const packageRoot = path.dirname(import.meta.dirname).replace(/\.asar(?=[\\/])/, '.asar.unpacked')

/** This system, as the folders in dist/ are named. */
export const system = `${process.platform}-${process.arch}`

/** @param {string} target */
export const binaryName = target => (target.startsWith('win32') ? 'watchkeep.exe' : 'watchkeep')

/** The targets that this system runs, best first. */
function runnableTargets() {
  // Windows on ARM emulates x64.
  if (process.platform === 'win32') return ['win32-x64']
  // Under Rosetta, Node reports x64, but the processor's name tells.
  if (process.platform === 'darwin' && (process.arch === 'arm64' || hasAppleProcessor())) {
    return ['darwin-arm64', 'darwin-x64']
  }
  // `npm pack` makes a local one, on the system's libraries, when no release has been built.
  return [system, `local-${system}`]
}

const hasAppleProcessor = () => os.cpus().some(({ model }) => model.includes('Apple'))

/**
 * A package that was made on Windows, or has been through a zip, has lost its modes.
 * @param {string} binary
 */
function restoreMode(binary) {
  try {
    if (process.platform !== 'win32' && !(fs.statSync(binary).mode & 0o100)) {
      fs.chmodSync(binary, 0o755)
    }
  } catch {
    // Not ours to change. Starting it will fail, and say why.
  }
}

/** The one named by the user, else the one built in this checkout, else the packaged one. */
export function findOwnBinary() {
  if (process.env.WATCHKEEP_BIN) return process.env.WATCHKEEP_BIN
  const folders = ['build', ...runnableTargets().map(target => `dist/${target}`)]
  const binary = folders
    .map(folder => path.join(packageRoot, folder, binaryName(system)))
    .find(fs.existsSync)
  if (binary) restoreMode(binary)
  return binary
}

/** The same, else the one on PATH. */
export const findBinary = () => findOwnBinary() ?? 'watchkeep'

/** What to tell the user when there is none. */
export function missingBinary() {
  const { WATCHKEEP_BIN } = process.env
  const why = WATCHKEEP_BIN
    ? `WATCHKEEP_BIN names ${WATCHKEEP_BIN}`
    : `${packageRoot} has none for ${system}`
  return `the engine was not found (${why}). ${remedy()}`
}

function remedy() {
  if (process.platform === 'win32') {
    return "Install a release's tarball, or set WATCHKEEP_BIN to its watchkeep.exe"
  }
  if (process.platform !== 'linux' && process.platform !== 'darwin') {
    return 'Watchkeep runs on Linux, macOS and Windows. Here, remove the plugin dsh-watchkeep'
  }
  const script = path.join(packageRoot, 'scripts/build')
  if (fs.existsSync(script)) {
    return `Build it with ${script}, or set WATCHKEEP_BIN to a watchkeep binary`
  }
  return "Build it with scripts/build in Watchkeep's source, and set WATCHKEEP_BIN to that binary"
}
