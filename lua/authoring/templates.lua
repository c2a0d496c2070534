-- The files that `policy new` starts a person with, drawn from the contracts.
local builtin = require("script.builtin")
local contract = require("script.contract")
local embedded = require("core.embedded")
local facts = require("policy.facts")
local inspect = require("policy.inspect")
local reference = require("authoring.reference")
local resolve = require("settings.resolve")
local samples = require("authoring.samples")
local tables = require("base.tables")
local text = require("base.text")

local templates = {}

templates.EDITOR_SETTINGS = '{ "runtime.version": "Lua 5.4" }\n'

local COMMON = tables.set({ "settings", "now", "reason" })
local INDENT = "  "

local OUTLINE = [[
%s

It is given `facts.settings`, `facts.now` and:
%s
It answers with a `reason` and:
%s]]

local TUNING_OUTLINE = "%s\n\nIt answers with only the fields that it changes:\n%s"

local DECISION = [[
%s

---@param facts %s
---@param next fun(facts?: %s): %s
---@return %s?
return function(facts, next)
  -- The layer below answers first. Amend its answer, return a table of your own, or return
  -- nothing to leave the decision to it. `wk` has helpers, and `print` shows in `policy test`.
  local answer = next(facts)
  return answer
end
]]

local DECISION_TEST = [[
test("the sample facts get the expected answer", function()
  local answer = decide("%s", %s)
%s
end)
]]

local REDACT = [[
-- Secret formats of your own, as Lua patterns. Each match becomes [redacted]. They apply on top of
-- the built-in formats and every other layer's list. Lua writes %d for a digit, %x for a hex digit,
-- %w for a letter or digit, and %- and %. for a dash and a dot.

---@type string[]
return {
  -- "ACME%-%x+",
}
]]

local REDACT_TEST = [[
test("secrets go and prose stays", function()
  -- equal(redact("Use ACME-00c0ffee here."), "Use [redacted] here.")
  equal(redact("Nothing secret here."), "Nothing secret here.")
end)
]]

local SETTINGS_TEST = [[
test("every value is accepted", function()
  -- settings() fails on a value that sessions would ignore.
  assert(settings().maxNoticePaths >= 1)
end)
]]

---The fields of a record, each with those of its own class below it, one level down.
---@param name string
---@param record TypeNode
---@param indent string
---@return string
local function describe_fields(name, record, indent)
  local lines, is_top = {}, indent == INDENT
  for _, field in ipairs(contract.fields(name, record)) do
    if not (is_top and COMMON[field.name]) then
      local class = (field.type.item or field.type).name
      local inner = class and contract.find_type(name, class) or {}
      local written = not field.type.item and inner.written or field.type.written -- of an alias
      local optional = field.optional and "?" or ""
      local line = ("%s%s (%s) %s"):format(field.name, optional, written, field.description)
      table.insert(lines, indent .. text.trim(line))
      if is_top and inner.fields then
        table.insert(lines, describe_fields(name, inner, indent .. INDENT))
      end
    end
  end
  return table.concat(lines, "\n")
end

---A decision, its facts and its answer, in plain text.
---@param name string
---@return string
function templates.outline(name)
  local own = contract.of(name)
  local answer = describe_fields(name, assert(contract.find_type(name, own.answer)), INDENT)
  if own.tuning then
    return TUNING_OUTLINE:format(reference.description(name), answer)
  end
  local given = describe_fields(name, assert(contract.find_type(name, own.facts)), INDENT)
  return OUTLINE:format(reference.description(name), given, answer)
end

---@param layer Layer
---@return string
local function settings_script(layer)
  local declarations = builtin.load("settings")
  local entries = tables.filter_map(tables.sorted_keys(declarations), function(name)
    local declared = declarations[name]
    if declared.default == nil or (layer == "project" and declared.project == "never") then
      return nil
    end
    return ("  -- %s\n  -- %s = %s,"):format(declared.description, name, inspect(declared.default))
  end)
  return "-- Values to use in place of the defaults shown. Those set in the host's settings win.\n\n"
    .. ("return {\n%s\n}\n"):format(table.concat(entries, "\n\n"))
end

---@param name string
---@param layer Layer
---@return string
function templates.script(name, layer)
  if name == "settings" then
    return settings_script(layer)
  elseif name == "redact" then
    return REDACT
  end
  local given, answer = contract.of(name).facts, contract.of(name).answer
  local comment = ("-- " .. templates.outline(name):gsub("\n", "\n-- ")):gsub(" \n", "\n")
  return DECISION:format(comment, given, given, answer, answer)
end

---A test that pins the shipped answer to the first sample, to be changed along with the script.
---@param name string
---@return string
function templates.test(name)
  if name == "settings" or name == "redact" then
    return name == "redact" and REDACT_TEST or SETTINGS_TEST
  end
  local base = { settings = resolve({}).values, now = samples.FIXED_NOW }
  local answer = builtin.decide(name, assert(facts.complete(name, samples.of(name), base)))
  local checks = tables.filter_map(tables.sorted_keys(answer), function(key)
    local value = answer[key]
    if key == "reason" then
      return nil
    elseif type(value) == "string" and (#value > 60 or value:find("\n")) then
      local start = text.head(value:match("[^\n]+") or "", 60)
      return ("  contains(answer.%s, %s)"):format(key, inspect(start))
    end
    return ("  equal(answer.%s, %s)"):format(key, inspect(value, "  "))
  end)
  return DECISION_TEST:format(name, inspect(samples.of(name), "  "), table.concat(checks, "\n"))
end

---Every contract and global, for lua-language-server.
---@return string
function templates.types()
  local parts = {
    "---@meta\n-- Types for editors. `watchkeep policy new` writes this file anew; it is never run.",
    text.trim(assert(embedded.read("lua/script/api.lua")):match("\n\n(.*)")),
  }
  for _, name in ipairs(contract.files()) do
    for _, line in ipairs(text.lines(contract.source(name))) do
      local tag = line:match("^%-%-%-@(%l+)")
      if tag == "class" or tag == "alias" then
        table.insert(parts, line)
      elseif tag == "field" then
        parts[#parts] = parts[#parts] .. "\n" .. line
      end
    end
  end
  return table.concat(parts, "\n\n") .. "\n"
end

return templates
