// A release's frozen folder: how its files are kept, and how they are laid out in a sandbox again.
/** @import { Sandbox } from '../sandbox.js' */
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import zlib from 'node:zlib'
import { repository } from '../paths.js'
import { createSandbox } from '../sandbox.js'
import { asEngineWrites, withSlashes } from '../target.js'

export const releasesFolder = path.join(repository, 'tests/fixtures/releases')

/** Stands for the sandbox's root in every frozen file. */
export const ROOT = '/SANDBOX'
const PROJECT_KEY = 'PROJECT-KEY'
const COMPRESS_OVER_BYTES = 128 * 1024
const DAY_MS = 86_400_000
const COMMITTED = '2026-03-02T09:15:00Z'

/** @param {string | Buffer} content */
export const digestOf = content => createHash('sha256').update(content).digest('hex')

/** The name of the project's folder in the state folder. @param {Sandbox} sandbox */
const keyOf = sandbox => digestOf(asEngineWrites(sandbox.project)).slice(0, 24)

/** Every file under a folder, by relative path. @param {string} folder */
export const filesIn = folder =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter(entry => entry.isFile())
    .map(entry => withSlashes(path.relative(folder, path.join(entry.parentPath, entry.name))))
    .sort()

/** `.x` is kept as `dot-x`, so that git takes no frozen file for its own. @param {string} name */
const keptName = name => name.replaceAll(/(^|\/)\./g, '$1dot-')

/** @type {(release: string, name: string, text: string) => void} */
export function writeFrozen(release, name, text) {
  const file = path.join(releasesFolder, release, keptName(name))
  fs.mkdirSync(path.dirname(file), { recursive: true })
  if (text.length > COMPRESS_OVER_BYTES) fs.writeFileSync(`${file}.gz`, zlib.gzipSync(text))
  else fs.writeFileSync(file, text)
}

/** @type {(release: string, name: string) => string} */
export function readFrozen(release, name) {
  const file = path.join(releasesFolder, release, keptName(name))
  if (fs.existsSync(file)) return fs.readFileSync(file, 'utf8')
  return zlib.gunzipSync(fs.readFileSync(`${file}.gz`)).toString()
}

/** @type {(release: string, name: string) => any} */
export const readRecording = (release, name) => JSON.parse(readFrozen(release, `${name}.json`))

/** @type {(sandbox: Sandbox, text: string) => string} */
export const withoutPlace = (sandbox, text) =>
  text.replaceAll(sandbox.root, ROOT).replaceAll(keyOf(sandbox), PROJECT_KEY)

/** @type {(sandbox: Sandbox, text: string) => string} */
export const withPlace = (sandbox, text) =>
  text.replaceAll(ROOT, sandbox.root).replaceAll(PROJECT_KEY, keyOf(sandbox))

/**
 * A repository whose first commit always has the same id, since saved sessions name it.
 * @param {import('../scope.js').Scope} scope
 * @param {Record<string, string>} files
 */
export const createProject = (scope, files) =>
  createSandbox(scope, {
    files,
    git: true,
    env: { GIT_AUTHOR_DATE: COMMITTED, GIT_COMMITTER_DATE: COMMITTED },
  })

/**
 * Freezes what the engine has stored, and returns each file's mode and time, which git would lose.
 * @type {(release: string, sandbox: Sandbox) => object[]}
 */
export function freezeStored(release, sandbox) {
  const stored = /^(project\/\.agents|home\/\.config|home\/\.local)\//
  return filesIn(sandbox.root)
    .filter(file => stored.test(file))
    .map(file => {
      const source = path.join(sandbox.root, file)
      const name = withoutPlace(sandbox, file)
      writeFrozen(release, `stored/${name}`, withoutPlace(sandbox, sandbox.read(source)))
      const { mode, mtimeMs } = fs.statSync(source)
      return { name, mode: (mode & 0o777).toString(8), mtimeMs }
    })
}

/**
 * The day's spend is found by its date, so it is laid out for today, and for tomorrow in case
 * midnight comes first.
 * @param {string} name
 */
function placesOf(name) {
  if (!name.includes('/spend/')) return [name]
  const days = [Date.now(), Date.now() + DAY_MS].map(ms => new Date(ms).toISOString().slice(0, 10))
  return days.map(day => name.replace(/\d{4}-\d\d-\d\d/, day))
}

/**
 * A sandbox with the project and the home folder as the release left them.
 * @type {(scope: import('../scope.js').Scope, release: string) => Sandbox}
 */
export function layOut(scope, release) {
  const { committed, files } = readRecording(release, 'layout')
  const sandbox = createProject(scope, committed)
  for (const { name, mode, mtimeMs } of files) {
    for (const place of placesOf(name)) {
      const target = path.join(sandbox.root, withPlace(sandbox, place))
      const stored = readFrozen(release, `stored/${name}`).replaceAll(ROOT, asEngineWrites(ROOT))
      sandbox.write(target, withPlace(sandbox, stored))
      fs.chmodSync(target, mode)
      fs.utimesSync(target, mtimeMs / 1000, mtimeMs / 1000)
    }
  }
  return sandbox
}
