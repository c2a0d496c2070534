import { defineStage } from '../stage.js'

export const name = 'project-autolearn'
export const apply = defineStage(name, () => {})
