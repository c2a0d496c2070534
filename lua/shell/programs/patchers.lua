-- Programs that apply a patch which the command line itself holds.
local options = require("shell.options")
local patch = require("shell.patch")

---@type table<string, Program>
local patchers = {}

---@param call ShellCall
---@return string? text with a zero byte, which no path may hold, wherever the shell would expand
local function input_of(call)
  local text = call.input and call.input.text
  call.scene:spend(#(text or "") // 1024)
  if text and call.input.expands then
    return (text:gsub("[$`\\]", "\0"))
  end
  return text
end

---@param call ShellCall
local function cannot_read(call)
  call:unknown()
  call:run_unread()
end

function patchers.apply_patch(call)
  local text = call.words[2]
  if text == nil then
    text = input_of(call) or false
  end
  if not text then
    return cannot_read(call)
  end
  patch.apply(call, text)
end
patchers.applypatch = patchers.apply_patch

---@param name string as a diff's heading gives it
---@param strip integer? the folders to take off; all of them by default
---@return Argument
local function stripped(name, strip)
  if name:find('^"') then
    return false
  elseif not strip then
    return name:match("^.*/(.*)") or name
  end
  local rest, count = name:gsub("[^/]*/+", "", strip)
  return count == strip and rest
end

function patchers.patch(call)
  local parsed = options.parse(
    call.words,
    "p|strip= d|directory= dry-run s|silent|quiet N|forward f|force t|batch u|unified l no-backup-if-mismatch"
  )
  local text = input_of(call)
  if parsed.given["dry-run"] then
    return
  elseif parsed.strange or parsed.vague or not text or #parsed.operands > 1 then
    return cannot_read(call)
  elseif parsed.given.d then
    call.cwd = call:path(options.value(parsed, "d"))
  end
  local level = options.value(parsed, "p")
  local strip = level and level:find("^%d%d?$") and tonumber(level) --[[@as integer]] or nil
  local found = false
  for old, new in
    ("\n" .. text):gmatch("\n%-%-%- ([^\t\r\n]+)%f[\t\r\n][^\n]*\n%+%+%+ ([^\t\r\n]+)")
  do
    local deletes = new == "/dev/null"
    local name = deletes and old or new
    found = true
    if parsed.operands[1] then
      call:add("edit", parsed.operands[1])
    elseif (level ~= nil and not strip) or #old + #new > 1024 then
      call:unknown()
    elseif deletes or old == "/dev/null" or stripped(old, strip) == stripped(new, strip) then
      call:add(deletes and "delete" or "edit", stripped(name, strip))
    else
      call:unknown() -- patch picks one of the two names
    end
  end
  if not found or text:find("\nrename from ", 1, true) then
    cannot_read(call)
  end
end

return patchers
