local fs = require("base.fs")
local saved = require("workspace.saved")
local uv = require("luv")

describe("a saved session", function()
  local scratch, path

  local function file(name, content)
    return { path = "/p/" .. name, known = { version = "v" .. #content, content = content } }
  end

  before_each(function()
    scratch = uv.fs_realpath(uv.fs_mkdtemp(uv.os_tmpdir() .. "/watchkeep-XXXXXX"))
    path = scratch .. "/read-files/session"
  end)

  after_each(function()
    fs.remove(scratch)
  end)

  it("is the whole save with the later ones laid over it", function()
    local a, b, c = file("a", "one\n"), file("b", "\0\255\n"), file("c", "")
    local later = file("a", "three\n")
    later.seen, b.seen = a.known, { version = "v0", digest = "d" }
    saved.write(path, { files = { a, b, c }, reminder = "compacted", guard = { n = 1 } }, true)
    assert.is_true(saved.write(path, { files = { later }, guard = { n = 2 } }, false))
    assert.is_true(saved.write(path, { files = {}, forgotten = { c.path }, advised = true }, false))
    assert.same({ files = { b, later }, advised = true, guard = { n = 2 } }, saved.read(path))
  end)

  it("is as it was before a save that is cut short anywhere, and then wants a whole one", function()
    local first = { files = { file("a", "one\n") } }
    saved.write(path, first, true)
    local before = #fs.read(path)
    saved.write(path, { files = { file("a", "two\n") }, advised = true }, false)
    local bytes = assert(fs.read(path))
    for length = before + 1, #bytes - 1 do
      assert(fs.replace(path, bytes:sub(1, length), { unsynced = true }))
      assert.same(first, saved.read(path))
      assert.is_false(saved.write(path, first, false))
    end
  end)

  it("wants a whole save at first, and after one of release 1.0.0", function()
    assert.is_false(saved.write(path, { files = {} }, false))
    assert(fs.make_folder(scratch .. "/read-files"))
    assert(
      fs.replace(path, '{"files":[{"bytes":4,"path":"/p/a","version":"v4"}],"format":1}\none\n')
    )
    assert.is_false(saved.write(path, { files = {} }, false))
    assert.same({ files = { file("a", "one\n") } }, saved.read(path))
  end)

  it("does not grow without end", function()
    local session, saves = { files = { file("a", ("x"):rep(100000)) } }, 0
    saved.write(path, session, true)
    while saves < 20 and saved.write(path, session, false) do
      saves = saves + 1
    end
    assert.equal(3, saves)
  end)

  it("is written anew once a file in it turns out to be secret", function()
    saved.write(path, { files = { file("a", "hunter2\n") } }, true)
    local secret = { path = "/p/.env", secret = true, known = { version = "v", digest = "d" } }
    assert.is_true(saved.write(path, { files = { secret } }, false))
    secret.path = "/p/a"
    assert.is_false(saved.write(path, { files = { secret } }, false))
  end)
end)
