---@meta
-- A POSIX command line, parsed.

---A piece of a word. One with none of `text`, `variable`, `array` and `commands` has an unknown value.
---@class WordPart
---@field quoted? boolean
---@field text? string
---@field variable? string
---@field array? string as in `${name[@]}`
---@field trim? { operator: string, pattern: string } as in `${name%.txt}`
---@field commands? ShellChain[] of a substitution
---@field process? boolean the substitution stands for a pipe
---@field inner? WordPart[] what is expanded on the way to an unknown value
---@field assigns? string[] the variables that it may set

---A string is a word in which there is nothing to expand.
---@alias ShellWord string|WordPart[]

---@class ShellRedirection
---@field descriptor? string as written: "2", or "{name}"
---@field operator string
---@field target ShellWord
---@field body? string of a here-document
---@field expands? boolean its delimiter is not quoted
---@field substitutions? WordPart[] in its body

---@class ShellAssignment
---@field name string
---@field value? ShellWord
---@field elements? ShellWord[] of an array, which has no `value`
---@field appends? boolean

---@class ShellCommand
---@field kind "simple"|"pipeline"|"subshell"|"group"|"if"|"while"|"for"|"case"|"function"|"test"
---@field redirections? ShellRedirection[]
---@field assignments? ShellAssignment[]
---@field words? ShellWord[]
---@field stages? ShellCommand[]
---@field plain? boolean of `[[ … ]]`: there is nothing in it but its words
---@field negated? boolean of a pipeline, or of a loop's condition
---@field name? string of a function, or of a loop's variable
---@field condition? ShellChain[]
---@field body? ShellChain[]
---@field branches? { condition: ShellChain[]?, body: ShellChain[], falls_through: boolean? }[]

---Commands joined by `&&` and `||`.
---@class ShellChain
---@field commands ShellCommand[]
---@field operators table<integer, string> the one before each command but the first
---@field background? boolean

---@class ShellSource
---@field scene Scene
---@field text string
---@field at integer
---@field peeked_at? integer the last place that was found to hold no blank
---@field peeked string? the character there
---@field pending ShellRedirection[] here-documents whose bodies begin on the next line
---@field substituting? boolean inside `$(…)`
