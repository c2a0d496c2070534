-- Anthropic's Messages API.
local reading = require("model.own.reading")
local usage = require("hosts.usage")

local CUT_OFF = { max_tokens = true, model_context_window_exceeded = true }

---@type ModelApi
return {
  path = "/messages",

  -- By Anthropic's convention, a variable such as ANTHROPIC_AUTH_TOKEN holds a gateway's token.
  headers = function(key, variable)
    local prefix = (variable or ""):find("AUTH_TOKEN$") and "Authorization: Bearer "
      or "x-api-key: "
    return { "anthropic-version: 2023-06-01", key and prefix .. key }
  end,

  body = function(model, request)
    return {
      model = model,
      system = request.system,
      messages = { { role = "user", content = request.prompt } },
      max_tokens = request.max_tokens,
      stream = false,
    }
  end,

  mend = function(body, complaint)
    local most = math.tointeger(tonumber(complaint:match("max_tokens: %d+ > (%d+)")))
    if most and most < body.max_tokens then
      body.max_tokens = most
      return true
    end
    return false
  end,

  reply = function(answer)
    if type(answer.content) ~= "table" then
      return nil
    end
    local reply = {
      text = reading.text_of(answer.content),
      finish = CUT_OFF[answer.stop_reason] and "max-tokens" or "stop",
      tokens = usage.total(answer.usage, usage.MESSAGES_COUNTS),
    }
    if answer.stop_reason == "refusal" then
      reply.finish, reply.failure = "error", "the model or its provider declined to answer"
    end
    return reply
  end,
}
