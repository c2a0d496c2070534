std = "lua54"
-- StyLua wraps code; what it leaves long is a string or an annotation.
max_line_length = false
self = false

local policy_script = { read_globals = { "wk" } }
local policy_test = {
  read_globals = {
    "wk",
    "test",
    "decide",
    "sample",
    "equal",
    "contains",
    "settings",
    "lacks",
    "redact",
  },
}

-- On Windows the C library's file calls keep others from saving a file, and give up at once.
files["lua"] = {
  not_globals = {
    "io.lines",
    "io.open",
    "io.popen",
    "os.execute",
    "os.remove",
    "os.rename",
    "os.tmpname",
  },
}
files["policies"] = policy_script
files["examples"] = policy_script
files["policies/**/*_test.lua"] = policy_test
files["examples/**/*_test.lua"] = policy_test
files["tests/lua"] = { std = "+busted" }

-- Declarations for editors: they define globals, and their functions have no bodies.
files["lua/types"] = { unused = false, allow_defined_top = true, ignore = { "131", "241" } }
