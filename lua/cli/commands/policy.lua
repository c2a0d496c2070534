---Each tool is loaded only when it is run, to keep start-up short.
---@param name string of a module in policy/tools/
---@return fun(call: Call): Outcome
local function tool(name)
  return function(call)
    require("script.worker").be_patient()
    return require("authoring.tools." .. name)(call)
  end
end

local LIMIT =
  { name = "limit", value = "N", help = "Show the newest N (default: 20; all with --json)" }

---@type Command
return {
  summary = "Write, test and approve policy scripts",
  details = "A script in the project's .agents/policies/ or in ~/.config/watchkeep/policies/\n"
    .. "overrides the shipped one of its name. `watchkeep repl` tries them out.",
  subcommands = {
    {
      name = "list",
      summary = "Show every decision, and the scripts that override it",
      json = { policies = {}, awaiting = {}, strays = {} },
      run = tool("list"),
    },
    {
      name = "reference",
      words = "[NAME]",
      summary = "Print the facts and the answer of a decision, as Markdown",
      run = tool("reference"),
    },
    {
      name = "new",
      words = "NAME",
      summary = "Start an override, with a test and editor types",
      options = {
        { name = "user", help = "In your own folder, for every project" },
        { name = "copy", help = "Start from the shipped script, not from a template" },
      },
      json = { written = {} },
      run = tool("new"),
    },
    {
      name = "check",
      words = "[NAME…]",
      summary = "Load every script and call it on sample facts",
      details = "Takes the project's scripts as they are on disk, approved or not.",
      json = { ok = false, scripts = {} },
      run = tool("check"),
    },
    {
      name = "eval",
      words = "NAME",
      summary = "Make one decision with the scripts in force",
      details = "Reads the facts as JSON from standard input, and fills in the settings and the time.\n"
        .. "A script that fails is reported on standard error, and the layer below answers.",
      options = { { name = "sample", help = "Use the decision's sample facts" } },
      json = {},
      run = tool("eval"),
    },
    {
      name = "test",
      words = "[PATH…]",
      summary = "Run *_test.lua files",
      details = "Takes files and folders; by default the project's policies and your own.\n"
        .. "Each file tests the scripts beside it, or those above its tests/ folder.",
      options = { { name = "name", value = "TEXT", help = "Only tests whose names hold this" } },
      json = { passed = 0, failed = 0, tests = {} },
      run = tool("test"),
    },
    {
      name = "trust",
      summary = "Read and approve the project's scripts",
      details = "Shows how they differ from what you last approved. Until then that is what runs.\n"
        .. "A script with a syntax error is refused.",
      options = {
        { name = "yes", help = "Approve without asking" },
        { name = "revoke", help = "Turn the project's scripts off again" },
      },
      json = { approved = {}, changes = {} },
      run = tool("trust"),
    },
    {
      name = "log",
      words = "[NAME…]",
      summary = "Show the latest decisions",
      options = { LIMIT, { name = "full", help = "Show facts and answers uncut" } },
      json = { decisions = {} },
      run = tool("log"),
    },
    {
      name = "replay",
      words = "[NAME…]",
      summary = "Show which logged answers the scripts would change",
      details = "Takes the project's scripts as they are on disk, approved or not.\n"
        .. "A new reason alone is no change. Exits with 1 if a script fails.",
      options = { LIMIT },
      json = { replayed = 0, changed = 0, skipped = 0, changes = {}, faults = {} },
      run = tool("replay"),
    },
  },
}
