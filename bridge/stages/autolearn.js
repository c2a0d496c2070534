// Turns skills passes on.
import { defineStage } from '../stage.js'

export const name = 'project-autolearn'
export const apply = defineStage(name, 'skills', stage => {
  // What people said while this row was off does not count towards a pass.
  stage.mirror.listenAfresh()
  stage.command('autolearn')
})
