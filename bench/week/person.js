// The person, whose editor always shows what is on disk.
/** @import { Sandbox } from '../../rig/sandbox.js' */
import fs from 'node:fs'
import { COMMANDS, newLines, oneOf, placeIn } from './calls.js'
import { MARKS_AN_ACTION } from './plan.js'
import { bash, endingOf, linesOf, textOf } from './project.js'

/**
 * Does one planned thing, and says what it was.
 * @param {Sandbox} box
 * @param {import('./plan.js').Action} action
 */
export async function act(box, action) {
  const { kind } = action
  const command = COMMANDS[kind]?.(action).command
  if (command) {
    await bash(command, { cwd: box.project, env: box.env })
    return `$ ${command}`
  }
  const file = kind === 'create' ? action.name : action.file
  const content = box.exists(file) ? box.read(file) : ''
  const lines = linesOf(content)
  const counts = { longEdit: [MARKS_AN_ACTION], create: [12], crlf: [1, 0] }[kind] ?? [1, 1, 2, 4]
  const count = oneOf(action, ...counts)
  const added = newLines({ ...action, file }, count)
  lines.splice(placeIn(action, lines), oneOf(action, 1, 0, 0), ...added)
  const text = textOf(lines, kind === 'crlf' ? '\r\n' : endingOf(content))
  // Some editors write in place, and some rename a new file over the old.
  if (action.place < 0.5) box.write(file, text)
  else {
    box.write(`${file}~`, text)
    fs.renameSync(box.path(`${file}~`), box.path(file))
  }
  return `${kind} ${file}: ${count} new from ref${action.mark}`
}
