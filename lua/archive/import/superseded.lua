-- Tells which inputs are earlier copies of a session. One never stands in for a damaged later copy:
-- the session would count as archived without its end, and --salvage would then skip it.
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local hosts = require("hosts")
local jsonl = require("core.jsonl")

local superseded = {}

---@param name string a file's
---@return number? generation
---@return Generations? generations of the host that gives its logs such names
local function generation_named(name)
  for _, generations in ipairs(hosts.abilities("generations")) do
    local generation = generations.of(name)
    if generation then
      return generation, generations
    end
  end
  return nil
end

---A copy may have been renamed, so its header counts as well as its name.
---@param input ImportInput
---@return number
local function generation_of(input)
  local named = generation_named(input.entry or filepath.name(input.path))
  return math.max(input.header and input.header.version or 0, named or 0)
end

---@param input ImportInput
---@return string? folder its real path, if the file still has the name that its host gave it
local function session_folder(input)
  if generation_named(filepath.name(input.path)) then
    return fs.realpath(filepath.parent(filepath.absolute(input.path)))
  end
  return nil
end

---@param input ImportInput
---@return integer lines as far as they can be read
local function count_lines(input)
  local reader <close> =
    jsonl.open(input.path, { format = input.format, entry = input.entry, types = {} })
  if not reader then
    return 0
  end
  failure.try(reader.next, reader)
  return (select(2, reader:position()))
end

---@param input ImportInput
---@param rival ImportInput of the same session
---@return boolean
local function is_later(input, rival)
  if input.header and input.header.is_native then
    return count_lines(input) > count_lines(rival)
  elseif generation_of(input) ~= generation_of(rival) then
    return generation_of(input) > generation_of(rival)
  end
  -- Someone has unpacked a log beside itself, and the host may since have added to either.
  local folder = session_folder(input)
  return folder ~= nil
    and folder == session_folder(rival)
    and count_lines(input) > count_lines(rival)
end

---@param inputs ImportInput[]
---@return table<string, ImportInput[]> copies by session id
local function by_session(inputs)
  local copies, ids_by_folder = {}, {}
  for _, input in ipairs(inputs) do
    if input.header then
      local id, folder = input.header.id, session_folder(input)
      copies[id] = copies[id] or {}
      table.insert(copies[id], input)
      if folder then
        ids_by_folder[folder] = id
      end
    end
  end
  -- A log whose header cannot be read belongs to the session that shares its folder.
  for _, input in ipairs(inputs) do
    local id = not input.header and ids_by_folder[session_folder(input)]
    if id then
      table.insert(copies[id], input)
    end
  end
  return copies
end

---@param input ImportInput
---@return string? name of a higher generation in its folder
function superseded.newer_sibling(input)
  local folder = session_folder(input)
  local _, generations = generation_named(filepath.name(input.path))
  local newest = folder and generations and generations.newest(fs.list(folder))[1]
  if newest and generation_named(newest) > generation_of(input) then
    return newest
  end
  return nil
end

---Sets `superseded_by` on each input of which there is a later copy.
---@param inputs ImportInput[]
function superseded.mark(inputs)
  for _, copies in pairs(by_session(inputs)) do
    local latest = copies[1]
    for index = 2, #copies do
      if is_later(copies[index], latest) then
        latest = copies[index]
      end
    end
    for _, copy in ipairs(copies) do
      if copy ~= latest and is_later(latest, copy) then
        copy.superseded_by = latest.path
      end
    end
  end
end

return superseded
