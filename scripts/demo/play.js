// Plays the demo's scenes in the real DSH. Only the model's replies are scripted.
import { constants } from 'node:os'
import { withScope } from '../../rig/index.js'
import { heading, narrate } from './narrator.js'
import { PROJECT } from './project.js'
import { SCENES } from './scenes.js'
import { createStage } from './stage.js'

/** @type {number | undefined} */
let signalExitCode
// Caught, so that DSH is stopped and the temporary project removed.
const interrupted = new Promise(resolve => {
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM'])) {
    process.on(signal, () => resolve((signalExitCode = 128 + constants.signals[signal])))
  }
})

/** @param {import('../../rig/scope.js').Scope} scope */
async function tellStory(scope) {
  narrate(
    '\nThis is the real DeepSeek Harness with Watchkeep added, in a temporary git project. ' +
      "The model's answers are scripted. Text behind a bar is copied from the requests it received.",
  )
  const stage = await createStage(scope, PROJECT)
  if (stage.web.release) narrate(`It behaves towards the plugin as ${stage.web.release} does.`)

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
  narrate('\n\nTo work on a project of your own with a real model: scripts/start PROJECT')
}

try {
  await withScope(tellStory)
} finally {
  // The scene that was cut short may still be waiting for something.
  if (signalExitCode) process.exit(signalExitCode)
}
