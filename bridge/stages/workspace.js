import { defineStage } from '../stage.js'

export const name = 'workspace-change-awareness'
export const apply = defineStage(name, () => {})
