---@meta
-- The globals of policy scripts and their tests, for editors and the reference. It is never run.
-- luacheck: ignore

---Helpers. Lengths are in chars (UTF-16 code units), and no cut splits a character.
---@class wk
---@field length fun(text: string): integer its length in chars
---@field head fun(text: string, limit: integer): string its start, within `limit` chars
---@field tail fun(text: string, limit: integer): string its end, within `limit` chars
---@field ellipsize fun(text: string, limit: integer): string like `head`, ending in … if it was cut
---@field trim fun(text: string): string without white space at either end
---@field collapse fun(text: string): string trimmed, with each run of white space made one space
---@field lines fun(text: string): string[] its lines, without their newlines
---@field starts_with fun(text: string, prefix: string): boolean plain text, not a pattern
---@field ends_with fun(text: string, suffix: string): boolean plain text, not a pattern
---@field contains fun(text: string, part: string): boolean plain text, not a pattern
---@field matches_any fun(text: string, patterns: string[]): boolean whether one of these Lua patterns is found in it
---@field glob fun(path: string, glob: string): boolean `*` stays in a folder, `**` crosses them; with no `/`, only the file's name is matched
---@field quote fun(text: string): string as a JSON string, quotes included
---@field tokens fun(text: string): integer an estimate that errs high, for Chinese too
---@field count fun(count: integer, noun: string, plural?: string): string "1 file", "2 files"
---@field seconds fun(count: number): number in milliseconds
---@field minutes fun(count: number): number in milliseconds
---@field hours fun(count: number): number in milliseconds
---@field days fun(count: number): number in milliseconds
---@field map fun(list: any[], change: function): any[] what `change` gives for each item, nil left out
---@field filter fun(list: any[], keep: function): any[] the items that `keep` accepts
---@field merge fun(...: table): table a new table with the keys of all; later ones win
wk = {}

---Declares a test. It fails if `body` raises an error.
---@param name string
---@param body fun()
function test(name, body) end

---Asks the script under test, with the shipped one below it. `facts.settings` is laid over the
---defaults and the folder's settings.lua, and `facts.now` is a fixed time unless given.
---@param name string
---@param facts table
---@return table answer
---@return { layer: string, file: string } origin
function decide(name, facts) end

---A copy of a decision's sample facts.
---@param name string
---@param index? integer
---@return table
function sample(name, index) end

---The defaults with the folder's settings.lua laid over them. Fails on a value that is refused.
---@return Settings
function settings() end

---The text after the built-in formats and the folder's redact.lua have been applied.
---@param text string
---@return string
function redact(text) end

---Fails unless the two are equal, tables by content. Names the first difference.
---@param actual any
---@param expected any
function equal(actual, expected) end

---Fails unless `text` holds `part`, which is plain text.
---@param text string
---@param part string
function contains(text, part) end

---Fails if `text` holds `part`.
---@param text string
---@param part string
function lacks(text, part) end
