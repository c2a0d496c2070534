-- Programs that take sources and a destination.
local filepath = require("base.filepath")
local options = require("shell.options")
local system = require("base.system")
local transfer = require("shell.transfer")
local uv = require("luv")

---@type table<string, Program>
local copiers = {}

local DESTINATION = "t|target-directory= T|no-target-directory v|verbose "

---Takes the destination out of the operands.
---@param parsed ParsedOptions
---@return Argument? destination, boolean? into
local function destination_of(parsed)
  if parsed.given.t then
    return options.value(parsed, "t"), true
  elseif parsed.given.T then
    return table.remove(parsed.operands), false
  end
  return table.remove(parsed.operands), nil
end

---@param call ShellCall
---@param parsed ParsedOptions
---@param how Transfer
local function run(call, parsed, how)
  if parsed.strange then
    return call:run_unread()
  elseif parsed.vague then
    call:unknown()
  end
  local destination, into = destination_of(parsed)
  local update = options.value(parsed, "update")
  how.into, how.keep = into, parsed.given.n ~= nil or update == "none"
  if destination ~= nil then
    transfer.run(call, parsed.operands, destination, how)
  end
end

function copiers.cp(call)
  local parsed = options.parse(call.words, DESTINATION .. [[
    r|R|recursive|a|archive n|no-clobber f|force i|interactive u update=? p preserve=? no-preserve=
    d L|dereference P|no-dereference H x|one-file-system reflink=? sparse= remove-destination c X
  ]])
  run(call, parsed, {
    recursive = parsed.given.r ~= nil,
    unfollowed = parsed.given["remove-destination"] ~= nil,
    contents = system.name == "macos",
  })
end

function copiers.mv(call)
  local grammar = DESTINATION .. "n|no-clobber f|force i|interactive u update=?"
  run(call, options.parse(call.words, grammar), { move = true })
end

function copiers.install(call)
  local parsed = options.parse(call.words, DESTINATION .. [[
    d|directory D c C|compare p|preserve-timestamps s|strip m|mode= o|owner= g|group=
  ]])
  if parsed.given.d and not parsed.strange then
    for _, word in ipairs(parsed.operands) do
      call:make_folder(word)
    end
    return
  elseif parsed.given.D then
    call.scene.unsettled = true -- it makes the folders on the way
  end
  run(call, parsed, { unfollowed = true })
end

function copiers.ln(call)
  local parsed =
    options.parse(call.words, DESTINATION .. "s|symbolic f|force n|h|no-dereference r|relative L P")
  if parsed.strange then
    return call:run_unread()
  elseif #parsed.operands == 1 and not parsed.given.t then
    table.insert(parsed.operands, ".")
  end
  local destination, into = destination_of(parsed)
  local place = call:path(destination)
  if not place or parsed.vague then
    return call:unknown()
  elseif into == nil then
    local is_link = parsed.given.n and uv.fs_readlink(place)
    into = call.scene:kind(place) == "directory" and not is_link
  end
  for _, source in ipairs(parsed.operands) do
    local target = place ---@type string?
    if into then
      local path = call:path(source)
      target = path and filepath.join(place, filepath.name(path))
    end
    if not target then
      call:unknown()
    elseif parsed.given.f or not call.scene:kind(target) then
      call:add(parsed.given.f and "overwrite" or "touch", target, { unfollowed = true })
      call.scene:make_link(target)
    end
  end
end

function copiers.rsync(call)
  local parsed = options.parse(
    call.words,
    [[
      r|recursive|a|archive dry-run|n ignore-existing v|verbose q|quiet z|compress h|human-readable
      P progress partial stats info= i|itemize-changes c|checksum l|links p|perms t|times g|group
      o|owner D u|update I|ignore-times W|whole-file delete
    ]]
  )
  for _, word in ipairs(parsed.operands) do
    parsed.strange = parsed.strange or not word or word:find("^[^/][^/]+:") ~= nil
  end
  if parsed.strange then
    return call:run_unread()
  elseif parsed.given["dry-run"] or #parsed.operands < 2 then
    return
  end
  local destination = table.remove(parsed.operands)
  local into = #parsed.operands > 1
    or destination:sub(-1) == "/"
    or call:kind(destination) == "directory"
    or call:kind(parsed.operands[1]) == "directory"
  if into then
    call:make_folder(destination)
  end
  transfer.run(call, parsed.operands, destination, {
    into = into,
    recursive = parsed.given.r ~= nil,
    keep = parsed.given["ignore-existing"] ~= nil,
    contents = true,
    unfollowed = true,
  })
  if parsed.given.delete then
    call:run_unread()
  end
end

return copiers
