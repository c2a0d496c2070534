-- Reads a text file that a person may have saved. It must be UTF-8: no other encoding is guessed.
local filepath = require("base.filepath")
local fs = require("base.fs")
local store = require("place.store")
local text = require("base.text")

local plain_text = {}

plain_text.NOT_UTF8 = "EILSEQ"

---UTF-16 can be valid UTF-8, but has a NUL in every other byte. One by itself is only a stray
---character, such as release 1.0.0 stored when a model's reply had it.
---@param bytes string
---@return string? problem it follows the file's name
function plain_text.encoding_problem(bytes)
  local first_nul = bytes:find("\0", 1, true)
  if first_nul and bytes:find("\0.?\0", first_nul) then
    return "is not UTF-8 text (it has NUL bytes, as UTF-16 does)"
  elseif not utf8.len(bytes) then
    return "is not UTF-8 text"
  end
  return nil
end

---Without a byte-order mark, with LF for CRLF and CR, and fit to be read back.
---@param bytes string
---@return string
function plain_text.clean(bytes)
  local cleaned = text.clean(bytes)
  if cleaned:find("\r", 1, true) or cleaned:find("\0", 1, true) then
    cleaned = cleaned:gsub("[\r\0]", { ["\r"] = "\n", ["\0"] = "\u{FFFD}" })
  end
  return cleaned
end

---@param project Project
---@param path string in the project or outside it
---@param max_bytes? integer
---@return string? content byte for byte; "" if there is no such file
---@return string? message
---@return string? code
function plain_text.read(project, path, max_bytes)
  local content, message, code
  if filepath.within(path, project.root) and not filepath.within(path, project.state_dir) then
    content, message, code = store.read(project, path, max_bytes)
  else
    content, message, code = fs.read(path, max_bytes)
  end
  if fs.is_absence(code) or code == "ENAMETOOLONG" then
    return ""
  end
  local problem = content and plain_text.encoding_problem(content)
  if problem then
    return nil, path .. " " .. problem, plain_text.NOT_UTF8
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
