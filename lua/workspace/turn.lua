-- What a session's notices have taken up in one turn, or since the last one ended.

---@class Turn
---@field running boolean
---@field listings table<string, integer> by name; none are counted outside a turn
---@field muted table<string, true>
---@field extra_steps integer
---@field private in_shell table<string, boolean> whether each listing was for a command's change
local Turn = {}
Turn.__index = Turn

---@param running boolean
---@return Turn
function Turn.new(running)
  local turn = { running = running, listings = {}, muted = {}, in_shell = {}, extra_steps = 0 }
  return setmetatable(turn, Turn)
end

---@param change Change one that has been told
function Turn:count(change)
  local name = change.name
  if self.running and change.verdict == "list" then
    self.listings[name] = (self.listings[name] or 0) + 1
    self.in_shell[name] = change.shell and self.in_shell[name] ~= false
  elseif self.running and change.verdict == "mute" then
    self.muted[name] = true
  end
end

---@param name string
function Turn:unmute(name)
  self.listings[name], self.muted[name], self.in_shell[name] = nil, nil, nil
end

---A file that the session's own commands keep changing is not muted for anyone else's change.
---@param name string
---@param in_shell boolean of its present change
---@return boolean
function Turn:is_muted(name, in_shell)
  if self.in_shell[name] and not in_shell then
    self:unmute(name)
  end
  return self.muted[name] == true
end

return Turn
