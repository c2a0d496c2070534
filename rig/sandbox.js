// A throwaway project and user account, for running the built binary.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { binary } from './paths.js'
import { launch, run } from './process.js'
import { createScope } from './scope.js'
import { fromEngine, onWindows, place, toEngine, withSlashes } from './target.js'
import { wine } from './wine/programs.js'

const INHERITED = [
  ...['PATH', 'ASAN_OPTIONS', 'UBSAN_OPTIONS', 'LSAN_OPTIONS', 'TSAN_OPTIONS'],
  ...['PATHEXT', 'SYSTEMROOT', 'COMSPEC', 'TEMP'],
]
const GIT_CONFIG = `[user]
name = Test
email = test@example.invalid
[init]
defaultBranch = main
[gc]
auto = 0
[maintenance]
auto = false
`

/**
 * @typedef {Record<string, string | Buffer>} Files contents by path
 * @typedef {object} SandboxOptions
 * @property {Files} [files] what the project starts with
 * @property {boolean} [git] makes the project a repository, with `files` committed on `main`
 * @property {NodeJS.ProcessEnv} [env] extra variables for everything run in the sandbox
 * @property {string} [kept] a folder to use as the project, which outlives the sandbox
 * @typedef {ReturnType<typeof createSandbox>} Sandbox
 */

/** @param {string} home */
const windowsProfile = home => ({
  USERPROFILE: toEngine(home),
  APPDATA: toEngine(`${home}/AppData/Roaming`),
  LOCALAPPDATA: toEngine(`${home}/AppData/Local`),
})

/**
 * Paths given to a sandbox are relative to its project, or absolute. Those that it gives have
 * forward slashes on every system, as the engine's do.
 * @param {import('./scope.js').Scope} scope
 * @param {SandboxOptions} [options]
 */
export function createSandbox(scope, { files = {}, git = false, env = {}, kept } = {}) {
  const root = withSlashes(
    fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'watchkeep-'))),
  )
  const project = kept ?? `${root}/project`
  const home = `${root}/home`
  const inner = createScope()
  scope.after(inner.close)
  inner.after(() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 }))

  const sandbox = {
    root,
    project,
    home,
    configDir: `${home}/.config/watchkeep`,
    stateDir: `${home}/.local/state/watchkeep`,
    cacheDir: `${home}/.cache/watchkeep`,
    /** @type {NodeJS.ProcessEnv} */
    env: {
      ...Object.fromEntries(
        INHERITED.filter(name => process.env[name]).map(name => [name, process.env[name]]),
      ),
      LANG: 'C.UTF-8',
      HOME: home,
      XDG_CONFIG_HOME: `${home}/.config`,
      XDG_STATE_HOME: `${home}/.local/state`,
      XDG_CACHE_HOME: `${home}/.cache`,
      GIT_CONFIG_NOSYSTEM: '1',
      ...(onWindows && windowsProfile(home)),
      ...env,
    },
    /** A sandbox is itself a scope, whose clean-ups run before its files are removed. */
    after: inner.after,

    /** @param {string[]} parts */
    path: (...parts) => withSlashes(path.resolve(project, ...parts)),
    /** @param {string} file */
    read: file => fromEngine(fs.readFileSync(path.resolve(project, file), 'utf8')),
    /** @param {string} file */
    exists: file => fs.existsSync(path.resolve(project, file)),
    /** @param {string} file a file or a whole folder */
    remove: file => fs.rmSync(path.resolve(project, file), { recursive: true }),
    /**
     * Writes one file, or a table of them, making folders as needed.
     * @param {string | Files} file
     * @param {string | Buffer} [content]
     */
    write(file, content = '') {
      const table = typeof file === 'string' ? { [file]: content } : file
      for (const [name, bytes] of Object.entries(table)) {
        const target = path.resolve(project, name)
        fs.mkdirSync(path.dirname(target), { recursive: true })
        fs.writeFileSync(target, bytes)
      }
    },
    /** The text of every file under `folder`, by relative path, leaving out `.git`. */
    snapshot(folder = '.') {
      const top = path.resolve(project, folder)
      const names = fs
        .readdirSync(top, { recursive: true, withFileTypes: true })
        .filter(entry => entry.isFile())
        .map(entry => withSlashes(path.relative(top, path.join(entry.parentPath, entry.name))))
        .filter(name => !name.startsWith('.git/'))
        .sort()
      return Object.fromEntries(names.map(name => [name, sandbox.read(path.join(top, name))]))
    },

    /**
     * Runs git in the project and returns what it printed, trimmed.
     * @param {string[]} args
     * @returns {string}
     */
    git: (...args) =>
      execFileSync('git', args, {
        cwd: project,
        env: sandbox.env,
        encoding: 'utf8',
        stdio: 'pipe',
        maxBuffer: Infinity,
      }).trim(),
    /** Commits the whole working tree. */
    commit(message = 'Change files') {
      sandbox.git('add', '--all')
      sandbox.git('commit', '--quiet', '--allow-empty', '--message', message)
    },

    /**
     * Runs any program in the project, as the sandbox's user.
     * @param {string} program
     * @param {string[]} args
     * @param {import('./process.js').RunOptions} [options]
     * @returns {Promise<import('./process.js').Outcome>}
     */
    exec: (program, args, options) => run(inner, program, args, inside(options)),
    /**
     * Runs `watchkeep` to its end.
     * @param {string[]} args
     * @param {import('./process.js').RunOptions} [options]
     * @returns {Promise<import('./process.js').Outcome>}
     */
    run: (args, options) => run(inner, binary, args.map(toEngine), forEngine(options)),
    /**
     * Runs a copy of the engine's file as `run` would. One that has gone gives an exit code.
     * @param {string} file
     * @param {string[]} args
     * @param {import('./process.js').RunOptions} [options]
     * @returns {Promise<import('./process.js').Outcome>}
     */
    runCopy(file, args, options) {
      const starter = place === 'wine' ? wine : 'env'
      return run(inner, starter, [file, ...args.map(toEngine)], forEngine(options))
    },
    /**
     * Runs `watchkeep … --json` and returns what it printed, whatever its exit code.
     * @param {string[]} args
     * @param {import('./process.js').RunOptions} [options]
     * @returns {Promise<any>}
     */
    async json(args, options) {
      const { stdout, stderr } = await sandbox.run([...args, '--json'], options)
      if (!stdout) throw new Error(`watchkeep ${args.join(' ')} printed no JSON\n${stderr}`)
      return JSON.parse(stdout)
    },
    /**
     * Starts `watchkeep` and leaves it running.
     * @param {string[]} args
     * @param {import('./process.js').LaunchOptions} [options]
     * @returns {import('./process.js').Process}
     */
    launch: (args, options) => launch(inner, binary, args.map(toEngine), forEngine(options)),
  }

  /**
   * @param {import('./process.js').RunOptions} [options]
   * @returns {import('./process.js').RunOptions}
   */
  function inside({ cwd = '.', env: extra, ...rest } = {}) {
    return { ...rest, cwd: path.resolve(project, cwd), env: { ...sandbox.env, ...extra } }
  }

  /** @param {import('./process.js').RunOptions} [options] */
  function forEngine(options) {
    const { env = {}, ...rest } = inside(options)
    const spelt = Object.entries(env).map(([name, value]) => [name, toEngine(value)])
    return { ...rest, env: { ...Object.fromEntries(spelt), PATH: env.PATH } }
  }

  fs.mkdirSync(project, { recursive: true })
  sandbox.write({ [path.join(home, '.gitconfig')]: GIT_CONFIG, ...files })
  if (git) {
    sandbox.git('init', '--quiet')
    sandbox.commit('Start the project')
  }
  return sandbox
}
