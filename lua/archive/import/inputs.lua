-- Finds the logs to import and reads their headers.
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local hosts = require("hosts")
local jsonl = require("core.jsonl")
local log = require("hosts.log")
local store = require("archive.store")
local superseded = require("archive.import.superseded")
local tables = require("base.tables")
local text = require("base.text")
local wildcards = require("base.wildcards")

---Either `problem` is set, or `header` and `archive` are.
---@class ImportInput: LogSource
---@field problem? string
---@field header? SessionHeader
---@field archive? Archive
---@field superseded_by? string the path of an input that holds more of the same session

local inputs = {}

local FORMATS_BY_MAGIC = { ["PK\3\4"] = "zip", ["PK\5\6"] = "zip", ["\x28\xB5\x2F\xFD"] = "zstd" }
local UTF16_MARKS = tables.set({ "\xFF\xFE", "\xFE\xFF" })

---@param path string
---@return string entry
local function log_in_zip(path)
  local names = failure.check(jsonl.entries(path))
  local plain = tables.filter_map(names, function(name)
    return name:match("^.*%.jsonl$")
  end)
  local hints = {}
  for _, generations in ipairs(hosts.abilities("generations")) do
    local newest = generations.newest(plain)[1]
    if newest then
      return newest
    end
    table.insert(hints, generations.name_hint)
  end
  local problem = ("the zip has no %s at its root"):format(table.concat(hints, " or "))
  if names[1] then
    problem = problem .. "; its first entry is " .. text.quote(text.ellipsize(names[1], 100))
  end
  error(failure.new("failure", problem))
end

---@param path string
---@return string
local function first_bytes(path)
  failure.check(not fs.kind(path) or fs.access(path, "R"), "you have no permission to read it")
  failure.check(fs.kind(path) == "file", "not a regular file")
  return failure.check(fs.read_part(path, 0, 4))
end

---@param project Project
---@param input ImportInput
local function identify(project, input)
  local magic = first_bytes(input.path)
  failure.check(not UTF16_MARKS[magic:sub(1, 2)], "the file is UTF-16; save it as UTF-8")
  input.format = FORMATS_BY_MAGIC[magic] or "plain"
  if input.format == "zip" then
    input.entry = log_in_zip(input.path)
  end
  input.header = log.header(input)
  input.archive = store.locate(project, input.header.id)
end

---@param project Project
---@param path string
---@return ImportInput
local function examine(project, path)
  local input = { path = path }
  local ok, problem = failure.try(identify, project, input)
  if not ok then
    input.problem = problem.message
  end
  return input
end

---@param path string
---@return string[] paths the logs in a folder that can be listed, else the path itself
local function logs_at(path)
  if not (fs.kind(path) == "directory" and fs.access(path, "R")) then
    return { path }
  end
  local logs, prefix = {}, path == "." and "" or path:gsub("/?$", "/", 1)
  for _, name in ipairs(fs.list(path)) do
    local lower = name:lower()
    local is_log = lower:find("%.zip$") or lower:find("%.jsonl$") or lower:find("%.jsonl%.zstd$")
    if is_log and fs.kind(prefix .. name) ~= "directory" then
      table.insert(logs, prefix .. name)
    end
  end
  return logs
end

---The header decides whose a log is. Its place in the store only tells that of an unreadable one.
---@param project Project
---@param host_store LogStore
---@return ImportInput[]
local function stored_for(project, host_store)
  local found = {}
  for _, stored in ipairs(host_store.stored()) do
    local input = examine(project, stored.path)
    if input.header then
      local cwd = input.header.cwd and filepath.native(input.header.cwd)
      if cwd and filepath.within(fs.realpath(cwd) or cwd, project.root) then
        table.insert(found, input)
      end
    elseif host_store.is_filed_under(stored, project.root) then
      table.insert(found, input)
    end
  end
  return found
end

---@param project Project
---@param paths string[] files and folders
---@param from_host? string
---@return ImportInput[] inputs in sorted order, each file once
---@return string[] missing
function inputs.gather(project, paths, from_host)
  local found, missing = {}, {}
  for _, path in ipairs(wildcards.expand(paths)) do
    if fs.kind(path) then
      for _, file in ipairs(logs_at(path)) do
        table.insert(found, examine(project, file))
      end
    else
      table.insert(missing, path)
    end
  end
  if from_host then
    tables.extend(found, stored_for(project, hosts.named(from_host).store))
  end
  local by_real_path = {}
  for _, input in ipairs(found) do
    by_real_path[fs.realpath(input.path) or input.path] = input
  end
  local sorted = tables.filter_map(tables.sorted_keys(by_real_path), function(real_path)
    return by_real_path[real_path]
  end)
  superseded.mark(sorted)
  return sorted, missing
end

return inputs
