// Asks `ps`, since macOS has no /proc.
import { spawnSync } from 'node:child_process'

/** R, S, T and so on; undefined once the process has ended. */
export function stateOf(pid) {
  const { error, stdout } = spawnSync('ps', ['-o', 'state=', '-p', pid], { encoding: 'utf8' })
  if (error) throw error
  return /^[^Z]/.exec(stdout.trim())?.[0]
}
