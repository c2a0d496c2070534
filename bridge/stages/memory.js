// Turns memory passes on, puts the memory before the model, and offers the tool that changes it.
import { offerTool } from '../agent-tools.js'
import { briefAgents } from '../briefing.js'
import { defineStage } from '../stage.js'

export const name = 'project-memory'
export const apply = defineStage(name, 'memory', stage => {
  stage.command('memory')
  stage.command('context-update')
  const tool = offerTool(stage, 'project_memory')
  const briefings = briefAgents(stage, tool.isRegistered)
  return {
    engineRestarted() {
      briefings.engineRestarted()
      return tool.tryAgain()
    },
  }
})
