-- What hooks have added to a transcript since its last compaction.
local json = require("base.json")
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

---@type HookTextReader
local function read(transcript)
  local texts = {}
  local function take(line, kind)
    if kind == "compacted" then
      texts = {}
    end
    if line:find('"developer"', 1, true) then
      local payload = table_or_empty(table_or_empty(json.decode(line)).payload)
      for _, item in ipairs(table_or_empty(payload.replacement_history or { payload })) do
        gather(item, texts)
      end
    end
  end
  for _, link in ipairs(lineage.chain({ path = transcript })) do
    lineage.each_line(link, { "response_item", "compacted" }, take)
  end
  return texts
end

return { read = read }
