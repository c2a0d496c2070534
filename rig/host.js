// The real DSH with this plugin added, a sandbox to work in and a scripted model to talk to.
import { createHome } from './home.js'
import { startModel } from './model.js'
import { binary } from './paths.js'
import { addCheckout } from './profiles.js'
import { createSandbox } from './sandbox.js'

/**
 * @typedef {object} OwnOptions
 * @property {import('./sandbox.js').Sandbox} [sandbox] one made beforehand
 * @property {import('./model.js').Route} [route]
 * @property {string[]} [profiles] those that get the plugin
 *
 * @typedef {OwnOptions & import('./sandbox.js').SandboxOptions & import('./home.js').HomeOptions} HostOptions
 * @typedef {Awaited<ReturnType<typeof startHost>>} Host
 */

/**
 * Prepares a host and boots nothing: go on with `home.headless(task)` or `home.web()`.
 * @param {import('./scope.js').Scope} scope
 * @param {HostOptions} [options]
 */
export async function createHost(scope, options = {}) {
  const { sandbox = createSandbox(scope, options), profiles = ['web', 'headless'] } = options
  Object.assign(sandbox.env, { WATCHKEEP_BIN: binary }, options.env)
  const model = await startModel(sandbox, options)
  sandbox.after(model.throwErrors)
  const home = createHome(sandbox, model, options)
  for (const profile of profiles) await addCheckout(home, profile)
  return { sandbox, model, home }
}

/**
 * Prepares a host and boots its web profile.
 * @param {import('./scope.js').Scope} scope
 * @param {HostOptions} [options]
 */
export async function startHost(scope, options = {}) {
  const host = await createHost(scope, { profiles: ['web'], ...options })
  return { ...host, web: await host.home.web() }
}
