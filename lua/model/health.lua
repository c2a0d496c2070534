local hosts = require("settings.hosts")
local presence = require("place.presence")
local spend = require("model.spend")
local tables = require("base.tables")
local text = require("base.text")

---@param project Project
---@return table
local function status(project)
  local caps = tables.filter_map(hosts.serving(project.root), function(host)
    local limit = host.resolved.values.maxDailyTokens
    return { pid = host.pid, connection = host.connection, limit = limit }
  end)
  local limit = hosts.shown(project).values.maxDailyTokens
  return tables.merge(spend.today(project), { limit = limit, hosts = caps })
end

---@param today table
---@return string[]
local function describe(today)
  local calls = text.count(today.calls, "model call")
  local lines = { ("%d of %d tokens today, in %s"):format(today.tokens, today.limit, calls) }
  local caps_differ = false
  local caps = tables.filter_map(today.hosts, function(cap)
    caps_differ = caps_differ or cap.limit ~= today.limit
    local line = ("The host of %s has a cap of %d"):format(presence.name_of(cap), cap.limit)
    if today.tokens >= cap.limit then
      return line .. ", so its automatic passes wait until tomorrow (UTC)"
    end
    return line
  end)
  if caps_differ then
    tables.extend(lines, caps)
  elseif today.tokens >= today.limit then
    table.insert(lines, "Automatic memory and skills passes wait until tomorrow (UTC)")
  end
  return tables.extend(lines, { today.problem })
end

---@type Health
return { title = "Spend", order = 60, status = status, describe = describe }
