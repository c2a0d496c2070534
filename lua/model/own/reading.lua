-- Takes text from what a server or a command has answered, which may be anything.
local table_or_empty = require("hosts.message").table_or_empty
local text = require("base.text")

local reading = {}

---A local server's stand-in for a key, such as "ollama", is a word that the memory may need.
reading.LEAST_SECRET_CHARS = 12

---@param content any a string, or a list of parts
---@return string
function reading.text_of(content)
  if type(content) == "string" then
    return content
  end
  local texts = {}
  for _, part in ipairs(table_or_empty(content)) do
    if type(part) == "table" and part.type == "text" and type(part.text) == "string" then
      table.insert(texts, part.text)
    end
  end
  return table.concat(texts)
end

---@param said string
---@param secret string?
---@return string
function reading.without(said, secret)
  if not secret then
    return said
  end
  return (said:gsub(text.as_pattern(secret), "[redacted]"))
end

return reading
