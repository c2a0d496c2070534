-- Counts paths by folder.
local tables = require("base.tables")
local text = require("base.text")

---@param names string[]
---@return string folder with a slash at its end, or empty
local function common_folder(names)
  local common = names[1]:match("^.*/") or ""
  for _, name in ipairs(names) do
    while not text.starts_with(name, common) do
      common = common:match("^(.*/).") or ""
    end
  end
  return common
end

---Groups at the first level where the paths part ways.
---@param names string[] from the root
---@param limits NoticeLimits
---@return Tally?
return function(names, limits)
  if not names[1] then
    return nil
  end
  local shared, counts = #common_folder(names), {}
  for _, name in ipairs(names) do
    local folder = name:sub(1, name:find("/", shared + 1, true) or shared)
    counts[folder] = (counts[folder] or 0) + 1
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
