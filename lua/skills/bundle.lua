-- A skill with all its files, as read from one place to be written to another. It blocks.
local clock = require("base.clock")
local digest = require("core.digest")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local homes = require("skills.homes")
local store = require("place.store")
local system = require("base.system")
local tables = require("base.tables")
local uv = require("luv")

---@class BundlePart
---@field name string what follows the skill's own path: "" for that itself, or such as "/SKILL.md"
---@field kind "directory"|"file"|"link"
---@field content string of a link, its target
---@field mode? integer a file's permissions

---@alias Bundle BundlePart[] a folder comes before what it holds

local bundle = {}

local MAX_BYTES = 64 * 1024 * 1024
local MAX_PARTS = 2000
local OWNER_EXECUTES = tonumber("100", 8)
local OWNER_USES = tonumber("600", 8)
local PERMISSIONS = tonumber("777", 8)

-- Running, browsing or editing a skill leaves these in its folder. They are no change to it.
local BY_PRODUCTS = tables.set({
  ".DS_Store",
  ".pytest_cache",
  ".venv",
  "Thumbs.db",
  "__pycache__",
  "node_modules",
})

-- These lines end the .gitignore of a copy. They hide it from git, and say what was copied.
local MARK_START =
  "# A copy that Watchkeep keeps. To commit it, run `watchkeep skills share NAME`.\n# "
local IGNORE_FILE = "/.gitignore"

---Stands for the digest while a copy is being written.
bundle.UNFINISHED = "0"

---@param content string of a .gitignore
---@return string own the skill's own lines
---@return string? copied the digest in its mark
local function split_mark(content)
  local first, last = content:find("\n" .. MARK_START, 1, true)
  local copied = last and content:match("^(%x+)\n%*\n$", last + 1)
  if not copied then
    return content, nil
  end
  return content:sub(1, first - 1), copied
end

---@param own string
---@param copied string
---@return string
local function with_mark(own, copied)
  return ("%s\n%s%s\n*\n"):format(own, MARK_START, copied)
end

---@param folder string
---@return string? digest of what was copied there; nil if it is no copy
function bundle.mark_of(folder)
  return select(2, split_mark(fs.read(folder .. IGNORE_FILE) or ""))
end

---@param folder string
---@param copied string? a digest; nil makes it an ordinary skill
function bundle.mark(folder, copied)
  local path = folder .. IGNORE_FILE
  local content = split_mark(fs.read(path) or "")
  if copied then
    content = with_mark(content, copied)
  end
  if content == "" then
    failure.check(fs.remove(path))
  else
    failure.check(fs.replace(path, content))
  end
end

---A cloned skill's .git would make a repository of each copy, which git shows whatever it ignores.
---@param name string as in `BundlePart`
---@return boolean
local function stays_behind(name)
  return name == "/.git" or BY_PRODUCTS[name:match("[^/]*$")] or name:find("/%.[^/]+%.swp$") ~= nil
end

---Links are not followed.
---@param path string
---@param visit fun(name: string, stat: table)
---@param whole? boolean with what stays behind when a skill is copied
local function walk(path, visit, whole)
  local pending, count, bytes = { "" }, 0, 0
  while pending[1] do
    local name = table.remove(pending)
    local stat = (whole or not stays_behind(name)) and uv.fs_lstat(path .. name)
    count, bytes = count + 1, bytes + (stat and stat.size or 0)
    if count > MAX_PARTS then
      failure.raise("%s has over %d files; move some out of the skill", path, MAX_PARTS)
    elseif bytes > MAX_BYTES then
      failure.raise("%s has over %d bytes; move some files out of the skill", path, MAX_BYTES)
    elseif stat then
      visit(name, stat)
      for _, inner in ipairs(stat.type == "directory" and fs.list(path .. name) or {}) do
        table.insert(pending, name .. "/" .. inner)
      end
    end
  end
end

---Differs whenever one of its files may have changed. Reads none.
---@param path string
---@return string
function bundle.stamp(path)
  local stamps = {}
  walk(path, function(name, stat)
    local time = stat.ctime
    table.insert(stamps, ("%s %d %d %d.%d"):format(name, stat.ino, stat.size, time.sec, time.nsec))
  end)
  return digest.sha256(table.concat(stamps, "\n"))
end

---A copy's mark is left out.
---@param path string of a skill's folder, or of one that is a single file
---@param whole? boolean with its by-products and its .git
---@return Bundle
function bundle.read(path, whole)
  local parts = {}
  walk(path, function(name, stat)
    local part = { name = name, kind = stat.type, content = "" }
    if stat.type == "link" then
      part.content = failure.check(uv.fs_readlink(path .. name))
    elseif stat.type ~= "directory" then
      part.content = failure.check(fs.read(path .. name))
      part.mode = stat.mode & PERMISSIONS | OWNER_USES
    end
    if name == IGNORE_FILE then
      part.content = split_mark(part.content)
    end
    if name ~= IGNORE_FILE or part.content ~= "" then
      table.insert(parts, part)
    end
  end, whole)
  return parts
end

---@param parts Bundle
---@return Bundle folder the same, unless the skill is a single file
function bundle.as_folder(parts)
  if parts[1].kind ~= "file" then
    return parts
  end
  return {
    { name = "", kind = "directory", content = "" },
    tables.merge(parts[1], { name = "/SKILL.md" }),
  }
end

---@param parts Bundle
---@return string
function bundle.digest(parts)
  local lines = tables.filter_map(bundle.as_folder(parts), function(part)
    local executes = part.name ~= IGNORE_FILE and (part.mode or 0) & OWNER_EXECUTES or 0
    return ("%s %s %d %s"):format(part.name, part.kind, executes, digest.sha256(part.content))
  end)
  return digest.sha256(table.concat(lines, "\n"))
end

---@param path string
---@param part BundlePart
local function write_part(path, part)
  local stat = uv.fs_lstat(path)
  if stat and (stat.type ~= part.kind or part.kind == "link") then
    failure.check(fs.remove(path))
  end
  if part.kind == "directory" then
    failure.check(fs.make_folder(path))
  elseif part.kind == "link" then
    failure.check(uv.fs_symlink(part.content, path))
  else
    -- On Windows no mode would open it up again, and a host's sandbox could not read it.
    failure.check(fs.replace(path, part.content, { private = system.name ~= "windows" }))
    uv.fs_chmod(path, part.mode or OWNER_USES) -- a disk without permissions refuses
  end
end

---Makes `path` hold these parts and no others but what stays behind. SKILL.md comes last, so that
---no host loads a new skill before its files are there.
---@param path string
---@param parts Bundle
---@param is_copy? boolean git must not see it at any moment
function bundle.write(path, parts, is_copy)
  local wanted = tables.by_key(parts, "name")
  failure.check(fs.make_folder(filepath.parent(path)))
  if is_copy then
    local own = wanted[IGNORE_FILE] and wanted[IGNORE_FILE].content or ""
    failure.check(fs.make_folder(path))
    failure.check(fs.replace(path .. IGNORE_FILE, with_mark(own, bundle.UNFINISHED)))
  end
  ---@param name string
  local function is_left(name)
    return is_copy and name == IGNORE_FILE
  end
  walk(path, function(name)
    if not (wanted[name] or is_left(name)) then
      failure.check(fs.remove(path .. name))
    end
  end)
  for _, part in ipairs(parts) do
    if not (part.name == "/SKILL.md" or is_left(part.name)) then
      write_part(path .. part.name, part)
    end
  end
  if wanted["/SKILL.md"] then
    write_part(path .. "/SKILL.md", wanted["/SKILL.md"])
  end
  if is_copy then
    bundle.mark(path, bundle.digest(parts))
  end
end

---Puts a version on the shelf for good, before it is replaced or removed.
---@param project Project
---@param name string the skill's
---@param parts Bundle
---@return string folder
function bundle.keep(project, name, parts)
  local shelf, version = homes.shelf(project), bundle.digest(parts):sub(1, 12)
  local folder = ("%s/earlier/%s/%s-%s"):format(shelf.memory_dir, name, clock.date(), version)
  failure.check(store.check(shelf, folder))
  failure.check(store.prepare(shelf, filepath.parent(folder)))
  bundle.write(folder, bundle.as_folder(parts))
  return folder
end

return bundle
