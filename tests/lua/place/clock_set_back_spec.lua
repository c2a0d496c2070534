local checkout = require("place.checkout")
local claims = require("place.claim")
local clock = require("base.clock")
local fs = require("base.fs")
local ledger = require("memory.ledger")
local new_folder = dofile("tests/lua/core/folder.lua")
local new_state_home = dofile("tests/lua/workspace/state_home.lua")
local state = require("place.state")

local MINUTE, HOUR = 60000, 3600000

describe("after the clock was set back", function()
  it("a claim from before no longer counts, though its pid is in use", function()
    local claim = claims.new(MINUTE)
    assert.is_true(claims.is_live(claim))
    assert.is_true(claims.is_live({ pid = claim.pid, expires = claim.expires }))
    local later = clock.now() + HOUR
    assert.is_false(claims.is_live({ pid = claim.pid, since = later, expires = later + MINUTE }))
    assert.is_false(claims.is_live({ pid = claim.pid, expires = later }))
  end)

  it("the working context does not wait for the clock to catch up", function()
    local folder = new_state_home()
    finally(folder.remove)
    local project = checkout.at(folder.path)
    ledger.update(project, function(book)
      book.context_at = clock.now() + HOUR
    end)
    assert.equal(0, ledger.read(project).context_at)
  end)

  it("a bounded folder still keeps what was just written", function()
    local folder = new_folder()
    finally(folder.remove)
    folder.sh("touch -d '+1 hour' a && touch -d '+2 hours' b && touch new")
    state.prune(folder.path, 2)
    assert.same({ "a", "new" }, fs.list(folder.path))
  end)
end)
