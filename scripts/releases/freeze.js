// Records the release in the checkout that is named. $WATCHKEEP_BIN is its engine.
/** @import { Sandbox } from '../../rig/sandbox.js' */
/** @import { Scope } from '../../rig/scope.js' */
import fs from 'node:fs'
import path from 'node:path'
import * as frozen from '../../rig/releases/frozen.js'
import { createPlayer } from '../../rig/releases/player.js'
import { withScope } from '../../rig/scope.js'
import { COMMANDS } from './commands.js'
import { PROTOCOL } from './protocol.js'
import { COMMITTED, json } from './steps.js'
import { READINGS, STORING } from './stored.js'

const checkout = process.argv[2]
const release = JSON.parse(fs.readFileSync(path.join(checkout, 'package.json'), 'utf8')).version

/** @type {(sandbox: Sandbox, name: string, recording: object) => void} */
function save(sandbox, name, recording) {
  const text = frozen.withoutPlace(sandbox, JSON.stringify(recording, null, 1))
  frozen.writeFrozen(release, `${name}.json`, `${text}\n`)
}

/** @param {Scope} scope */
async function recordStored(scope) {
  const sandbox = frozen.createProject(scope, COMMITTED)
  const player = createPlayer(sandbox)
  for (const { step, outcome } of await player.playAll(STORING)) {
    if (outcome?.code || outcome?.error || outcome?.result?.kind === 'error')
      throw new Error(`${JSON.stringify(step)} failed: ${JSON.stringify(outcome)}`)
  }
  const { engine, logs } = await player.host()
  await engine.close()
  save(sandbox, 'layout', { committed: COMMITTED, files: frozen.freezeStored(release, sandbox) })
  save(sandbox, 'sessions', logs)

  /** @type {Record<string, any>} */
  const readings = { restored: {} }
  for (const [name, step] of Object.entries(READINGS))
    readings[name] = (await player.play(step)).json
  for (const { number } of readings.log.changes) {
    await player.play(json(`memory restore ${number}`))
    readings.restored[number] = frozen.digestOf(sandbox.read('.agents/memory/MEMORY.md'))
  }
  save(sandbox, 'readings', readings)
}

/** @param {Scope} scope */
async function recordCommands(scope) {
  const sandbox = frozen.layOut(scope, release)
  const player = createPlayer(sandbox)
  const helps = []
  /** @type {string[][]} Grows as subcommands are found. */
  const commands = [[]]
  for (const help of commands) {
    const outcome = await player.play({ help })
    helps.push({ step: { help }, outcome })
    for (const name of outcome.names) if (!name.startsWith('-')) commands.push([...help, name])
  }
  save(sandbox, 'help', helps)
  save(sandbox, 'commands', await player.playAll(COMMANDS))
}

/** @param {Scope} scope */
async function recordProtocol(scope) {
  const sandbox = frozen.createProject(scope, COMMITTED)
  const player = createPlayer(sandbox)
  const exchanges = await player.playAll(PROTOCOL)
  const { engine } = await player.host()
  await engine.close()
  const { decisions } = (await player.play(READINGS.decisions)).json
  save(sandbox, 'protocol', { committed: COMMITTED, exchanges })
  save(sandbox, 'requests', engine.received)
  save(sandbox, 'decisions', decisions)
}

function copyScripts() {
  for (const folder of ['examples', 'policies']) {
    for (const file of frozen.filesIn(path.join(checkout, folder))) {
      const name = `${folder}/${file}`
      // The shipped settings.lua declares the settings, and cannot serve as an override.
      if (!name.endsWith('.lua') || name === 'policies/settings.lua') continue
      frozen.writeFrozen(release, name, fs.readFileSync(path.join(checkout, name), 'utf8'))
    }
  }
}

if (fs.existsSync(path.join(frozen.releasesFolder, release))) {
  console.error(`${release} is already frozen, in tests/fixtures/releases/${release}`)
  process.exit(1)
}
for (const record of [recordStored, recordCommands, recordProtocol]) await withScope(record)
copyScripts()
console.log(`Wrote tests/fixtures/releases/${release}`)
