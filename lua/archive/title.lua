-- A session's title: the last one that the host gave it, else the first thing a person said.
local hosts = require("hosts")
local json = require("base.json")
local redact = require("redact")
local tables = require("base.tables")
local text = require("base.text")

---Uncut and not redacted.
---@class TitleClues
---@field given? string
---@field first_message? string

local title = {}

---How much of each string in an event is looked at: enough to hold a whole secret that starts
---within the title, so that redaction still recognises it.
title.CLUE_BYTES = 32768

---An event that is longer even then is not decoded.
title.MAX_EVENT_BYTES = 1024 * 1024

local MAX_CHARS = 160
local UNTITLED = "Untitled session"
local COLOUR_CODE = "\27%[[%d;]*m"
local SEPARATORS =
  { "%c", "\u{85}", "\u{A0}", "\xE2\x80[\x80-\x8A\xA8\xA9\xAF]", "\u{3000}", "\u{FEFF}" }

---@param value string
---@return string
local function on_one_line(value)
  for _, separator in ipairs(SEPARATORS) do
    value = value:gsub(separator, " ")
  end
  return text.collapse(value)
end

---@param clues TitleClues
---@param writers Host[] of the log
---@return fun(line: string, kind: string) collect fills `clues` from its titles and prompts
function title.collector(clues, writers)
  local is_title = tables.set(hosts.record_types(writers, "title"))
  return function(line, kind)
    if is_title[kind] then
      local given = hosts.decode(writers, "title", (json.decode(line)))
      if given and on_one_line(given) ~= "" then
        clues.given = given
      end
    elseif not clues.first_message then
      local message = hosts.decode(writers, "message", (json.decode(line)))
      if message and message.role == "user" then
        clues.first_message = message.text
      end
    end
  end
end

---@param project Project
---@param clues TitleClues
---@return string title
---@return string? withheld why there is none, when the team's redaction could not be applied
function title.of(project, clues)
  local clue = clues.given or clues.first_message
  if not clue then
    return UNTITLED
  end
  local plain = text.head(clue, title.CLUE_BYTES):gsub(COLOUR_CODE, "")
  local redacted, withheld = redact.attempt(project, plain)
  local line = withheld and "" or on_one_line(redacted)
  return line == "" and UNTITLED or text.ellipsize(line, MAX_CHARS), withheld
end

return title
