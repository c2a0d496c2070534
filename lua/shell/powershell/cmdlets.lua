-- What the cmdlets that read and write files do.
local filepath = require("base.filepath")
local parameters = require("shell.powershell.parameters")
local paths = require("shell.powershell.paths")
local tables = require("base.tables")
local transfer = require("shell.transfer")
local values = require("shell.powershell.values")

---@class PwshPipe
---@field input? PwshValue
---@field streaming? boolean the command that gives the input starts after this one has opened its file

---@class Cmdlet
---@field signature PwshSignature
---@field run fun(call: ShellCall, given: PwshArguments, pipe: PwshPipe): PwshValue?

---@type table<string, Cmdlet>
local cmdlets = {}

local LITERAL = " literalpath,pspath,lp "
local ITEMS = "path@" .. LITERAL .. "filter include exclude force! credential "
local ASKS = " whatif,wi! confirm,cf! "
local CONTENT = ITEMS .. ASKS .. "value@ passthru! nonewline! encoding asbytestream!"
local OUTPUT = LITERAL .. ASKS .. "inputobject force! noclobber,nooverwrite! "

---@param name string
---@param signature string
---@param run fun(call: ShellCall, given: PwshArguments, pipe: PwshPipe): PwshValue?
local function define(name, signature, run)
  cmdlets[name] = { signature = parameters.signature(signature), run = run }
end

---@param call ShellCall
---@param words Argument[]
---@param whole? boolean
---@return PwshValue
local function content_of(call, words, whole)
  local sources = tables.filter_map(words, function(word)
    return call:path(word)
  end)
  return { items = { false }, sources = sources, whole = whole }
end

---@param call ShellCall
---@param given PwshArguments
---@return Argument? word nil if nothing is written
local function output_file(call, given)
  local word = values.text(given.literalpath or given.path) or false
  return (given.literalpath and paths.literal or paths.single)(call, word)
end

define(
  "get-content",
  ITEMS .. "readcount totalcount,first,head tail,last delimiter wait! raw! encoding asbytestream!",
  function(call, given, pipe)
    call.scene.reading.waits = call.scene.reading.waits or given.wait and true
    local whole = not (given.totalcount or given.tail or given.asbytestream)
    local content = content_of(call, paths.given(call, given, pipe.input), whole)
    if not (given.asbytestream or given.delimiter) then
      content.first_lines = math.tointeger(tonumber(values.text(given.totalcount) or ""))
    end
    return content
  end
)

define(
  "import-csv",
  "path@ delimiter@ useculture! header encoding" .. LITERAL,
  function(call, given)
    return content_of(call, paths.given(call, given))
  end
)

define(
  "select-string",
  [[pattern@ path@ culture inputobject raw! simplematch! casesensitive! quiet! list! noemphasis!
    include exclude notmatch! allmatches! encoding context]] .. LITERAL,
  function(call, given, pipe)
    if given.path or given.literalpath then
      return content_of(call, paths.given(call, given))
    end
    return values.derived(call.scene, { given.inputobject or pipe.input })
  end
)

define("set-content", CONTENT, function(call, given, pipe)
  local content = given.value or pipe.input
  for _, word in ipairs(content and paths.given(call, given) or {}) do
    call:add(values.effect_of_writing(content, call:path(word)), word)
  end
end)

define("add-content", CONTENT, function(call, given)
  for _, word in ipairs(paths.given(call, given)) do
    call:add("append", word)
  end
end)

define("clear-content", ITEMS .. ASKS, function(call, given, pipe)
  for _, word in ipairs(paths.given(call, given, pipe.input)) do
    call:add("overwrite", word)
  end
end)

---@param call ShellCall
---@param given PwshArguments
---@param pipe PwshPipe
local function write_output(call, given, pipe)
  local word = output_file(call, given)
  if word == nil then
    return
  elseif given.append or given.noclobber then
    call:add(given.append and "append" or "touch", word)
  elseif pipe.streaming then
    call:add("overwrite", word)
  else
    call:add(values.effect_of_writing(given.inputobject or pipe.input, call:path(word)), word)
  end
end

define("out-file", "path,filepath@ encoding@ append! width nonewline!" .. OUTPUT, write_output)
define("export-clixml", "path@ depth encoding" .. OUTPUT, write_output)
define(
  "export-csv",
  [[path@ delimiter@ encoding append! useculture! includetypeinformation,iti! notypeinformation,nti!
    quotefields,qf usequotes,uq noheader!]] .. OUTPUT,
  write_output
)

define(
  "tee-object",
  "path,filepath@ inputobject append! encoding variable" .. LITERAL,
  function(call, given, pipe)
    if not given.variable then
      write_output(call, given, pipe)
    end
    return given.inputobject or pipe.input
  end
)

define("remove-item", ITEMS .. ASKS .. "recurse!", function(call, given, pipe)
  for _, word in ipairs(paths.given(call, given, pipe.input)) do
    call:add("delete", word, { tree = given.recurse ~= nil, unfollowed = true })
  end
end)

---@param call ShellCall
---@param given PwshArguments
---@param pipe PwshPipe
---@param how Transfer
local function transfer_items(call, given, pipe, how)
  local word = not given.destination and "." or values.text(given.destination) or false
  local destination = paths.literal(call, word)
  if destination == nil then
    return
  end
  -- One at a time: if the destination is no folder, each in turn lands on it.
  for _, source in ipairs(paths.given(call, given, pipe.input)) do
    transfer.run(call, { source }, destination, how)
  end
end

define("move-item", ITEMS .. ASKS .. "destination@ passthru!", function(call, given, pipe)
  transfer_items(call, given, pipe, { move = true, keep = not given.force })
end)

define("copy-item", ITEMS .. ASKS .. "destination@ recurse! passthru!", function(call, given, pipe)
  transfer_items(call, given, pipe, { recursive = given.recurse ~= nil })
end)

define(
  "rename-item",
  "path@ newname@ force! passthru! credential" .. LITERAL .. ASKS,
  function(call, given)
    local word, name = output_file(call, given), values.text(given.newname)
    local path = call:path(word)
    name = name and name:gsub("^%.[/\\]", "")
    if path and name and not name:find("[/\\]") then
      local target = filepath.join(filepath.parent(path), name)
      transfer.run(call, { path }, target, { move = true, keep = true, into = false })
    elseif word ~= nil then
      call:unknown()
    end
  end
)

---@param call ShellCall
---@param given PwshArguments
---@param kind string? what -ItemType begins with
local function new_items(call, given, kind)
  local name = given.name and values.text(given.name)
  if not kind or (given.name and not name) or not (given.path or name) then
    return call:unknown()
  end
  for _, item in ipairs(given.path and given.path.items or { "." }) do
    local word = paths.literal(call, item and name and item .. "/" .. name or item)
    if word and word:find("[*?]") then
      call:unknown()
    elseif word ~= nil and (("directory"):sub(1, #kind) == kind or kind == "container") then
      call:make_folder(word)
    elseif word ~= nil then
      local is_link = ("file"):sub(1, #kind) ~= kind
      call:add(given.force and "overwrite" or "touch", word, { unfollowed = is_link })
    end
  end
end

local NEW = "path@ name value,target force! credential" .. ASKS

define("new-item", NEW .. "itemtype,type", function(call, given)
  local kind = not given.itemtype and "file" or values.text(given.itemtype)
  new_items(call, given, kind and kind:lower())
end)

define("mkdir", NEW, function(call, given)
  new_items(call, given, "directory")
end)

define(
  "invoke-webrequest",
  [[uri@ outfile resume! passthru! usebasicparsing! method headers body form contenttype infile
    useragent credential usedefaultcredentials! authentication token skipcertificatecheck!
    skiphttperrorcheck! connectiontimeoutseconds,timeoutsec operationtimeoutseconds
    maximumredirection maximumretrycount retryintervalsec proxy noproxy! websession]],
  function(call, given)
    local word = given.outfile and paths.literal(call, values.text(given.outfile) or false)
    if word and call:kind(word) == "directory" then
      call:unknown() -- the server may choose the name
    elseif word ~= nil then
      call:add("overwrite", word)
    end
    return values.UNKNOWN
  end
)
cmdlets["invoke-restmethod"] = cmdlets["invoke-webrequest"]

define("join-path", "path@ childpath@ additionalchildpath@ resolve!", function(call, given)
  local slash, pieces = values.of("/"), { given.path or values.UNKNOWN }
  tables.extend(pieces, { slash, given.childpath or values.UNKNOWN })
  tables.extend(pieces, given.additionalchildpath and { slash, given.additionalchildpath } or {})
  return values.concatenated(call.scene, pieces)
end)

define(
  "test-path",
  "path@" .. LITERAL .. "pathtype,type filter include exclude isvalid! newerthan olderthan",
  function(call, given)
    local is_plain = #tables.sorted_keys(given) == 1
    local words = is_plain and paths.given(call, given) or {}
    local result = { items = { false } }
    if #words == 1 then
      result.truth = call:exists(words[1])
    end
    return result
  end
)

define("resolve-path", ITEMS, function(call, given)
  local items = {}
  for at, word in ipairs(paths.given(call, given)) do
    items[at] = call:kind(word) and call:path(word) or false
  end
  return { items = items }
end)
cmdlets["get-item"] = cmdlets["resolve-path"]

return cmdlets
