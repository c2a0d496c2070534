import { defineStage } from '../stage.js'

export const name = 'project-memory'
export const apply = defineStage(name, () => {})
