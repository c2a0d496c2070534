---@meta core.regex
-- PCRE2 on bytes, so any string can be searched. A search that PCRE2 cannot finish throws.

---@class Regex
local Regex = {}

---@param subject string
---@param from? integer
---@param to? integer a match starts here at the latest, though it may go on
---@return integer? first nil if there is no match
---@return integer last
---@return table<string, string> groups the text of each named group that took part
---@return table<string, integer> starts where those begin
function Regex:find(subject, from, to) end

---@param subject string
---@return boolean
function Regex:test(subject) end

---@class core.regex
local regex = {}

---Throws on a malformed pattern. The compiled code is kept until the process ends, and shared
---between its Lua states.
---@param source string
---@return Regex
function regex.compile(source) end

return regex
