-- Finds the declarations in operation/declared/. Each is loaded only when it is asked for, to keep
-- start-up short.
local modules = require("base.modules")
local tables = require("base.tables")

---@alias View "terminal"|"json"|"slash" how an outcome will be shown

---@class Parameter
---@field name string
---@field type string as in base/params.lua; a "list" holds strings
---@field help string
---@field terminal? string its spelling there: "--force", "--limit N", "PATH", "[NAME]" or "TEXT…"
---@field parse? fun(typed: string): any from what a person typed; may throw a usage failure
---@field default? table<View, any>

---@class Outcome
---@field data table what --json prints, whose keys later releases keep
---@field extra? any further plain data, which the wording needs and --json leaves out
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
---@field patient? boolean a terminal waits long for scripts, since no agent does
---@field colours? boolean its wording obeys `call.styled`
---@field json? table it takes --json, and these keys are printed even when it fails
---@field slash? SlashSpelling
---@field run? fun(arguments: table<string, any>, call: Call): Outcome? may throw a failure
---@field describe? fun(data: table, call: Call, extra: any): string, string[]? text, and lines for standard error; by default the data's `text`
---@field members? (Operation|string)[] of a group; a string names a file beside the group's
---@field default? string the member that a terminal runs if none is named

local catalog = {}

---@type Operation
catalog.root = {
  summary = "Tells coding agents what changed behind their back, and keeps what they learn.",
  members = tables.map(modules.find("^lua/operation/declared/(.+)%.lua$"), function(path)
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

---@param group Operation
---@param entry Operation|string
---@return Operation
local function load_member(group, entry)
  local word = entry.word or entry
  local name = group.name and group.name .. " " .. word or word
  if type(entry) == "string" then
    entry = require("operation.declared." .. name:gsub(" ", "."))
  end
  return tables.merge(entry, { word = word, name = name })
end

---@param group Operation
---@return Operation[]
function catalog.members(group)
  return tables.map(group.members or {}, function(entry)
    return load_member(group, entry)
  end)
end

---@param group Operation
---@param word string
---@return Operation?
function catalog.member(group, word)
  for _, entry in ipairs(group.members or {}) do
    if entry == word or entry.word == word then
      return load_member(group, entry)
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

---@return Operation[] operations without their groups
function catalog.all()
  local all = {}
  for _, declared in ipairs(catalog.members(catalog.root)) do
    tables.extend(all, declared.members and catalog.members(declared) or { declared })
  end
  return all
end

return catalog
