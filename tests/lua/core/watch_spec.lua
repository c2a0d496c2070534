local async = require("base.async")
local new_folder = dofile("tests/lua/core/folder.lua")
local system = require("base.system")
local uv = require("luv")
local watch = require("core.watch")

describe("core.watch", function()
  local folder, watcher
  before_each(function()
    folder = new_folder()
    watcher = assert(watch.open(folder.path, { skip = { "skipped" } }))
  end)
  after_each(function()
    watcher:close()
    folder.remove()
  end)

  local function sync()
    return async.block_on(async.await, function(resume)
      local revision = watcher:sync(resume)
      if revision then
        resume(revision)
      end
    end)
  end

  it("answers every sync that waits for the crawl, in order", function()
    local answered = {}
    for caller = 1, 3 do
      assert.is_nil(watcher:sync(function(revision)
        table.insert(answered, { caller, revision })
      end))
    end
    assert.equal("crawling", watcher:status().state)
    collectgarbage()
    sync()
    assert.same({ { 1, 0 }, { 2, 0 }, { 3, 0 } }, answered)
    if system.name == "linux" then -- elsewhere each sync waits for a barrier
      assert.equal(0, watcher:sync())
    end
  end)

  it("lists changes latest first, with their revisions and times", function()
    sync()
    folder.sh("touch first skipped")
    local first = sync()
    local between = uv.hrtime() / 1e6
    folder.sh("touch second")
    local second = sync()
    local latest, earlier, none = table.unpack(watcher:since(0))
    assert.same(
      { { "second" }, "created", second },
      { latest.paths, latest.action, latest.revision }
    )
    assert.same({ { "first" }, first }, { earlier.paths, earlier.revision })
    assert.is_nil(none)
    assert.is_true(earlier.at < between and between < latest.at)
  end)

  it("refuses a revision that it cannot answer for", function()
    sync()
    folder.sh("touch file")
    watcher:forget(sync())
    assert.error_matches(function()
      watcher:since(0)
    end, "forgotten")
    assert.error_matches(function()
      watcher:since(99)
    end, "no such revision")
  end)

  it("can be closed from its own callback", function()
    local late = false
    async.block_on(async.await, function(resume)
      watcher:sync(function()
        watcher:close()
        collectgarbage()
        resume()
      end)
      watcher:sync(function()
        late = true
      end)
    end)
    uv.run("nowait")
    assert.is_false(late)
    assert.error_matches(function()
      watcher:status()
    end, "closed")
  end)

  it("calls on_change by itself", function()
    watcher:close()
    local changed = async.future()
    watcher = watch.open(folder.path, {
      on_change = function()
        changed:settle(true, watcher:since(0)[1].paths[1])
      end,
    })
    sync()
    folder.sh("touch file")
    assert.equal("file", async.block_on(changed.get, changed))
  end)

  it("says why a root cannot be watched", function()
    folder.sh("touch file")
    assert.equal("ENOENT", select(3, watch.open(folder.path .. "/missing")))
    assert.equal("ENOTDIR", select(3, watch.open(folder.path .. "/file")))
    assert.error_matches(function()
      watch.open(folder.path, { max_watches = -1 })
    end, "max_watches")
  end)

  it("knows the kernel's limit, where there is one", function()
    local limit = tonumber(folder.sh("cat /proc/sys/fs/inotify/max_user_watches"))
    assert.equal(system.name == "linux" and limit or nil, watch.kernel_limit())
  end)
end)
