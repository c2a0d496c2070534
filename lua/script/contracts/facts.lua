-- What every decision is given and gives back.

---@class Facts
---@field settings Settings the settings in force
---@field now integer the time, in epoch milliseconds

---@class NoFacts: Facts

---@class Answer
---@field reason string why, for the decision log
