-- `watchkeep hook`: carries a host's call to the background engine, and prints the answer. Whatever
-- goes wrong, it ends by its deadline and at most warns the person.
local Channel = require("server.channel")
local Exchange = require("background.exchange")
local async = require("base.async")
local clock = require("base.clock")
local embedded = require("core.embedded")
local failure = require("base.failure")
local process = require("core.process")
local text = require("base.text")
local wire = require("background.wire")

local WAIT_MS, LONGEST_WAIT_MS = 900, 600000

---@return number ms
local function time_allowed()
  local given = tonumber(os.getenv("WATCHKEEP_HOOK_WAIT_MS") or "")
  return given and given > 0 and math.min(given, LONGEST_WAIT_MS) or WAIT_MS
end

---Reads on past the limit, so that the host's write does not fail.
---@async
---@param deadline number
---@return string? input nil if it is too large
---@return boolean has_ended
local function read_input(deadline)
  local channel, chunks, bytes = Channel.standard_input(), {}, 0
  local reading = async.start(function()
    for chunk in channel.read, channel do
      bytes = bytes + #chunk
      if bytes <= wire.MAX_INPUT_BYTES then
        table.insert(chunks, chunk)
      end
    end
  end)
  local has_ended = reading:wait(deadline - clock.monotonic())
  if bytes > wire.MAX_INPUT_BYTES then
    return nil, has_ended
  end
  return text.without_mark(table.concat(chunks)), has_ended -- PowerShell pipes one
end

---To JSON, a carriage return is the same as a line feed.
---@param input string
---@return string line
local function as_one_line(input)
  local first_break = input:find("\n", 1, true)
  if first_break == #input then
    return input:sub(1, -2)
  end
  return first_break and input:gsub("\n", "\r") or input
end

---@param words string[]
---@return boolean
local function names_a_host(words)
  return #words == 1 and embedded.bytecode("lua/hosts/" .. words[1] .. "/hooks.lua") ~= nil
end

---@async
---@param words string[]
local function call(words)
  local deadline = math.ceil(clock.monotonic() + time_allowed()) -- a fraction is slow to print
  local input, has_ended = read_input(deadline)
  if not input then
    return
  end
  local exchange, trouble ---@type Exchange?, Trouble?
  if not names_a_host(words) then
    trouble = { cause = "arguments" }
  elseif not has_ended or input == "" then
    trouble = { cause = "input" }
  else
    local ok, outcome = failure.try(Exchange.run, words[1], as_one_line(input), deadline)
    exchange = ok and outcome or nil
    trouble = ok and outcome.trouble or nil
    if not ok then
      trouble = { cause = "unstartable", detail = outcome.message }
    end
  end
  local output = exchange and exchange.output
  if trouble then
    output = require("background.warning").add(output, trouble, words[1], input)
  end
  local is_printed = output and io.stdout:write(output, "\n") and io.stdout:flush()
  if is_printed and exchange and exchange.output then
    exchange:confirm_printing()
  end
end

---@param words string[] what follows `hook`
return function(words)
  process.ignore_broken_pipes()
  local ok, problem = failure.try(async.block_on, call, words)
  if not ok then
    io.stderr:write("watchkeep: ", problem.message, "\n")
  end
end
