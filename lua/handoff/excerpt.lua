-- What is carried of a user's message that is too long: both its ends, since the request often
-- follows a pasted log, and the lines between them that state a rule.
local policy = require("policy")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

local excerpt = {}

---@param said string
---@param end_chars integer
---@return string[] pieces that add up to it: lines, and the sentences of long ones
local function pieces_of(said, end_chars)
  local pieces = {}
  for line in said:gmatch("[^\n]*\n*") do
    tables.extend(pieces, text.pieces(line, end_chars))
  end
  local last = table.remove(pieces)
  local ending = text.tail(last, end_chars)
  if ending ~= last then
    table.insert(pieces, last:sub(1, #last - #ending))
  end
  table.insert(pieces, ending)
  return pieces
end

---@param pieces string[]
---@param kept table<integer, string> of those pieces, all or the start
---@param gap string
---@return string
local function join(pieces, kept, gap)
  local runs, run = {}, {}
  for number, piece in ipairs(pieces) do
    table.insert(run, kept[number] or "")
    if kept[number] ~= piece then
      runs[#runs + 1] = table.concat(run):match("^.*%S")
      run = {}
    end
  end
  table.insert(runs, table.concat(run))
  return table.concat(runs, gap)
end

---@param project Project
---@param said string
---@param max_chars integer
---@param is_task boolean then as much of its start is kept as the rest leaves room for
---@return string? excerpt nil if there is no room for one
function excerpt.of(project, said, max_chars, is_task)
  local gap = ("\n%s\n"):format(tuning.marks(project).cut)
  local room = max_chars - text.length(gap)
  local end_chars = math.floor(room * tuning.handoff(project).end_share)
  if end_chars < 1 then
    return nil
  end
  local pieces, kept = pieces_of(said, end_chars), {}

  ---Keeps whole pieces, from one end inwards.
  ---@param number integer
  ---@param step integer
  ---@param chars integer
  ---@return integer taken chars
  local function keep_from(number, step, chars)
    local taken = 0
    while pieces[number] and (kept[number] or taken + text.length(pieces[number]) <= chars) do
      taken = taken + (kept[number] and 0 or text.length(pieces[number]))
      kept[number], number = pieces[number], number + step
    end
    return taken
  end

  room = room - keep_from(#pieces, -1, end_chars) - end_chars
  local rules = policy.decide(project, "user_messages", { messages = pieces }).rules
  for _, number in ipairs(rules or {}) do
    local chars = text.length((pieces[number] or "") .. gap)
    if pieces[number] and not kept[number] and chars <= room then
      kept[number], room = pieces[number], room - chars
    end
  end
  local start_chars = end_chars + (is_task and room or 0)
  keep_from(1, 1, start_chars)
  kept[1] = kept[1] or text.head(pieces[1], start_chars)
  return join(pieces, kept, gap)
end

return excerpt
