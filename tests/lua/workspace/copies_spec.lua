local copies = require("workspace.copies")
local fs = require("base.fs")
local new_folder = dofile("tests/lua/workspace/state_home.lua")
local projects = require("project")
local recovery = require("workspace.copies.recovery")
local tables = require("base.tables")
local tuning = require("policy.tuning")

local MIB = 1024 * 1024

describe("the kept copies", function()
  local folder, project

  before_each(function()
    folder = new_folder()
    folder.sh("git init -q project")
    project = projects.open(folder.path .. "/project")
  end)

  after_each(function()
    folder.remove()
  end)

  ---A project's limits are asked for once, and this runner has no worker for a user's script.
  local function limit(name, value)
    tuning.copies(project)[name] = value
  end

  local function at(name)
    return project.root .. "/" .. name
  end

  ---@return string? id
  local function take(name, content)
    assert(fs.replace(at(name), content))
    return copies.take(project, { at(name) }, { session = "a" })[at(name)]
  end

  local function destroy(name, content)
    local id = take(name, content)
    assert(fs.unlink(at(name)))
    copies.settle(project, { id }, {})
  end

  ---@return string[] beginnings newest first
  local function recoverable(scope)
    return tables.filter_map(recovery.find(scope or project.root), function(copy)
      return recovery.content(copy):sub(1, 20)
    end)
  end

  it("have exact bytes, under any name, and are owner-only", function()
    destroy("a\n\xFF%41", "\0\xFF\r\n{}\n")
    destroy("empty", "")
    assert.same({ "\0\xFF\r\n{}\n" }, recoverable(at("a\n\xFF%41")))
    assert.same({ "" }, recoverable(at("empty")))
    assert.equal("", folder.sh("find state -perm /077"))
  end)

  it("are of regular files alone", function()
    limit("file_mib", 1)
    folder.sh("cd project && echo x > a && ln -s a link && mkfifo fifo && mkdir folder")
    assert(fs.replace(at("large"), ("x"):rep(MIB + 1)))
    local paths = tables.filter_map({ "link", "fifo", "folder", "large", "missing", "a" }, at)
    assert.same({ at("a") }, tables.sorted_keys((copies.take(project, paths, {}))))
  end)

  it("can be had unsettled, but do not hide an older one while the file is unharmed", function()
    destroy("a", "lost")
    local id = take("a", "unharmed")
    assert.same({ "lost" }, recoverable())
    assert(fs.replace(at("a"), "overwritten"))
    assert.same({ "unharmed", "lost" }, recoverable())
    copies.settle(project, {}, { id })
    assert.same({ "lost" }, recoverable())
  end)

  it("are bounded in number, and none goes for one that is only taken", function()
    limit("count", 2)
    for number = 1, 3 do
      destroy("a", "kept " .. number)
    end
    for number = 1, 3 do
      take("b", "taken " .. number)
    end
    assert(fs.unlink(at("b")))
    assert.same({ "taken 3", "taken 2", "kept 3", "kept 2" }, recoverable())
    folder.sh("cd project && touch x y z")
    local ids = copies.take(project, { at("x"), at("y"), at("z") }, {})
    assert.same({ at("x"), at("y") }, tables.sorted_keys(ids))
  end)

  it("of by-products have only the room that the others leave", function()
    limit("count", 3)
    destroy("a", "edit")
    for number = 1, 4 do
      copies.settle(project, {}, {}, { take("log", "run " .. number) })
    end
    assert.same({ "run 4", "run 3", "edit" }, recoverable())
    destroy("b", "later edit")
    assert.same({ "later edit", "run 4", "edit" }, recoverable())
  end)

  it("are bounded in size, and the one just made stays", function()
    limit("total_mib", 1)
    destroy("a", "small")
    destroy("b", ("x"):rep(MIB))
    assert.same({ ("x"):rep(20) }, recoverable())
  end)

  it("are bounded in age, as are the leavings of a kill", function()
    destroy("a", "old")
    take("b", "unsettled")
    local shelf = project.state_dir .. "/copies"
    folder.sh(("cd %s && touch 1-a.taken.1.a.tmp && touch -d '31 days ago' *"):format(shelf))
    copies.expire(project)
    assert.same({}, fs.list(shelf))
  end)

  it("keep their order after the clock was set back", function()
    destroy("a", "first")
    folder.sh(("cd %s/copies && mv * 09000000000000000-aa.kept"):format(project.state_dir))
    destroy("a", "second")
    assert.same({ "second", "first" }, recoverable())
  end)

  it("are found from the place of a file outside the project", function()
    folder.sh("git init -q other")
    for _, name in ipairs({ "other/a", "loose" }) do
      destroy("../" .. name, name)
      assert.same({ name }, recoverable(folder.path .. "/" .. name))
    end
    assert.same({}, recoverable())
  end)
end)
