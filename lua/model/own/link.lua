-- The way to an endpoint from one environment: its address, key, proxy and certificates.
local address = require("model.own.address")
local embedded = require("core.embedded")
local failure = require("base.failure")
local http = require("core.http")
local json = require("base.json")
local network = require("model.own.network")
local reading = require("model.own.reading")
local tables = require("base.tables")
local variables = require("base.variables")

---@class ModelApi
---@field path string
---@field headers fun(key: string?, variable: string?): string[]
---@field body fun(model: string, request: ModelRequest): table
---@field mend fun(body: table, complaint: string): boolean changes a body that was refused, and says whether to send it again
---@field reply fun(answer: table): ModelReply? nil if the answer is not of this API

---@class Link
---@field chosen ModelChoice
---@field address Address
---@field api ModelApi
---@field network Network
---@field key? string
---@field private connect_ms integer
local Link = {}
Link.__index = Link

local MAX_REPLY_BYTES = 8 * 1024 * 1024
local HEADERS = {
  "Accept: application/json",
  "Content-Type: application/json",
  "Expect:", -- libcurl would wait a second for leave to send a long body
  "User-Agent: watchkeep/" .. embedded.version,
}

---@param chosen ModelChoice
---@param environment Environment
---@return string? key
---@return string? problem if there should be one, and there is none to send
function Link.key_in(chosen, environment)
  if not chosen.keyVariable then
    return nil
  end
  local key = variables.first(environment, chosen.keyVariable)
  if not key then
    return nil, chosen.keyVariable .. " is not set"
  elseif key:find("[^ -~]") then
    return nil, chosen.keyVariable .. " holds a line break, or another character that no key has"
  end
  return key
end

---Blocks. Throws a failure if the environment lacks something.
---@param chosen ModelChoice
---@param environment Environment
---@param limits EndpointLimits
---@return Link
function Link.new(chosen, environment, limits)
  local key, problem = Link.key_in(chosen, environment)
  failure.check(not problem, problem)
  local where = address.read(chosen.endpoint, chosen.api)
  return setmetatable({
    chosen = chosen,
    address = where,
    api = require("model.own." .. where.api),
    network = network.of(environment, where.is_secure),
    key = key,
    connect_ms = limits.connect_ms,
  }, Link)
end

---Blocks.
---@param path string
---@param body table? none for a GET
---@param timeout_ms number
---@return HttpResponse
function Link:send(path, body, timeout_ms)
  return http.exchange({
    url = self.address.base .. path .. self.address.query,
    headers = tables.extend(self.api.headers(self.key, self.chosen.keyVariable), HEADERS),
    body = body and json.encode(body),
    proxy = self.network.proxy,
    no_proxy = self.network.no_proxy,
    certificates = self.network.certificates,
    connect_ms = self.connect_ms,
    timeout_ms = math.max(1, math.ceil(timeout_ms)),
    most_bytes = MAX_REPLY_BYTES,
  })
end

---@param said string by a server
---@return string
function Link:without_key(said)
  return reading.without(said, self.key)
end

---@param said string by a server, or by libcurl
---@return string
function Link:without_secrets(said)
  return reading.without(self:without_key(said), (self.network.proxy or ""):match("([^/]+)@"))
end

return Link
