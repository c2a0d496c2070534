// Logs as release 1.0.0 left them in DSH's store, and as they should be once repaired.
import fs from 'node:fs'
import path from 'node:path'
import zlib from 'node:zlib'
import { withSlashes } from '../../rig/target.js'
import { sessionLog } from './session-logs.js'

export const NOTICE = {
  kind: 'workspace-change-awareness',
  form: 'notice',
  summary: '1 file changed',
  category: 'files',
  fingerprint: '9f2c41d07b6ae853',
  throughRevision: 4,
}

export const HANDOFF = {
  kind: 'project-handoff',
  form: 'notice',
  summary: 'Handoff from session session-1.',
  version: 1,
  parent: 'session-1',
  language: 'en',
  inARow: 2,
  userMessages: ['Never reorder the rows.', '提交前必须运行测试。'],
}

/** @param {any} source */
export const mended = ({ kind, summary }) => ({
  kind: 'plugin',
  plugin: kind,
  form: 'notice',
  summary,
})

/** @param {string} text @param {object} source */
export const message = (text, source) => ({
  id: 'm1',
  role: 'user',
  content: [{ type: 'text', text }],
  source,
})

/** @param {string} text @param {object} source */
export const entered = (text, source) => ({
  type: 'user/message',
  data: message(text, source),
  surfaceOp: 'append',
})

/**
 * A log with both of our kinds, in every place that holds a source.
 * @param {string} id
 * @param {(source: any) => object} [spell] `mended` gives the repaired log
 * @param {object} [more] header fields
 */
export function spoiltLog(id, spell = source => source, more = {}) {
  const handoff = message('Handoff from session session-1.\nCarry on.', spell(HANDOFF))
  const prompt = message('Water the mint.', { kind: 'user' })
  const notice = message('modified: "a.txt"', spell(NOTICE))
  const events = [
    { type: 'agent/inbox/spliced', data: { target: 'next-turn', inserted: [handoff] } },
    { type: 'turn/start', data: { turn: 1 } },
    { type: 'user/message', data: handoff, surfaceOp: 'append' },
    { type: 'user/message', data: prompt, surfaceOp: 'append' },
    { type: 'session/title-llm-request', data: { messages: [prompt, handoff] } },
    { type: 'agent/inbox/spliced', data: { inserted: [notice, prompt, notice] } },
    { type: 'user/message', data: notice, surfaceOp: 'append' },
    { type: 'turn/end', data: { turn: 1, reason: { kind: 'completed' } } },
  ]
  return sessionLog(id, events, more)
}

/** @param {string | Buffer} text */
export const frame = (text, level = 3) =>
  zlib.zstdCompressSync(text, {
    params: {
      [zlib.constants.ZSTD_c_checksumFlag]: 1,
      [zlib.constants.ZSTD_c_compressionLevel]: level,
    },
  })

/** A frame for each line. @param {string} text */
export const inFrames = text => Buffer.concat(text.split(/(?<=\n)/).map(line => frame(line)))

/** Each whole frame's bytes and text. @param {Buffer} bytes */
export function framesOf(bytes) {
  const frames = []
  while (bytes.length > 0) {
    const { buffer, engine } = /** @type {any} */ (zlib.zstdDecompressSync(bytes, { info: true }))
    frames.push({ bytes: bytes.subarray(0, engine.bytesWritten), text: buffer.toString() })
    bytes = bytes.subarray(engine.bytesWritten)
  }
  return frames
}

/** @param {string} file */
export function textOf(file) {
  const bytes = fs.readFileSync(file)
  if (!file.endsWith('.zstd')) return bytes.toString()
  return framesOf(bytes).reduce((all, { text }) => all + text, '')
}

/**
 * Puts a log in the sandbox's default DSH home, and gives its path.
 * @param {import('../../rig/sandbox.js').Sandbox} sandbox
 * @param {string} id
 * @param {string | Buffer} [log] text is compressed if `name` calls for it
 */
export function store(sandbox, id, log = spoiltLog(id), name = 'session.jsonl.zstd') {
  const file = sandbox.path(sandbox.home, '.dsh/sessions/--srv-garden--', id, name)
  sandbox.write(file, typeof log === 'string' && name.endsWith('.zstd') ? inFrames(log) : log)
  return file
}

/** Every file under a folder, with its bytes. @param {string} folder */
export function filesUnder(folder) {
  if (!fs.existsSync(folder)) return {}
  const files = fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter(entry => entry.isFile())
    .map(entry => withSlashes(path.join(entry.parentPath, entry.name)))
  return Object.fromEntries(files.map(file => [file, fs.readFileSync(file)]))
}

/**
 * Runs `repair --yes`, and gives how many logs it repaired, left unchanged and failed at.
 * @param {import('../../rig/sandbox.js').Sandbox} sandbox
 * @param {import('../../rig/process.js').RunOptions} [options]
 */
export async function repairCounts(sandbox, options) {
  const { repaired, unchanged, failed } = await sandbox.json(['repair', '--yes'], options)
  return [repaired, unchanged, failed]
}
