-- Programs that write, make or remove the files that they are given.
local filepath = require("base.filepath")
local options = require("shell.options")
local uv = require("luv")

---@type table<string, Program>
local writers = {}

---@param grammar string all its options: with any other, what it does is not known
---@param act fun(call: ShellCall, word: Argument, given: table<string, Argument[]>): boolean? for each operand
---@return Program
local function writer(grammar, act)
  return function(call)
    local parsed = options.parse(call.words, grammar)
    if parsed.strange then
      return call:run_unread()
    end
    local succeeds = true
    for _, word in ipairs(parsed.operands) do
      succeeds = act(call, word, parsed.given) == true and succeeds
    end
    return succeeds
  end
end

---@param call ShellCall
---@param word Argument
---@return string? path if it is a folder that holds nothing
local function empty_folder(call, word)
  local path = call:path(word)
  local names = path and call.scene:kind(path) == "directory" and call.scene:list(path)
  return names and not names[1] and not uv.fs_readlink(path --[[@as string]]) and path or nil
end

writers.rm = writer(
  [[r|R|recursive f|force d|dir v|verbose i I interactive=? one-file-system preserve-root=? P W x]],
  function(call, word, given)
    if word and ("/" .. word .. "/"):find("/%.%.?/+$") then
      return false -- rm refuses "." and ".."
    end
    local is_folder = word and word:sub(-1) == "/"
    if is_folder and (not given.r or call:kind(word) == "file") then
      return false
    end
    call:add("delete", word, { tree = given.r ~= nil, unfollowed = not is_folder })
    if given.d and empty_folder(call, word) then
      call.scene.unsettled = true
    end
    return word and given.f ~= nil and (given.r ~= nil or call:kind(word) ~= "directory")
  end
)

writers.trash = writer("v|verbose", function(call, word)
  call:add("delete", word, { tree = true, unfollowed = true })
end)

writers.unlink = writer("", function(call, word)
  call:add("delete", word, { unfollowed = true })
end)

writers.rmdir = writer("p|parents v|verbose ignore-fail-on-non-empty", function(call, word, given)
  local path = empty_folder(call, word)
  if path then
    call:add("delete", path, { unfollowed = true })
    call:leave(path, "gone")
  elseif not word then
    call:unknown()
  end
  call.scene.unsettled = call.scene.unsettled or given.p ~= nil
end)

writers.shred = writer(
  "u remove=? f|force n|iterations= s|size= v|verbose x|exact z|zero random-source=",
  function(call, word, given)
    call:add("overwrite", word)
    if given.u or given.remove then
      call:add("delete", word, { unfollowed = true })
    end
  end
)

writers.truncate = writer(
  "s|size= r|reference= c|no-create o|io-blocks",
  function(call, word, given)
    local size = given.s and given.s[#given.s] or ""
    if given.c and not call:kind(word) and word and not call.scene:is_in_doubt() then
      return
    elseif size:find("^[+>%%]") then
      call:add("append", word)
    else
      call:add(size:find("^0+$") and "overwrite" or "rewrite", word)
    end
  end
)

---@type fun(call: ShellCall, word: Argument, given: table)
local function write_input(call, word, given)
  call:add(given.a and "append" or "overwrite", word)
end
writers.tee = writer("a|append i|ignore-interrupts p output-error=?", write_input)
writers.sponge = writer("a", write_input)

writers.touch = writer(
  "c|no-create a m f h|no-dereference d|date= r|reference= t= A= time=",
  function(call, word, given)
    if not (given.c and word and not call:kind(word)) then
      call:add("touch", word)
    end
    return call:kind(word) ~= nil
  end
)

writers.mkdir = writer("p|parents m|mode= v|verbose", function(call, word, given)
  local scene, path = call.scene, call:path(word)
  if not path then
    return call:unknown()
  end
  local missing, above = {}, path
  while not (scene:kind(above) or filepath.is_top(above)) do
    scene:spend(1 + #above // 64)
    table.insert(missing, above)
    above = filepath.parent(above)
  end
  if
    scene:kind(above) ~= "directory" or (#missing > 1 and not given.p and not scene:is_in_doubt())
  then
    return false
  end
  for index = #missing, 1, -1 do
    call:make_folder(missing[index])
  end
  return given.p ~= nil or #missing == 1
end)

function writers.chmod(call)
  -- A mode may look like an option: `chmod -x file`.
  local parsed = options.parse(call.words, "R|recursive reference|r|w|x|X=?")
  for index = parsed.given.reference and 1 or 2, #parsed.operands do
    local word = parsed.operands[index]
    if not call:lacks(word) then
      call:add("touch", word, { tree = parsed.given.R ~= nil })
    end
  end
  if parsed.vague then
    call:unknown()
  end
end

function writers.dd(call)
  local given = {}
  for index = 2, #call.words do
    local word = call.words[index]
    if not word then
      return call:unknown()
    end
    local key, value = word:match("^(%l+)=(.*)")
    given[key or ""] = value
  end
  local keeps = (given.conv or ""):find("notrunc")
  if not given.of then
    call:read(given["if"] or false, true)
  elseif call:lacks(given["if"]) then
    return
  elseif keeps and (given.oflag or ""):find("append") then
    call:add("append", given.of)
  else
    call:add((keeps or given.seek or given.oseek) and "rewrite" or "overwrite", given.of)
  end
end

return writers
