-- Follows an edit through later versions of a text. Only words count, so an edit is still found
-- once a formatter has been over it.
local bisect = require("base.bisect")
local git = require("core.git")

local edits = {}

local MAX_MARKS = 40
local MAX_SEARCHES = 200 -- each may go through the whole text

---@param content string
---@return string words each between spaces, so that none is found within a longer one
local function essence(content)
  return ((" " .. content .. " "):gsub("[%s%p]+", " "))
end

---Whether two texts differ in nothing but spacing, punctuation, case and the order of their words.
---@param a string
---@param b string
---@return boolean
function edits.have_same_words(a, b)
  local surplus = {}
  for step, content in pairs({ [1] = a, [-1] = b }) do
    for word in content:lower():gmatch("[^%s%p]+") do
      local count = (surplus[word] or 0) + step
      surplus[word] = count ~= 0 and count or nil
    end
  end
  return next(surplus) == nil
end

---The lines that an edit added, by which it can be recognised later. A long edit gives its first.
---@param before string
---@param after string
---@return string[]
function edits.marks(before, after)
  local old_lines, marks, searches = {}, {}, 0
  for line in before:gmatch("[^\n]+") do
    old_lines[essence(line)] = true
  end
  local old_words = essence(before)
  for line in after:gmatch("[^\n]+") do
    local mark = essence(line)
    if mark ~= " " and not old_lines[mark] then
      old_lines[mark], searches = true, searches + 1
      if not old_words:find(mark, 1, true) then
        table.insert(marks, mark)
      end
    end
    if #marks == MAX_MARKS or searches == MAX_SEARCHES then
      break
    end
  end
  return marks
end

---Whether an edit added lines, and took no words away.
---@param before string
---@param after string
---@return boolean
function edits.only_adds(before, after)
  return edits.marks(before, after)[1] ~= nil and edits.marks(after, before)[1] == nil
end

---@param marks string[]
---@param content string
---@return string[] those that it holds
function edits.found_in(marks, content)
  local words, found = essence(content), {}
  for _, mark in ipairs(marks) do
    if words:find(mark, 1, true) then
      table.insert(found, mark)
    end
  end
  return found
end

---@param a string
---@param b string
---@return integer lines
local function distance(a, b)
  local diff = git.diff(a, b, 0)
  return diff and diff.added + diff.removed or 0
end

---For an edit that brought no new words: it changed an operator, or moved or repeated a line.
---@param before string
---@param after string
---@param now string
---@return boolean
local function is_undone(before, after, now)
  local lead = distance(before, now) - distance(after, now)
  return lead < 0 or lead == 0 and not edits.have_same_words(after, now)
end

---Whether the edit from `before` to `after` is whole in `now`.
---@param before string
---@param after string
---@param now string
---@return boolean? nil if the edit has no lines to go by
function edits.survives(before, after, now)
  local removed = edits.marks(after, before)
  if edits.marks(before .. "\n" .. now, after)[1] or edits.found_in(removed, now)[1] then
    return false
  elseif removed[1] or edits.marks(before, after)[1] then
    return true
  elseif before:gsub("%s+", "") ~= after:gsub("%s+", "") and is_undone(before, after, now) then
    return false
  end
  return nil
end

---@param a string
---@param b string
---@return integer head bytes with which both begin
---@return integer tail bytes, after those, with which both end
local function shared_ends(a, b)
  local shorter = math.min(#a, #b)
  local head = bisect(shorter, function(count)
    return a:sub(1, count) == b:sub(1, count)
  end)
  local tail = bisect(shorter - head, function(count)
    return a:sub(#a - count + 1) == b:sub(#b - count + 1)
  end)
  return head, tail
end

---Makes the edit from `before` to `after` in `older`, an earlier version of `before`.
---@param older string
---@param before string
---@param after string
---@return string? nil if it touches the part in which those two differ
function edits.carry_back(older, before, after)
  local head, tail = shared_ends(before, after)
  local same_head, same_tail = shared_ends(before, older)
  local inserted = after:sub(head + 1, #after - tail)
  if head >= #before - same_tail then
    return older:sub(1, #older - (#before - head)) .. after:sub(head + 1)
  elseif #before - tail <= same_head then
    return before:sub(1, head) .. inserted .. older:sub(#before - tail + 1)
  end
  return nil
end

return edits
