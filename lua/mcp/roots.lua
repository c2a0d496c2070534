-- Asks a client which folders it has open. It is asked at each call, since they can change.
local filepath = require("base.filepath")
local fs = require("base.fs")
local system = require("base.system")
local table_or_empty = require("hosts.message").table_or_empty
local tables = require("base.tables")
local text = require("base.text")

local roots = {}

local METHOD = "roots/list"
local WAIT_MS = 5000

---@param root any as the client gave it
---@return string? folder with links resolved, if it is one on this machine
local function folder_of(root)
  local server, path = tostring(table_or_empty(root).uri):match("^file://([^/]*)(/.*)$")
  if not path then
    return nil
  end
  path = text.percent_decode(path)
  local is_local = server == "" or server == "localhost"
  if system.name == "windows" then
    path = is_local and path:sub(2) or "//" .. server .. path
  elseif not is_local then
    return nil
  end
  local real = not path:find("\0", 1, true) and fs.realpath(filepath.native(path))
  return real and fs.kind(real) == "directory" and real or nil
end

---Without a handshake, a server asks by way of a result, and the client repeats its request with
---the answer.
---@param request McpRequest
---@return table? result if the client has roots, and has yet to be asked in that way
function roots.question(request)
  if request.is_stateless and request.capabilities.roots and not request.params.inputResponses then
    return { resultType = "input_required", inputRequests = { roots = { method = METHOD } } }
  end
  return nil
end

---@async
---@param request McpRequest
---@return string[] folders none if the client offers none, or does not answer
function roots.folders(request)
  local answer
  if request.is_stateless then
    answer = table_or_empty(request.params.inputResponses).roots
  elseif request.capabilities.roots then
    answer = request.client:request(METHOD, {}, WAIT_MS)
  end
  return tables.filter_map(table_or_empty(table_or_empty(answer).roots), folder_of)
end

return roots
