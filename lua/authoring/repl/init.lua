-- `watchkeep repl`: reads statements from a terminal or a pipe, runs them and shows their values.
local completion = require("authoring.repl.completion")
local editor = require("core.editor")
local embedded = require("core.embedded")
local history = require("authoring.repl.history")
local inspect = require("policy.inspect")
local text = require("base.text")
local toolkit = require("authoring.repl.toolkit")
local uv = require("luv")

local PROMPT, CONTINUATION = "wk> ", "... "
local BARE_WORDS = { help = "help()", reload = "reload()", sessions = "sessions()" }
local LEAVING = { exit = true, quit = true, ["exit()"] = true, ["quit()"] = true }

---Each statement is a chunk of its own, so a local would be gone by the next one.
---@param source string
---@return string
local function without_local(source)
  return source:match("^%s*local%s+(function%s.*)")
    or source:match("^%s*local%s+([%w_,%s]+=.*)")
    or source
end

---@param source string
---@param globals table
---@return function? chunk
---@return string? problem
---@return boolean? unfinished more lines could mend it
local function compile(source, globals)
  source = BARE_WORDS[text.trim(source)] or source
  local chunk, as_value = load("return " .. source, "=input", "t", globals)
  if chunk then
    return chunk
  end
  local statement, problem = load(without_local(source), "=input", "t", globals)
  if statement then
    return statement
  end
  local unfinished = text.ends_with(assert(problem), "<eof>")
    or text.ends_with(assert(as_value), "<eof>")
  return nil, problem, unfinished
end

---@param value any
---@return string
local function present(value)
  return type(value) == "string" and value:find("\n") and value or inspect(value)
end

---@param problem any
local function complain(problem)
  local message = type(problem) == "table" and rawget(problem, "message") or problem
  message = type(message) == "string" and message:gsub("^input:1: ", "") or inspect(message)
  io.stdout:flush()
  io.stderr:write("error: ", text.printable(message), "\n")
end

---@param chunk function
---@param kit Toolkit
local function run_and_show(chunk, kit)
  local results = table.pack(chunk())
  for index = 1, results.n do
    toolkit.say(present(results[index]))
    local origin = kit.origins[results[index]]
    if origin then
      toolkit.say("-- " .. origin)
    end
  end
  if results.n > 0 then
    kit.globals._ = results[1]
  end
end

---@param kit Toolkit
---@param read fun(prompt: string): string?, boolean? a line, or whether it was interrupted
---@param call fun(action: function, ...)
---@return boolean ok every statement succeeded
local function converse(kit, read, call)
  local source, ok = "", true
  while true do
    local line, interrupted = read(source == "" and PROMPT or CONTINUATION)
    if interrupted then
      source = ""
    elseif source == "" and (not line or LEAVING[text.trim(line)]) then
      return ok and not kit.faulted
    else
      source = source .. text.clean(line or "")
      local chunk, problem, unfinished = compile(source, kit.globals)
      if not (unfinished and line) then
        local succeeded = false
        if chunk then
          succeeded, problem = pcall(call, run_and_show, chunk, kit)
        end
        if not succeeded then
          complain(problem)
        end
        source, ok = "", ok and succeeded
      end
    end
  end
end

---@param kit Toolkit
local function at_terminal(kit)
  editor.open(history.MAX_LINES)
  local _ <close> = setmetatable({}, { __close = editor.close })
  local remember = history.load()
  toolkit.say(("Watchkeep %s. Type help, or press Tab. Ctrl-D leaves."):format(embedded.version))
  converse(kit, function(prompt)
    local line, interrupted = editor.read(prompt, function(typed)
      return completion(typed, kit.globals)
    end)
    if not line then
      toolkit.say("")
    elseif not text.is_blank(line) then
      remember((line:gsub("\n$", "")))
    end
    return line, interrupted
  end, editor.interruptible)
end

---@param project Project
---@return boolean ok
return function(project)
  local kit = toolkit.new(project)
  if uv.guess_handle(0) == "tty" and uv.guess_handle(1) == "tty" then
    at_terminal(kit)
    return true
  end
  return converse(kit, function()
    return io.stdin:read("L")
  end, function(action, ...)
    action(...)
  end)
end
