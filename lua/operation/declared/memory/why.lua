local text = require("base.text")

local ORIGINS = {
  pass = "Learned by a pass",
  review = "Accepted after review",
  tool = "Remembered by an agent",
  add = "Added by a person",
  edit = "Written into MEMORY.md by hand",
  checkout = "It came through git, and `git blame` on MEMORY.md names the commit. First seen",
}
local UNKNOWN_ORIGIN = "It was in the memory as Watchkeep found it"
local SPEAKERS = { user = "The user said", assistant = "The agent said", tool = "A tool gave" }

---@param source TracedSource
---@return string
local function origin_of(source)
  local origin = ORIGINS[source.by]
  if not origin then
    return UNKNOWN_ORIGIN .. "; if that file is committed, `git blame` says more."
  end
  local when = source.time and " on " .. source.time:sub(1, #"YYYY-MM-DD") or ""
  local where = source.session and ", from session " .. source.session or ""
  return text.escape(origin .. when .. where) .. "."
end

---@param source TracedSource
---@return string?
local function quotation_of(source)
  local quotation = source.quotation
  if quotation then
    local note = quotation.cited and ""
      or " (the closest passage; the model cited none that is there)"
    return ("%s%s:\n  %s"):format(SPEAKERS[quotation.speaker], note, text.quote(quotation.text))
  elseif source.by == "pass" or source.by == "review" then
    return "No words of the session were found to bear it out."
  end
  return nil
end

---@type Operation
return {
  summary = "Show where an entry came from",
  parameters = { { name = "id", type = "string", terminal = "ID", help = "The entry's id" } },
  callers = "anyone",
  work = "blocking",
  json = {},
  slash = { "memory why <id>" },
  run = function(arguments, call)
    return { data = require("memory.why")(call.project, arguments.id) }
  end,
  describe = function(entry)
    local source = entry.source
    local lines = { origin_of(source), ("%s  %s"):format(entry.id, entry.text) }
    table.insert(lines, quotation_of(source))
    table.insert(lines, source.log and "The whole session: " .. text.escape(source.log))
    return table.concat(lines, "\n")
  end,
}
