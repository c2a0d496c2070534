-- Whether a proposal repeats one that a person has rejected, or a skill that they have retired. Asked
-- for each of those, and not logged. The very same name, or revision, is refused without asking.

---@class SkillRepeatFacts: Facts
---@field name string the proposal's
---@field other string the name of what was rejected or retired
---@field likeness? Likeness of the two, unless both are revisions
---@field commands? number the share of their code spans and code lines in common, if each has two or more
---@field change? number of two revisions of one skill: the share in common of the words that they add and remove

---@class SkillRepeatAnswer: Answer
---@field repeats boolean refuse it

return {
  facts = "SkillRepeatFacts",
  answer = "SkillRepeatAnswer",
  samples = {
    {
      name = "print-the-labels",
      other = "print-labels",
      likeness = { name = 0.8, description = 0.3, body = 0.4 },
      commands = 0.5,
    },
    { name = "print-labels", other = "print-labels", change = 0.2 },
  },
}
