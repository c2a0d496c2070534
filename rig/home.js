// A DSH home inside a sandbox, whose only way out is the scripted model.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { dshScript, repository } from './paths.js'
import { launch, succeeded } from './process.js'
import { storedLogs } from './stored-logs.js'
import { connectWeb } from './web.js'

const OFFLINE_PATCH = `- id: web-search-deepseek
  disabled: true
- id: session-telemetry-otel
  disabled: true
`

/**
 * The variables that, with OFFLINE_PATCH, keep DSH on loopback.
 * @param {import('./model.js').Model} model
 */
const offlineEnv = model => ({
  DSH_TELEMETRY_DISABLED: '1',
  DEEPSEEK_API_KEY: 'scripted-model-key',
  DEEPSEEK_BASE_URL: model.url,
  DEEPSEEK_SEARCH_BASE_URL: `${model.url}/search`,
  pnpm_config_update_notifier: 'false',
})

const LAYER = path.join(repository, 'rig/newer-dsh/preload.js')

/**
 * @typedef {object} HomeOptions
 * @property {string} [release] a later DSH to behave as, or '' for itself; by default $WATCHKEEP_DSH_AS
 * @property {string} [patch] YAML rows that patch every profile
 * @property {string | object} [settings] the first settings.yaml, as text or as data
 * @typedef {ReturnType<typeof createHome>} Home
 */

/**
 * Afterwards the sandbox's own commands, such as `watchkeep doctor`, see this home too.
 * @param {import('./sandbox.js').Sandbox} sandbox
 * @param {import('./model.js').Model} model
 * @param {HomeOptions} [options]
 */
export function createHome(sandbox, model, options = {}) {
  const { patch = '', settings, release = process.env.WATCHKEEP_DSH_AS ?? '' } = options
  // A test of one release needs the pinned DSH, which is what the layer changes.
  const script = dshScript(
    release || options.release === '' ? undefined : process.env.WATCHKEEP_DSH,
  )
  const dir = path.join(sandbox.home, '.dsh')
  Object.assign(sandbox.env, { DSH_HOME: dir }, offlineEnv(model))
  sandbox.write(path.join(dir, 'cordis.patch.yml'), OFFLINE_PATCH + patch)
  if (settings) {
    const text = typeof settings === 'string' ? settings : JSON.stringify(settings, null, 2)
    sandbox.write(path.join(dir, 'settings.yaml'), text)
  }

  /** @param {string} as a release */
  const nodeArgs = as => (as ? ['--import', `${pathToFileURL(LAYER)}?${as}`, script] : [script])

  /**
   * Runs any dsh command line to its end.
   * @param {string[]} args
   * @param {import('./process.js').RunOptions} [options]
   */
  const run = (args, options) =>
    sandbox.exec(process.execPath, [...nodeArgs(release), ...args], options)

  /**
   * Runs `dsh plugin`. pnpm is given the real user's configuration, store and proxy.
   * @param {string} profile
   * @param {string[]} args
   */
  function plugin(profile, ...args) {
    const { XDG_CONFIG_HOME, XDG_STATE_HOME, XDG_CACHE_HOME } = process.env
    const user = { HOME: os.homedir(), XDG_CONFIG_HOME, XDG_STATE_HOME, XDG_CACHE_HOME }
    const env = { ...process.env, ...sandbox.env, ...user }
    return run(['plugin', '--profile', profile, ...args], { env, timeoutMs: 900_000 })
  }

  return {
    dir,
    script,
    release,
    run,
    plugin,
    /**
     * `dsh plugin add`, which must succeed.
     * @param {string} profile
     * @param {string} source a folder, a tarball or a git URL
     */
    install: async (profile, source) => succeeded(await plugin(profile, 'add', source)),
    /**
     * Runs one task in the headless profile.
     * @param {string} task
     * @param {import('./process.js').RunOptions} [options]
     */
    headless: (task, options) => run(['--profile', 'headless', task], options),
    /** Boots the web profile. After `web.stop()` it can be booted again, as a later release too. */
    async web(as = release) {
      const args = [...nodeArgs(as), 'web', '--no-open', '--host', '127.0.0.1', '--port', '0']
      const host = launch(sandbox, process.execPath, args, {
        cwd: sandbox.project,
        env: sandbox.env,
      })
      return { ...(await connectWeb(host, sandbox.project)), release: as }
    },
    /**
     * Edits a file under a live host. Written in place, the host may read it while it is empty and
     * miss the event that follows.
     * @param {string} name relative to the home
     * @param {string} text
     */
    replace(name, text) {
      const file = path.join(dir, name)
      sandbox.write(`${file}.new`, text)
      fs.renameSync(`${file}.new`, file)
    },
    logs: () => storedLogs(dir),
  }
}
