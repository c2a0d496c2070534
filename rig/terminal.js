// The binary in a real terminal: a tmux server of the test's own.
import path from 'node:path'
import { binary } from './paths.js'
import { succeeded } from './process.js'
import { until } from './wait.js'

// It outlives Ctrl-C, also one that comes after the engine has ended.
const SHOW_EXIT = 'trap : INT; "$@"; code=$?; trap "" INT; echo "exit $code"; read -r _'

let opened = 0

/**
 * Runs `watchkeep` on a 100×50 screen, which shows `exit N` once it has ended.
 * @param {import('./sandbox.js').Sandbox} sandbox
 * @param {string[]} args
 * @param {{ env?: NodeJS.ProcessEnv }} [options]
 */
export async function openTerminal(sandbox, args, { env = {} } = {}) {
  const socket = path.join(sandbox.root, `tmux-${++opened}`)
  /** @param {string[]} words */
  const tmux = async (...words) =>
    succeeded(await sandbox.exec('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...words])).stdout
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`)
  const shell = ['sh', '-c', SHOW_EXIT, 'sh']
  const command = [...shell, 'env', ...variables, binary, ...args]
  await tmux('new-session', '-d', '-x', '100', '-y', '50', ...command)
  sandbox.after(() => tmux('kill-server'))

  const screen = async () => (await tmux('capture-pane', '-p')).trimEnd()
  return {
    screen,
    /** @param {string} text */
    type: text => tmux('send-keys', '-l', text),
    /** @param {string[]} keys by tmux's names, such as Enter, Up, Tab or C-c */
    press: (...keys) => tmux('send-keys', ...keys),
    /**
     * Waits until the screen matches, and gives it.
     * @param {RegExp} pattern
     */
    async shows(pattern) {
      let seen = ''
      try {
        await until(async () => pattern.test((seen = await screen())), String(pattern))
      } catch (cause) {
        throw new Error(`the screen never matched ${pattern}:\n${seen}`, { cause })
      }
      return seen
    },
  }
}
