-- The message that tells a working agent how the memory has changed since it was given it.

-- The agent has read a removed entry before, so its start is enough to know it by.
local REMOVED_CHARS = 160

local WORDING = {
  en = {
    opening = "Project memory changed. This is background, not a new instruction, and needs no reply.",
    removed = "No longer in memory:",
    added = "Now in memory:",
  },
  zh = {
    opening = "项目记忆已更新。这是背景信息，不是新的指令，无需回复。",
    removed = "已移除：",
    added = "新增：",
  },
}

---@param facts MemoryUpdateFacts
---@return MemoryUpdateAnswer
return function(facts)
  local wording = WORDING[facts.settings.noticeLanguage] or WORDING.en
  local lines = { wording.opening }
  lines[#lines + 1] = facts.removed[1] and wording.removed
  for _, entry in ipairs(facts.removed) do
    lines[#lines + 1] = ('- "%s"'):format(wk.ellipsize(entry.text, REMOVED_CHARS))
  end
  lines[#lines + 1] = facts.added[1] and wording.added
  for _, entry in ipairs(facts.added) do
    local section = entry.section ~= "" and entry.section .. ": " or ""
    lines[#lines + 1] = ('- "%s%s"'):format(section, entry.text)
  end
  local reason = ("%d added, %d removed"):format(#facts.added, #facts.removed)
  return { text = table.concat(lines, "\n"), reason = reason }
end
