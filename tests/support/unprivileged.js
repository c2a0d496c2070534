// A sandbox whose engine is bound by file modes, whoever runs the tests.
import { execFileSync } from 'node:child_process'
import { binary, createSandbox } from '../../rig/index.js'
import { launch } from '../../rig/process.js'

// Root obeys file modes only once it has given up the capabilities that override them.
const [PROGRAM, ...PREFIX] =
  process.getuid?.() === 0
    ? ['setpriv', '--inh-caps=-all', '--bounding-set=-dac_override,-dac_read_search', binary]
    : [binary]

/**
 * @param {import("../../rig/scope.js").Scope} scope
 * @param {Record<string, string>} [files]
 */
export function createUnprivileged(scope, files) {
  const box = createSandbox(scope, { files })
  /** @param {string} mode */
  const chmod = mode => execFileSync('chmod', ['-R', mode, box.project])
  box.after(() => chmod('u+rwX'))
  const where = { cwd: box.project, env: box.env }
  return {
    ...box,
    chmod,
    /** @param {string[]} args */
    run: args => box.exec(PROGRAM, [...PREFIX, ...args]),
    /** @param {string[]} args */
    launch: args => launch(box, PROGRAM, [...PREFIX, ...args], where),
  }
}
