-- Every command in this repository's scripts, workflows and docs. They are read, and never run.
local fs = require("base.fs")
local shell = require("shell")
local syntax = require("shell.bash.syntax")
local Scene = require("shell.scene")

local ROOT = require("base.filepath").cwd()

local function tracked_files()
  local listing = assert(io.popen("git ls-files -z"))
  local names = listing:read("a")
  assert(listing:close())
  return names:gmatch("[^\0]+")
end

local function add_blocks(texts, name, content)
  for language, block in content:gmatch("\n *```(%a*)\n(.-)\n *```") do
    if language == "sh" or language == "bash" then
      table.insert(texts, { name = name, text = block, kind = "docs" })
    elseif language == "console" or language == "" then
      for command in ("\n" .. block):gmatch("\n%$ ([^\n]+)") do
        table.insert(texts, { name = name, text = command, kind = "docs" })
      end
    end
  end
end

local function add_steps(texts, name, content)
  for lead, value, after in content:gmatch("\n([ -]*)run: ([^\n]+)()") do
    local lines = {}
    while value:find("^[|>]") and content:find("^\n" .. (" "):rep(#lead + 1), after) do
      lines[#lines + 1], after = content:match("^\n *([^\n]*)()", after)
    end
    local text = lines[1] and table.concat(lines, value:find("^>") and " " or "\n") or value
    table.insert(
      texts,
      { name = name, text = text:gsub("%${{.-}}", "$FROM_WORKFLOW"), kind = "workflows" }
    )
  end
end

local function corpus()
  local texts = {}
  for name in tracked_files() do
    local content = not name:find("^tests/f") and fs.read(name) or ""
    if name:find("%.sh$") or content:find("^#![^\n]*sh\n") then
      table.insert(texts, { name = name, text = content, kind = "scripts" })
    elseif name:find("%.md$") then
      add_blocks(texts, name, content)
    elseif name:find("%.ya?ml$") and not content:find("shell: p[ow]") then
      add_steps(texts, name, content)
    end
  end
  return texts
end

---The text of each complete command; it fails at one that the grammar refuses.
local function commands_of(entry)
  local commands, at = {}, 1
  repeat
    local source = { scene = Scene.new({}), text = entry.text, at = at, pending = {} }
    local parsed, line = pcall(syntax.next_line, source)
    assert(
      parsed,
      ("%s: cannot parse %q"):format(entry.name, entry.text:sub(source.at - 40, source.at + 40))
    )
    local command = entry.text:sub(at, source.at - 1)
    -- A function's body is read as if it were called.
    local defined = line and line[1].commands[1].kind == "function" and line[1].commands[1].name
    commands[#commands + 1] = line
      and (defined and command .. "\n" .. defined .. ' "$@"' or command)
    at = source.at
  until not line
  return commands
end

describe("the commands of this repository", function()
  it("all parse, and most are known", function()
    local counts = {}
    for _, entry in ipairs(corpus()) do
      local count = counts[entry.kind] or { commands = 0, unknown = 0, effects = 0 }
      counts[entry.kind] = count
      for _, command in ipairs(commands_of(entry)) do
        local reading = shell.read(command, { dialect = "bash", cwd = ROOT, home = "/no/home" })
        count.commands = count.commands + 1
        count.unknown = count.unknown + (reading.unknown and 1 or 0)
        for _, found in ipairs(reading.effects) do
          count.effects = count.effects + 1
          assert(not found.path:find("[$`\n]"), ("%s: guessed %s"):format(entry.name, found.path))
        end
        for _, program in ipairs(reading.programs) do
          assert(
            program.name:find("^[%w_.+-]+$"),
            ("%s: took %q for a program"):format(entry.name, program.name)
          )
        end
      end
    end
    for kind, most_unknown in pairs({ scripts = 0.4, workflows = 0.3, docs = 0.1 }) do
      local count = counts[kind]
      print(
        ("# %s: %d commands, %d unknown, %d effects"):format(
          kind,
          count.commands,
          count.unknown,
          count.effects
        )
      )
      assert.is_true(count.commands >= 10 and count.unknown <= count.commands * most_unknown, kind)
    end
  end)
end)
