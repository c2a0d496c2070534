-- `?` stands for a word that cannot be known.
local function claim(line)
  local words = {}
  for word in line:gmatch("%S+") do
    table.insert(words, word == "?" and "" or word)
  end
  local answer = decide("own_git", { program = table.remove(words, 1), arguments = words })
  answer.reason = nil
  return answer
end

local function all_claim(expected, lines)
  for _, line in ipairs(lines) do
    equal({ [line] = claim(line) }, { [line] = expected })
  end
end

test("a commit, a new branch and a soft reset move only HEAD", function()
  all_claim({ head = "commit" }, {
    "git commit -m ?",
    "git commit --fixup HEAD -m Note",
    "git -c user.name=A --no-pager commit --amend",
    "git reset --soft HEAD~1",
    "git reset HEAD~1",
  })
  all_claim(
    { head = "switch" },
    { "git checkout -b fix", "git checkout -qbfix", "git switch -c ?", "git branch -M main" }
  )
end)

test("git's moves check files out", function()
  all_claim({ checks_out = true, head = "switch" }, {
    "git checkout main",
    "git checkout -",
    "git checkout -b fix origin/main",
    "git switch ?",
    "git bisect good",
    "gh pr checkout 12",
  })
  all_claim({ checks_out = true, head = "commit" }, { "git reset --hard @~", "git revert HEAD" })
  all_claim({ checks_out = true }, { "git reset --hard HEAD", "git stash", "git stash -um wip" })
end)

test("a git call that is given paths is limited to them", function()
  all_claim({ checks_out = true, within = { "src" } }, {
    "git checkout -- src",
    "git checkout main -- src",
    "git restore src",
    "git restore -SW --source HEAD~1 src",
    "git restore src/*.js ? :!src/a.js",
    "git stash push -m wip src",
    "git stash -- src",
    "git clean -fd -e keep src",
    "git rm -r src",
  })
  all_claim({ checks_out = true, within = { "." } }, { "git checkout .", "git clean -fdx" })
  equal(claim("git mv a b"), { checks_out = true, patches = true, within = { "a", "b" } })
end)

test("-C says where paths start, and in which repository", function()
  equal(claim("git -C web -C src restore a.js /b.js").within, { "web/src/a.js", "/b.js" })
  equal(claim("git -C ../other reset --hard"), { checks_out = true, repository = "../other" })
end)

test("some git calls leave uncommitted changes, and some bring others' work", function()
  for _, line in ipairs({ "stash pop", "apply a.patch", "restore -s @~ a", "checkout -m main" }) do
    equal({ line, claim("git " .. line).patches }, { line, true })
  end
  local imports = { checks_out = true, imports = true, head = "commit" }
  all_claim(imports, { "git pull", "git merge main", "git cherry-pick abc", "git am a.patch" })
  all_claim(wk.merge(imports, { head = "switch" }), { "git rebase main", "git pull --rebase" })
end)

test("git claims nothing where it touches no file, or none that is known", function()
  all_claim({}, {
    "git",
    "git add -A",
    "git fetch",
    "git push",
    "git tag v1",
    "git branch fix",
    "git checkout",
    "git reset",
    "git reset HEAD a.js",
    "git restore --staged a.js",
    "git rm --cached a.js",
    "git clean -nd",
    "git stash list",
    "git apply --check a.patch",
    "git commit --dry-run",
    "git bisect log",
    "git restore ?",
    "git -C ? reset --hard",
    "git --work-tree=/srv checkout -f",
  })
end)

test("a commit's subject is the start of its first message", function()
  equal(claim("git commit -am --help"), { head = "commit", subject = "--help" })
  equal(claim("git commit -m Subject -m More").subject, "Subject")
end)
