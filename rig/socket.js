// Reaches what `serve --socket` listens on.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import net from 'node:net'
import { Duplex, PassThrough } from 'node:stream'
import { place } from './target.js'
import { wineProgram } from './wine/programs.js'

/**
 * A pipe of Wine's is open only to its own programs, so one of those stands in between.
 * @param {string} name
 */
async function connectByRelay(name) {
  const relay = spawn(...wineProgram('pipe-relay', name), { stdio: ['pipe', 'pipe', 'ignore'] })
  await once(relay.stdout, 'readable')
  if (!relay.stdout.read(1)) throw new Error(`cannot connect to ${name}`)
  // Node drops what a child has written if it ends unread, unless that is piped somewhere.
  const readable = relay.stdout.pipe(new PassThrough())
  const socket = Duplex.from({ readable, writable: relay.stdin })
  socket.on('error', () => {})
  socket.once('close', () => relay.kill('SIGKILL'))
  readable.once('end', () => socket.destroy())
  return socket
}

/**
 * @param {string} address as the engine printed it
 * @returns {Promise<Duplex>}
 */
export async function connectTo(address) {
  if (place === 'wine') return connectByRelay(address)
  const socket = net.connect(address)
  await once(socket, 'connect')
  return socket
}
