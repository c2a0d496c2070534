-- The variables that say where the user's folders are, for a process that serves every project.
local checkout = require("place.checkout")
local filepath = require("base.filepath")
local state = require("place.state")
local text = require("base.text")
local user = require("place.user")
local uv = require("luv")

local folder_variables = {}

local NAMES = {
  "^HOME$",
  "^XDG_%u+_HOME$",
  "^USERPROFILE$",
  "^HOMEDRIVE$",
  "^HOMEPATH$",
  "^APPDATA$",
  "^LOCALAPPDATA$",
}

---@return string
local function note_path()
  return user.state_dir() .. "/folders.json"
end

---@return Environment
local function current()
  local found = {}
  for name, value in pairs(uv.os_environ()) do
    found[name] = text.matches_any(name, NAMES) and value or nil
  end
  return found
end

---Keeps them as a person's own terminal has them.
function folder_variables.note()
  state.note(note_path(), current())
end

---One that leads into the project here is given its noted value instead, or that project's scripts
---and choice of model would serve all the others. A state folder in there is shared with none.
---@return Environment
function folder_variables.for_all_projects()
  local found, root = current(), checkout.root_of(filepath.cwd() or "/")
  if checkout.came_with(root, user.state_dir()) then
    return found
  end
  for name, value in pairs(found) do
    local folder = filepath.native(value)
    if filepath.is_absolute(folder) and checkout.came_with(root, folder) then
      found[name] = (state.read(note_path()) or {})[name]
    end
  end
  return found
end

return folder_variables
