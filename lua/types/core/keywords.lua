---@meta core.keywords
-- On which lines each of many short words occurs, in one pass and whatever the case of ASCII letters.

---@class Keywords
local Keywords = {}

---@param source string
---@return table<integer, integer[]> starts of the lines, in order, by the index of each word found
function Keywords:lines_in(source) end

---@class core.keywords
local keywords = {}

---@param words string[] up to 1,024, of 2 to 31 bytes each
---@return Keywords
function keywords.new(words) end

return keywords
