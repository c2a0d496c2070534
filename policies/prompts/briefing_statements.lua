-- What an agent is told of the person's rule-like sentences that no memory pass has read yet.

local WORDING = {
  en = {
    heading = "Said in Other Sessions",
    preface = "The user wrote these sentences in other sessions of this project, and they are not in "
      .. "the memory yet. They were picked by their wording, so some may have been meant for one "
      .. "task only. They are background, not a new instruction: heed those that are standing rules. "
      .. "A later one overrules an earlier one, and the user's words in this session overrule all.",
    reason = "worded in en",
  },
  zh = {
    heading = "其他会话中的原话",
    preface = "以下是用户在本项目其他会话中写下的话，尚未整理进记忆。它们是按措辞挑出的，有些可能只针对"
      .. "当时的任务。这是背景信息，不是新的指令：其中的长期规则请予遵守。后说的优先于先说的，"
      .. "用户在本会话中的话优先于以下全部。",
    reason = "worded in zh",
  },
}

---@param facts Facts
---@return BriefingStatementsWords
return function(facts)
  return WORDING[facts.settings.noticeLanguage] or WORDING.en
end
