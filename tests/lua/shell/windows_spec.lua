-- Git Bash's spellings, with the modules loaded as they are on Windows.
local system = require("base.system")

local function unload()
  for name in pairs(package.loaded) do
    if name:find("^shell") or name == "base.filepath" then
      package.loaded[name] = nil
    end
  end
end

local function read_on_windows(command)
  local real_name = system.name
  finally(function()
    system.name = real_name
    unload()
  end)
  system.name = "windows"
  unload()
  return require("shell").read(command, { dialect = "bash", cwd = "C:/p", home = "C:/Users/me" })
end

describe("bash on Windows", function()
  it("takes drives, backslashes and line ends as Git Bash does", function()
    local reading = read_on_windows(
      "rm /d/x/a 'src\\b' ../c ~/d e:/f //server/share/g\r\nrm.exe h 2>/dev/null\r\nrm /tmp/i"
    )
    local paths = {}
    for index, found in ipairs(reading.effects) do
      paths[index] = found.path
    end
    assert.same(
      { "D:/x/a", "C:/p/src/b", "C:/c", "C:/Users/me/d", "E:/f", "//server/share/g", "C:/p/h" },
      paths
    )
    assert.is_true(reading.unknown)
  end)
end)
