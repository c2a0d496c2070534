-- Old builds of dsh-project-context could store the model's whole JSON reply as MEMORY.md.
-- The tests here are strict, so that a memory which merely quotes such a reply is left alone.
local document = require("memory.document")
local json = require("base.json")
local json_reply = require("model.json_reply")
local text = require("base.text")

local raw_reply = {}

local MAX_LEAD_CHARS = 40
local MIN_UNTITLED_CHARS = 120
local LONGEST_ESCAPE = #"\\ud83c\\udf3"

---@param lead string trimmed
---@return boolean
local function may_precede(lead)
  local is_label = text.length(lead) <= MAX_LEAD_CHARS
    and lead:find("^[^-*+#>`\n][^\n]*$") ~= nil
    and (text.ends_with(lead, ":") or text.ends_with(lead, "："))
  return lead == ""
    or lead:lower() == "json"
    or lead == "["
    or lead:find("^```%a*$") ~= nil
    or is_label
end

---@param object string it may be cut off, even within an escape
---@return string?
local function markdown_of(object)
  local opening = object:match('"memory_markdown"%s*:%s*()"')
  if not opening then
    return nil
  end
  local closing = json_reply.string_end(object, opening)
  local literal = object:sub(opening, closing and closing - 1 or -1):gsub("\n", "\\n")
  for dropped = 0, closing and 0 or LONGEST_ESCAPE do
    local value = json.decode(literal:sub(1, -1 - dropped) .. '"')
    if value then
      return value
    end
  end
  return nil
end

---@param rendering string
---@return string? rendering of the memory inside it; nil if it is no raw reply
function raw_reply.decode(rendering)
  local body = document.body(rendering)
  local start = body:find("{", 1, true)
  local first_key = start and body:match('^{%s*"([%a_]+)"%s*:', start)
  if not start or (first_key ~= "memory_markdown" and first_key ~= "context") then
    return nil
  end
  local stop = json_reply.object_end(body, start) or #body
  local lead, trail = text.trim(body:sub(1, start - 1)), text.trim(body:sub(stop + 1))
  if not (may_precede(lead) and (trail == "" or trail == "```" or trail == "]")) then
    return nil
  end
  local value = text.trim(markdown_of((body:sub(start, stop):gsub("\n```$", ""))) or "")
  local is_titled = text.starts_with(value:lower(), document.TITLE:lower())
  local is_long = value:find("\n") and text.length(value) >= MIN_UNTITLED_CHARS
  if is_titled or (lead == "" and is_long) then
    return document.normalise(value)
  end
  return nil
end

return raw_reply
