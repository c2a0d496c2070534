-- DeepSeek Harness.
local header = require("hosts.dsh.header")
local home = require("hosts.dsh.home")
local lazy = require("hosts").lazy("dsh")
local records = require("hosts.dsh.records")
local store = require("hosts.dsh.store")

---@type Host
return {
  name = "dsh",
  label = "DSH",
  read_header = header.read,
  header_hint = '"type":"session"',
  keys = records.KEYS,
  record_types = records.TYPES,
  message = records.message,
  title = records.title,
  usage = records.usage,
  todos = require("hosts.todos").last_stated,
  generations = {
    of = store.generation,
    newest = store.newest,
    name_hint = "session.jsonl or session.v<N>.jsonl",
  },
  store = store,
  session_variable = "DSH_SESSION_ID",
  home_files = home.files,
  holds_every_record = lazy("comparison", "holds_every_event"),
  skill_calling = { tool = "skill", argument = "name", typed = "%s/([%l%d-]+)%f[%s\0]" },
  connect = function(client, introduction)
    return require("hosts.dsh.live")(client, introduction)
  end,
}
