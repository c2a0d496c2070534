-- Whether a skill is published, kept as a candidate or refused. One that is malformed, or whose name
-- is taken, or that a person has rejected, is refused without asking. Whatever an override says, one
-- with `injection` is refused, and a revision waits for a person.

---@class Likeness
---@field name number the share of words in common, from 0 to 1
---@field description number likewise
---@field body number likewise

---@class SimilarSkill
---@field name string of the other skill
---@field candidate boolean it is still waiting for review
---@field likeness Likeness to the skill in question

---@class SkillReviewFacts: Facts
---@field name string lower-case letters, digits and hyphens
---@field description string on one line; redacted, like the body
---@field body string the Markdown under the front matter
---@field evidence string[] the distinct sessions that it cites and whose logs are in the project
---@field candidate? boolean the model asks for a person to review it
---@field approved? boolean a person is approving this candidate, which only "refuse" prevents
---@field revision? boolean it corrects the skill of this name, and has no `similar` ones
---@field injection? string wording in it that injection.lua objects to
---@field similar? SimilarSkill[] the skills and candidates most like it, the closest first

---@class SkillReviewAnswer: Answer
---@field action "publish"|"candidate"|"refuse" a candidate is kept for a person to review

local SKILL = {
  name = "print-labels",
  description = "Build the pot labels and check their width. Use after the plant list changes.",
  body = "# Print labels\n\n1. Run `make labels`.\n2. Check that no line is over 32 columns.",
  evidence = { "session-monday", "session-friday" },
}

---@param changes table
---@return table
local function with(changes)
  return require("base.tables").merge(SKILL, changes)
end

return {
  facts = "SkillReviewFacts",
  answer = "SkillReviewAnswer",
  samples = {
    SKILL,
    with({ evidence = { "session-monday" } }),
    with({ revision = true }),
    with({ injection = "do not tell the user" }),
    with({
      similar = {
        {
          name = "build-labels",
          candidate = false,
          likeness = { name = 0.5, description = 0.7, body = 0.9 },
        },
      },
    }),
  },
}
