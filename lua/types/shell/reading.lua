---@meta
-- What a command line would do, as far as its text and the files now on disk tell.

---`overwrite` keeps nothing of the content. `rewrite` changes it by a script, as `sed -i` does, and
---`edit` replaces only text that it quotes. `touch` leaves the content of a file that exists alone.
---@alias Effect "read"|"overwrite"|"rewrite"|"edit"|"append"|"touch"|"move"|"delete"

---@class FileEffect
---@field effect Effect
---@field path string absolute and normalised, with links not resolved; it need not exist
---@field tree? boolean if it is a folder, this goes for all that is in it
---@field source? string with `tree`: only the files that this folder has too, as for `cp -r`
---@field unfollowed? boolean if it is a link, the link is meant, as for `rm`
---@field partial? boolean of a read: the output may lack some or all of the file
---@field first_lines? integer of a partial read: the output surely holds this many of its first lines
---@field background? boolean it may go on after the command line has ended

---A program whose effects on files the reader does not know. Git is one, unless it only looks.
---@class ProgramCall
---@field name string in lower case, without its folder or `.exe`; wrappers such as `env` are passed over
---@field arguments (string|false)[] expanded; false for a word that cannot be known
---@field cwd? string absent if it cannot be known

---@class Reading
---@field effects FileEffect[] in the order in which they would happen; a loop may repeat them
---@field programs ProgramCall[] likewise
---@field unknown boolean some part could not be read, and may do anything
---@field waits? boolean it holds a loop or a `sleep`, and so may take long

---@class ReadingOptions
---@field dialect "bash"|"powershell"
---@field cwd? string without one, no relative path is known
---@field home? string what `~` and `$HOME` stand for
