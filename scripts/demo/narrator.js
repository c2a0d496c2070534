// How the demo looks in a terminal.
import { styleText } from 'node:util'

const WIDTH = Math.min(Math.max(process.stdout.columns || 100, 60), 100)
const ACTOR_WIDTH = 11
const BAR = styleText('cyan', '│')

/**
 * Breaks long lines at spaces, keeping each line's indent.
 * @param {string} text
 * @param {number} width
 * @returns {string[]}
 */
const wrap = (text, width) =>
  text.split('\n').flatMap(line => {
    const indent = ' '.repeat(line.search(/\S|$/))
    const piece = new RegExp(`\\S.{0,${width - indent.length - 1}}(?= |$)|\\S+`, 'gu')
    return (line.match(piece) ?? ['']).map(part => indent + part)
  })

/** @param {string} text */
export const narrate = text => console.log(wrap(text, WIDTH).join('\n'))

/**
 * @param {string} title
 * @param {string} point what the scene is there to show
 */
export function heading(title, point) {
  console.log(`\n\n${styleText('bold', title)}`)
  narrate(`${point}\n`)
}

/**
 * @param {string} actor
 * @param {string} action
 */
export function act(actor, action) {
  for (const [index, line] of wrap(action, WIDTH - ACTOR_WIDTH - 3).entries()) {
    console.log(`  ${styleText('dim', (index ? '' : actor).padEnd(ACTOR_WIDTH))} ${line}`.trimEnd())
  }
}

/**
 * Shows text that the model received, with the lines that hold a highlight in colour.
 * @param {string} caption
 * @param {string} text
 * @param {string[]} highlights
 */
export function quote(caption, text, highlights) {
  console.log(`\n  ${styleText('cyan', `┌ ${caption}`)}`)
  for (const line of text.trimEnd().split('\n')) {
    const stressed = highlights.some(part => line.includes(part))
    for (const part of wrap(line, WIDTH - 4)) {
      console.log(`  ${BAR} ${stressed ? styleText('yellow', part) : part}`.trimEnd())
    }
  }
  console.log(`  ${styleText('cyan', '└')}\n`)
}
