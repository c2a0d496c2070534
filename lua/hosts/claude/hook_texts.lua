-- What hooks have added to a transcript since its last compaction.
local fs = require("base.fs")
local json = require("base.json")
local jsonl = require("core.jsonl")
local table_or_empty = require("hosts.message").table_or_empty
local tables = require("base.tables")

local OPTIONS = { keys = { type = { "type" } }, types = { "attachment", "system" } }

---@type HookTextReader
local function read(transcript)
  local reader <close> = jsonl.open(transcript, OPTIONS)
  if not reader then
    return {}
  end
  local texts = {}
  for line in reader.next, reader do
    local record = table_or_empty(json.decode(line))
    local attachment = table_or_empty(record.attachment)
    if record.subtype == "compact_boundary" then
      texts = {}
    elseif attachment.type == "hook_additional_context" then
      tables.extend(texts, tables.filter_map(table_or_empty(attachment.content), tostring))
    end
  end
  return texts
end

---A fork's transcript appears only after its first prompt, and at first holds bookkeeping alone.
---@param transcript string
---@return boolean
local function has_history(transcript)
  local reader <close> = jsonl.open(transcript, { keys = OPTIONS.keys, types = { "assistant" } })
  return reader ~= nil and fs.read_end(transcript, 1) == "\n" and reader:next() ~= nil
end

return { read = read, has_history = has_history }
