// A model's endpoint and a proxy on loopback, and hook sessions whose passes call them.
import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import https from 'node:https'
import net from 'node:net'
import { createSandbox, succeeded, until } from '../../rig/index.js'
import { hookSession } from './hooks.js'
import { adding } from './memory.js'

export const RULE = 'Always run `make check` first.'
export const LEARNED = JSON.stringify(adding(RULE))
export const KEY = 'plain-words-no-pattern-knows'

/** A user with no client on PATH, whose sessions make a memory pass whenever one ends. */
export function createUser(t, { settings = '', files } = {}) {
  const box = createSandbox(t, { files })
  box.env.PATH = `${box.root}/bin`
  box.write(
    `${box.configDir}/policies/settings.lua`,
    `return { forceDedupeMs = 0, autoLearn = false, ${settings} }`,
  )
  return box
}

export const use = async (box, where, ...more) =>
  succeeded(await box.run(['model', 'use', where, '--model', 'small-1', ...more]))

export const setLimits = (box, name, values) =>
  box.write(
    `${box.configDir}/policies/limits/${name}.lua`,
    `return function() return { ${values} } end`,
  )

/** An answer of the endpoint. */
export const send =
  (status, body, headers = {}) =>
  response =>
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body))

export const completion = (content, { finish = 'stop', usage } = {}) =>
  send(200, {
    object: 'chat.completion',
    choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: finish }],
    usage,
  })

export const message = (text, { stop = 'end_turn', usage } = {}) =>
  send(200, {
    type: 'message',
    content: [
      { type: 'thinking', thinking: 'Hm.' },
      { type: 'text', text },
    ],
    stop_reason: stop,
    usage,
  })

async function listen(t, server) {
  const sockets = new Set()
  server.on('connection', socket => sockets.add(socket))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.after(() => {
    server.close()
    for (const socket of sockets) socket.destroy()
  })
  return server.address().port
}

/** With no answer scripted, it learns RULE, or lists one model. */
export async function startEndpoint(t, tls) {
  const requests = []
  const answers = []
  async function serve(incoming, response) {
    const raw = Buffer.concat(await incoming.toArray()).toString()
    const { url, method, headers } = incoming
    requests.push({ url, method, headers, raw, body: raw && JSON.parse(raw), at: Date.now() })
    let usual = url.includes('/messages') ? message(LEARNED) : completion(LEARNED)
    if (method === 'GET') usual = send(200, { object: 'list', data: [{ id: 'small-1:latest' }] })
    ;(answers.shift() ?? usual)(response)
  }
  const port = await listen(t, tls ? https.createServer(tls, serve) : http.createServer(serve))
  const url = `${tls ? 'https' : 'http'}://127.0.0.1:${port}`
  return { url, port, requests, script: (...more) => void answers.push(...more) }
}

/** It tunnels to loopback alone, and answers a plain request itself. */
export async function startProxy(t) {
  const seen = []
  const server = http.createServer((incoming, response) => {
    seen.push(incoming)
    incoming.resume().on('end', () => completion(LEARNED)(response))
  })
  server.on('connect', (incoming, socket) => {
    seen.push(incoming)
    const onward = net.connect(Number(incoming.url.split(':')[1]), '127.0.0.1', () => {
      socket.write('HTTP/1.1 200 Connection established\r\n\r\n')
      socket.pipe(onward).pipe(socket)
    })
    for (const end of [socket, onward]) end.on('error', () => end.destroy())
  })
  return { url: `http://127.0.0.1:${await listen(t, server)}`, seen }
}

/** A new authority, and the certificate that it gives a server of these names. */
export function certify(box, names = 'IP:127.0.0.1', kind = 'rsa:2048') {
  const folder = fs.mkdtempSync(`${box.root}/tls-`)
  const make = (name, ...more) => {
    const curve = kind === 'ec' ? ['-pkeyopt', 'ec_paramgen_curve:P-384'] : []
    const files = ['-keyout', `${name}.key`, '-out', `${name}.pem`, '-subj', `/CN=Test ${name}`]
    const line = ['req', '-x509', '-nodes', '-newkey', kind, ...curve, ...files, ...more]
    execFileSync('openssl', line, { cwd: folder, stdio: 'pipe' })
  }
  make('authority')
  make(
    'server',
    ...['-CA', 'authority.pem', '-CAkey', 'authority.key'],
    ...['-addext', `subjectAltName=${names}`, '-addext', 'basicConstraints=CA:FALSE'],
  )
  const [key, cert] = ['key', 'pem'].map(type => fs.readFileSync(`${folder}/server.${type}`))
  return { authority: `${folder}/authority.pem`, tls: { key, cert } }
}

/** A session of Claude Code in which the user has said something, up to the end of its turn. */
export async function converse(box, { said = RULE, ...options } = {}) {
  const session = hookSession(box, 'claude', options)
  await session.start()
  await session.prompt(said)
  const record = {
    type: 'user',
    uuid: randomUUID(),
    parentUuid: null,
    sessionId: session.id,
    cwd: box.project,
    timestamp: new Date().toISOString(),
    message: { role: 'user', content: said },
  }
  box.write(session.transcript, `${JSON.stringify(record)}\n`)
  await session.stop()
  return session
}

export const memoryStatus = async (box, options) => (await box.json(['status'], options)).memory

/** Holds a session, and gives the record of the pass that its end sets off. */
export async function passOf(box, { cwd, ...options } = {}) {
  const latest = async () => (await memoryStatus(box, { cwd })).passes[0]
  const began = new Date().toISOString()
  await (await converse(box, { cwd, ...options })).end()
  return until(async () => {
    const pass = await latest()
    return pass?.trigger === 'end' && pass.time >= began && pass
  }, 'the pass at the end of the session')
}

/** The files of the user and the project that hold this text. */
export const filesHolding = (box, text) =>
  Object.entries({ ...box.snapshot(), ...box.snapshot(box.home) })
    .filter(([, content]) => content.includes(text))
    .map(([name]) => name)
