-- Watchkeep's entries among a host's hooks. Both hosts keep `hooks.<event>[].hooks[]`: for each event
-- a list of groups, and in each group a list of handlers.
local command_line = require("hosts.wiring.command_line")
local json = require("base.json")
local table_or_empty = require("hosts.message").table_or_empty
local tables = require("base.tables")
local text = require("base.text")

---@class OwnHandler
---@field event string
---@field path KeyPath
---@field group integer its group's place in the event, from 1
---@field index integer its place in that group
---@field fields table
---@field matcher any its group's
---@field program string? none if a person has built a longer command around it, which is theirs

local handlers = {}

-- A hook gives up by itself within a second, so these only matter on a machine that is stuck.
-- Codex hashes them, so a change withdraws its trust. At the end of a session it allows 3 s at most.
local TIMEOUT_SECONDS = 10
local SHORTER_TIMEOUTS = { SessionEnd = 3, Interrupt = 3 }

---@param fields table
---@param host string
---@return boolean ours
---@return string? program
local function recognise(fields, host)
  local command, arguments = fields.command, table_or_empty(fields.args)
  if type(command) ~= "string" then
    return false
  elseif arguments[1] == "hook" and arguments[2] == host then
    return command_line.is_watchkeep(command), command
  end
  return command_line.mentions_hook(command, host), command_line.program_in(command, host)
end

---@param config Document
---@param host string
---@return OwnHandler[] in the order of their events, and then of the file
function handlers.find(config, host)
  local found, events = {}, table_or_empty(config:get({ "hooks" }))
  for _, event in ipairs(json.is_list(events) and {} or tables.sorted_keys(events)) do
    for group_index, group in ipairs(table_or_empty(events[event])) do
      for index, fields in ipairs(table_or_empty(table_or_empty(group).hooks)) do
        local ours, program = recognise(table_or_empty(fields), host)
        if ours then
          table.insert(found, {
            event = event,
            path = { "hooks", event, group_index, "hooks", index },
            group = group_index,
            index = index,
            fields = fields,
            matcher = group.matcher,
            program = program,
          })
        end
      end
    end
  end
  return found
end

---Where trust goes by position, an entry that others follow leaves a blank that runs nothing.
---@param config Document
---@param handler OwnHandler
---@param wiring Wiring
local function take_out(config, handler, wiring)
  local group = tables.first(handler.path, 3)
  local neighbours = #config:get(tables.first(handler.path, 4))
  local is_last_group = handler.group == #config:get(tables.first(handler.path, 2))
  if neighbours > handler.index and wiring.trusts_by_position then
    config:put(handler.path, { type = "command", command = "" })
  elseif neighbours > 1 then
    config:remove(handler.path)
  elseif not is_last_group and wiring.trusts_by_position then
    config:put(group, { hooks = {} })
  else
    config:remove(group)
  end
end

---@param config Document
---@param unwanted OwnHandler[]
---@param wiring Wiring
---@return integer removed
local function take_all_out(config, unwanted, wiring)
  local removed = 0
  for index = #unwanted, 1, -1 do -- backwards, so that the paths of the rest still hold
    if unwanted[index].program then
      take_out(config, unwanted[index], wiring)
      removed = removed + 1
    end
  end
  return removed
end

---@param config Document
---@param wiring Wiring
---@return string? done
function handlers.remove(config, wiring)
  local removed = take_all_out(config, handlers.find(config, wiring.host), wiring)
  return removed > 0 and "remove " .. text.count(removed, "hook") or nil
end

---@param config Document
---@param handler OwnHandler
---@param wanted { command: string, args: string[]? }
local function redirect(config, handler, wanted)
  local arguments = tables.joined(handler.path, { "args" })
  config:put(tables.joined(handler.path, { "command" }), wanted.command)
  if wanted.args then
    config:put(arguments, wanted.args)
  elseif handler.fields.args then
    config:remove(arguments)
  end
end

---Gives each event one handler. One that is there keeps its place and any fields that a person set.
---@param config Document
---@param wiring Wiring
---@param program string
---@return string? done
function handlers.add(config, wiring, program)
  local events, wanted = wiring.hooks.events, wiring.handler(program)
  local found, kept, is_wanted = handlers.find(config, wiring.host), {}, tables.set(events)
  for _, handler in ipairs(found) do
    if is_wanted[handler.event] and not (kept[handler.event] and handler.program) then
      kept[handler.event] = handler
    end
  end
  local added, moved = {}, 0
  for _, event in ipairs(events) do
    local handler = kept[event]
    if not handler then
      local timeout = SHORTER_TIMEOUTS[event] or TIMEOUT_SECONDS
      local group = { hooks = { tables.merge(wanted, { type = "command", timeout = timeout }) } }
      local groups = table_or_empty(config:get({ "hooks", event }))
      config:put({ "hooks", event, #groups + 1 }, group)
      table.insert(added, event)
    elseif handler.program and handler.fields.command ~= wanted.command then
      redirect(config, handler, wanted)
      moved = moved + 1
    end
  end
  local surplus = tables.filter(found, function(handler)
    return kept[handler.event] ~= handler
  end)
  local removed, done = take_all_out(config, surplus, wiring), {}
  if added[1] then
    table.insert(done, ("run `%s` at %s"):format(wanted.command, table.concat(added, ", ")))
  end
  if moved > 0 then
    table.insert(done, ("point %s at %s"):format(text.count(moved, "hook"), program))
  end
  if removed > 0 then
    table.insert(done, "remove " .. text.count(removed, "surplus hook"))
  end
  return done[1] and table.concat(done, "; ")
end

return handlers
