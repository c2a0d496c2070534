-- Says why an endpoint gave no reply, and what to do about it.
local json = require("base.json")
local table_or_empty = require("hosts.message").table_or_empty
local text = require("base.text")
local window = require("model.window")

local trouble = {}

local MAX_QUOTED_CHARS = 200
local MAX_READ_BYTES = 64 * 1024

local OVERLONG = {
  "context[ _]length",
  "context[ _]size",
  "context[ _]window",
  "prompt is too long",
  "input token count",
  "too many tokens",
}

---What a server says is wrong, wherever its kind of server puts that.
---@param response HttpResponse
---@return string
function trouble.complaint(response)
  local decoded = #response.body <= MAX_READ_BYTES and json.decode(response.body)
  if type(decoded) ~= "table" then
    return response.body:sub(1, MAX_READ_BYTES)
  end
  local answer = table_or_empty(decoded[1] or decoded)
  local said = table_or_empty(answer.error).message
    or answer.error
    or answer.message
    or answer.detail
  return type(said) == "string" and said or (response.body:gsub("\\/", "/"))
end

---Waiting mends a rate limit, but not an account that is out of credit.
---@param response HttpResponse
---@return boolean
function trouble.is_out_of_credit(response)
  return response.status == 402 or response.body:find("insufficient_quota", 1, true) ~= nil
end

---@param response HttpResponse
---@return boolean
local function is_web_page(response)
  return response.body:find("^%s*<") ~= nil or text.starts_with(response.body, "\u{FEFF}<")
end

---@param link Link
---@param said string by the other end
---@return string
local function quoted(link, said)
  said = text.printable_line(link:without_secrets(said))
  return text.ellipsize(said, MAX_QUOTED_CHARS)
end

---@param link Link
---@param response { outcome: string, message: string } one that is no answer
---@return string
local function of_connection(link, response)
  local server, cause = link.address.server, quoted(link, response.message)
  local proxy = link.network.proxy_variable
  local by_proxy = proxy and (", and the proxy in %s, which NO_PROXY can bypass"):format(proxy)
    or ""
  local sentences = {
    stopped = "the engine was stopped",
    no_library = "libcurl cannot be loaded ({cause}); install it, on Debian as libcurl4",
    timed_out = "{server} did not answer in time ({cause}); check the server{proxy}",
    unreachable = "{server} cannot be reached ({cause}); check the URL and the server{proxy}",
    untrusted = "the certificate of {server} is not trusted ({cause}); "
      .. "if it is your own, name its authority's file in SSL_CERT_FILE",
    cut_off = "the connection to {server} ended before the reply did ({cause})",
    too_large = "the reply of {server} is larger than any model's, and was not read",
  }
  local values = { server = server, cause = cause, proxy = by_proxy }
  return (sentences[response.outcome]:gsub("{(%l+)}", values))
end

---@param link Link
---@param response HttpResponse
---@return string
local function remedy_for(link, response)
  local status, variable = response.status, link.chosen.keyVariable
  if response.redirect then
    local target = quoted(link, response.redirect:match("^[^?#]*"))
    return ("redirects are not followed, so if you trust %s, make that the endpoint"):format(target)
  elseif status == 407 then
    return "the proxy wants a user and a password, as in http://USER:PASSWORD@HOST:PORT"
  elseif is_web_page(response) and status ~= 401 and status ~= 413 and status ~= 429 then
    return "check the URL, and any gateway or sign-in page in between"
  elseif (status == 401 or status == 403) and variable then
    return ("check the key in %s"):format(variable)
  elseif status == 401 or status == 403 then
    return "it wants a key, so name its variable with `watchkeep model use … --key-variable NAME`"
  elseif status == 404 or status == 405 then
    return ("check the URL, and that it has the model %s"):format(link.chosen.model)
  elseif trouble.is_out_of_credit(response) then
    return "the account is out of credit"
  elseif status == 429 then
    local wait = response.retry_after > 0 and (" for %d s"):format(response.retry_after) or ""
    return ("it limits the rate of requests%s, so a later pass tries again"):format(wait)
  elseif status == 413 or text.matches_any(trouble.complaint(response):lower(), OVERLONG) then
    return "the prompt is too long for the model, so " .. window.OWN_REMEDY
  elseif status >= 500 then
    return "the fault is the server's, so a later pass tries again"
  elseif status == 200 then
    return ("that is no reply of the %s API, so check the URL and --api"):format(link.address.api)
  end
  return "check the model's name and --api"
end

---@param link Link
---@param path string that was asked for
---@param response HttpResponse
---@return string
function trouble.describe(link, path, response)
  if response.outcome ~= "answered" then
    return of_connection(link, response)
  end
  local said = ""
  if is_web_page(response) then
    said = " with a web page"
  elseif
    response.status == 200
    and response.body:find("^%s*{")
    and not json.decode(response.body)
  then
    return of_connection(link, { outcome = "cut_off", message = "its JSON is incomplete" })
  elseif response.status ~= 401 and not text.is_blank(response.body) then
    -- With a 401, providers repeat the ends of the key, which no search for the key would find.
    said = (" (%s)"):format(quoted(link, trouble.complaint(response)))
  end
  local url = link.address.base .. path
  return ("%s answered %d%s; %s"):format(url, response.status, said, remedy_for(link, response))
end

return trouble
