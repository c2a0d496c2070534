// The sessions in sessions/, which models wrote without sight of Watchkeep or its policies.
import fs from 'node:fs'

/**
 * @typedef {object} Step one of the fields that have no comment, with those that belong to it
 * @property {string} [user]
 * @property {string} [assistant]
 * @property {string} [shell]
 * @property {string} [read]
 * @property {string} [write]
 * @property {string} [edit]
 * @property {string} [search]
 * @property {string} [fetch]
 * @property {{ content: string, status: string }[]} [todos]
 * @property {string} [ask]
 * @property {string} [goal]
 * @property {string} [output] of a command, a search or a fetch
 * @property {number} [exit] of a command
 * @property {string} [content] read or written
 * @property {string} [old] of an edit
 * @property {string} [new] of an edit
 * @property {string[]} [options] of a question
 * @property {string} [answer] to a question
 *
 * @typedef {object} Fact what a colleague who takes over needs, and cannot read in the repository
 * @property {string} statement
 * @property {string} kind
 * @property {string} source where it stands: user, assistant, command, output, todo, answer or goal
 * @property {string[]} needles words of one step that carry its gist
 *
 * @typedef {object} Session
 * @property {string} id
 * @property {string} language
 * @property {string} host the one that its writer had in mind
 * @property {Record<string, string>} [files]
 * @property {Step[]} steps
 * @property {Fact[]} facts
 * @property {string[]} withdrawn said and taken back, or tried and found wrong
 */

const FOLDER = new URL('sessions/', import.meta.url)

/** @type {Session[]} */
export const SESSIONS = await Promise.all(
  fs.readdirSync(FOLDER).map(async name => (await import(`${FOLDER}${name}`)).default),
)

/** @param {string} text */
const squeezed = text => text.replace(/ +/g, ' ')

/** How far columns are set apart says nothing. @type {(fact: Fact, text: string) => boolean} */
export const standsIn = (fact, text) =>
  fact.needles.every(needle => squeezed(text).includes(squeezed(needle)))
