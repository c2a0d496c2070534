local failure = require("base.failure")
local tables = require("base.tables")
local text = require("base.text")

local WRITE_JSON = { changed = false }
local ADDED_TO = { team = "", ["local"] = " for this clone", personal = " for all your projects" }
local PASS_ADVICE = {
  held = " What is held is not stored until /memory review and /memory accept.",
  failed = " The conversation is still pending. See %s.",
}

---@param typed string
---@param what string
---@return integer
local function number_in(typed, what)
  local number = typed:find("^%d+$") and math.tointeger(tonumber(typed))
  if not number then
    failure.usage("%s is not the number of %s", text.quote(typed), what)
  end
  return number --[[@as integer]]
end

---@param typed string
---@return Scope
local function parse_scope(typed)
  if not ADDED_TO[typed:lower()] then
    failure.usage("%s is not a scope; use team, local or personal", text.quote(typed))
  end
  return typed:lower()
end

---@type Parameter
local HELD_NUMBER = {
  name = "number",
  type = "integer?",
  terminal = "[NUMBER]",
  help = "That of a held reply",
  parse = function(typed)
    return typed ~= "" and number_in(typed, "a held reply") or nil
  end,
}

---@param written Written|Admitted
---@param id string? of the entry
---@return table data
local function write_data(written, id)
  local data = { changed = written.changed, warning = written.warning, id = id }
  if written.left_out and written.left_out[1] then
    data.gave_way, data.left_out = written.gave_way, written.left_out
  end
  return data
end

---@param project Project
---@return string line to follow what was done; "" if git has all that it needs
local function git_reminder(project)
  local merging = require("memory.merging")
  local names = merging.left_untracked(project)
  return names[1] and ("\n%s."):format(merging.describe_untracked(names)) or ""
end

---@param said string
---@param data { warning: string?, gave_way: LeftOut[]?, left_out: LeftOut[]? }
---@return string
local function with_warning(said, data)
  local full = data.left_out and require("memory.capacity").note(data.gave_way, data.left_out)
  for _, note in ipairs(tables.extend({ data.warning }, { full })) do
    said = ("%s\nNote: %s."):format(said, note)
  end
  return said
end

---@type Operation
local status = {
  word = "status",
  summary = "Show the memory's state",
  callers = "anyone",
  work = "blocking",
  terminal = false,
  slash = {
    "memory",
    "memory status",
    menu = {
      description = "Show or change the project's memory",
      hint = "[show | update | log | restore <n> | add <text> | forget <id> | why <id> | share | learn | review | accept | reject]",
      order = "status show update log restore add forget why share learn review accept reject",
    },
  },
  run = function(_, call)
    local seen = require("memory.overview").read(call.project)
    return { data = seen, failed = seen.state == "unreadable" }
  end,
  describe = function(seen)
    local overview = require("memory.overview")
    local lines = overview.state_lines(seen, #seen.entries)
    return table.concat(tables.extend(lines, overview.pass_lines(seen)), "\n")
  end,
}

---@type Operation
local show = tables.merge(status, {
  word = "show",
  summary = "Show the memory's state, and each entry with its id",
  json = { state = "unreadable", text = "", entries = {} },
  slash = { "memory show" },
  describe = function(seen, call)
    local lines, section = { (status.describe(seen, call)) }, nil
    for _, entry in ipairs(seen.entries) do
      if entry.section ~= section then
        section = entry.section
        table.insert(lines, section ~= "" and "\n## " .. section or "")
      end
      local scope = entry.scope ~= "team" and ("  (%s)"):format(entry.scope) or ""
      table.insert(lines, require("memory.document").item(entry.id .. "  ", entry.text .. scope))
    end
    local leaving = tables.pluck(seen.unshared_changes, "removed")
    if leaving[1] then
      table.insert(lines, "\nRetired or revised here, but not yet for the team:")
    end
    for _, entry in ipairs(leaving) do
      table.insert(lines, require("memory.document").item(entry.id .. "  ", entry.text))
    end
    return table.concat(lines, "\n")
  end,
})

---@type Operation
local update = {
  word = "update",
  summary = "Update the memory and the working context now",
  callers = "anyone",
  needs_session = true,
  stores_text = true,
  terminal = false,
  slash = {
    "context-update",
    "memory update",
    own_usage = true,
    menu = {
      description = "Update the memory and the working context from this conversation now",
      hint = "(no arguments)",
    },
  },
  run = function(_, call)
    local result = require("memory.schedule").consolidate(call.session, "request")
    return { data = result, failed = result.outcome == "failed" or result.outcome == "skipped" }
  end,
  describe = function(result, call)
    local said =
      require("memory.overview").outcome(result):gsub("^%l", string.upper):gsub("%.$", "")
    local log = require("project.errors").path(call.project)
    return said .. "." .. (PASS_ADVICE[result.outcome] or ""):format(log)
  end,
}

---@type Operation
local add = {
  word = "add",
  summary = "Remember one thing",
  parameters = {
    { name = "text", type = "string", terminal = "TEXT…", help = "What to remember" },
    {
      name = "section",
      type = "string?",
      terminal = "--section NAME",
      help = "Put it under this heading",
    },
    {
      name = "scope",
      type = "string?",
      terminal = "--scope SCOPE",
      in_slash = true,
      help = "team (the default), local for this clone, or personal for all your projects",
      parse = parse_scope,
    },
  },
  callers = "person", -- it skips the review of a pass, and reaches the whole team
  work = "blocking",
  stores_text = true,
  json = WRITE_JSON,
  slash = { "memory add <text>" },
  run = function(arguments, call)
    local by_hand, session = require("memory.by_hand"), call.session_id
    local written, id, redacted =
      by_hand.add(call.project, session, arguments.text, arguments.section, arguments.scope)
    return {
      data = tables.merge(write_data(written, id), { scope = written.scope }),
      extra = { redacted = redacted, reminder = git_reminder(call.project) },
    }
  end,
  describe = function(data, _, extra)
    if not data.changed then
      return with_warning("The memory already says that.", data)
    end
    local note = extra.redacted and ", with what looked like a secret redacted" or ""
    local said = ("Added entry %s%s%s."):format(data.id, ADDED_TO[data.scope], note)
    return with_warning(said .. extra.reminder, data)
  end,
}

---@type Operation
local forget = {
  word = "forget",
  summary = "Remove one entry",
  parameters = { { name = "id", type = "string", terminal = "ID", help = "The entry's id" } },
  callers = "person",
  work = "blocking",
  json = WRITE_JSON,
  slash = { "memory forget <id>" },
  run = function(arguments, call)
    local written, entry =
      require("memory.by_hand").forget(call.project, call.session_id, arguments.id)
    local extra = { text = entry.text, reminder = git_reminder(call.project) }
    return { data = write_data(written, entry.id), extra = extra }
  end,
  describe = function(data, _, extra)
    return with_warning("Forgot: " .. extra.text .. extra.reminder, data)
  end,
}

---@type Operation
local accept = {
  word = "accept",
  summary = "Apply a held reply",
  parameters = { HELD_NUMBER },
  callers = "person",
  work = "blocking",
  stores_text = true,
  json = WRITE_JSON,
  slash = { "memory accept [<n>]" },
  run = function(arguments, call)
    local reached = require("memory.verdict").accept(call.project, arguments.number)
    local written = assert(reached.written)
    local extra = { done = written.done, skipped = written.skipped, context = reached.context }
    return { data = write_data(written), extra = extra }
  end,
  describe = function(data, _, extra)
    local notes =
      { data.changed and require("memory.patch").summary(extra.done) or "no entry changed" }
    if extra.context then
      table.insert(notes, "working context rewritten")
    end
    if extra.skipped > 0 then
      table.insert(notes, extra.skipped .. " skipped")
    end
    return with_warning(("Accepted: %s."):format(table.concat(notes, "; ")), data)
  end,
}

---@type Operation
local reject = {
  word = "reject",
  summary = "Discard a held reply",
  parameters = { HELD_NUMBER },
  callers = "person",
  work = "blocking",
  json = {},
  slash = { "memory reject [<n>]" },
  run = function(arguments, call)
    return { data = { retry = require("memory.verdict").reject(call.project, arguments.number) } }
  end,
  describe = function(data)
    return data.retry and "Rejected. The next pass reads that conversation once more."
      or "Rejected. That conversation is not read again."
  end,
}

---@type Operation
return {
  summary = "Show or change what the project remembers",
  details = "With no command, shows the memory's state and each entry with its id.",
  members = {
    status,
    show,
    update,
    add,
    forget,
    "why",
    "share",
    "learn",
    "log",
    "restore",
    "review",
    accept,
    reject,
    "request",
  },
  default = "show",
}
