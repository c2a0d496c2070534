// The codec against Node's JSON, on seeded random lines: some valid, some one edit from it.
import assert from 'node:assert/strict'
import { isUtf8 } from 'node:buffer'
import { test } from 'node:test'
import { createSandbox, succeeded } from '../support/index.js'
import { expectedBlocks, readArchive, sessionLog } from '../support/session-logs.js'

const CHARACTERS = [
  ...'az /"\\\n\t\b\0\x1f\x7fé罗🌿\u2028\uffff',
  '\ud83c',
  '\udf3f',
  'plain text run ',
]
const NUMBERS = [0, -1, 7, 0.25, -1.5e-7, 1e21, 2 ** 53, 1790000000000]
const STRAY_BYTES = [...Buffer.from('{}[]",:\\u0.e+-tn \t\0'), 0x80, 0xc3, 0xed, 0xf4, 0xff]

function createRandom(seed) {
  const below = bound => ((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) >>> 8) % bound
  const oneOf = list => list[below(list.length)]
  const several = (most, make) => Array.from({ length: below(most + 1) }, make)
  const space = () => (below(5) ? '' : oneOf([' ', '\t', '  ', ' \r ']))

  const escape = unit => {
    const hex = unit.charCodeAt(0).toString(16).padStart(4, '0')
    return `\\u${below(2) ? hex : hex.toUpperCase()}`
  }
  const spell = text => {
    if (below(4) === 0) return text.split('').map(escape).join('')
    return JSON.stringify(text)
      .slice(1, -1)
      .replace('/', below(2) ? '\\/' : '/')
  }
  const characters = () => several(12, () => spell(oneOf(CHARACTERS))).join('')
  const object = depth => {
    // Keys differ and are not integers, which JavaScript would merge or reorder.
    const member = (_, n) => `${space()}"k${n}${characters()}"${space()}:${value(depth + 1)}`
    return `{${several(4, member).join(',')}${space()}}`
  }
  const value = depth => {
    const kinds = [
      () => `"${characters()}"`,
      () => JSON.stringify(oneOf([...NUMBERS, true, false, null])),
      () => `[${several(4, () => value(depth + 1)).join(',')}${space()}]`,
      () => object(depth),
    ]
    return space() + kinds[below(depth < 5 ? 4 : 2)]() + space()
  }
  const mutate = text => {
    const bytes = [...Buffer.from(text)]
    bytes.splice(below(bytes.length), below(3), ...several(1, () => oneOf(STRAY_BYTES)))
    return Buffer.from(bytes)
  }
  return { line: () => `${space()}${object(0)}`, mutate }
}

function nodeAccepts(bytes) {
  try {
    return isUtf8(bytes) && JSON.parse(bytes.toString())?.constructor === Object
  } catch {
    return false
  }
}

test('re-indenting equals JSON.stringify(JSON.parse(line), null, 2)', async t => {
  const lines = Array.from({ length: 3000 }, createRandom(1).line)
  const box = createSandbox(t, { files: { 'a.jsonl': sessionLog('a', []) + lines.join('\n') } })
  succeeded(await box.run(['import', 'a.jsonl']))
  const expected = expectedBlocks(lines.map(line => JSON.parse(line)))
  assert.deepEqual(readArchive(box, 'a').blocks.split('\n###'), expected.split('\n###'))
})

test('exactly the lines that JSON.parse accepts are accepted', async t => {
  const random = createRandom(2)
  const lines = Array.from({ length: 8000 }, () => random.mutate(random.line())).filter(line =>
    /[^ \t\r]$/.test(line.toString('latin1')),
  )
  const start = sessionLog('a', [])
  const log = Buffer.concat([Buffer.from(start), ...lines.flatMap(line => [line, Buffer.of(10)])])
  const box = createSandbox(t, { files: { 'a.jsonl': log } })
  const valid = lines.filter(nodeAccepts).map(String)
  assert.ok(valid.length > 1000 && lines.length - valid.length > 1000)
  for (const flags of [[], ['--no-md']]) {
    succeeded(await box.run(['import', 'a.jsonl', '--salvage', '--replace', ...flags]))
    assert.deepEqual(readArchive(box, 'a').jsonl.split('\n').slice(1, -1), valid)
  }
})
