-- Programs that print files or facts, and change nothing unless an option tells them to.
local fs = require("base.fs")
local options = require("shell.options")
local text = require("base.text")

---@type table<string, Program>
local lookers = {}

---@param call ShellCall
---@param files Argument[] with none, or for "-", it reads its input
---@param partial? boolean
---@param first_lines? integer
---@return boolean readable all of them are
local function read(call, files, partial, first_lines)
  local readable = true
  for _, file in ipairs(#files > 0 and files or { "-" }) do
    if file ~= "-" then
      readable = call:read(file, partial, first_lines) and readable
    elseif call.input and call.input.file ~= nil then
      readable = call:read(call.input.file, partial, first_lines) and readable
      call.input = nil
    end
  end
  return readable
end

---@param grammar string all the options with which it still prints everything
---@return Program
local function printer(grammar)
  return function(call)
    local parsed = options.parse(call.words, grammar)
    local doubtful = parsed.strange or parsed.vague
    if #parsed.operands == 1 and parsed.operands[1] ~= "-" and not doubtful then
      local readable, printed = call:read(parsed.operands[1])
      call.printed = printed
      return readable
    end
    return read(call, parsed.operands, doubtful) and not doubtful
  end
end

---@param grammar string its options that take a value
---@return Program
local function filter(grammar)
  return function(call)
    read(call, options.parse(call.words, grammar).operands, true)
  end
end

local function succeeds()
  return true
end
lookers.echo, lookers.printf, lookers["true"] = succeeds, succeeds, succeeds

function lookers.sleep(call)
  call.scene:wait()
  return true
end

function lookers.pwd(call)
  call.prints = #call.words == 1 and call.cwd or nil
  return true
end

---@param call ShellCall
---@return string? word its first argument, if that is a plain path
local function plain_path(call)
  local word = call.words[2]
  return word and #word < 1024 and word:find("^[^-]") and not word:find("/$") and word or nil
end

function lookers.dirname(call)
  local word = #call.words == 2 and plain_path(call)
  call.prints = word and (word:match("^(.*[^/])/") or word:match("^/") or ".") or nil
end

function lookers.basename(call)
  local word, suffix = #call.words <= 3 and plain_path(call), call.words[3]
  if word and suffix ~= false then
    local name = word:match("^.*/(.*)") or word
    local is_cut = suffix and name ~= suffix and text.ends_with(name, suffix)
    call.prints = is_cut and name:sub(1, #name - #suffix) or name
  end
end

function lookers.realpath(call)
  local path = #call.words == 2 and call:path(plain_path(call))
  call.prints = path and fs.realpath(path) or nil
end

---For those that show nothing of a file, and are sure to succeed if their operands are there.
---@param grammar string
---@return Program
local function lister(grammar)
  return function(call)
    local parsed = options.parse(call.words, grammar)
    call.input = nil
    for _, word in ipairs(parsed.operands) do
      if not call:exists(word) then
        return false
      end
    end
    return not parsed.strange
  end
end
lookers.ls = lister("1 a A d F h l r S t")
lookers.wc = lister("c|bytes m|chars l|lines w|words L")

local cat = printer([[
  A|show-all b|number-nonblank e E|show-ends n|number s|squeeze-blank t T|show-tabs u v|show-nonprinting
]])

function lookers.cat(call)
  local document = #call.words == 1 and call.input
  if document and document.text and not document.expands then
    call.scene:spend(#document.text // 256)
    call.prints = document.text:match("^.*[^\n]") or ""
  end
  return cat(call)
end

lookers.nl = printer([[
  b|body-numbering= d|section-delimiter= f|footer-numbering= h|header-numbering= i|line-increment=
  l|join-blank-lines= n|number-format= p|no-renumber s|number-separator= v|starting-line-number=
  w|number-width=
]])

local COUNTS = "n|lines= c|bytes= q|quiet|silent v|verbose 0 1 2 3 4 5 6 7 8 9"

function lookers.head(call)
  local parsed = options.parse(call.words, COUNTS)
  local count = options.value(parsed, "n") ---@type Argument?
  if count == nil then
    count = next(parsed.given) == nil and "10" or (call.words[2] or ""):match("^%-(%d+)$")
  end
  local sure = not (parsed.strange or parsed.vague)
  local lines = sure
      and not parsed.given.c
      and count
      and #count < 10
      and count:find("^%d+$")
      and tonumber(count)
    or nil
  call.passes_lines = #parsed.operands == 0 and not call.input and lines or nil
  return read(call, parsed.operands, true, lines) and sure
end

function lookers.tail(call)
  local parsed = options.parse(call.words, COUNTS .. " b= s|sleep-interval= pid= f|F|follow")
  if parsed.given.f then
    call.scene.reading.waits = true
  end
  return read(call, parsed.operands, true) and not (parsed.strange or parsed.given.f)
end

lookers.bat =
  filter("l|language= r|line-range= H|highlight-line= m= style= theme= color= paging= tabs= wrap=")
lookers.batcat = lookers.bat
lookers.column = filter("c= s= o= N=")
lookers.comm = filter("output-delimiter=")
lookers.cut = filter("b|bytes= c|characters= d|delimiter= f|fields= output-delimiter=")
lookers.diff = filter("C= D= F= I= L|label= S= U= W|width= x|exclude= X|exclude-from=")
lookers.fold = filter("w|width=")
lookers.hexdump = filter("e= f= n= s=")
lookers.more = filter("n|lines=")
lookers.od = filter("A= j= N= t= w=?")
lookers.paste = filter("d|delimiters=")
lookers.rev = filter("")
lookers.strings = filter("n|bytes= t= e=")
lookers.tac = filter("s|separator=")

function lookers.less(call)
  local parsed =
    options.parse(call.words, "o|O|log-file|LOG-FILE= b= h= j= k= p|pattern= P= t= T= x= y= z=")
  if parsed.given.o then
    return call:run_unread()
  end
  read(call, parsed.operands, true)
end

function lookers.tree(call)
  local output = options.value(options.parse(call.words, "o= I= L= P="), "o")
  if output ~= nil then
    call:add("overwrite", output)
  end
end

---@param grammar string its "e" stands in for the pattern, "pre" runs something, and "silent" prints no line
---@return Program
local function searcher(grammar)
  return function(call)
    local parsed = options.parse(call.words, grammar)
    if parsed.given.pre then
      return call:run_unread()
    elseif not parsed.given.e then
      table.remove(parsed.operands, 1)
    end
    if parsed.given.silent then
      call.input = nil
    else
      read(call, parsed.operands, true)
    end
  end
end

local SEARCH = [[
  e|regexp|f|file= A|after-context= B|before-context= C= m|max-count=
  silent|q|quiet|c|count|l|files-with-matches|files-without-match|files
]]
lookers.grep = searcher(SEARCH .. [[
  d|directories= D|devices= include= exclude= exclude-dir= exclude-from= label= binary-files=
]])
lookers.egrep, lookers.fgrep = lookers.grep, lookers.grep
lookers.rg = searcher(SEARCH .. [[
  context= g|glob= iglob= t|type= T|type-not= type-add= r|replace= j|threads= M|max-columns=
  d|max-depth= max-filesize= E|encoding= color= colors= sort= sortr= ignore-file= engine=
  context-separator= pre|hostname-bin= pre-glob=
]])

local JQ_PAIRS =
  { ["--arg"] = true, ["--argjson"] = true, ["--slurpfile"] = true, ["--rawfile"] = true }

function lookers.jq(call)
  local words, index = {}, 1
  while index <= #call.words do
    if JQ_PAIRS[call.words[index]] then
      index = index + 3
    else
      table.insert(words, call.words[index])
      index = index + 1
    end
  end
  local parsed = options.parse(words, "indent= L= n|null-input|args|jsonargs")
  table.remove(parsed.operands, 1)
  if not parsed.given.n then
    read(call, parsed.operands, true)
  end
end

---@param call ShellCall
---@param output Argument
---@param inputs Argument[]
local function write_filtered(call, output, inputs)
  local path, effect = call:path(output), "overwrite"
  for _, input in ipairs(inputs) do
    if call:lacks(input) then
      return
    elseif path and call:path(input) == path then
      effect = "rewrite"
    end
  end
  call:add(effect, output)
end

function lookers.sort(call)
  local parsed = options.parse(
    call.words,
    "o|output= k|key= t|field-separator= S|buffer-size= T|temporary-directory= parallel= compress-program="
  )
  local output = options.value(parsed, "o")
  if parsed.given["compress-program"] then
    call:run_unread()
  elseif parsed.vague then
    call:unknown()
  end
  if output == nil then
    read(call, parsed.operands, true)
  else
    write_filtered(call, output, parsed.operands)
  end
end

function lookers.uniq(call)
  local parsed = options.parse(call.words, "f|skip-fields= s|skip-chars= w|check-chars=")
  local output = parsed.operands[2]
  if parsed.vague then
    call:unknown()
  end
  if output == nil or output == "-" then
    read(call, { parsed.operands[1] }, true)
  else
    write_filtered(call, output, { parsed.operands[1] })
  end
end

return lookers
