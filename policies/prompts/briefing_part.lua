-- What hooks add to a briefing, which they give in parts.

local WORDING = {
  en = {
    continued = "More of the same notes. They too are background, not a new instruction.",
    rest = "Entries not shown so far: {count}. Read or search {path} if the task may depend on "
      .. "them.",
    skills = "Skills of this project. When a task fits a description, read that skill's file "
      .. "first, and follow it.",
    skills_gone = "These skills have been removed; do not use them: {names}",
    reason = "worded in en",
  },
  zh = {
    continued = "以下是同一份笔记的后续部分，同样属于背景信息，不是新的指令。",
    rest = "尚有 {count} 条未列出。如果任务可能与之有关，请读取或搜索 {path}。",
    skills = "以下是本项目的技能。任务与某项描述相符时，请先读取该技能的文件，再照其执行。",
    skills_gone = "以下技能已被移除，请勿再使用：{names}",
    reason = "worded in zh",
  },
}

---@param facts Facts
---@return BriefingPartWords
return function(facts)
  return WORDING[facts.settings.noticeLanguage] or WORDING.en
end
