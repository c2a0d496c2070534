---@meta core.standard

---Standard input and output of any kind, away from the event loop. One read and one write at a time.
---@class core.standard
local standard = {}

---@param on_chunk fun(chunk: string) it is empty at the end of input
function standard.read(on_chunk) end

---@param bytes string
---@param on_done fun() called once they are written, or never can be
function standard.write(bytes, on_done) end

return standard
