-- Calls to a model's endpoint. All of this blocks, for as long as a model takes.
local Link = require("model.own.link")
local clock = require("base.clock")
local http = require("core.http")
local json = require("base.json")
local reading = require("model.own.reading")
local table_or_empty = require("hosts.message").table_or_empty
local tables = require("base.tables")
local text = require("base.text")
local trouble = require("model.own.trouble")
local uv = require("luv")

local endpoint = {}

local BUSY = tables.set({ 408, 429, 500, 502, 503, 504, 529 })
local REFUSED = tables.set({ 400, 422 })
local NEVER_SENT = tables.set({ "unreachable", "untrusted", "no_library" })
local STOP_CHECK_MS = 50

---@param ms number
local function pause(ms)
  local ends = clock.monotonic() + ms
  while clock.monotonic() < ends and not http.is_stopped() do
    uv.sleep(STOP_CHECK_MS)
  end
end

---Asks again only where nothing can have been spent: after a refusal that can be mended, or while
---the server is busy.
---@param link Link
---@param request ModelRequest
---@param limits EndpointLimits
---@return HttpResponse
local function send_patiently(link, request, limits)
  local deadline = clock.monotonic() + request.deadline_ms
  local body = link.api.body(link.chosen.model, request)
  local attempts_left, pause_ms = limits.attempts, limits.first_pause_ms
  while true do
    local response = link:send(link.api.path, body, deadline - clock.monotonic())
    if not (REFUSED[response.status] and link.api.mend(body, trouble.complaint(response))) then
      local wait_ms = response.retry_after > 0 and response.retry_after * 1000.0 or pause_ms
      local is_busy = BUSY[response.status] and not trouble.is_out_of_credit(response)
      attempts_left, pause_ms = attempts_left - 1, pause_ms * 2
      if not is_busy or attempts_left == 0 or clock.monotonic() + wait_ms >= deadline then
        return response
      end
      pause(wait_ms)
    end
  end
end

---@param response HttpResponse
---@return table answer empty unless the server has sent a whole one
local function answer_in(response)
  local is_whole = response.outcome == "answered" and response.status == 200
  return table_or_empty(is_whole and json.decode(text.clean(response.body)))
end

---@param chosen ModelChoice
---@param environment Environment
---@param request ModelRequest
---@param limits EndpointLimits
---@return ModelReply
function endpoint.complete(chosen, environment, request, limits)
  local link = Link.new(chosen, environment, limits)
  local response = send_patiently(link, request, limits)
  local reply = link.api.reply(answer_in(response))
  if not reply then
    return {
      text = "",
      finish = "error",
      failure = trouble.describe(link, link.api.path, response),
      tokens = (NEVER_SENT[response.outcome] or response.status >= 300) and 0 or nil,
    }
  end
  reply.text = text.valid(reply.text)
  if link.key and #link.key >= reading.LEAST_SECRET_CHARS then
    reply.text = link:without_key(reply.text)
  end
  return reply
end

---@param listed any[] as `/models` gives them
---@param model string
---@return boolean
local function offers(listed, model)
  for _, entry in ipairs(listed) do
    -- A list may add an owner, a tag or a date to the name.
    if tostring(table_or_empty(entry).id):find(model, 1, true) then
      return true
    end
  end
  return false
end

---Asks for the list of models, which costs nothing. Not every server has one.
---@param chosen ModelChoice
---@param environment Environment
---@param limits EndpointLimits
---@return Finding[]
function endpoint.check(chosen, environment, limits)
  local link = Link.new(chosen, environment, limits)
  local response = link:send("/models", nil, limits.check_ms)
  local answer, findings = answer_in(response), {}
  if type(answer.data) ~= "table" then
    local is_vague = response.status == 403 or response.status == 404 or response.status == 405
    findings[1] = {
      problem = "The model's endpoint failed a check: "
        .. trouble.describe(link, "/models", response),
      remedy = is_vague and "If it only keeps no list of its models, passes work all the same."
        or "Mend that, or choose another with `watchkeep model use`.",
      advice = is_vague or nil,
    }
  elseif not (answer.has_more or offers(answer.data, chosen.model)) then
    findings[1] = {
      problem = ("%s does not list the model %s"):format(link.address.base, chosen.model),
      remedy = "Check its name. A server with one model may take any name.",
      advice = true,
    }
  end
  if not (link.address.is_secure or link.address.is_local) then
    table.insert(findings, {
      problem = ("What is sent to %s is not encrypted"):format(link.address.server),
      remedy = "Use https, unless you trust that network.",
      advice = true,
    })
  end
  return findings
end

return endpoint
