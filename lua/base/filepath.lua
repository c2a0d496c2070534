-- Paths as text. Only this module knows how a system spells them, and it never looks at the disk.
local uv = require("luv")

local filepath = {}

---@param path string
---@return boolean
function filepath.is_absolute(path)
  return path:sub(1, 1) == "/"
end

---Whether nothing lies above this folder.
---@param path string
---@return boolean
function filepath.is_top(path)
  return path == "/"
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
---@param path string
---@return string
function filepath.resolve(folder, path)
  if filepath.is_absolute(path) then
    return path
  end
  return filepath.join(folder, path)
end

---`path` as seen from this process's working folder.
---@param path string
---@return string
function filepath.absolute(path)
  return filepath.resolve(uv.cwd() or "/", path)
end

---Whether one of its names is "..".
---@param path string
---@return boolean
function filepath.goes_up(path)
  return ("/" .. path .. "/"):find("/../", 1, true) ~= nil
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
  local kept = {}
  for name in filepath.names(path) do
    if name == ".." then
      table.remove(kept)
    elseif name ~= "." then
      table.insert(kept, name)
    end
  end
  return "/" .. table.concat(kept, "/")
end

---@param path string
---@return string
function filepath.parent(path)
  return path:match("^(.+)/") or "/"
end

---@param path string
---@return string
function filepath.name(path)
  return (path:match("^.*/(.*)") or path)
end

---`path` relative to `folder`, or nil if it is not inside it.
---@param path string
---@param folder string
---@return string? relative "" for the folder itself
function filepath.within(path, folder)
  local prefix = filepath.prefix(folder)
  if (path .. "/"):sub(1, #prefix) == prefix then
    return path:sub(#prefix + 1)
  end
  return nil
end

---Reads `~` or a leading `~/` as a shell would.
---@param path string
---@return string
function filepath.expand_home(path)
  if path == "~" or path:find("^~/") then
    return uv.os_homedir() .. path:sub(2)
  end
  return path
end

return filepath
