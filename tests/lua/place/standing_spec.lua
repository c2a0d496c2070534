local new_folder = dofile("tests/lua/core/folder.lua")
local standing = require("place.repository.standing")

local COMMIT = "git add -A && git commit -qm x"

describe("a file's standing in git", function()
  local folder
  before_each(function()
    folder = new_folder()
  end)
  after_each(function()
    folder.remove()
  end)

  local function words(found)
    local list = {}
    for _, key in ipairs({ "tracked", "ignored", "unmerged", "changed", "staged" }) do
      list[#list + 1] = found[key] and key or nil
    end
    return table.concat(list, " ")
  end

  local function of(name)
    local path = folder.path .. "/" .. name
    return standing.of({ path })[path]
  end

  local function expect(wanted)
    local found = {}
    for name in pairs(wanted) do
      found[name] = words(of(name))
    end
    assert.same(wanted, found)
  end

  local function by_git(names)
    local wanted = {}
    local listed = "\n" .. folder.sh("git ls-files") .. "\n"
    local ignored = "\n"
      .. folder.sh("git check-ignore " .. table.concat(names, " ") .. " || :")
      .. "\n"
    for _, name in ipairs(names) do
      local line = "\n" .. name .. "\n"
      wanted[name] = { tracked = listed:find(line, 1, true), ignored = ignored:find(line, 1, true) }
    end
    local status = folder.sh("git status --porcelain --no-renames -uall --ignored")
    for x, y, name in status:gmatch("([^\n])([^\n]) ([^\n]+)") do
      local file = wanted[name] or {}
      file.changed = file.changed or y ~= " "
      file.staged = file.staged or x:find("%u")
    end
    for name, file in pairs(wanted) do
      wanted[name] = words(file)
    end
    return wanted
  end

  local STEPS = {
    "mkdir -p $d; rm -f $f; echo $n >$f",
    "mkdir -p $d; rm -f $f; echo $n >$f",
    "test -L $f || echo $n >$f",
    "test -L $f || echo $n >$f; git add -f $f",
    "touch -c $f",
    "chmod +x $f",
    "rm $f",
    "rm -r ./$d",
    "ln -sf nowhere$n $f",
    "git add -f $f",
    "git add -fN $f",
    "git add -A",
    "git rm -qf --cached $f",
    "git commit -qm x",
    "git reset -q -- $f",
    "git checkout -q -- $f",
    "git status",
  }
  local FORMATS = {
    plain = "git init -q",
    ["SHA-256"] = "git init -q --object-format=sha256",
    ["version 4"] = "git init -q && git config index.version 4",
    split = "git init -q && git config core.splitIndex true && git config splitIndex.maxPercentChange 100",
  }
  for format, init in pairs(FORMATS) do
    it("agrees with git status on random states of a " .. format .. " index", function()
      math.randomseed(#format)
      local names, paths = {}, {}
      for _, inner in ipairs({ "", "a/", "a/b/", "a-b/", "out/" }) do
        for _, name in ipairs({ "f", "g.log", "keep.log" }) do
          table.insert(names, inner .. name)
          table.insert(paths, folder.path .. "/" .. inner .. name)
        end
      end
      folder.sh(init .. " && printf '*.log\\nout/\\n' >.git/info/exclude && mkdir -p a/b a-b out")
      folder.sh(
        "echo '!keep.log' >a/.gitignore; for f in "
          .. table.concat(names, " ")
          .. "; do echo 1 >$f; done"
      )
      for round = 1, 12 do
        local script = {
          round == 2
              and "git add -Af; git commit -qm x; git update-index --" .. (format == "split" and "split-index" or "refresh")
            or ":",
        }
        for _ = 1, 12 do
          local name = names[math.random(#names)]
          local values = ("f=%s d=%s n=%d; "):format(
            name,
            name:match("(.*)/") or "a/b",
            math.random(3)
          )
          table.insert(script, values .. STEPS[math.random(#STEPS)])
        end
        folder.sh(table.concat(script, "\n") .. "\n:")
        local found = {}
        for path, file in pairs(standing.of(paths)) do
          found[path:sub(#folder.path + 2)] = words(file)
        end
        assert.same(by_git(names), found, "round " .. round)
        for _, inner in ipairs({ "", "/a" }) do
          local listed = standing.uncommitted(folder.path .. inner)
          table.sort(listed)
          local status =
            'git status --porcelain --no-renames -uall .%s | sed "s,^...,$PWD/," | LC_ALL=C sort -u'
          assert.equal(folder.sh(status:format(inner)), table.concat(listed, "\n"))
        end
      end
    end)
  end

  it("trusts stat data, unless the index is no newer than the file", function()
    -- The entry keeps the file's stat data, with the id of another content.
    folder.sh(
      "git init -q && echo one >f && touch -t 202001010000 f && git config filter.x.clean 'tr o O'"
    )
    folder.sh("echo 'f filter=x' >.git/info/attributes && " .. COMMIT)
    expect({ f = "tracked" })
    folder.sh("touch -r f .git/index")
    expect({ f = "tracked changed" })
  end)

  it("sees an edit that keeps the size and the time", function()
    folder.sh("git init -q && echo one >f && touch -t 202001010000 f && " .. COMMIT)
    folder.sh("echo two >g && touch -r f g && mv g f")
    expect({ f = "tracked changed" })
  end)

  it("takes converted line ends for no change, and others for one", function()
    folder.sh(
      [[git init -q && mkdir d && for f in plain a.txt b.bat c.raw d/a.txt; do echo one >$f; done
      printf 'a\0\n' >nul && head -c 32767 /dev/zero | tr '\0' x >long.txt && echo >>long.txt
      printf '*.txt text=auto\n*.bat eol=crlf\n*.raw -text\n' >.gitattributes
      echo '/a.txt binary' >d/.gitattributes && ]] .. COMMIT
    )
    folder.sh("perl -pi -e 's/\\n/\\r\\n/' plain a.txt b.bat c.raw d/a.txt nul long.txt")
    local same, changed = "tracked", "tracked changed"
    expect({
      plain = changed,
      ["a.txt"] = same,
      ["b.bat"] = same,
      ["d/a.txt"] = changed,
      ["long.txt"] = same,
    })
    folder.sh("git config core.autocrlf input && printf 'two\\r\\n' >a.txt")
    expect({ plain = same, nul = changed, ["c.raw"] = changed, ["a.txt"] = changed })
  end)

  it("knows a conflict", function()
    folder.sh("git init -q && echo 1 >f && " .. COMMIT .. " && git checkout -qb b && echo 2 >f")
    folder.sh(
      COMMIT .. " && git checkout -q main && echo 3 >f && " .. COMMIT .. " && ! git merge b"
    )
    expect({ f = "tracked unmerged changed staged" })
  end)

  it("does not miss what a sparse checkout leaves out", function()
    folder.sh(
      "git init -q && mkdir -p in out/deep && echo 1 >in/f && echo 1 >out/deep/f && " .. COMMIT
    )
    for _, kind in ipairs({ "--no-sparse-index", "--sparse-index" }) do
      folder.sh("git sparse-checkout set --cone " .. kind .. " in && test ! -e out")
      expect({ ["in/f"] = "tracked", ["out/deep/f"] = "tracked", ["out/g"] = "" })
      assert.same({}, standing.uncommitted(folder.path))
    end
  end)

  it("heeds core.ignoreCase, core.fileMode and core.symlinks", function()
    folder.sh("git init -q && echo 1 >Name && echo 1 >x && ln -s x link && " .. COMMIT)
    folder.sh("mv Name name && chmod +x x && rm link && printf x >link")
    expect({ name = "changed", x = "tracked changed", link = "tracked changed" })
    folder.sh(
      "git config core.ignoreCase true; git config core.fileMode false; git config core.symlinks false"
    )
    expect({ name = "tracked", x = "tracked", link = "tracked" })
  end)

  it("asks the repository that holds each path", function()
    folder.sh(
      "for r in lib top; do (git init -q $r && cd $r && mkdir d && echo $r >d/f && "
        .. COMMIT
        .. "); done"
    )
    folder.sh(
      "cd top && git submodule add -q ../lib sub && git worktree add -q tree && git clone -q ../lib nested"
    )
    folder.sh("ln -s top/d link && echo edit >top/sub/d/f && rm -r top/tree/d")
    expect({
      ["link/f"] = "tracked",
      ["top/nested/d/f"] = "tracked",
      ["top/sub/d/f"] = "tracked changed",
      ["top/tree/d/f"] = "tracked changed",
    })
    assert.equal(folder.path .. "/top/sub", of("top/sub/d/f").workdir)
    assert.equal(folder.path .. "/top", of("link/f").workdir)
    assert.is_nil(of("outside"))
    assert.same({ folder.path .. "/top/.gitmodules" }, standing.uncommitted(folder.path .. "/top"))
    assert.same({}, standing.uncommitted(folder.path))
    assert.is_nil(of("top/.git/config"))
    assert.equal("lib\n", standing.committed(folder.path .. "/top/sub/d/f"))
    assert.equal("top\n", standing.committed(folder.path .. "/top/tree/d/f"))
    assert.is_nil(standing.committed(folder.path .. "/top/d/new"))
  end)

  it("lists no more untracked files than it is asked for, and leaks none", function()
    folder.sh("git init -q && touch a b c")
    local repository <close> = assert(require("core.git").open(folder.path))
    local index = assert(require("core.index").load(folder.path))
    for most = 1, 3 do
      assert.equal(most, #require("core.suspects").list(repository, index, { "" }, nil, most))
    end
  end)

  it("says nothing if the index is damaged", function()
    folder.sh("git init -q && echo 1 >f && " .. COMMIT .. " && truncate -s 30 .git/index")
    assert.is_nil(of("f"))
  end)
end)
