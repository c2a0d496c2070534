-- What git has logged of HEAD's moves. It names the subcommand behind each, which tells a teammate's
-- from those of a running command. A repository with reftables, or with logging off, gives none.
local checkout = require("place.checkout")
local filepath = require("base.filepath")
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

local MAX_BYTES, MAX_MARKER_BYTES = 256 * 1024, 8192

---@param folder string in a repository
---@return Reflog
function Reflog.of(folder)
  local top = checkout.root_of(folder)
  local marker = fs.kind(top .. "/.git") == "file" and fs.read(top .. "/.git", MAX_MARKER_BYTES)
  local git_folder = filepath.resolve(top, marker and marker:match("^gitdir: ([^\r\n]+)") or ".git")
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
