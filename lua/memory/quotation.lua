-- Finds the words in a conversation that an entry rests on. A model may invent a quotation, so
-- what is returned is always cut from the conversation itself.
local render = require("session.render")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")
local words_in = require("base.words")

---@alias Speaker "user"|"assistant"|"tool"

---@class Quotation
---@field speaker Speaker
---@field text string
---@field cited boolean the model gave it; else it is the passage closest to the entry

local quotation = {}

---In the order of their authority.
local SPEAKERS = { "user", "assistant", "tool" }

---@param conversation string as `render.block` gives it
---@return table<Speaker, string[]> lines
local function lines_by_speaker(conversation)
  local lines, current = { user = {}, assistant = {}, tool = {} }, {}
  for _, line in ipairs(text.lines(conversation)) do
    local speaker = render.ROLE_UNDER[line]
    if speaker then
      current = lines[speaker]
    else
      table.insert(current, line)
    end
  end
  return lines
end

---@param lines table<Speaker, string[]>
---@param offered string
---@return Quotation?
local function as_cited(lines, offered)
  for _, speaker in ipairs(SPEAKERS) do
    if text.collapse(table.concat(lines[speaker], " ")):find(offered, 1, true) then
      return { speaker = speaker, text = offered, cited = true }
    end
  end
  return nil
end

---@param lines table<Speaker, string[]>
---@param entry string
---@param limits MemoryLimits
---@return Quotation? closest of the first speaker who has a passage that is close enough
local function closest(lines, entry, limits)
  local wanted = words_in(entry)
  local best, most_shared = nil, math.ceil(#tables.sorted_keys(wanted) * limits.quote_likeness) - 1
  for _, speaker in ipairs(SPEAKERS) do
    for _, line in ipairs(lines[speaker]) do
      for _, passage in ipairs(text.pieces(line, limits.quote_chars)) do
        local spoken = words_in(text.head(passage, limits.quote_chars))
        local shared = #tables.common_keys(wanted, spoken)
        if shared > math.max(0, most_shared) then
          best, most_shared = passage, shared
        end
      end
    end
    if best then
      return { speaker = speaker, text = text.collapse(best), cited = false }
    end
  end
  return nil
end

---@param project Project
---@param conversation string rendered, and so redacted
---@return fun(entry: string, offered: string?): Quotation?
function quotation.finder(project, conversation)
  local lines, limits = lines_by_speaker(conversation), tuning.memory(project)
  return function(entry, offered)
    offered = text.collapse(offered or "")
    local is_telling = text.length(offered) >= limits.least_quote_chars
    local found = is_telling and as_cited(lines, offered) or closest(lines, entry, limits)
    return found and tables.merge(found, { text = text.ellipsize(found.text, limits.quote_chars) })
  end
end

---Replaces what the model has cited for each entry by what the conversation bears out.
---@param project Project
---@param wanted Patch
---@param conversation string
function quotation.check(project, wanted, conversation)
  local find = quotation.finder(project, conversation)
  for _, operation in ipairs(tables.joined(wanted.add, wanted.revise)) do
    operation.quotation, operation.quote = find(operation.text, operation.quote), nil
  end
end

return quotation
