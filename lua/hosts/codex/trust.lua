-- Reads whether the user has let Codex run Watchkeep's hooks. Only they may grant that, in Codex.
local digest = require("core.digest")
local handlers = require("hosts.wiring.handlers")
local json = require("base.json")
local string_or_nil = require("hosts.message").string_or_nil
local system = require("base.system")
local table_or_empty = require("hosts.message").table_or_empty
local tables = require("base.tables")

local trust = {}

local TIMEOUTS = { default = 600, longest = math.maxinteger }
local CLOSING_TIMEOUTS = { default = 1, longest = 3 }
local IS_CLOSING = tables.set({ "SessionEnd", "Interrupt" })
local TAKES_NO_MATCHER = tables.set({ "UserPromptSubmit", "Stop", "Interrupt" })

local REVIEW = "Start `codex`, and when it asks you to review hooks, trust Watchkeep's. "
  .. "In a running session, type /hooks. "
  .. "If they are not listed, mend the fault in hooks.json that Codex warns of."
local OBSTACLES = {
  { state = "untrusted", reason = "you have not trusted them yet", remedy = REVIEW },
  { state = "modified", reason = "they have changed since you trusted them", remedy = REVIEW },
  {
    state = "disabled",
    reason = "they are disabled",
    remedy = "Type /hooks in Codex, and turn them on.",
  },
}

---@param event string such as PreToolUse
---@return string label such as pre_tool_use
local function label_of(event)
  return event:gsub("(%l)(%u)", "%1_%2"):lower()
end

---@param file string
---@param handler OwnHandler
---@return string
local function key_of(file, handler)
  if system.name == "windows" then
    file = file:gsub("/", "\\")
  end
  return ("%s:%s:%d:%d"):format(file, label_of(handler.event), handler.group - 1, handler.index - 1)
end

---Codex hashes the handler with its defaults filled in, as compact JSON with sorted keys.
---@param handler OwnHandler
---@return string
local function hash_of(handler)
  local fields = handler.fields
  local timeouts = IS_CLOSING[handler.event] and CLOSING_TIMEOUTS or TIMEOUTS
  local timeout = math.tointeger(fields.timeout) or timeouts.default
  local normalised = {
    type = "command",
    command = system.name == "windows" and fields.commandWindows or fields.command,
    timeout = math.max(1, math.min(timeout, timeouts.longest)),
    async = fields.async == true,
    statusMessage = string_or_nil(fields.statusMessage),
    additionalContextLimit = math.tointeger(fields.additionalContextLimit),
  }
  local identity = { event_name = label_of(handler.event), hooks = { normalised } }
  if type(handler.matcher) == "string" and not TAKES_NO_MATCHER[handler.event] then
    identity.matcher = handler.matcher
  end
  return "sha256:" .. digest.sha256(json.encode(identity))
end

---@param handler OwnHandler
---@param hooks Document
---@param config Document
---@return "trusted"|"untrusted"|"modified"|"disabled"
local function state_of(handler, hooks, config)
  local stored = table_or_empty(config:get({ "hooks", "state", key_of(hooks.file, handler) }))
  if stored.enabled == false then
    return "disabled"
  elseif not stored.trusted_hash then
    return "untrusted"
  end
  return stored.trusted_hash == hash_of(handler) and "trusted" or "modified"
end

---@param hooks Document hooks.json
---@param config Document config.toml
---@return Finding[]
function trust.findings(hooks, config)
  local found = handlers.find(hooks, "codex")
  return tables.filter_map(OBSTACLES, function(obstacle)
    local events = tables.filter_map(found, function(handler)
      return state_of(handler, hooks, config) == obstacle.state and handler.event or nil
    end)
    if not events[1] then
      return nil
    end
    local which = #events < #found and " for " .. table.concat(events, ", ") or ""
    local problem = ("Codex skips Watchkeep's hooks%s, since %s"):format(which, obstacle.reason)
    return { problem = problem, remedy = obstacle.remedy }
  end)
end

return trust
