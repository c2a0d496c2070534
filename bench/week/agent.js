// An agent at work: its requests, its calls, and what it does about a hold.
/** @import { Call } from './calls.js' */
/** @import { Offer } from './hosts.js' */
/** @import { Loss } from './oracle.js' */
/** @import { Action, Event } from './plan.js' */
/** @import { Week } from './play.js' */
import { versionOf } from '../../rig/versions.js'
import { CALLS, NEED_A_PICTURE, read } from './calls.js'
import { startHost } from './hosts.js'
import { Knowledge, names } from './knowledge.js'
import { editOf } from './oracle.js'
import { bash, endingOf, marksIn } from './project.js'

/** @typedef {Loss & { withinCommand: boolean }} Destroyed */

export class Agent {
  /** @type {Awaited<ReturnType<typeof startHost>> | undefined} */
  #running
  #knows = new Knowledge('', 0)
  #sessions = 0
  #calls = 0
  /** @type {Destroyed[]} By its last call, and yet to be judged by the notice that follows. */
  #destroyed = []
  /** Why its last call was held at first, if it was. */
  #warning = ''
  #name
  #week

  /**
   * @param {string} name
   * @param {Week} week
   */
  constructor(name, week) {
    this.#name = name
    this.#week = week
  }

  get #host() {
    if (!this.#running) throw new Error(`the plan has ${this.#name} at work with no host`)
    return this.#running
  }

  /** @param {Event} event */
  async play(event) {
    const { type } = event
    if (type === 'step') await this.#step(event)
    else if (type === 'answer') await this.#answer(event)
    else if (type === 'begin') this.#host.tell('turn_began')
    else await this.#changeSession(type)
    await this.#running?.settled()
  }

  /** Counts what its session was never told. */
  retire() {
    for (const file of this.#knows.untold.keys()) this.#giveUpOn(file)
    this.#week.oracle.sessions.delete(this.#knows)
  }

  /** @param {Event['type']} type */
  async #changeSession(type) {
    const { box, release, oracle } = this.#week
    if (type === 'open') {
      this.retire()
      this.#knows = new Knowledge(`${this.#name}-${++this.#sessions}`, oracle.time)
      oracle.sessions.add(this.#knows)
    }
    this.#log(`(${type})`)
    this.#knows.stirred = true
    if (type === 'open' || type === 'resume') {
      this.#running ??= await startHost(box, release)
      this.#host.open(this.#knows.id, type === 'resume')
    } else if (type === 'compact') {
      this.#knows.pictures.clear()
      this.#host.tell('compacted')
    } else if (type === 'end') {
      await this.#host.end()
    } else {
      await this.#host.exit()
      this.#running = undefined
    }
  }

  /** @param {Event} step */
  async #step(step) {
    const [first] = step.actions
    const during = [...step.during]
    const meanwhile = () => this.#letOthers(during.splice(0))
    await this.#request(step)
    if (this.#lacksPicture(first)) await this.#readFirst([first.file], step)
    await this.#letOthers(step.answering)
    for (const action of step.actions) {
      const call = this.#compose(action)
      const hold = await this.#attempt(call, meanwhile)
      if (hold) await this.#react(step, call, hold, meanwhile)
    }
    await meanwhile()
  }

  /** @type {(step: Event, call: Call, hold: Offer, meanwhile: () => unknown) => Promise<void>} */
  async #react(step, call, hold, meanwhile) {
    const { oracle, tally } = this.#week
    const [action] = step.actions
    const named = [...oracle.files.keys()].filter(file => names(hold.text, file))
    const verdict = await oracle.judgeHold(call, this.#knows)
    this.#takeReason(hold)
    tally.count(`hold.${verdict}`, this.#knows.id, named)
    if (step.reaction === 'backsOff') return
    await this.#request(step)
    if (step.reaction === 'rereads') await this.#readFirst(named, step)
    if (this.#lacksPicture(action)) await this.#readFirst([action.file], step)
    // Nobody has done anything since the first hold, so a second has no ground.
    const again = await this.#attempt(this.#compose(action), meanwhile)
    this.#warning = hold.text
    if (!again) return
    this.#takeReason(again)
    tally.count('hold.needless', this.#knows.id, named)
  }

  /** @param {Offer} hold */
  #takeReason(hold) {
    this.#week.tally.reasons.push(hold.text)
    this.#take(hold)
  }

  /** @param {Event} answer */
  async #answer(answer) {
    await this.#request(answer)
    await this.#letOthers(answer.answering)
    while (await this.#host.turnStopping()) {
      this.#week.tally.count('extraStep', this.#knows.id)
      await this.#request(answer, true)
    }
    this.#log('(turn ends)')
    this.#host.endTurn()
  }

  /** @param {Action} action */
  #lacksPicture = ({ kind, file }) =>
    NEED_A_PICTURE.includes(kind) && !this.#knows.pictures.has(file)

  /** @type {(files: string[], step: Event) => Promise<void>} */
  async #readFirst(files, step) {
    for (const file of files) await this.#attempt(read(file), () => {})
    await this.#request({ ...step, heeds: false })
  }

  /** @param {Action} action */
  #compose(action) {
    const picture = this.#knows.pictures.get(action.file) ?? []
    const isNew = NEED_A_PICTURE.includes(action.kind) && picture.length === 0
    return CALLS[isNew ? 'write' : action.kind](action, picture)
  }

  /** @param {Event[]} events */
  async #letOthers(events) {
    if (events.length === 0) return
    await this.#host.settled()
    for (const event of events) await this.#week.play(event)
  }

  /** A request to the model, with the notice that is due. @param {Event} event */
  async #request({ heeds }, extraStep = false) {
    const { oracle, tally } = this.#week
    const knows = this.#knows
    const notice = await this.#host.beforeRequest(extraStep)
    const text = notice?.text ?? ''
    if (notice) {
      tally.notices.push(text)
      this.#take(notice)
      if (!knows.stirred) tally.count('ownNotice', knows.id)
    }
    knows.stirred = false
    await this.#judgeDestroyed(text)
    for (const [file, change] of knows.untold) {
      if (change.before === oracle.files.get(file) || !knows.unshown.get(file)?.size)
        knows.untold.delete(file)
      else if (!change.overdue) {
        change.overdue = true
        this.#log(`(not told of ${file})`)
      }
    }
    for (const [file, entries] of knows.unshown)
      if (heeds && entries.size > 0 && names(text, file)) knows.pictures.delete(file)
  }

  /** @param {Offer} offer */
  #take(offer) {
    this.#log(`is told:\n${offer.text}`)
    this.#host.deliver(offer)
    this.#knows.learn(offer.text, this.#week.oracle.files)
    for (const file of this.#knows.untold.keys())
      if (names(offer.text, file)) this.#knows.untold.delete(file)
  }

  /** @param {string} file */
  #giveUpOn(file) {
    const change = this.#knows.untold.get(file)
    if (!change?.overdue) return
    const kind = change.unattributed ? 'unattributed.untold' : 'untold'
    this.#week.tally.count(kind, this.#knows.id, [file])
  }

  /** @param {string} notice the first since the call */
  async #judgeDestroyed(notice) {
    const { oracle, tally } = this.#week
    const destroyed = this.#destroyed.splice(0)
    const told = this.#warning + notice
    this.#warning = ''
    if (destroyed.length === 0) return
    const inGit = oracle.marksInGit()
    for (const [file, lines] of Map.groupBy(destroyed, line => line.file)) {
      const recovered = new Set(marksIn(await this.#week.recover(file)))
      for (const edit of Map.groupBy(lines, editOf).values()) {
        const [{ mark, by, time, during, withinCommand }] = edit
        const isKept = edit.every(line => recovered.has(line.mark))
        let fate = isKept ? 'kept' : 'lost'
        if (edit.every(line => inGit.has(line.mark))) fate = 'inGit'
        if (isKept && names(told, file)) fate = 'recovered'
        if (during.includes(this.#knows.id)) fate = `unattributed.${fate}`
        if (time <= this.#knows.began) fate = `older.${fate}`
        this.#log(`destroyed ${mark} of ${by} in ${file}`)
        tally.count(withinCommand ? 'withinCommand' : fate, this.#knows.id, [file])
      }
    }
  }

  /**
   * Makes a call, unless it is held.
   * @param {Call} call
   * @param {() => unknown} meanwhile
   */
  async #attempt(call, meanwhile) {
    const { box, oracle, tally } = this.#week
    const knows = this.#knows
    const id = `call-${++this.#calls}`
    tally.calls++
    this.#log(call.command ? `$ ${call.command}` : `${call.tool} ${call.file}`)
    const hold = await this.#host.beforeTool(id, call)
    if (hold) return hold

    const began = oracle.time
    const looks = /** @type {ReturnType<typeof oracle.look>[]} */ ([])
    const look = () => looks.push(oracle.look(knows.id, call.opaque))
    let output
    if (call.command) {
      knows.inCommand = true
      output = await bash(call.command, { cwd: box.project, env: box.env }, async () => {
        look()
        await meanwhile()
        this.#log('(its command goes on)')
      })
      knows.inCommand = false
      this.#host.afterTool(id, call, true)
    } else {
      output = this.#useFileTool(id, call)
    }
    look()

    // A move between commits destroys nothing: git refuses one that would.
    const removed = call.git === 'moves' ? [] : looks.flatMap(each => each.removed)
    for (const line of removed) {
      if (oracle.lines.get(line.mark)?.file || !oracle.isUnseen(line, knows)) continue
      this.#destroyed.push({ ...line, withinCommand: line.time > began })
      knows.stirred = true
    }
    this.#takeOutcome(call, output, new Set(looks.flatMap(each => each.changed)))
    if (!call.reads) this.#week.stir(knows)
    return undefined
  }

  /** @type {(call: Call, output: string, changed: Set<string>) => void} */
  #takeOutcome(call, output, changed) {
    const { files } = this.#week.oracle
    const knows = this.#knows
    for (const file of changed) {
      knows.prune(file, files.get(file))
      if (call.forgets) knows.pictures.delete(file)
      if (call.opaque) knows.scripted.add(file)
    }
    knows.learn(`${changed.size > 0 ? (call.knows ?? '') : ''}\n${output}`, files)
    const { reads, file = '' } = call
    if (reads && files.has(reads)) knows.read.add(reads)
    if (reads && call.whole) {
      this.#giveUpOn(reads)
      knows.readWhole(reads, files.get(reads))
    }
    if (call.tool === 'write') {
      knows.read.add(file)
      knows.readWhole(file, call.content)
    }
    // An edit that found no such text sends the agent back to the file.
    if (call.tool === 'edit' && changed.size === 0) knows.pictures.delete(file)
  }

  /** As DSH's tools do, with its check for stale writes off. @type {(id: string, call: Call) => string} */
  #useFileTool(id, call) {
    const { box } = this.#week
    const { tool, file = '', old = '', content = '' } = call
    const path = box.path(file)
    const before = box.exists(file) ? box.read(file) : undefined
    const succeeds = tool === 'write' || (before?.includes(old) ?? false)
    if (tool === 'write') box.write(file, content)
    if (tool === 'edit' && succeeds)
      box.write(file, before?.replace(old, content.replaceAll('\n', endingOf(before))))
    const observation = succeeds
      ? { path, version: versionOf(path), absent: false, wrote: tool !== 'read', remote: false }
      : { path, absent: true, wrote: false, remote: false }
    if (succeeds || before === undefined) this.#host.observe({ ...observation, provisional: true })
    this.#host.afterTool(id, call, succeeds)
    if (succeeds) this.#host.observe(observation)
    return tool === 'read' ? (before ?? '') : ''
  }

  /** @param {string} text */
  #log = text => this.#week.tally.log(this.#knows.id, text)
}
