// Reads the session logs that DSH keeps for itself.
import fs from 'node:fs'
import path from 'node:path'
import zlib from 'node:zlib'

/**
 * Every log in a DSH home.
 * @param {string} dshHome
 */
export function storedLogs(dshHome) {
  const folder = path.join(dshHome, 'sessions')
  if (!fs.existsSync(folder)) return []
  return fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter(name => /\.jsonl(\.zstd)?$/.test(name))
    .map(name => readLog(path.join(folder, name)))
}

/**
 * One log, plain or compressed. Packed rows are left packed.
 * @param {string} file
 * @returns {{ file: string, header: any, rows: any[] }}
 */
export function readLog(file) {
  const bytes = fs.readFileSync(file)
  const text = (file.endsWith('.zstd') ? decompressFrames(bytes) : bytes).toString()
  const [header, ...rows] = text
    .split('\n')
    .filter(Boolean)
    .map(line => JSON.parse(line))
  return { file, header, rows }
}

/**
 * Node decodes only one frame a call.
 * @param {Buffer} bytes
 */
function decompressFrames(bytes) {
  const frames = []
  while (bytes.length > 0) {
    const { buffer, engine } = /** @type {any} */ (zlib.zstdDecompressSync(bytes, { info: true }))
    frames.push(buffer)
    bytes = bytes.subarray(engine.bytesWritten)
  }
  return Buffer.concat(frames)
}
