-- The bodies of here-documents, which begin on the line after their operators.
local words = require("shell.bash.words")

local heredocs = {}

local BACKSLASH = ("\\"):byte()

---@param source ShellSource
---@param word ShellWord
---@return string delimiter, boolean quoted
local function delimiter_of(source, word)
  if type(word) == "string" then
    return word, false
  end
  local texts, quoted = {}, false
  for index, part in ipairs(word) do
    texts[index] = part.text or source.scene:give_up()
    quoted = quoted or part.quoted == true
  end
  return table.concat(texts), quoted
end

---@param text string
---@param newline integer
---@return boolean
local function is_continued(text, newline)
  local at = newline - 1
  while text:byte(at) == BACKSLASH do
    at = at - 1
  end
  return (newline - at) % 2 == 0
end

---As in bash, the end of the text ends a body too.
---@param source ShellSource at the body, and afterwards past its delimiter
---@param redirection ShellRedirection
local function read_body(source, redirection)
  local text, start = source.text, source.at
  local delimiter, quoted = delimiter_of(source, redirection.target)
  local strips, size = redirection.operator == "<<-", #delimiter
  local line, continued = start, false
  source.at = #text + 1
  while line <= #text do
    local first = strips and text:match("^\t*()", line) or line
    local newline = text:find("\n", first, true) or #text + 1
    local after = first + size
    local fits = after == newline
      or (source.substituting and after < newline and text:sub(after, after) == ")")
    if fits and not continued and text:sub(first, after - 1) == delimiter then
      source.at = after == newline and after + 1 or after
      break
    end
    line, continued = newline + 1, not quoted and is_continued(text, newline)
  end
  local body = text:sub(start, line - 1)
  redirection.body = strips and body:gsub("^\t+", ""):gsub("\n\t+", "\n") or body
  if not quoted then
    redirection.expands = true
    -- Prose with a stray backquote is no syntax error: the command's files are opened all the same.
    source.scene:attempt(function()
      redirection.substitutions = words.substitutions_in(source, body)
    end)
  end
end

---@param source ShellSource just after a line's end
function heredocs.read_pending(source)
  for index, redirection in ipairs(source.pending) do
    read_body(source, redirection)
    source.pending[index] = nil
  end
end

return heredocs
