// Turns handoffs on, and makes their host calls.
/** @import { Context, Session } from '../dsh.js' */
/** @import { Stage } from '../stage.js' */
import { copyPermissions, create, deliver, selectModel } from '../handoff/child.js'
import { copyGoal, goalState } from '../handoff/goal.js'
import { Subagents } from '../handoff/subagents.js'
import {
  answerPage,
  callSessionApi,
  eventsOf,
  hasSessionApi,
  hideSession,
  measureRequest,
  missingForHandoff,
  producerOf,
  SESSION_API,
  textOf,
  titleOf,
  unknownFormat,
} from '../host.js'
import { defineStage } from '../stage.js'

/** @type {Map<string, string>} By new session. It outlasts a restarted engine and a reloaded row. */
const parents = new Map()

/**
 * What was put before the session's first answer by others than the user: a new one gets it too.
 * @param {Session} session
 */
function injectedText(session) {
  const texts = []
  for (const { type, data } of eventsOf(session)) {
    if (type === 'assistant/message') break
    if (type !== 'user/message' || ['user', name].includes(producerOf(data) ?? '')) continue
    texts.push(textOf(data))
  }
  return texts.join('\n')
}

/**
 * @param {Context} ctx
 * @param {Session} session
 */
function lacks(ctx, session) {
  if (!hasSessionApi(ctx)) return SESSION_API
  const refusal = unknownFormat(session)
  return refusal && `a known log format: ${refusal}`
}

/**
 * @param {Context} ctx
 * @param {Session} session
 */
function measure(ctx, session) {
  return {
    ...measureRequest(ctx, session),
    lacks: lacks(ctx, session),
    successor: [...parents].findLast(([, parent]) => parent === session.id)?.[0],
    window: session.requestContext?.()?.contextWindow,
    injected: injectedText(session),
    goal: goalState(ctx, session),
  }
}

/**
 * @param {Context} ctx
 * @param {Session} session
 */
function turnsOf(ctx, session) {
  const events = eventsOf(session)
  /** @param {string} type */
  const last = type => events.findLast(event => event.type === type)
  const [lastStart, lastEnd] = [last('turn/start')?.seq ?? -1, last('turn/end')?.seq ?? -1]
  return {
    lastStart,
    running: lastStart > lastEnd && ctx.get('agents')?.get(session.id)?.status === 'running',
    planning: last('plan/mode')?.data.active === true,
    goal: goalState(ctx, session),
  }
}

/** @param {Stage} stage */
function setUp(stage) {
  const { ctx } = stage
  const subagents = new Subagents(stage)
  /** @type {(method: string, handler: (session: Session, params: any) => unknown) => void} */
  const handleFor = (method, handler) =>
    stage.handleForSession(method, (session, params) => {
      if (stage.signal.aborted) throw new Error('the handoff stage has been unloaded')
      return handler(session, params)
    })

  handleFor('handoff/measure', session => measure(ctx, session))
  handleFor('handoff/turns', session => turnsOf(ctx, session))
  handleFor('handoff/subagents', session => subagents.of(session))
  handleFor('handoff/create', async session => ({
    child: await create(ctx, session),
    parentTitle: titleOf(session),
  }))
  handleFor('handoff/permissions', async (session, { child }) => ({
    copied: await copyPermissions(ctx, session, child),
  }))
  handleFor('handoff/goal', (session, { child }) => copyGoal(ctx, session, child))
  stage.handle('handoff/model', route => selectModel(ctx, route))
  handleFor('handoff/deliver', async (session, message) => {
    await deliver(ctx, message)
    parents.set(message.child, session.id)
  })
  stage.handle('handoff/cancel', async ({ child }) => {
    parents.delete(child)
    await callSessionApi(ctx, 'cancel', { sessionId: child })
  })
  stage.handle('handoff/rename', async ({ child, title }) => {
    await callSessionApi(ctx, 'rename', { sessionId: child, title })
  })
  stage.handle('handoff/hide', async ({ child }) => {
    await hideSession(ctx, child)
  })
  ctx.inject(
    ['connection'],
    stage.guard(inner =>
      answerPage(inner, '/watchkeep-handoff', async ({ child }) => parents.get(child) ?? null),
    ),
  )
  stage.command('handoff')
  return { isUsable: () => hasSessionApi(ctx), missing: () => missingForHandoff(ctx) }
}

export const name = 'project-handoff'
export const apply = defineStage(name, 'handoff', setUp)
