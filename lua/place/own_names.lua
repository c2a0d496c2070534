-- Watchkeep opens `.agents`, and a volume that folds case answers with a clone's `.AGENTS`. What
-- was found on the disk is put back into Watchkeep's spelling, so that no rule overlooks it.
local filepath = require("base.filepath")
local true_name = require("base.true_name")

local own_names = {}

local NAMES = {
  ".agents",
  ".gitignore",
  ".pi",
  "CONTEXT.md",
  "HANDOFF.md",
  "INDEX.md",
  "MEMORY.md",
  "SKILL.md",
  "autolearn-state.json",
  "errors.log",
  "limits",
  "memory",
  "memory.jsonl",
  "policies",
  "prompts",
  "session-index.md",
  "session-logs",
  "session.jsonl",
  "session.md",
  "skill-candidates",
  "skills",
  "test",
  "tests",
  "watchkeep.d.lua",
}

---@type table<string, string>
local BY_LOWER_CASE = {}
for _, name in ipairs(NAMES) do
  BY_LOWER_CASE[name:lower()] = name
end

---@param folder string
---@param name string of an entry in it
---@return string name the one by which Watchkeep reaches that entry, or else `name`
function own_names.of(folder, name)
  -- Letters beyond ASCII can fold to any of these, as the long s does to s.
  local candidates = name:find("[\x80-\xff]") and NAMES or { BY_LOWER_CASE[name:lower()] }
  local path = filepath.join(folder, name)
  for _, own in ipairs(candidates) do
    if own == name or true_name.is_same_entry(filepath.join(folder, own), path) then
      return own
    end
  end
  return name
end

---@param root string
---@param path string in it
---@return string relative to the root, in Watchkeep's spelling
function own_names.relative(root, path)
  local folder, names = root, {}
  for name in filepath.names(assert(filepath.within(path, root))) do
    table.insert(names, own_names.of(folder, name))
    folder = filepath.join(folder, name)
  end
  return table.concat(names, "/")
end

return own_names
