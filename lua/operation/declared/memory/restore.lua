local document = require("memory.document")
local failure = require("base.failure")
local tables = require("base.tables")
local text = require("base.text")

local ID = "^" .. ("%x"):rep(8) .. "%-?%d*$"

---@param entry ScopedEntry
---@return { id: string, text: string, scope: Scope }
local function as_data(entry)
  return { id = entry.id, text = entry.text, scope = entry.scope }
end

---@param typed string
---@return integer|string a change's number, or an entry's id
local function parse(typed)
  if typed:find(ID) then
    return typed:lower()
  end
  local number = typed:find("^%d+$") and math.tointeger(tonumber(typed))
  if not number then
    local problem = "%s is not the number of a change, or the id of an entry; the log shows them"
    failure.usage(problem, text.quote(typed))
  end
  return number --[[@as integer]]
end

---@param data table
---@param number integer
---@return string[]
local function describe_whole(data, number)
  if not data.changed then
    return { ("The memory is already as it was after change %d."):format(number) }
  end
  local lines = { ("Restored the memory to what it was after change %d."):format(number) }
  if data.removed[1] then
    local dropped = text.count(#data.removed, "later entry", "later entries")
    table.insert(lines, ("That dropped %s; `memory restore ID` brings one back:"):format(dropped))
  end
  for _, entry in ipairs(data.removed) do
    table.insert(lines, document.item(entry.id .. "  ", entry.text))
  end
  return lines
end

---@type Operation
return {
  summary = "Bring back the memory as it was after a change in the log, or one entry",
  parameters = {
    {
      name = "number",
      type = "string",
      terminal = "NUMBER|ID",
      help = "That of a change in the log, or of an entry that was removed",
    },
  },
  callers = "person",
  work = "blocking",
  stores_text = true,
  json = { changed = false },
  slash = { "memory restore <n>" },
  run = function(arguments, call)
    local restoring, wanted = require("memory.restoring"), parse(arguments.number)
    local restored ---@type Restored
    if type(wanted) == "string" then
      restored = restoring.one_entry(call.project, call.session_id, wanted)
    else
      restored = restoring.to_change(call.project, call.session_id, wanted)
    end
    local data = {
      changed = restored.changed,
      warning = restored.warning,
      added = tables.filter_map(restored.added, as_data),
      removed = tables.filter_map(restored.removed, as_data),
    }
    return { data = data, extra = { wanted = wanted } }
  end,
  describe = function(data, _, asked)
    local lines = { "The memory already says that." }
    if type(asked.wanted) == "number" then
      lines = describe_whole(data, asked.wanted)
    elseif data.added[1] then
      lines = { "Restored: " .. data.added[1].text }
    end
    if data.warning then
      table.insert(lines, ("Note: %s."):format(data.warning))
    end
    return table.concat(lines, "\n")
  end,
}
