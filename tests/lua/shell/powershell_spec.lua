local cases = dofile("tests/lua/shell/powershell_cases.lua")
local filepath = require("base.filepath")
local new_folder = dofile("tests/lua/core/folder.lua")
local shell = require("shell")
local tables = require("base.tables")

describe("the reader of PowerShell", function()
  local folder

  setup(function()
    folder = new_folder()
    folder.sh(cases.setup)
  end)

  teardown(function()
    folder.remove()
  end)

  local function read(command, dialect)
    local options = { dialect = dialect or "powershell", cwd = folder.path, home = folder.path }
    return shell.read(command, options)
  end

  local function summary(reading)
    local parts = {}
    for _, found in ipairs(reading.effects) do
      local path = filepath.within(found.path, folder.path) .. (found.tree and "/**" or "")
      table.insert(parts, (found.partial and "skim" or found.effect) .. " " .. path)
    end
    for _, program in ipairs(reading.programs) do
      local words = tables.filter_map(program.arguments, function(word)
        return word or "?"
      end)
      local place = filepath.within(program.cwd, folder.path)
      table.insert(parts, ("%s(%s)@%s"):format(program.name, table.concat(words, " "), place))
    end
    table.insert(parts, reading.unknown and "unknown" or nil)
    table.insert(parts, reading.waits and "waits" or nil)
    return table.concat(parts, ", ")
  end

  local commands = {}
  for _, title in ipairs(tables.sorted_keys(cases.groups)) do
    for _, case in ipairs(cases.groups[title]) do
      table.insert(commands, case[1])
      it(("%s: %q"):format(title, case[1]):gsub("\\\n", "\\n"), function()
        assert.equal(case[2], summary(read(case[1])))
      end)
    end
  end

  it("reads a command that bash hands to it", function()
    assert.equal("delete d/b.txt", summary(read("cd d && pwsh -nop -c 'del b.txt'", "bash")))
  end)

  it("says how many lines from the start were shown", function()
    assert.equal(20, read("Get-Content a.txt -TotalCount 20").effects[1].first_lines)
    assert.is_nil(read("Get-Content a.txt -TotalCount 20 | sls x").effects[1].first_lines)
  end)

  it("marks what a background job does", function()
    assert.is_true(read("Set-Content a.txt x &").effects[1].background)
  end)

  it("knows no relative path without a working folder", function()
    local reading = shell.read("del a.txt", { dialect = "powershell" })
    assert.same({ effects = {}, programs = {}, unknown = true }, reading)
  end)

  it("reads the write of a long here-string", function()
    local text = ("a line with 'quotes' and \"more\"\n"):rep(30000)
    for _, quote in ipairs({ "'", '"' }) do
      local command = ("@%s\n%s%s@ | Set-Content a.txt"):format(quote, text, quote)
      assert.equal("overwrite a.txt", summary(read(command)))
    end
  end)

  it("gives up on what nests or grows without bound", function()
    for _, piece in ipairs({ "(", "{", '"$(', "$a=", "$a[", "$a.b", "'a',", "#\n", "pwsh -c " }) do
      assert.is_true(read(piece:rep(100000) .. "del $x").unknown, piece)
    end
    for _, doubling in ipairs({ '$a = "$a$a";', "$a = $a, $a;", "$a = $a + $a;" }) do
      assert.is_true(read("$a = 'x';" .. doubling:rep(100)).unknown, doubling)
    end
  end)

  it("gives a sound reading of any text, and changes nothing", function()
    local marks = {}
    for mark in
      ([[' " ` $ ( ) { } [ ] @ , ; | & > < # - : . = + * ? \ $( @' :: -- ~ é]]):gmatch("%S+")
    do
      table.insert(marks, mark)
    end
    tables.extend(marks, { " ", "\n", "\r\n", "\255", "$null", "@()", "''" })
    local function any(list)
      return list[math.random(#list)]
    end
    local before = folder.sh("find . -type f -exec cksum {} + | sort")
    math.randomseed(7)
    for _ = 1, 20000 do
      local command = any(commands)
      for _ = 1, math.random(3) do
        local at, other = math.random(0, #command), any(commands)
        local piece = any({ any(marks), any(marks), "", other:sub(math.random(#other)) })
        command = command:sub(1, at) .. piece .. command:sub(at + math.random(4))
      end
      local ok, reading = pcall(read, command)
      assert(ok, ("%q: %s"):format(command, reading))
      for _, found in ipairs(reading.effects) do
        assert(found.path == filepath.normalise(found.path), command)
      end
    end
    assert.equal(before, folder.sh("find . -type f -exec cksum {} + | sort"))
  end)
end)
