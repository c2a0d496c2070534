-- What hooks have added to a transcript since its last compaction.
local json = require("base.json")
local jsonl = require("core.jsonl")
local lineage = require("hosts.codex.lineage")
local table_or_empty = require("hosts.message").table_or_empty

---Hooks speak as the developer. So does Codex itself, but no user or tool.
---@param item any
---@param texts string[] is added to
local function gather(item, texts)
  item = table_or_empty(item)
  for _, part in ipairs(item.role == "developer" and table_or_empty(item.content) or {}) do
    table.insert(texts, tostring(table_or_empty(part).text))
  end
end

---@param link HistoryLink
---@param texts string[] those before it
---@return string[] texts
local function read_on(link, texts)
  local reader <close> = jsonl.open(link.path, {
    format = link.format,
    keys = { type = { "type" } },
    types = { "response_item", "compacted" },
  })
  if not reader then
    return texts
  end
  for line, kind, _, offset in reader.next, reader do
    if link.upto and offset >= link.upto then
      break
    elseif line:find('"developer"', 1, true) or kind == "compacted" then
      local payload = table_or_empty(table_or_empty(json.decode(line)).payload)
      if kind == "compacted" then
        texts = {}
      end
      for _, item in ipairs(table_or_empty(payload.replacement_history or { payload })) do
        gather(item, texts)
      end
    end
  end
  return texts
end

---@type HookTextReader
local function read(transcript)
  local texts = {}
  for _, link in ipairs(lineage.chain({ path = transcript })) do
    texts = read_on(link, texts)
  end
  return texts
end

return { read = read }
