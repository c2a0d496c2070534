// Turns skills passes on.
import { defineStage } from '../stage.js'

export const name = 'project-autolearn'
export const apply = defineStage(name, 'skills', stage => stage.command('autolearn'))
