-- Makes the mended copy of a log, and checks it.
local failure = require("base.failure")
local jsonl = require("core.jsonl")
local lineage = require("handoff.lineage")
local records = require("hosts.dsh.records")
local sources = require("hosts.dsh.sources")
local splice = require("core.splice")

local rewrite = {}

---The next handoff needs facts that the mended source has no room for.
---@param source LoggedSource
local function save_lineage(source)
  local handoff = sources.message_of(source)
  if handoff then
    failure.check(lineage.save(handoff.text, handoff.lineage))
  end
end

---@param log DshLog
---@param output integer the descriptor of an empty file
function rewrite.write(log, output)
  local reader <close> = failure.check(sources.open(log))
  local copy <close> = failure.check(splice.open(log.path, log.format, output))
  local saved
  for line, event_type, _, offset in reader.next, reader do
    for _, source in ipairs(sources.refused_in(line, event_type)) do
      -- A handoff is logged when it is queued, and again when it is sent.
      if source.kind == records.HANDOFF_KIND and source.message ~= saved then
        save_lineage(source)
        saved = source.message
      end
      if sources.is_ours(source.kind) then
        local mended = sources.mended(source.json)
        failure.check(copy:replace(offset + source.offset, #source.json, mended))
      end
    end
  end
  failure.check(copy:finish())
end

---Throws unless the copy decodes to the log's events, with our sources mended.
---@param log DshLog
---@param copy string its path
function rewrite.verify(log, copy)
  local options = { format = log.format, keys = records.KEYS, torn = true }
  local old <close> = failure.check(jsonl.open(log.path, options))
  local new <close> = failure.check(jsonl.open(copy, options))
  for line, event_type, number in old.next, old do
    if not sources.is_mended_copy(line, event_type, (new:next())) then
      failure.raise("the mended copy differs from it at line %d", number)
    end
  end
  failure.check(not new:next(), "the mended copy has more lines than it")
end

return rewrite
