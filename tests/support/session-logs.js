// Small session logs, and what their archives should look like.

export const LOGS = '.agents/memory/session-logs'
export const INDEX = `${LOGS}/INDEX.md`
export const ERRORS = '.agents/memory/errors.log'
export const MARCH_2 = Date.parse('2026-03-02T09:15:00.000Z')

/** @param {string} id @param {object} [more] */
export const header = (id, more) => ({
  type: 'session',
  version: 0,
  id,
  createdAt: MARCH_2,
  cwd: '/srv/garden',
  ...more,
})

/** @param {string} text */
export const said = (text, kind = 'user') => ({
  type: 'user/message',
  data: { role: 'user', content: [{ type: 'text', text }], source: { kind } },
})

/** @param {string} text */
export const toolSaid = text => ({
  type: 'tool/result',
  data: { message: { content: [{ type: 'tool-result', content: [{ type: 'text', text }] }] } },
})

/** @param {string} title */
export const titled = title => ({ type: 'session/title', data: { title } })

/**
 * Gives events their `seq` and `time`.
 * @param {{ type: string }[]} events
 */
export const numbered = (events, first = 0) =>
  events.map(({ type, ...rest }, index) => ({
    type,
    seq: first + index,
    time: MARCH_2 + 337 * (first + index),
    ...rest,
  }))

/** @param {object[]} rows */
export const toLines = rows => rows.map(row => `${JSON.stringify(row)}\n`).join('')

/**
 * @param {string} id
 * @param {{ type: string }[]} [events]
 * @param {object} [more] header fields
 */
export const sessionLog = (id, events = [said('Water the mint.')], more = {}) =>
  toLines([header(id, more), ...numbered(events)])

/**
 * The blocks of session.md, worked out by JavaScript.
 * @param {any[]} events
 */
export const expectedBlocks = events =>
  events
    .map((event, index) => {
      const time = event.time ?? event.time0
      const date = typeof time === 'number' ? new Date(time).toISOString() : 'unknown time'
      const json = JSON.stringify(event, null, 2)
      return `\n### ${index + 1}. ${event.type ?? 'unknown'} — ${date}\n\n~~~~json\n${json}\n~~~~\n`
    })
    .join('')

/**
 * @param {import('../../rig/sandbox.js').Sandbox} sandbox
 * @param {string} folder the safe id
 */
export function readArchive(sandbox, folder) {
  const jsonl = sandbox.read(`${LOGS}/${folder}/session.jsonl`)
  const [first, ...events] = jsonl
    .split('\n')
    .filter(line => line.trim())
    .map(line => JSON.parse(line))
  return {
    jsonl,
    header: first,
    events,
    get markdown() {
      return sandbox.read(`${LOGS}/${folder}/session.md`)
    },
    get blocks() {
      return this.markdown.slice(this.markdown.indexOf('\n### '))
    },
  }
}

/** @param {import('../../rig/sandbox.js').Sandbox} sandbox */
export const readIndex = sandbox =>
  [...sandbox.read(INDEX).matchAll(/^- \[(.+?)\]\(.+?\) — (.+?) — (.*)$/gm)].map(
    ([, id, date, title]) => ({ id, date, title }),
  )
