local digest = require("core.digest")
local fs = require("base.fs")
local new_folder = dofile("tests/lua/core/folder.lua")
local record = require("workspace.record")
local stat = require("core.stat")
local uv = require("luv")

local sha = digest.sha256

describe("the change record", function()
  local folder, root, file, state_home

  before_each(function()
    folder, state_home = new_folder(), os.getenv("XDG_STATE_HOME")
    uv.os_setenv("XDG_STATE_HOME", folder.path .. "/state")
    folder.sh("git init -q project")
    root = folder.path .. "/project"
    file = root .. "/a.txt"
  end)

  after_each(function()
    folder.remove()
    assert(
      state_home and uv.os_setenv("XDG_STATE_HOME", state_home) or uv.os_unsetenv("XDG_STATE_HOME")
    )
  end)

  local serial = 0

  ---Writes in place, with a time of its own, and gives the entry for that.
  local function write(content, session, more)
    local before = fs.read(file)
    local handle = assert(io.open(file, "w"))
    handle:write(content):close()
    serial = serial + 1
    uv.fs_utime(file, serial, serial)
    local entry = {
      path = file,
      action = before and "modified" or "created",
      version = stat.version(file),
      digest = sha(content),
      from = before and sha(before),
      session = session,
    }
    return require("base.tables").merge(entry, more or {})
  end

  local function enter(...)
    record.add_and_sync(root, { ... })
  end

  ---@return table { session, others }
  local function ask(since)
    local content = fs.read(file)
    local entry, others =
      record.writers(root)(file, stat.version(file), content and sha(content), since and sha(since))
    return { entry and entry.session, others }
  end

  it("names the writer of the present state, and of no other", function()
    write("old")
    enter(write("new", "a"))
    assert.same({ "a", false }, ask("old"))
    write("a person's")
    assert.same({}, ask("old"))
  end)
end)
