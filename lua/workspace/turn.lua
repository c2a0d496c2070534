-- What a session's notices have taken up in one turn, or since the last one ended.

---@class Turn
---@field running boolean
---@field listings table<string, integer> by name; none are counted outside a turn
---@field muted table<string, true>
---@field extra_steps integer
---@field private outside table<string, integer> of the listings, those not for a command's change
---@field private muted_outside table<string, true> likewise of the muted
local Turn = {}
Turn.__index = Turn

---@param running boolean
---@return Turn
function Turn.new(running)
  local turn = { running = running, listings = {}, muted = {}, extra_steps = 0 }
  turn.outside, turn.muted_outside = {}, {}
  return setmetatable(turn, Turn)
end

---@param change Change one that has been told
function Turn:count(change)
  local name = change.name
  if self.running and change.verdict == "list" then
    self.listings[name] = (self.listings[name] or 0) + 1
    if not change.shell then
      self.outside[name] = (self.outside[name] or 0) + 1
    end
  elseif self.running and change.verdict == "mute" then
    self.muted[name], self.muted_outside[name] = true, not change.shell or nil
  end
end

---@param name string
function Turn:unmute(name)
  self.listings[name], self.outside[name] = nil, nil
  self.muted[name], self.muted_outside[name] = nil, nil
end

---A file that the session's own commands keep changing is not muted for anyone else's change.
---@param name string
---@param in_shell boolean of its present change
---@return boolean
function Turn:is_muted(name, in_shell)
  if not in_shell then
    self.listings[name], self.muted[name] = self.outside[name], self.muted_outside[name]
  end
  return self.muted[name] == true
end

return Turn
