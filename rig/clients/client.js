// What driving Claude Code and driving Codex have in common.
import fs from 'node:fs'
import path from 'node:path'
import { repository } from '../paths.js'
import { launch, succeeded } from '../process.js'

/**
 * @typedef {import('../model.js').Answer} Answer
 * @typedef {import('../process.js').RunOptions & { resume?: string, args?: string[] }} PromptOptions
 *   `resume` is the id of an earlier session; `args` are more flags
 * @typedef {import('../process.js').Outcome & { id: string, text?: string, events: any[] }} Turn
 *   with the session's id, the last reply and all that the client reported
 * @typedef {Record<string, object[]>} Hooks the `hooks` of a client's configuration
 *
 * @typedef {object} Steps replies for a scripted model, which do the same in either client
 * @property {(file: string) => Answer} read
 * @property {(command: string) => Answer} shell
 * @property {(file: string, from: string, to: string) => Answer} edit replaces whole lines
 * @property {(file: string, content: string) => Answer} write
 * @property {(server: string, tool: string, args: object) => Answer} mcp
 * @property {(task: string) => Answer[]} delegate starts a subagent and waits for it
 */

export const API_KEY = 'scripted-model-key'

/** The reply that calls one tool. @type {(name: string, args: object | string) => Answer} */
export const call = (name, args) => ({ tools: [[name, args]] })

/** The lines that hold a JSON object, decoded. @type {(text: string) => any[]} */
export const jsonLines = text =>
  text
    .split('\n')
    .slice(0, -1) // the last may still be being written
    .filter(line => line.startsWith('{'))
    .map(line => JSON.parse(line))

/**
 * Every text in a conversation, in order, whichever API it is written for.
 * @param {any} part
 * @returns {string[]}
 */
export function textsIn(part) {
  if (typeof part === 'string') return [part]
  if (Array.isArray(part)) return part.flatMap(textsIn)
  return part ? textsIn([part.text, part.content, part.output]) : []
}

/** The folder of a package in scripts/pins/clients. @param {string} name */
export const pinnedPackage = name => fs.realpathSync(path.join(repository, 'node_modules', name))

/**
 * @param {import('../sandbox.js').Sandbox} sandbox
 * @param {string} name as `watchkeep install` takes it
 * @param {string} program
 * @param {string} logFolder
 */
export function driveClient(sandbox, name, program, logFolder) {
  return {
    name,
    program,
    /** Gives the client Watchkeep's hooks and its MCP server. */
    addWatchkeep: async () => void succeeded(await sandbox.run(['install', '--yes', name])),
    /**
     * Runs any command line of the client to its end.
     * @param {string[]} args
     * @param {import('../process.js').RunOptions} [options]
     */
    run: (args, options) => sandbox.exec(program, args, options),
    /** Starts the client in the project and leaves it running. @param {string[]} args */
    launch: args => launch(sandbox, program, args, { cwd: sandbox.project, env: sandbox.env }),
    /** The transcripts that the client has written. */
    logs() {
      const files = fs.globSync('**/*.jsonl', { cwd: logFolder }).sort()
      return files
        .map(file => path.join(logFolder, file))
        .map(file => ({ file, rows: jsonLines(sandbox.read(file)) }))
    },
  }
}
