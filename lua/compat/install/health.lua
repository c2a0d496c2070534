-- Watchkeep keeps the row ids of the two plugins it replaces, which sets two traps for their users.
local dsh_home = require("hosts.dsh.home")
local profiles = require("hosts.dsh.profiles")
local tables = require("base.tables")

---@param word string
---@return string
local function shell_word(word)
  return word:find("^[%w_./-]+$") and word or "'" .. word:gsub("'", [['\'']]) .. "'"
end

---@param profile Profile
---@return Finding?
local function still_installed(profile)
  local plugins = profile.earlier_plugins
  if #plugins == 0 then
    return nil
  end
  local effect = profile.has_watchkeep
      and "so DSH cannot start beside Watchkeep (duplicate loader entry id)"
    or "which must go before Watchkeep is added to it"
  return {
    problem = ("The DSH profile %s still has %s, %s"):format(
      profile.name,
      table.concat(plugins, " and "),
      effect
    ),
    remedy = ("Run: dsh plugin --profile %s remove %s"):format(
      shell_word(profile.name),
      table.concat(plugins, " ")
    ),
    advice = not profile.has_watchkeep or nil,
  }
end

---@param use EarlierName
---@return Finding
local function still_named(use)
  local place = ("%s:%d"):format(use.file, use.line)
  if use.inserted then
    return {
      problem = ("%s inserts the earlier plugin %s, whose row Watchkeep now provides"):format(
        place,
        use.name
      ),
      remedy = "Delete that row from the `insert` list. To keep its `config`, move that to a patch with the same `id`.",
    }
  end
  return {
    problem = ("%s names the earlier plugin %s, so DSH skips that patch"):format(place, use.name),
    remedy = use.alone and ("Delete line %d. The `id` is enough."):format(use.line)
      or ("Delete `name: %s` from line %d. The `id` is enough."):format(use.name, use.line),
  }
end

---@type Health
return {
  order = 90,
  doctor = function()
    local all = profiles.list()
    local patched = tables.map(all, function(profile)
      return profile.has_watchkeep and profile.folder or nil
    end)
    if patched[1] then
      table.insert(patched, dsh_home.folder()) -- its patch applies to every profile
    end
    local findings = tables.map(all, still_installed)
    for _, folder in ipairs(patched) do
      tables.extend(findings, tables.map(profiles.earlier_names(folder), still_named))
    end
    return findings
  end,
}
