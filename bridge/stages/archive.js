import { defineStage } from '../stage.js'

export const name = 'project-context'
export const apply = defineStage(name, () => {})
