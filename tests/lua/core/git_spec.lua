local git = require("core.git")
local new_folder = dofile("tests/lua/core/folder.lua")

local FIRST_COMMIT = "git init -q && mkdir a && echo one >a/f && git add -A && git commit -qm one"
local NEW_GIT = 'PATH="$(dirname "${WATCHKEEP_NEW_GIT:?set it to git 2.48 or later}"):$PATH"; '

-- Git takes the formats of a new repository from these variables.
local FORMATS = {
  ["a git repository"] = "",
  ["one with SHA-256 ids"] = "export GIT_DEFAULT_HASH=sha256",
  ["one with reftable"] = NEW_GIT .. "export GIT_DEFAULT_REF_FORMAT=reftable",
}

---@param setup string shell code that runs before each command
local function folder_with(setup)
  local folder = new_folder()
  local sh = folder.sh
  function folder.sh(script)
    return sh(setup .. "\n" .. script)
  end
  return folder
end

local function describe_repository(setup)
  local folder
  before_each(function()
    folder = folder_with(setup)
  end)
  after_each(function()
    folder.remove()
  end)

  local function open(below)
    return assert(git.open(folder.path .. (below or "")))
  end

  it("follows HEAD from before the first commit", function()
    folder.sh("git init -q")
    local repository <close> = open()
    assert.same({ branch = "main" }, repository:head())
    assert.equal("ENOENT", select(3, repository:file_at_head("a/f")))

    local first = folder.sh(FIRST_COMMIT .. " && git rev-parse HEAD")
    assert.same({ branch = "main", commit = first }, repository:head())
    folder.sh("git checkout -qb 功能/x && git pack-refs --all")
    assert.same({ branch = "功能/x", commit = first }, repository:head())
    local second = folder.sh("git commit -qm two --allow-empty && git rev-parse HEAD")
    assert.equal(second, repository:head().commit)
    folder.sh("git update-ref refs/heads/功能/x HEAD~")
    assert.equal(first, repository:head().commit)
    folder.sh("git checkout -q --detach " .. second)
    assert.same({ commit = second }, repository:head())
  end)

  for _, operation in ipairs({ "merge", "rebase", "cherry-pick" }) do
    it("names a " .. operation .. " that is under way", function()
      folder.sh(
        FIRST_COMMIT .. " && git checkout -qb other && echo two >a/f && git commit -qam two"
      )
      folder.sh("git checkout -q main && echo three >a/f && git commit -qam three")
      local repository <close> = open()
      assert.is_nil(repository:head().operation)
      folder.sh("! git " .. operation .. " other")
      assert.equal(operation, repository:head().operation)
      folder.sh("git " .. operation .. " --abort")
      assert.is_nil(repository:head().operation)
    end)
  end

  it("is its own in a linked worktree and in a submodule", function()
    folder.sh(FIRST_COMMIT .. " && git worktree add -q linked && git submodule -q add ./ sub")
    for name, branch in pairs({ linked = "linked", sub = "main" }) do
      local repository <close> = open("/" .. name .. "/a")
      assert.equal(folder.path .. "/" .. name, repository:workdir())
      assert.equal(branch, repository:head().branch)
      local commit =
        folder.sh(("cd %s && git commit -qm two --allow-empty && git rev-parse HEAD"):format(name))
      assert.equal(commit, repository:head().commit)
    end
  end)

  it("gives a file as it was committed", function()
    folder.sh(FIRST_COMMIT .. " && echo edited >a/f && touch untracked")
    local repository <close> = open("/a")
    assert.equal("one\n", repository:file_at_head("a/f"))
    assert.equal("ENOENT", select(3, repository:file_at_head("untracked")))
    assert.equal("ENOENT", select(3, repository:file_at_head("a")))
    folder.sh("git commit -qam two")
    assert.equal("edited\n", repository:file_at_head("a/f"))
  end)

  it("gives each content that a file has had at HEAD once, newest first", function()
    folder.sh(
      FIRST_COMMIT .. " && echo two >a/f && git commit -qam two && git reset -q --hard HEAD~"
    )
    folder.sh("git rm -q a/f && git commit -qm gone")
    local repository <close> = open()
    assert.same({ "one\n", "two\n" }, repository:file_versions("a/f", 10))
    assert.same({ "one\n" }, repository:file_versions("a/f", 1))
    folder.sh("git gc -q")
    assert.same({ "one\n", "two\n" }, repository:file_versions("a/f", 10))
  end)

  it("has no earlier contents without a reflog, and makes none", function()
    folder.sh("git init -q && git config core.logAllRefUpdates false && " .. FIRST_COMMIT)
    local repository <close> = open()
    assert.same({}, repository:file_versions("a/f", 10))
    folder.sh("test ! -e .git/logs")
  end)

  it("finds the earlier contents in a linked worktree's own reflog", function()
    folder.sh(FIRST_COMMIT .. " && git worktree add -q linked")
    folder.sh("cd linked && echo two >a/f && git commit -qam two")
    local repository <close> = open("/linked")
    assert.same({ "two\n", "one\n" }, repository:file_versions("a/f", 10))
  end)

  it("finds a branch among thousands, and a content far back in a long reflog", function()
    local first = folder.sh(FIRST_COMMIT .. " && git rev-parse HEAD")
    folder.sh("echo two >a/f && git commit -qam two")
    folder.sh([[for n in $(seq 40); do git commit -q --allow-empty -m $(seq -s- 60); done]])
    folder.sh("seq -f 'create refs/heads/b%g " .. first .. "' 1000 | git update-ref --stdin")
    folder.sh("git tag -am tag v1 && git pack-refs --all && git symbolic-ref HEAD refs/heads/b999")
    local repository <close> = open()
    assert.same({ branch = "b999", commit = first }, repository:head())
    assert.equal(2, #repository:file_versions("a/f", 100))
    folder.sh("git update-ref -d refs/heads/b999")
    assert.same({ branch = "b999" }, repository:head())
  end)

  it("runs nothing that a partial clone configures to fetch a file", function()
    folder.sh(FIRST_COMMIT .. " && git config uploadpack.allowFilter true")
    folder.sh("git clone -q --no-checkout --filter=blob:none file://$PWD clone")
    for _, key in ipairs({ "remote.origin.uploadpack", "core.fsmonitor", "core.pager" }) do
      folder.sh(('git -C clone config %s "touch $PWD/ran; false"'):format(key))
    end
    folder.sh("git -C clone config protocol.file.allow always")
    local repository <close> = open("/clone")
    assert.is_nil(repository:file_at_head("a/f"))
    assert.same({}, repository:file_versions("a/f", 10))
    folder.sh("test ! -e ran && ! git -C clone cat-file -p HEAD:a/f && test -e ran")
  end)

  it("is not there in a plain folder, nor without a working tree", function()
    assert.equal("ENOENT", select(3, git.open(folder.path)))
    folder.sh("git init -q && git config core.bare true")
    assert.equal("ENOENT", select(3, git.open(folder.path)))
  end)

  it("opens a sparse checkout", function()
    folder.sh(FIRST_COMMIT .. " && git config core.repositoryformatversion 1")
    folder.sh("git sparse-checkout set a")
    local repository <close> = open()
    assert.equal("main", repository:head().branch)
  end)

  it("throws when used after closing", function()
    folder.sh("git init -q")
    local repository = open()
    repository:close()
    assert.error_matches(function()
      repository:head()
    end, "closed")
  end)
end

for name, setup in pairs(FORMATS) do
  describe(name, function()
    describe_repository(setup)
  end)
end

describe("git.diff", function()
  it("gives hunks and counts", function()
    assert.same(
      { text = "@@ -2,3 +2,4 @@\n 2\n-3\n+三\n+3.5\n 4\n", added = 2, removed = 1, binary = false },
      git.diff("1\n2\n3\n4\n5\n", "1\n2\n三\n3.5\n4\n5\n", 1)
    )
  end)

  it("handles equal, empty and unterminated texts", function()
    assert.same({ text = "", added = 0, removed = 0, binary = false }, git.diff("a\n", "a\n"))
    assert.equal("", git.diff("", "").text)
    assert.equal("@@ -1 +0,0 @@\n-a\n", git.diff("a\n", "").text)
    assert.equal("@@ -0,0 +1 @@\n+a\n\\ No newline at end of file\n", git.diff("", "a").text)
  end)

  it("shows nothing of binary content", function()
    assert.same({ text = "", added = 0, removed = 0, binary = true }, git.diff("a\n", "\0\1\2"))
  end)
end)

describe("a commit's author and subject", function()
  local folder
  before_each(function()
    folder = new_folder()
    folder.sh("git init -q")
  end)
  after_each(function()
    folder.remove()
  end)

  local function read(author, headers, message)
    local file = assert(io.open(folder.path .. "/commit", "wb"))
    local person = author .. " <a@example.invalid> 1 +0000\n"
    file:write("tree ", folder.sh("git write-tree"), "\nauthor ", person, "committer C ", person)
    file:write(headers, "\n", message):close()
    local repository <close> = assert(git.open(folder.path))
    return repository:commit(folder.sh("git hash-object -w -t commit --literally commit"))
  end

  it("are those of git log", function()
    local signed = "gpgsig -----BEGIN-----\n \n author X <x>\n -----END-----\n"
    local commit = read("李 雷", signed, "\nMend the\nparser\n\nencoding latin1\n")
    assert.same({ author = "李 雷", subject = "Mend the parser" }, commit)
    assert.same({ author = "", subject = "" }, read("", "", ""))
  end)

  it("are one line of UTF-8, whatever was stored", function()
    local commit = read("Ren\xE9", "encoding ISO-8859-1\n", "caf\xE9\27[0m\r\n\r\nbody")
    assert.same({ author = "René", subject = "café [0m" }, commit)
    assert.equal("\u{FFFD}\u{FFFD} x", read("A", "encoding GBK\n", "\xD6\xD0 x\0y").subject)
    assert.equal(("字"):rep(333), read("A", "", ("字"):rep(5000)).subject)
  end)

  it("are not read from a huge commit, another object, or with SHA-256 ids", function()
    assert.is_nil(read("A", "", ("x"):rep(2 << 20)))
    local repository <close> = assert(git.open(folder.path))
    for _, id in ipairs({ folder.sh("git write-tree"), ("1"):rep(40), "HEAD", "" }) do
      assert.is_nil(repository:commit(id))
    end
    folder.sh("rm -rf .git && git init -q --object-format=sha256")
    assert.is_nil(read("A", "", "x"))
  end)
end)
