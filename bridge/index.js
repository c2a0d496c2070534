// The plugin's first row. It runs the engine and offers it to the stages as a service.
/** @import { Context } from './dsh.js' */
import { answerPage, MOVE_EVENTS, onSessionStart } from './host.js'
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
    link.settings.registerSection()
    ctx.inject(
      ['connection'],
      stage.guard(inner => answerPage(inner, '/watchkeep', () => link.card())),
    )
    offerModelCalls(ctx, link)
    stage.handle('settings/save', ({ values }) => link.settings.save(values))
    onSessionStart(stage, (agent, source) => link.began(agent.session, source))
    stage.on('session/event', (session, { type }) => {
      // Any message tells the engine of the move. Put off, until the host has taken it in itself.
      if (MOVE_EVENTS.includes(type))
        queueMicrotask(stage.guard(() => stage.notify('ping', {}, session)))
    })
    stage.on('session/disposed', session => void stage.guard(() => link.close(session))())
    stage.command({
      name: 'context',
      description: "Show Watchkeep's state in this project, or search its archive",
      hint: '[find <words>]',
    })
    stage.command({
      name: 'policy',
      description: "Show the policy scripts in force, and trust or revoke this project's",
      hint: '[trust]',
    })
    link.engine.start()
    return { missing: () => link.settings.missing() }
  })
  ctx.provide('watchkeep', link)
}
