-- Programs that change the files they name in a way of their own.
local options = require("shell.options")

---@type table<string, Program>
local converters = {}

---@param call ShellCall
---@param files Argument[]
---@param first integer
local function rewrite(call, files, first)
  for index = first, #files do
    if not call:lacks(files[index]) then
      call:add("rewrite", files[index])
    end
  end
end

function converters.yq(call)
  local parsed =
    options.parse(call.words, "i|inplace|in-place P|prettyPrint I|indent= o|output-format= y Y")
  local operands = parsed.operands
  local first = (operands[1] == "e" or operands[1] == "eval") and 3 or 2
  if parsed.strange or not parsed.given.i or #operands ~= first then
    return call:run_unread()
  end
  rewrite(call, operands, first)
end

---@param grammar string
---@param first integer the first operand that is a file
---@return Program
local function rewriter(grammar, first)
  return function(call)
    local parsed = options.parse(call.words, grammar)
    if parsed.strange then
      return call:run_unread()
    end
    rewrite(call, parsed.operands, first)
  end
end

converters.sd = rewriter("F|s|fixed-strings|string-mode f|flags= n=", 3)
converters.dos2unix = rewriter("q|quiet k|keepdate f|force v|verbose o|oldfile", 1)
converters.unix2dos = converters.dos2unix

function converters.iconv(call)
  local parsed = options.parse(call.words, "f|from-code= t|to-code= o|output= c s|silent")
  local output = options.value(parsed, "o")
  if parsed.strange or parsed.vague then
    call:run_unread()
  end
  if output ~= nil and output ~= "-" then
    call:add("overwrite", output)
  end
end

---It is listed as a program too, for the archives that it makes.
function converters.gzip(call)
  local parsed =
    options.parse(call.words, "f|force n q|quiet v|verbose 1 2 3 4 5 6 7 8 9 best fast")
  for _, word in ipairs(not parsed.strange and parsed.operands or {}) do
    if word ~= "-" and call:kind(word) == "file" then
      call:add("move", word, { unfollowed = true })
    end
  end
  call:run_unread()
end
converters.bzip2, converters.xz = converters.gzip, converters.gzip

return converters
