-- The manual page, made from the same declarations as --help.
local arguments = require("cli.arguments")
local embedded = require("core.embedded")
local tables = require("base.tables")
local text = require("base.text")

local ENDING = [[
.SH EXIT STATUS
0 on success, 1 on failure, 2 on bad usage.
.SH ENVIRONMENT
.TP
.B CLAUDE_CONFIG_DIR, CODEX_HOME, DSH_HOME
The homes of the three hosts, by default ~/.claude, ~/.codex and ~/.dsh.
.TP
.B WATCHKEEP_HOOK_WAIT_MS
How long a hook waits for the background engine, by default 900.
.TP
.B WATCHKEEP_BIN
The engine that the plugin runs in place of its own.
.TP
.B WATCHKEEP_VERBOSE
If set, the plugin prints its diagnostics on the host's standard error.
.SH FILES
.TP
.I .agents/
In the project: memory, archived sessions, skills and the team's policies.
.TP
.I $XDG_CONFIG_HOME/watchkeep/policies/
Your own policies and settings.
.TP
.I $XDG_DATA_HOME/watchkeep/bin/
The copy of this program that Claude Code and Codex run.
.TP
.I $XDG_STATE_HOME/watchkeep/
Approvals, saved read files, model spend and the decision log.
.TP
.I $XDG_CACHE_HOME/watchkeep/
The search index, which is safe to delete.
.PP
Unset, these variables stand for ~/.config, ~/.local/share, ~/.local/state and ~/.cache.
On Windows the four folders are then %APPDATA%\ewatchkeep\epolicies,
%LOCALAPPDATA%\ewatchkeep\ebin,
%LOCALAPPDATA%\ewatchkeep\estate and %LOCALAPPDATA%\ewatchkeep\ecache.
.SH SEE ALSO
The full manual is in docs/ of the npm package, or in share/doc/watchkeep/docs under the
installation prefix.]]

local ROFF_ESCAPES = { ["\\"] = "\\e", ["-"] = "\\-", ["'"] = "\\(aq", ["`"] = "\\(ga" }

---Text as roff lines. The zero-width `\&` keeps a leading dot from being a request.
---@param plain string
---@return string
local function escape(plain)
  -- Outside a UTF-8 locale, man drops an ellipsis.
  local escaped = plain
    :gsub("…", "...")
    :gsub("[\\'`-]", ROFF_ESCAPES)
    :gsub(utf8.charpattern, function(char)
      return #char > 1 and ("\\[u%04X]"):format(utf8.codepoint(char)) or nil
    end)
  return (escaped:gsub("[^\n]+", "\\&%0"))
end

---@param page string[]
---@param options Parameter[]
local function add_options(page, options)
  for _, option in ipairs(options) do
    tables.extend(page, { ".TP", "\\fB" .. escape(option.terminal) .. "\\fR", escape(option.help) })
  end
end

---@param page string[]
---@param parent Operation
local function add_commands(page, parent)
  for _, command in ipairs(arguments.subcommands(parent)) do
    if command.run then
      local options, words = arguments.spellings(command)
      local form = "watchkeep " .. command.name .. (command.json and " [--json] " or " ") .. words
      tables.extend(page, { ".SS " .. escape(text.trim(form)), escape(command.summary .. ".") })
      tables.extend(page, command.details and { ".PP", escape(command.details) } or {})
      add_options(page, options)
    end
    add_commands(page, command)
  end
end

---@return Outcome
local function run()
  local page = {
    ('.TH WATCHKEEP 1 "" "watchkeep %s" "User Commands"'):format(embedded.version),
    ".nh",
    ".ad l",
    ".SH NAME",
    "watchkeep \\- workspace awareness and memory for coding agents",
    ".SH SYNOPSIS",
    "\\fBwatchkeep\\fR \\fICOMMAND\\fR [\\fIOPTIONS\\fR] [\\fIARGUMENTS\\fR]",
    ".SH DESCRIPTION",
    escape(arguments.program.summary),
    "Claude Code and Codex run it through hooks, and DeepSeek Harness through a plugin.",
    "These commands work on the same project files, with or without a running host.",
    ".SH OPTIONS",
  }
  add_options(page, arguments.options(arguments.program))
  table.insert(page, ".SH COMMANDS")
  add_commands(page, arguments.program)
  table.insert(page, ENDING)
  return { data = { text = table.concat(page, "\n") } }
end

---@type Operation
return { summary = "Print the manual page, in roff", hidden = true, run = run }
