// Projects as earlier plugins left them. They are invented, written from those plugins' formats.
import fs from 'node:fs'
import path from 'node:path'
import { repository } from '../../rig/paths.js'
import { asEngineWrites } from '../../rig/target.js'

export const compatFolder = path.join(repository, 'tests/fixtures/compat')

/** Git keeps no modification times, and the engine compares them, so every copy gets this one. */
export const COMPAT_MTIME = new Date('2026-09-19T14:10:00Z')

/** The name of a project's folder under ~/.omp. @param {{ project: string }} sandbox */
export const ompName = ({ project }) => `--${asEngineWrites(project).replace(/[/:]/g, '-')}--`

/**
 * Copies a fixture into the sandbox's project. `legacy` also fills its home folder.
 * @param {import('../../rig/sandbox.js').Sandbox} sandbox
 * @param {'v0.1.0' | 'v0.5.0' | 'legacy'} name
 */
export function copyCompat(sandbox, name) {
  const projectKey = ompName(sandbox)

  /** @type {(from: string, to: string) => void} */
  const copy = (from, to) => {
    for (const entry of fs.readdirSync(from, { withFileTypes: true })) {
      // Stored as `dot-x`, so that nothing takes them for this repository's own files.
      const realName = entry.name.replace(/^dot-/, '.').replace('PROJECT-KEY', projectKey)
      const [source, target] = [path.join(from, entry.name), path.join(to, realName)]
      if (entry.isDirectory()) {
        copy(source, target)
      } else {
        sandbox.write(target, fs.readFileSync(source))
        fs.utimesSync(target, COMPAT_MTIME, COMPAT_MTIME)
      }
    }
  }
  copy(path.join(compatFolder, name), sandbox.project)
  if (name === 'legacy') copy(path.join(compatFolder, 'legacy-home'), sandbox.home)
}
