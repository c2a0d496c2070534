-- Whether a skill is proposed for retirement. Asked for each one that a session has had, whenever
-- skills are listed, and not logged. Only a person retires a skill.

---@class SkillRetirementFacts: Facts
---@field name string the skill's
---@field uses integer sessions that have used it, in all
---@field unused_ms number since it was last used, first seen, revised, kept or restored
---@field passed_over integer sessions since then that had it
---@field by_hand boolean it has `disable-model-invocation: true`

---@class SkillRetirementAnswer: Answer
---@field propose boolean the person is shown the reason

local DAY_MS = 24 * 60 * 60 * 1000

return {
  facts = "SkillRetirementFacts",
  answer = "SkillRetirementAnswer",
  samples = {
    { name = "print-labels", uses = 2, unused_ms = 90 * DAY_MS, passed_over = 40, by_hand = false },
    { name = "add-plant", uses = 0, unused_ms = DAY_MS, passed_over = 1, by_hand = false },
  },
}
