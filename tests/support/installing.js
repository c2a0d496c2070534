// A user who has the configs of Claude Code and Codex, and neither program.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { createSandbox, engineFile, onWindows, succeeded } from '../../rig/index.js'

export const SETTINGS = '.claude/settings.json'
export const SERVERS = '.claude.json'
export const HOOKS = '.codex/hooks.json'
export const CONFIG = '.codex/config.toml'

/** Paths given to it are relative to the home. `files` are text, or values to write as JSON. */
export function createUser(t, files = {}, env = {}) {
  const box = createSandbox(t, { env })
  const at = name => box.path(box.home, name)
  const run = (args, options) =>
    box.run(args, { ...options, env: { PATH: searchPath, ...options?.env } })
  const searchPath = pathWithoutHosts(box.env.PATH)
  const user = {
    box,
    at,
    run,
    searchPath,
    copy: at(onWindows ? 'AppData/Local/watchkeep/bin/watchkeep.exe' : COPY),
    text: name => fs.readFileSync(at(name), 'utf8'),
    read: name => JSON.parse(box.read(at(name)).replace(/^\uFEFF/, '')),
    write(name, value) {
      const isText = typeof value === 'string' || Buffer.isBuffer(value)
      box.write(at(name), isText ? value : `${JSON.stringify(value, null, 2)}\n`)
    },
    /** Changes a JSON config, as its owner might. */
    edit(name, change) {
      const value = JSON.parse(user.text(name))
      change(value)
      user.write(name, value)
    },
    /** Every file in the home, but for Watchkeep's state. */
    files: () =>
      Object.fromEntries(
        Object.entries(box.snapshot(box.home)).filter(([name]) => !name.startsWith('.local/state')),
      ),
    json: async (args, options) => JSON.parse((await run([...args, '--json'], options)).stdout),
    install: async (...hosts) => succeeded(await run(['install', '--yes', ...hosts])),
    uninstall: async (...hosts) => succeeded(await run(['uninstall', '--yes', ...hosts])),
    /** What `doctor` says of the hosts, as `problem | remedy` lines. */
    async findings() {
      const { findings } = await user.json(['doctor'])
      const ours = findings.filter(({ area }) => area === 'install')
      return ours.map(({ problem, remedy }) => `${problem} | ${remedy}`).join('\n')
    },
  }
  for (const [name, value] of Object.entries(files)) user.write(name, value)
  return user
}

const COPY = '.local/share/watchkeep/bin/watchkeep'

/** Leaves out each folder with a host's command, which would count as that host being installed. */
function pathWithoutHosts(searchPath) {
  const commands = ['claude', 'codex', 'dsh'].flatMap(name => [name, `${name}.exe`, `${name}.cmd`])
  return searchPath
    .split(path.delimiter)
    .filter(folder => !commands.some(name => fs.existsSync(path.join(folder, name))))
    .join(path.delimiter)
}

/** The commands that a file of hooks has for an event, group by group. */
export const commandsAt = (config, event) =>
  config.hooks[event].map(group => group.hooks.map(({ command }) => command))

/** Puts the engine at `file`, as a package manager would, with its major version changed. */
export function placeRelease(file, major) {
  const { version } = JSON.parse(fs.readFileSync(new URL('../../package.json', import.meta.url)))
  const other = version.replace(/^\d/, major)
  const bytes = fs.readFileSync(engineFile, 'latin1')
  assert.ok(bytes.includes(`${version}\0`))
  fs.mkdirSync(path.dirname(file), { recursive: true })
  fs.rmSync(file, { force: true })
  const changed = bytes.replaceAll(`${version}\0`, `${other}\0`)
  fs.writeFileSync(file, changed, { encoding: 'latin1', mode: 0o755 })
  return other
}
