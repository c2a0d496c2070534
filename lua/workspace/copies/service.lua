local async = require("base.async")
local fs = require("base.fs")
local holders = require("place.holders")
local job = require("base.job")
local shelf = require("workspace.copies.shelf")

---@type table<string, Future> by root
local expiries = {}

---@type Subscriptions
return {
  opened = function(session)
    if expiries[session.root] then
      return
    end
    for _, holder in ipairs({ holders.at(session.root), holders.elsewhere() }) do
      if fs.kind(shelf.of(holder)) then
        expiries[session.root] = async.spawn(function()
          job.run("workspace.copies", "expire", session:project())
        end)
        return
      end
    end
  end,
  ---@async
  engine_stopping = function()
    for _, expiry in pairs(expiries) do
      expiry:wait()
    end
  end,
}
