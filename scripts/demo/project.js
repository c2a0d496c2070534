// The small shop in which the demos play.

/** @param {string} rate */
export const pricing = rate => `export const TAX_RATE = ${rate}
export const total = cents => Math.round(cents * (1 + TAX_RATE))
`

export const NOTES = 'Prices are in cents.\n'

export const MIGRATION_RULE = 'Never edit a merged migration; add a new one.'

export const PROJECT = {
  'NOTES.md': NOTES,
  'CHANGES.md': '- Orders are stored.\n',
  'src/pricing.js': pricing('0.19'),
  'migrations/001_orders.sql': 'CREATE TABLE orders (id INTEGER PRIMARY KEY, cents INTEGER);\n',
}

export const POLICY_FILE = '.agents/policies/notice.lua'

export const POLICY = `return function(facts, next)
  for _, change in ipairs(facts.changes) do
    if change.path:find("^migrations/") then
      local advice = "The schema changed: run \`make migrate\` before any test."
      return { text = next(facts).text .. "\\n" .. advice, reason = "a migration" }
    end
  end
end
`
