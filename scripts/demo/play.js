// Plays the demo's scenes in the real DSH. Only the model's replies are scripted.
import { withScope } from '../../tests/support/index.js'
import { heading, narrate } from './narrator.js'
import { PROJECT } from './project.js'
import { SCENES } from './scenes.js'
import { createStage } from './stage.js'

await withScope(async scope => {
  narrate(
    '\nThis is the real DeepSeek Harness with Watchkeep added, in a temporary git project. ' +
      "The model's answers are scripted. Text behind a bar is copied from the requests it received.",
  )
  const stage = await createStage(scope, PROJECT)

  for (const [index, { title, point, play }] of SCENES.entries()) {
    heading(`${index + 1}. ${title}`, point)
    try {
      await play(stage)
    } catch (error) {
      console.error(`\nThe demo failed: scene ${index + 1} did not happen.\n${error}`)
      console.error(stage.web.process.stderr)
      process.exitCode = 1
      return
    }
  }
  narrate('\n\nTo work on a project of your own with a real model: scripts/start PROJECT')
})
