-- Sorts what a model would store into what applies now and what waits for a person. It blocks.
local injection = require("policy.injection")
local patch = require("memory.patch")
local policy = require("policy")
local redact = require("redact")
local scopes = require("memory.scopes")
local tables = require("base.tables")
local text = require("base.text")

---@alias ReplyPart { operations: Patch, context: WorkingState? }

---@class Screened
---@field sound? ReplyPart absent if all of it waits
---@field doubtful? ReplyPart absent if none of it does
---@field reason? string why it waits
---@field skipped integer operations that are in neither, as they would change nothing

---@alias Objector fun(part: ReplyPart): string? gives the reason to hold it

local screening = {}

---@param part ReplyPart
---@return string all that it would put before an agent
local function new_text(part)
  local texts = {}
  for _, operation in ipairs(tables.joined(part.operations.add, part.operations.revise)) do
    tables.extend(texts, { operation.section })
    table.insert(texts, operation.text)
  end
  if part.context then
    tables.extend(texts, { part.context.title, part.context.summary })
    tables.extend(texts, part.context.key_points)
    tables.extend(texts, part.context.open_tasks)
  end
  return table.concat(texts, "\n\n")
end

---@param project Project
---@param entries integer how many the memory has
---@return Objector
local function objector(project, entries)
  return function(part)
    local answer = policy.decide(project, "memory_review", {
      entries = entries,
      add = part.operations.add,
      revise = part.operations.revise,
      retire = part.operations.retire,
      injection = injection.find(project, new_text(part)),
    })
    if answer.action == "hold" then
      return text.collapse(redact.text(project, answer.reason))
    end
    return nil
  end
end

---Asks about each new wording, and about the context, as if it were a reply of its own.
---@param whole ReplyPart
---@param objection Objector
---@return ReplyPart sound
---@return ReplyPart doubtful
---@return string? reason the first; nil if nothing is doubtful by itself
local function split(whole, objection)
  local sound, doubtful, first = { operations = patch.of() }, { operations = patch.of() }, nil
  ---@param part ReplyPart
  ---@return ReplyPart
  local function side_of(part)
    local reason = objection(part)
    first = first or reason
    return reason and doubtful or sound
  end
  for _, kind in ipairs({ "add", "revise" }) do
    for _, operation in ipairs(whole.operations[kind]) do
      local alone = { operations = patch.of({ [kind] = { operation } }) }
      table.insert(side_of(alone).operations[kind], operation)
    end
  end
  if whole.context then
    side_of({ operations = patch.of(), context = whole.context }).context = whole.context
  end
  -- They may have been merged into the revision that waits.
  local retiring = doubtful.operations.revise[1] and doubtful or sound
  retiring.operations.retire = whole.operations.retire
  return sound, doubtful, first
end

---@param project Project
---@param operations Patch redacted
---@return string? reason to hold them, as a whole
function screening.objection(project, operations)
  local found = scopes.read(project)
  scopes.must_be_readable(found)
  return objector(project, #found.entries)({ operations = operations })
end

---@param project Project
---@param proposed ReplyPart redacted
---@return Screened
function screening.sort(project, proposed)
  local found = scopes.read(project)
  scopes.must_be_readable(found)
  local objection = objector(project, #found.entries)
  local tried = patch.apply(found.text, proposed.operations)
  local effective = { operations = tried.done, context = proposed.context }
  local reason = objection(effective)
  if not reason then
    return { sound = proposed, skipped = 0 }
  end
  local sound, doubtful, own_reason = split(effective, objection)
  local is_all_doubtful = patch.count(doubtful.operations) > 0
    and patch.count(sound.operations) == 0
    and not sound.context
  if not own_reason or is_all_doubtful or objection(sound) then
    return { doubtful = proposed, reason = reason, skipped = 0 }
  end
  sound.operations.retire_needs = proposed.operations.retire_needs
  doubtful.operations.retire_needs = tables.pluck(doubtful.operations.revise, "id")
  return { sound = sound, doubtful = doubtful, reason = own_reason, skipped = tried.skipped }
end

return screening
