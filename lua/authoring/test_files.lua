-- Finds *_test.lua files and has the worker run them.
local builtin = require("script.builtin")
local contract = require("script.contract")
local embedded = require("core.embedded")
local failure = require("base.failure")
local faults = require("script.faults")
local filepath = require("base.filepath")
local fs = require("base.fs")
local layers = require("script.layers")
local store = require("place.store")
local tables = require("base.tables")
local text = require("base.text")
local uv = require("luv")
local wildcards = require("base.wildcards")
local worker = require("script.worker")

---@class TestResult
---@field file string
---@field name string
---@field ok boolean
---@field message? string
---@field printed? string[]

local TEST_TIME_MS = 2000
local SKIPPED_FOLDERS = { [".git"] = true, node_modules = true }
local IS_GROUP = tables.set(contract.GROUPS)
local INNER_FOLDERS = tables.merge(IS_GROUP, { test = true, tests = true })

---Links to folders are not followed.
---@param path string
---@param found string[]
local function collect(path, found)
  for _, name in ipairs(fs.list(path)) do
    local entry = path .. "/" .. name
    if (uv.fs_lstat(entry) or {}).type == "directory" then
      if not SKIPPED_FOLDERS[name] then
        collect(entry, found)
      end
    elseif text.ends_with(name:lower(), "_test.lua") then
      table.insert(found, entry)
    end
  end
end

---@param project Project
---@param paths string[]
---@return string[]
local function find_files(project, paths)
  local files = {}
  if #paths == 0 then
    failure.check(store.check(project, project.policies_dir))
    collect(project.policies_dir, files)
    collect(layers.user_folder(), files)
  end
  for _, path in ipairs(wildcards.expand(paths)) do
    local kind = fs.kind(path) or failure.raise("there is no file or folder %s", path)
    local absolute = filepath.normalise(filepath.absolute(path))
    if kind == "directory" then
      collect(absolute, files)
    else
      table.insert(files, absolute)
    end
  end
  return files
end

---@param project Project
---@param folder string
---@param name string
---@return Script?
local function read(project, folder, name)
  local inside = filepath.within(folder .. "/" .. name, project.policies_dir)
  if inside then
    return layers.working(project, inside)
  elseif folder == layers.shipped_folder() then
    return name ~= "settings" and layers.read(folder, name, "builtin") or nil
  end
  local layer = filepath.within(folder, layers.user_folder()) and "user" or "project"
  return layers.read(folder, name, layer)
end

---The test file, then the scripts of its folder, or of the one above a folder such as tests/ or prompts/.
---@param project Project
---@param file string
---@return Script[]
local function gather(project, file)
  local folder = filepath.parent(file)
  local test = text.ends_with(file, ".lua")
      and read(project, folder, layers.name_of(filepath.name(file)))
    or { file = file, problem = "is not a readable .lua file" }
  local gathered = { { file = file, source = test.source, problem = test.problem } }
  local folders = { folder }
  while INNER_FOLDERS[filepath.name(folders[#folders])] do
    table.insert(folders, filepath.parent(folders[#folders]))
  end
  for _, name in ipairs(layers.names()) do
    local script
    for _, candidate in ipairs(folders) do
      -- prompts/handoff.lua is not the decision handoff.
      script = script or not IS_GROUP[filepath.name(candidate)] and read(project, candidate, name)
    end
    if script and script.source ~= embedded.read(builtin.path(name)) then
      table.insert(gathered, script)
    end
  end
  return gathered
end

---@param path string
---@return string
local function shown(path)
  return filepath.within(path, filepath.cwd() or "") or path
end

---@param project Project
---@param file string
---@param filter string
---@return TestResult[]
local function run_file(project, file, filter)
  local gathered = gather(project, file)
  ---@param name string
  ---@param index integer?
  ---@return TestResult, string[]? names
  local function ask(name, index)
    local reply, fault =
      worker.call({ operation = "test", scripts = gathered, index = index, time_ms = TEST_TIME_MS })
    reply = reply or {}
    if fault and fault.file ~= file then
      fault.message = fault.message:gsub(TEST_TIME_MS .. " ms", worker.TIME_MS .. " ms")
    end
    fault = fault or reply.fault
    local message = fault and faults.describe(tables.merge(fault, { file = shown(fault.file) }))
    local result = { file = shown(file), name = name, ok = not fault, message = message }
    result.printed = reply.printed
    return result, reply.names
  end
  local listing, names = ask("(the file)")
  if listing.ok and #assert(names) == 0 then
    listing.ok, listing.message = false, "it has no test(name, function() … end)"
  end
  if not listing.ok then
    return { listing }
  end
  local results = {}
  for index, name in ipairs(assert(names)) do
    if name:lower():find(filter:lower(), 1, true) then
      table.insert(results, (ask(name, index)))
    end
  end
  return results
end

---@param project Project
---@param paths string[] files and folders; if none, the project's and the user's policies
---@param filter string? a part of the tests' names
---@return { passed: integer, failed: integer, tests: TestResult[] }
return function(project, paths, filter)
  local results, passed = {}, 0
  for _, file in ipairs(find_files(project, paths)) do
    tables.extend(results, run_file(project, file, filter or ""))
  end
  if #results == 0 and filter then
    failure.raise("no test has that name")
  elseif #results == 0 then
    failure.raise("found no *_test.lua file; `watchkeep policy new NAME` starts one")
  end
  for _, result in ipairs(results) do
    passed = passed + (result.ok and 1 or 0)
  end
  return { passed = passed, failed = #results - passed, tests = results }
end
