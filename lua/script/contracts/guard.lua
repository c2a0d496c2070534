-- Whether to hold a write or a shell command, and what the model is told in its place.
-- A team's script is asked about every one while `guardEnabled` is on. The shipped script is spared
-- the calls that put nothing of others' at risk.

---@alias GuardEffect "overwrite"|"rewrite"|"edit"|"append"|"touch"|"move"|"delete"

---@class GuardFile
---@field path string escaped as inside a JSON string; from the root, or absolute if outside it
---@field effect? GuardEffect if the call names the file or its folder; rewrite is as `sed -i`, and edit replaces only text that it quotes
---@field git? string the git subcommand that would discard an uncommitted edit which someone else made during the session
---@field read? boolean the session has read or written it
---@field unseen? boolean someone else has changed it since the session saw it or, if it never has, since the session began
---@field warned? boolean the reason for an earlier hold has reached the model, it named the file or was for this very call, and the file is still as it was then
---@field author? string the session whose logged write made this very version
---@field author_host? string what that session's host is called, if it is not this session's
---@field other_authors? boolean someone else made part of the change
---@field shell? boolean nobody is known to have changed it, and a program of the session's own was running each time
---@field created? boolean it was not there before those changes
---@field repeated? boolean with `shell`: it is not a read file, and changed during several commands
---@field deleted? boolean the edit that git would discard is its deletion
---@field diff? string redacted unified hunks, against what the session saw or else against HEAD; indent them
---@field whole? boolean nothing is left out of the diff, so with it in the text the change counts as seen
---@field withheld? boolean it holds secrets, such as .env, so it has no diff
---@field added? integer lines, for a text file
---@field removed? integer likewise
---@field line_endings? "crlf"|"lf" what they have become
---@field byte_order_mark? "added"|"removed" if that has changed

---@class GuardFacts: Facts
---@field kind "shell"|"write" a command, or a file tool
---@field command? string the first 8,000 chars
---@field files GuardFile[] the existing files that the call would change, as far as it says; 50 at most, others' work first
---@field more? integer further files with others' work in them, of which the model has not been warned
---@field chars? integer a longer text is cut, but for its last line

---@class GuardAnswer: Answer
---@field hold boolean refuse the call
---@field text? string for the model; without one the call runs
---@field summary? string one line for the host's interface; by default the first of `text`

return {
  facts = "GuardFacts",
  answer = "GuardAnswer",
  samples = {
    {
      kind = "shell",
      command = "printf 'port = 80\\n' > app.ini",
      files = {
        {
          path = "app.ini",
          effect = "overwrite",
          read = true,
          unseen = true,
          diff = "@@ -1 +1,2 @@\n port = 8080\n+debug = true",
          whole = true,
          added = 1,
          removed = 0,
        },
      },
    },
    {
      kind = "shell",
      command = "git reset --hard",
      files = { { path = ".env", git = "reset", unseen = true, withheld = true } },
    },
    { kind = "write", files = { { path = "notes.md", effect = "overwrite", read = true } } },
  },
}
