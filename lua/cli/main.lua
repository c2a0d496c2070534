-- Where the program starts. A host waits for a hook at every step, and takes exit code 2 for a
-- refusal, so that call goes past the reading of the command line.

---@param argv string[]
---@return boolean
local function is_hook_call(argv)
  if argv[1] ~= "hook" then
    return false
  end
  for _, word in ipairs(argv) do
    if word == "--help" or word == "-h" then
      return false
    end
  end
  return true
end

---@param argv string[]
---@return integer exit_code
return function(argv)
  if not is_hook_call(argv) then
    return require("cli.program")(argv)
  elseif require("luv").guess_handle(0) == "tty" then
    require("cli.program")({ "hook", "--help" })
  else
    require("background.hook")(table.move(argv, 2, #argv, 1, {}))
  end
  return 0
end
