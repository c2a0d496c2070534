-- What sets up an environment inside the shell itself, and by custom leaves the folder as it is.
local Call = require("shell.call")
local tables = require("base.tables")

local setup_scripts = {}

local FILES = {
  "^activate$",
  "^activate%.ps1$",
  "^%.?env$",
  "^%.env%.",
  "env%.%l*sh$",
  "^%.%l*rc$",
  "profile$",
  "^nvm%.sh$",
  "^conda%.sh$",
  "^setup%.bash$",
}
local PRINTERS = tables.set({
  "brew",
  "conda",
  "direnv",
  "fnm",
  "micromamba",
  "mise",
  "opam",
  "pyenv",
  "rbenv",
  "ssh-agent",
})

---@param word Argument? what is sourced
---@return boolean
function setup_scripts.is_file(word)
  local name = word and #word < 4096 and Call.program_name((word:gsub("\\", "/"))) or ""
  for _, pattern in ipairs(FILES) do
    if name:find(pattern) then
      return true
    end
  end
  return false
end

---@param word Argument? the program in `eval "$(pyenv init -)"`
---@return boolean
function setup_scripts.is_printed_by(word)
  return word and PRINTERS[Call.program_name(word)] or false
end

return setup_scripts
