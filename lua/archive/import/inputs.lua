-- Finds the logs to import and reads their headers.
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local hosts = require("hosts")
local jsonl = require("core.jsonl")
local log = require("hosts.log")
local private = require("place.private")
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
---@field privacy? string why it is passed over, if it is or comes from a private session

local inputs = {}

local FORMATS_BY_MAGIC = { ["PK\3\4"] = "zip", ["PK\5\6"] = "zip", ["\x28\xB5\x2F\xFD"] = "zstd" }
local LOG_ENDINGS = { "%.zip$", "%.jsonl$", "%.jsonl%.zstd?$" }
local FOLDER_LEVELS = 5 -- enough for a backup that holds the hosts' home folders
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
---@return boolean
local function is_named_like_a_log(path)
  return text.matches_any(path:lower(), LOG_ENDINGS)
end

---Below its own files only the hosts' own logs count, which they file by project or by date.
---@param project Project
---@param path string
---@return ImportInput[] inputs the logs in a folder that can be listed, else the path itself
local function logs_at(project, path)
  if not (fs.kind(path) == "directory" and fs.access(path, "R")) then
    return { examine(project, path) }
  end
  local logs, prefix = {}, path == "." and "" or path:gsub("/?$", "/", 1)
  for _, name in ipairs(fs.list(path)) do
    if fs.kind(prefix .. name) == "directory" then
      local below =
        tables.filter(fs.files_below(prefix .. name, FOLDER_LEVELS), is_named_like_a_log)
      tables.extend(
        logs,
        tables.filter_map(below, function(file)
          local input = examine(project, file)
          return input.header and input.header.is_native and input or nil
        end)
      )
    elseif is_named_like_a_log(name) then
      table.insert(logs, examine(project, prefix .. name))
    end
  end
  return logs
end

---@param project Project
---@param header SessionHeader
---@return boolean
local function ran_in(project, header)
  local cwd = header.cwd and filepath.native(header.cwd)
  return cwd ~= nil and filepath.within(fs.realpath(cwd) or cwd, project.root) ~= nil
end

---The header decides whose a log is. Its place in the store only tells that of an unreadable one.
---@param project Project
---@param host_store LogStore
---@return ImportInput[]
local function stored_for(project, host_store)
  local found, ids, elsewhere = {}, {}, {}
  for _, stored in ipairs(host_store.stored()) do
    local input = examine(project, stored.path)
    if not input.header then
      if host_store.is_filed_under and host_store.is_filed_under(stored, project.root) then
        table.insert(found, input)
      end
    elseif ran_in(project, input.header) then
      table.insert(found, input)
      ids[input.header.id] = true
    elseif input.header.subagent then
      table.insert(elsewhere, input)
    end
  end
  -- A subagent may have been given a worktree of its own.
  return tables.extend(
    found,
    tables.filter(elsewhere, function(input)
      return ids[input.header.parent]
    end)
  )
end

---@param project Project
---@param found ImportInput[] gains the logs of its sessions' subagents
local function add_subagents(project, found)
  for position = 1, #found do
    local input = found[position]
    local subagents = input.header and hosts.named(input.header.host).subagents
    for _, path in ipairs(subagents and subagents(input.path) or {}) do
      table.insert(found, examine(project, path))
    end
  end
end

---@param found ImportInput[]
local function note_privacy(found)
  local reasons = private.among(tables.pluck(found, "header"))
  for _, input in ipairs(found) do
    input.privacy = input.header and reasons[input.header.id]
  end
end

---@param project Project
---@param paths string[] files and folders
---@param from_hosts string[]
---@return ImportInput[] inputs in sorted order, each file once
---@return string[] missing
function inputs.gather(project, paths, from_hosts)
  local found, missing = {}, {}
  for _, path in ipairs(wildcards.expand(paths)) do
    if fs.kind(path) then
      tables.extend(found, logs_at(project, path))
    else
      table.insert(missing, path)
    end
  end
  for _, name in ipairs(from_hosts) do
    tables.extend(found, stored_for(project, hosts.named(name).store))
  end
  add_subagents(project, found)
  local by_real_path = {}
  for _, input in ipairs(found) do
    by_real_path[fs.realpath(input.path) or input.path] = input
  end
  local sorted = tables.filter_map(tables.sorted_keys(by_real_path), function(real_path)
    return by_real_path[real_path]
  end)
  superseded.mark(sorted)
  note_privacy(sorted)
  return sorted, missing
end

return inputs
