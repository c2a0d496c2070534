-- DSH's own store, sessions/--<cwd with dashes>--/<id>/<log>. When DSH moves a session to a newer
-- format it leaves the old log beside the new one, and goes on in the highest generation alone.
local dsh_home = require("hosts.dsh.home")
local fs = require("base.fs")
local text = require("base.text")

---@class DshLog: StoredLog
---@field format "plain"|"zstd"
---@field group string
---@field session string the name of its own folder
---@field generation number

local store = {}

---@param name string such as session.jsonl or session.v3.jsonl.zstd
---@return number? generation nil if DSH gives no log that name
function store.generation(name)
  local plain = name:lower():gsub("%.zstd$", "")
  if plain == "session.jsonl" then
    return 0
  end
  return tonumber(plain:match("^session%.v(%d+)%.jsonl$") or "")
end

---@param names string[]
---@return string[] names of the highest generation, which can be there both plain and compressed
function store.newest(names)
  local newest, highest = {}, 0
  for _, name in ipairs(names) do
    local generation = store.generation(name) or -1
    if generation > highest then
      newest, highest = {}, generation
    end
    if generation == highest then
      table.insert(newest, name)
    end
  end
  return newest
end

---@return string
function store.root()
  return dsh_home.folder() .. "/sessions"
end

---The newest logs of every project. Forks and subagents have folders like any other session.
---@return DshLog[]
function store.stored()
  local logs, root = {}, store.root()
  for _, group in ipairs(fs.list(root)) do
    for _, session in ipairs(fs.list(root .. "/" .. group)) do
      local folder = ("%s/%s/%s"):format(root, group, session)
      for _, name in ipairs(store.newest(fs.list(folder))) do
        table.insert(logs, {
          path = folder .. "/" .. name,
          format = name:lower():find("%.zstd$") and "zstd" or "plain",
          group = group,
          session = session,
          generation = store.generation(name),
        })
      end
    end
  end
  return logs
end

---@param character string
---@return string escape a tilde and four hex digits for each of its UTF-16 units
local function escaped(character)
  local point = utf8.codepoint(character)
  if point <= 0xFFFF then
    return ("~%04X"):format(point)
  end
  return ("~%04X~%04X"):format(0xD800 + ((point - 0x10000) >> 10), 0xDC00 + (point & 0x3FF))
end

---The folder of a project's subfolder counts too, and two projects can share a folder's name.
---@param log StoredLog
---@param root string a project's
---@return boolean
function store.is_filed_under(log, root)
  local dashed = text.valid(root):gsub("[/\\:]+", "-"):gsub("^%-+", "")
  local name = dashed:gsub("[^%w._-][\x80-\xBF]*", escaped)
  return text.starts_with(log.group, "--" .. name .. "-")
end

return store
