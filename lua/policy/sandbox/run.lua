-- Runs one script's code, and turns whatever goes wrong into a fault with a file and a line.
local globals = require("script.globals")
local inspect = require("policy.inspect")
local marshal = require("core.marshal")
local tables = require("base.tables")
local text = require("base.text")

---@class Fault
---@field file string
---@field line? integer
---@field message string
---@field kind "load"|"call"|"overrun"|"stall" a stall is the worker's silence, whatever its cause

local run = {}

local MAX_MESSAGE_CHARS, MAX_PRINTED_LINES, MAX_PRINTED_CHARS = 4000, 200, 4000
local MAX_COMPILED = 64
-- stylua: ignore
local WITHHELD = tables.set({
  "io", "os", "debug", "package", "require", "dofile", "loadfile", "load", "coroutine",
  "collectgarbage",
})

---@type string[] what scripts have printed during this request
run.printed = {}

---What `print` makes of its arguments: tables are written out.
---@param ... any
---@return string
function run.printout(...)
  local parts = table.pack(...)
  for index = 1, parts.n do
    parts[index] = type(parts[index]) == "string" and parts[index] or inspect(parts[index])
  end
  return table.concat(parts, "\t")
end

---@param ... any
local function print_values(...)
  if #run.printed < MAX_PRINTED_LINES then
    table.insert(run.printed, text.ellipsize(run.printout(...), MAX_PRINTED_CHARS))
  end
end

---@param file string
---@param kind "load"|"call"
---@param message string
---@param line? integer
---@return Fault
function run.fault(file, kind, message, line)
  message = text.ellipsize(text.valid(message), MAX_MESSAGE_CHARS)
  return { file = file, kind = kind, message = message, line = line }
end

---Lua shortens a long path in its messages, so the place is taken out and told in full.
---@param file string
---@param thrown any
---@return string message
---@return integer? line
local function split_place(file, thrown)
  local message = type(thrown) == "string" and text.head(thrown, 2 * MAX_MESSAGE_CHARS)
    or "raised " .. inspect(thrown)
  local place, line, rest = message:match("^([^\n]-):(%d+): (.*)$")
  local shortened = place and place:match("^%.%.%.(.*)")
  if place == file or shortened and text.ends_with(file, shortened) then
    return rest, math.tointeger(tonumber(line))
  end
  return message
end

---@param file string
---@return integer? line where the innermost function of `file` on the stack stands
local function current_line(file)
  for level = 2, 200 do
    local frame = debug.getinfo(level, "Sl")
    if not frame then
      break
    elseif frame.source == "@" .. file then
      return frame.currentline
    end
  end
  return nil
end

---Like `pcall`, but the error is a Fault of `file`.
---@param file string
---@param kind "load"|"call"
---@param action function
---@return boolean ok
---@return any result or the Fault
function run.protected(file, kind, action, ...)
  local fault
  local ok, result = xpcall(action, function(thrown)
    local message, line = split_place(file, thrown)
    if WITHHELD[message:match("%(global '(%w+)'%)$")] then
      message = message .. ": a policy has no files, processes, modules or clock"
    end
    fault = run.fault(file, kind, message, line or current_line(file))
  end, ...)
  if ok then
    return true, result
  end
  return false, fault or run.fault(file, kind, "failed while handling an error")
end

---@param script Script
---@return function? chunk
---@return Fault?
function run.compile(script)
  local source = script.source
  if not source then
    return nil, run.fault(script.file, "load", script.problem)
  elseif source:find("^\xFF\xFE") or source:find("^\xFE\xFF") then
    return nil, run.fault(script.file, "load", "is saved as UTF-16; save it as UTF-8")
  end
  local _, invalid_at = utf8.len(source)
  if invalid_at and not text.starts_with(source, "\27Lua") then
    local line = 1 + select(2, source:sub(1, invalid_at):gsub("\n", ""))
    return nil, run.fault(script.file, "load", "is not UTF-8; save it as UTF-8", line)
  end
  local chunk, thrown = load(text.without_mark(source), "@" .. script.file, "t", {})
  if not chunk then
    local message, line = split_place(script.file, thrown)
    message = message:gsub("'<\\[12]%d%d>'$", "a character outside ASCII, such as ， or “")
    return nil, run.fault(script.file, "load", message, line)
  end
  return chunk
end

---@type table<string, { source: string, chunk: function }>
local compiled, compiled_count = {}, 0

---Runs the file from its top in fresh globals, so no call can leave anything for the next.
---@param script Script
---@param own? table further globals
---@return boolean ok
---@return any result what the file returns, or the Fault
function run.load(script, own)
  local cached = compiled[script.file]
  if not (cached and cached.source == script.source) then
    local chunk, fault = run.compile(script)
    if not chunk then
      return false, fault
    elseif compiled_count == MAX_COMPILED then
      compiled, compiled_count = {}, 0
    end
    cached = { source = script.source, chunk = chunk }
    compiled[script.file], compiled_count = cached, compiled_count + 1
  end
  own = own or {}
  own.print = print_values
  debug.setupvalue(cached.chunk, 1, globals.new(own))
  return run.protected(script.file, "load", cached.chunk)
end

---A copy without metatables, which no script holds.
---@param value any
---@param max_bytes integer
---@return any copy
---@return string? problem
function run.plain(value, max_bytes)
  local ok, bytes = pcall(marshal.encode, value, max_bytes)
  if not ok then
    return nil, bytes
  end
  return marshal.decode(bytes)
end

return run
