-- Which entries a pass is shown when the model's window cannot hold them all: those that the
-- conversation is likeliest to repeat or correct.
local tables = require("base.tables")
local text = require("base.text")
local words_in = require("base.words")

local selection = {}

-- First guesses at what a script puts around an entry. `window.spare` measures the real prompt.
local ID_TOKENS = 6
local MISSING_NOTE_TOKENS = 70

---A word that few entries have says more than one that many have.
---@param entries PromptEntry[]
---@param conversation string
---@return number[] scores
local function relevance(entries, conversation)
  local spoken, holders = words_in(conversation), {}
  local shared = tables.filter_map(entries, function(entry)
    local words = tables.common_keys(words_in(entry.text), spoken)
    for _, word in ipairs(words) do
      holders[word] = (holders[word] or 0) + 1
    end
    return words
  end)
  return tables.filter_map(shared, function(words)
    local score = 0
    for _, word in ipairs(words) do
      score = score + 1 / holders[word]
    end
    return score
  end)
end

---@param entry PromptEntry
---@return integer
local function tokens_of(entry)
  local tokens = ID_TOKENS + text.tokens(entry.text)
  if entry.missing then
    return tokens + MISSING_NOTE_TOKENS + text.tokens(table.concat(entry.missing, '", "'))
  end
  return tokens
end

---@param entries PromptEntry[]
---@return integer tokens that they take in a prompt, roughly
function selection.tokens(entries)
  local tokens, section = 0, nil
  for _, entry in ipairs(entries) do
    tokens = tokens + tokens_of(entry)
    if entry.section ~= section then
      section, tokens = entry.section, tokens + text.tokens("\n\n## " .. entry.section)
    end
  end
  return tokens
end

---Entries are never cut: a revision of half an entry would lose the other half.
---@param entries PromptEntry[]
---@param conversation string
---@param max_tokens integer
---@return PromptEntry[] chosen in their own order
function selection.within(entries, conversation, max_tokens)
  if selection.tokens(entries) <= max_tokens then
    return entries
  end
  local scores, order = relevance(entries, conversation), {}
  for position in ipairs(entries) do
    order[position] = position
  end
  table.sort(order, function(a, b)
    if scores[a] ~= scores[b] then
      return scores[a] > scores[b]
    elseif (entries[a].missing == nil) ~= (entries[b].missing == nil) then
      return entries[a].missing ~= nil
    end
    return a < b
  end)
  local is_chosen, has_section = {}, {}
  for _, position in ipairs(order) do
    local entry = entries[position]
    local tokens = has_section[entry.section] and tokens_of(entry) or selection.tokens({ entry })
    if tokens <= max_tokens then
      is_chosen[entry], has_section[entry.section], max_tokens = true, true, max_tokens - tokens
    end
  end
  return tables.filter(entries, function(entry)
    return is_chosen[entry]
  end)
end

return selection
