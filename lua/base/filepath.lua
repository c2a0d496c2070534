-- Paths as text. Only this module knows how a system spells them, and it never looks at the disk.
-- On Windows the engine's paths are `C:/dir/file` and `//server/share/file`, so once a path has
-- been through `native`, "/" is the only separator on every system.
local core = require("core.path")
local system = require("base.system")
local windows_path = require("core.windows_path")

local filepath = {
  native = core.from_outside,
  cwd = core.cwd,
  home = core.home,
  program = core.program,
}

local WINDOWS = system.name == "windows"

---@param path string
---@return string volume its drive or share; "" if it has none
local function volume_of(path)
  return WINDOWS and windows_path.volume(path) or ""
end

---@param path string
---@return boolean
function filepath.is_absolute(path)
  if WINDOWS then
    return path:find("^%a:/") ~= nil or path:find("^//[^/]") ~= nil
  end
  return path:sub(1, 1) == "/"
end

---Whether nothing lies above this folder.
---@param path string
---@return boolean
function filepath.is_top(path)
  return path == volume_of(path) .. "/"
end

---The folder with a separator at its end: what the path of everything inside it begins with.
---@param folder string
---@return string
function filepath.prefix(folder)
  if filepath.is_top(folder) then
    return folder
  end
  return folder .. "/"
end

---@param folder string
---@param name string or a relative path
---@return string
function filepath.join(folder, name)
  return filepath.prefix(folder) .. name
end

---`path` itself if it is absolute, else as seen from `folder`.
---@param folder string
---@param path string in any of the system's spellings
---@return string
function filepath.resolve(folder, path)
  if not WINDOWS then
    return filepath.is_absolute(path) and path or filepath.join(folder, path)
  end
  path = windows_path.respell(path)
  local volume = volume_of(path)
  if volume == "" and path:find("^/") then
    return volume_of(folder) .. path
  elseif volume == "" then
    return filepath.join(folder, path)
  elseif volume == volume_of(folder) and not filepath.is_absolute(path) then
    return filepath.join(folder, path:sub(#volume + 1))
  end
  return filepath.native(path) -- for `D:name`, that drive has a working folder of its own
end

---`path` as seen from this process's working folder.
---@param path string in any of the system's spellings
---@return string
function filepath.absolute(path)
  return filepath.resolve(filepath.cwd() or "/", path)
end

---Whether one of its names is "..".
---@param path string
---@return boolean
function filepath.goes_up(path)
  return ("/" .. path .. "/"):find(WINDOWS and "[/\\]%.%.[/\\]" or "/%.%./") ~= nil
end

---@param path string
---@return fun(): string? names of its folders and its file, outermost first
function filepath.names(path)
  return path:gmatch("[^/]+")
end

---Takes "." and ".." out by their spelling alone, so links stay in.
---@param path string absolute
---@return string
function filepath.normalise(path)
  local volume, kept = volume_of(path), {}
  for name in filepath.names(path:sub(#volume + 1)) do
    if name == ".." then
      table.remove(kept)
    elseif name ~= "." then
      table.insert(kept, name)
    end
  end
  return volume .. "/" .. table.concat(kept, "/")
end

---A top folder is its own parent.
---@param path string
---@return string
function filepath.parent(path)
  local volume = volume_of(path)
  return volume .. (path:match("^(.+)/", #volume + 1) or "/")
end

---@param path string
---@return string
function filepath.name(path)
  return (path:match("^.*/(.*)") or path)
end

---`path` relative to `folder`, or nil if it is not inside it. On Windows the case of ASCII letters
---does not count. Other letters have the disk's own case in a path whose links were resolved.
---@param path string
---@param folder string
---@return string? relative "" for the folder itself
function filepath.within(path, folder)
  local prefix = filepath.prefix(folder)
  local start = (path .. "/"):sub(1, #prefix)
  if start == prefix or (WINDOWS and start:lower() == prefix:lower()) then
    return path:sub(#prefix + 1)
  end
  return nil
end

---The way from `folder` to `path`, with ".." where it has to leave the folder.
---@param path string absolute
---@param folder string absolute, with links resolved
---@return string relative or else `path`, if that lies on another volume
function filepath.relative(path, folder)
  local ups = ""
  while not filepath.within(path, folder) do
    if filepath.is_top(folder) then
      return path
    end
    ups, folder = ups .. "../", filepath.parent(folder)
  end
  return ups .. filepath.within(path, folder)
end

---One text for a file, however it was reached. Resolving links gives each name the disk's own
---case, but leaves a server and its share as they were typed.
---@param real string with links resolved
---@return string
function filepath.identity(real)
  local volume = volume_of(real)
  return volume:find("^//") and volume:lower() .. real:sub(#volume + 1) or real
end

---@param name string
---@return boolean
local function is_windows_device(name)
  local stem = name:match("^[^.]*"):gsub(" +$", ""):upper()
  local port = stem:match("^COM(.+)") or stem:match("^LPT(.+)")
  if port then
    return port:find("^%d$") ~= nil or port == "¹" or port == "²" or port == "³"
  end
  return stem == "CON"
    or stem == "PRN"
    or stem == "AUX"
    or stem == "NUL"
    or stem == "CONIN$"
    or stem == "CONOUT$"
end

---Whether this names a file in a folder, and nothing else. Windows takes some names for a device,
---a stream of another file, or the same name without its last dot or space.
---@param name string
---@return boolean
function filepath.is_name(name)
  if name == "" or name == "." or name == ".." or name:find("[/\0]") then
    return false
  elseif not WINDOWS then
    return true
  end
  return not (name:find('[\1-\31\\<>:"|?*]') or name:find("[. ]$") or is_windows_device(name))
end

---Whether it can only lead to something in the folder that it is seen from, links aside.
---@param path string
---@return boolean
function filepath.stays_inside(path)
  for name in filepath.names(path) do
    if name ~= "." and not filepath.is_name(name) then
      return false
    end
  end
  return not path:find("^/")
end

---Reads `~` or a leading `~/` as a shell would, and on Windows `~\` too.
---@param path string
---@return string
function filepath.expand_home(path)
  if path == "~" or path:find(WINDOWS and "^~[/\\]" or "^~/") then
    return filepath.home() .. path:sub(2)
  end
  return path
end

---For showing a path that a host or a model wrote. It may be another machine's, so unlike `native`
---this adds no drive.
---@param path string
---@return string
function filepath.with_slashes(path)
  return WINDOWS and windows_path.respell(path) or path
end

---A path from the command line. The shells of Windows leave `~` to the program, and in PowerShell 5
---a quoted folder's last backslash arrives as a quotation mark, which no name there can hold.
---@param word string
---@return string
function filepath.from_argument(word)
  if WINDOWS then
    word = filepath.expand_home((word:gsub('"$', "/")))
  end
  return filepath.native(word)
end

---@param name string of an environment variable that holds a path
---@param environment? Environment another process's, in place of this one's
---@return string? path
function filepath.from_variable(name, environment)
  local value = os.getenv(name)
  if environment then
    value = environment[name]
  end
  return value and filepath.native(value)
end

return filepath
