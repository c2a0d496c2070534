-- OpenAI's Chat Completions, as most providers and local servers speak it.
local reading = require("model.own.reading")
local table_or_empty = require("hosts.message").table_or_empty
local usage = require("hosts.usage")

---@type ModelApi
return {
  path = "/chat/completions",

  headers = function(key)
    return { key and "Authorization: Bearer " .. key }
  end,

  body = function(model, request)
    return {
      model = model,
      messages = {
        { role = "system", content = request.system },
        { role = "user", content = request.prompt },
      },
      max_tokens = request.max_tokens,
      stream = false,
    }
  end,

  -- Newer models want the cap by another name, which other servers would ignore. One that finds
  -- the cap too high has a lower one of its own.
  mend = function(body, complaint)
    local cap = body.max_tokens or body.max_completion_tokens
    local names_newer = complaint:find("max_completion_tokens", 1, true)
    if not (cap and (names_newer or complaint:find("max_tokens", 1, true))) then
      return false
    end
    body.max_completion_tokens = names_newer and body.max_tokens or nil
    body.max_tokens = nil
    return true
  end,

  reply = function(answer)
    local first = table_or_empty(table_or_empty(answer.choices)[1])
    if type(first.message) ~= "table" then
      return nil
    end
    local reply = {
      text = reading.text_of(first.message.content),
      finish = first.finish_reason == "length" and "max-tokens" or "stop",
      tokens = usage.total(answer.usage, { "total_tokens" })
        or usage.total(answer.usage, { "prompt_tokens", "completion_tokens" }),
    }
    if first.finish_reason == "content_filter" or reading.text_of(first.message.refusal) ~= "" then
      reply.finish, reply.failure = "error", "the model or its provider declined to answer"
    elseif first.finish_reason == "error" then
      reply.finish, reply.failure = "error", "the provider broke off its reply"
    end
    return reply
  end,
}
