// Usage: node floors.js [CHECKOUT]
// Checks that Lua folders and C files depend only downwards, and that what is Linux's alone stays in
// core/os/linux/.
import fs from 'node:fs'
import path from 'node:path'

/** From the top. A folder may use those on lower floors, and those after it on its own. */
const FLOORS = [
  ['cli', 'mcp', 'background', 'server', 'hook', 'operation', 'authoring'],
  ['privacy'],
  ['compat', 'install'],
  ['handoff', 'search', 'skills', 'memory', 'archive', 'workspace'],
  ['session', 'model', 'hosts'],
  ['project', 'policy', 'settings', 'redact', 'script', 'shell', 'document', 'place', 'base'],
]
const ORDER = FLOORS.flat()

/** The floors of core/, from the top. A file that no other floor takes is a mechanism. */
const CORE_FLOORS = ['main', 'bindings', 'runtime', 'mechanisms', 'os', 'helpers']
const CORE_HELPERS = ['alloc', 'table_key', 'utf8', 'windows_path']
const LUA_HEADER = /#\s*include <(lua\b|lualib|lauxlib|luv\/)[^>]*>/

// Functions need no list here: the build declares those that are glibc's alone only in core/os/.
const LINUX_ALONE = [
  /<(linux|asm|bits|gnu)\/[^>]+>/,
  /<sys\/(auxv|epoll|eventfd|fanotify|inotify|personality|pidfd|prctl|sendfile|signalfd)\.h>/,
  /<sys\/(statfs|syscall|sysinfo|sysmacros|timerfd|vfs)\.h>/,
  /<(byteswap|endian|error|features|malloc|mntent|seccomp|syscall)\.h>/,
  /\b(__linux__|__GLIBC__|_GNU_SOURCE)\b/,
  /(?<=["'])\/(proc|sys)\b/,
]

/**
 * @param {string} folder
 * @param {RegExp} wanted
 * @returns {Map<string, string>} the text of each file, by its path from that folder
 */
function readAll(folder, wanted) {
  const names = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()
  return new Map(
    names
      .map(name => name.replaceAll(path.sep, '/'))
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
 * A header and the files that implement it count as one unit, whatever system they are for.
 * @param {string} file its path from core/
 */
const unitOf = file => file.replace(/^os\/\w+\//, 'os/').slice(0, -2)

/** @param {string} unit */
function coreFloorOf(unit) {
  if (CORE_HELPERS.includes(unit)) return 'helpers'
  const [folder] = unit.split('/')
  return CORE_FLOORS.includes(folder) ? folder : 'mechanisms'
}

/** @param {string} source C */
const withoutCommentsAndStrings = source =>
  source.replace(/\/\/.*|\/\*[^]*?\*\/|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'/g, '')

/**
 * @param {Map<string, string>} files
 * @returns {Map<string, string>} the unit that defines each function that is not static
 */
function definitionsIn(files) {
  const units = new Map()
  for (const [file, source] of files) {
    const code = withoutCommentsAndStrings(source)
    for (const [, name] of code.matchAll(/^(?!static\b)\w[\w *]*?\b(\w+)\([^;{]*\)\s*\{/gm)) {
      units.set(name, unitOf(file))
    }
  }
  return units
}

/**
 * Calls count as well as includes, since several files may declare their functions in one header.
 * @param {Map<string, string>} files
 * @returns {Map<string, Set<string>>} the units that each one uses
 */
function usesAmong(files) {
  const definitions = definitionsIn(files)
  const uses = new Map()
  for (const [file, source] of files) {
    const unit = unitOf(file)
    const used = uses.get(unit) ?? new Set()
    for (const [, name] of source.matchAll(/^\s*#\s*include "(.+)"/gm)) {
      const header = [path.join(path.dirname(file), name), name].find(place => files.has(place))
      if (header) used.add(unitOf(header))
    }
    if (file.endsWith('.c')) {
      for (const [word] of withoutCommentsAndStrings(source).matchAll(/(?<!\.|->)\b\w+/g)) {
        if (definitions.has(word)) used.add(definitions.get(word))
      }
    }
    used.delete(unit)
    uses.set(unit, used)
  }
  return uses
}

/** @param {Map<string, Set<string>>} uses */
function* circlesIn(uses) {
  const visited = new Set()
  /**
   * @param {string} unit
   * @param {string[]} trail the units that led here
   * @returns {Generator<string>}
   */
  function* visit(unit, trail) {
    if (trail.includes(unit)) {
      const circle = [...trail.slice(trail.indexOf(unit)), unit]
      yield `core/${unit}: includes and calls go in a circle: ${circle.join(' → ')}`
    } else if (!visited.has(unit)) {
      visited.add(unit)
      for (const next of uses.get(unit) ?? []) yield* visit(next, [...trail, unit])
    }
  }
  for (const unit of uses.keys()) yield* visit(unit, [])
}

/** @param {string} root */
function* cProblems(root) {
  const files = readAll(path.join(root, 'core'), /\.[ch]$/)
  const uses = usesAmong(files)
  yield* circlesIn(uses)
  for (const [unit, used] of uses) {
    const floor = coreFloorOf(unit)
    for (const other of used) {
      const otherFloor = coreFloorOf(other)
      if (CORE_FLOORS.indexOf(otherFloor) < CORE_FLOORS.indexOf(floor)) {
        yield `core/${unit}: uses ${other}, but ${otherFloor} is above ${floor}`
      }
    }
  }
  for (const [file, source] of files) {
    const floor = CORE_FLOORS.indexOf(coreFloorOf(unitOf(file)))
    if (floor > CORE_FLOORS.indexOf('runtime') && LUA_HEADER.test(source)) {
      yield `core/${file}: only bindings and the runtime may know of Lua`
    }
  }
}

/** @param {string} root */
function* systemProblems(root) {
  for (const folder of ['core', 'lua']) {
    const files = readAll(path.join(root, folder), /^(?!os\/(linux|musl)\/).*\.([ch]|lua)$/)
    for (const [file, source] of files) {
      if (source.includes('<libgen.h>')) {
        yield `${folder}/${file}: on macOS the functions of <libgen.h> are not safe in threads`
      }
      for (const pattern of LINUX_ALONE) {
        const found = source.match(pattern)
        if (found) yield `${folder}/${file}: ${found[0]} is Linux's alone; go through core/os/`
      }
    }
  }
}

const root = process.argv[2] ?? '.'
const problems = [...luaProblems(root), ...cProblems(root), ...systemProblems(root)]
for (const problem of problems) console.error(problem)
process.exitCode = problems.length > 0 ? 1 : 0
