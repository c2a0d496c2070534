-- The kind of thing that belongs at each place under .agents/ and .pi/, and so what a link there
-- may lead to.
local filepath = require("base.filepath")
local fs = require("base.fs")
local ignore_file = require("place.ignore_file")
local tables = require("base.tables")
local text = require("base.text")
local tracking = require("place.repository.tracking")

---@class LinkKind
---@field name string for messages
---@field type "file"|"directory"
---@field fits? KindTest absent if nothing may stand in for it

---A folder that does not fit may also give the name in it that is out of place.
---@alias KindTest fun(target: string, root: string): boolean, string?

local kinds = {}

local MARKDOWN = tables.set({ "md", "markdown", "mdown", "mkd", "mdx", "mdc" })
local CLUTTER =
  tables.set({ ".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep", ".keep", ".gitattributes" })
local MEMORY_FILES = {
  "^%.gitignore$",
  "^CONTEXT%.md$",
  "^HANDOFF%.md$",
  "^MEMORY%.md%.memory%-backup%-",
  "^autolearn%-state%.json$",
  "^errors%.log$",
  "^memory%.jsonl$",
  "^memory%-log%-.*%.jsonl$",
  "^retired%.txt$",
  "^session%-index%.md$",
}
local PASSING_FILES = { "%.lock$", "%.steal$", "%.tmp$", "%.broken%-%x+$" }
-- What Vim, Emacs, sed, patch and `git mergetool` leave beside a file that they work on.
local EDITORS_FILES = {
  "^%..*%.sw%l$",
  "~$",
  "^%.?#",
  "%.bak$",
  "%.orig$",
  "%.rej$",
  "^%u+_%u+_%d+%.md$",
}
local MEMORY_PARTS =
  tables.set({ "MEMORY.md", "local", "session-logs", "skill-candidates", "skills" })
local POLICY_PARTS = tables.set({ "limits", "prompts", "test", "tests", ".luarc.json" })

---@param folder string
---@return string[] names without those that any folder may hold
local function contents(folder)
  return tables.filter(fs.list(folder), function(name)
    local is_passing = text.matches_any(name, PASSING_FILES)
      or text.matches_any(name, EDITORS_FILES)
    return not (CLUTTER[name] or is_passing)
  end)
end

---@param path string
---@return string
local function extension(path)
  return path:lower():match("%.(%w+)$") or ""
end

---@param target string
---@return boolean
local function is_markdown(target)
  return MARKDOWN[extension(target)] == true
end

---@param target string
---@return boolean
local function holds_skill(target)
  return fs.kind(target .. "/SKILL.md") ~= nil
end

---Names such as errors.log are common, so the folder must hold nothing else, and nothing that git
---ignores unless our own .gitignore is the cause.
---@type KindTest
local function is_memory_folder(target, root)
  local is_marked = ignore_file.is_ours(target .. "/.gitignore")
  for _, name in ipairs(contents(target)) do
    if not (MEMORY_PARTS[name] or text.matches_any(name, MEMORY_FILES)) then
      return false, name
    elseif not is_marked then
      local status = tracking.in_project(root, target .. "/" .. name)
      if name == ".gitignore" or not status or status.ignored then
        return false, name
      end
    end
  end
  return true
end

---@param target string
---@return boolean
local function is_skills_folder(target)
  local names = contents(target)
  for _, name in ipairs(names) do
    if holds_skill(target .. "/" .. name) then
      return true
    end
  end
  return #names == 0 or filepath.name(target):lower() == "skills"
end

---@param target string
---@return boolean
local function is_script(target)
  return extension(target) == "lua"
end

---@param target string
---@return boolean
local function is_policies_folder(target)
  for _, name in ipairs(contents(target)) do
    if not (is_script(name) or POLICY_PARTS[name]) then
      return filepath.name(target):lower() == "policies"
    end
  end
  return true
end

---@param name string
---@param fits? KindTest
---@return LinkKind
local function file(name, fits)
  return { name = name, type = "file", fits = fits }
end

---@param name string
---@param fits? KindTest
---@return LinkKind
local function folder(name, fits)
  return { name = name, type = "directory", fits = fits }
end

---@param name string
---@return LinkKind
local function folder_named(name)
  return folder("a folder named " .. name, function(target)
    return filepath.name(target) == name
  end)
end

kinds.MEMORY_FOLDER = folder("a memory folder", is_memory_folder)

local ANY_FOLDER = folder("a folder", function()
  return true
end)
local OWN_FILE = file("a file of Watchkeep's own")
local SKILL = file("a skill", is_markdown)
local POLICIES = folder("a folder of policy scripts", is_policies_folder)

---Tried in order, against the path below .agents.
---@type { [1]: string, [2]: LinkKind }[]
local PLACES = {
  { "^$", ANY_FOLDER },
  { "^/memory$", kinds.MEMORY_FOLDER },
  { "^/memory/MEMORY%.md$", file("a Markdown document", is_markdown) },
  { "^/memory/session%-logs$", folder_named("session-logs") },
  { "^/memory/session%-logs/INDEX%.md$", OWN_FILE },
  { "^/memory/session%-logs/%.gitignore$", OWN_FILE },
  { "^/memory/session%-logs/[^/]+$", folder("this session's own folder") },
  { "^/memory/session%-logs/[^/]+/session%.%a+$", OWN_FILE },
  { "^/memory/skill%-candidates$", folder_named("skill-candidates") },
  { "^/memory/skill%-candidates/[^/]+%.md$", OWN_FILE },
  { "^/skills$", folder("a folder of skills", is_skills_folder) },
  { "^/skills/[^/]+%.md$", SKILL },
  { "^/skills/[^/]+$", folder("a skill's folder", holds_skill) },
  { "^/skills/[^/]+/SKILL%.md$", SKILL },
  { "^/policies$", POLICIES },
  { "^/policies/watchkeep%.d%.lua$", OWN_FILE },
  { "^/policies/.+%.lua$", file("a Lua script", is_script) },
  { "^/policies/limits$", POLICIES },
  { "^/policies/prompts$", POLICIES },
  { "^/policies/tests?$", POLICIES },
}

---@param relative string to the project's root
---@return LinkKind? kind nil for a place that Watchkeep does not look at
function kinds.of(relative)
  -- Earlier tools kept in .pi/ what the memory folder holds now, and skills in both.
  local current = relative:gsub("^%.pi%f[/\0]", ".agents/memory")
  current = current:gsub("^%.agents/memory/skills%f[/\0]", ".agents/skills")
  local place = current:match("^%.agents(.*)")
  if not place then
    return nil
  end
  for _, entry in ipairs(PLACES) do
    if place:find(entry[1]) then
      return entry[2]
    end
  end
  if text.matches_any(place:match("^/memory/([^/]+)$") or "", MEMORY_FILES) then
    return OWN_FILE
  end
  return nil
end

return kinds
