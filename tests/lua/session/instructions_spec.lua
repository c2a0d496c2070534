local fs = require("base.fs")
local instructions = require("session.instructions")
local new_state_home = dofile("tests/lua/workspace/state_home.lua")
local projects = require("project")
local tables = require("base.tables")
local text = require("base.text")
local uv = require("luv")

describe("a project's instructions", function()
  local scratch, root

  local function write(path, content)
    assert(fs.make_folder((root .. "/" .. path):match("^(.*)/")))
    assert(fs.replace(root .. "/" .. path, content))
  end

  local function read()
    return tables.filter_map(instructions.read(projects.open(root), false, {}), function(file)
      return file.path .. ": " .. file.text
    end)
  end

  before_each(function()
    scratch = new_state_home()
    root = scratch.path .. "/shop"
    write("AGENTS.md", text.BYTE_ORDER_MARK .. "Use pnpm.\r\nNo tabs.\r\n")
  end)

  after_each(function()
    scratch.remove()
  end)

  it("are given once if CLAUDE.md copies, imports or links to AGENTS.md", function()
    local once = { "AGENTS.md: Use pnpm.\nNo tabs." }
    for _, content in ipairs({ "Use pnpm.\nNo tabs.\n", "@AGENTS.md\n", "AGENTS.md", "" }) do
      write("CLAUDE.md", content)
      assert.same(once, read())
    end
    fs.remove(root .. "/CLAUDE.md")
    assert(uv.fs_symlink("AGENTS.md", root .. "/CLAUDE.md"))
    assert.same(once, read())
  end)

  it("include .claude/CLAUDE.md in any case, and what it imports outside code", function()
    write(".claude/claude.md", "See @../docs/git.md, not `@../docs/old.md`.")
    write("docs/git.md", "Rebase. @../.claude/claude.md")
    write("docs/old.md", "Merge.")
    assert.equal(3, #read())
    assert.matches("^docs/git.md: Rebase", read()[3])
  end)

  it("come from no file outside the project, and from none that is not Markdown", function()
    write("../private.md", "Mine alone.")
    write(".env", "PORT = 1")
    write("AGENTS.md", "Read @../private.md")
    assert(uv.fs_symlink("../private.md", root .. "/CLAUDE.md"))
    assert(fs.make_folder(root .. "/.claude"))
    assert(uv.fs_symlink("../.env", root .. "/.claude/CLAUDE.md"))
    assert.same({ "AGENTS.md: Read @../private.md" }, read())
  end)

  it("are redacted, and a huge file leaves room for a small one", function()
    write("AGENTS.md", "The key is sk-abcdefghijklmnop\n" .. ("A long rule.\n"):rep(200000))
    write("CLAUDE.md", "Be brief.")
    local files = read()
    assert.matches(
      "^AGENTS.md: The key is %[redacted.*rule%.\n%[%.%.%.truncated%.%.%.%]$",
      files[1]
    )
    assert.is_true(text.tokens(files[1]) < 4100)
    assert.equal("CLAUDE.md: Be brief.", files[2])
  end)
end)
