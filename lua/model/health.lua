local hosts = require("settings.hosts")
local presence = require("place.presence")
local spend = require("model.spend")
local tables = require("base.tables")
local text = require("base.text")

---@param project Project
---@return table data, string[] lines
local function status(project)
  local today = spend.today(project)
  local limit = hosts.shown(project).values.maxDailyTokens
  local calls = text.count(today.calls, "model call")
  local lines = { ("%d of %d tokens today, in %s"):format(today.tokens, limit, calls) }
  local caps, caps_differ = {}, false
  for index, host in ipairs(hosts.serving(project.root)) do
    caps[index] =
      { pid = host.pid, connection = host.connection, limit = host.resolved.values.maxDailyTokens }
    caps_differ = caps_differ or caps[index].limit ~= limit
  end
  if caps_differ then
    for _, cap in ipairs(caps) do
      local line = ("The host of %s has a cap of %d"):format(presence.name_of(cap), cap.limit)
      if today.tokens >= cap.limit then
        line = line .. ", so its automatic passes wait until tomorrow (UTC)"
      end
      lines[#lines + 1] = line
    end
  elseif today.tokens >= limit then
    lines[#lines + 1] = "Automatic memory and skills passes wait until tomorrow (UTC)"
  end
  lines[#lines + 1] = today.problem
  return tables.merge(today, { limit = limit, hosts = caps }), lines
end

---@type Health
return { title = "Spend", order = 60, status = status }
