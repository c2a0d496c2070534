// The package's `watchkeep` command: runs this system's engine in its place.
import { spawn } from 'node:child_process'
import fs from 'node:fs'
import { findOwnBinary, missingBinary } from './binary.js'

const NOT_RUNNABLE = 126
const NOT_FOUND = 127

/**
 * @param {string} message
 * @param {number} code
 * @returns {never}
 */
function fail(message, code) {
  fs.writeSync(2, `watchkeep: ${message}\n`)
  process.exit(code)
}

/**
 * @param {string} binary
 * @param {string[]} args
 */
function runAsChild(binary, args) {
  // The terminal sends these to the engine as well, which decides what they mean.
  process.on('SIGINT', () => {})
  process.on('SIGBREAK', () => {})
  process.on('SIGTERM', () => engine.kill())
  const engine = spawn(binary, args, { stdio: 'inherit' })
  engine.on('error', error => fail(error.message, NOT_RUNNABLE))
  engine.on('exit', (code, signal) => {
    process.exitCode = code ?? 1
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal)
  })
}

// PATH is not searched, and WATCHKEEP_BIN is not passed on, because either may lead back here.
const binary = findOwnBinary()
if (!binary || !fs.existsSync(binary)) fail(missingBinary(), NOT_FOUND)
delete process.env.WATCHKEEP_BIN
try {
  fs.accessSync(binary, fs.constants.X_OK)
} catch {
  fail(`${binary} is not executable`, NOT_RUNNABLE)
}

// Node ignores this signal, which the engine would inherit. One with a handler is reset.
process.on('SIGPIPE', () => {})

// With nothing between the caller and the engine, every signal arrives, and only once. But Windows
// cannot replace a process, and nor can a Node before 22.15.
const args = process.argv.slice(2)
if (process.platform !== 'win32' && process.execve) {
  process.execve(binary, [binary, ...args], process.env)
} else {
  runAsChild(binary, args)
}
