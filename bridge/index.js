// The plugin's first row. It runs the engine and offers it to the stages as a service.
/** @import { Context } from './dsh.js' */
import { missingForSettings } from './host.js'
import { Link } from './link.js'
import { offerModelCalls } from './model.js'
import { Stage } from './stage.js'

export const name = 'watchkeep'

/**
 * @param {Context} ctx
 * @param {unknown} config
 */
export function apply(ctx, config) {
  const link = new Link(ctx)
  ctx.effect(() => () => link.stop())
  new Stage(ctx, link, name).start(stage => {
    link.settings.setRow(name, config)
    link.settings.registerSection(ctx)
    offerModelCalls(ctx, link)
    stage.handle('settings/save', ({ values }) => link.settings.save(values))
    stage.on('agent/session-start', ({ agent, source }) => link.began(agent.session, source))
    // A project's settings.lua is known once it has a session, and may be edited or approved later.
    stage.on('agent/session-start', () => void setImmediate(link.refreshCard))
    stage.on('session/event', (_, { type }) => {
      if (type === 'turn/end' || type === 'command/done') link.refreshCard()
    })
    stage.on('session/disposed', session => void stage.guard(() => link.close(session))())
    stage.command({
      name: 'context',
      description: "Show Watchkeep's state in this project, or search its archive",
      hint: '[find <words>]',
    })
    stage.command({
      name: 'policy',
      description: "Show the policy scripts in force, or approve this project's",
      hint: '[trust]',
    })
    link.engine.start()
    return { missing: () => missingForSettings(ctx, link.settings.refusal) }
  })
  ctx.provide('watchkeep', link)
}
