local catalog = require("operation.catalog")
local failure = require("base.failure")
local tables = require("base.tables")
local text = require("base.text")

local DEFAULT_LIMIT = 10
local MAX_LIMIT = 200
local HIGHLIGHT, BOLD, PLAIN = "\27[1;33m", "\27[1m", "\27[0m"
local SPEAKERS =
  { user = "user", assistant = "assistant", call = "tool call", tool = "tool result" }

---A session or an agent is answered promptly, and anyone else completely.
---@async
---@param query string
---@param limit integer?
---@param call Call
---@return Found
local function find(query, limit, call)
  local search = require("search")
  if limit and (limit < 1 or limit > MAX_LIMIT) then
    failure.usage("--limit takes a whole number from 1 to %d", MAX_LIMIT)
  elseif call.session then
    call.session:prepare_files()
  end
  if call.session or call.view == "tool" then
    return search.promptly(call.project, query, limit, call.client)
  end
  return search.completely(call.project, query, limit or DEFAULT_LIMIT, function(bytes_left)
    if call.progress then
      call.progress(
        bytes_left and ("Indexing: %d MB to go"):format(math.ceil(bytes_left / 1e6)) or ""
      )
    end
  end)
end

---@param hit Hit
---@param styled boolean?
---@return string
local function describe_hit(hit, styled)
  local parts = { hit.session or hit.kind .. (hit.skill and " " .. hit.skill or "") }
  tables.extend(parts, { hit.date })
  tables.extend(parts, { hit.title })
  local origin = text.printable_line(table.concat(parts, " · "))
  local place = hit.path .. (hit.line and ":" .. hit.line or "")
  return ("%s\n  %s%s\n  %s"):format(
    styled and BOLD .. origin .. PLAIN or origin,
    hit.role and SPEAKERS[hit.role] .. (hit.abandoned and ", taken back: " or ": ") or "",
    require("search.snippet").printable(
      hit.marked,
      styled and HIGHLIGHT or "",
      styled and PLAIN or ""
    ),
    text.printable_line(place)
  )
end

---@type Operation
return {
  summary = "Search memory, skills and archived sessions",
  details = "A hit holds every word. There is no query syntax; put -- before a word like --force.",
  parameters = {
    { name = "query", type = "string", terminal = "WORDS…", help = "The words to find" },
    {
      name = "limit",
      type = "integer?",
      terminal = "--limit N",
      help = ("Show up to N hits (default: %d)"):format(DEFAULT_LIMIT),
      parse = catalog.parse_count,
    },
  },
  callers = "anyone",
  colours = true,
  json = { hits = {} },
  slash = { "context find <words>", own_usage = true },
  tool = {
    name = "project_search",
    is_read_only = true,
    policy = "prompts/search",
    parameters = { query = "parameter" },
    result = function(outcome, project)
      local found = tables.merge(outcome.data, { hits = outcome.extra })
      return require("search.present").tool_result(project, found)
    end,
  },
  run = function(arguments, call)
    local found = find(arguments.query, arguments.limit, call)
    return { data = require("search.present").data(found), extra = found.hits }
  end,
  describe = function(data, call, marked_hits)
    local blocks = tables.filter_map(marked_hits, function(hit)
      return describe_hit(hit, call.styled)
    end)
    blocks[1] = blocks[1] or "No matches."
    if data.behind > 0 then
      local notice =
        "The index is still behind (%s to go), so there may be more. Search again shortly."
      table.insert(blocks, notice:format(text.count(data.behind, "file")))
    end
    for _, problem in ipairs(data.problems) do
      table.insert(blocks, "Not searched to its end: " .. text.printable(problem))
    end
    return table.concat(blocks, "\n\n")
  end,
}
