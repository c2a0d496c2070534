-- Finds in a session's messages the skills that it has used, and counts each once. It blocks.
local filepath = require("base.filepath")
local fs = require("base.fs")
local hosts = require("hosts")
local library = require("skills.library")
local shell = require("shell")
local state = require("place.state")
local system = require("base.system")
local tables = require("base.tables")
local usage = require("skills.usage")

---What some messages hold that may be the use of a skill.
---@class SkillSigns
---@field names string[] given to the host's skill tool, or typed as it lets people call a skill
---@field paths string[] that a tool has read
---@field commands { text: string, folder: string }[]

local uses = {}

local SESSIONS_KEPT = 2000
local DIALECTS = system.name == "windows" and { "bash", "powershell" } or { "bash" }

---@param signs SkillSigns
---@param call ToolCall
---@param calling SkillCalling
---@param cwd string
local function add_call(signs, call, calling, cwd)
  local name = call.arguments[calling.argument or ""]
  if call.name == calling.tool and type(name) == "string" then
    table.insert(signs.names, (name:gsub("^/", "")))
  elseif call.command and call.command:lower():find("skill", 1, true) then
    local folder = call.folder and filepath.resolve(cwd, filepath.native(call.folder)) or cwd
    table.insert(signs.commands, { text = call.command, folder = folder })
  elseif call.kind == "read" then
    for _, path in ipairs(call.paths) do
      if path:lower():find("skill", 1, true) then
        table.insert(signs.paths, filepath.resolve(cwd, filepath.native(path)))
      end
    end
  end
end

---Touches no file, so it may run on the loop.
---@param messages Message[]
---@param host_name string
---@param cwd string
---@return SkillSigns
function uses.signs_in(messages, host_name, cwd)
  local calling = (hosts.find(host_name) or hosts.named(hosts.DEFAULT)).skill_calling
  local signs = { names = {}, paths = {}, commands = {} }
  for _, message in ipairs(calling and messages or {}) do
    ---@cast calling -nil
    if message.role == "user" then
      local _ = (" " .. message.text):gsub(calling.typed, function(name) -- gmatch knows no ^
        table.insert(signs.names, name)
      end)
    end
    for _, call in ipairs(message.calls) do
      add_call(signs, call, calling, cwd)
    end
  end
  return signs
end

---@param signs SkillSigns
---@return table<string, true> real paths
local function files_read(signs)
  local paths = tables.joined(signs.paths, {})
  for _, command in ipairs(signs.commands) do
    for _, dialect in ipairs(DIALECTS) do
      local options = { dialect = dialect, cwd = command.folder, home = filepath.home() }
      for _, found in ipairs(shell.read(command.text, options).effects) do
        if found.effect == "read" then
          table.insert(paths, found.path)
        end
      end
    end
  end
  return tables.set(tables.filter_map(paths, fs.realpath))
end

---@param project Project
---@param session string its id, or a subagent's parent's
---@param signs SkillSigns
---@param is_top_level boolean or else the skills that it has not used are not passed over
function uses.count(project, session, signs, is_top_level)
  local skills = library.usable(project)
  if not skills[1] then
    return
  end
  local folder = project.state_dir .. "/skills/used"
  local path = state.keyed_path(folder, session, 24)
  ---@type table<string, "had"|"used">
  local counted = state.read(path) or {}
  local named, read, names, used = tables.set(signs.names), files_read(signs), {}, {}
  for _, skill in ipairs(skills) do
    local name, folder_name = skill.name, filepath.name(library.entry_of(project, skill.path))
    used[name] = named[name] or named[folder_name] or read[fs.real_path(skill.path)]
    if is_top_level and not counted[name] or used[name] and counted[name] ~= "used" then
      counted[name] = used[name] and "used" or "had"
      table.insert(names, name)
    end
  end
  if names[1] then
    usage.add(project, names, used)
    state.note(path, counted)
    state.prune(folder, SESSIONS_KEPT)
  end
end

return uses
