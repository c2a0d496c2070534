// Plays a plan against one release, in a repository of its own.
/** @import { Release } from './hosts.js' */
/** @import { Knowledge } from './knowledge.js' */
/** @import { Event } from './plan.js' */
import { Agent } from './agent.js'
import { TODAY } from './hosts.js'
import { Oracle } from './oracle.js'
import { act } from './person.js'
import { createProject } from './project.js'
import { Tally } from './tally.js'

export class Week {
  tally = new Tally()
  /** @type {Map<string, Agent>} */
  #agents = new Map()

  /**
   * @param {import('../../rig/scope.js').Scope} scope
   * @param {Release} release
   */
  constructor(scope, release) {
    this.release = release
    this.box = createProject(scope)
    this.oracle = new Oracle(this.box)
  }

  /** @param {Event[]} plan */
  async playAll(plan) {
    for (const event of plan) await this.play(event)
    for (const agent of this.#agents.values()) agent.retire()
    return this.tally
  }

  /** @param {Event} event */
  async play(event) {
    const { actor } = event
    if (actor === 'person') {
      this.tally.log(actor, await act(this.box, event.actions[0]))
      this.oracle.look(actor)
      return this.stir()
    }
    const agent = this.#agents.get(actor) ?? new Agent(actor, this)
    this.#agents.set(actor, agent)
    await agent.play(event)
  }

  /** Something was done that the other sessions may have to hear of. @param {Knowledge} [doer] */
  stir(doer) {
    for (const session of this.oracle.sessions) if (session !== doer) session.stirred = true
  }

  /**
   * The copies of a file that `watchkeep recover` prints. Release 1.0.0 has no such command.
   * @param {string} file
   */
  async recover(file) {
    if (this.release.program !== TODAY.program) return ''
    // Another agent's call may have left a newer copy by now.
    const copies = ['1', '2', '3'].map(copy => this.box.run(['recover', file, '--copy', copy]))
    return (await Promise.all(copies)).map(({ stdout }) => stdout).join('')
  }
}
