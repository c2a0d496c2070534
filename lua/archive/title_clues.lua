-- Collects what a session's title is made from. Kept apart from the title, so that the job which
-- reads a log does not have to load redaction.
local hosts = require("hosts")
local json = require("base.json")
local tables = require("base.tables")
local text = require("base.text")

---Uncut and not redacted.
---@class TitleClues
---@field given? string
---@field is_chosen? boolean a person gave it
---@field first_message? string

local title_clues = {}

---How much of each string in an event is looked at: enough to hold a whole secret that starts
---within the title, so that redaction still recognises it.
title_clues.MAX_BYTES = 32768

---An event that is longer even then is not decoded.
title_clues.MAX_EVENT_BYTES = 1024 * 1024

local SEPARATORS =
  { "%c", "\u{85}", "\u{A0}", "\xE2\x80[\x80-\x8A\xA8\xA9\xAF]", "\u{3000}", "\u{FEFF}" }

---@param value string
---@return string
function title_clues.on_one_line(value)
  for _, separator in ipairs(SEPARATORS) do
    value = value:gsub(separator, " ")
  end
  return text.collapse(value)
end

---@param clues TitleClues
---@param header SessionHeader the log's
---@return fun(line: string, kind: string): string[]? collect fills `clues` from its titles and prompts, and gives the types that it still wants
function title_clues.collector(clues, header)
  local host = hosts.named(header.host)
  local title_types = hosts.record_types(host, "title")
  local is_title = tables.set(title_types)
  return function(line, kind)
    if is_title[kind] then
      local given, is_chosen = host.title(json.decode(line) or {})
      if given and title_clues.on_one_line(given) ~= "" and (is_chosen or not clues.is_chosen) then
        clues.given, clues.is_chosen = given, is_chosen
      end
    end
    if not clues.first_message then
      local message = host.message(json.decode(line) or {}, header)
      if message and message.role == "user" then
        clues.first_message = message.text
      end
    end
    return clues.first_message and title_types or nil
  end
end

return title_clues
