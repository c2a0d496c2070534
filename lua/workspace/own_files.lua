-- Which of the files under a root Watchkeep or its host keep for themselves. Their changes are no
-- news to an agent.
local filepath = require("base.filepath")
local fs = require("base.fs")
local hosts = require("hosts")
local tables = require("base.tables")
local text = require("base.text")
local true_name = require("base.true_name")
local user = require("place.user")
local uv = require("luv")

local own_files = {}

local INNER_MEMORY = "/.agents/memory/"

---@type table<string, HomeFiles> by folder
local noted_homes = {}

---@param environment? Environment by default this process's
---@return table<string, HomeFiles> by folder
local function homes_in(environment)
  local homes = tables.filter_map(hosts.abilities("home_files"), function(home_files)
    return home_files(environment)
  end)
  return tables.by_key(homes, "folder")
end

---The background engine has none of the variables that move a host's home, so each session's count.
---@param environment Environment
function own_files.note_homes(environment)
  noted_homes = tables.merge(noted_homes, homes_in(environment))
end

---A session that was opened inside one of these folders is there to work on it, so only a folder
---that lies below the root counts.
---@param names string[] gets its path from the root
---@param path string
---@param root string
---@return string? relative empty for the root itself, and nil for what is outside it
local function add_if_below(names, path, root)
  local destination = fs.destination(path) or fs.destination(filepath.normalise(path))
  local relative = destination and filepath.within(destination, root)
  if relative and relative ~= "" then
    table.insert(names, relative)
  end
  return relative
end

---A missing name in a folder outside the root cannot lead under it, and is slow to resolve.
---@param names string[]
---@param path string
---@param root string
---@param folder_from_root string? nil if the folder that holds it is outside the root
local function add_inner(names, path, root, folder_from_root)
  if folder_from_root or uv.fs_lstat(path) then
    add_if_below(names, path, root)
  end
end

---@param path string
---@param names string[]
---@return boolean
local function is_among(path, names)
  for _, name in ipairs(names) do
    if text.starts_with(path, name) and filepath.within(path, name) then
      return true
    end
  end
  return false
end

---@param path string from the root
---@param root string
---@return boolean
local function is_in_inner_project(path, root)
  if path:find(INNER_MEMORY, 1, true) then
    return true
  elseif not true_name.CAN_DIFFER then
    return false
  end
  local first, last = path:lower():find(INNER_MEMORY, 1, true)
  if not first then
    return false
  end
  local inner = filepath.join(root, path:sub(1, first - 1))
  return true_name.is_same_entry(inner .. INNER_MEMORY, inner .. path:sub(first, last))
end

---One search through all of them is far quicker than a look at each.
---@param paths string[]
---@param names string[]
---@return boolean
local function may_hold_any(paths, names)
  local joined = table.concat(paths, "\0")
  for _, name in ipairs(names) do
    if joined:find(name, 1, true) then
      return true
    end
  end
  return (true_name.CAN_DIFFER and joined:lower() or joined):find(INNER_MEMORY, 1, true) ~= nil
end

---Looks at the disk, as links and folders may appear at any time. Use the result for one batch.
---@param memory_dir string the project's
---@param root string with links resolved
---@return fun(paths: string[]): string[] without_own takes paths from the root
function own_files.under(memory_dir, root)
  local own, excepted, patterns = {}, {}, {}
  add_if_below(own, memory_dir, root)
  add_if_below(own, user.config_dir(), root)
  for _, versioned in ipairs({ user.state_dir(), user.cache_dir() }) do
    add_inner(own, versioned, root, add_if_below(own, filepath.parent(versioned), root))
  end

  for _, home in pairs(tables.merge(noted_homes, homes_in())) do
    local folder = filepath.absolute(home.folder)
    local from_root = add_if_below(own, folder, root)
    if from_root == "" then
      tables.extend(patterns, home.host_patterns or {})
    elseif from_root then
      for _, name in ipairs(home.people_write) do
        add_if_below(excepted, filepath.join(folder, name), root)
      end
    end
    for _, name in ipairs(home.host_writes) do
      add_inner(own, filepath.join(folder, name), root, from_root)
    end
  end

  return function(paths)
    if not (patterns[1] or may_hold_any(paths, own)) then
      return paths
    end
    return tables.filter(paths, function(path)
      local is_own = is_among(path, own) and not is_among(path, excepted)
      return not (is_own or text.matches_any(path, patterns) or is_in_inner_project(path, root))
    end)
  end
end

return own_files
