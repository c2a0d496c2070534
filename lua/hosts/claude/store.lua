-- Claude Code's own store: projects/<cwd with dashes>/<session>.jsonl, and a session's subagents
-- below <session>/subagents/. Older versions kept those beside the sessions.
local filepath = require("base.filepath")
local fs = require("base.fs")
local home = require("hosts.claude.home")
local tables = require("base.tables")
local text = require("base.text")

local store = {}

local SUBAGENT_FOLDER_LEVELS = 3

---@return string
function store.root()
  return home.folder() .. "/projects"
end

---@param path string a session's log
---@return string[] paths
function store.subagents(path)
  local folder = path:match("^(.*)%.jsonl$")
  local files = folder and fs.files_below(folder .. "/subagents", SUBAGENT_FOLDER_LEVELS) or {}
  return tables.filter(files, function(file)
    return filepath.name(file):find("^agent%-.*%.jsonl$") ~= nil
  end)
end

---@return StoredLog[]
function store.stored()
  local logs = {}
  for _, folder in ipairs(fs.paths_in(store.root())) do
    for _, path in ipairs(fs.paths_in(folder)) do
      -- A session that is closed before its first prompt can leave an empty file.
      if text.ends_with(path, ".jsonl") and fs.read_part(path, 0, 1) ~= "" then
        table.insert(logs, { path = path, group = filepath.name(folder) })
      end
    end
  end
  return logs
end

---Several projects can share a folder's name, since it has a dash for each UTF-16 unit but A-Za-z0-9.
---@param log StoredLog
---@param root string a project's
---@return boolean
function store.is_filed_under(log, root)
  return log.group
    == text.valid(root):gsub("[^A-Za-z0-9]+", function(run)
      return ("-"):rep(text.length(run))
    end)
end

return store
