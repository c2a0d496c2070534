// The real Claude Code and the real Codex, as one user has them. Run it under scripts/offline.
import fs from 'node:fs'
import os from 'node:os'
import { binary } from '../paths.js'
import { succeeded } from '../process.js'
import { createSandbox } from '../sandbox.js'
import { createClaude } from './claude.js'
import { createCodex } from './codex.js'

export { call } from './client.js'

/** @typedef {Awaited<ReturnType<typeof createClients>>} Clients */

export const CLIENTS = /** @type {const} */ (['claude', 'codex'])

/** No test but one of the deadline should depend on how busy the machine is. */
const HOOK_WAIT_MS = 30_000

/**
 * Sets both clients up in one sandbox, each with a scripted model of its own, and starts neither.
 * `createHost(scope, { sandbox })` adds DSH. The project is a git repository.
 * @param {import('../scope.js').Scope} scope
 * @param {import('../sandbox.js').SandboxOptions} [options]
 */
export async function createClients(scope, options = {}) {
  if (Object.keys(os.networkInterfaces()).join() !== 'lo') {
    throw new Error('Claude Code and Codex may have no network but loopback: use scripts/offline')
  }
  const sandbox = createSandbox(scope, { git: true, ...options })
  const programs = `${sandbox.root}/bin`
  const temporary = `${sandbox.root}/tmp`
  fs.mkdirSync(programs)
  fs.mkdirSync(temporary)
  sandbox.env.PATH = `${programs}:${sandbox.env.PATH}`
  sandbox.env.SHELL ??= '/bin/bash'
  sandbox.env.TMPDIR ??= temporary
  sandbox.env.WATCHKEEP_HOOK_WAIT_MS ??= String(HOOK_WAIT_MS)
  // Before the clients' own clean-ups, so it runs after them: a last hook would start it again.
  sandbox.after(async () => succeeded(await sandbox.run(['stop'])))

  const claude = await createClaude(sandbox)
  const codex = await createCodex(sandbox)
  fs.symlinkSync(claude.program, `${programs}/claude`)
  fs.symlinkSync(codex.program, `${programs}/codex`)
  fs.symlinkSync(binary, `${programs}/watchkeep`)
  return { sandbox, claude, codex }
}
