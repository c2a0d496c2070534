-- What is assigned to a name such as `password`, and whether that is the secret itself or only
-- code that gets it from somewhere.

---@class AssignedValue
---@field text string without its quotes
---@field start integer
---@field form "quoted"|"setting"|"argument"|"other" A setting is `NAME=value`, as in a .env file or
---a flag. An argument looks the same, but stands where code could.
---@field quote? string
---@field is_closed? boolean its line has the closing quote

local values = { SHORTEST = 6 }

local LONGEST_NAME = 64

---@param source string
---@param first integer where the name's last word starts
---@return boolean
local function names_setting(source, first)
  if source:find("^%u%u", first) then
    return true
  end
  local name, before =
    source:sub(math.max(1, first - LONGEST_NAME), first - 1):reverse():match("^([%w_-]*)(.?)")
  return before == "" or before == "\n" or name:sub(-2) == "--"
end

---@param source string
---@param at integer
---@return AssignedValue?
local function quoted_at(source, at)
  local escape, quote, start = source:match("^(\\?)([\"'`])()", at)
  if not quote then
    return nil
  end
  local inside, following = source:match("^([^\n" .. quote .. "]*)(.?)", start)
  inside = escape ~= "" and inside:gsub("\\$", "") or inside
  return {
    text = inside,
    start = start,
    form = "quoted",
    quote = quote,
    is_closed = following == quote,
  }
end

---@param source string
---@param first integer where the name's last word starts
---@param after integer the byte after it
---@return AssignedValue? value nil if nothing is assigned there
function values.after(source, first, after)
  local at = source:match("^\\?[\"']?[ \t]*[:=][=>]?[ \t]*()", after)
  if not at or source:find("^[ \t]*==", after) then
    return nil
  end
  local quoted = quoted_at(source, at)
  if quoted then
    return quoted
  end
  local is_tight = source:find("^=[^%s=>]", after)
  if is_tight and names_setting(source, first) then
    -- A password may hold any punctuation, but what ends the word belongs to the text around it.
    local word = source:match("^[^%s\"'`]*", at)
    return { text = word:match("^.*[^,;)\\]") or "", start = at, form = "setting" }
  end
  local word, following = source:match("^([^%s\"'`,;&)]*)(.?)", at)
  local is_argument = is_tight and not following:find("[,;)]")
  return { text = word, start = at, form = is_argument and "argument" or "other" }
end

---@param value AssignedValue
---@return boolean
function values.is_redacted(value)
  local rest = value.text:gsub("^[Bb]earer ?", "")
  return rest == "" or rest:find("^%[redacted") ~= nil
end

---The quote ended a string, as in `print("password:", end="")`, and this is the code after it.
---@param value AssignedValue
---@return boolean
local function follows_string(value)
  local said = value.text
  local starts_as_code = said:find("^[,;)%]}+]") and (said:find(" ") or not value.is_closed)
  return (starts_as_code or said:find("^%s") or said:find("^%+[%a_.]+%+$")) ~= nil
end

---It says where the secret is: in a variable, a command's output or, in Markdown, a file.
---@param value AssignedValue
---@return boolean
local function is_reference(value)
  local said = value.text:gsub("^[Bb]earer ", "")
  if said:find(":-", 1, true) then -- a shell default, which may be the secret
    return false
  end
  local is_named = value.quote == "`" and (said:find("^%u+_[%u_]+$") or said:find("^[~.]/"))
  return (is_named or said:find("^%$[{(]") or said:find("^{{") or said:find("^%$[%u_]+$")) ~= nil
end

---@param value AssignedValue
---@return boolean
function values.is_literal(value)
  local said = value.text
  if value.form == "quoted" then
    return not (follows_string(value) or is_reference(value))
  elseif value.form == "other" or said:find("^[$%%{<(%[]") then
    return false
  elseif value.form == "argument" then
    return not (said:find("^[%a_.]+$") or said:find("[(%[]"))
  end
  -- A call ends with its brackets or goes on with a dot. A password just goes on.
  local arguments = said:match("^[%a_][%w_.]*([(%[].*)")
  return not arguments or arguments:find("^%b()[^.]") ~= nil or arguments:find("^%b[][^.]") ~= nil
end

return values
