-- The Windows spellings are those of Microsoft's "File path formats on Windows systems" and
-- "Naming Files, Paths, and Namespaces".
local system = require("base.system")
local windows_path = require("core.windows_path")

---A module as it is on that system, wherever this runs.
local function on(name, module)
  local real_name, loaded = system.name, package.loaded[module]
  system.name, package.loaded[module] = name, nil
  local copy = require(module)
  system.name, package.loaded[module] = real_name, loaded
  return copy
end

local windows, linux = on("windows", "base.filepath"), on("linux", "base.filepath")

describe("paths on Windows", function()
  it("have one spelling", function()
    for given, expected in pairs({
      [ [[c:\temp\test-file.txt]] ] = "C:/temp/test-file.txt",
      [ [[\\127.0.0.1\c$\temp\test-file.txt]] ] = "//127.0.0.1/c$/temp/test-file.txt",
      [ [[\\.\c:\temp\test-file.txt]] ] = "C:/temp/test-file.txt",
      [ [[\\?\c:\temp\test-file.txt]] ] = "C:/temp/test-file.txt",
      [ [[\\?\UNC\Server\Share\Test\Foo.txt]] ] = "//Server/Share/Test/Foo.txt",
      [ [[\\.\unc\Server\Share\Foo.txt]] ] = "//Server/Share/Foo.txt",
      [ [[C:\\Users//张三\/项目]] ] = "C:/Users/张三/项目",
      [ [[..\Publications\TravelBrochure.pdf]] ] = "../Publications/TravelBrochure.pdf",
      [ [[\\.\pipe\name]] ] = "//./pipe/name",
      [ [[\\?\]] ] = "//?/",
      [""] = "",
      ["c:\\a\0b"] = "c:\\a\0b",
    }) do
      assert.equal(expected, windows_path.respell(given))
    end
  end)

  it("are absolute only with a share, or a drive and its root", function()
    for path, expected in pairs({
      ["C:/Documents/Summer2018.pdf"] = true,
      ["//system07/C$/"] = true,
      ["/Program Files/StringFinder.exe"] = false,
      ["C:Projects/apilibrary.sln"] = false,
      ["2018/January.xlsx"] = false,
    }) do
      assert.equal(expected, windows.is_absolute(path))
    end
  end)

  it("end at a drive or a share on the way up", function()
    for path, expected in pairs({
      ["C:/a/b"] = "C:/a/b C:/a C:/",
      ["//server/share/a"] = "//server/share/a //server/share/",
      ["a/b"] = "a/b a /",
    }) do
      local way = { path }
      while not windows.is_top(way[#way]) and #way < 9 do
        table.insert(way, windows.parent(way[#way]))
      end
      assert.equal(expected, table.concat(way, " "))
    end
    assert.equal("C:/", windows.parent("C:/"))
    assert.equal("C:/a", windows.join("C:/", "a"))
    assert.equal("C:/b", windows.normalise("C:/a/../../b/."))
    assert.equal("//server/share/b", windows.normalise("//server/share/../../b"))
  end)

  it("are resolved as Windows does", function()
    assert.equal("D:/FY2018/../x.txt", windows.resolve("D:/FY2018", [[..\x.txt]]))
    assert.equal("D:/utilities", windows.resolve("D:/FY2018", [[\utilities]]))
    assert.equal("//server/share/b", windows.resolve("//server/share/a", [[\b]]))
    assert.equal("D:/FY2018/sources", windows.resolve("D:/FY2018", "d:sources"))
    assert.equal("C:/temp", windows.resolve("D:/FY2018", [[c:\temp]]))
  end)

  it("lie within a folder whatever their case", function()
    assert.equal("Src/A.txt", windows.within("C:/users/ANN/Src/A.txt", "C:/Users/Ann"))
    assert.equal("", windows.within("C:/USERS", "C:/Users"))
    assert.equal("a", windows.within("C:/a", "C:/"))
    assert.equal(nil, windows.within("C:/Users/Anna", "C:/Users/Ann"))
    assert.equal(nil, windows.within("D:/Users/Ann/a", "C:/Users/Ann"))
    assert.equal(windows.identity("//nas/work/App"), windows.identity("//NAS/Work/App"))
  end)

  local ODD_ON_WINDOWS = {
    [[..\up]],
    [[a\..\..\up]],
    [[\top]],
    "C:name",
    "C:/name",
    "a.txt:stream",
    "a.txt::$DATA",
    "CON",
    "nul",
    "NUL.txt",
    "src/aux.tar.gz",
    "NUL .txt",
    "COM1",
    "lpt¹",
    "CONOUT$",
    "name.",
    "name ",
    ".. ",
    "...",
    "a*",
    "a?",
    "a\tb",
  } -- stylua: ignore

  it("do not stay inside by a device, a stream, a drive or a backslash", function()
    for _, path in ipairs(ODD_ON_WINDOWS) do
      assert.equal(path .. " false", ("%s %s"):format(path, windows.stays_inside(path)))
    end
    for _, path in ipairs({ "console.md", "COM10", "./a/.nul", "null", "项目/a b.txt" }) do
      assert.equal(path .. " true", ("%s %s"):format(path, windows.stays_inside(path)))
    end
    assert.equal(true, windows.goes_up([[a\..\b]]))
  end)

  it("are shown with slashes, and another machine's without a drive", function()
    assert.equal("C:/src/a.js", windows.with_slashes([[c:\src\a.js]]))
    assert.equal("/srv/a.js", windows.with_slashes("/srv/a.js"))
    assert.equal([[src\a.js]], linux.with_slashes([[src\a.js]]))
  end)

  it("are quoted for PowerShell", function()
    assert.equal("'it''s $(x)'", on("windows", "base.shell").word("it's $(x)"))
    assert.equal("'a’’; b'", on("windows", "base.shell").word("a’; b"))
    assert.equal([['it'\''s']], on("linux", "base.shell").word("it's"))
  end)

  it("are ordinary names on Linux", function()
    for _, path in ipairs(ODD_ON_WINDOWS) do
      assert.equal(path .. " true", ("%s %s"):format(path, linux.stays_inside(path)))
    end
    assert.equal(false, linux.stays_inside("a/../b"))
    assert.equal(false, linux.stays_inside("/a"))
    assert.equal(false, linux.goes_up([[a\..\b]]))
    assert.equal([[/srv/C:\a]], linux.resolve("/srv", [[C:\a]]))
    assert.equal([[~\a]], linux.expand_home([[~\a]]))
    assert.equal(nil, linux.within("/SRV/a", "/srv"))
    assert.equal("//NAS/a", linux.identity("//NAS/a"))
  end)
end)
