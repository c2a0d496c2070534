// Turns the archive on, makes the host's flush wait for it, and offers the tool that searches it.
/** @import { Stage } from '../stage.js' */
import { offerTool } from '../agent-tools.js'
import { editableConfig } from '../host.js'
import { SETTING_KEYS } from '../setting-keys.js'
import { defineStage } from '../stage.js'

/** @param {Stage} stage */
function setUp(stage) {
  stage.on('agent/disposed', ({ agent }) => stage.tell('leaving', agent.session))
  stage.on('session/flush', session => stage.lifecycle.flush(stage, session))
  stage.command('session-log')
  return { engineRestarted: offerTool(stage, 'project_search').tryAgain }
}

export const name = 'project-context'
/** The earlier plugin kept all its settings under this row's name, so newer hosts edit them here. */
export const Config = editableConfig(SETTING_KEYS)
export const apply = defineStage(name, 'archive', setUp)
