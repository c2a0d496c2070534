-- What a person can do with the memory, alike from `watchkeep memory` and from /memory. It blocks.
local clock = require("base.clock")
local context = require("memory.context")
local document = require("memory.document")
local failure = require("base.failure")
local history = require("memory.history")
local ledger = require("memory.ledger")
local memory = require("memory")
local operations = require("memory.operations")
local overview = require("memory.overview")
local redact = require("redact")
local tables = require("base.tables")
local text = require("base.text")
local verdict = require("memory.verdict")
local writer = require("memory.writer")

---@class ActionCall
---@field input string what follows the action's name
---@field session? string
---@field section? string
---@field limit? integer

---@type table<string, fun(project: Project, call: ActionCall): Outcome>
local actions = {}

local AUTHORS = {
  pass = "by a pass",
  review = "accepted after review",
  add = "added",
  forget = "forgotten",
  restore = "restored",
  edit = "edited by hand",
  checkout = "merged from git",
  file = "as first found",
  journal = "as first found",
  rotation = "as the journal was rotated",
}

---@param input string
---@param what string
---@return integer
local function number_in(input, what)
  local number = input:find("^%d+$") and math.tointeger(tonumber(input))
  if not number then
    failure.usage("%s is not the number of %s", text.quote(input), what)
  end
  return number --[[@as integer]]
end

---@param input string
---@return integer?
local function held_number(input)
  return input ~= "" and number_in(input, "a held reply") or nil
end

---@param entries Entry[]
---@return { id: string, text: string }[]
local function plain(entries)
  return tables.map(entries, function(entry)
    return { id = entry.id, text = entry.text }
  end)
end

---@param lines string[]
---@param sign string
---@param said string
local function add_line(lines, sign, said)
  lines[#lines + 1] = document.item(("  %s "):format(sign), said)
end

---@param written Written
---@param said string
---@param data? table
---@return Outcome
local function report(written, said, data)
  return {
    text = said .. (written.warning and "\nNote: " .. written.warning .. "." or ""),
    data = tables.merge(data or {}, { changed = written.changed, warning = written.warning }),
  }
end

function actions.status(project)
  local seen = overview.read(project)
  local lines = tables.extend(overview.state_lines(seen), overview.pass_lines(seen))
  return { data = seen, text = table.concat(lines, "\n"), failed = seen.state == "unreadable" }
end

function actions.show(project, call)
  local outcome, section = actions.status(project, call), nil
  local lines = { outcome.text }
  for _, entry in ipairs(outcome.data.entries) do
    if entry.section ~= section then
      section = entry.section
      lines[#lines + 1] = section ~= "" and "\n## " .. section or ""
    end
    lines[#lines + 1] = document.item(entry.id .. "  ", entry.text)
  end
  outcome.text = table.concat(lines, "\n")
  return outcome
end

function actions.log(project, call)
  local records, changes, lines = history.read(project), {}, {}
  local oldest = math.max(1, #records - (call.limit or #records) + 1)
  local differences = history.differences(records, oldest)
  for index = #differences, 1, -1 do
    local change = differences[index]
    local record, added, removed = change.record, change.added, change.removed
    changes[#changes + 1] = {
      number = record.number,
      time = record.ts,
      by = record.by,
      session = record.session,
      added = plain(added),
      removed = plain(removed),
    }
    local head = { record.number, record.ts or "unknown time", AUTHORS[record.by] }
    head[#head + 1] = record.session and "in " .. record.session
    lines[#lines + 1] = text.escape(table.concat(head, "  "))
    for _, entry in ipairs(removed) do
      add_line(lines, "-", entry.text)
    end
    for _, entry in ipairs(added) do
      add_line(lines, "+", entry.text)
    end
  end
  lines[#lines + 1] = oldest > 1 and "`watchkeep memory log` lists the earlier changes too." or nil
  lines[1] = lines[1] or "No change is recorded yet."
  return { data = { changes = changes }, text = table.concat(lines, "\n") }
end

function actions.restore(project, call)
  local number = number_in(call.input, "a change; the log shows them")
  local earlier = history.text_after(history.read(project), number)
  local missing = "No change has the number %d; the log shows those that are kept."
  earlier = failure.check(earlier, missing:format(number))
  local written = writer.replace(project, { by = "restore", session = call.session }, earlier)
  local said = written.changed and "Restored the memory to what it was after change %d."
    or "The memory is already as it was after change %d."
  return report(written, said:format(number))
end

function actions.add(project, call)
  local given = text.trim(text.clean(call.input))
  if given == "" then
    failure.usage("give the text to remember")
  end
  local addition =
    { text = redact.text(project, given), section = (redact.text(project, call.section or "")) }
  local author = { by = "add", session = call.session }
  local written = writer.apply(project, author, operations.of({ add = { addition } }))
  if not written.changed then
    return report(written, "The memory already says that.")
  end
  local id = document.id_of(written.done.add[1].text)
  local note = addition.text ~= given and ", with what looked like a secret redacted" or ""
  return report(written, ("Added entry %s%s."):format(id, note), { id = id })
end

function actions.forget(project, call)
  local id, found = call.input:lower(), memory.read(project)
  memory.must_be_readable(found)
  local entry = document.by_id(document.entries(found.text))[id]
  local author = { by = "forget", session = call.session }
  local written = entry
    and writer.apply(project, author, operations.of({ retire = { { id = id } } }))
  if not (written and written.changed) then
    failure.raise(
      "No entry has the id %s; `watchkeep memory` and /memory show list the ids.",
      text.quote(call.input)
    )
  end
  return report(written, "Forgot: " .. entry.text, { id = id })
end

---@param lines string[]
---@param reply HeldReply
---@param entries table<string, Entry>
local function describe_held(lines, reply, entries)
  lines[#lines + 1] = ("Reply %d, of %s in %s, is held: %s"):format(
    reply.number,
    clock.iso(reply.at),
    text.escape(reply.session),
    reply.reason
  )
  for _, kind in ipairs({ "retire", "revise" }) do
    for _, operation in ipairs(reply.operations[kind]) do
      local entry = entries[operation.id]
      if entry then
        add_line(
          lines,
          "-",
          entry.text .. (operation.reason and "  (" .. operation.reason .. ")" or "")
        )
      end
      if entry and operation.text then
        add_line(lines, "+", operation.text)
      end
    end
  end
  for _, addition in ipairs(reply.operations.add) do
    add_line(lines, "+", (addition.section and addition.section .. ": " or "") .. addition.text)
  end
  if reply.context then
    add_line(lines, "=", text.trim(context.render(reply.context)))
  end
end

function actions.review(project)
  local entries, lines = document.by_id(document.entries(memory.read(project).text)), {}
  local held = tables.map(ledger.read(project).held, function(reply)
    describe_held(lines, reply, entries)
    return tables.merge(operations.of(reply.operations), {
      number = reply.number,
      time = clock.iso(reply.at),
      session = reply.session,
      reason = reply.reason,
      context = reply.context,
    })
  end)
  lines[#lines + 1] = held[1] and "Apply a reply with accept, or discard it with reject."
    or "No reply is held for review."
  return { data = { held = held }, text = table.concat(lines, "\n") }
end

function actions.accept(project, call)
  local reached = verdict.accept(project, held_number(call.input))
  local written = assert(reached.written)
  local notes = { written.changed and operations.summary(written.done) or "no entry changed" }
  notes[#notes + 1] = reached.context and "working context rewritten" or nil
  notes[#notes + 1] = written.skipped > 0 and written.skipped .. " skipped" or nil
  return report(written, ("Accepted: %s."):format(table.concat(notes, "; ")))
end

function actions.reject(project, call)
  local will_retry = verdict.reject(project, held_number(call.input))
  return {
    data = { retry = will_retry },
    text = will_retry and "Rejected. The next pass reads that conversation once more."
      or "Rejected. That conversation is not read again.",
  }
end

return actions
