-- What differs between the protocol's revisions. The earlier ones begin with `initialize`. From
-- 2026-07-28 there is no handshake, and each request says in its `_meta` what it speaks.
local embedded = require("core.embedded")
local json = require("base.json")
local params = require("base.params")
local tables = require("base.tables")

local revisions = {}

local VERSION = "io.modelcontextprotocol/protocolVersion"
local CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
local SERVER_INFO = "io.modelcontextprotocol/serverInfo"
local STATELESS_META = { [VERSION] = "string", [CAPABILITIES] = "object" }
local UNSUPPORTED_VERSION = -32022
local WITH_HANDSHAKE = { "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05" }

revisions.ALL = tables.extend({ "2026-07-28" }, WITH_HANDSHAKE)
revisions.IDENTITY = { name = "watchkeep", title = "Watchkeep", version = embedded.version }

---@param wanted string in `initialize`
---@return string revision that one, or else the newest with a handshake
function revisions.agree(wanted)
  return tables.set(WITH_HANDSHAKE)[wanted] and wanted or WITH_HANDSHAKE[1]
end

---@param meta table a request's
---@return table? error if it names a revision that is not spoken here
function revisions.refusal(meta)
  local requested = meta[VERSION]
  if type(requested) ~= "string" or tables.set(revisions.ALL)[requested] then
    return nil
  end
  return {
    code = UNSUPPORTED_VERSION,
    message = "this server speaks the revisions " .. table.concat(revisions.ALL, ", "),
    data = { supported = revisions.ALL, requested = requested },
  }
end

---@param meta table a request's
---@return table? capabilities the client's; nil if the request relies on a handshake
function revisions.capabilities(meta)
  if meta[VERSION] == nil then
    return nil
  end
  params.check(STATELESS_META, meta)
  return meta[CAPABILITIES]
end

---Adds what the request's revision requires of a result.
---@param result table
---@param request McpRequest
---@param is_listing boolean?
---@return table
function revisions.complete(result, request, is_listing)
  if request.is_stateless then
    result.resultType = result.resultType or "complete"
    result._meta = { [SERVER_INFO] = revisions.IDENTITY }
    if is_listing then
      -- The wording is the project's own, and its scripts may change at any time.
      result.ttlMs, result.cacheScope = 0, "private"
    end
  end
  return json.object(result)
end

return revisions
