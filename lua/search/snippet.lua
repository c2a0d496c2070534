-- Cuts a passage down to the stretch that shows its matches best. SQLite's own snippet() takes
-- time in the square of the matches, and counts tokens, of which Chinese has one a character.
local text = require("base.text")

local snippet = {}

---What a match stands between: bytes that valid UTF-8 never holds.
snippet.OPEN, snippet.CLOSE = "\xFE", "\xFF"

local MATCH = "()" .. snippet.OPEN .. "([^" .. snippet.CLOSE .. "]*)"
local REACH_BYTES = 200 -- within which matches count as standing together
local MOST_BYTES_A_CHAR = 4

---The earliest match with the most different matches within reach after it.
---@param marked string
---@param enough integer how many different ones end the search
---@return integer byte
local function best_start(marked, enough)
  local starts, words, counts = {}, {}, {}
  local oldest, variety, best, best_variety = 1, 0, 1, 0
  for at, match in marked:gmatch(MATCH) do
    local word = match:lower()
    starts[#starts + 1], words[#words + 1] = at, word
    counts[word] = (counts[word] or 0) + 1
    variety = variety + (counts[word] == 1 and 1 or 0)
    while at - starts[oldest] > REACH_BYTES do
      local left = words[oldest]
      counts[left], oldest = counts[left] - 1, oldest + 1
      variety = variety - (counts[left] == 0 and 1 or 0)
    end
    if variety >= enough then
      return starts[oldest]
    elseif variety > best_variety then
      best, best_variety = starts[oldest], variety
    end
  end
  return best
end

---@param marked string a whole passage, with its matches marked
---@param word_count integer of the query
---@param limits SearchLimits
---@return string marked on one line
function snippet.of(marked, word_count, limits)
  local lead_chars = math.min(limits.lead_chars, limits.snippet_chars // 2)
  -- More than is shown, since white space is collapsed.
  local slack_bytes = MOST_BYTES_A_CHAR * limits.snippet_chars + lead_chars
  local start = best_start(marked, word_count)
  local from = utf8.offset(marked, 0, math.max(1, start - slack_bytes))
  local after = utf8.offset(marked, 0, math.min(#marked + 1, start + slack_bytes))
  local before = marked:sub(from, start - 1):gsub("%s+", " "):gsub("^ ", "")
  local lead = text.tail(before, lead_chars)
  local rest = text.collapse(marked:sub(start, after - 1)) .. (after <= #marked and "…" or "")
  lead = (from > 1 or #lead < #before) and "…" .. lead or lead
  rest = text.ellipsize(rest, limits.snippet_chars - text.length(lead))
  local unclosed = rest:find(snippet.OPEN .. "[^" .. snippet.CLOSE .. "]*$")
  return lead .. rest .. (unclosed and snippet.CLOSE or "")
end

---@param marked string
---@return string
function snippet.plain(marked)
  return (marked:gsub("[" .. snippet.OPEN .. snippet.CLOSE .. "]", ""))
end

---Safe for a terminal.
---@param marked string
---@param open string put before each match
---@param close string and after it
---@return string
function snippet.printable(marked, open, close)
  local safe = marked:gsub("[^" .. snippet.OPEN .. snippet.CLOSE .. "]+", text.printable)
  return (safe:gsub(snippet.OPEN, open):gsub(snippet.CLOSE, close))
end

return snippet
