-- What the model is asked in a skills pass: once without `sessions`, and once more with them if it
-- asks to read some, or some skills. It must answer in the shape that the shipped prompt shows.
--
-- All text is redacted, and cannot open or close the tags project-memory, project-context,
-- session-index, session-commands, existing-skills, skill-body, rejected-skills and archived-session.

---@class ListedSkill
---@field name string as its file or front matter has it
---@field description string on one line
---@field change? string of a rejected revision: the words that it added (+) and removed (-)

---@class ShownCommand
---@field command string whose latest run succeeded
---@field folder? string where it ran, if not in the project's root
---@field has_failed_before boolean it came after a failure

---@class SessionCommands
---@field id string the session's
---@field commands ShownCommand[] in the order in which they last ran

---@class ReadSession
---@field id string the session's
---@field conversation string its middle may be cut
---@field commands? ShownCommand[] of all of it

---@class SkillLimits
---@field name integer characters, like all but `sessions`
---@field description integer the longest
---@field min_body integer the shortest body
---@field max_body integer the longest body
---@field reason integer the longest
---@field sessions integer how many the model may ask to read

---@class SkillsPromptFacts: Facts
---@field memory string the project memory, cut at `maxMemoryChars`
---@field context string CONTEXT.md, or "" if there is none
---@field index { id: string, date: string, title: string }[] the newest sessions, oldest first
---@field skills ListedSkill[] skills and candidates by name, as many as fit
---@field commands? SessionCommands[] of the latest sessions, oldest first
---@field bodies? { name: string, body: string }[] whole skills: the latest used that fit, and then those that the model asked for
---@field rejected? ListedSkill[] candidates that this person has rejected, and skills that they have retired
---@field sessions? ReadSession[] those that the model asked to read
---@field limits SkillLimits what a proposal must keep within
---@field room? integer the tokens that `system` and `prompt` may take together, if the model's window is known. The engine asks with less material until they fit

---@class SkillsPromptAnswer: Answer
---@field system string the system prompt
---@field prompt string the one message that follows it

local FIRST = {
  memory = "# Project Memory\n\n- Labels are built with `make labels` and must fit 32 columns.\n",
  context = "",
  index = {
    { id = "session-monday", date = "2026-03-02", title = "Print labels for the herbs" },
    { id = "session-friday", date = "2026-03-06", title = "The labels are too wide again" },
  },
  skills = { { name = "add-plant", description = "Add a plant to the list and check it." } },
  commands = {
    {
      id = "session-friday",
      commands = { { command = "make labels WIDTH=32", has_failed_before = true } },
    },
  },
  bodies = { { name = "add-plant", body = "1. Add a line to `plants.txt`.\n2. Run `make check`." } },
  limits = {
    name = 64,
    description = 1024,
    min_body = 160,
    max_body = 20000,
    reason = 500,
    sessions = 3,
  },
}

return {
  facts = "SkillsPromptFacts",
  answer = "SkillsPromptAnswer",
  samples = {
    FIRST,
    require("base.tables").merge(FIRST, {
      rejected = { { name = "water-plants", description = "Water the plants." } },
      sessions = { { id = "session-monday", conversation = "## user\nPrint the labels." } },
    }),
  },
}
