// Usage: node floors.js [CHECKOUT]
// Checks that Lua folders depend only downwards, and that no C files include each other in a circle.
import fs from 'node:fs'
import path from 'node:path'

/** From the top. A folder may use those on lower floors, and those after it on its own. */
const FLOORS = [
  ['cli', 'server', 'authoring', 'operation'],
  ['compat'],
  ['handoff', 'search', 'skills', 'memory', 'archive', 'workspace'],
  ['session', 'model', 'hosts'],
  ['project', 'policy', 'settings', 'redact', 'script', 'place', 'base'],
]
const ORDER = FLOORS.flat()

/**
 * @param {string} folder
 * @param {RegExp} wanted
 * @returns {Map<string, string>} the text of each file, by its path from that folder
 */
function readAll(folder, wanted) {
  const names = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()
  return new Map(
    names
      .filter(name => wanted.test(name))
      .map(name => [name, fs.readFileSync(path.join(folder, name), 'utf8')]),
  )
}

/**
 * Jobs name their module in a string, and some modules are found by a prefix, so any string that
 * spells a module or a folder of them counts.
 * @param {string} source
 * @param {Map<string, string>} files
 * @returns {string[]} paths from lua/, without the extension
 */
function modulesNamedIn(source, files) {
  const code = source.replace(/^\s*--.*$/gm, '')
  const required = [...code.matchAll(/\brequire\(?\s*"([\w.-]+)"/g)]
  const spelt = [...code.matchAll(/"(\w+\.[\w.-]*)"/g)]
  const names = new Set([...required, ...spelt].map(([, name]) => name.replaceAll('.', '/')))
  return [...names].filter(name => {
    if (name.endsWith('/')) return [...files.keys()].some(file => file.startsWith(name))
    return files.has(`${name}.lua`) || files.has(`${name}/init.lua`)
  })
}

/**
 * @param {string} file
 * @param {string} used
 * @param {Map<string, string>} files
 * @returns {string | undefined} why the one may not use the other
 */
function objection(file, used, files) {
  const [[folder], [usedFolder, host]] = [file.split('/'), used.split('/')]
  if (ORDER.indexOf(usedFolder) < ORDER.indexOf(folder)) return `${usedFolder} is above ${folder}`
  const isOneHost = usedFolder === 'hosts' && files.has(`hosts/${host}/init.lua`)
  if (isOneHost && folder !== 'compat' && !file.startsWith(`hosts/${host}/`)) {
    return 'only compat may name one host; ask the module hosts for the ability'
  }
}

/** @param {string} root */
function* luaProblems(root) {
  const files = readAll(path.join(root, 'lua'), /^(?!types\/).*\.lua$/)
  for (const [file, source] of files) {
    if (!ORDER.includes(file.split('/')[0])) {
      yield `lua/${file}: its folder is on no floor; add it to scripts/lib/floors.js`
      continue
    }
    for (const used of modulesNamedIn(source, files)) {
      const why = objection(file, used, files)
      if (why) yield `lua/${file}: uses ${used.replaceAll('/', '.')}, but ${why}`
    }
  }
}

/**
 * A header and the file that implements it count as one unit.
 * @param {string} root
 * @returns {Map<string, Set<string>>} the units that each one includes
 */
function includesOf(root) {
  const files = readAll(path.join(root, 'core'), /\.[ch]$/)
  /** @param {string} file */
  const unitOf = file => file.slice(0, -2)
  const includes = new Map([...files.keys()].map(file => [unitOf(file), new Set()]))
  for (const [file, source] of files) {
    for (const [, name] of source.matchAll(/^\s*#\s*include "(.+)"/gm)) {
      const header = [path.join(path.dirname(file), name), name].find(place => files.has(place))
      if (header && unitOf(header) !== unitOf(file)) includes.get(unitOf(file))?.add(unitOf(header))
    }
  }
  return includes
}

/** @param {string} root */
function* cProblems(root) {
  const includes = includesOf(root)
  const visited = new Set()
  /**
   * @param {string} unit
   * @param {string[]} trail the units that led here
   * @returns {Generator<string>}
   */
  function* visit(unit, trail) {
    if (trail.includes(unit)) {
      const circle = [...trail.slice(trail.indexOf(unit)), unit]
      yield `core/${unit}: includes go in a circle: ${circle.join(' → ')}`
    } else if (!visited.has(unit)) {
      visited.add(unit)
      for (const next of includes.get(unit) ?? []) yield* visit(next, [...trail, unit])
    }
  }
  for (const unit of includes.keys()) yield* visit(unit, [])
}

const root = process.argv[2] ?? '.'
const problems = [...luaProblems(root), ...cProblems(root)]
for (const problem of problems) console.error(problem)
process.exitCode = problems.length > 0 ? 1 : 0
