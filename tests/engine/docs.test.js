// The manual holds together, and keeps up with the protocol.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { repository } from '../support/index.js'

const find = (...patterns) => fs.globSync(patterns, { cwd: repository })
const read = file => fs.readFileSync(path.resolve(repository, file), 'utf8')
const captures = (text, pattern) => [...text.matchAll(pattern)].map(match => match[1])
const proseOf = file => read(file).replace(/^ *(```+|~~~+)[^]*?^ *\1$/gm, '')

/** As GitHub names them: a heading that comes again gets -1, -2 and so on. */
function anchorsOf(file) {
  const slugs = captures(proseOf(file), /^#+ (.*)/gm).map(heading =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  )
  return slugs.map((slug, index) => {
    const repeats = slugs.slice(0, index).filter(earlier => earlier === slug).length
    return repeats ? `${slug}-${repeats}` : slug
  })
}

function resolves(page, link) {
  const [name, anchor] = decodeURI(link).split('#')
  const target = path.resolve(repository, name ? path.join(path.dirname(page), name) : page)
  return fs.existsSync(target) && (!anchor || anchorsOf(target).includes(anchor))
}

test('every relative link and anchor resolves', () => {
  const links = find('*.md', '{bench,docs,examples,policies}/**/*.md').flatMap(page =>
    captures(proseOf(page).replace(/`[^`\n]*`/g, ''), /\]\((?!\w+:)([^)\s]+)\)/g).map(link => [
      page,
      link,
    ]),
  )
  assert.ok(links.some(([, link]) => link.includes('#')))
  assert.deepEqual(
    links.filter(([page, link]) => !resolves(page, link)),
    [],
  )
})

test('the protocol pages list just the methods that the engine serves or calls', () => {
  const source = find('lua/**/*.lua').map(read).join('\n')
  const methods = find('lua/server/methods/*.lua').map(read).join('\n')
  const served = captures(methods, /^ {2}(?:\[")?([\w/]+)(?:"\])? = \{\n\s+params = /gm)
  const called = captures(source, /(?::request|\bask|:try)\(\s*(?:session, )?"(\w+\/\w+)"/g)
  const pages = find('docs/protocol/*.md').map(read).join('\n')
  const tables = captures(pages, /^\| Method \|.*\n((?:\|.*\n)+)/gm).join('')
  assert.deepEqual(
    new Set(captures(tables, /^\| `([\w/]+)` \|/gm)),
    new Set([...served, ...called]),
  )
})
