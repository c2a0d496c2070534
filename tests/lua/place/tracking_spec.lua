local new_folder = dofile("tests/lua/core/folder.lua")
local tracking = require("place.repository.tracking")

describe("what git makes of a path", function()
  local folder
  before_each(function()
    folder = new_folder()
  end)
  after_each(function()
    folder.remove()
  end)

  it("agrees with git check-ignore and ls-files", function()
    folder.sh(
      [[
      git init -q && mkdir -p a/b build/deep docs && echo private >>.git/info/exclude
      printf '*.log\nbuild/\n/top\n!build/deep/back\n' >.gitignore
      printf '!keep.log\n/b/*.md\n' >a/.gitignore
      touch forced.log build/forced docs/a.md a/b/x.md && git add -f forced.log build/forced docs]]
    )
    local paths = "forced.log other.log a/keep.log a/b/keep.log a/b/x.md a/x.md top a/top private "
      .. "build/forced build/deep build/deep/back build/new/file docs docs/a.md no/such/file.log"
    for path in paths:gmatch("%S+") do
      assert.same({
        tracked = folder.sh("git ls-files " .. path) ~= "",
        ignored = folder.sh("git check-ignore " .. path .. " || true") ~= "",
        workdir = folder.path,
      }, tracking.of(folder.path .. "/" .. path), path)
    end
  end)

  it("follows a linked folder, and asks the repository that holds the path", function()
    folder.sh([[
      git init -q && mkdir real && touch real/a && git add real && ln -s real linked
      git init -q inner && touch inner/b && git -C inner add b]])
    assert.is_true(tracking.of(folder.path .. "/linked/a").tracked)
    assert.is_false(tracking.of(folder.path .. "/linked").tracked)
    local inner = { tracked = true, ignored = false, workdir = folder.path .. "/inner" }
    assert.same(inner, tracking.of(folder.path .. "/inner/b"))
  end)

  it("knows a repository whose HEAD is a link to a packed branch", function()
    folder.sh([[
      git init -q && echo '*.log' >.gitignore && git add -A && git commit -qm one
      git pack-refs --all && ln -sf refs/heads/main .git/HEAD && git check-ignore a.log]])
    assert.is_true(assert(tracking.of(folder.path .. "/a.log")).ignored)
  end)

  it("says when there is no repository", function()
    assert.equal("ENOENT", select(3, tracking.of(folder.path .. "/a")))
  end)
end)
