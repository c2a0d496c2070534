-- The words of a notice. One over 8,000 chars is asked for again with fewer diffs, then fewer paths.
-- One that holds a name with its escapes undone gives way to the shipped wording.

---@alias ChangeAction "created"|"modified"|"deleted"|"unverified"
---@alias CoverageGap "failed"|"too_large"|"unreadable"

---@class GitPosition
---@field branch? string escaped; absent when HEAD is detached
---@field commit? string the full id; absent before the first commit
---@field operation? string one under way: merge, rebase, cherry-pick, revert, bisect or am

---@class CommitFacts
---@field author string redacted and escaped
---@field subject string likewise, and cut to 100 chars

---@class HeadMove
---@field from GitPosition what the session last knew
---@field to GitPosition where HEAD is now
---@field shell? boolean it moved while the session's own shell command ran
---@field stray? boolean with `shell`: the command's text was read, and does not account for it
---@field commit? CommitFacts for notice.lua: the one that someone else has moved the same branch to

---@class NoticeEdit
---@field author? string the session whose logged write made this very version
---@field author_host? string what that session's host is called, if it is not this session's
---@field other_authors? boolean someone else made part of the change
---@field diff? string redacted unified hunks; indent them, since a line may start with "- "
---@field withheld? boolean a read file that holds secrets, such as .env, so it has no diff
---@field added? integer lines, for a read text file
---@field removed? integer likewise
---@field reformatted? boolean its lines differ in nothing but white space and semicolons
---@field line_endings? "crlf"|"lf" what they have become; no diff shows that
---@field byte_order_mark? "added"|"removed" no diff shows that either

---@class LostEdit: NoticeEdit
---@field kept? boolean `watchkeep recover` has the version that held it

---@class NoticeChange: NoticeEdit
---@field path string escaped as inside a JSON string; from the root, or absolute if outside it
---@field action ChangeAction against the session's last read or write; with none, against what it was told
---@field read? boolean the session has read or written it
---@field shell? boolean it changed while the session's own shell command ran, and has no author
---@field stray? boolean with `shell`: the command's text was read, and does not account for it
---@field lost? LostEdit one that the session had not seen, and that its call destroyed
---@field host_shows? boolean the host shows its new lines in the same request, so it has an author and no diff
---@field still_changing? boolean it will not be listed again in this turn

---@class FolderCount
---@field path string escaped, with a slash at its end
---@field count integer changed files under it

---@class Tally
---@field total integer changed files
---@field folders FolderCount[] the fullest first; twenty at most

---@alias Reminder "resumed"|"unsaved"|"compacted"|"activated"

---@class NoticeFacts: Facts
---@field changes NoticeChange[] those to list: lost edits, then read files, then the others
---@field counted? Tally changes that get no line
---@field counted_in_shell? Tally apart from those, the ones made while the session's own command ran
---@field read_later? integer changed read files that wait for the next notice
---@field head? HeadMove a move of git HEAD
---@field gap? CoverageGap why changes may be missed
---@field reminder? Reminder why the session's picture may be old; unsaved is resumed with no record
---@field advised? boolean the session has had a notice since it began or was last compacted
---@field extra_step? boolean the agent had already given its final answer

---@class NoticeAnswer: Answer
---@field text string a blank one sends nothing
---@field summary? string one line for the host's interface; by default the first of `text`

return {
  facts = "NoticeFacts",
  answer = "NoticeAnswer",
  samples = {
    {
      changes = {
        {
          path = "src/app.js",
          action = "modified",
          read = true,
          diff = "@@ -1 +1 @@\n-const port = 80\n+const port = 8080",
          added = 1,
          removed = 1,
        },
        { path = "notes.md", action = "created", read = false },
      },
    },
    {
      changes = { { path = "README.md", action = "deleted", read = true } },
      head = {
        from = { branch = "main", commit = "3f786850e387550fdab836ed7e6dc881de23001b" },
        to = { branch = "fix", commit = "89e6c98d92887913cadf06b2adb97f26cde4849b" },
      },
      counted = { total = 499, folders = { { path = "src/", count = 499 } } },
      extra_step = true,
    },
    {
      changes = {
        {
          path = "todo.md",
          action = "modified",
          read = true,
          lost = { diff = "@@ -1 +1,2 @@\n sow\n+water", added = 1, removed = 0, kept = true },
        },
      },
      advised = true,
    },
    { changes = {}, reminder = "compacted", gap = "too_large" },
  },
}
