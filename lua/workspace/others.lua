-- The files that someone else has changed while a session was open, whether or not it was told.
local clock = require("base.clock")
local edits = require("workspace.edits")
local tables = require("base.tables")

---Replaced and never changed, since many files may share one.
---@class OthersEdit
---@field doubtful? boolean all of it came while a program of the session's own was running
---@field created? boolean the file was not there before
---@field command? integer for an unread file, the number of the session's latest command at the time
---@field repeated? boolean that number has not always been the same
---@field marks? string[] some of the lines that they added, from `edits.marks`
---@field reworked? boolean the session has changed the file since
---@field shown? boolean of an unread file: the reason for a hold had its whole diff

---@class Others
---@field by_name table<string, OthersEdit>
---@field since number epoch milliseconds: when the session opened, or was last saved before that
---@field loaded? Future settles once what changed while it was closed has been added
---@field edition integer rises whenever there is something new to save
---@field private count integer
local Others = {}
Others.__index = Others

local MAX_FILES, MAX_SAVED, MAX_MARKS = 200000, 1000, 40
local MAX_MARK_BYTES = 100

---@return Others
function Others.new()
  return setmetatable({ by_name = {}, since = clock.now(), edition = 0, count = 0 }, Others)
end

---@param name string
---@param edit OthersEdit?
function Others:set(name, edit)
  local count = self.count + (edit and 1 or 0) - (self.by_name[name] and 1 or 0)
  if count <= MAX_FILES then
    self.by_name[name], self.count, self.edition = edit, count, self.edition + 1
  end
end

---@param name string
---@param edit OthersEdit
function Others:add(name, edit)
  local earlier = self.by_name[name]
  if earlier then
    local marks = tables.joined(earlier.marks or {}, edit.marks or {})
    edit = {
      doubtful = earlier.doubtful and edit.doubtful,
      created = earlier.created,
      command = edit.command,
      repeated = edit.command and (earlier.repeated or earlier.command ~= edit.command) or nil,
      marks = edit.marks and tables.last(marks, MAX_MARKS),
    }
  end
  self:set(name, edit)
end

---@param before string
---@param after string
---@return string[]? marks nil if the edit added no line to go by
function Others.marks_of(before, after)
  local marks = tables.filter_map(edits.marks(before, after), function(mark)
    local cut = mark:find("[^\128-\191]", MAX_MARK_BYTES + 1) -- between characters
    return cut and mark:sub(1, cut - 1) or mark
  end)
  return marks[1] and marks or nil
end

---The session has changed the file. With marks, its content will tell whether the edit is still in it.
---@param name string
---@param replaced boolean nothing of the file need be left
function Others:rework(name, replaced)
  local edit = self.by_name[name]
  if edit and replaced and not edit.marks then
    self:set(name, nil)
  elseif edit and not edit.reworked then
    self:set(name, tables.merge(edit, { reworked = true }))
  end
end

---@param first table<string, any> the names to prefer, if they cannot all be saved
---@return table<string, OthersEdit>
function Others:to_save(first)
  local kept, room = {}, MAX_SAVED
  for _, wanted in ipairs({ true, false }) do
    for name, edit in pairs(self.by_name) do
      if room > 0 and (first[name] ~= nil) == wanted then
        kept[name], room = edit, room - 1
      end
    end
  end
  return kept
end

return Others
