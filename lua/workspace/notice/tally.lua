-- Counts paths by folder.
local bisect = require("base.bisect")
local tables = require("base.tables")
local text = require("base.text")

---@param first string
---@param last string
---@return string folder with a slash at its end, or empty
local function common_folder(first, last)
  local common = first:match("^.*/") or ""
  while not text.starts_with(last, common) do
    common = common:match("^(.*/).") or ""
  end
  return common
end

---@param names string[] in order
---@param folder string
---@param from integer the place of a name in it
---@return integer place of the last
local function last_in(names, folder, from)
  local further = bisect(#names - from, function(count)
    return text.starts_with(names[from + count], folder)
  end)
  return from + further
end

---Groups at the first level where the paths part ways.
---@param names string[] from the root, in order
---@param limits NoticeLimits
---@return Tally?
return function(names, limits)
  if not names[1] then
    return nil
  end
  local common, counts, place = common_folder(names[1], names[#names]), {}, 1
  while names[place] do
    local slash = names[place]:find("/", #common + 1, true)
    local folder = slash and names[place]:sub(1, slash) or common
    local last = slash and last_in(names, folder, place) or place
    counts[folder] = (counts[folder] or 0) + last - place + 1
    place = last + 1
  end
  local folders = tables.sorted_keys(counts)
  table.sort(folders, function(a, b)
    return counts[a] > counts[b] or counts[a] == counts[b] and a < b
  end)
  return {
    total = #names,
    folders = tables.filter_map(tables.first(folders, limits.folders), function(folder)
      local shown = folder == "" and "./" or text.ellipsize(text.valid(folder), limits.folder_chars)
      return { path = text.escape(shown), count = counts[folder] }
    end),
  }
end
