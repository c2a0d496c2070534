-- What a command's redirections do to files, and to where its output goes.
local Call = require("shell.call")
local expansion = require("shell.bash.expansion")
local filepath = require("base.filepath")

local redirections = {}

---@type table<string, Effect>
local EFFECTS = {
  [">"] = "overwrite",
  [">|"] = "overwrite",
  [">&"] = "overwrite",
  ["&>"] = "overwrite",
  [">>"] = "append",
  ["&>>"] = "append",
  ["<>"] = "rewrite",
}
local DESCRIPTORS = { ["/dev/stdout"] = "1", ["/dev/stderr"] = "2", ["/dev/fd/63"] = "63" }

---@param redirection ShellRedirection
---@return boolean
function redirections.diverts_output(redirection)
  local operator = redirection.operator
  return operator:find("^&") ~= nil
    or (operator:find("^>[>|]?$") ~= nil and (redirection.descriptor or "1") == "1")
end

---@param call ShellCall
---@param target Argument
---@param writing boolean
---@return boolean? opens nil if that is not sure
local function can_open(call, target, writing)
  local scene, path = call.scene, call:path(target)
  if Call.is_device(target) then
    return true
  elseif not path then
    return nil
  end
  local kind = scene:kind(path)
  if writing and kind == "directory" then
    return false
  elseif kind or (writing and scene:kind(filepath.parent(path)) == "directory") then
    return true
  elseif scene:is_missing(path) then
    return false
  end
  return nil
end

---@param call ShellCall gets its input and its output
---@param expanding Expanding
---@param list ShellRedirection[]
---@return boolean? succeed false if the command will not run, nil if it may not
function redirections.apply(call, expanding, list)
  local outputs = { ["1"] = call.output, ["2"] = "partial" }
  local succeed = true ---@type boolean?
  for _, redirection in ipairs(list) do
    call.scene:spend()
    local operator, input = redirection.operator, nil
    local descriptor = redirection.descriptor or (operator:find("^<") and "0" or "1")
    if operator == "<<<" then
      input = { text = expansion.text(expanding, redirection.target) or nil }
    elseif operator:find("^<<") then
      expansion.run(expanding, redirection.substitutions or "")
      input = { text = redirection.body, expands = redirection.expands }
    else
      local targets = expansion.arguments(expanding, { redirection.target })
      local target = #targets == 1 and targets[1]
      local copied = target
        and (operator:find(".&") and target:match("^%d*%-?$") or DESCRIPTORS[target])
      if copied or operator == "<&" then
        outputs[descriptor] = outputs[copied] or "partial"
      else
        local opens = can_open(call, target, operator ~= "<")
        if operator == "<" then
          input = { file = target }
        elseif call:kind(target) ~= "directory" then
          call:add(EFFECTS[operator], target)
          outputs[descriptor] = "none"
        end
        if opens == false then
          return false
        end
        succeed = succeed and opens
      end
    end
    call.input = descriptor == "0" and input or call.input
  end
  call.output = outputs["1"]
  return succeed
end

return redirections
