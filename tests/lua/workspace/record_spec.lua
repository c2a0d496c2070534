local async = require("base.async")
local checkout = require("place.checkout")
local digest = require("core.digest")
local files = require("workspace.record.files")
local fs = require("base.fs")
local holders = require("place.holders")
local listing = require("workspace.record.listing")
local new_folder = dofile("tests/lua/workspace/state_home.lua")
local record = require("workspace.record")
local stat = require("core.stat")
local tables = require("base.tables")
local upkeep = require("workspace.record.upkeep")
local user = require("place.user")
local uv = require("luv")

local sha = digest.sha256

describe("the change record", function()
  local folder, root, file, authored, unattributed
  local seconds = 0

  before_each(function()
    folder = new_folder()
    folder.sh("git init -q project")
    root = folder.path .. "/project"
    file = root .. "/a.txt"
    authored, unattributed = files.streams(holders.at(root))
  end)

  after_each(function()
    folder.remove()
  end)

  local function touch()
    seconds = seconds + 1
    assert(uv.fs_utime(file, seconds, seconds))
  end

  ---Writes in place, and gives the entry for that.
  local function write(content, session)
    local before = fs.read(file)
    assert(io.open(file, "w")):write(content):close()
    touch()
    return {
      path = file,
      action = before and "modified" or "created",
      version = stat.version(file),
      digest = sha(content),
      from = before and sha(before),
      session = session,
    }
  end

  local function delete(session)
    local from = sha(fs.read(file))
    assert(fs.unlink(file))
    return { path = file, action = "deleted", from = from, session = session }
  end

  local function enter(...)
    record.add_and_sync(root, { ... })
  end

  local function noticed()
    return { path = file, action = "modified" }
  end

  ---@return table answer the session, and whether others changed the file too
  local function ask(since, asker_root)
    local content, writer_of = fs.read(file), record.writers(asker_root or root)
    local entry, others =
      writer_of(file, stat.version(file), content and sha(content), since and sha(since))
    return { entry and entry.session, others }
  end

  local function shown(scope)
    local lines = tables.filter_map(listing(scope or root), function(change)
      return change.action .. " " .. (change.session or "?")
    end)
    table.sort(lines)
    return lines
  end

  local function numbered(count, session, stem)
    local entries = {}
    for number = 1, count do
      local path = ("%s/%s%d-%s"):format(root, stem, number, ("long"):rep(40))
      entries[number] = { path = path, action = "deleted", session = session }
    end
    return entries
  end

  describe("names the writer", function()
    it("of the present state, and of no other", function()
      write("old")
      enter(write("new", "a"))
      assert.same({ "a", false }, ask("old"))
      write("a person's")
      assert.same({}, ask("old"))
    end)

    it("after a touch, whoever noticed that", function()
      enter(write("one", "a"))
      touch()
      assert.same({ "a", false }, ask())
      enter(tables.merge(noticed(), { digest = sha("one") }))
      assert.same({ "created a" }, shown())
      enter(noticed())
      assert.same({ "a", false }, ask())
    end)

    it("not of content that a person brought back", function()
      write("old")
      enter(write("one", "a"))
      write("a person's")
      write("one")
      assert.same({}, ask("a person's"), "which only the asker saw")
      enter(write("a person's"))
      write("one")
      assert.same({}, ask("old"), "which the record shows")
      enter(write("two", "a"))
      assert(fs.replace(file, "two"))
      assert.same({}, ask("one"), "as a new file")
    end)

    it("not of a second write that left the same version", function()
      local first = write("one", "a")
      enter(first)
      assert.is_nil((record.writers(root)(file, first.version, sha("two"))))
    end)

    it("of a deletion, until the file has been back", function()
      write("old")
      enter(delete("a"))
      assert.same({ "a", false }, ask("old"))
      enter(write("back"))
      delete()
      assert.same({}, ask("back"))
    end)

    it("whatever the clock has done", function()
      write("old")
      enter(delete("a"))
      local ahead = fs.read(authored.current):gsub('"time":%d', '"time":9')
      assert(fs.replace(authored.current, ahead))
      enter(write("back", "b"))
      touch()
      assert.equal("b", ask()[1])
    end)

    it("and says whether others changed the file too", function()
      write("0")
      enter(write("1", "a"), write("2", "a"))
      assert.same({ "a", false }, ask("0"))
      assert.same({ "a", true }, ask("older than the record"))
      enter(write("3", "b"))
      assert.same({ "b", true }, ask("1"))
      assert.same({ "b", false }, ask("2"))
      write("4, which nobody noticed")
      enter(write("5", "b"))
      assert.same({ "b", true }, ask("3"))
      local blind = tables.merge(write("6", "b"), { mixed = true })
      blind.from = nil
      enter(blind)
      assert.same({ "b", true }, ask("5"))
    end)

    it("after a long run of its writes", function()
      write("0")
      enter(write("1", "b"))
      for number = 2, 250 do
        enter(write(tostring(number), "a"))
        if number == 50 then
          assert.same({ "a", true }, ask("0"))
        end
      end
      assert.same({ "a", false }, ask("1"))
    end)
  end)

  describe("shows a change once, with its author", function()
    it("however often it is entered, and stores only what is new", function()
      local entry = write("one", "a")
      enter({ path = file, action = "created", version = entry.version, session = "a" }, entry)
      local stored = fs.read(authored.current)
      enter(entry, noticed(), tables.merge(entry, { session = "b" }))
      assert.equal(stored, fs.read(authored.current))
      assert.is_nil(fs.kind(unattributed.current))
      assert.same({ "created a" }, shown())
      assert.equal(sha("one"), listing(root)[1].digest)
    end)

    it("if another engine noticed it first", function()
      local entry = write("one", "a")
      enter(noticed())
      enter(entry)
      assert.same({ "a", false }, ask())
      local deletion = delete("a")
      enter({ path = file, action = "deleted" })
      enter(deletion, deletion, { path = file, action = "deleted" })
      assert.same({ "created a", "deleted a" }, shown())
    end)
  end)

  describe("is shared", function()
    it("by projects that lie in one another, without git", function()
      folder.sh("rm -rf project/.git && mkdir project/inner")
      local inner = root .. "/inner"
      file = inner .. "/a.txt"
      assert(fs.make_folder(checkout.state_dir(root)))
      record.add_and_sync(inner, { write("one", "inner") })
      assert.equal("inner", ask()[1])
      enter(write("two", "outer"))
      assert.equal("outer", ask(nil, inner)[1])
      assert.same({ "created inner", "modified outer" }, shown(inner))
    end)

    it("through a link", function()
      folder.sh("ln -s project link")
      enter(tables.merge(write("one", "a"), { path = folder.path .. "/link/a.txt" }))
      assert.equal("a", ask()[1])
    end)

    it("with a session that writes from another checkout, whose state the sweep knows", function()
      folder.sh("git init -q other")
      record.add_and_sync(folder.path .. "/other", { write("one", "a") })
      assert.equal("a", ask()[1])
      folder.sh("rm -rf project && find state -exec touch -d '100 days ago' {} +")
      require("place.sweep").run()
      assert.same({}, fs.list(user.project_states()))
    end)

    it("for a file in no project, which gets no state folder", function()
      file = folder.path .. "/loose.txt"
      enter(write("one", "a"))
      assert.equal("a", ask(nil, folder.path .. "/other")[1])
      assert.same({}, fs.list(user.project_states()))
    end)
  end)

  it("keeps any name apart from every other", function()
    local names = { "a\nb", "a%0Ab", "\xFF", "\xFE", '"', "\\", "é", '{"path":"a.txt"' }
    for index, name in ipairs(names) do
      enter({ path = root .. "/" .. name, action = "deleted", session = tostring(index) })
    end
    for index, name in ipairs(names) do
      assert.equal(tostring(index), record.writers(root)(root .. "/" .. name, false).session)
      assert.same({ "deleted " .. index }, shown(root .. "/" .. name))
    end
    assert.truthy(utf8.len(fs.read(authored.current)))
  end)

  it("passes over damage, and waits for the end of a line", function()
    enter(write("one", "a"))
    local whole = fs.read(authored.current)
    local wrong_types = '{"path":"a.txt","action":"modified","order":"x","time":[]}\n'
    assert(fs.append(authored.current, "\0\0\xFF\nnull\n" .. wrong_types .. whole:sub(1, 40)))
    assert.equal("a", ask()[1])
    enter(write("two", "b"))
    assert.same({ "created a", "modified b" }, shown())

    assert(fs.replace(authored.current, whole:rep(3) .. '{"path":"b.txt","action":"del'))
    assert.same({}, ask())
    assert(fs.append(authored.current, 'eted","order":1,"session":"c","time":1,"version":false}\n'))
    assert.equal("c", record.writers(root)(root .. "/b.txt", false).session)
  end)

  it("reads anew a file that has another's number", function()
    record.add_and_sync(root, numbered(3, "a", "first"))
    assert.same({}, ask())
    local others = fs.read(authored.current):gsub("first", "later")
    assert(io.open(authored.current, "w")):write(others, "\n"):close()
    assert.equal("a", record.writers(root)(numbered(1, "a", "later")[1].path, false).session)
  end)

  it("is bounded, and a burst with no author pushes out none that has one", function()
    enter(write("one", "a"))
    async.block_on(function()
      for round = 1, 40 do
        record.add(root, numbered(200, nil, round .. "-"))
        upkeep.flush()
      end
    end)
    assert.equal("a", ask()[1])
    local size = #fs.read(unattributed.older) + #(fs.read(unattributed.current) or "")
    assert.is_true(size < 2.3 * unattributed.full_bytes)
    assert.same({}, shown(numbered(1, nil, "1-")[1].path))
    assert.same({ "deleted ?" }, shown(numbered(1, nil, "40-")[1].path))
  end)

  it("stops growing while it cannot be rotated", function()
    assert(fs.make_folder(unattributed.older .. "/in the way"))
    for round = 1, 40 do
      record.add_and_sync(root, numbered(200, nil, round .. "-"))
    end
    assert.is_true(#fs.read(unattributed.current) < 1.1 * unattributed.max_bytes)
  end)

  it("answers from memory what cannot be stored, and never throws", function()
    folder.sh("touch state")
    async.block_on(function()
      record.add(root, { write("one", "a") })
      record.add(root, { { path = "/a\0b" }, 7 })
      upkeep.flush()
    end)
    assert.equal("a", ask()[1])
  end)
end)
