// Writes zips the way DSH exports them: sizes and checksums follow the data, not the local header.
import { crc32, deflateRawSync } from 'node:zlib'

const HAS_DATA_DESCRIPTOR = 0x08
const UTF8_NAMES = 0x800
const SEE_ZIP64_FIELD = 0xffffffff

/** @param {...[number, number]} fields each a width in bytes and a value */
function record(...fields) {
  return Buffer.concat(
    fields.map(([width, value]) => {
      const bytes = Buffer.alloc(width)
      bytes.writeUIntLE(value, 0, width)
      return bytes
    }),
  )
}

/**
 * @param {Record<string, string | Buffer>} files
 * @param {{ stored?: boolean, checksum?: number, size?: number }} [options] the last two replace
 *   the true ones
 */
export function zip(files, { stored = false, checksum, size } = {}) {
  const bodies = []
  const directory = []
  let offset = 0
  for (const [path, content] of Object.entries(files)) {
    const name = Buffer.from(path)
    const data = stored ? Buffer.from(content) : deflateRawSync(content)
    const kind = record([2, 20], [2, HAS_DATA_DESCRIPTOR | UTF8_NAMES], [2, stored ? 0 : 8], [4, 0])
    const sizes = record(
      [4, checksum ?? crc32(content)],
      [4, data.length],
      [4, size ? SEE_ZIP64_FIELD : Buffer.byteLength(content)],
    )
    const lengths = record([2, name.length], [2, 0])
    const local = [record([4, 0x04034b50]), kind, Buffer.alloc(sizes.length), lengths, name]
    const body = Buffer.concat([...local, data, record([4, 0x08074b50]), sizes])
    const zip64 = size ? record([2, 1], [2, 8], [6, size], [2, 0]) : record()
    const place = record([2, name.length], [2, zip64.length], [6, 0], [4, 0], [4, offset])
    directory.push(
      Buffer.concat([record([4, 0x02014b50], [2, 20]), kind, sizes, place, name, zip64]),
    )
    bodies.push(body)
    offset += body.length
  }
  const listing = Buffer.concat(directory)
  const count = record([2, directory.length])
  const extent = record([4, listing.length], [4, offset], [2, 0])
  return Buffer.concat([...bodies, listing, record([4, 0x06054b50], [4, 0]), count, count, extent])
}
