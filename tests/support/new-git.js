// A git that makes reftable repositories and relative worktrees, which Debian's cannot.
import { execFileSync } from 'node:child_process'

/**
 * Runs it in the project, as `sandbox.git` runs the one on PATH.
 * @param {import('../../rig/sandbox.js').Sandbox} sandbox
 * @param {string[]} args
 */
export function newGit({ project, env }, ...args) {
  const program = process.env.WATCHKEEP_NEW_GIT
  if (!program) throw new Error('Set WATCHKEEP_NEW_GIT to the path of git 2.48 or later.')
  return execFileSync(program, args, { cwd: project, env, encoding: 'utf8', stdio: 'pipe' }).trim()
}
