-- Finds the project that a request is about. One server may be asked about several.
local checkout = require("place.checkout")
local failure = require("base.failure")
local filepath = require("base.filepath")
local hosts = require("hosts")
local whereabouts = require("session.whereabouts")

---What a host tells an MCP server of where it works, and for whom. `meta` is a request's `_meta`.
---@class McpClues
---@field session? fun(meta: table): string? the id that its hooks know the caller by
---@field agent? fun(meta: table): string? likewise, but a subagent's own
---@field call? fun(meta: table): string? the id that its hooks know the tool call by
---@field folder? fun(meta: table): string?

local locate = {}

---What a call says of its own session counts for more than what the server was started with.
---@param meta table
---@return string? folder
local function named_by_host(meta)
  local named
  for _, host in ipairs(hosts.all()) do
    local clues = host.mcp or {}
    local id = clues.session and clues.session(meta)
    local known = id and whereabouts.find(host.name, id)
    if known then
      return known.began
    end
    named = clues.folder and clues.folder(meta) or named
  end
  return named
end

---@param request McpRequest
---@return boolean is_named if not, the client's roots are worth asking for
function locate.is_named(request)
  return (request.server.named_root or named_by_host(request.meta)) ~= nil
end

---@param roots string[] with links resolved
---@return string folder the root that holds the server's own folder, or else the first
local function choose(roots)
  local cwd, problem = filepath.cwd()
  for _, root in ipairs(roots) do
    if cwd and filepath.within(cwd, root) then
      return root
    end
  end
  return (failure.check(roots[1] or cwd, problem))
end

---Throws if the folder has gone: the next best would be another project.
---@param request McpRequest
---@param roots string[] the client's folders
---@return string root
function locate.root(request, roots)
  return request.server.named_root
    or checkout.root_of(checkout.real_folder(named_by_host(request.meta) or choose(roots)))
end

return locate
