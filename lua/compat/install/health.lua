-- Watchkeep keeps the row ids of the two plugins it replaces, which sets two traps for their users.
local dsh_home = require("hosts.dsh.home")
local profiles = require("hosts.dsh.profiles")
local shell = require("base.shell")
local tables = require("base.tables")

---@param profile Profile one with earlier plugins
---@return Finding
local function still_installed(profile)
  local plugins = profile.earlier_plugins
  local problem = ("The DSH profile %s still has %s, "):format(
    profile.name,
    table.concat(plugins, " and ")
  )
  local command = "Run: dsh plugin --profile %s remove %s"
  local remedy = command:format(shell.word(profile.name), table.concat(plugins, " "))
  if profile.has_watchkeep then
    problem = problem .. "so DSH cannot start beside Watchkeep (duplicate loader entry id)"
    return { problem = problem, remedy = remedy }
  end
  problem = problem .. "which must go before Watchkeep is added to it"
  return { problem = problem, remedy = remedy, advice = true }
end

---@param use EarlierName
---@return Finding
local function still_named(use)
  local problem = "%s:%d names the earlier plugin %s, so DSH skips that patch"
  local remedy = ("Delete `name: %s` from line %d. The `id` is enough."):format(use.name, use.line)
  if use.inserted then
    problem = "%s:%d inserts the earlier plugin %s, whose row Watchkeep now provides"
    remedy =
      "Delete that row from the `insert` list. To keep its `config`, move that to a patch with the same `id`."
  elseif use.alone then
    remedy = ("Delete line %d. The `id` is enough."):format(use.line)
  end
  return { problem = problem:format(use.file, use.line, use.name), remedy = remedy }
end

---@return Finding[]
local function doctor()
  local findings, patched = {}, {}
  for _, profile in ipairs(profiles.list()) do
    if profile.earlier_plugins[1] then
      table.insert(findings, still_installed(profile))
    end
    if profile.has_watchkeep then
      table.insert(patched, profile.folder)
    end
  end
  if patched[1] then
    table.insert(patched, dsh_home.folder()) -- its patch applies to every profile
  end
  for _, folder in ipairs(patched) do
    tables.extend(findings, tables.filter_map(profiles.earlier_names(folder), still_named))
  end
  return findings
end

---@type Health
return { order = 90, doctor = doctor }
