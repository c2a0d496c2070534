import { defineStage } from '../stage.js'

export const name = 'project-handoff'
export const apply = defineStage(name, () => {})
