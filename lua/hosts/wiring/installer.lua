-- Makes the installer of a host that runs Watchkeep through hooks and as an MCP server.
local document = require("document")
local handlers = require("hosts.wiring.handlers")
local permission = require("hosts.wiring.permission")
local server = require("hosts.wiring.server")
local tables = require("base.tables")

---@class ServerList
---@field file fun(): string
---@field format "json"|"toml"
---@field locked? boolean
---@field key string of the servers in that file
---@field fields table what an entry has besides its command and arguments

---@class Wiring
---@field host string its name, which is also its command
---@field hooks Hooks
---@field folder fun(): string
---@field hooks_file string in that folder
---@field handler fun(program: string): { command: string, args: string[]? }
---@field trusts_by_position? boolean
---@field servers ServerList
---@field permission? PermissionRules without which it asks before a call of a tool
---@field inspect fun(hooks: Document, servers: Document, root: string?): Finding[] why it would skip hooks that are there
---@field other_hooks fun(servers: Document, root: string?): Document[] where else it finds hooks

---@param wiring Wiring
---@return string
local function hooks_path(wiring)
  return wiring.folder() .. "/" .. wiring.hooks_file
end

---@param wiring Wiring
---@param verb "add"|"remove"
---@param program? string
---@param rules? PermissionRules to add or remove as well
---@return ConfigEdit[]
local function edits(wiring, verb, program, rules)
  return {
    {
      file = hooks_path(wiring),
      format = "json",
      change = function(config)
        local done = { handlers[verb](config, wiring, program) or nil }
        tables.extend(done, { rules and permission[verb](config, rules) })
        return done[1] and table.concat(done, "; ")
      end,
    },
    {
      file = wiring.servers.file(),
      format = wiring.servers.format,
      locked = wiring.servers.locked,
      change = function(config)
        return server[verb](config, wiring, program)
      end,
    },
  }
end

---@param wiring Wiring
---@param hooks Document
---@param servers Document
---@return Finding[]
local function gaps_and_doubles(wiring, hooks, servers)
  local counts, missing, doubled, problems = {}, {}, {}, {}
  for _, handler in ipairs(handlers.find(hooks, wiring.host)) do
    counts[handler.event] = (counts[handler.event] or 0) + 1
  end
  for _, event in ipairs(wiring.hooks.events) do
    if not counts[event] then
      table.insert(missing, event)
    elseif counts[event] > 1 then
      table.insert(doubled, event)
    end
  end
  local partly = "Watchkeep is only partly installed: %s has no %s"
  if missing[1] then
    table.insert(problems, partly:format(hooks.file, "hook for " .. table.concat(missing, ", ")))
  end
  if not server.exists(servers, wiring) then
    table.insert(problems, partly:format(servers.file, "MCP server watchkeep"))
  end
  if doubled[1] then
    local twice = "%s has Watchkeep's hook more than once for %s"
    table.insert(problems, twice:format(hooks.file, table.concat(doubled, ", ")))
  end
  return tables.filter_map(problems, function(problem)
    return { problem = problem, remedy = "Run: watchkeep install " .. wiring.host }
  end)
end

---@param wiring Wiring
---@param hooks Document
---@param others Document[]
---@return Finding[]
local function copies_elsewhere(wiring, hooks, others)
  local findings = {}
  for _, other in ipairs(others) do
    if other.file ~= hooks.file and handlers.find(other, wiring.host)[1] then
      table.insert(findings, {
        problem = ("Watchkeep's hooks are in both %s and %s"):format(hooks.file, other.file),
        remedy = ("Delete them from %s, so that each runs once."):format(other.file),
      })
    end
  end
  return findings
end

---Whether a file may hold something of Watchkeep's. A broken config that does not is no concern.
---@param file string
---@return boolean
local function mentions_watchkeep(file)
  return (document.read(file) or ""):find("watchkeep", 1, true) ~= nil
end

---@param wiring Wiring
---@param root string?
---@return Finding[] findings
---@return string[] programs
local function inspect(wiring, root)
  if not (mentions_watchkeep(hooks_path(wiring)) or mentions_watchkeep(wiring.servers.file())) then
    return {}, {}
  end
  local hooks = document.open(hooks_path(wiring), "json")
  local servers = document.open(wiring.servers.file(), wiring.servers.format)
  local found = handlers.find(hooks, wiring.host)
  if not (found[1] or server.program_in(servers, wiring)) then
    return {}, {}
  end
  local findings = gaps_and_doubles(wiring, hooks, servers)
  if found[1] then
    tables.extend(findings, copies_elsewhere(wiring, hooks, wiring.other_hooks(servers, root)))
    tables.extend(findings, wiring.inspect(hooks, servers, root))
  end
  local programs = tables.pluck(found, "program")
  table.insert(programs, (server.program_in(servers, wiring)))
  return findings, tables.sorted_keys(tables.set(programs))
end

---@param wiring Wiring
---@return Installer
return function(wiring)
  return {
    command = wiring.host,
    folder = wiring.folder,
    runs_program = true,
    add = function(program, allow_tools)
      return edits(wiring, "add", program, allow_tools and wiring.permission or nil)
    end,
    remove = function()
      return edits(wiring, "remove", nil, wiring.permission)
    end,
    places = function()
      local file = hooks_path(wiring)
      local has_hooks = mentions_watchkeep(file)
        and handlers.find(document.open(file, "json"), wiring.host)[1]
      return has_hooks and { file } or {}
    end,
    inspect = function(root)
      return inspect(wiring, root)
    end,
  }
end
