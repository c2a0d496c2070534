local async = require("base.async")
local new_folder = dofile("tests/lua/core/folder.lua")
local stat = require("core.stat")

describe("core.stat", function()
  local folder, file
  before_each(function()
    folder = new_folder()
    file = folder.path .. "/file"
    folder.sh("printf 'a\\0b' >file && ln -s file link && ln -s loop loop")
  end)
  after_each(function()
    folder.remove()
  end)

  it("gives the token that plain stat reproduces, through links", function()
    local expected = folder.sh("stat -c '%d:%i:%s:%.9Y:%.9Z' file | tr -d .")
    assert.equal(expected, stat.version(file))
    assert.equal(expected, stat.version(folder.path .. "/link"))
  end)

  it("writes a time before 1970 with its sign, and zero as one digit", function()
    folder.sh("touch -d @-5 early && touch -d @0 zero")
    assert.matches("^%d+:%d+:0:%-5000000000:%d+$", stat.version(folder.path .. "/early"))
    assert.matches("^%d+:%d+:0:0:%d+$", stat.version(folder.path .. "/zero"))
  end)

  it("tells a missing file from one that cannot be examined", function()
    assert.is_false(stat.version(folder.path .. "/missing"))
    assert.is_false(stat.version(file .. "/below"))
    local version, _, code = stat.version(folder.path .. "/loop")
    assert.same({ nil, "ELOOP" }, { version, code })
  end)

  local function on_the_pool(paths)
    return async.block_on(async.await, function(resume)
      stat.versions_async(paths, 3, resume)
      collectgarbage()
    end)
  end

  for name, versions in pairs({ inline = stat.versions, ["on the pool"] = on_the_pool }) do
    it("answers a batch in order " .. name, function()
      local paths, expected = { folder.path .. "/loop" }, { false }
      for i = 2, 500 do
        paths[i] = i % 3 == 0 and file or file .. i
        expected[i] = i % 3 == 0 and stat.version(file)
      end
      assert.same({ expected, { "too many symbolic links encountered" } }, { versions(paths) })
      assert.same({ {}, {} }, { versions({}) })
    end)
  end

  it("gives in a batch what it gives one by one, whatever the paths share", function()
    folder.sh("mkdir -p a/b ab && touch a/b/f ab/f")
    local names = { "/a/b/f", "/ab/f", "/a/", "/a//b/f", "/a/b", "/gone/f", "/file/f", "/link" }
    for _, first in ipairs(names) do
      for _, second in ipairs(names) do
        local a, b = folder.path .. first, folder.path .. second
        assert.same({ stat.version(a), stat.version(b) }, (stat.versions({ a, b })))
      end
    end
    assert.same({ stat.version(file), stat.version(".") }, (stat.versions({ file, "." })))
  end)

  it("reads a file with its version, up to the limit", function()
    assert.same({ "a\0b", stat.version(file) }, { stat.read(file, 3) })
    assert.equal("EFBIG", select(3, stat.read(file, 2)))
    assert.equal("ENOENT", select(3, stat.read(file .. "-missing", 3)))
  end)

  it("refuses what is not a regular file", function()
    folder.sh("mkfifo pipe")
    for _, path in ipairs({ folder.path .. "/pipe", folder.path }) do
      assert.same({ nil, path .. ": not a regular file", "EINVAL" }, { stat.read(path, 1 << 20) })
    end
  end)

  it("throws on misuse", function()
    assert.error_matches(function()
      stat.versions({ file, 7 })
    end, "list of paths")
    assert.error_matches(function()
      stat.versions_async({ file }, 0, print)
    end, "must be positive")
  end)
end)
