// Prints results as Markdown tables, ready for the docs.
import { quick } from './measure.js'

/** @param {string | number | undefined} value */
function format(value = '') {
  if (typeof value === 'string') return value
  const digits =
    Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 }
  return value.toLocaleString('en-US', digits)
}

/**
 * @param {string} title
 * @param {Record<string, string | number | undefined>[]} rows their keys head the columns
 */
export function table(title, rows) {
  const headings = [...new Set(rows.flatMap(Object.keys))]
  const body = rows.map(row => headings.map(heading => format(row[heading])))
  const widths = headings.map((heading, column) =>
    Math.max(heading.length, ...body.map(cells => cells[column].length)),
  )
  const lines = [headings, widths.map(width => '-'.repeat(width)), ...body].map(
    cells => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`,
  )
  console.log(`\n${title}\n\n${lines.join('\n')}`)
}

/**
 * @typedef {object} Target
 * @property {string} name
 * @property {number} value what was measured, usually a ratio to a peer in the same run
 * @property {string} [unit] `x` unless given
 * @property {number} [atMost]
 * @property {number} [atLeast]
 */

/**
 * Prints each figure against its target. A miss makes the benchmark exit 1, except with --quick.
 * @param {Target[]} list
 */
export function targets(list) {
  const rows = list.map(({ name, value, unit = 'x', atMost, atLeast }) => {
    const met = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity)
    if (!met && !quick) process.exitCode = 1
    const bound = atMost === undefined ? `at least ${format(atLeast)}` : `at most ${format(atMost)}`
    return {
      Figure: name,
      Measured: `${format(value)} ${unit}`,
      Target: `${bound} ${unit}`,
      Result: met ? 'met' : 'MISSED',
    }
  })
  table(quick ? 'Targets (small sizes, so not judged)' : 'Targets', rows)
}
