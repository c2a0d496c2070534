-- Reads a text file that a person may have saved. It must be UTF-8: no other encoding is guessed.
local fs = require("base.fs")
local store = require("project.store")
local text = require("base.text")

local plain_text = {}

plain_text.NOT_UTF8 = "EILSEQ"

---UTF-16 with no byte-order mark can be valid UTF-8, but it is full of NULs, which no text has.
---@param bytes string
---@return boolean
function plain_text.is_utf8(bytes)
  return utf8.len(bytes) ~= nil and not bytes:find("\0", 1, true)
end

---Without a byte-order mark, with LF for CRLF and CR, and fit to be read back.
---@param bytes string
---@return string
function plain_text.clean(bytes)
  return (text.clean(bytes):gsub("[\r\0]", { ["\r"] = "\n", ["\0"] = "\u{FFFD}" }))
end

---@param project Project
---@param path string in the project or outside it
---@param max_bytes? integer
---@return string? content byte for byte; "" if there is no such file
---@return string? message
---@return string? code
function plain_text.read(project, path, max_bytes)
  local content, message, code
  if fs.within(path, project.root) and not fs.within(path, project.state_dir) then
    content, message, code = store.read(project, path, max_bytes)
  else
    content, message, code = fs.read(path, max_bytes)
  end
  if fs.is_absence(code) or code == "ENAMETOOLONG" then
    return ""
  elseif content and not plain_text.is_utf8(content) then
    local detail = utf8.len(content) and " (it has NUL bytes, as UTF-16 does)" or ""
    return nil, path .. " is not UTF-8 text" .. detail, plain_text.NOT_UTF8
  end
  return content, message, code
end

---What to do about a file that `read` refused.
---@param code string?
---@return string
function plain_text.remedy(code)
  if code == plain_text.NOT_UTF8 then
    return "Save it as UTF-8, in an editor or with iconv; it is left as it is until then."
  end
  return "Make that file readable, or move it away."
end

return plain_text
