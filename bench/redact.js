// How the built-in redaction's time grows with its input, on ordinary and on hostile text.
//
//   scripts/setup node bench/redact.js --score FILE [--show]
//
// scores it instead on JSON lines of {"text", "secret"}, where a line with no secret is innocent.
import fs from 'node:fs'
import { parseArgs } from 'node:util'
import { createSandbox, size, succeeded, table, targets, withScope } from './support/index.js'

const LARGE_MB = size(10, 0.4)
const GROWTH = 4
const MS_PER_TICK = 10
const RUNS = size(2, 1)
/** So many characters of a secret, side by side, count as a leak. */
const PART = 4

/** @param {string} file */
const source = file => fs.readFileSync(new URL(`../${file}`, import.meta.url), 'utf8')

/**
 * What each text begins with, and what is repeated after that.
 * @type {Record<string, [string, string | Buffer]>}
 */
const TEXTS = {
  'Source code': ['', source('lua/workspace/tracker.lua') + source('bridge/engine.js')],
  Prose: ['', source('docs/memory.md') + source('README.zh.md')],
  'Innocent lines about secrets': ['', source('tests/fixtures/redaction/innocent.txt')],
  'A secret on each line': ['', 'DB_PASSWORD=hunter22\n'],
  'One run of letters': ['password token key curl mysql :// -----BEGIN PRIVATE KEY ', 'a'],
  'One run of spaces': ['password secret: login', ' '],
  'Empty lines': ['password: machine login PRIVATE KEY', '\n'],
  'One value': ['password=', 'a1.'],
  'Keywords alone': ['', 'password'],
  'Keywords as words': ['', 'the password token key 密码 '],
  'Nested assignments': ['', 'token_url=$x/token=$y/'],
  'An unclosed quote': ['password="', 'a \\" '],
  'Unclosed quotes': ['', `token='"secret=\\"key=\`(`],
  'Unclosed key blocks': ['', '-----BEGIN PRIVATE KEY-----\n'],
  'Base64 with no end': ['PRIVATE KEY\n', `${'Ab1/'.repeat(16)}\n`],
  'Ids among keywords': ['', 'token id=q7Xk2Lm9Zr4Tb8Wn3Vc6 '],
  Prefixes: ['', 'eyJ-sk-hf_-xoxb'],
  Addresses: ['', 'a://b:c'],
  Commands: ['', 'mysql curl login echo '],
  'Invalid UTF-8': ['', Buffer.from('token=\xe5\xaf \xff密\xc3', 'latin1')],
}

/**
 * As a Lua string.
 * @param {string | Buffer} text
 */
const literal = text => `"${Buffer.from(text).toString('hex').replace(/../g, '\\x$&')}"`

/**
 * @param {import('../rig/sandbox.js').Sandbox} sandbox
 * @param {string[]} statements
 */
async function evaluate(sandbox, statements) {
  const result = await sandbox.run(['repl'], { input: statements.join('\n') + '\n' })
  succeeded(result)
  return result.stdout
}

/** The processor time of all the children that have ended, which a busy machine hardly changes. */
function childrenMs() {
  const stat = fs.readFileSync('/proc/self/stat', 'utf8')
  const [user, system] = stat
    .slice(stat.lastIndexOf(') ') + 2)
    .split(' ')
    .slice(13)
  return (Number(user) + Number(system)) * MS_PER_TICK
}

/** @param {import('../rig/sandbox.js').Sandbox} sandbox */
async function measureGrowth(sandbox) {
  /**
   * The least of several runs.
   * @param {[string, string | Buffer]} text
   * @param {number} megabytes
   */
  async function leastMs([start, unit], megabytes) {
    const times = Math.ceil((megabytes * 1e6) / Buffer.byteLength(unit))
    const statement = `#redact(${literal(start)} .. (${literal(unit)}):rep(${times}))`
    let least = Infinity
    for (let run = 0; run < RUNS; run++) {
      const before = childrenMs()
      await evaluate(sandbox, [statement])
      least = Math.min(least, childrenMs() - before)
    }
    return Math.max(least, MS_PER_TICK)
  }

  const rows = []
  for (const [name, text] of Object.entries(TEXTS)) {
    const [small, large] = [await leastMs(text, LARGE_MB / GROWTH), await leastMs(text, LARGE_MB)]
    rows.push({ Text: name, ms: large, 'MB/s': (LARGE_MB * 1000) / large, Growth: large / small })
  }
  table(`${LARGE_MB} MB in processor time, and its ratio to a quarter of the text`, rows)
  const steepest = Math.max(...rows.map(row => row.Growth))
  targets([{ name: 'Steepest growth (linear is 4, quadratic 16)', value: steepest, atMost: 6 }])
}

/**
 * Parts that the text also holds outside the secret do not count.
 * @param {{ text: string, secret: string }} labelled
 * @param {string} redacted
 */
function leaks({ text, secret }, redacted) {
  const around = text.replaceAll(secret, '\0')
  const left = redacted.replaceAll(/\[redacted[a-z-]*\]/g, '\0')
  const parts = Array.from({ length: Math.max(1, secret.length - PART + 1) }, (_, at) =>
    secret.slice(at, at + PART),
  )
  return redacted === text || parts.some(part => left.includes(part) && !around.includes(part))
}

/**
 * @param {import('../rig/sandbox.js').Sandbox} sandbox
 * @param {string} file
 * @param {boolean} show the lines that went wrong
 */
async function score(sandbox, file, show) {
  const lines = fs.readFileSync(file, 'utf8').trim().split('\n')
  const set = lines.filter(line => line.trim()).map(line => JSON.parse(line))
  const asHex = 'function(byte) return ("%02x"):format(byte:byte()) end'
  const statements = set.map(({ text }) => `print((redact(${literal(text)}):gsub(".", ${asHex})))`)
  const answers = (await evaluate(sandbox, statements)).split('\n')
  const results = set.map((labelled, index) => {
    const redacted = Buffer.from(answers[index], 'hex').toString()
    const wrong = labelled.secret ? leaks(labelled, redacted) : redacted !== labelled.text
    if (wrong && show) console.log(JSON.stringify({ ...labelled, redacted }))
    return { isSecret: Boolean(labelled.secret), wrong }
  })

  /**
   * @param {string} name
   * @param {boolean} isSecret
   * @param {number} atMost
   */
  function share(name, isSecret, atMost) {
    const all = results.filter(result => result.isSecret === isSecret)
    const wrong = all.filter(result => result.wrong).length
    const value = (100 * wrong) / Math.max(1, all.length)
    return { name: `${name}: ${wrong} of ${all.length}`, value, unit: '%', atMost }
  }
  targets([share('Secrets missed', true, 5), share('Innocent lines touched', false, 2)])
}

const { values } = parseArgs({
  options: { score: { type: 'string' }, show: { type: 'boolean' }, quick: { type: 'boolean' } },
})
await withScope(async scope => {
  const sandbox = createSandbox(scope)
  if (values.score) await score(sandbox, values.score, values.show ?? false)
  else await measureGrowth(sandbox)
})
