-- A session's title: the last one that the host gave it, else the first thing a person said.
local redact = require("redact")
local text = require("base.text")
local title_clues = require("archive.title_clues")

local title = {}

local MAX_CHARS = 160
local UNTITLED = "Untitled session"
local COLOUR_CODE = "\27%[[%d;]*m"

---@param project Project
---@param clues TitleClues
---@return string title
---@return string? withheld why there is none, when the team's redaction could not be applied
function title.of(project, clues)
  local clue = clues.given or clues.first_message
  if not clue then
    return UNTITLED
  end
  local plain = text.head(clue, title_clues.MAX_BYTES):gsub(COLOUR_CODE, "")
  local redacted, withheld = redact.attempt(project, plain)
  if withheld then
    return UNTITLED, withheld
  end
  local line = title_clues.on_one_line(redacted)
  return line == "" and UNTITLED or text.ellipsize(line, MAX_CHARS)
end

return title
