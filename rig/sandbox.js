// A throwaway project and user account, for running the built binary.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { binary } from './paths.js'
import { launch, run } from './process.js'
import { createScope } from './scope.js'

const INHERITED = ['PATH', 'ASAN_OPTIONS', 'UBSAN_OPTIONS', 'LSAN_OPTIONS', 'TSAN_OPTIONS']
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

/**
 * Paths given to a sandbox are relative to its project, or absolute.
 * @param {import('./scope.js').Scope} scope
 * @param {SandboxOptions} [options]
 */
export function createSandbox(scope, { files = {}, git = false, env = {}, kept } = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'watchkeep-')))
  const project = kept ?? path.join(root, 'project')
  const home = path.join(root, 'home')
  const inner = createScope()
  scope.after(inner.close)
  inner.after(() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 }))

  const sandbox = {
    root,
    project,
    home,
    configDir: path.join(home, '.config/watchkeep'),
    stateDir: path.join(home, '.local/state/watchkeep'),
    cacheDir: path.join(home, '.cache/watchkeep'),
    /** @type {NodeJS.ProcessEnv} */
    env: {
      ...Object.fromEntries(Object.entries(process.env).filter(([key]) => INHERITED.includes(key))),
      LANG: 'C.UTF-8',
      HOME: home,
      XDG_CONFIG_HOME: path.join(home, '.config'),
      XDG_STATE_HOME: path.join(home, '.local/state'),
      XDG_CACHE_HOME: path.join(home, '.cache'),
      GIT_CONFIG_NOSYSTEM: '1',
      ...env,
    },
    /** A sandbox is itself a scope, whose clean-ups run before its files are removed. */
    after: inner.after,

    /** @param {string[]} parts */
    path: (...parts) => path.resolve(project, ...parts),
    /** @param {string} file */
    read: file => fs.readFileSync(path.resolve(project, file), 'utf8'),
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
        .map(entry => path.relative(top, path.join(entry.parentPath, entry.name)))
        .filter(name => !name.startsWith('.git/'))
        .sort()
      return Object.fromEntries(
        names.map(name => [name, fs.readFileSync(path.join(top, name), 'utf8')]),
      )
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
    run: (args, options) => run(inner, binary, args, inside(options)),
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
    launch: (args, options) => launch(inner, binary, args, inside(options)),
  }

  /**
   * @param {import('./process.js').RunOptions} [options]
   * @returns {import('./process.js').RunOptions}
   */
  function inside({ cwd = '.', env: extra, ...rest } = {}) {
    return { ...rest, cwd: path.resolve(project, cwd), env: { ...sandbox.env, ...extra } }
  }

  fs.mkdirSync(project, { recursive: true })
  sandbox.write({ [path.join(home, '.gitconfig')]: GIT_CONFIG, ...files })
  if (git) {
    sandbox.git('init', '--quiet')
    sandbox.commit('Start the project')
  }
  return sandbox
}
