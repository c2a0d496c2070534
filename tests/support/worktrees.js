// Linked worktrees beside a sandbox's project.
/** @import { Sandbox } from '../../rig/sandbox.js' */

/**
 * Adds one on a new branch, and gives its path.
 * @param {Sandbox} sandbox
 * @param {string} name
 */
export function addWorktree(sandbox, name, repository = sandbox.project) {
  const tree = `${sandbox.root}/${name}`
  sandbox.git('-C', repository, 'worktree', 'add', '--quiet', '-b', name, tree)
  return tree
}

/** @param {Sandbox} sandbox */
export const gitStatus = (sandbox, checkout = sandbox.project) =>
  sandbox.git('-C', checkout, 'status', '--porcelain', '--untracked-files=all')
