// Compares what the engine gives with what a release gave: by shape, and never by wording.

export const RELEASE = '1.0.0'

/** Keys whose values a program tells apart, so that they must stay as they were. */
const ENUMERATED = new Set(
  `acknowledged action aliases area by category change changed choices code form jsonrpc kind layer
   method name names ok origin outcome protocol role state status trigger type`.split(/\s+/),
)
/** The same, where the value is a boolean: elsewhere `written` is a time or a list of files. */
const FLAGS = new Set(['written', 'saved', 'retry'])
/** Lists that must stay empty if they were. */
const COMPLAINTS = new Set(['problems', 'faults'])

function typeOf(value) {
  if (value === null) return 'null'
  return Array.isArray(value) ? 'array' : typeof value
}

/**
 * Each way in which `now` would break a program that was written for `then`. New keys and new
 * items are fine, and so is another order.
 * @returns {string[]}
 */
export function breaks(then, now, path = '', key = '') {
  if (now === undefined && then !== undefined) return [`${path} is missing`]
  if (typeOf(then) !== typeOf(now)) return [`${path} was ${typeOf(then)}, and is ${typeOf(now)}`]
  if (Array.isArray(then)) {
    if (COMPLAINTS.has(key) && then.length === 0 && now.length > 0)
      return [`${path} was empty, and is ${JSON.stringify(now)}`]
    return then.flatMap((item, index) => breaksOfNearest(item, now, `${path}[${index}]`, key))
  }
  if (typeOf(then) === 'object')
    return Object.keys(then).flatMap(name => breaks(then[name], now[name], `${path}.${name}`, name))
  const isFixed = ENUMERATED.has(key) || (FLAGS.has(key) && typeof then === 'boolean')
  if (isFixed && then !== now) return [`${path} was ${then}, and is ${now}`]
  return []
}

function breaksOfNearest(item, candidates, path, key) {
  let nearest
  for (const candidate of candidates) {
    const found = breaks(item, candidate, path, key)
    if (found.length === 0) return []
    if (!nearest || found.length < nearest.length) nearest = found
  }
  return nearest ?? [`${path} is missing`]
}

/** Plays recorded steps again, and gives the breaks in their outcomes. */
export async function replay(player, recorded) {
  const found = []
  for (const { step, outcome } of recorded) {
    const label = JSON.stringify(step).slice(0, 120)
    found.push(...breaks(outcome, await player.play(step), `${label} `))
  }
  return found
}

/** `now` without the keys that `then` lacks, for comparing values while allowing new keys. */
export function cutTo(then, now) {
  if (typeOf(then) !== typeOf(now)) return now
  if (Array.isArray(now)) return now.map((item, index) => cutTo(then[index], item))
  if (typeOf(now) !== 'object') return now
  return Object.fromEntries(Object.keys(then).map(key => [key, cutTo(then[key], now[key])]))
}
