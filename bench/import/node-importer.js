// The peer: an importer as one would write it in Node, for zips of one entry. Like Watchkeep it
// validates each line, writes the JSONL and the Markdown, and syncs both.
// Usage: node node-importer.js OUTPUT_FOLDER ZIP…
import fs from 'node:fs'
import path from 'node:path'
import { inflateRawSync } from 'node:zlib'

const LOCAL_HEADER_BYTES = 30

/** @param {any} event @param {number} index */
function block(event, index) {
  const heading = `### ${index + 1}. ${event.type} — ${new Date(event.time).toISOString()}`
  return `\n${heading}\n\n~~~~json\n${JSON.stringify(event, null, 2)}\n~~~~\n`
}

const [output, ...zips] = process.argv.slice(2)
for (const file of zips) {
  const packed = fs.readFileSync(file)
  const start = LOCAL_HEADER_BYTES + packed.readUInt16LE(26) + packed.readUInt16LE(28)
  const log = inflateRawSync(packed.subarray(start))
  const lines = log.toString().trimEnd().split('\n')
  const [header, ...events] = lines.map(line => JSON.parse(line))
  const folder = path.join(output, header.id)
  fs.mkdirSync(folder, { recursive: true })
  fs.writeFileSync(path.join(folder, 'session.md'), events.map(block).join(''), { flush: true })
  fs.writeFileSync(path.join(folder, 'session.jsonl'), log, { flush: true })
}
