---@meta
-- What a host's hooks say of its tool calls.

---A file that a tool has read or written.
---@class TouchedFile
---@field path string absolute
---@field wrote? boolean
---@field partial? boolean the model got only a part of it
---@field content? string all that the tool read or left, but for line endings and a byte-order mark
---@field absent? boolean the tool deleted it, or did not find it
---@field repeated? boolean the model was only told that an earlier read still holds

---@class ToolResult
---@field files TouchedFile[]
---@field shown? boolean the model gets all of a command's output
---@field output? string a command's, if the transcript will tell whether the model got it
---@field background? boolean the host has left the command running, as after a time-out
---@field took_ms? number from when it really began, after any permission prompt

---A host's own notice of a changed file.
---@class OwnNotices
---@field effect_of fun(use: ToolUse, result: ToolResult): table<string, Tracking> by path
---@field logged fun(lines: string[]): { path: string, lines: string[] }[] in a part of the transcript

---What a call does to the host's tracking of a file: "if_new" starts it unless the host knows the file.
---@alias Tracking "starts"|"if_new"|"ends"

---@class HookCalls
---@field use fun(call: HookCall): ToolUse? nil for a tool that touches no local file; a read has the kind "read"
---@field result fun(call: HookCall, use: ToolUse, before: table<string, string>): ToolResult `before` has, by path, the text of the files that it was to edit
---@field in_turn? boolean a call that may write has ended, or was refused, when the next one is announced
---@field stands_for? fun(use: ToolUse, earlier: ToolUse): boolean one call is announced twice, and only the second ends
---@field refusal_of? fun(call: HookCall, id: string): string? at a step's end, what the model gets for a call
---@field printed? fun(lines: string[], output: string): boolean whether that part of the transcript gives it to the model
---@field own_notices? OwnNotices
