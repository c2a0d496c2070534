-- The parts of a Markdown file whose lines are not Markdown: front matter, fenced code, comments
-- and raw HTML. The rules are CommonMark's, except that a block which never ends is ordinary text.
local tables = require("base.tables")
local text = require("base.text")

local blocks = {}

local RAW_TAGS = tables.set({ "pre", "script", "style", "textarea" })
local FRONT_MATTER = {
  { opening = "^%-%-%-[ \t]*\n", key = "^[%w_\"'\128-\255-]+:%s", closing = "\n%-%-%-[ \t]*\n" },
  { opening = "^%+%+%+[ \t]*\n", key = "^[%w_\"'.-]+ *=", closing = "\n%+%+%+[ \t]*\n" },
}

---@param source string trimmed
---@return string front_matter with its last newline; "" if there is none
---@return string rest
function blocks.split_front_matter(source)
  for _, form in ipairs(FRONT_MATTER) do
    local _, opened = source:find(form.opening)
    if opened and source:find(form.key, opened + 1) then
      local ended = source .. "\n"
      local _, closed = ended:find(form.closing, opened)
      if closed then
        return ended:sub(1, closed), source:sub(closed + 1)
      end
    end
  end
  return "", source
end

---@param line string
---@return string? marker with the space around it
function blocks.list_marker(line)
  return line:match("^ ? ? ?[-*+][ \t]+") or line:match("^ ? ? ?%d+[.)][ \t]+")
end

---@param line string
---@return string? fence
---@return string rest of the line
local function fence_of(line)
  local fence, rest = line:match("^ ? ? ?(```+)([^`]*)$")
  if fence then
    return fence, rest
  end
  return line:match("^ ? ? ?(~~~+)(.*)")
end

---@param line string
---@return string? ending "fence", or the text that ends the block which this line opens
local function ending_of(line)
  if fence_of(line) then
    return "fence"
  elseif line:find("^ ? ? ?<!%-%-") then
    return "-->"
  end
  local tag = (line:match("^ ? ? ?<(%a+)%f[%s>\0]") or ""):lower()
  if RAW_TAGS[tag] then
    return "</" .. tag .. ">"
  end
  return nil
end

---@param lines string[]
---@param first integer
---@param ending string
---@return integer? last
local function find_end(lines, first, ending)
  local opening = fence_of(lines[first])
  for number = first, #lines do
    if opening then
      local fence, rest = fence_of(lines[number])
      if number > first and fence and text.starts_with(fence, opening) and text.is_blank(rest) then
        return number
      end
    elseif lines[number]:lower():find(ending, 1, true) then
      return number
    end
  end
  return nil
end

---Blocks inside a list item are left out: their lines are indented, so they stay in the item.
---@param lines string[]
---@return table<integer, integer> last_lines by first line
function blocks.find(lines)
  local last_lines, endless = {}, {}
  local number, in_item = 1, false
  while number <= #lines do
    local line = lines[number]
    if not (text.is_blank(line) or in_item and (line:find("^  ") or line:find("^\t"))) then
      local ending = ending_of(line)
      local runs_on = in_item
        and not (ending or line:find("^#") or text.is_blank(lines[number - 1]))
      in_item = runs_on or blocks.list_marker(line) ~= nil
      if ending and not endless[ending] then
        last_lines[number] = find_end(lines, number, ending)
        endless[ending] = not last_lines[number] -- looking again would take quadratic time
      end
    end
    number = (last_lines[number] or number) + 1
  end
  return last_lines
end

return blocks
