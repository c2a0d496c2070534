-- Says nothing of generated files, unless the agent has read one or destroyed an edit to it.
-- A migration is always listed, and earns an extra step if the agent is finishing its turn.

local GENERATED = { "*.pb.go", "*.min.js", "*.snap", "package-lock.json", "**/generated/**" }
local MIGRATIONS = "**/migrations/**"

---@param change PendingChange
---@return boolean
local function is_noise(change)
  for _, glob in ipairs(GENERATED) do
    if wk.glob(change.path, glob) then
      return not (change.read or change.lost)
    end
  end
  return false
end

---@param facts ChangesFacts
---@param next fun(facts: ChangesFacts): ChangesAnswer
---@return ChangesAnswer
return function(facts, next)
  local migrations, others = {}, {}
  for _, change in ipairs(facts.changes) do
    if wk.glob(change.path, MIGRATIONS) and not change.shell then
      table.insert(migrations, change.path)
    elseif not is_noise(change) then
      table.insert(others, change)
    end
  end
  local answer = next(wk.merge(facts, { changes = others }))
  if #migrations > 0 then
    local listed = answer.list or {}
    answer.list = table.move(listed, 1, #listed, #migrations + 1, migrations)
    answer.extra_step, answer.reason = facts.stopping, "a migration has changed"
  end
  return answer
end
