// Usage: node play.js dsh|team
// Plays a demo's scenes in the real hosts. Only the model's replies are scripted.
import { constants } from 'node:os'
import { withScope } from '../../rig/index.js'
import { heading, narrate } from './narrator.js'

/**
 * @template Stage
 * @typedef {{ title: string, point: string, play(stage: Stage): Promise<void> }} Scene
 */

const { setUp, SCENES, ENDING } = await import(`./${process.argv[2]}-story.js`)

/** @type {number | undefined} */
let signalExitCode
// Caught, so that the hosts are stopped and the temporary project removed.
const interrupted = new Promise(resolve => {
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM'])) {
    process.on(signal, () => resolve((signalExitCode = 128 + constants.signals[signal])))
  }
})

/** @param {import('../../rig/scope.js').Scope} scope */
async function tellStory(scope) {
  const stage = await setUp(scope)
  narrate("The model's answers are scripted. Text behind a bar is copied from its requests.")

  for (const [index, { title, point, play }] of SCENES.entries()) {
    heading(`${index + 1}. ${title}`, point)
    try {
      await Promise.race([play(stage), interrupted])
    } catch (error) {
      console.error(`\nThe demo failed: scene ${index + 1} did not happen.\n${error}`)
      console.error(stage.web.process.stderr)
      process.exitCode = 1
      return
    }
    if (signalExitCode) return
  }
  narrate(`\n\n${ENDING}`)
}

try {
  await withScope(tellStory)
} finally {
  // The scene that was cut short may still be waiting for something.
  if (signalExitCode) process.exit(signalExitCode)
}
