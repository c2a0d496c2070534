-- Finds the declarations in operation/declared/. To keep start-up and help short, each is loaded
-- only when it is asked for, and loads its feature only when it runs.
local modules = require("base.modules")
local tables = require("base.tables")

---@alias View "terminal"|"json"|"slash"|"tool" how an outcome will be shown

---@class Parameter
---@field name string
---@field type string as in base/params.lua; a "list" holds strings
---@field help string
---@field terminal? string its spelling there: "--force", "--limit N", "PATH", "[NAME]" or "TEXT…"
---@field in_slash? boolean a slash command takes this option too, before or after its operand
---@field parse? fun(typed: string): any from what a person typed; may throw a usage failure
---@field choices? string[] all that it may be, for a tool's schema
---@field default? table<View, any>

---@class Outcome
---@field data table what --json prints, whose keys later releases keep
---@field extra? any further plain data, which the wording needs and --json leaves out
---@field bytes? string a file's content, which a terminal prints exactly, in place of the wording
---@field failed? boolean

---An operation, or a group of them.
---@class Operation
---@field summary string one line
---@field details? string more for --help
---@field word? string the last of its name; by default its file's
---@field name? string such as "memory add"; filled in here
---@field parameters? Parameter[] of which at most one is not an option
---@field callers? "anyone"|"person" by default a person; an agent may call only the first kind
---@field needs_session? boolean
---@field work? "blocking"|"waiting" the first is a job when serving, and the second always a task
---@field stores_text? boolean the person is warned if the team's redaction could not be applied
---@field terminal? false it is no terminal command; otherwise its name is one
---@field hidden? boolean left out of help
---@field patient? boolean a terminal waits long for scripts, since no agent does; a group's members inherit it
---@field colours? boolean its wording obeys `call.styled`
---@field json? table it takes --json, and these keys are printed even when it fails
---@field slash? SlashSpelling
---@field tool? ToolView an agent has it as a tool
---@field run? fun(arguments: table<string, any>, call: Call): Outcome? may throw a failure
---@field describe? fun(data: table, call: Call, extra: any): string, string[]? text, and lines for standard error; by default the data's `text`
---@field members? (Operation|string)[] of a group; a string names a file beside the group's
---@field default? string the member that a terminal runs if none is named

local catalog = {}

---@type Operation
catalog.root = {
  summary = "Tells coding agents what changed behind their back, and keeps what they learn.",
  members = tables.filter_map(modules.find("^lua/operation/declared/(.+)%.lua$"), function(path)
    return path:match("^[^/]+$") or path:match("^([^/]+)/init$")
  end),
}

---Declares a parameter that is on or off.
---@param name string
---@param help string
---@return Parameter
function catalog.flag(name, help)
  return { name = name, type = "boolean?", terminal = "--" .. name:gsub("_", "-"), help = help }
end

---The `parse` of a count. What is no whole number gives 0, for the operation to refuse.
---@param typed string
---@return integer
function catalog.parse_count(typed)
  return math.tointeger(tonumber(typed)) or 0
end

---@param group Operation
---@return string[] words of its members, none of which is loaded for this
function catalog.words(group)
  return tables.filter_map(group.members or {}, function(entry)
    return type(entry) == "table" and entry.word or entry --[[@as string]]
  end)
end

---@param group Operation
---@param word string
---@return Operation?
function catalog.member(group, word)
  for index, candidate in ipairs(catalog.words(group)) do
    if candidate == word then
      local name, declared = group.name and group.name .. " " .. word or word, group.members[index]
      if type(declared) == "string" then
        declared = require("operation.declared." .. name:gsub(" ", "."))
      end
      return tables.merge({ word = word, name = name, patient = group.patient }, declared)
    end
  end
  return nil
end

---@param name string
---@return Operation?
function catalog.find(name)
  local found = catalog.root ---@type Operation?
  for word in name:gmatch("%S+") do
    found = found and catalog.member(found, word)
  end
  return found and found.run and found
end

---@param group? Operation by default the root
---@return Operation[] operations all that are under it, without their groups
function catalog.all(group)
  group = group or catalog.root
  local all = {}
  for _, word in ipairs(catalog.words(group)) do
    local member = assert(catalog.member(group, word))
    tables.extend(all, member.members and catalog.all(member) or { member })
  end
  return all
end

return catalog
