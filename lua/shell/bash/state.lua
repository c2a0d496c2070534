-- What is known of the shell at one point of a line. A state never changes: each way through the
-- line has its own, and where two meet, only what they agree on stays known.
local state = {}

local MAX_VARIABLES = 128
local MAX_VALUE_BYTES = 4096

---@class FolderStack
---@field folder? string
---@field below? FolderStack

---@class ShellState
---@field cwd? string
---@field variables table<string, string>
---@field arrays table<string, Argument[]>
---@field functions table<string, ShellCommand>
---@field arguments? Argument[] `$1` and so on
---@field stack? FolderStack of `pushd`
---@field errexit? boolean `set -e`
---@field odd_globs? boolean an option has changed how globs work
---@field odd_splitting? boolean IFS has been set
---@field redirected? boolean `exec` has sent the output elsewhere

---What holds on either way holds where they meet.
local WARNINGS = { odd_globs = true, odd_splitting = true, redirected = true }

---@generic T: table
---@param original T
---@param key string
---@param value any
---@return T
local function with(original, key, value)
  local copy = {}
  for name, each in pairs(original) do
    copy[name] = each
  end
  copy[key] = value
  return copy
end
state.with = with

---@param map table
---@return integer
local function count(map)
  local total = 0
  for _ in pairs(map) do
    total = total + 1
  end
  return total
end

---@param before ShellState
---@param name string
---@param value Argument? nil or false if it is unknown
---@return ShellState
function state.assign(before, name, value)
  if not value or #value > MAX_VALUE_BYTES or count(before.variables) >= MAX_VARIABLES then
    value = nil
  end
  if before.arrays[name] then
    before = with(before, "arrays", with(before.arrays, name, nil))
  end
  if name == "IFS" then
    return with(before, "odd_splitting", true)
  elseif name == "GLOBIGNORE" then
    return with(before, "odd_globs", true)
  elseif before.variables[name] == value then
    return before
  end
  return with(before, "variables", with(before.variables, name, value))
end

---@param before ShellState
---@param name string
---@param elements Argument[]?
---@return ShellState
function state.assign_array(before, name, elements)
  local after = state.assign(before, name, nil)
  if count(after.arrays) >= MAX_VARIABLES then
    return after
  end
  return with(after, "arrays", with(after.arrays, name, elements))
end

---@param before ShellState
---@param folder string?
---@return ShellState
function state.enter(before, folder)
  local moved = state.assign(state.assign(before, "OLDPWD", before.cwd), "PWD", folder)
  return with(moved, "cwd", folder)
end

---After code that could not be read.
---@param before ShellState
---@return ShellState
function state.forget(before)
  local after = with(before, "variables", { HOME = before.variables.HOME })
  after.arrays, after.cwd, after.stack, after.arguments = {}, nil, nil, nil
  return after
end

---@generic T: table
---@param one T
---@param other T
---@return T common `one` itself, if the other has all of it
local function common(one, other)
  local kept = one
  for key, value in pairs(one ~= other and one or {}) do
    if other[key] ~= value then
      kept = kept == one and with(one, key, nil) or kept
      kept[key] = nil
    end
  end
  return kept
end

---@param one ShellState? nil for a way that is never taken
---@param other ShellState?
---@return ShellState? met `one` itself, if the other takes nothing from what it knows
function state.meet(one, other)
  if not (one and other) or one == other then
    return one or other
  end
  local met = one
  for key, value in pairs(one) do
    local agreed = other[key] == value and value or nil
    if key == "variables" or key == "arrays" or key == "functions" then
      agreed = common(value, other[key])
    elseif WARNINGS[key] then
      agreed = value
    end
    met = agreed == value and met or with(met, key, agreed)
  end
  for key in pairs(WARNINGS) do
    met = (other[key] and not met[key]) and with(met, key, true) or met
  end
  return met
end

return state
