// The plugin's first row. It runs the engine and offers it to the stages as a service.
/** @import { Context } from './dsh.js' */
import { offerConversation } from './conversation.js'
import { answerPage } from './host.js'
import { Link } from './link.js'
import { offerModelCalls } from './model.js'
import { tellPerson } from './person.js'
import { answerEarly } from './slash.js'
import { Stage } from './stage.js'

export const name = 'watchkeep'

/**
 * @param {Context} ctx
 * @param {unknown} config
 */
export function apply(ctx, config) {
  const link = new Link(ctx)
  ctx.effect(() => () => link.stop())
  new Stage(ctx, link).start(stage => {
    link.settings.setRow(name, config)
    link.settings.registerSection()
    ctx.inject(
      ['connection'],
      stage.guard(inner => answerPage(inner, '/watchkeep', () => link.card())),
    )
    offerModelCalls(ctx, link)
    stage.handle('settings/save', ({ values }) => link.settings.save(values))
    stage.handleForSession('person/tell', (session, news) => tellPerson(stage, session, news))
    stage.handle('command/slow', answerEarly)
    offerConversation(stage, link.mirror)
    link.lifecycle.listen(stage)
    stage.command('context')
    stage.command('policy')
    stage.command('private')
    link.engine.start()
    return { missing: () => link.settings.missing() }
  })
  ctx.provide('watchkeep', link)
}
