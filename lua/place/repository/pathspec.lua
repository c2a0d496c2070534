-- Which files the path arguments of a git command mean, as gitglossary(7) defines them.
local filepath = require("base.filepath")
local fs = require("base.fs")
local git = require("core.git")
local tables = require("base.tables")
local text = require("base.text")

---@class PathspecItem
---@field name string relative to the working tree; "" for all of it
---@field inside string what the names below it start with
---@field folder_only boolean
---@field pattern? string if it has wildcards
---@field magic table<string, true>

---@class Pathspec
---@field included PathspecItem[]
---@field excluded PathspecItem[]
---@field partial boolean a word could not be known, so it may mean more files
local Pathspec = {}
Pathspec.__index = Pathspec

local KNOWN_MAGIC = tables.set({ "top", "exclude", "literal", "glob", "icase" })
local SHORT_MAGIC = { ["/"] = "top", ["!"] = "exclude", ["^"] = "exclude" }

---@param word string
---@param defaults table<string, true>
---@return table<string, true>? magic nil if some of it is not understood
---@return string rest
local function split_magic(word, defaults)
  local magic = tables.merge(defaults)
  if defaults.literal then
    return magic, word
  end
  local long, rest = word:match("^:%((.-)%)(.*)")
  if long then
    for name in long:gmatch("[^,]+") do
      if not KNOWN_MAGIC[name] then
        return nil, rest
      end
      magic[name] = true
    end
    return magic, rest
  end
  local short
  short, rest = word:match("^:([/!^]*):?(.*)")
  for sign in (short or ""):gmatch(".") do
    magic[SHORT_MAGIC[sign]] = true
  end
  return magic, rest or word
end

---@param workdir string
---@param prefix string the command's folder, as names start with it
---@param word string a plain path
---@return string? name nil if it leads out of the working tree
function Pathspec.name_of(workdir, prefix, word)
  local path =
    filepath.normalise(filepath.resolve(filepath.normalise(filepath.join(workdir, prefix)), word))
  return filepath.within(path, workdir) or filepath.within(fs.real_path(path), workdir)
end

---@param workdir string
---@param prefix string
---@param word string without its magic
---@param magic table<string, true>
---@return PathspecItem?
local function new_item(workdir, prefix, word, magic)
  prefix = magic.top and "" or prefix
  local name = Pathspec.name_of(workdir, prefix, word)
  if not name then
    return nil
  end
  name = magic.icase and name:lower() or name
  local item = { name = name, inside = name == "" and "" or name .. "/", magic = magic }
  item.folder_only = text.ends_with(word, "/")
  if word:find("[*?[\\]") and not (magic.literal or (magic.noglob and not magic.glob)) then
    -- The command's own folder is no pattern, whatever its name.
    local plain = text.starts_with(name, prefix) and prefix or ""
    item.pattern = plain:gsub("[*?[\\]", "\\%0")
      .. name:sub(#plain + 1)
      .. (item.folder_only and "/" or "")
  end
  return item
end

---@param workdir string
---@param prefix string the command's folder, as names start with it
---@param words (string|false)[]
---@param defaults table<string, true> magic that git's own options give to each
---@param from_cwd? boolean if no word includes files, those in the command's folder are meant, not all
---@return Pathspec? pathspec nil if git would refuse it, or it is not understood
function Pathspec.parse(workdir, prefix, words, defaults, from_cwd)
  local self = setmetatable({ included = {}, excluded = {}, partial = false }, Pathspec)
  for _, word in ipairs(words) do
    if word then
      local magic, rest = split_magic(word, defaults)
      local item = magic and word ~= "" and new_item(workdir, prefix, rest, magic)
      if not item then
        return nil
      end
      table.insert(item.magic.exclude and self.excluded or self.included, item)
    else
      self.partial = true
    end
  end
  if not (self.included[1] or self.partial) then
    self.included[1] = new_item(workdir, from_cwd and prefix or "", ".", {})
  end
  return self
end

---@param item PathspecItem
---@param name string
---@return boolean
function Pathspec.item_matches(item, name)
  name = item.magic.icase and name:lower() or name
  if (name == item.name and not item.folder_only) or text.starts_with(name, item.inside) then
    return true
  elseif not item.pattern then
    return false
  elseif item.magic.glob then
    return git.matches(item.pattern, name)
  end
  -- Without that magic a slash is a character like any other.
  return git.matches(item.pattern:gsub("/", "\1"), (name:gsub("/", "\1")))
end

---@param item PathspecItem
---@return string folder that holds all it can match but its own name; "" or with a slash at its end
function Pathspec.item_folder(item)
  if item.magic.icase then
    return ""
  elseif item.pattern then
    return item.name:match("^[^*?[\\]*/") or ""
  end
  return item.inside
end

---@param items PathspecItem[]
---@param name string
---@return boolean
local function any_matches(items, name)
  for _, item in ipairs(items) do
    if Pathspec.item_matches(item, name) then
      return true
    end
  end
  return false
end

---@param name string
---@return boolean
function Pathspec:matches(name)
  return any_matches(self.included, name) and not any_matches(self.excluded, name)
end

return Pathspec
