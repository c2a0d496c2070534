// The settings that the host holds: each row's `config` and, on older hosts, a section of
// settings.yaml. They go to the engine as they are; it alone knows which are valid.
/** @import { Context } from './dsh.js' */
import { isDeepStrictEqual } from 'node:util'
import { describeCard } from './card.js'
import { askOnce } from './connection.js'
import { messageOf } from './faults.js'
import { canRegisterSettings, storedSettings } from './host.js'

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

/**
 * Throws if a write would store a value that the engine ignores. The host also validates a file
 * that was edited by hand, and would drop all of it for one bad value; but those values are
 * already stored, so they pass.
 * @param {Record<string, unknown>} values
 * @param {Record<string, unknown>} [stored]
 */
function refuseBadWrite(values, stored = {}) {
  const changed = Object.entries(values).filter(
    ([key, value]) => !isDeepStrictEqual(value, stored[key]),
  )
  if (changed.length === 0) return
  const problems = askOnce('settings/check', { values: Object.fromEntries(changed) })?.problems
  if (problems?.length) throw new Error(problems.join('; '))
}

export class HostSettings {
  /** Why the host would not register the section. @type {string | undefined} */
  #refusal
  /** @type {Map<string, unknown>} */
  #rows = new Map()
  /** @type {any} */
  #section
  #ctx
  #onChange
  #tellUser

  /**
   * @param {Context} ctx
   * @param {() => void} onChange
   * @param {(problem: string) => void} tellUser
   */
  constructor(ctx, onChange, tellUser) {
    this.#ctx = ctx
    this.#onChange = onChange
    this.#tellUser = tellUser
  }

  registerSection() {
    this.#ctx.inject(['settings'], inner => {
      if (!canRegisterSettings(inner)) return
      const schema = Object.assign((/** @type {unknown} */ values) => values ?? {}, {
        toJSON: () => ({ type: 'object', dict: {} }),
      })
      /** @param {Record<string, unknown>} values */
      const validate = values => {
        const stored = storedSettings(inner, SECTION)
        if (stored) refuseBadWrite(values, stored.user)
      }
      try {
        this.#section = inner.get('settings').register(SECTION, schema, { validate })
      } catch (error) {
        // The host throws for a section that has no keys under it.
        this.#refusal = `${messageOf(error)}. Mend or remove it in settings.yaml, and restart DSH`
        return this.#tellUser(this.#refusal)
      }
      this.#section.watch(this.#onChange)
      this.#onChange()
    })
  }

  /**
   * @param {string} row
   * @param {unknown} config
   */
  setRow(row, config) {
    if (!isMapping(config ?? {})) {
      this.#tellUser(`Ignored in the profile's ${row} row: config must hold "key: value" lines`)
    }
    this.#rows.set(row, config)
    this.#onChange()
  }

  /** Whether the card and /handoff save into our row's `config`, for want of a section. */
  get #editsRow() {
    return Boolean(this.#ctx.get('settings')?.update) && !canRegisterSettings(this.#ctx)
  }

  /** @returns {{ name: string, values: unknown, editable?: boolean }[]} strongest first */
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
        editable: row === SECTION && this.#editsRow,
      })),
    ].filter(source => isMapping(source.values))
  }

  /** @param {Record<string, any>} form the engine's account of each setting */
  describe(form) {
    const sources = this.sources()
    return describeCard(form, from => {
      const source = sources.find(({ name }) => name === from)
      if (!source) return 'script'
      return source.editable ? 'shorthand' : 'profile'
    })
  }

  /** @param {Record<string, unknown>} values */
  async save(values) {
    if (this.#section) await this.#section.update(values)
    else if (this.#editsRow) await this.#ctx.get('settings').update(SECTION, values)
    else throw new Error(this.#refusal ?? 'this host has no settings service')
    this.#onChange() // the host tells its watchers later than it answers
  }

  /** @returns {string[]} what the host lacks, with what that turns off */
  missing() {
    if (this.#refusal) return [`a usable settings section: ${this.#refusal}`]
    const effect = "the card and /handoff save nothing; use the profile's rows or settings.lua"
    if (this.#section) return []
    if (!this.#editsRow) return [`settings.register: ${effect}`]
    return storedSettings(this.#ctx, SECTION) ? [] : [`an editable ${SECTION} row: ${effect}`]
  }
}
