-- What the memory, skills and handoff calls are shown of each step: what a colleague would need
-- tomorrow and could not get by reading the repository.

local COMMAND_CHARS = 2000
local LOOKING_COMMAND_CHARS = 160
local ARGUMENT_CHARS = 300
local WRITTEN_CHARS = 160 -- of a file that a command writes out
local LINE_CHARS = 300
local MIN_REPEATED_CHARS = 160 -- to leave out less saves nothing
local ROUTINE_LINES = 5 -- so many that start alike are a listing or a log

-- Shares of `tool_chars`, which is the room for a failure.
local SHARES = { whole = 0.3, success = 0.45, whole_failure = 0.5, failed_look = 0.2, report = 2 }

local RANK = { notable = 1, ordinary = 2, routine = 3, noise = 4 } -- of an output's lines
local REPEATED = "(without lines shown above)"

---@param words string
---@return table<string, true>
local function set(words)
  local members = {}
  for word in words:gmatch("%S+") do
    members[word] = true
  end
  return members
end

-- They print or write the project's files, or nothing of note.
local LOOKERS = set([[
  cat bat head tail less more nl sed awk grep egrep fgrep rg ag find fd ls ll tree wc stat file diff
  cut sort uniq tr column jq yq xxd od strings cd pushd popd pwd echo printf true : test [ [[ sleep
  tee touch mkdir apply_patch basename dirname realpath readlink for done fi
  get-content gc get-childitem gci dir select-string select-object set-location test-path
]])
local GIT_LOOKERS = set("status diff log show blame grep ls-files ls-tree rev-parse shortlog add")
local PREFIXES = set("if then else do while time xargs !")

-- What these hold is not in the repository.
local ELSEWHERE = { "%.log%f[%W]", "%.out%f[%W]", "[%s\"']~/", "%$HOME", "echo [\"'%w_=: ]*%${?%u" }
for folder in pairs(set("etc var proc sys tmp opt usr srv run")) do
  table.insert(ELSEWHERE, "[%s\"']/" .. folder .. "/")
end

-- Their results are the project's files, Watchkeep's own records or a bare acknowledgement.
local QUIET_TOOLS = set([[
  grep glob ls find read_image view_image notebookread lsp skill toolsearch tasklist taskget
  project_search project_read project_memory get_goal create_goal update_goal job_list
  enterplanmode exitplanmode exit_plan_mode spawn_agent wait_agent
]])
local POLLING_TOOLS = set("job_output write_stdin wait TaskOutput BashOutput")
local DELEGATING_TOOLS = set("agent task subagent")

local NOISE = { "%sPASSED", "%.%.%. ok$", "^%[%s*%d+%%%]", "^[%p%s]*$", "^at .*:%d+%)?$" }

-- Noise where there are many. A deployment's few ticks say what it did.
-- stylua: ignore
local PROGRESS = {
  "^✓", "^✔", "^√", "^ok%s", "^PASS%s", "^%-%-%- PASS", "^=== RUN", "^Compiling ", "^Checking ",
  "^Download", "^Collecting ", "^Requirement already", "^Using cached", "^Get:%d", "^Unpacking ",
  "^Preparing to ", "^Selecting prev", "^Setting up ", "^Progress: ",
}

-- stylua: ignore
local NOTABLE = {
  "warn", "error", "err!", "fail", "fatal", "panic", "exception", "assert", "expected", "not ok",
  "deprecat", "denied", "refused", "cannot", "can't", "could not", "unable", "missing",
  "not found", "timeout", "timed out", "skip", "retry", "fall back", "falling back", "note",
  "notice", "hint", "important", "must", "require", "instead", "expire", "limit", "caused by",
  "listening", "://", "✗", "✖", "⚠", "警告", "错误", "失败", "异常", "注意", "提示", "必须",
  "需要", "无法", "超时", "跳过", "弃用", "请",
}

---@param whole string
---@param chars number
---@param mark string
---@return string
local function both_ends(whole, chars, mark)
  local half = math.floor(chars / 2)
  if wk.length(whole) <= chars then
    return whole
  end
  return wk.head(whole, half) .. mark .. wk.tail(whole, half)
end

---@param command string
---@param keep fun(body: string, opening: string): string? what stands for a here-document's text
---@return string
local function with_documents(command, keep)
  local kept, opening, ending, body = {}, "", nil, {}
  for _, line in ipairs(wk.lines(command)) do
    if not ending then
      table.insert(kept, line)
      opening, ending, body = line, line:match("%f[<]<<%-? ?[\"']?([%a_][%w_]*)"), {}
    elseif wk.trim(line) == ending then
      kept[#kept + 1] = keep(table.concat(body, "\n"), opening)
      ending = nil
    else
      table.insert(body, line)
    end
  end
  return table.concat(kept, "\n") .. (ending and "\n" .. table.concat(body, "\n") or "")
end

---@param command string
---@return string
local function without_documents(command)
  return with_documents(command, function()
    return nil
  end)
end

---@param part string one simple command
---@return boolean
local function is_looker(part)
  local words = part:gmatch("%S+")
  local program = words()
  while program and (PREFIXES[program] or program:find("^[%w_]+=") or program:find("^%-")) do
    program = words()
  end
  if program == "git" then
    local action = words()
    while action and action:find("^%-") do
      if action:lower() == "-c" then
        words() -- its value
      end
      action = words()
    end
    return GIT_LOOKERS[action] == true
  end
  return not program or program:find("^#") ~= nil or LOOKERS[program:lower()] == true
end

---@param command string
---@return boolean only_looks it runs nothing but lookers
local function only_looks(command)
  local bare = without_documents(command):gsub("\\.", "_"):gsub("%d?>&%d", "")
  bare = bare:gsub("([\"'])(.-)%1", function(quote, quoted)
    return quote == '"' and quoted:match("%$%b()") or "_"
  end)
  for part in bare:gmatch("[^;&|\n()`]+") do
    if not is_looker(part) then
      return false
    end
  end
  return true
end

---@param facts ShowingFacts
---@return boolean is_read the call's output can be had again from the repository
local function is_read(facts)
  local call = assert(facts.call)
  if not call.command then
    return call.kind == "read" or QUIET_TOOLS[call.name:lower():gsub("^mcp__.*__", "")] == true
  end
  local in_project = without_documents(call.command):gsub(facts.root:gsub("%p", "%%%0"), ".")
  return only_looks(call.command) and not wk.matches_any(in_project, ELSEWHERE)
end

---@param facts ShowingFacts
---@return string? changes nil if the list is as it was
local function todo_changes(facts)
  local before, lines = {}, {}
  for _, todo in ipairs(facts.earlier_todos or {}) do
    before[todo.text] = todo.status
  end
  for _, todo in ipairs(facts.call.todos or {}) do
    if before[todo.text] ~= todo.status then
      table.insert(lines, ("\n- %s: %s"):format(todo.status, todo.text))
    end
    before[todo.text] = nil
  end
  for _, todo in ipairs(facts.earlier_todos or {}) do
    if before[todo.text] and todo.status ~= "completed" then
      table.insert(lines, "\n- dropped: " .. todo.text)
    end
  end
  return lines[1] and table.concat(lines) or nil
end

---@param facts ShowingFacts
---@return string
local function command_of(facts)
  local call, mark = assert(facts.call), "\n" .. facts.cut .. "\n"
  local command = with_documents(assert(call.command), function(body, opening)
    local ending = opening:match("<<%-? ?[\"']?([%w_]+)")
    return (only_looks(opening) and both_ends(body, WRITTEN_CHARS, mark) or body) .. "\n" .. ending
  end)
  if is_read(facts) and not command:find(">", 1, true) then
    return wk.ellipsize(command, LOOKING_COMMAND_CHARS)
  end
  return (call.folder and ("(in %s) "):format(call.folder) or "")
    .. both_ends(command, COMMAND_CHARS, mark)
end

---@param facts ShowingFacts
---@return string?
local function of_call(facts)
  local call, mark = assert(facts.call), "\n" .. facts.cut .. "\n"
  if call.command then
    return command_of(facts)
  elseif POLLING_TOOLS[call.name] and not (call.arguments[1] or ""):find("^chars: ") then
    return nil -- its result is shown as the command's
  elseif call.todos then
    local changes = todo_changes(facts)
    return changes and both_ends(changes, facts.limits.assistant_chars, mark)
  elseif call.questions then
    local lines = wk.map(call.questions, function(question)
      local options = table.concat(question.options, " / ")
      return question.text .. (options ~= "" and (" (%s)"):format(options) or "")
    end)
    return both_ends(table.concat(lines, "\n"), facts.limits.assistant_chars, mark)
  elseif call.paths[1] then
    return both_ends(table.concat(call.paths, ", "), COMMAND_CHARS, mark)
  end
  local arguments = wk.map(call.arguments, function(argument)
    local name = argument:match("^[%w_]*")
    if name == "plan" or name == "objective" or name == "description" then
      return both_ends(argument, facts.limits.assistant_chars, mark)
    elseif name == "activeForm" or name == "yield_time_ms" or call.name == "run_code" then
      return nil -- what a program calls is shown by itself
    end
    local chars = is_read(facts) and LOOKING_COMMAND_CHARS or ARGUMENT_CHARS
    return wk.ellipsize(wk.collapse(argument), chars)
  end)
  return both_ends(table.concat(arguments, ", "), facts.limits.assistant_chars, mark)
end

---@param output string
---@param room number chars
---@return string[] lines as a terminal would leave them, without blank ones
local function lines_of(output, room)
  local lines = wk.lines(output)
  local max_chars = math.max(LINE_CHARS, room / #lines)
  return wk.map(lines, function(line)
    line = line:gsub("\r$", ""):match("^.*\r(.*)") or line:gsub("\r$", "")
    return line:find("%S") and both_ends(line:gsub("    +", "   "), max_chars, "…") or nil
  end)
end

---@param lines string[]
---@return (1|2|3|4)[] ranks 1 tells of trouble or explains it, 2 is unusual, 3 routine and 4 noise
local function ranks_of(lines)
  local counts, shapes, starts = {}, {}, {}
  for index, line in ipairs(lines) do
    shapes[index] = wk.trim(line):gsub("%S+", function(word)
      return word:find("%d") and "0"
    end)
    starts[index] = "start " .. (shapes[index]:match("[^%s0]+") or "")
    counts[shapes[index]] = (counts[shapes[index]] or 0) + 1
    counts[starts[index]] = (counts[starts[index]] or 0) + 1
  end
  local ranks, met, was_notable = {}, {}, false
  for index, line in ipairs(lines) do
    local shape, is_notable = shapes[index], false
    local is_common = counts[shape] >= ROUTINE_LINES
    local is_routine = counts[starts[index]] >= ROUTINE_LINES
    local is_progress = is_routine and wk.matches_any(wk.trim(line), PROGRESS)
    if (is_common and met[shape]) or is_progress or wk.matches_any(wk.trim(line), NOISE) then
      ranks[index] = RANK.noise
    else
      is_notable = wk.matches_any(line:lower(), NOTABLE)
      -- A flood of like warnings must leave room for the one that differs.
      local kind = wk.head(shape, 16)
      met[kind .. "\n"] = (met[kind .. "\n"] or 0) + 1
      if is_notable and met[kind .. "\n"] < ROUTINE_LINES or was_notable and not is_routine then
        ranks[index] = RANK.notable
      else
        ranks[index] = is_routine and RANK.routine or RANK.ordinary
      end
    end
    met[shape], was_notable = true, is_notable
  end
  return ranks
end

---Both ends, and then the lines between that tell most.
---@param lines string[]
---@param room number chars
---@param has_failed boolean its ends are then kept whatever they hold
---@return table<integer, true> chosen
local function choose(lines, room, has_failed)
  local ranks, chosen, left = ranks_of(lines), {}, room
  ---@param from integer
  ---@param step 1|-1
  ---@param chars number
  ---@param worst integer rank
  ---@param is_an_end? boolean it stops at the first line that it cannot take
  local function take(from, step, chars, worst, is_an_end)
    for index = from, step > 0 and #lines or 1, step do
      local size = wk.length(lines[index]) + 1
      local fits = size <= math.min(chars, left) and ranks[index] <= worst
      if not chosen[index] and (fits or is_an_end and index == from) then
        chosen[index], chars, left = true, chars - size, left - size
      elseif is_an_end and not chosen[index] and size > chars then
        return
      end
    end
  end
  local worst_at_ends = has_failed and RANK.noise or RANK.ordinary
  take(#lines, -1, room * 0.2, worst_at_ends, true)
  take(1, 1, room * 0.1, worst_at_ends, true)
  for rank = RANK.notable, RANK.ordinary do
    take(1, 1, left / 2, rank)
    take(#lines, -1, left, rank)
  end
  return chosen
end

---@param lines string[]
---@param facts ShowingFacts
---@return string[] lines without those that the prompt has already, but for the last
local function without_repeats(lines, facts)
  local shown, fresh, saved = {}, { REPEATED }, 0
  ---@param line string
  ---@return string
  local function without_timings(line)
    return facts.outcome == "failed" and line:gsub("%f[%d.][%d.]+ ?m?s%f[%W]", "") or line
  end
  for _, line in ipairs(wk.lines(facts.earlier_output or "")) do
    shown[without_timings(line)] = true
  end
  for index, line in ipairs(lines) do
    if index < #lines and (line == facts.cut or shown[without_timings(line)]) then
      saved = saved + (line == facts.cut and 0 or #line)
    else
      table.insert(fresh, line)
    end
  end
  return saved >= MIN_REPEATED_CHARS and fresh or lines
end

---@param facts ShowingFacts
---@param room number chars
---@param whole_chars number up to so many, nothing is left out
---@return string
local function digest(facts, room, whole_chars)
  local lines = lines_of(facts.text, room)
  if lines[1] and wk.length(table.concat(lines, "\n")) > whole_chars then
    local chosen, kept = choose(lines, room, facts.outcome == "failed"), {}
    for index, line in ipairs(lines) do
      if chosen[index - 1] and chosen[index + 1] and #line <= #facts.cut then
        chosen[index] = true -- the mark would be no shorter
      end
      if chosen[index] or chosen[index - 1] then
        table.insert(kept, chosen[index] and line or facts.cut)
      end
    end
    lines = kept
  end
  return table.concat(without_repeats(lines, facts), "\n")
end

---@param facts ShowingFacts
---@return string?
local function of_result(facts)
  local call, room, mark = facts.call, facts.limits.tool_chars, "\n" .. facts.cut .. "\n"
  if not call then
    return facts.text ~= "" and both_ends(facts.text, room, mark) or nil
  elseif facts.outcome == "failed" then
    local is_short = call.kind ~= "shell" and call.kind ~= "other" or is_read(facts)
    if is_short then
      return both_ends(facts.text, room * SHARES.failed_look, mark)
    end
    return digest(facts, room, room * SHARES.whole_failure)
  elseif call.kind == "todo" then
    return facts.text:match("^Task #%w+ created") -- later calls name it by that number
  elseif
    call.kind == "write"
    or is_read(facts)
    or facts.outcome == "running" and facts.text == ""
  then
    return call.kind == "shell" and facts.follows_call and "" or nil
  elseif facts.text:find("^Async agent launched") then
    return nil
  elseif DELEGATING_TOOLS[call.name:lower()] then
    return both_ends(facts.text, room * SHARES.report, mark)
  elseif call.kind == "shell" then
    return digest(facts, room * SHARES.success, room * SHARES.whole)
  end
  return facts.text ~= "" and digest(facts, room * SHARES.success, room * SHARES.success) or nil
end

---@param facts ShowingFacts
---@return ShowingAnswer
return function(facts)
  local call = facts.call
  if facts.step == "call" and call then
    local is_work = call.command ~= nil and not only_looks(call.command)
    return { text = of_call(facts), is_work = is_work, reason = "what the call was for" }
  elseif facts.step == "result" then
    local shown = of_result(facts)
    return { text = shown, reason = shown and "its outcome" or "it tells nothing new" }
  end
  local chars = facts.step == "user" and facts.limits.user_chars or facts.limits.assistant_chars
  return { text = both_ends(facts.text, chars, "\n" .. facts.cut .. "\n"), reason = "their words" }
end
