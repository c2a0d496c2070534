// How a release gets its sources: packages made by dpkg-source, from a mirror on loopback.
import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { test } from 'node:test'
import { createSandbox, repository, succeeded } from '../support/index.js'

const FIX = `--- a/tiny.c
+++ b/tiny.c
@@ -1 +1 @@
-char name[8];
+char name[80];
`
const DEBIAN = {
  changelog:
    'tiny (1.0-1+deb13u1) trixie-security; urgency=high\n\n  * Fix.\n\n' +
    ' -- Test <test@example.invalid>  Mon, 01 Dec 2025 00:00:00 +0000\n',
  control:
    'Source: tiny\nMaintainer: Test <test@example.invalid>\n\nPackage: tiny\nArchitecture: any\n',
}
const FORMATS = {
  '3.0 (quilt)': {
    'debian/patches/series': '# Security\n\nbackports/overflow.patch -p1\n#withdrawn.patch',
    'debian/patches/backports/overflow.patch': FIX,
  },
  '1.0': { 'tiny.c': 'char name[80];\n' },
}

async function pinnedPackage(t, format = '3.0 (quilt)') {
  const box = createSandbox(t, { files: { 'pool/tiny-1.0/tiny.c': 'char name[8];\n' } })
  succeeded(await box.exec('tar', ['czf', 'tiny_1.0.orig.tar.gz', 'tiny-1.0'], { cwd: 'pool' }))
  for (const [name, text] of Object.entries(DEBIAN)) box.write(`pool/tiny-1.0/debian/${name}`, text)
  for (const [name, text] of Object.entries(FORMATS[format]))
    box.write(`pool/tiny-1.0/${name}`, text)
  succeeded(
    await box.exec('dpkg-source', [`--format=${format}`, '-b', 'tiny-1.0'], { cwd: 'pool' }),
  )

  const files = fs.readdirSync(box.path('pool')).filter(name => /\.(gz|xz)$/.test(name))
  const sum = name =>
    createHash('sha256')
      .update(fs.readFileSync(box.path('pool', name)))
      .digest('hex')
  fs.cpSync(path.join(repository, 'scripts/lib'), box.path('scripts/lib'), { recursive: true })
  box.write(
    'scripts/pins/release/sources.txt',
    files.map(name => `tiny debian/pool/${name} ${sum(name)}\n`).join(''),
  )

  const requests = []
  const mirror = http.createServer((request, response) => {
    requests.push(request.url)
    response.end(fs.readFileSync(box.path('pool', path.basename(request.url))))
  })
  await once(mirror.listen(0, '127.0.0.1'), 'listening')
  t.after(() => mirror.close())
  const env = { WATCHKEEP_DEBIAN_MIRROR: `http://127.0.0.1:${mirror.address().port}` }
  const script = 'source scripts/lib/release/sources.sh; mkdir "$1"; cd "$1"; unpack tiny'
  const unpack = folder => box.exec('bash', ['-euc', script, 'release', folder], { env })
  return { box, requests, unpack }
}

for (const format of Object.keys(FORMATS)) {
  test(`a source package in format ${format} gets Debian's patches, and is fetched once`, async t => {
    const { box, requests, unpack } = await pinnedPackage(t, format)
    succeeded(await unpack('first'))
    succeeded(await unpack('second'))
    assert.equal(box.read('first/tiny.c'), 'char name[80];\n')
    assert.equal(box.read('second/tiny.c'), 'char name[80];\n')
    assert.equal(requests.length, 2)
  })
}

test('a download that differs from its pin is refused, and not kept', async t => {
  const { box, unpack } = await pinnedPackage(t)
  fs.appendFileSync(box.path('pool/tiny_1.0.orig.tar.gz'), '\0')
  const { code, stderr } = await unpack('out')
  assert.equal(code, 1)
  assert.match(stderr, /tiny_1\.0\.orig\.tar\.gz does not have the checksum in scripts\/pins/)
  assert.equal(box.exists('out/tiny.c'), false)
  assert.deepEqual(fs.globSync(`${box.home}/.cache/**/*.orig.*`), [])
})

test('a cached file that was damaged is fetched again', async t => {
  const { box, requests, unpack } = await pinnedPackage(t)
  succeeded(await unpack('first'))
  fs.truncateSync(fs.globSync(`${box.home}/.cache/**/*.orig.*`)[0], 20)
  succeeded(await unpack('second'))
  assert.equal(box.read('second/tiny.c'), 'char name[80];\n')
  assert.equal(requests.length, 3)
})
