// What happened in one playing of the week, and the steps that led to each finding.

const STEPS_SHOWN = 12
const LINES_A_STEP = 25
/** Steps that may change a file without naming it. */
const SWEEPING = /^\$ (git (?!status|diff|log)|npx|npm run format)/

export class Tally {
  calls = 0
  /** @type {string[]} */
  notices = []
  /** @type {string[]} Of holds. */
  reasons = []
  /** @type {{ actor: string, text: string }[]} */
  steps = []
  /** @type {{ kind: string, session: string, files: string[], at: number }[]} */
  findings = []

  /** @type {(actor: string, text: string) => void} */
  log(actor, text) {
    // Of a here-document or a printf, the start and the end say enough.
    const [head] = text.split('\n')
    const command = head.length > 200 ? `${head.slice(0, 40)} … ${head.slice(-40)}` : head
    const script = /writeFileSync\('.*?'/.exec(text)?.[0] ?? ''
    this.steps.push({ actor, text: text.startsWith('$') ? `${command} ${script}` : text })
  }

  /** @type {(kind: string, session: string, files?: string[]) => void} */
  count(kind, session, files = []) {
    this.log(session, `=> ${kind} ${files.join(' ')}`)
    this.findings.push({ kind, session, files, at: this.steps.length })
  }

  /** @param {string[]} kinds */
  of = (...kinds) => this.findings.filter(({ kind }) => kinds.includes(kind))

  /** Each finding of these kinds, after the last steps that bear on its files. @param {string[]} kinds */
  explain(...kinds) {
    const stories = this.of(...kinds).map(({ kind, session, files, at }) => {
      /** @type {(step: { actor: string, text: string }, index: number) => boolean} */
      const bears = ({ actor, text }, index) => {
        const named = files.some(file => text.includes(file))
        if (actor !== session) return (named && !text.startsWith('is told')) || SWEEPING.test(text)
        return named || SWEEPING.test(text) || index >= at - 4 || /^\((open|resume|comp)/.test(text)
      }
      const steps = this.#lines(LINES_A_STEP).filter(
        (_, index) => index < at && bears(this.steps[index], index),
      )
      return [`${kind}: ${session}, ${files.join(', ')}`, ...steps.slice(-STEPS_SHOWN)].join('\n')
    })
    return stories.join('\n\n')
  }

  transcript = () => this.#lines(Infinity).join('\n')

  /** @param {number} most lines of each step */
  #lines(most) {
    return this.steps.map(
      ({ actor, text }, index) =>
        `  ${index} ${actor} ${text.split('\n').slice(0, most).join('\n        | ')}`,
    )
  }
}
