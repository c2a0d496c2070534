---@meta core.jsonl

---Streams JSON Lines as bytes. Reading blocks: use it from a background job or a command.
local jsonl = {}

---The top-level keys under which a log's records keep what the reader extracts.
---@class JsonlKeys
---@field type string[] of a string
---@field time? string[] of epoch milliseconds, for the heading of a record's block
---@field time_is_text? boolean the time may also be a string, which is shown as it is

---@class JsonlOptions
---@field keys? JsonlKeys without them, no line has a type or a time
---@field types? string[] yield only lines whose type is one of these
---@field offset? integer the byte of a plain file to start at, from an earlier `position()`
---@field line? integer the line count that came with `offset`
---@field clip? integer shorten each string inside a yielded line to about this many bytes
---@field longest? integer pass over lines with more bytes than this, once clipped
---@field torn? boolean also yield an unfinished last line
---@field format? "plain"|"zstd"|"zip" `plain` by default
---@field entry? string which entry of a zip to read

---@class JsonlReader
local JsonlReader = {}

---Returns the next wanted line, without its line end or a byte-order mark. Blank lines are passed
---over. Lines are not validated, so expect one to fail to decode. A last line with no newline is
---held back until it is a whole JSON object, because its writer may still be at work.
---Throws if the file cannot be read or a line is over 128 MiB.
---
---    for line, kind, number, offset in reader.next, reader do ... end
---@return string? line nil at the end
---@return string? kind its type
---@return integer number its line number, from 1
---@return integer offset the byte at which it starts
function JsonlReader:next() end

---Where a later reader should start so as to see each remaining line once.
---@return integer offset
---@return integer line
function JsonlReader:position() end

---@class JsonlDamage
---@field line integer
---@field problem string
---@field torn boolean it is the last line, and was cut off before its newline

---@class JsonlTranscription
---@field copy? integer a descriptor; every valid line is added to its file
---@field markdown? integer a descriptor; a numbered block for each event is added to its file
---@field events? integer how many blocks precede; when absent, the first line is a header with none
---@field sift? fun(line: string, kind: string?, number: integer): string?, string? gives what to write for a line, which may be damaged, and a mark for its block's heading; nil leaves it out
---@field on_line? fun(line: string, kind: string): string[]? gets the written lines of the reader's `types`, and may give others to go on with
---@field on_progress? fun(bytes: integer) how much has been read, about once a megabyte
---@field on_damage fun(damage: JsonlDamage) the line is left out; throw to stop

---Validates every remaining line and writes it out, in one pass. Throws on a read or write error.
---@param transcription JsonlTranscription
---@return integer events the number of the last block
function JsonlReader:transcribe(transcription) end

function JsonlReader:close() end

---    local reader <close>, problem = jsonl.open(path, { keys = keys, types = types })
---@param path string a regular file
---@param options? JsonlOptions
---@return JsonlReader? reader
---@return string? message the cause, without the path
---@return string? code the system's error name, such as `ENOENT`; `EINVAL` for bad content
function jsonl.open(path, options) end

---Lists the names in a zip.
---@param path string
---@return string[]? names
---@return string? message
function jsonl.entries(path) end

---Cuts one value out of an object's text without decoding the rest: `pick(line, "outer", "inner")`.
---@param text string
---@param ... string keys, outermost first
---@return string? json
function jsonl.pick(text, ...) end

---Cuts several members out of an object's text, in one pass.
---@param text string
---@param ... string keys
---@return string? ... the JSON of each
function jsonl.members(text, ...) end

---As `pick`, but also says where each value lies. The key `*` stands for every element of an array.
---@param text string
---@param ... string keys, outermost first
---@return { json: string, offset: integer }[] places `offset` counts bytes from 0
function jsonl.locate(text, ...) end

---@param text string
---@param first integer where a value begins
---@return integer bytes of that value, or 0 if it is not valid
function jsonl.measure(text, first) end

---Checks that the text is exactly one JSON object, in UTF-8, nested at most 200 deep.
---@param text string
---@return true? valid
---@return string? problem
function jsonl.validate(text) end

return jsonl
