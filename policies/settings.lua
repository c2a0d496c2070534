-- Every setting, declared once. To change one, return a table of values from your own
-- settings.lua, such as `return { maxNoticePaths = 20 }`.

---@type table<string, SettingDeclaration>
return {
  -- Watching the workspace
  debounceMs = {
    type = "integer",
    default = 75,
    min = 0,
    description = "While files are still changing, the quiet that a check waits for.",
  },
  maxWaitMs = {
    type = "integer",
    default = 500,
    min = 1,
    not_below = "debounceMs",
    description = "The longest that a check waits for quiet, or for the watcher to start.",
  },
  maxNoticePaths = {
    type = "integer",
    default = 50,
    min = 1,
    description = "Paths listed in one notice. The rest are counted by folder.",
  },
  maxDiffLines = {
    type = "integer",
    default = 40,
    min = 0,
    description = "Lines of diff shown for one file. A longer diff becomes line counts.",
  },
  noticeLanguage = {
    type = "choice",
    default = "en",
    choices = { "en", "zh" },
    description = "The language of notices.",
  },
  verifyAtTurnStop = {
    type = "boolean",
    default = true,
    description = "Check once more when the agent is about to finish its turn.",
  },
  extraStepFor = {
    type = "choice",
    default = "read",
    choices = { "read", "any" },
    description = "Which late changes earn an extra step: those to files the agent read, or any.",
  },
  maxExtraSteps = {
    type = "integer",
    default = 2,
    min = 0,
    description = "Extra steps in one turn.",
  },
  guardEnabled = {
    type = "boolean",
    default = true,
    description = "Hold a call, once, if it would destroy someone else's edit.",
  },
  ignoredDirectories = {
    type = "names",
    default = { ".git", "node_modules" },
    description = "Folder names that are never watched, at any depth.",
  },
  respectGitignore = {
    type = "boolean",
    default = true,
    description = "Leave out what git ignores, unless it is tracked.",
  },
  usePolling = {
    type = "boolean",
    default = false,
    description = "Scan instead of using the system's file events.",
  },
  pollIntervalMs = {
    type = "integer",
    default = 100,
    min = 1,
    description = "The pause between scans.",
  },
  statConcurrency = {
    type = "integer",
    default = 16,
    min = 1,
    description = "Files examined at the same time.",
  },
  maxWatches = {
    type = "integer",
    min = 0,
    description = "Folders to watch; the rest are scanned. Unset, half of the kernel's limit.",
  },
  maxWatchedFiles = {
    type = "integer",
    default = 2000000,
    min = 1,
    description = "In a larger workspace, only files that the session has read are checked.",
  },

  -- The archive
  archiveEnabled = {
    type = "boolean",
    default = true,
    description = "Archive each session in the project.",
  },
  allowOutsideLinks = {
    type = "boolean",
    default = false,
    project = "never",
    description = "Read and write through links under .agents/ or .pi/ that leave the project.",
  },

  -- Memory
  autoConsolidate = {
    type = "boolean",
    default = true,
    aliases = { "memoryEnabled" },
    description = "Update memory from the conversation without being asked.",
  },
  consolidateTurns = {
    type = "count",
    default = 6,
    min = 1,
    description = "Your messages between two memory passes.",
  },
  consolidateIntervalMs = {
    type = "count",
    default = 300000,
    min = 1000,
    description = "The least time between two memory passes.",
  },
  forceDedupeMs = {
    type = "count",
    default = 15000,
    min = 0,
    description = "A forced pass this soon after the last one makes no call.",
  },
  maxMemoryChars = {
    type = "count",
    default = 40000,
    min = 4000,
    max = 200000,
    description = "How much of the memory the agent is given. What is stored is never cut.",
  },
  memorySharing = {
    type = "choice",
    default = "manual",
    choices = { "manual", "auto" },
    description = "With auto, passes and agents write MEMORY.md even if git tracks it.",
  },

  -- Skills
  autoLearn = {
    type = "boolean",
    default = true,
    aliases = { "autolearnEnabled" },
    description = "Learn skills without being asked.",
  },
  autolearnTurns = {
    type = "count",
    default = 20,
    min = 1,
    description = "Your messages, across sessions, that make a skills pass due.",
  },
  autolearnIntervalMs = {
    type = "count",
    default = 1800000,
    min = 1000,
    description = "The time after which a skills pass is due, if there is new material.",
  },

  -- Watchkeep's own model calls
  provider = {
    type = "string",
    default = "",
    together_with = "model",
    project = "never",
    description = "The provider for memory, skills and summaries. Empty follows the session.",
  },
  model = {
    type = "string",
    default = "",
    together_with = "provider",
    project = "never",
    description = "The model for memory, skills and summaries. Empty follows the session.",
  },
  maxTokens = {
    type = "count",
    default = 8192,
    min = 256,
    description = "The usual output cap of a call.",
  },
  maxOutputTokens = {
    type = "count",
    default = 32768,
    min = 256,
    description = "How far the output cap may rise when a call needs more.",
  },
  maxDailyTokens = {
    type = "count",
    default = 2000000,
    min = 0,
    project = "lower",
    description = "Tokens a project may spend in a UTC day before automatic passes stop.",
  },

  -- Handoff
  handoffEnabled = {
    type = "boolean",
    default = true,
    description = "Hand work to a fresh session before the context fills.",
  },
  handoffAdaptive = {
    type = "boolean",
    default = true,
    aliases = { "handoffThresholdAuto" },
    description = "Derive the threshold from the window and the two budgets, not from the ratio.",
  },
  handoffThresholdRatio = {
    type = "number",
    default = 0.4,
    min = 0.1,
    max = 0.95,
    description = "The fixed threshold, as a share of the context window.",
  },
  handoffThresholdTokens = {
    type = "count",
    default = 0,
    min = 0,
    description = "The fixed threshold in tokens. 0 leaves it to the ratio.",
  },
  handoffThreshold = {
    type = "threshold",
    description = "Sets the three keys above at once: auto, a ratio (0.4, 40%) or tokens (400k).",
  },
  handoffTargetTokens = {
    type = "count",
    default = 64000,
    min = 8000,
    max = 200000,
    aliases = { "handoffBudgetSummaryTokens" },
    description = "How much older conversation a handoff summarises.",
  },
  handoffKeepTokens = {
    type = "count",
    default = 20000,
    min = 0,
    max = 200000,
    aliases = { "handoffBudgetRecentTokens" },
    description = "How much recent conversation a handoff carries as it is.",
  },
  handoffUserChars = {
    type = "count",
    default = 12000,
    min = 0,
    description = "How much of your own older messages a handoff carries word for word.",
  },
  handoffSummaryThinking = {
    type = "choice",
    default = "off",
    choices = { "off", "session" },
    aliases = { "handoffThinking" },
    description = "The reasoning effort of the summary call: none, or the session's.",
  },
  handoffLanguage = {
    type = "language",
    default = "auto",
    aliases = { "handoffLang" },
    description = "The handoff's language: auto, en, zh, or a code that your policies add.",
  },
  handoffPendingQuestion = {
    type = "choice",
    default = "defer",
    choices = { "defer", "wait" },
    description = "When the agent has asked you something: defer the handoff, or carry it over.",
  },

  -- The background engine
  backgroundIdleMs = {
    type = "integer",
    default = 1800000,
    min = 100,
    project = "never",
    description = "How long after the last hook of Claude Code or Codex their engine exits.",
  },

  -- Settings of dsh-project-context that are accepted and have no effect
  taskMode = { type = "retired" },
  sessionSettledDays = { type = "retired" },
  autolearnExpireSkills = { type = "retired" },
  handoffRetireReplaced = { type = "retired" },
}
