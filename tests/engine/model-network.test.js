// Certificates and proxies, on the way to a model's endpoint.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { test } from 'node:test'
import {
  certify,
  createUser,
  filesHolding,
  passOf,
  startEndpoint,
  startProxy,
  use,
} from '../support/endpoint.js'

async function problemOf(box, env) {
  const { findings } = await box.json(['doctor'], { env })
  return findings.find(({ area }) => area === 'own_model')?.problem ?? 'none'
}

async function startSecure(t, { names, kind, ...options } = {}) {
  const box = createUser(t)
  const { authority, tls } = certify(box, names, kind)
  const endpoint = await startEndpoint(t, { ...tls, ...options })
  await use(box, endpoint.url)
  return { box, authority, endpoint }
}

test('a server is trusted only through an authority that the environment names', async t => {
  const { box, authority, endpoint } = await startSecure(t)
  const other = certify(box).authority
  assert.match(await problemOf(box), /certificate of 127.0.0.1:\d+ is not trusted.*SSL_CERT_FILE/)
  assert.match(await problemOf(box, { SSL_CERT_FILE: other }), /not trusted/)
  assert.match(await problemOf(box, { SSL_CERT_FILE: `${box.root}/gone` }), /SSL_CERT_FILE must be/)
  assert.deepEqual(endpoint.requests, [])

  const saved = `${box.root}/certificates/company.crt`
  box.write(saved, `\uFEFF${fs.readFileSync(authority, 'utf8').replaceAll('\n', '\r\n')}`)
  for (const env of [
    { SSL_CERT_FILE: authority },
    { CURL_CA_BUNDLE: saved },
    { SSL_CERT_DIR: `${box.root}/certificates` },
    { SSL_CERT_FILE: other, NODE_EXTRA_CA_CERTS: authority },
  ]) {
    assert.equal(await problemOf(box, env), 'none')
  }
})

test('extra certificates are read together with the system’s', async t => {
  const { box, authority } = await startSecure(t, { kind: 'ec', maxVersion: 'TLSv1.2' })
  assert.equal(await problemOf(box, { NODE_EXTRA_CA_CERTS: authority }), 'none')
})

test('a certificate for another name is refused', async t => {
  const { box, authority, endpoint } = await startSecure(t, { names: 'DNS:other.example' })
  assert.match(await problemOf(box, { SSL_CERT_FILE: authority }), /not trusted/)
  assert.deepEqual(endpoint.requests, [])
})

test('a pass has the proxy and the certificates of its hooks, not the engine’s', async t => {
  const { box, authority, endpoint } = await startSecure(t)
  const proxy = await startProxy(t)
  const HTTPS_PROXY = proxy.url.replace('//', '//me:open%20sesame@')
  const env = { SSL_CERT_FILE: authority, HTTPS_PROXY }
  assert.equal((await passOf(box, { env })).outcome, 'updated')
  assert.deepEqual(
    proxy.seen.map(({ url, headers }) => [url, headers['proxy-authorization']]),
    [[`127.0.0.1:${endpoint.port}`, `Basic ${btoa('me:open sesame')}`]],
  )
  await t.test('the next session has neither', async () => {
    assert.match((await passOf(box)).detail, /not trusted/)
    assert.equal(proxy.seen.length, 1)
  })
  await box.run(['stop'])
  assert.deepEqual(filesHolding(box, 'sesame'), [])
})

test('NO_PROXY is obeyed, and the engine’s own is not', async t => {
  const [box, endpoint, proxy] = [createUser(t), await startEndpoint(t), await startProxy(t)]
  await use(box, endpoint.url)
  await passOf(box, { env: { http_proxy: proxy.url, NO_PROXY: 'example.com, 127.0.0.1' } })
  assert.deepEqual([endpoint.requests.length, proxy.seen.length], [1, 0])
  await passOf(box, { env: { ALL_PROXY: proxy.url } })
  assert.deepEqual([endpoint.requests.length, proxy.seen.length], [1, 1])
})

test('a proxy that cannot be used is named by its variable, without its password', async t => {
  const [box, endpoint] = [createUser(t), await startEndpoint(t)]
  await use(box, endpoint.url)
  const problem = await problemOf(box, { HTTP_PROXY: 'http://me:sesame@127.0.0.1:port' })
  assert.match(problem, /cannot be reached.*proxy in HTTP_PROXY/)
  assert.doesNotMatch(problem, /sesame/)
})
