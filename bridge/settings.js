// The settings that the host holds: each row's `config`, and a section of its settings.yaml.
// They go to the engine as they are; it alone knows which are valid.
/** @import { Context } from './dsh.js' */
import { describeCard } from './card.js'
import { canRegisterSettings } from './host.js'

const SECTION = 'project-context'
const ROWS_STRONGEST_FIRST = [
  'project-context',
  'workspace-change-awareness',
  'project-memory',
  'project-autolearn',
  'project-handoff',
  'watchkeep',
]

/** @param {unknown} value */
const isMapping = value => typeof value === 'object' && value !== null && !Array.isArray(value)

export class HostSettings {
  /** @type {Map<string, unknown>} */
  #rows = new Map()
  /** @type {any} */
  #section
  /** Reaches the browser inside the section's schema. @type {object | undefined} */
  #card
  #onChange

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange
  }

  /** @param {Context} ctx */
  registerSection(ctx) {
    ctx.inject(['settings'], inner => {
      if (!canRegisterSettings(inner)) return
      // A schema that refused one value would make the host drop the whole section.
      const schema = Object.assign((/** @type {unknown} */ values) => values ?? {}, {
        toJSON: () => ({ type: 'object', dict: {}, meta: { card: this.#card } }),
      })
      this.#section = inner.get('settings').register(SECTION, schema)
      this.#section.watch(this.#onChange)
      this.#onChange()
    })
  }

  /**
   * @param {string} row
   * @param {unknown} config
   */
  setRow(row, config) {
    this.#rows.set(row, config)
    this.#onChange()
  }

  /** Strongest first. */
  sources() {
    return [
      {
        name: `the ${SECTION} section of settings.yaml`,
        values: this.#section?.get(),
        editable: true,
      },
      ...ROWS_STRONGEST_FIRST.map(row => ({
        name: `the profile's ${row} row`,
        values: this.#rows.get(row),
      })),
    ].filter(source => isMapping(source.values))
  }

  /** @param {Record<string, any>} form the engine's account of each setting */
  describe(form) {
    const [section, ...rows] = this.sources().map(source => source.name)
    this.#card = describeCard(form, source =>
      source === section ? 'shorthand' : rows.includes(source) ? 'profile' : 'script',
    )
  }

  /** @param {Record<string, unknown>} values */
  async save(values) {
    if (!this.#section) throw new Error('this host has no settings service')
    await this.#section.update(values)
    this.#onChange() // the host tells its watchers later than it answers
  }
}
