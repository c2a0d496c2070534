-- The YAML between two lines of dashes at the top of a skill file. It reads all that DSH reads, and
-- reads it the same. It also reads some slips for which DSH drops a skill, and names them.
local json = require("base.json")
local text = require("base.text")
local yaml = require("core.yaml")

---@class SplitFile
---@field head? string the front matter, with its opening line blanked; none if there is none
---@field body string
---@field unclosed? boolean it begins like front matter that never ends
---@field slip? string what keeps DSH from finding the front matter

local front_matter = {}

local CLOSING = "\n%-%-%-[ \t]*\n"
local LINE_BREAKS_OF_YAML_1_1 = { "\u{85}", "\u{2028}", "\u{2029}" }
-- A value that begins so was meant as YAML, so its text is not what its writer meant.
local SYNTAX_START = "^[\"'%[{|>&*!]"

---@param content string UTF-8, as any editor may have saved it
---@return SplitFile
function front_matter.split(content)
  local cleaned = text.clean(content)
  local lines = cleaned:gsub("\r", "\n") .. "\n"
  local blank_start, head_at = lines:match("^(%s*)%-%-%-[ \t]*()\n")
  if not head_at then
    return { body = text.trim(lines), slip = "it has no front matter" }
  end
  local head_end, body_at = lines:find(CLOSING, head_at)
  if not head_end then
    return { body = text.trim(lines), unclosed = true }
  end
  local split = {
    head = blank_start:gsub("[^\n]", "") .. lines:sub(head_at, head_end),
    body = text.trim(lines:sub(body_at + 1)),
  }
  if cleaned:sub(1, body_at):find("\r", 1, true) then
    split.slip = "its lines end in CR alone"
  elseif not (lines:find("^%-%-%-\n") and lines:sub(head_end, body_at) == "\n---\n") then
    split.slip = "there is blank space before or after a ---"
  end
  return split
end

---@param value string
---@return string
local function double_quoted(value)
  return (text.quote(value):gsub("\u{FFFE}", "\\uFFFE"):gsub("\u{FFFF}", "\\uFFFF"))
end

---Writes one top-level entry anew, if libyaml refuses it and its meaning is plain all the same.
---@param entry string a line, and the indented ones after it
---@return string entry with as many lines
---@return string? slip
local function mend_entry(entry)
  local key, written = entry:match("^([%w_-]+)[ \t]*:(.*)")
  if not key or (yaml.parse(entry) or {}).kind == "mapping" then
    return entry
  end
  local value = text.trim((written:gsub("^\u{A0}", ""):gsub("^\u{3000}", "")))
  -- Earlier plugins wrote JSON strings, which DSH reads. They may hold what libyaml does not admit,
  -- such as half a surrogate pair.
  local decoded = value:find('^"') and json.decode(value)
  local slip = ("its %s is not valid YAML; put it in double quotes, after a space"):format(key)
  if type(decoded) == "string" then
    value = decoded
  elseif value:find(SYNTAX_START) then
    return entry
  end
  local mended = ("%s: %s%s"):format(key, double_quoted(value), (entry:gsub("[^\n]", "")))
  if decoded and written:find("^%s") then
    return mended
  end
  return mended, slip
end

---@param head string
---@return string mended
---@return string? slip the first
local function mend(head)
  local entries, first_slip, from = {}, nil, 1
  while from <= #head do
    local last = head:find("\n%S", from) or #head
    local entry, slip = mend_entry(head:sub(from, last))
    table.insert(entries, entry)
    first_slip, from = first_slip or slip, last + 1
  end
  return table.concat(entries), first_slip
end

---libyaml reads YAML 1.1, and DSH 1.2, in which these are no line breaks and a tab may stand in a
---blank line or before a comment.
---@param head string
---@return string
local function for_libyaml(head)
  for _, line_break in ipairs(LINE_BREAKS_OF_YAML_1_1) do
    head = head:gsub(line_break, " ")
  end
  return (
    head:gsub("\n([ \t]+)(#?)()", function(indent, comment, next_at)
      if comment ~= "" then
        return "\n" .. indent:gsub("\t", " ") .. comment
      end
      return head:sub(next_at, next_at) == "\n" and "\n" or nil
    end)
  )
end

---libyaml lets quoted text go on in a line that is not indented.
---@param head string valid to libyaml
---@return string? slip
local function unindented_quote(head)
  local start = head:find("\ndescription:[ \t]*[\"']")
  local line_end = start and head:find("\n[^ \n]", start + 1)
  if start and line_end and not yaml.parse(head:sub(start, line_end)) then
    return "its description goes on in a line that is not indented"
  end
  return nil
end

---@class ReadHead
---@field fields table<string, YamlNode>
---@field slip? string what keeps DSH from reading them

---@param head string
---@return ReadHead? read
---@return string? problem
function front_matter.read(head)
  head = for_libyaml(head)
  local root, problem, line = yaml.parse(head)
  local slip
  if not (root and root.kind == "mapping") then
    head, slip = mend(head)
    root, problem, line = yaml.parse(head)
  end
  if not root then
    local place = line and (" at line %d"):format(line) or ""
    return nil, ("its front matter is not valid YAML%s: %s"):format(place, problem)
  elseif root.kind ~= "mapping" and root.kind ~= "empty" then
    return nil, "its front matter is not made of `key: value` lines"
  end
  return { fields = root.fields or {}, slip = slip or unindented_quote(head) }
end

return front_matter
