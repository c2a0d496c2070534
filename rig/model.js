// A scripted model server on loopback: the only stand-in that the tests use.
import { once } from 'node:events'
import http from 'node:http'
import { asChatRequest, streamMessage } from './messages-wire.js'

/**
 * @typedef {'agent' | 'subagent' | 'title' | 'compaction' | 'aux'} Kind a step of the agent loop
 *   or of a subagent's, the host naming a session, the host summarising history, or anything else
 *   (Watchkeep's own calls)
 *
 * @typedef {object} Request
 * @property {Kind} kind
 * @property {string | undefined} sessionId
 * @property {http.IncomingHttpHeaders} headers
 * @property {any} body
 * @property {string} text the contents of all messages, joined
 * @property {boolean} [unscripted] nothing was scripted, so it got a filler
 *
 * @typedef {object} Answer
 * @property {string} [text]
 * @property {string} [reasoning]
 * @property {[name: string, args: object | string][]} [tools]
 * @property {string} [model] the name to answer under; by default the one asked for
 * @property {string} [finish] the finish reason, such as `length`
 * @property {number} [promptTokens] the usage to report
 * @property {number} [status] fails the request with this HTTP status and `error`
 * @property {string} [error]
 *
 * @typedef {string | Answer | undefined} Plain
 * @typedef {Plain | ((request: Request) => Plain | Promise<Plain>)} Reply a function can change
 *   files, or wait, while the model is "thinking"
 * @typedef {(request: Request) => Reply | Promise<Reply>} Route
 * @typedef {(response: http.ServerResponse, answer: Answer, nextCallNumber: () => number) => void} Streamer
 * @typedef {(headers: http.IncomingHttpHeaders, body: any) => Request} Describer
 * @typedef {Record<string, { describe: Describer, stream: Streamer } | undefined>} Endpoints by path
 * @typedef {Awaited<ReturnType<typeof startModel>>} Model
 */

/** @type {Endpoints} */
const DSH_ENDPOINTS = {
  '/chat/completions': { describe, stream: streamCompletion },
  '/v1/messages': {
    describe: (headers, body) => describe(headers, asChatRequest(body)),
    stream: streamMessage,
  },
}

/** A handoff takes no summary that lacks its headings. @param {Request} request */
function fillerFor({ kind, text }) {
  if (kind === 'aux' && /^## (Next steps|下一步)$/m.test(text)) return '## Goal\nOK'
  return kind === 'title' ? 'Mock title' : 'OK'
}

/**
 * A request is answered by `route` unless that returns undefined, else by the next reply queued
 * for its kind, else by a filler. DSH's subagents share the `agent` queue: route them by
 * `sessionId`.
 * @param {import('./scope.js').Scope} scope
 * @param {{ route?: Route, endpoints?: Endpoints }} [options]
 */
export async function startModel(scope, { route, endpoints = DSH_ENDPOINTS } = {}) {
  /** @type {Record<Kind, Reply[]>} */
  const queues = { agent: [], subagent: [], title: [], compaction: [], aux: [] }
  /** @type {Request[]} */
  const requests = []
  let toolCalls = 0

  /**
   * @param {http.IncomingMessage} incoming
   * @param {http.ServerResponse} response
   */
  async function serve(incoming, response) {
    const endpoint = endpoints[new URL(incoming.url ?? '', model.url).pathname]
    if (incoming.method !== 'POST' || !endpoint) {
      model.strays.push(`${incoming.method} ${incoming.url}`)
      return void response.writeHead(404).end()
    }
    const raw = Buffer.concat(await incoming.toArray()).toString()
    const body = JSON.parse(raw)
    const request = endpoint.describe(incoming.headers, body)
    requests.push(request)
    let reply = (await model.route?.(request)) ?? queues[request.kind].shift()
    if (typeof reply === 'function') reply = await reply(request)
    if (reply === undefined) {
      request.unscripted = true
      reply = fillerFor(request)
    }
    const answer = typeof reply === 'string' ? { text: reply } : reply
    if (answer.status) return fail(response, answer.status, answer.error ?? 'scripted failure')
    const defaults = { model: body.model, promptTokens: Math.ceil(raw.length / 4) }
    endpoint.stream(response, { ...defaults, ...answer }, () => ++toolCalls)
  }

  const server = http.createServer((incoming, response) =>
    serve(incoming, response).catch(error => {
      model.errors.push(error)
      // Not a 5xx: the host would retry it and use up the next scripted reply.
      fail(response, 400, `scripted model: ${error.message}`)
    }),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  scope.after(() => {
    server.closeAllConnections()
    return new Promise(resolve => server.close(resolve))
  })

  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address())
  const model = {
    url: `http://127.0.0.1:${port}`,
    route,
    requests,
    /** Requests to any other path, such as a web search. */
    strays: /** @type {string[]} */ ([]),
    /** What reply functions threw. */
    errors: /** @type {Error[]} */ ([]),
    /** For a clean-up: otherwise an assertion in a reply function would only fail its request. */
    throwErrors() {
      if (model.errors.length > 0) throw model.errors[0]
    },
    /** @param {Reply[]} replies */
    script: (...replies) => void queues.agent.push(...replies),
    /**
     * @param {Kind} kind
     * @param {Reply[]} replies
     */
    scriptFor: (kind, ...replies) => void queues[kind].push(...replies),
    /** @param {Kind} kind */
    of: kind => requests.filter(request => request.kind === kind),
  }
  return model
}

/**
 * @param {http.IncomingHttpHeaders} headers
 * @param {any} body
 * @returns {Request}
 */
function describe(headers, body) {
  const text = body.messages.map((/** @type {any} */ message) => message.content ?? '').join('\n')
  /** @type {Kind} */
  let kind = 'aux'
  if (headers['x-deepseek-harness-compact']) kind = 'compaction'
  else if (body.tools?.length) kind = 'agent'
  else if (text.startsWith('Create a concise title')) kind = 'title'
  const sessionId = headers['x-deepseek-harness-session-id']?.toString()
  return { kind, sessionId, headers, body, text }
}

/**
 * @param {http.ServerResponse} response
 * @param {number} status
 * @param {string} message
 */
function fail(response, status, message) {
  if (!response.headersSent) response.writeHead(status, { 'content-type': 'application/json' })
  response.end(JSON.stringify({ error: { message } }))
}

/** @type {Streamer} */
function streamCompletion(response, answer, nextCallNumber) {
  /** @type {(delta: object, finish?: string | null, usage?: object) => void} */
  const send = (delta, finish = null, usage) => {
    const chunk = { choices: [{ index: 0, delta, finish_reason: finish }], usage }
    response.write(`data: ${JSON.stringify(chunk)}\n\n`)
  }
  const { text, reasoning, tools = [], finish, promptTokens } = answer

  response.writeHead(200, { 'content-type': 'text/event-stream' })
  for (const piece of pieces(reasoning)) send({ reasoning_content: piece })
  for (const piece of pieces(text)) send({ content: piece })
  tools.forEach(([name, args], index) => {
    const id = `call_${nextCallNumber()}`
    send({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] })
    for (const piece of pieces(JSON.stringify(args))) {
      send({ tool_calls: [{ index, function: { arguments: piece } }] })
    }
  })
  send({}, finish ?? (tools.length > 0 ? 'tool_calls' : 'stop'), {
    prompt_tokens: promptTokens,
    completion_tokens: Math.ceil(JSON.stringify({ text, reasoning, tools }).length / 4),
  })
  response.end('data: [DONE]\n\n')
}

/** Cuts text into small chunks, as a real model streams it. */
const pieces = (text = '') => text.match(/.{1,12}/gsu) ?? []
