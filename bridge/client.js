// The browser half: the settings card, and the switch to a session that a handoff has opened.
// DSH serves one classic script for a plugin, so both live here. bridge/card.js describes the card.

/**
 * @typedef {{ en: string, zh: string }} Wording
 * @typedef {object} Field
 * @property {string} name
 * @property {string} type
 * @property {Wording} label
 * @property {Wording} hint
 * @property {unknown} inherited
 * @property {string} origin the phrase that says where `inherited` comes from
 * @property {string} [inheritedFrom]
 * @property {{ root: string, value: unknown }[]} projects those that inherit another value
 * @property {number} [min]
 * @property {number} [max]
 * @property {string[]} [choices]
 * @property {string[]} [aliases]
 * @property {string} [together_with]
 * @typedef {{ phrases: Record<string, Wording>, groups: { title: Wording, fields: Field[] }[] }} Card
 * @typedef {Record<string, unknown>} Values an edit that is `undefined` resets its field
 */

;/** @type {any} */ (globalThis).__ModuleLoader__.load({
  id: 'dsh-watchkeep',
  /** @param {(name: string) => any} hostModule */
  factory(hostModule) {
    const { createElement: h, useEffect, useState, useSyncExternalStore } = hostModule('react')

    const SECTION = 'project-context'
    const HANDOFF_MARKER = '↪ handoff · '
    const TITLE = { en: 'Project context', zh: '项目上下文' }
    const SUBTITLE = {
      en: 'Memory, skills and handoff, by Watchkeep.',
      zh: '记忆、技能与交接，由 Watchkeep 提供。',
    }
    const NO_ENGINE = {
      en: 'The engine is not running. /context says why.',
      zh: '引擎未运行。用 /context 查看原因。',
    }

    // ---- What differs between versions of DSH

    /**
     * Calls `use` with the form of our settings, and a function that puts a component on the page.
     * @param {any} ctx
     * @param {(ctx: any, form: any, show: (component: Function, label: () => string) => void) => void} use
     */
    function withSettingsForm(ctx, use) {
      const services = ['slots', 'locale', 'connection']
      ctx.inject([...services, 'settingsScope'], (/** @type {any} */ older) => {
        const name = 'settings.plugin.item'
        use(older, older.settingsScope.bind({ namespace: SECTION }), component =>
          older.slots.inject(name, () => older.slots.register({ name, key: SECTION }, component)),
        )
      })
      // The list of plugins has changed its slot more than once since. A page of our own has not.
      ctx.inject([...services, 'configForms'], (/** @type {any} */ newer) => {
        const name = 'settings.section'
        use(newer, newer.configForms.get(SECTION), (component, label) =>
          newer.slots.inject(name, () =>
            newer.slots.register({ name, id: SECTION, order: 100, label }, component),
          ),
        )
      })
    }

    /**
     * @param {any} ctx
     * @returns {string | undefined} the id of the session that the page shows
     */
    function currentSession(ctx) {
      const { current, ids, byId } = ctx.sessions.list.getSnapshot()
      return (
        current ??
        ctx.get('uiSession')?.adapter?.current.getSnapshot().key ??
        ids.find((/** @type {string} */ id) => byId[id].retainedBy?.mainView)
      )
    }

    /** @type {(ctx: any, id: string) => void} */
    function openSession(ctx, id) {
      const workspace = ctx.get('uiWorkspace')
      if (workspace?.openSession) workspace.openSession(id)
      else ctx.sessions.open(id)
    }

    /** @type {(state: any) => string[]} a composer's */
    const attachmentsOf = state => state.attachmentIds ?? state.imageIds

    /** @type {(from: any, to: any) => void} composers */
    function moveAttachments(from, to) {
      const ids = attachmentsOf(from.state.getSnapshot())
      if (to.addAttachments) to.addAttachments(ids)
      else to.addImages(ids)
      for (const id of ids) {
        if (from.removeAttachment) from.removeAttachment(id)
        else from.removeImage(id)
      }
    }

    /**
     * Whether a message is on its way to the host. One that is a command has a claim.
     * @type {(state: any) => boolean}
     */
    const isSending = ({ phase, claim }) =>
      phase === 'sending' || (phase === 'submitting' && !claim)

    const STYLE = `
      .wk-card { --line: 1px solid var(--dsw-alias-border-l2); list-style: none; border: var(--line);
        border-radius: 12px; background: var(--dsw-alias-bg-layer-3); font-size: 13px; line-height: 1.5;
        color: var(--dsw-alias-label-primary);
        &:hover, &:has([open]) { border-color: var(--dsw-alias-label-dimmed) }
        &:has([open]) { background: var(--dsw-alias-bg-layer-2) }
        & :focus-visible { outline: 2px solid var(--dsw-alias-brand-primary); outline-offset: 1px }
        & :disabled { opacity: .4; cursor: default }
        & fieldset * { scroll-margin-bottom: 88px }
        & summary { display: flex; align-items: center; gap: 12px; padding: 14px 16px; cursor: pointer;
          border-radius: 12px; list-style: none }
        & summary::after { content: ''; width: 6px; height: 6px; margin: 0 3px; rotate: 45deg;
          border: solid var(--dsw-alias-label-tertiary); border-width: 0 1px 1px 0 }
        & [open] > summary::after { rotate: 225deg }
        & form { margin: 0 16px; border-top: var(--line) }
        & fieldset { margin: 0; padding: 0; border: 0; min-width: 0; opacity: 1 }
        & legend { padding: 16px 0 0; font-size: 14px; font-weight: 600 }
        & p { margin: 0; font-size: 12px; color: var(--dsw-alias-label-tertiary) }
        & [role=alert] { color: var(--dsw-alias-state-error-primary) }
        & button, & select, & [type=text] { font: inherit; color: inherit; border: var(--line);
          border-radius: 8px; background: var(--dsw-alias-bg-layer-3) }
        & select, & [type=text] { height: 34px; padding: 0 12px }
        & [aria-invalid=true] { border-color: var(--dsw-alias-state-error-primary) }
        & [type=checkbox] { margin: 0; width: 16px; height: 16px; accent-color: var(--dsw-alias-label-primary) }
        & button { padding: 5px 14px; cursor: pointer }
        & [type=submit] { background: var(--dsw-alias-label-primary); color: var(--dsw-alias-bg-layer-3) }
        & .wk-title { display: grid; gap: 4px; color: var(--dsw-alias-label-tertiary) }
        & .wk-title b { font-size: 15px; font-weight: 600; color: var(--dsw-alias-label-primary) }
        & .wk-title, & label, & footer p { flex: 1 }
        & label { font-weight: 500 }
        & .wk-field { display: grid; gap: 6px; padding: 12px 0; border-bottom: var(--line) }
        & .wk-row, & footer { display: flex; align-items: center; gap: 8px }
        & .wk-row button { padding: 0; border: 0; background: none; font-size: 12px }
        & .wk-badge { padding: 1px 8px; border-radius: 999px; font-size: 11px; white-space: nowrap;
          color: var(--dsw-alias-label-secondary); background: var(--dsw-alias-bg-module-platform) }
        & .wk-fromDefault { background: none; color: var(--dsw-alias-label-tertiary) }
        & .wk-project { color: var(--dsw-alias-label-primary); overflow-wrap: anywhere }
        & .wk-note { padding: 12px 0 }
        & footer { position: sticky; bottom: -24px; padding: 12px 0; justify-content: flex-end;
          border-top: var(--line); background: var(--dsw-alias-bg-layer-2) }
      }`

    // ---- The form's values

    /** @param {Field} field */
    const keysOf = field => [field.name, ...(field.aliases ?? [])]

    /**
     * @param {Field} field
     * @param {Values} stored
     * @param {Values} edits
     */
    function stateOf(field, stored, edits) {
      // A key with nothing after it in settings.yaml is null, and sets nothing.
      const key = keysOf(field).find(name => (stored[name] ?? null) !== null)
      const own = field.name in edits ? edits[field.name] : key && stored[key]
      return { own: own !== undefined, value: own ?? field.inherited }
    }

    /**
     * The value to store for what was typed. An empty field goes back to what it inherits.
     * @param {Field} field
     * @param {unknown} value
     */
    function parse(field, value) {
      if (typeof value !== 'string') return value
      if (value.trim() === '') return undefined
      return field.min === undefined ? value.trim() : Number(value)
    }

    /**
     * Why the engine would refuse a field's value, as a phrase.
     * @param {Field} field
     * @param {(name: string) => unknown} valueOf
     */
    function problemOf(field, valueOf) {
      const value = valueOf(field.name)
      if (field.min !== undefined) {
        const fits =
          typeof value === 'number' && value >= field.min && value <= (field.max ?? 2 ** 53)
        return fits ? undefined : field.max ? 'needsRange' : 'needsLeast'
      }
      const word = String(value).toLowerCase()
      if (field.type === 'boolean' && typeof value !== 'boolean') return 'needsChoice'
      if (field.choices && !field.choices.includes(word)) return 'needsChoice'
      if (field.type === 'language' && !/^(auto|[a-z]{2,3}(-[a-z\d-]+)?)$/.test(word))
        return 'needsLanguage'
      return field.together_with && !value && valueOf(field.together_with)
        ? 'needsPartner'
        : undefined
    }

    /**
     * The host does not say when it refuses a write, so the outcome is read back.
     * @param {any} scope
     * @param {Field[]} fields
     * @param {Values} edits
     */
    async function store(scope, fields, edits) {
      const stored = () => scope.getSnapshot().user ?? {}
      let complete = true
      for (const field of fields.filter(({ name }) => name in edits)) {
        const value = parse(field, edits[field.name])
        if (value !== undefined) await scope.set(field.name, value)
        for (const key of keysOf(field).slice(value === undefined ? 0 : 1)) {
          if (key in stored()) await scope.unset(key)
        }
        complete &&= stored()[field.name] === value
      }
      return complete
    }

    // ---- The card

    /** @param {any} source */
    const useStore = source =>
      useSyncExternalStore(
        (/** @type {() => void} */ notify) => source.subscribe(notify),
        () => source.getSnapshot(),
      )

    /**
     * @param {{ field: Field, own: boolean, value: any, problem?: string, onEdit(value: unknown): void,
     *   say(wording: Wording | string): string }} props
     */
    function FieldRow({ field, own, value, problem, onEdit, say }) {
      const id = `watchkeep-${field.name}`
      const isSwitch = field.type === 'boolean'
      const origin = own ? 'fromCard' : field.origin
      const shared = {
        id,
        'aria-describedby': `${id}-note`,
        'aria-invalid': problem !== undefined,
        /** @param {{ target: any }} event */
        onChange: ({ target }) => onEdit(isSwitch ? target.checked : target.value),
      }
      const options = field.choices?.map(choice =>
        h('option', { key: choice, value: choice }, say(choice)),
      )
      const control = isSwitch
        ? h('input', { ...shared, type: 'checkbox', checked: value === true })
        : options
          ? h('select', { ...shared, value: String(value).toLowerCase() }, options)
          : h('input', { ...shared, type: 'text', value: String(value), spellCheck: false })
      /** @param {{ target: any }} event */
      const reset = ({ target }) => {
        onEdit(undefined)
        target.form.elements[id].focus() // the button is about to go
      }
      const resetLabel = `${say('reset')}: ${say(field.label)}`
      /** @type {(phrase: string, values: any) => string} */
      const fill = (phrase, values) => say(phrase).replace(/\{(\w+)\}/g, (_, key) => values[key])
      const note = problem ? fill(problem, field) : say(field.hint)
      const exceptions = (own ? [] : field.projects).map(project =>
        h('p', { key: project.root, className: 'wk-project' }, fill('inProject', project)),
      )
      return h(
        'div',
        { className: 'wk-field' },
        h(
          'div',
          { className: 'wk-row' },
          isSwitch && control,
          h('label', { htmlFor: id }, say(field.label)),
          h(
            'span',
            { className: `wk-badge wk-${origin}`, title: own ? '' : field.inheritedFrom },
            say(origin),
          ),
          own &&
            h('button', { type: 'button', onClick: reset, 'aria-label': resetLabel }, say('reset')),
        ),
        !isSwitch && control,
        h('p', { id: `${id}-note`, role: problem && 'alert' }, note),
        exceptions,
      )
    }

    /**
     * @param {{ card: Card, scope: any, edits: Values, setEdits(edits: Values): void,
     *   say(wording: Wording | string): string }} props
     */
    function Form({ card, scope, edits, setEdits, say }) {
      const { user: stored = {}, writable } = useStore(scope)
      const [failed, setFailed] = useState(false)
      const fields = card.groups.flatMap(group => group.fields)
      /** @param {string} name */
      const valueOf = name => {
        const [field] = fields.filter(candidate => candidate.name === name)
        return parse(field, stateOf(field, stored, edits).value) ?? field.inherited
      }
      /** @param {Field} field */
      const isTouched = field => field.name in edits || (field.together_with ?? '') in edits
      const dirty = Object.keys(edits).length > 0
      const savable = dirty && !fields.some(field => isTouched(field) && problemOf(field, valueOf))
      /** @param {{ preventDefault(): void }} event */
      async function save(event) {
        event.preventDefault()
        const complete = await store(scope, fields, edits)
        setFailed(!complete)
        if (complete) setEdits({})
      }
      /** @param {Field} field */
      const row = field =>
        h(FieldRow, {
          key: field.name,
          field,
          say,
          ...stateOf(field, stored, edits),
          problem: problemOf(field, valueOf),
          onEdit: (/** @type {unknown} */ value) => setEdits({ ...edits, [field.name]: value }),
        })
      return h(
        'form',
        { onSubmit: save },
        card.groups.map(({ title, fields: members }) =>
          h(
            'fieldset',
            { key: title.en, disabled: !writable },
            h('legend', {}, say(title)),
            members.map(row),
          ),
        ),
        h('p', { className: 'wk-note' }, say(writable ? 'footnote' : 'readOnly')),
        h(
          'footer',
          {},
          failed && dirty && h('p', { role: 'alert' }, say('saveFailed')),
          h(
            'button',
            { type: 'button', disabled: !dirty, onClick: () => setEdits({}) },
            say('discard'),
          ),
          h('button', { type: 'submit', disabled: !savable }, say('save')),
        ),
      )
    }

    /**
     * @param {any} ctx
     * @param {any} scope the host's form for our settings
     * @param {(component: Function, label: () => string) => void} show
     */
    function addCard(ctx, scope, show) {
      /** @type {(locale: { active: string }) => 'en' | 'zh'} */
      const languageOf = ({ active }) => (active.startsWith('zh') ? 'zh' : 'en')
      function SettingsCard() {
        const [edits, setEdits] = useState({})
        /** @type {[Card | null | undefined, (card: Card | null) => void]} null with no engine */
        const [card, setCard] = useState()
        const language = languageOf(useStore(ctx.locale))
        const load = () =>
          ctx.connection.rpc.call('/watchkeep', 'card', {}).then(
            (/** @type {{ value?: Card }} */ { value }) => setCard(value ?? null),
            () => setCard(null),
          )
        // What a field inherits can depend on another that has just been saved.
        useEffect(() => void load(), [useStore(scope).revision])
        /** @param {Wording | string} wording or the name of a phrase */
        const say = wording =>
          typeof wording === 'string'
            ? (card?.phrases[wording]?.[language] ?? wording)
            : wording[language]
        const summary = h(
          'summary',
          {},
          h(
            'span',
            { className: 'wk-title' },
            h('b', {}, say(TITLE)),
            say(card === null ? NO_ENGINE : SUBTITLE),
          ),
          Object.keys(edits).length > 0 && h('span', { className: 'wk-badge' }, say('unsaved')),
        )
        const form = card && h(Form, { card, scope, edits, setEdits, say })
        return h(
          'li',
          { className: 'wk-card' },
          h('style', {}, STYLE),
          h('details', { onToggle: load }, summary, form),
        )
      }
      show(SettingsCard, () => TITLE[languageOf(ctx.locale.getSnapshot())])
    }

    // ---- Following a handoff

    /** @param {any} state a composer's */
    const isInUse = state =>
      state.draft.trim() !== '' || attachmentsOf(state).length > 0 || state.phase !== 'plain'

    /**
     * A command is meant for the session that it was typed in, and a reference to a file or a
     * session would not survive the move.
     * @param {any} state a composer's
     */
    const canMove = ({ phase, draft, occurrences }) =>
      phase === 'plain' && !draft.trimStart().startsWith('/') && !occurrences?.length

    /** @type {(ctx: any, id: string) => any} undefined if the page has none for that session */
    function composerOf(ctx, id) {
      const scope = ctx.sessions.scope(id)
      return scope && ctx.conversation.input.for(scope)
    }

    /**
     * Makes the draft in one session go to another when it is sent, and the page with it.
     * DSH has no event before a message is sent, so this stands in for the composer's `submit`.
     * @param {any} ctx
     * @param {any} composer
     * @param {string} successor
     * @returns {() => void} undoes it
     */
    function redirectDraft(ctx, composer, successor) {
      const { submit } = composer
      composer.submit = (/** @type {unknown[]} */ ...how) => {
        const [state, next] = [composer.state.getSnapshot(), composerOf(ctx, successor)]
        if (!canMove(state) || !next || isInUse(next.state.getSnapshot())) {
          return submit.apply(composer, how)
        }
        next.setDraft(state.draft)
        moveAttachments(composer, next)
        composer.setDraft('')
        openSession(ctx, successor)
        next.submit(...how)
      }
      return () => void (composer.submit = submit)
    }

    /**
     * Takes the page from the session that it shows to `child`, if that turns out to be its
     * successor. It waits while the person types, and gives up if they go elsewhere or the old
     * session gets a message.
     * @param {any} ctx
     * @param {string} child
     * @param {{ stop?: () => void }} waiting the switch that waits for a draft; a later one ends it
     */
    async function follow(ctx, child, waiting) {
      const shown = currentSession(ctx) ?? ''
      const composer = shown && composerOf(ctx, shown)
      if (!composer) return
      let isSuccessor = false
      const undo = [ctx.sessions.list.subscribe(look), composer.state.subscribe(look)]
      function stop() {
        for (const action of undo.splice(0)) action()
      }
      function look() {
        const state = composer.state.getSnapshot()
        const isAtWork = isSending(state) || ctx.sessions.list.getSnapshot().byId[shown]?.running
        if (isAtWork || currentSession(ctx) !== shown) return stop()
        if (!isSuccessor || isInUse(state)) return
        stop()
        // Opening a session changes the list, which must not happen inside its own notification.
        queueMicrotask(() => openSession(ctx, child))
      }
      look()
      const asked = ctx.connection.rpc.call('/watchkeep-handoff', 'parent', { child })
      const { value: parent } = await asked.catch(() => ({}))
      if (parent !== shown || undo.length === 0) return stop()
      waiting.stop?.()
      waiting.stop = stop
      isSuccessor = true
      undo.push(redirectDraft(ctx, composer, child))
      look()
    }

    /** @param {any} ctx */
    function followHandoffs(ctx) {
      /** Sessions that will never be switched to. @type {Set<string> | undefined} */
      let settled
      /** @type {{ stop?: () => void }} */
      const waiting = {}

      function consider() {
        const { ids, byId, phase } = ctx.sessions.list.getSnapshot()
        if (phase !== 'ready') return
        settled ??= new Set(ids)
        for (const id of ids) {
          if (settled.has(id) || !byId[id].title?.startsWith(HANDOFF_MARKER)) continue
          settled.add(id)
          void follow(ctx, id, waiting)
        }
      }

      ctx.effect(() => {
        const stopWatching = ctx.sessions.list.subscribe(() => queueMicrotask(consider))
        consider()
        return () => {
          stopWatching()
          waiting.stop?.()
        }
      })
    }

    return {
      /** @param {any} ctx */
      apply(ctx) {
        // Injected apart, so that a host which lacks a service loses only the part that needs it.
        withSettingsForm(ctx, addCard)
        ctx.inject(['sessions', 'conversation', 'connection'], followHandoffs)
      },
    }
  },
})
