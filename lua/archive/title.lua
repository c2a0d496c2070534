-- A session's title: the last one that the host gave it, else the first thing a person said.
local redact = require("redact")
local text = require("base.text")
local title_clues = require("archive.title_clues")
local tuning = require("policy.tuning")

local title = {}

local COLOUR_CODE = "\27%[[%d;]*m"

---@param project Project
---@param clues TitleClues
---@return string title
---@return string? withheld why there is none, when the team's redaction could not be applied
function title.of(project, clues)
  local clue, untitled = clues.given or clues.first_message, tuning.labels(project).no_title
  if not clue then
    return untitled
  end
  local plain = text.head(clue, title_clues.MAX_BYTES):gsub(COLOUR_CODE, "")
  local redacted, withheld = redact.attempt(project, plain)
  if withheld then
    return untitled, withheld
  end
  local line = title_clues.on_one_line(redacted)
  return line == "" and untitled or text.ellipsize(line, tuning.archive(project).title_chars)
end

return title
