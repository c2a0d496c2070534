-- What git has logged of HEAD's moves. It names the subcommand behind each, which tells a teammate's
-- from those of a running command. A repository with reftables, or with logging off, gives none.
local fs = require("base.fs")
local uv = require("luv")

---@class LoggedMove
---@field subcommand string
---@field message string

---@class Reflog
---@field private path string
---@field private offset integer
local Reflog = {}
Reflog.__index = Reflog

local MAX_BYTES = 256 * 1024

---@param git_folder string the one that holds HEAD
---@return Reflog
function Reflog.of(git_folder)
  return setmetatable({ path = git_folder .. "/logs/HEAD", offset = 0 }, Reflog)
end

function Reflog:skip_to_end()
  local stat = uv.fs_stat(self.path)
  self.offset = stat and stat.size or 0
end

---@return LoggedMove[] moves since `skip_to_end`
function Reflog:moves()
  local added, moves = fs.read_part(self.path, self.offset, MAX_BYTES) or "", {}
  for line in added:gmatch("[^\n]+") do
    local from, to, message = line:match("^(%x+) (%x+) [^\t]*\t(.*)")
    local subcommand = message and message:match("^[%a-]+")
    if subcommand and (from ~= to or subcommand == "checkout") then
      table.insert(moves, { subcommand = subcommand:lower(), message = message })
    end
  end
  return moves
end

return Reflog
