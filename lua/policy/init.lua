-- Asks the policy scripts.
local clock = require("base.clock")
local embedded = require("core.embedded")
local tables = require("base.tables")
local wk = require("policy.helpers")

local policy = {}

---@type table<string, any>
local loaded = {}

---What a shipped script returns.
---@param name string such as "notice" or "prompts/memory"
---@return any
function policy.shipped(name)
  if not loaded[name] then
    local path = "policies/" .. name .. ".lua"
    local globals = setmetatable({ wk = wk }, { __index = _G })
    loaded[name] = assert(load(assert(embedded.read(path), path), "@" .. path, "t", globals))()
  end
  return loaded[name]
end

---Fills in `settings` and `now`, and always gives an answer of the right shape. It does not wait
---on the event loop, so nothing else happens meanwhile.
---@param project Project
---@param name string
---@param facts table plain data
---@return table answer
---@return { layer: "project"|"user"|"builtin", file: string } origin
function policy.decide(project, name, facts)
  facts = tables.merge({ now = clock.now() }, facts, { settings = project.settings })
  local answer = policy.shipped(name)(facts, function() end)
  return answer, { layer = "builtin", file = "policies/" .. name .. ".lua" }
end

---The values of the project's and the user's settings.lua, in that order. Asked before every
---check, so it must be cheap, and each `values` stays the same table until its file changes.
---@param _root string? without one, only the user's
---@return SettingsSource[]
function policy.settings_sources(_root)
  return {}
end

return policy
