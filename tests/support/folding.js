// A project on a volume that finds a name under any case, as those of macOS and Windows do.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { binary } from '../../rig/paths.js'
import { launch } from '../../rig/process.js'
import { createSandbox } from '../../rig/sandbox.js'
import { createScope } from '../../rig/scope.js'
import { onWindows, place } from '../../rig/target.js'
import { until } from '../../rig/wait.js'

/**
 * Mounts folding_fs.c, and gives a folder in it.
 * @param {import('../../rig/scope.js').Scope} scope
 */
async function mountFolding(scope) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'watchkeep-')))
  scope.after(() => fs.rmSync(root, { recursive: true }))
  fs.mkdirSync(`${root}/store/project`, { recursive: true })
  fs.mkdirSync(`${root}/volume`)
  const program = path.join(path.dirname(binary), 'folding-fs')
  const server = launch(scope, program, [`${root}/store`, `${root}/volume`])
  await until(() => server.exited || fs.existsSync(`${root}/volume/project`), 'the mount')
  if (server.exited) throw new Error(`These tests need FUSE: ${server.stderr}`)
  return `${root}/volume/project`
}

/**
 * A repository with `files` committed, and set up as git sets one up on that system.
 * @param {import('../../rig/scope.js').Scope} scope
 * @param {import('../../rig/sandbox.js').Files} files
 */
export async function createFoldingSandbox(scope, files) {
  const inner = createScope()
  scope.after(inner.close)
  const kept = place === 'as-macos' ? await mountFolding(inner) : undefined
  const box = createSandbox(inner, { files, git: true, kept })
  box.git('config', 'core.ignorecase', 'true')
  box.git('config', 'core.precomposeunicode', String(!onWindows))
  return box
}
