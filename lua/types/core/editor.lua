---@meta core.editor

---Line editing on standard input and output, which must be a terminal.
local editor = {}

---@param history_lines integer how many are kept
function editor.open(history_lines) end

---@param prompt string
---@param complete fun(before_cursor: string): string?, string? text to insert, or else to show
---@return string? line with its newline; none at the end of input
---@return boolean? interrupted there is none because of Ctrl-C
function editor.read(prompt, complete) end

---Adds a line to those that Up and Ctrl-R reach.
---@param line string
function editor.remember(line) end

---Calls `action`. Ctrl-C meanwhile raises the error "interrupted" in it.
---@param action function
---@return any ...
function editor.interruptible(action, ...) end

function editor.close() end

return editor
