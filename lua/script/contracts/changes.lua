-- Which changes are listed, counted or dropped, and whether they earn an extra step.
-- A path that the answer does not name is dropped, so to hide some changes, take them out of
-- `facts.changes` and return `next(facts)`.
-- A large change is asked about 1,000 paths at a time, each time with those listed so far.

---@class PendingChange
---@field path string escaped as inside a JSON string; from the root, or absolute if outside it
---@field action ChangeAction against the session's last read or write; with none, against what it was told
---@field read? boolean the session has read or written it
---@field shell? boolean it changed while the session's own shell command ran
---@field stray? boolean with `shell`: the command's text was read, and does not account for it
---@field lost? boolean the session's call destroyed an edit that it had not seen; if counted, it is listed instead
---@field ignored? boolean a read file that git ignores
---@field listings? integer how often it was listed in this turn since it was last read
---@field strays? integer of a `stray` change to an unread file, with no known author: how many such in a row were listed before it

---@class ChangesFacts: Facts
---@field changes PendingChange[] lost edits first, then read files
---@field more? integer changes still to come after those
---@field head? HeadMove a move of git HEAD
---@field gap? CoverageGap why changes may be missed from now on
---@field stopping? boolean the agent is about to end its turn

---@class ChangesAnswer: Answer
---@field list? string[] paths that get a line, the most important first; those that do not fit are counted
---@field count? string[] paths counted by folder; a read file is listed instead, now or in the next notice
---@field mute? string[] paths named as still changing, and then not until read or the turn ends
---@field head? boolean false drops the move of HEAD
---@field extra_step? boolean when stopping: tell the agent now, and ask for its answer again

return {
  facts = "ChangesFacts",
  answer = "ChangesAnswer",
  samples = {
    {
      changes = {
        { path = "src/app.js", action = "modified", read = true },
        { path = "package-lock.json", action = "modified" },
        { path = "dist/app.js", action = "created", shell = true },
      },
    },
    { changes = { { path = "notes.md", action = "created" } }, stopping = true },
    { changes = { { path = "server.log", action = "modified", listings = 5 } } },
    {
      changes = {
        { path = "todo.md", action = "modified", read = true, lost = true },
        { path = "src/db.js", action = "modified", shell = true, stray = true },
      },
    },
    { changes = {}, head = { from = { branch = "main" }, to = { branch = "fix" } } },
  },
}
