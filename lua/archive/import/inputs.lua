-- Finds the logs to import and reads their headers.
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local generations = require("hosts.dsh.generations")
local header = require("archive.header")
local jsonl = require("core.jsonl")
local store = require("archive.store")
local superseded = require("archive.import.superseded")
local tables = require("base.tables")
local text = require("base.text")
local uv = require("luv")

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
  local problem = "the zip has no session.jsonl or session.v<N>.jsonl at its root"
  if names[1] then
    problem = problem .. "; its first entry is " .. text.quote(text.ellipsize(names[1], 100))
  end
  local plain = tables.map(names, function(name)
    return name:match("^.*%.jsonl$")
  end)
  return (failure.check(generations.newest(plain)[1], problem))
end

---@param path string
---@return string
local function first_bytes(path)
  failure.check(not fs.kind(path) or uv.fs_access(path, "R"), "you have no permission to read it")
  failure.check(fs.kind(path) == "file", "not a regular file")
  local file <close> = failure.check(io.open(path, "rb"))
  return file:read(4) or ""
end

---@param project Project
---@param input ImportInput
local function identify(project, input)
  local magic = first_bytes(input.path)
  failure.check(not UTF16_MARKS[magic:sub(1, 2)], "the file is UTF-16; save it as UTF-8")
  input.format = FORMATS_BY_MAGIC[magic] or "plain"
  input.entry = input.format == "zip" and log_in_zip(input.path) or nil
  input.header = header.read(input)
  input.archive = store.locate(project, input.header.id)
end

---@param project Project
---@param path string
---@return ImportInput
local function examine(project, path)
  local input = { path = path }
  local ok, problem = failure.try(identify, project, input)
  input.problem = not ok and problem.message or nil
  return input
end

---@param folder string
---@return string[] paths
local function logs_in_folder(folder)
  local prefix = folder == "." and "" or folder:gsub("/?$", "/", 1)
  return tables.map(fs.list(folder), function(name)
    local lower = name:lower()
    local is_log = lower:find("%.zip$") or lower:find("%.jsonl$") or lower:find("%.jsonl%.zstd$")
    return is_log and fs.kind(prefix .. name) ~= "directory" and prefix .. name or nil
  end)
end

---Two projects can share the name of DSH's folder for them, so the header decides; the name only
---tells whose an unreadable log is.
---@param project Project
---@return ImportInput[]
local function stored_by_dsh(project)
  local found = {}
  local own_prefix = "-" .. project.root:gsub("/", "-") .. "-"
  for _, log in ipairs(generations.stored()) do
    local input = examine(project, log.path)
    if input.header then
      local cwd = input.header.cwd
      if cwd and filepath.within(uv.fs_realpath(cwd) or cwd, project.root) then
        table.insert(found, input)
      end
    elseif text.starts_with(log.group, own_prefix) then
      table.insert(found, input)
    end
  end
  return found
end

---@param project Project
---@param paths string[] files and folders
---@param from_dsh? boolean
---@return ImportInput[] inputs in sorted order, each file once
---@return string[] missing
function inputs.gather(project, paths, from_dsh)
  local by_real_path, missing = {}, {}
  ---@param input ImportInput
  local function add(input)
    by_real_path[uv.fs_realpath(input.path) or input.path] = input
  end
  for _, path in ipairs(paths) do
    local kind = fs.kind(path)
    missing[#missing + 1] = not kind and path or nil
    local can_list = kind == "directory" and uv.fs_access(path, "R")
    for _, file in ipairs(can_list and logs_in_folder(path) or { kind and path }) do
      add(examine(project, file))
    end
  end
  for _, input in ipairs(from_dsh and stored_by_dsh(project) or {}) do
    add(input)
  end
  local sorted = tables.map(tables.sorted_keys(by_real_path), function(real_path)
    return by_real_path[real_path]
  end)
  superseded.mark(sorted)
  return sorted, missing
end

return inputs
