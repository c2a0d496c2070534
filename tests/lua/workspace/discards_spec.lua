local discards = require("workspace.discards")
local fs = require("base.fs")
local new_folder = dofile("tests/lua/core/folder.lua")
local tables = require("base.tables")

-- Words are split at spaces and never expanded. `?` stands for one that cannot be known.
local function programs_of(line, cwd)
  local programs = {}
  for command in line:gmatch("[^;]+") do
    local words = {}
    for word in command:gmatch("%S+") do
      words[#words + 1] = word ~= "?" and word
    end
    table.insert(programs, { name = table.remove(words, 1), arguments = words, cwd = cwd })
  end
  return programs
end

local HISTORY = [[git init -q && mkdir src docs && printf '*.log\nbuild/\n' >.gitignore
for f in clean edited staged both gone removed twin clash src/clean.c src/edited.c src/edited.h src/staged.c docs/edited
do seq 20 | sed "s,^,$f ," >$f; done
git add -A && git commit -qm one && git tag -am first v1 && git branch twin
git checkout -qb other && echo theirs >clash && echo theirs >arrives && git add -A && git commit -qm theirs
git fetch -q . $(yes other | head -30)
git remote add origin nowhere && git update-ref refs/remotes/origin/far HEAD
git checkout -q main && echo ours >clash && git commit -qam ours
]]
local UNSTAGED = [[
for f in edited twin src/edited.c src/edited.h docs/edited; do echo edit >>$f; done; rm gone
mkdir -p fresh/deep build logs
for f in new src/new.c fresh/new fresh/a.log fresh/deep/new a.log src/a.log build/out logs/a.log; do echo $f >$f; done
]]
local STAGED = [[
for f in staged src/staged.c added; do echo edit >>$f; git add $f; done; git rm -q removed
]]
local BOTH = "echo edit >>both && git add both && sed -i.log 1d both && rm both.log\n"
local EDITS = UNSTAGED .. STAGED

local STATES = {
  ["edits of every kind"] = {
    HISTORY .. EDITS .. BOTH .. "echo mine >arrives",
    [[
    git reset --hard | git reset --har -q HEAD~1 | git reset --hard other | git reset --hard v1^0 | git reset --hard nowhere
    git reset --hard HEAD~9 | git reset --hard FETCH_HEAD
    git reset --hard --soft | git reset --hard -- edited | git reset --hard HEAD -- | git reset --hard -h
    git reset | git reset --soft HEAD^ | git reset --merge | git reset --keep | git reset --keep HEAD~ | git reset --m
    git -C src reset --hard | git --no-pager -c a.b=c -C src -C .. reset --hard origin/far | git -C nowhere reset --hard
    git checkout . | git checkout -- edited staged both gone | git checkout edited | git checkout twin | git checkout -- twin
    git checkout -- edited new | git checkout edited nothing | git checkout HEAD -- . | git checkout HEAD staged removed
    git checkout HEAD -- added staged | git checkout other -- arrives | git checkout --no-overlay HEAD -- . | git checkout src
    git checkout src/ docs | git checkout edited/ | git checkout -- *.c | git checkout -- :(glob)*.c | git checkout :(glob)**/*.h
    git checkout -- . :!src | git checkout :^*.c | git -C src checkout :!edited.c | git -C src checkout . | git -C src checkout :/
    git -C src checkout ../edited :/docs | git checkout -- ../edited edited | git checkout :(icase)EDITED | git checkout @ROOT/docs
    git --literal-pathspecs checkout *.c | git checkout sr? | git checkout s[r]c/edited.[ch] | git checkout --ours edited
    git checkout other | git checkout -b topic | git checkout -f | git checkout -qf other | git checkout --force far | git checkout -f nowhere
    git checkout -fb topic | git checkout -f -b other | git checkout -fB other v1 | git checkout -f edited | git checkout
    git checkout -m twin | git checkout --detach | git checkout -b topic edited | git checkout nowhere -- edited
    git switch other | git switch -f other | git switch --discard-changes twin | git switch --discard-changes other | git switch -f v1
    git switch -fd v1 | git switch -fc topic | git switch -fc topic v1 | git switch -f far | git switch -f --no-guess far | git switch -f
    git switch -f --orphan topic | git switch -f main
    git restore . | git restore | git restore --staged . | git restore -SW . | git restore -W -S staged added | git restore --stag --work both
    git restore --source=HEAD . | git restore -s other src arrives | git restore -sHEAD --overlay . | git restore -s nowhere . | git restore new
    git restore --s . | git restore -S . ; git restore . | git reset ; git checkout . | git reset HEAD staged ; git checkout -- .
    git stash | git stash -u | git stash --all | git stash push -k | git stash -ku | git stash save some words | git stash push -m edited
    git stash push src | git stash -- edited staged | git stash edited | git stash push new | git stash push -u new fresh | git stash push -k src
    git -C src stash -u | git stash list | git stash show | git stash pop | git stash create | git stash -m x edited | git stash ; git stash drop
    git stash ; git stash pop | git stash -u ; git status ; git stash apply | git stash ; git stash pop ; git checkout .
    git stash ; git stash apply stash@{1} | git stash ; git reset --hard ; git stash pop --index
    git clean | git clean -d | git clean -f | git clean -fd | git clean -fdx | git clean -fx | git clean -fX | git clean -fdX | git clean -fxX
    git clean -fdn | git clean --force --dry | git clean -f fresh | git clean -f *new | git clean -fd -e new | git clean -fdx -e*.log
    git clean -fdX --exclude=new | git clean -fdx -e /fresh/deep | git -C src clean -fx | git -C fresh clean -f | git clean -fd :!fresh
    git clean -fX build | git clean -f a.log | git -c clean.requireForce=false clean | git clean -f --no-force | git -C build clean -fx | git -C fresh clean -fd | git -C fresh clean -fX | git clean -fd fre?h
    git reset ; git clean -f | git reset --hard ; git clean -fd | git add new ; git clean -f
    git rm edited | git rm -f edited staged | git rm -f src | git rm -rf src | git rm -f --cached edited | git rm -fn edited | git rm -f *.c
    git rm -f edited new | git rm -f --ignore-unmatch edited new | git rm clean | git rm --cached edited ; git clean -f
    git mv clean edited | git mv -f clean edited | git mv -f clean new | git mv -f new edited | git mv -f edited docs | git mv -fn clean edited
    git mv edited moved | git mv edited moved ; git reset --hard | git mv src lib ; git checkout .
    git read-tree --reset -u HEAD | git read-tree --reset HEAD | git read-tree -u --reset other | git read-tree -mu HEAD
    git checkout-index -fa | git checkout-index -a | git checkout-index -f edited new | git -C src checkout-index -af | git checkout-index -fna
    git checkout-index -fa --prefix=copy/ | git merge --abort | git rebase --abort | git cherry-pick --skip | git am --abort
    git add -A ; git commit -m x ; git reset --hard | git commit -am x ; git stash | git commit -m x ; git reset --hard
    git commit -am x ; git stash -u | git add -A ; git reset --hard | git add . ; git checkout . | git add -u src ; git checkout .
    git commit -m x edited ; git reset --hard | git commit -im x edited ; git reset --hard | git commit -a --dry-run ; git reset --hard
    git add -A ; git commit -m x ; git reset --hard HEAD~ | git add -A ; git commit --amend --no-edit ; git clean -fdx
    git branch topic ; git checkout -f topic | git checkout -b topic ; git checkout -f main | git add new ; git checkout new edited
    ]],
  },
  ["no file both staged and edited"] = {
    HISTORY .. EDITS,
    [[git reset --merge | git reset --merge other | git reset --keep other | git read-tree -m -u HEAD | git stash --staged
    git stash push -S src | git stash -Su | git checkout -f - | git -C src rm -rf :!edited.c | git -C src clean -fx :!a.log | git switch --discard-changes other]],
  },
  ["a file that is only intended"] = {
    HISTORY .. EDITS .. "git add -N new",
    "git stash | git reset --hard | git checkout . | git clean -f | git reset --merge | git rm -f new | git stash push edited",
  },
  ["files that git is told to pass over"] = {
    HISTORY
      .. EDITS
      .. "git update-index --skip-worktree edited && git update-index --assume-unchanged twin",
    "git reset --hard | git checkout . | git checkout edited docs | git checkout -f",
  },
  ["no commit"] = {
    "git init -q && echo 1 >added && git add added && echo 2 >>added && echo 1 >new",
    "git stash -u | git reset --hard | git checkout . | git clean -f | git checkout -f | git restore -SW .",
  },
  ["a merge in conflict"] = {
    HISTORY .. "! git merge other && echo mended >clash\n" .. EDITS,
    [[git merge --abort | git merge --quit | git rebase --abort | git reset --hard | git reset --merge | git stash | git checkout .
    git checkout edited | git checkout -f . | git checkout --ours . | git checkout --theirs clash | git checkout -m clash | git rm clash
    git checkout HEAD clash | git restore --theirs clash | git restore --ignore-unmerged . | git switch -f twin | git checkout -f twin
    git commit -am x ; git merge --abort]],
  },
  ["a merge that cannot be aborted"] = {
    HISTORY .. "! git merge other\n" .. EDITS .. BOTH,
    "git merge --abort",
  },
  ["a rebase in conflict"] = {
    HISTORY .. "! git rebase other && echo mended >clash\n" .. EDITS,
    "git rebase --abort | git rebase --skip | git rebase --quit | git merge --abort | git am --abort",
  },
  ["a cherry-pick in conflict"] = {
    HISTORY .. "! git cherry-pick other && echo mended >clash\n" .. EDITS,
    "git cherry-pick --abort | git cherry-pick --skip | git revert --abort | git revert --skip",
  },
  ["a patch that does not apply"] = {
    HISTORY
      .. "git format-patch -1 --stdout other >.git/patch && ! git am -3 .git/patch && echo mended >clash\n"
      .. EDITS,
    "git am --abort | git am --skip | git rebase --abort",
  },
  ["SHA-256 ids"] = {
    "export GIT_DEFAULT_HASH=sha256\n" .. HISTORY .. EDITS,
    "git reset --hard v1 | git checkout . | git checkout other -- src | git stash -u",
  },
  ["other repositories inside"] = {
    HISTORY
      .. [[git clone -q . nested && git submodule add -q "$PWD/nested" sub && git commit -qm sub
    git worktree add -q trees/one other && git worktree add -q --lock trees/locked twin
    for d in . nested sub trees/one trees/locked; do echo edit >>$d/edited; echo new >$d/new; done]],
    [[git reset --hard | git reset --hard --recurse-submodules | git -C sub reset --hard | git -C trees/one stash | git clean -fd
    git clean -ffd | git clean -ff | git clean -ffd trees | git stash -u | git checkout -f other | git checkout nested/edited
    git worktree remove trees/one | git worktree remove --force trees/one | git worktree remove -f one | git worktree remove -f nested
    git worktree remove -f trees/locked | git worktree remove -ff ./trees/locked/ | git -c submodule.recurse checkout -f]],
  },
}

local function files_in(folder, found)
  for _, path in ipairs(fs.paths_in(folder)) do
    if not path:find("/%.git$") then
      found[path] = fs.read(path) or nil
      files_in(path, found)
    end
  end
  return found
end

describe("what git calls would discard", function()
  local folder, root
  before_each(function()
    folder = new_folder()
    root = folder.path .. "/work"
  end)
  after_each(function()
    folder.remove()
  end)

  local function prepare(script)
    folder.sh("mkdir work && cd work && set -e\n" .. script .. "\n:")
    local files = files_in(root, {})
    return files, tables.extend(tables.sorted_keys(files), { root .. "/gone", root .. "/removed" })
  end

  local function names(paths)
    return (table.concat(tables.sorted_keys(paths), " "):gsub(root:gsub("%p", "%%%0") .. "/", ""))
  end

  -- The files whose edits left the working tree and are in no commit that HEAD has been at.
  local function really_lost(line, edited, before)
    folder.sh(("cd work; set -f; { %s; } </dev/null; :"):format(line:gsub("[()]", "\\%0")))
    local log = "cd work && git log --raw --no-renames --format= $(git reflog --format=%H) ^other"
    local commits = line:find("git commit") and folder.sh(log) .. "\n" or ""
    local after, lost = files_in(root, {}), {}
    local contents = {}
    for _, content in pairs(after) do
      contents[content] = true
    end
    for _, path in ipairs(edited) do
      if after[path] ~= before[path] and not (line:find("git mv") and contents[before[path]]) then
        local name = path:sub(#root + 2)
        local id = commits ~= "" and before[path] and folder.sh("git hash-object saved/" .. name)
        lost[path] = not commits:find((id or "0000000"):sub(1, 7) .. " %u\t" .. name .. "\n") or nil
      end
    end
    return lost
  end

  for state, case in pairs(STATES) do
    it("is what the real git discards, with " .. state, function()
      local before, paths = prepare(case[1])
      folder.sh("cp -a work saved")
      local edited = tables.filter(paths, function(path)
        local script = "cd %s; git show HEAD:./%s 2>/dev/null || printf none; echo ."
        local committed = folder.sh(script:format(path:match("^(.*)/(.*)")))
        return committed ~= (before[path] or "none") .. "."
      end)
      local wrong = {}
      for line in case[2]:gsub("@ROOT", root):gmatch("%s*([^|\n]*[^|%s])") do
        local programs = programs_of(line, root)
        local named = discards.of(programs, paths)
        local found = discards.all(programs)
        local lost = really_lost(line, edited, before)
        for _, path in ipairs(paths) do
          local may_be_missing = path:find("%.log$")
            or path:find("/build/")
            or path:find("/work/.+/", 1) and state:find("inside") and not line:find("worktree")
          if found[path] ~= named[path] and (found[path] or not may_be_missing) then
            table.insert(
              wrong,
              ("%s: found {%s}, named {%s}"):format(line, names(found), names(named))
            )
            break
          end
        end
        if names(named) ~= names(lost) or (next(lost) and not discards.may(programs)) then
          table.insert(wrong, ("%s: named {%s}, lost {%s}"):format(line, names(named), names(lost)))
        end
        folder.sh(
          "rm -rf work && cp -a saved work && cd work && git update-index -q --unmerged --refresh; :"
        )
      end
      assert(#wrong == 0, "\n" .. table.concat(wrong, "\n"))
    end)
  end

  it("names the call that first takes each edit", function()
    prepare(HISTORY .. EDITS)
    local programs = programs_of("git checkout edited; npm test; git stash; git clean -f", root)
    assert.same(
      {
        [root .. "/edited"] = "checkout",
        [root .. "/staged"] = "stash",
        [root .. "/new"] = "clean",
      },
      discards.of(
        programs,
        { root .. "/edited", root .. "/staged", root .. "/new", root .. "/clean" }
      )
    )
  end)

  it("minds files that were not asked about", function()
    prepare(HISTORY .. EDITS .. BOTH)
    local function of(line)
      return names(discards.of(programs_of(line, root), { root .. "/staged" }))
    end
    assert.equal("", of("git reset --merge"))
    assert.equal("staged", of("git add both; git reset --merge"))
    assert.equal("staged", of("git checkout other -- staged arr* docs"))
    assert.equal("", of("git checkout HEAD -- staged arr*"))
  end)

  it("takes any words without failing", function()
    local _, paths = prepare(HISTORY .. "! git merge other\n" .. EDITS)
    local known = {}
    for word in
      (STATES["edits of every kind"][2] .. " ? - -- -= --=x : :( [ \\ / .. @{ ~ ^ --abort"):gmatch(
        "[^%s|;]+"
      )
    do
      known[word] = true
    end
    local words, subcommands =
      tables.sorted_keys(known), tables.sorted_keys(require("workspace.discards.options"))
    math.randomseed(1)
    for _ = 1, 1000 do
      local line = ""
      for _ = 1, 3 do
        line = line .. "; git " .. subcommands[math.random(#subcommands)]
        for _ = 1, math.random(0, 3) do
          line = line .. " " .. words[math.random(#words)]
        end
      end
      assert.has_no.errors(function()
        discards.may(programs_of(line, root))
        discards.all(programs_of(line, root))
        discards.of(programs_of(line, root), paths)
      end, line)
    end
  end)

  it("guesses nothing", function()
    local _, paths = prepare(HISTORY .. EDITS)
    local function of(line, cwd)
      return names(discards.of(programs_of(line, cwd), paths))
    end
    for line in
      ([[git checkout ?|git checkout -f ?|git checkout -- ?|git restore ? :!new|git clean -fd ?|git clean -f -e ?
      git stash ?|git stash push ?|git reset ?|git ? --hard|git -C ? reset --hard|git rm -rf ?|git mv -f ? edited|git checkout -p
      git --git-dir=.git reset --hard|git --work-tree . reset --hard|git restore --pathspec-from-file=list|git clean -fi
      git add ?; git commit -m x; git reset --hard|git -C ? commit -am x; git stash|hg revert --all|git]]):gmatch(
        "[^|\n]+"
      )
    do
      assert.equal("", of(line, root), line)
    end
    assert.equal("", of("git reset --hard", nil))
    assert.equal("edited", of("git -C " .. root .. " checkout edited", nil))
    assert.equal("edited", of("git checkout -- ? edited", root))
    assert.equal("edited", of("git stash push -m ? edited", root))
    assert.equal("staged", of("git checkout ? -- staged", root))
    assert.equal(of("git reset --hard", root), of("git reset --hard ?", root))
  end)
end)

describe("whether git calls may discard anything", function()
  it("is denied for everyday ones, without a look at the disk", function()
    local everyday =
      [[git status; git add -A; git commit -am x; git push; git switch main; git checkout -b x main; git stash list
      ; git stash pop; git reset HEAD~; git restore --staged .; git clean -nd; git rm --cached f; git mv a b; git merge main; rm -f x]]
    assert.is_false(discards.may(programs_of(everyday, "/nowhere")))
    assert.is_true(discards.may(programs_of(everyday .. "; git reset --hard", "/nowhere")))
  end)
end)
