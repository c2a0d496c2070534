-- DeepSeek Harness.
local records = require("hosts.dsh.records")

---@type Host
return {
  message_types = records.MESSAGE_TYPES,
  message = records.message,
  calls = records.inner_calls,
  connect = function(client)
    return require("hosts.dsh.live")(client)
  end,
}
