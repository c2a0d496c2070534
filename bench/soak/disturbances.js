// What goes on around the agents.
/** @import { Run } from './main.js' */
/** @import { Sandbox } from '../../rig/sandbox.js' */
import fs from 'node:fs'
import path from 'node:path'
import { said, sessionLog } from '../../tests/support/session-logs.js'

const BRANCH_FILES = 300
const CHURNED_FILES = 200
const CHURNED_FOLDERS = 10

const NOTICE_SCRIPTS = [
  'return function(facts, next) local n = next(facts) n.text = n.text .. "\\nAhoy." return n end',
  'return function( -- saved halfway',
  'return function() while true do end end',
  'return function() return { text = ("x"):rep(1 << 40) } end',
  'return function() end',
]

/**
 * Gives the project two branches that differ in every file.
 * @param {Sandbox} sandbox
 */
export function addBranches(sandbox) {
  for (const branch of ['even', 'odd']) {
    sandbox.git('checkout', '--quiet', '-b', branch)
    for (let n = 0; n < BRANCH_FILES; n++) sandbox.write(`src/${n % 20}/${n}.txt`, branch)
    sandbox.commit(`Write ${branch}`)
  }
}

/**
 * @param {Run} run
 * @param {Sandbox} sandbox
 * @returns {{ name: string, everyMs: number, act(n: number): unknown }[]}
 */
export function disturbances(run, sandbox) {
  /** @param {string[]} args */
  async function watchkeep(...args) {
    const { code, stderr } = await sandbox.run(args)
    if (code !== 0) run.fault('Failed commands', `${args.join(' ')}: ${stderr}`)
  }
  return [
    {
      name: 'Churned files',
      everyMs: 100,
      act(n) {
        const folder = `churn/${n % CHURNED_FOLDERS}`
        sandbox.write(`${folder}/${n % CHURNED_FILES}.txt`, `${n}\n`)
        if (n % 37 > 0) return
        fs.rmSync(sandbox.path('churn/moved'), { recursive: true, force: true })
        fs.renameSync(sandbox.path(folder), sandbox.path('churn/moved'))
      },
    },
    {
      name: 'Branch switches',
      everyMs: 11_000,
      act: n => sandbox.git('checkout', '--quiet', n % 2 ? 'even' : 'odd'),
    },
    {
      name: 'Imports, each with a search',
      everyMs: 7_000,
      async act(n) {
        const [id, file] = [`imported-${n}`, path.join(sandbox.root, 'export.jsonl')]
        sandbox.write(file, sessionLog(id, [said(`The cargo is crate${n}x.`)]))
        await watchkeep('import', file)
        const { hits } = await sandbox.json(['search', `crate${n}x`])
        if (hits[0]?.session !== id) run.fault('Lost imports', id)
      },
    },
    {
      name: 'Entries added from a terminal',
      everyMs: 3_000,
      act() {
        run.facts.push(`fact-${run.facts.length}`)
        return watchkeep('memory', 'add', `Keep ${run.facts.at(-1)}.`)
      },
    },
    {
      name: 'Policy edits',
      everyMs: 5_000,
      act(n) {
        const script = `-- edit ${n}\n${NOTICE_SCRIPTS[n % NOTICE_SCRIPTS.length]}`
        sandbox.write(path.join(sandbox.configDir, 'policies/notice.lua'), script)
      },
    },
  ]
}
