-- What calls of .NET's methods do to files.
local Call = require("shell.call")
local names = require("shell.powershell.names").set
local tables = require("base.tables")
local transfer = require("shell.transfer")
local values = require("shell.powershell.values")

local dotnet = {}

local HARMLESS_TYPES = names([[
  array char console convert datetime environment guid int io.path math regex string text.encoding
  text.regularexpressions.regex text.stringbuilder text.utf8encoding timespan
]])
local HARMLESS_METHODS = names([[
  add append appendline contains containskey endswith equals foreach getbytes getstring gettype
  indexof insert ismatch lastindexof match matches padleft padright remove replace split startswith
  substring tolower tostring toupper trim trimend trimstart where
]])

---@param name string of a type, in lower case
---@return boolean
function dotnet.is_harmless(name)
  return HARMLESS_TYPES[name:gsub("^system%.", "")] ~= nil
end

---@param call ShellCall
---@param name string
---@param arguments PwshValue[]
---@return PwshValue
local function file_method(call, name, arguments)
  local file, second = values.text(arguments[1]) or false, values.text(arguments[2]) or false
  local path = call:path(file)
  if name:find("^readall") or name == "readlines" then
    return { items = { false }, sources = { path }, whole = name ~= "readallbytes" }
  elseif name:find("^writeall") then
    call:add(values.effect_of_writing(arguments[2], path), file)
  elseif name:find("^appendall") then
    call:add("append", file)
  elseif name == "delete" then
    call:add("delete", file, { unfollowed = true })
  elseif name == "copy" or name == "move" then
    local keep = not arguments[3] or values.text(arguments[3]) == "False"
    transfer.run(call, { file }, second, { move = name == "move", keep = keep, into = false })
  elseif name ~= "exists" and not name:find("^get") then
    call:unknown()
  end
  return values.UNKNOWN
end

---@param scene Scene
---@param setting CallSetting in the folder where PowerShell started: Set-Location does not move .NET
---@param node PwshNode a member that is called
---@param arguments PwshValue[]
---@param owner PwshValue
---@return PwshValue
function dotnet.call(scene, setting, node, arguments, owner)
  local call, name = Call.new(scene, setting), assert(node.name)
  local class = node.of.kind == "type" and node.of.name
  if class == "io.file" then
    return file_method(call, name, arguments)
  elseif not (class and dotnet.is_harmless(class) or not class and HARMLESS_METHODS[name]) then
    call:unknown()
  end
  return values.derived(scene, tables.extend({ owner }, arguments))
end

return dotnet
