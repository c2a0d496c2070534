// Turns memory passes on, and puts the memory before the model.
import { briefAgents } from '../briefing.js'
import { defineStage } from '../stage.js'

export const name = 'project-memory'
export const apply = defineStage(name, 'memory', stage => {
  stage.command('memory')
  stage.command('context-update')
  return briefAgents(stage)
})
