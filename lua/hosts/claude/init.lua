-- Claude Code.
local lazy = require("hosts").lazy("claude")

---@type Host
return {
  name = "claude",
  label = "Claude Code",
  header_hint = '"sessionId"',
  keys = { type = { "type" }, time = { "timestamp" }, time_is_text = true },
  record_types = {
    message = { "user", "assistant", "attachment" },
    prompt = { "user" },
    title = { "custom-title", "ai-title" },
    usage = {},
  },
  read_header = lazy("header", "read"),
  sift = lazy("sift", "line"),
  message = lazy("records", "message"),
  title = lazy("records", "title"),
  usage = lazy("records", "usage"),
  record_key = lazy("branches", "record_key"),
  rewinds = {
    turns_back = lazy("branches", "turns_back"),
    abandoned = lazy("branches", "abandoned"),
  },
  subagents = lazy("store", "subagents"),
  store = {
    root = lazy("store", "root"),
    stored = lazy("store", "stored"),
    is_filed_under = lazy("store", "is_filed_under"),
  },
  session_variable = "CLAUDE_CODE_SESSION_ID",
  home_files = lazy("home", "files"),
  todos = lazy("todos", "read"),
  skill_calling = { tool = "Skill", argument = "skill", typed = "^%s+/([%l%d-]+)%f[%s\0]" },
  hook_texts = lazy("hook_texts", "read"),
  has_history = lazy("hook_texts", "has_history"),
  skills_folder = ".claude/skills",
  hooks = require("hosts.claude.hooks"),
  mcp = require("hosts.claude.mcp"),
  lender = function()
    return (require("hosts.claude.lender"))
  end,
}
