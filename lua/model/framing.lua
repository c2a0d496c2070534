-- Keeps data inside its section of a prompt.
local glyphs = require("model.glyphs")

local framing = {}

---@param name string
---@return string
local function letters_of(name)
  return (name:gsub("[ _-]", ""))
end

---@param after string what follows a bracket
---@return string name
---@return integer next_at past any white space after the name
local function name_in(after)
  return after:match("^[%s/\\]*([%w_-]*)%s*()")
end

---@param after string what follows a bracket, as `glyphs.read` gives it
---@param tags table<string, true>
---@return boolean spelt it has a tag's letters and a closing bracket, however they are spaced
local function spells_tag(after, tags)
  local words, next_at = after:match("^[ /\\]*([%w_ -]*)()")
  if not (after:find("^>", next_at) or after:find("^»", next_at)) then
    return false
  end
  local letters = letters_of(words)
  for tag in pairs(tags) do
    if #letters <= #tag and letters == letters_of(tag) then
      return true
    end
  end
  return false
end

---@param bracket string an opening one, or its look-alike
---@param after string up to the next such bracket
---@param tags table<string, true>
---@return boolean
local function passes_for_tag(bracket, after, tags)
  if bracket == "<" then
    local name, next_at = name_in(after)
    if tags[name:lower()] then
      return true
    elseif after:find("^/") and tags[name:lower():gsub("_", "-")] then
      return true
    elseif after:find("^>", next_at) then
      return false -- plainly another name, as in List<UserMessage>
    end
  end
  local read = glyphs.read(after)
  if glyphs.read(bracket) == "«" and not read:find("^ *[/\\]") then
    return false -- a quotation, or the title of a book
  end
  -- Every script has marks of its own that hardly show, and no table lists them all.
  local bare = read:gsub("[\x80-\xFF]+", "")
  return tags[name_in(read)]
    or spells_tag(read, tags)
    or bare:find("^ */") ~= nil and spells_tag(bare, tags)
end

---Makes text unable to open or close a prompt's sections, or to look as if it did: the bracket
---becomes `&lt;`. Any other markup stays as it is.
---@param source string
---@param tags table<string, true> the sections' tag names, in lower case
---@return string
function framing.escape_tags(source, tags)
  local parts, copied = {}, 0
  local at, bracket = glyphs.find_bracket(source, 1)
  while at and bracket do
    local next_at, next_bracket = glyphs.find_bracket(source, at + #bracket)
    local after = source:sub(at + #bracket, (next_at or 0) - 1)
    local revealed = glyphs.reveal(after)
    if
      passes_for_tag(bracket, after, tags)
      or revealed ~= after and passes_for_tag(bracket, revealed, tags)
    then
      table.insert(parts, source:sub(copied + 1, at - 1) .. "&lt;")
      copied = at + #bracket - 1
    end
    at, bracket = next_at, next_bracket
  end
  return table.concat(parts) .. source:sub(copied + 1)
end

---One section of a prompt, which the text in it cannot leave.
---@param tag string
---@param source string
---@param tags table<string, true> all the prompt's tag names, in lower case
---@return string
function framing.enclose(tag, source, tags)
  assert(tags[tag], tag)
  return ("<%s>\n%s\n</%s>"):format(tag, framing.escape_tags(source, tags), tag)
end

---@param tag string
---@param prompt string
---@return string[] sources of each such section that `enclose` made, still escaped
function framing.contents(tag, prompt)
  local opening, closing, found, from = ("<%s>\n"):format(tag), ("\n</%s>"):format(tag), {}, 1
  while true do
    local _, opened = prompt:find(opening, from, true)
    local closed = opened and prompt:find(closing, opened, true)
    if not closed then
      return found
    end
    table.insert(found, prompt:sub(opened + 1, closed - 1))
    from = closed
  end
end

return framing
