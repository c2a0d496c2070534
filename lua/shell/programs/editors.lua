-- Programs that run a script over files, to print the result or to put it in their place.
local options = require("shell.options")
local scripts = require("shell.programs.scripts")

---@type table<string, Program>
local editors = {}

---@param call ShellCall
---@param files Argument[]
---@param suffix Argument of the copy that is kept of each; "" for none
local function rewrite(call, files, suffix)
  if not suffix or suffix:find("[*/]") then
    call:unknown()
    suffix = ""
  end
  for _, file in ipairs(files) do
    local path = call:path(file)
    if not path then
      call:unknown()
    elseif not call.scene:is_missing(path) and call.scene:kind(path) ~= "directory" then
      if suffix ~= "" then
        call:add("overwrite", path .. suffix, { unfollowed = true })
      end
      call:add("rewrite", path)
    end
  end
end

---@param call ShellCall
---@param files Argument[]
---@param first_lines? integer
---@return boolean readable
local function read(call, files, first_lines)
  local readable = true
  for _, file in ipairs(files) do
    readable = file ~= "-" and call:read(file, true, first_lines) and readable
  end
  return readable
end

---BSD's `-i` takes its suffix as a word of its own, and no script of GNU's looks like one.
---@param words Argument[]
---@return Argument[]
local function with_suffix_attached(words)
  for index, word in ipairs(words) do
    local following = words[index + 1]
    if
      word
      and word:find("^%-[Enr]*i$")
      and following
      and (following == "" or following:find("^%.%w+$"))
    then
      local joined = table.move(words, 1, #words, 1, {})
      joined[index] = word .. table.remove(joined, index + 1)
      return joined
    end
  end
  return words
end

function editors.sed(call)
  local parsed = options.parse(
    with_suffix_attached(call.words),
    [[
      i|I|in-place=? e|expression= f|file= n|quiet|silent E|r|regexp-extended s|separate
      u|unbuffered z|null-data l|line-length= posix sandbox follow-symlinks
    ]]
  )
  if parsed.strange then
    return call:run_unread()
  end
  local given, files = parsed.given, parsed.operands
  local texts = given.e or (given.f and {}) or { (table.remove(files, 1)) }
  local harmless = not given.f
  for _, text in ipairs(texts) do
    harmless = harmless and text and scripts.sed_only_prints(call.scene, text)
  end
  local readable = false
  if given.i then
    rewrite(call, files, options.value(parsed, "i") or false)
  else
    local last = given.n
      and not (given.z or given.f)
      and #texts == 1
      and texts[1]
      and texts[1]:match("^1,(%d+)p$")
    local lines = last and #last < 10 and tonumber(last) or nil
    call.passes_lines = #files == 0 and not call.input and lines or nil
    readable = read(call, files, #files == 1 and lines or nil)
  end
  if not harmless then
    return call:run_unread()
  elseif parsed.vague then
    return call:unknown()
  end
  return readable and #texts == 1 and texts[1]:find("^%d+,?[%d$]*p$") ~= nil
end
editors.gsed = editors.sed

function editors.awk(call)
  local parsed =
    options.parse(call.words, "F|field-separator= v|assign= f|file= e|source= i|include=", true)
  if parsed.strange then
    return call:run_unread()
  end
  local given, files = parsed.given, {}
  local texts = given.e or (given.f and {}) or { (table.remove(parsed.operands, 1)) }
  local in_place = given.i and #given.i == 1 and given.i[1] == "inplace"
  local harmless = not given.f and (in_place or not given.i)
  for _, text in ipairs(texts) do
    harmless = harmless and text and scripts.awk_only_prints(call.scene, text)
  end
  for _, value in ipairs(given.v or {}) do
    harmless = harmless and not (in_place and (not value or value:lower():find("^inplace")))
  end
  for _, word in ipairs(parsed.operands) do
    if not (word and word:find("^[%a_][%w_]*=")) then
      table.insert(files, word)
    end
  end
  if in_place then
    rewrite(call, files, "")
  else
    read(call, files)
  end
  if not harmless then
    call:run_unread()
  end
end
editors.gawk, editors.mawk, editors.nawk = editors.awk, editors.awk, editors.awk

function editors.ruby(call)
  local parsed = options.parse(call.words, "i=? e= p n a l w r= 0 1 2 3 4 5 6 7", true)
  local given = parsed.given
  if not parsed.strange and given.e and given.i and (given.p or given.n) then
    rewrite(call, parsed.operands, options.value(parsed, "i") or false)
  end
  call:run_unread()
end

function editors.perl(call)
  local parsed =
    options.parse(call.words, "i=? e|E= p n a l w 0 1 2 3 4 5 6 7 C=? F=? M|m=? I=", true)
  local given = parsed.given
  local loops = not parsed.strange and given.e and (given.p or given.n)
  if loops and given.i then
    rewrite(call, parsed.operands, options.value(parsed, "i") or false)
  elseif loops then
    read(call, parsed.operands)
  end
  local harmless = loops and not given.M
  for _, text in ipairs(given.e or {}) do
    harmless = harmless and text and scripts.perl_only_substitutes(call.scene, text)
  end
  if not harmless then
    call:run_unread()
  end
end

return editors
