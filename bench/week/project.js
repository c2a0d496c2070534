// The repository that the week is spent in, and the programs that it is worked on with.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { createSandbox } from '../../rig/index.js'

const MODULES = 'cart orders pricing routes users stock tax search mail auth config db'.split(' ')

/** The busiest first. */
export const FILES = [
  ...MODULES.flatMap(name => [`src/${name}.js`, `test/${name}.test.js`]),
  ...MODULES.map(name => `src/views/${name}.js`),
  ...['api', 'setup', 'deploy'].map(name => `docs/${name}.md`),
].toSpliced(5, 0, 'README.md')

/** Every line has a mark of its own, by which it is known however it is formatted. */
const MARK = /\b(?:ref|old)\d+\b/g

/** @param {string} text */
export const marksIn = text => text.match(MARK) ?? []
/** @param {string} line @returns {string | undefined} */
export const markOf = line => marksIn(line)[0]
/** @param {string | undefined} content */
export const linesOf = content => content?.split(/\r?\n/).filter(Boolean) ?? []
/** @param {string[]} lines */
export const textOf = (lines, ending = '\n') => lines.map(line => line + ending).join('')
/** @param {string | undefined} content */
export const endingOf = content => (content?.includes('\r\n') ? '\r\n' : '\n')

/** @type {(file: string, mark: string, sloppy?: boolean) => string} */
export function lineFor(file, mark, sloppy) {
  const number = Number(mark.slice(3))
  const topic = MODULES[number % 11]
  if (file.endsWith('.md')) return `The ${topic} service reads ${mark} when it starts.`
  return `export const ${mark} = lookUp(settings, "${topic}", ${number % 97})${sloppy ? '' : ';'}`
}

/** A slow program stops here, and goes on when the others have done what they do meanwhile. */
const TAKE_TIME = 'echo >&3; read -r _ <&3'

const FORMATTER = `${TAKE_TIME}
for word; do
  case $word in -*) continue ;; esac
  grep -rL --include='*.js' --exclude-dir=dist 'generated' "$word" | xargs -r grep -l '[^;]$' |
    xargs -r sed -i 's/\r$//; s/)$/);/'
done`

const PROGRAMS = {
  prettier: FORMATTER,
  eslint: FORMATTER,
  npx: 'exec "$@"',
  npm: `case $* in
  'run format') exec prettier --write . ;;
  'run build') ${TAKE_TIME}; mkdir -p dist; cat src/*.js >dist/app.js ;;
  test) ${TAKE_TIME}; mkdir -p coverage; wc -l src/*.js >coverage/lcov.info
    echo "<testsuite id=\\"$(cat src/*.js test/*.js | cksum)\\"/>" >junit.xml
    echo "$(cat test/*.js | wc -l) passed" ;;
esac`,
}

const SCRIPTS = {
  'scripts/generate.sh': `${TAKE_TIME}
{ echo '// generated'; grep -c export src/views/*.js src/cart.js | sed 's|^|// |'; } >src/index.js
`,
  'scripts/add-export.sh': `before=$(cat "$1")
${TAKE_TIME}
printf '%s\\n%s\\n' "$before" "$2" >"$1"
`,
}

/** @param {import('../../rig/scope.js').Scope} scope */
export function createProject(scope) {
  let marks = 0
  /** @type {(file: string, index: number) => [string, string]} */
  const start = (file, index) => [
    file,
    textOf(Array.from({ length: 15 + ((index * 7) % 40) }, () => lineFor(file, `old${++marks}`))),
  ]
  const date = '2026-03-02T09:00:00Z'
  const box = createSandbox(scope, {
    git: true,
    env: { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
    files: {
      ...Object.fromEntries(FILES.map(start)),
      ...SCRIPTS,
      '.gitignore': 'dist/\ncoverage/\n*.log\n',
    },
  })
  for (const [name, script] of Object.entries(PROGRAMS)) {
    box.write(`${box.home}/bin/${name}`, `#!/bin/sh\n${script}\n`)
    fs.chmodSync(`${box.home}/bin/${name}`, 0o755)
  }
  box.env.PATH = [`${box.home}/bin`, path.dirname(process.execPath), box.env.PATH].join(':')
  return box
}

/**
 * The content of each file outside `.git`, by relative path.
 * @param {string} folder
 */
export function filesIn(
  folder,
  prefix = '',
  found = /** @type {Map<string, string>} */ (new Map()),
) {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const file = `${folder}/${entry.name}`
    if (entry.isFile()) found.set(prefix + entry.name, fs.readFileSync(file, 'utf8'))
    else if (entry.name !== '.git') filesIn(file, `${prefix}${entry.name}/`, found)
  }
  return found
}

/**
 * Runs a command line and gives its output, whatever its exit code.
 * @param {string} command
 * @param {{ cwd: string, env: NodeJS.ProcessEnv }} where
 * @param {() => unknown} [meanwhile] is awaited while a slow program runs
 */
export async function bash(command, where, meanwhile = () => {}) {
  const child = spawn('bash', ['-c', command], {
    ...where,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  })
  let output = ''
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', text => (output += text))
  const pauses = /** @type {import('node:stream').Duplex} */ (child.stdio[3])
  pauses.on('data', async () => {
    await meanwhile()
    pauses.write('\n')
  })
  await once(child, 'close')
  return output
}
