---@meta core.yaml

---An alias gives the very node that it names.
---@class YamlNode
---@field kind "scalar"|"sequence"|"mapping"|"empty" "empty" is a text with no document
---@field line integer
---@field text? string a scalar's, whatever type a schema would give it
---@field plain? boolean a scalar has no quotes, block mark or tag, so a schema decides its type
---@field items? YamlNode[] a sequence's
---@field fields? table<string, YamlNode> a mapping's, but for those whose key is no scalar

---@class core.yaml
local yaml = {}

---Refuses a repeated key, a second document, and more than 64 levels or 100,000 nodes, counted
---with every alias expanded.
---@param source string UTF-8
---@return YamlNode? root
---@return string? problem
---@return integer? line of the problem, if it is known
function yaml.parse(source) end

return yaml
