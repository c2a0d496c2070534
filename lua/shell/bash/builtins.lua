-- The commands that change the shell itself.
local conditions = require("shell.bash.conditions")
local filepath = require("base.filepath")
local fs = require("base.fs")
local options = require("shell.options")
local programs = require("shell.programs")
local setup_scripts = require("shell.setup_scripts")
local state = require("shell.bash.state")

---It returns the states after success and after failure; nil for what cannot happen.
---@alias Builtin fun(call: ShellCall, before: ShellState, context: ShellContext): ShellState?, ShellState?

---@type table<string, Builtin>
local builtins = {}

---@param call ShellCall
---@param before ShellState
---@param word Argument?
---@param physical? boolean
---@return ShellState?, ShellState?
local function change_folder(call, before, word, physical)
  local scene, spelt = call.scene, call:spelling(word == "" and "." or word)
  if not spelt or before.variables.CDPATH then
    return state.enter(before, nil), before
  end
  local folder = physical and fs.realpath(spelt) or filepath.normalise(spelt)
  local kind, after = scene:kind(folder), state.enter(before, folder)
  if kind == "directory" and not scene:is_provisional(folder) then
    return after, nil
  elseif kind == "directory" or scene:is_in_doubt() then
    return after, before
  end
  return nil, before
end

function builtins.cd(call, before)
  local parsed = options.parse(call.words, "L P", true)
  local word = parsed.operands[1]
  if parsed.strange or #parsed.operands > 1 then
    word = false
  elseif word == nil or word == "-" then
    word = before.variables[word and "OLDPWD" or "HOME"]
  end
  return change_folder(call, before, word, parsed.given.P ~= nil)
end

function builtins.pushd(call, before)
  local word = #call.words == 2 and call.words[2]
  if not word or word:find("^[-+]") then
    return state.with(state.enter(before, nil), "stack", nil), before
  end
  local after, failed = change_folder(call, before, word)
  return after and state.with(after, "stack", { folder = before.cwd, below = before.stack }), failed
end

function builtins.popd(call, before)
  local top = #call.words == 1 and before.stack or {}
  return state.with(state.enter(before, top.folder), "stack", top.below),
    not top.folder and before or nil
end

builtins[":"] = function(_, before)
  return before, nil
end

builtins["false"] = function(_, before)
  return nil, before
end

function builtins.wait(call, before)
  call.scene:wait()
  return before, before
end

function builtins.test(call, before)
  return conditions.decide(call, table.move(call.words, 2, #call.words, 1, {}), before)
end

builtins["["] = function(call, before)
  local is_closed = call.words[#call.words] == "]"
  local words = is_closed and table.move(call.words, 2, #call.words - 1, 1, {}) or {}
  return conditions.decide(call, words, before)
end

for name in ("dirs disown hash jobs ulimit umask"):gmatch("%S+") do
  builtins[name] = function(_, before)
    return before, before
  end
end

---Forgets every variable that its arguments may name.
---@type Builtin
local function set_variables(call, before)
  local after = before
  for index = 2, #call.words do
    local word = call.words[index]
    if not word then
      after = state.with(state.with(after, "variables", {}), "arrays", {})
    end
    for name in (word or ""):gmatch("[%a_][%w_]*") do
      call.scene:spend()
      after = state.assign(after, name, nil)
      if call.words[1] == "unset" and after.functions[name] then
        after = state.with(after, "functions", state.with(after.functions, name, nil))
      end
    end
  end
  return after, after
end
for name in ("getopts let mapfile read readarray unset"):gmatch("%S+") do
  builtins[name] = set_variables
end

function builtins.printf(call, before)
  local word = call.words[2]
  if word and word:find("^%-v") then
    return state.assign(before, word:match("^%-v(.+)") or call.words[3] or "", nil), nil
  end
  return before, nil
end

---Its plain assignments have been made already.
---@type Builtin
local function declare(call, before, context)
  if #call.words == 1 or (#call.words == 2 and (call.words[2] or ""):find("^%-")) then
    return before, nil
  end
  return set_variables(call, before, context)
end
for name in pairs(require("shell.bash.syntax").DECLARING) do
  builtins[name] = declare
end

function builtins.set(call, before)
  local after = before
  for index = 2, #call.words do
    local word, previous = call.words[index], call.words[index - 1] or ""
    local flags = word and word:match("^[-+](%a+)$")
    if word and previous:find("^[-+]%a*o$") then
      flags = ({ errexit = "e", noglob = "f", noclobber = "C", braceexpand = "B", noexec = "n" })[word]
        or ""
      word = previous
    end
    if not (word and flags) then
      return state.with(after, "arguments", nil), nil
    elseif flags:find("e") then
      after = state.with(after, "errexit", word:find("^%-") and true or nil)
    end
    if flags:find("f") then
      after = state.with(after, "odd_globs", true)
    elseif flags:find("[BCnP]") then
      call:unknown()
    end
  end
  return after, nil
end

function builtins.shopt(_, before)
  return state.with(before, "odd_globs", true), nil
end

function builtins.shift(_, before)
  local after = state.with(before, "arguments", nil)
  return after, after
end

function builtins.trap(call, before)
  if call.words[2] ~= "-" and call.words[2] ~= "" then
    call:unknown()
  end
  return before, nil
end

---@param before ShellState
---@param stays boolean in its folder
---@return ShellState, ShellState
local function after_unread_code(before, stays)
  local after = state.forget(before)
  after = stays and state.enter(after, before.cwd) or after
  return after, after
end

function builtins.eval(call, before, context)
  for _, word in ipairs(call.words) do
    if not word then
      call:unknown()
      return after_unread_code(
        before,
        #call.words == 2 and setup_scripts.is_printed_by(call.substituted)
      )
    end
  end
  local script = table.concat(call.words --[[@as string[] ]], " ", 2)
  return require("shell.bash").run_text(context, script, before)
end

function builtins.source(call, before)
  call:run_unread()
  return after_unread_code(before, setup_scripts.is_file(call.words[2]))
end
builtins["."] = builtins.source

function builtins.exit(_, _, context)
  context.shell.jumps = context.shell.jumps + 1
  return nil, nil
end

function builtins.exec(call, before, context)
  local parsed = options.parse(call.words, "a= c l", true)
  if #parsed.operands == 0 then
    return call.output == context.output and before or state.with(before, "redirected", true), nil
  end
  programs.run(call, parsed.operands)
  return builtins.exit(call, before, context)
end

builtins["return"] = function(call, before, context)
  if not context.frame then
    return nil, before
  end
  context.frame.returned = state.meet(context.frame.returned, before)
  return builtins.exit(call, before, context)
end

for name, field in pairs({ ["break"] = "broken", continue = "continued" }) do
  builtins[name] = function(call, before, context)
    local loop = context.loop
    if not loop or (#call.words > 1 and call.words[2] ~= "1") then
      call.scene:give_up()
    else
      loop[field] = state.meet(loop[field], before)
    end
    return builtins.exit(call, before, context)
  end
end

return builtins
