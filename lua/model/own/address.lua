-- An endpoint's URL, in the forms that providers' manuals give it.
local failure = require("base.failure")
local text = require("base.text")

---@class Address
---@field base string to which an API's paths are added
---@field query string with its question mark, or empty
---@field server string the host and the port
---@field is_secure boolean
---@field is_local boolean
---@field api "openai"|"anthropic"

local address = {}

local LOOPBACK = { "^localhost$", "%.localhost$", "^127%.[%d.]+$", "^0%.0%.0%.0$", "^%[::1%]$" }
local SECRET_PARAMETERS = { "key=", "token=", "secret=", "password=" }
local FULL_PATHS = {
  { "/messages", "anthropic" },
  { "/chat/completions", "openai" },
  { "/completions", "openai" },
  { "/responses", "openai" },
  { "/models" },
}

---@param path string
---@return string base
---@return string? api if the last part tells
local function without_last_part(path)
  for _, full in ipairs(FULL_PATHS) do
    if text.ends_with(path, full[1]) then
      return path:sub(1, -#full[1] - 1), full[2]
    end
  end
  return path, nil
end

---Anthropic's clients add the version to a base URL. OpenAI's do not, but people leave it out.
---@param path string
---@param api string
---@return boolean
local function has_version(path, api)
  if api == "anthropic" then
    return text.ends_with(path, "/v1")
  end
  return text.matches_any(path .. "/", { "/v%d%w*/", "/deployments/" })
end

---Throws a usage failure, which never quotes the URL: a key may have been pasted into it.
---@param written string
---@param api? "openai"|"anthropic" if the user has said which
---@return Address
function address.read(written, api)
  local scheme, rest = written:match("^(%a+)://(.*)$")
  local server, path, query = (rest or written):match("^([^/?#]*)([^?#]*)([^#]*)")
  if server:find("@") or text.matches_any(query:lower(), SECRET_PARAMETERS) then
    failure.usage("the endpoint's URL may hold no key or password; name a variable that holds it")
  end
  local host = server:lower():gsub(":%d+$", "")
  local is_local = text.matches_any(host, LOOPBACK)
  scheme = scheme and scheme:lower() or is_local and "http" or "https"
  local is_host = host:find("^[%w._-]+$") or host:find("^%[[%x:.]+%]$")
  if not (is_host and scheme:find("^https?$")) or written:find("[^!-~]") then
    failure.usage("the endpoint must be an http or https URL, such as https://api.openai.com/v1")
  end

  path = path:gsub("/+", "/"):gsub("/$", "")
  local base, api_of_path = without_last_part(path)
  local names_anthropic = host == "api.anthropic.com" or (base .. "/"):find("/anthropic/")
  api = api or api_of_path or names_anthropic and "anthropic" or "openai"
  if base == path and not has_version(base, api) then
    base = base .. "/v1"
  end
  return {
    base = ("%s://%s%s"):format(scheme, server, base),
    query = query,
    server = server,
    is_secure = scheme == "https",
    is_local = is_local,
    api = api,
  }
end

return address
