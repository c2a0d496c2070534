-- What a patch makes of a file, so that it can be told apart from others' changes around it.
local tables = require("base.tables")
local text = require("base.text")

local patches = {}

---@class PatchSection
---@field heading "Add"|"Update"|"Delete"
---@field path string as the patch spells it
---@field moved_to? string
---@field lines string[]

---@class PatchHunk
---@field anchor? string a line that comes before it
---@field old string[]
---@field new string[]
---@field at_end? boolean

local MAX_COMPARISONS = 200000 -- for one file

---@param patch string
---@return PatchSection[]
function patches.sections(patch)
  local sections, section = {}, nil
  for _, line in ipairs(text.lines(text.clean(patch))) do
    local heading, path = line:match("^%*%*%* (%a+) File: (.*%S)")
    if heading then
      section = { heading = heading, path = path, lines = {} }
      table.insert(sections, section)
    elseif text.trim(line) == "*** End Patch" then
      break
    elseif section and line:find("^%*%*%* Move to: ") then
      section.moved_to = line:match(": (.*%S)")
    elseif section then
      table.insert(section.lines, line)
    end
  end
  return sections
end

---@param lines string[]
---@return PatchHunk[]
local function hunks_of(lines)
  local hunks = {}
  for _, line in ipairs(lines) do
    local mark = line:sub(1, 1)
    if mark == "@" or not hunks[1] then
      table.insert(hunks, { anchor = line:match("^@@ (.+)"), old = {}, new = {} })
    end
    local hunk = hunks[#hunks]
    if mark == "*" then
      hunk.at_end = true
    elseif mark ~= "@" then
      hunk.old[#hunk.old + 1] = mark ~= "+" and line:sub(2) or nil
      hunk.new[#hunk.new + 1] = mark ~= "-" and line:sub(2) or nil
    end
  end
  return hunks
end

---@param lines string[]
---@param wanted string[]
---@param from integer
---@return integer? first
local function find(lines, wanted, from)
  local comparisons = 0
  for first = math.max(from, 1), #lines - #wanted + 1 do
    local matched = 0
    while matched < #wanted and lines[first + matched] == wanted[matched + 1] do
      matched = matched + 1
    end
    comparisons = comparisons + matched
    if matched == #wanted then
      return first
    elseif comparisons > MAX_COMPARISONS then
      break
    end
  end
  return nil
end

---@param lines string[]
---@param hunks PatchHunk[]
---@return string[]?
local function updated(lines, hunks)
  local made, appended, copied, from = {}, {}, 0, 1
  for _, hunk in ipairs(hunks) do
    local anchor = hunk.anchor and find(lines, { hunk.anchor }, from)
    from = anchor and anchor + 1 or from
    if hunk.anchor and not anchor then
      return nil
    elseif hunk.old[1] then
      local first = find(lines, hunk.old, hunk.at_end and #lines - #hunk.old + 1 or from)
      if not first then
        return nil
      end
      tables.extend(table.move(lines, copied + 1, first - 1, #made + 1, made), hunk.new)
      from = first + #hunk.old
      copied = from - 1
    else
      tables.extend(appended, hunk.new)
    end
  end
  return tables.extend(table.move(lines, copied + 1, #lines, #made + 1, made), appended)
end

---@param section PatchSection one that adds or updates
---@param before string?
---@return string? content nil unless every hunk matches exactly; Codex also takes looser matches
function patches.result(section, before)
  local lines
  if section.heading == "Add" then
    lines = tables.filter_map(section.lines, function(line)
      return line:match("^%+(.*)")
    end)
  elseif before then
    lines = updated(text.lines(text.clean(before)), hunks_of(section.lines))
  end
  return lines and table.concat(lines, "\n") .. (lines[1] and "\n" or "")
end

return patches
