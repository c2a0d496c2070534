---Each tool is loaded only when it is run, to keep start-up short.
---@param name string of a module in policy/tools/
---@return fun(call: Call): Outcome
local function tool(name)
  return function(call)
    require("policy.worker").be_patient()
    return require("policy.tools." .. name)(call)
  end
end

---@type Command
return {
  summary = "Write, test and approve policy scripts",
  subcommands = {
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
  },
}
