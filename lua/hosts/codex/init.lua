-- Codex.
local lazy = require("hosts").lazy("codex")

-- The oldest rollouts have no envelope, so what is a payload elsewhere is a record there.
local MESSAGE_TYPES = {
  "event_msg",
  "response_item",
  "message",
  "function_call",
  "function_call_output",
  "local_shell_call",
}

---@type Host
return {
  name = "codex",
  label = "Codex",
  header_hint = '"type":"session_meta"',
  keys = { type = { "type" }, time = { "timestamp" }, time_is_text = true },
  record_types = { message = MESSAGE_TYPES, prompt = { "event_msg", "message" } },
  read_header = lazy("header", "read"),
  sift = lazy("sift", "line"),
  message = lazy("records", "message"),
  usage = lazy("records", "usage"),
  stored_title = lazy("store", "title"),
  rewinds = {
    turns_back = lazy("rewinds", "turns_back"),
    abandoned = lazy("rewinds", "abandoned"),
  },
  parts = lazy("store", "parts"),
  inherited = lazy("lineage", "inherited"),
  inherited_in_archives = lazy("lineage", "archived"),
  store = { root = lazy("home", "folder"), stored = lazy("store", "stored") },
  session_variable = "CODEX_THREAD_ID",
  home_files = lazy("home", "files"),
  todos = require("hosts.todos").last_stated,
  skill_calling = { typed = "%$([%l%d-]+)%f[^%w_-]" },
  hook_texts = lazy("hook_texts", "read"),
  hooks = require("hosts.codex.hooks"),
  mcp = require("hosts.codex.mcp"),
}
