-- The lines typed at the prompt, kept from one run to the next in libedit's format.
local editor = require("core.editor")
local failure = require("base.failure")
local fs = require("base.fs")
local user = require("place.user")

local HEADER = "_HiStOrY_V2_"
local MAX_BYTES = 16 * 1024 * 1024

local history = { MAX_LINES = 1000 }

---@param line string
---@return string
local function escaped(line)
  return (
    line:gsub("[\0- \\]", function(character)
      return ("\\%03o"):format(character:byte())
    end)
  )
end

---@param entry string
---@return string
local function unescaped(entry)
  return (
    entry:gsub("\\([0-3][0-7][0-7])", function(digits)
      return string.char(tonumber(digits, 8))
    end)
  )
end

---@return string
local function path()
  return user.state_dir() .. "/repl-history"
end

---Gives the editor, which must be open, the lines of earlier runs.
---@return fun(line: string) remember adds one, and saves them all for their owner only
function history.load()
  local saved, message, code = fs.read(path(), MAX_BYTES)
  if code == "EFBIG" then
    failure.raise("%s; delete it", message)
  end
  local entries = {}
  for entry in (saved or ""):gmatch("\n([^\r\n]+)") do
    table.insert(entries, entry)
    editor.remember(unescaped(entry))
  end
  fs.make_folder(user.state_dir(), { private = true })
  return function(line)
    if escaped(line) == entries[#entries] then
      return
    end
    table.insert(entries, escaped(line))
    editor.remember(line)
    local kept = table.concat(entries, "\n", math.max(1, #entries - history.MAX_LINES + 1))
    fs.replace(path(), HEADER .. "\n" .. kept .. "\n", { private = true, unsynced = true })
  end
end

return history
