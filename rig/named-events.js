// Server-sent events that carry their name twice, as the Messages and Responses APIs send them.

/**
 * Begins the response, and returns the function that sends one event.
 * @param {import('node:http').ServerResponse} response
 * @returns {(type: string, event?: object) => void}
 */
export function startEvents(response) {
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  return (type, event) =>
    void response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...event })}\n\n`)
}
