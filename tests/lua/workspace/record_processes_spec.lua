local files = require("workspace.record.files")
local fs = require("base.fs")
local holders = require("place.holders")
local listing = require("workspace.record.listing")
local new_folder = dofile("tests/lua/workspace/state_home.lua")
local record = require("workspace.record")
local uv = require("luv")

describe("the change record, among processes,", function()
  local folder, root

  before_each(function()
    folder = new_folder()
    folder.sh("git init -q project")
    root = folder.path .. "/project"
  end)

  after_each(function()
    folder.remove()
  end)

  ---Its first line is its process id.
  local function start(session, count)
    local command = "echo $$; exec '%s' tests/lua/workspace/appender.lua '%s' %s %d"
    return assert(io.popen(command:format(uv.exepath(), root, session, count)))
  end

  local function assert_has(session, count)
    local writer_of = record.writers(root)
    for number = 1, count do
      local entry = writer_of(("%s/%s/%d"):format(root, session, number), false)
      assert.equal(session, entry and entry.session, number)
    end
  end

  it("loses no line to a rotation, nor does a reader that follows it", function()
    local stream = files.streams(holders.at(root))
    -- A round fills most of a generation, so all of it must still be there afterwards.
    for round = 1, 4 do
      local appenders = {}
      for number = 1, 4 do
        local session = ("s%d-%d"):format(round, number)
        appenders[session] = start(session, 110)
      end
      for session, appender in pairs(appenders) do
        appender:read("l")
        for number in appender:lines() do
          assert.truthy(record.writers(root)(("%s/%s/%s"):format(root, session, number), false))
        end
        assert(appender:close())
      end
      for session in pairs(appenders) do
        assert_has(session, 110)
        assert.equal(110, #listing(root .. "/" .. session))
      end
    end
    assert.same({}, listing(root .. "/s1-1"))
    assert.is_true(#fs.read(stream.older) >= stream.full_bytes)
  end)

  it("keeps all that was added before a kill", function()
    for round = 1, 12 do
      local session = "s" .. round
      local appender = start(session, 300)
      local pid, added = appender:read("n"), 0
      for number in appender:lines("n") do
        added = number
        if number == 11 * round then
          uv.kill(pid, "sigkill")
        end
      end
      appender:close()
      assert.is_true(added >= 11 * round)
      assert_has(session, added)
    end
  end)
end)
