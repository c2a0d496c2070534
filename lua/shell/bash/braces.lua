-- Brace expansion: `a{b,c}` and `{1..3}`.
local tables = require("base.tables")

local braces = {}

local MAX_WORDS = 1000
local OPEN, COMMA, CLOSE = { text = "{" }, { text = "," }, { text = "}" }
local MARKS = { ["{"] = OPEN, [","] = COMMA, ["}"] = CLOSE }
local UNKNOWN = { {} }

---@param text string between the braces
---@return WordPart[][]? choices
local function sequence(text)
  local from, to, step = text:match("^(%-?%w+)%.%.(%-?%w+)(.*)")
  if not from then
    return nil
  end
  local numeric = from:find("^%d%d?%d?%d?%d?%d?$") and to:find("^%d%d?%d?%d?%d?%d?$")
  local first, last = tonumber(from) or from:byte(), tonumber(to) or to:byte()
  local letters = (from .. to):find("^%l%l$") or (from .. to):find("^%u%u$")
  if step ~= "" or not (numeric or letters) or math.abs(last - first) >= MAX_WORDS then
    return { UNKNOWN }
  end
  local padded = from:find("^0.") or to:find("^0.")
  local format = letters and "%c" or padded and "%0" .. math.max(#from, #to) .. "d" or "%d"
  local choices = {}
  for value = first, last, first <= last and 1 or -1 do
    table.insert(choices, { { text = format:format(value) } })
  end
  return choices
end

---@param atoms WordPart[]
---@param open integer
---@return WordPart[][]? choices, integer? close
local function choices_at(atoms, open)
  local choices, depth = { {} }, 0
  for index = open + 1, #atoms do
    local atom = atoms[index]
    if atom == CLOSE and depth == 0 then
      if choices[2] then
        return choices, index
      end
      local only = index == open + 2 and atoms[open + 1]
      return only and not only.quoted and only.text and sequence(only.text) or nil, index
    elseif atom == COMMA and depth == 0 then
      table.insert(choices, {})
    else
      depth = depth + (atom == OPEN and 1 or atom == CLOSE and -1 or 0)
      table.insert(choices[#choices], atom)
    end
  end
  return nil
end

---@param scene Scene
---@param atoms WordPart[]
---@param found WordPart[][] gains the words
local function expand(scene, atoms, found)
  scene:descend()
  for open, atom in ipairs(atoms) do
    local choices, close
    if atom == OPEN then
      scene:spend(1 + #atoms // 8)
      choices, close = choices_at(atoms, open)
    end
    if choices then
      for _, choice in ipairs(choices) do
        if #found <= MAX_WORDS then
          scene:spend(1 + #atoms // 8)
          local word = tables.extend(tables.first(atoms, open - 1), choice)
          expand(scene, table.move(atoms, close + 1, #atoms, #word + 1, word), found)
        end
      end
      return scene:ascend()
    end
  end
  table.insert(found, atoms)
  scene:ascend()
end

---@param scene Scene
---@param parts WordPart[]
---@return WordPart[][] words
function braces.expand(scene, parts)
  local opens = false
  for _, part in ipairs(parts) do
    opens = opens or (not part.quoted and part.text ~= nil and part.text:find("{", 1, true) ~= nil)
  end
  if not opens then
    return { parts }
  end
  local atoms, found = {}, {}
  for _, part in ipairs(parts) do
    if part.quoted or not part.text then
      table.insert(atoms, part)
    else
      for text, mark in part.text:gmatch("([^{,}]*)(.?)") do
        scene:spend()
        atoms[#atoms + 1] = text ~= "" and { text = text } or nil
        atoms[#atoms + 1] = MARKS[mark]
      end
    end
  end
  expand(scene, atoms, found)
  return #found <= MAX_WORDS and found or { tables.extend({ {} }, parts) }
end

return braces
