-- Programs that run another.
local options = require("shell.options")
local programs = require("shell.programs")
local tables = require("base.tables")

---@type table<string, Program>
local wrappers = {}

---@param grammar string all its options that are understood
---@param prepare? fun(call: ShellCall, parsed: ParsedOptions) may change the call, and the operands that it runs
---@return Program
local function wrapper(grammar, prepare)
  return function(call)
    local parsed = options.parse(call.words, grammar, true)
    if parsed.strange then
      call:unknown()
      return call:run_unread()
    elseif prepare then
      prepare(call, parsed)
    end
    return #parsed.operands > 0 and programs.run(call, parsed.operands) or nil
  end
end

---@param call ShellCall
---@param parsed ParsedOptions
local function set_environment(call, parsed)
  local words, count = parsed.operands, 0
  while
    words[count + 1] and (words[count + 1] --[[@as string]]):find("^[%a_][%w_]*=")
  do
    count = count + 1
  end
  parsed.operands = table.move(words, count + 1, #words, 1, {})
  if count > 0 or next(parsed.given) then
    call.variables = {}
  end
  if parsed.given.chdir then
    call.cwd = call:path(options.value(parsed, "chdir"))
  end
end

wrappers.env = wrapper("chdir|C= i|ignore-environment u|unset= 0|null v", set_environment)
wrappers.nice = wrapper("n|adjustment= 0 1 2 3 4 5 6 7 8 9")
wrappers.nohup = wrapper("")
wrappers.stdbuf = wrapper("i|input= o|output= e|error=")

wrappers.sudo = wrapper(
  "chdir|D= u|user= g|group= E preserve-env=? H n|non-interactive S k",
  function(call, parsed)
    set_environment(call, parsed)
    call.variables = {}
    call.conditional = true -- it may ask for a password
  end
)

wrappers.setsid = wrapper("f|fork w|wait", function(call, parsed)
  call.background = call.background or not parsed.given.w
end)

wrappers.command = wrapper("v|V p", function(_, parsed)
  if parsed.given.v then
    parsed.operands = {}
  end
end)

wrappers.time = wrapper(
  "o|output= a|append f|format= p|portability v|verbose l",
  function(call, parsed)
    if parsed.given.o then
      call:add(parsed.given.a and "append" or "overwrite", options.value(parsed, "o"))
    end
  end
)

wrappers.timeout = wrapper(
  "s|signal= k|kill-after= preserve-status foreground v|verbose",
  function(_, parsed)
    table.remove(parsed.operands, 1)
  end
)
wrappers.gtimeout = wrappers.timeout

wrappers.xargs = wrapper(
  "I|J= 0|null r|no-run-if-empty t|verbose n|max-args= L= P|max-procs= d|delimiter= a|arg-file= s= x",
  function(call, parsed)
    local words, mark = parsed.operands, options.value(parsed, "I")
    call.conditional, call.input = true, nil
    if mark == nil and #words > 0 then
      table.insert(words, false)
    end
    for index, word in ipairs(mark ~= nil and words or {}) do
      if not (word and mark) or #mark > 16 or word:find(mark, 1, true) then
        words[index] = false
      end
    end
  end
)

---@type Program
local function shell(call)
  local words, index, flags = call.words, 2, ""
  while
    words[index]
    and (words[index] --[[@as string]]):find("^%-.")
    and index < 16
  do
    local word = words[index] --[[@as string]]
    if word:find("^%-[celuxv]*o$") and words[index + 1] == "pipefail" then
      flags, index = flags .. word, index + 1
    elseif word:find("^%-[celsuxv]+$") then
      flags = flags .. word
    elseif word ~= "--login" and word ~= "--noprofile" and word ~= "--norc" then
      break
    end
    index = index + 1
  end
  local script, input = words[index], call.input or {}
  local is_literal = input.text and not (input.expands and input.text:find("[$`\\]"))
  if script == nil and is_literal and not flags:find("c") then
    return require("shell.bash").run_script(call, input.text, {}, flags:find("e") ~= nil)
  end
  if flags:find("c") and script and not script:find("^[-+]") then
    local arguments = table.move(words, index + 2, #words, 1, {})
    return require("shell.bash").run_script(call, script, arguments, flags:find("e") ~= nil)
  elseif not script or script:find("^[-+]") or tables.set(words)["-c"] then
    call:unknown()
  end
  call:run_unread()
end
wrappers.bash, wrappers.dash, wrappers.sh, wrappers.zsh = shell, shell, shell, shell

return wrappers
