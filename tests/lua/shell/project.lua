-- A small project on disk, and readings of commands in it as one line of text.
local shell = require("shell")

local FILES = [[mkdir -p src/deep docs empty home && touch a b c.txt d.txt .hidden 'two words' \
  src/x.js src/y.js src/deep/z.js docs/a home/notes && ln -s src/deep link]]

return function()
  local project = dofile("tests/lua/core/folder.lua")()
  project.sh(FILES)

  local function short(text)
    return (text:gsub(project.path:gsub("%p", "%%%0") .. "/?", ""):gsub("^$", "."))
  end

  function project.read(command)
    local options = { dialect = "bash", cwd = project.path, home = project.path .. "/home" }
    return shell.read(command, options)
  end

  -- "part" is a partial read, "/**" a tree, "<" a source, "&" the background and "?" the unknown.
  function project.summary(command)
    local reading, items = project.read(command), {}
    for _, found in ipairs(reading.effects) do
      local verb = found.first_lines and "first " .. found.first_lines .. " of"
        or found.partial and "part"
        or found.effect
      local tree = found.source and " < " .. short(found.source) or found.tree and "/**" or ""
      table.insert(
        items,
        verb .. " " .. short(found.path) .. tree .. (found.background and " &" or "")
      )
    end
    for _, program in ipairs(reading.programs) do
      table.insert(items, "run " .. program.name)
    end
    table.insert(items, reading.unknown and "?" or nil)
    return table.concat(items, ", ")
  end

  return project
end
