local async = require("base.async")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local handle = require("base.handle")
local job = require("base.job")
local text = require("base.text")
local uv = require("luv")

local OLD, NEW = "basil\n罗勒\n", "mint\r\n\26薄荷\n" -- Windows' text mode would change both
local READ_FOR_MS = 200
local LONG_PATH_CHARACTERS = 300 -- Windows used to stop at 260

---@param path string
---@param expected string
---@param after string
local function require_content(path, expected, after)
  local content = failure.check(fs.read(path))
  if content ~= expected then
    failure.raise(
      "after %s a file held %s, not %s",
      after,
      text.quote(content),
      text.quote(expected)
    )
  end
end

---Where an open file cannot be replaced, the writer must wait for the reader to finish.
---@async
---@param path string
local function replace_under_reader(path)
  local replaced
  do
    local reader <close> = handle.open(path, "r")
    replaced = async.start(job.run, "base.fs", "replace", path, NEW)
    replaced:wait(READ_FOR_MS)
    local read = failure.check(uv.fs_read(reader.fd, #OLD + #NEW, 0))
    failure.check(read == OLD, "a reader saw its open file change")
  end
  failure.check(replaced:get())
end

---@type Trial
return function(folder)
  local path = folder .. "/记忆.md"
  failure.check(fs.replace(path, OLD))
  require_content(path, OLD, "a write")
  replace_under_reader(path)
  require_content(path, NEW, "a replacement")
  failure.check(fs.append(path, OLD))
  require_content(path, NEW .. OLD, "an append")
  local names = table.concat(fs.list(folder), ", ")
  failure.check(names == filepath.name(path), "a folder of one file lists " .. names)

  local deep = folder
  repeat
    deep = deep .. "/" .. ("long 路径"):rep(5)
  until text.length(deep) > LONG_PATH_CHARACTERS
  failure.check(fs.make_folder(deep))
  path = deep .. "/记忆.md"
  failure.check(fs.replace(path, OLD))
  failure.check(fs.replace(path, NEW))
  require_content(path, NEW, "a replacement at a long path")
  return ("replaced under a reader, and at a path of %d characters"):format(text.length(path))
end
