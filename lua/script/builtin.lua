-- The shipped scripts as the binary holds them. They are trusted, so they run in any process.
local embedded = require("core.embedded")
local globals = require("script.globals")

local builtin = {}

---@type table<string, any>
local loaded = {}

local function nothing() end

---@param name string such as "notice" or "prompts/memory"
---@return string
function builtin.path(name)
  return "policies/" .. name .. ".lua"
end

---@param name string
---@return any what the script returns
function builtin.load(name)
  if not loaded[name] then
    local path = builtin.path(name)
    local code = assert(embedded.bytecode(path), path)
    loaded[name] = assert(load(code, "@" .. path, "b", globals.new({ print = nothing })))()
  end
  return loaded[name]
end

---@param name string
---@param facts table
---@return table answer
function builtin.decide(name, facts)
  return builtin.load(name)(facts, nothing) or error(builtin.path(name) .. " gave no answer", 0)
end

return builtin
