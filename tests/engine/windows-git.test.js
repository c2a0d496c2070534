// The places and spellings of Git for Windows.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import { createSandbox, place, toEngine } from '../support/index.js'
import { watch } from '../support/watched.js'

const withSlashes = file => toEngine(file).replaceAll('\\', '/')
/** As `git config` stores a path that was typed with backslashes. */
const escaped = file => toEngine(file).replaceAll('\\', '\\\\')
const excluding = spelt => `[core]\r\n\texcludesFile = ${spelt}\r\n`

/** Each makes git ignore `one`, by the rules in `rules`. */
const CASES = {
  'a path with backslashes'(box, rules) {
    box.write(`${box.home}/.gitconfig`, excluding(escaped(rules)))
  },
  'an include for a folder on a drive'(box, rules) {
    const included = `${box.root}/工作.inc`
    box.write(included, excluding(withSlashes(rules)))
    const condition = `gitdir/i:${withSlashes(box.project).toLowerCase()}/`
    box.write(`${box.home}/.gitconfig`, `[includeIf "${condition}"]\npath = ${escaped(included)}\n`)
  },
  'a home in HOMEDRIVE and HOMEPATH'(box, rules) {
    const home = `${box.root}/company`
    box.write(`${home}/.gitconfig`, excluding(escaped(rules)))
    const [, HOMEDRIVE, HOMEPATH] = toEngine(home).match(/^(.:)(.*)/)
    Object.assign(box.env, { HOME: undefined, HOMEDRIVE, HOMEPATH })
  },
  'a home drive that is out of reach'(box, rules) {
    box.write(`${box.home}/.gitconfig`, excluding(escaped(rules)))
    Object.assign(box.env, { HOME: undefined, HOMEDRIVE: 'Q:', HOMEPATH: '\\nobody' })
  },
  'a home drive that is the system folder, as under runas'(box, rules) {
    box.write(`${box.home}/.gitconfig`, excluding(escaped(rules)))
    Object.assign(box.env, { HOME: undefined, HOMEDRIVE: 'C:', HOMEPATH: '\\WINDOWS\\system32' })
  },
  'the ignore file in AppData'(box) {
    box.write(`${box.home}/AppData/Roaming/Git/ignore`, 'one\r\n')
    box.env.XDG_CONFIG_HOME = undefined
  },
  'the etc/gitconfig of the git on PATH'(box, rules) {
    const installed = `${box.root}/Program Files/Git`
    box.write(`${installed}/cmd/git.exe`)
    box.write(`${installed}/etc/gitconfig`, excluding(escaped(rules)))
    box.env[place === 'wine' ? 'WINEPATH' : 'PATH'] = toEngine(`${installed}/cmd`)
    box.env.GIT_CONFIG_NOSYSTEM = undefined
  },
  "a worktree's pointers with a drive and backslashes"(box) {
    const common = `${box.root}/主库.git`
    const own = `${common}/worktrees/project`
    fs.renameSync(box.path('.git'), common)
    box.write({
      '.git': `gitdir: ${toEngine(own).replace(/^./, drive => drive.toLowerCase())}\r\n`,
      [`${own}/HEAD`]: 'ref: refs/heads/main\n',
      [`${own}/commondir`]: '..\\..\r\n',
      [`${common}/info/exclude`]: 'one\n',
    })
  },
}

for (const [way, arrange] of Object.entries(CASES)) {
  test(`excludes are found with ${way}`, async t => {
    const box = createSandbox(t, { git: true })
    const rules = `${box.root}/规则/ignore`
    box.write(rules, 'one\r\n')
    arrange(box, rules)
    const { news } = await watch(box)
    box.write({ one: '', two: '' })
    assert.deepEqual(await news(), { two: 'created' })
  })
}
