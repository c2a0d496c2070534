-- The `*** Begin Patch` format of the apply_patch tool.
local patch = {}

---@type table<string, Effect>
local EFFECTS = {
  ["Add File"] = "overwrite",
  ["Update File"] = "edit",
  ["Delete File"] = "delete",
  ["Move to"] = "overwrite",
}

---@param text string
---@return { heading: string, path: string }[] headings those that name a file, as it is spelt there
function patch.headings(text)
  local headings = {}
  local at = text:find("\n*** ", 1, true)
  while at do
    local heading, path = text:match("^(%a+ %a+): ([^\r\n]+)", at + 5)
    if EFFECTS[heading] then
      table.insert(headings, { heading = heading, path = path })
    end
    at = text:find("\n*** ", at + 1, true)
  end
  return headings
end

---@param call ShellCall
---@param text string
function patch.apply(call, text)
  local headings = patch.headings(text)
  for index, item in ipairs(headings) do
    local effect, following = EFFECTS[item.heading], headings[index + 1]
    if effect == "edit" and following and following.heading == "Move to" then
      effect = "move"
    end
    local unfollowed = effect == "delete" or effect == "move"
    call:add(effect, item.path:match("^.*%S") or "", { unfollowed = unfollowed })
  end
end

---@param text string
---@param cwd? string without one, only absolute paths count
---@return FileEffect[]
function patch.effects(text, cwd)
  local scene = require("shell.scene").new({ dialect = "bash", cwd = cwd })
  scene:attempt(patch.apply, require("shell.call").new(scene, { cwd = cwd, output = "none" }), text)
  return scene.reading.effects
end

return patch
