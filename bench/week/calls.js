// Each planned action of an agent as the tool call that it makes, from what it knows.
/** @import { Action } from './plan.js' */
import { lineFor, markOf, textOf } from './project.js'

/**
 * @typedef {object} Call
 * @property {'read' | 'edit' | 'write' | 'shell'} tool
 * @property {string} [file] a file tool's
 * @property {string} [command]
 * @property {string} [content] what `write` writes, or `edit` puts in
 * @property {string} [old] what `edit` replaces
 * @property {string} [reads] the file that it shows, or shows part of
 * @property {boolean} [whole] it shows all of that file
 * @property {string} [knows] the lines that the agent takes it to add and remove
 * @property {string} [replaces] the file that it overwrites, moves or deletes
 * @property {boolean} [carries] it moves that file or edits it in place, so an edit may survive
 * @property {boolean} [opaque] its text does not say what it writes
 * @property {boolean} [forgets] the agent no longer trusts its picture of what this changes
 * @property {'discards' | 'moves'} [git]
 *
 * @typedef {(action: Action, picture: string[]) => Call} Maker
 */

/** An agent reads a file before these, unless it has a picture of it. */
export const NEED_A_PICTURE = ['edit', 'write', 'heredoc', 'printf', 'sed', 'writeScript']

/** @type {<T>(action: Action, ...forms: T[]) => T} */
export const oneOf = ({ form }, ...forms) => forms[Math.floor(form * forms.length)]
/** @type {(action: Action, lines: string[]) => number} */
export const placeIn = ({ place }, lines) => Math.floor(place * lines.length)
/** @param {Action} action */
export const newLines = ({ file, mark, sloppy }, count = 1) =>
  Array.from({ length: count }, (_, index) => lineFor(file, `ref${mark + index}`, sloppy))

/** @type {(command: string, more?: Partial<Call>) => Call} */
const shell = (command, more) => ({ tool: 'shell', command, ...more })
/** @type {(file: string, content: string) => string} */
const heredoc = (file, content) => `cat > ${file} <<'EOF'\n${content}EOF`

/** @type {(file: string, content: string) => Call} */
const write = (file, content) => ({ tool: 'write', file, content, knows: content, replaces: file })
/** @type {(file: string) => Call} */
export const read = file => ({ tool: 'read', file, reads: file, whole: true })

/** The whole file as the agent would have it. @type {(action: Action, picture: string[]) => string[]} */
const rewritten = (action, picture) =>
  picture.toSpliced(placeIn(action, picture), 0, ...newLines(action, 3))

/** What the person types just as an agent does. @type {Record<string, (action: Action) => Call>} */
export const COMMANDS = {
  remove: action =>
    shell(`${oneOf(action, 'rm', 'rm -f')} ${action.file}`, {
      replaces: action.file,
      forgets: true,
    }),
  test: action =>
    oneOf(
      action,
      shell('npm test', { opaque: true }),
      shell('npm test 2>&1 | tail -20', { opaque: true }),
      shell(`npm run build && npm test`, { opaque: true }),
      shell('npm test > test.log 2>&1; tail -5 test.log', { opaque: true, replaces: 'test.log' }),
    ),
  format: action =>
    oneOf(
      action,
      shell(`npx prettier --write ${action.file}`),
      shell('npx prettier --write .'),
      shell('npx eslint --fix src'),
      shell('npm run format', { opaque: true }),
    ),
  commit: action =>
    shell(
      oneOf(
        action,
        `git add -A && git commit -qm "Work on ${action.file}"`,
        `git commit -qam "Work on ${action.file}"`,
        `git add ${action.file} && git commit -qm "Change ${action.file}"`,
      ),
      { git: 'moves' },
    ),
  startBranch: action =>
    shell(`git ${oneOf(action, 'switch -c', 'checkout -b')} ${action.name}`, { git: 'moves' }),
  leaveBranch: action =>
    shell(
      oneOf(action, 'git switch main', 'git add -A && git commit -qm WIP && git checkout main'),
      { git: 'moves', forgets: true },
    ),
  merge: ({ name }) => shell(`git merge --no-edit ${name}`, { git: 'moves' }),
  restore: action =>
    shell(
      oneOf(
        action,
        `git restore ${action.file}`,
        `git checkout -- ${action.file}`,
        `git checkout HEAD ${action.file}`,
        'git checkout -- .',
      ),
      { git: 'discards', forgets: true },
    ),
  stash: action =>
    shell(oneOf(action, 'git stash', 'git stash -u'), { git: 'discards', forgets: true }),
  pop: () => shell('git stash pop', { git: 'moves', forgets: true }),
  reset: action =>
    shell(oneOf(action, 'git reset --hard', 'git reset --hard HEAD', 'git reset --soft HEAD~1'), {
      git: 'discards',
      forgets: true,
    }),
}

/** @type {Record<string, Maker>} */
export const CALLS = {
  ...COMMANDS,
  read: ({ file }) => read(file),
  cat: action =>
    shell(`${oneOf(action, 'cat', 'cat', 'cat -n')} ${action.file}`, {
      reads: action.file,
      whole: true,
    }),
  excerpt(action) {
    const { file } = action
    const from = 1 + Math.floor(action.place * 20)
    const command = oneOf(
      action,
      `sed -n '${from},${from + 20}p' ${file}`,
      `nl -ba ${file} | sed -n '${from},${from + 20}p'`,
      `head -20 ${file}`,
      `tail -n 15 ${file}`,
    )
    return shell(command, { reads: file })
  },
  grep: action =>
    shell(`grep -n "${oneOf(action, 'cart', 'tax', 'users')}" ${action.file}`, {
      reads: action.file,
    }),
  search: action =>
    shell(oneOf(action, 'grep -rl stock src', 'grep -rn "pricing" src test | head -20')),
  look: action =>
    shell(oneOf(action, 'ls src', 'git status --short', 'git diff', 'git log --oneline -5')),

  edit(action, picture) {
    const old = picture[placeIn(action, picture)]
    const lines = oneOf(action, newLines(action), [old, ...newLines(action, 2)])
    const content = lines.join('\n')
    return { tool: 'edit', file: action.file, old, content, knows: `${old}\n${content}` }
  },
  write: (action, picture) => write(action.file, textOf(rewritten(action, picture))),
  create: action => write(action.name, textOf(newLines({ ...action, file: action.name }, 12))),
  heredoc(action, picture) {
    const knows = textOf(rewritten(action, picture))
    return shell(heredoc(action.file, knows), { knows, replaces: action.file })
  },
  printf(action, picture) {
    const knows = rewritten(action, picture)
      .map(line => `'${line}'`)
      .join(' ')
    return shell(`printf '%s\\n' ${knows} > ${action.file}`, { knows, replaces: action.file })
  },
  sed(action, picture) {
    const at = placeIn(action, picture)
    const [line] = newLines(action)
    const byText = `s/.*${markOf(picture[at]) ?? picture[at]} .*/${line}/`
    const script = oneOf(action, byText, byText, `${at + 1}s/.*/${line}/`)
    return shell(`sed -i '${script}' ${action.file}`, {
      knows: `${picture[at]}\n${line}`,
      replaces: action.file,
      carries: true,
    })
  },
  append(action) {
    const { file } = action
    const [line] = newLines(action)
    const forms = [`echo '${line}' >> ${file}`, `cat >> ${file} <<'EOF'\n${line}\nEOF`]
    return shell(oneOf(action, ...forms), { knows: line })
  },
  scratch: action =>
    shell(heredoc(action.file, textOf(newLines(action, 5))), { replaces: action.file }),
  backUp: ({ file }) => shell(`cp ${file} ${file}.bak`, { replaces: `${file}.bak` }),
  putBack: action =>
    shell(`${oneOf(action, 'mv', 'cp')} ${action.file}.bak ${action.file}`, {
      replaces: action.file,
      forgets: true,
    }),
  dropBackUp: ({ file }) => shell(`rm ${file}.bak`, { replaces: `${file}.bak` }),
  rename: action =>
    shell(`${oneOf(action, 'mv', 'git mv')} ${action.file} ${action.name}`, {
      replaces: action.file,
      carries: true,
      forgets: true,
    }),

  patchScript(action) {
    const [line] = newLines(action)
    return shell(`sh scripts/add-export.sh ${action.file} '${line}'`, { knows: line, opaque: true })
  },
  writeScript(action, picture) {
    const knows = textOf(rewritten(action, picture))
    const script = `require('fs').writeFileSync('${action.file}', \`${knows}\`)`
    return shell(`node - <<'EOF'\n${script}\nEOF`, { knows, opaque: true })
  },
  generate: () => shell('sh scripts/generate.sh', { opaque: true }),
  build: () => shell('npm run build', { opaque: true }),
  testStashed: () =>
    shell('git stash && npm test; git stash pop', { git: 'discards', opaque: true }),
  clean: () => shell('git clean -fd', { git: 'discards', forgets: true }),
}
